"""Numbers as people write them and controls show them, read as decimals."""

import re
from decimal import Decimal

_SPACES = " '’\u00a0\u202f"
_DIGITS = rf"(?:[0-9]+(?:(?:[.,]|[{_SPACES}](?=[0-9]{{3}}))[0-9]+)*\.?|[.,][0-9]+)"
_BARE = re.compile(rf"([-+]?)({_DIGITS})([eE][-+]?[0-9]{{1,3}})?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:_[0-9]{2})*_[0-9]{3}|(?:_[0-9]{3})+)")
# A currency before it, a unit after, or a phrase around it.
_DRESSED = re.compile(rf"(-?)[^0-9-]{{0,80}}?({_BARE.pattern})[^0-9]{{0,80}}")
_MEASURE = re.compile(rf"([-+]?{_DIGITS})\s*(?P<unit>[^\d\s.,]{{1,12}})")


def readings(text: str) -> tuple[Decimal, ...]:
    """What a bare number may mean, the likelier first: `1,000` is a thousand, or else one."""
    if not (found := _BARE.fullmatch(text.strip().replace("\u2212", "-"))):
        return ()
    sign, digits, exponent = found.groups("")
    meanings = (_with_decimal_mark(digits, mark) for mark in ".,")
    return tuple(dict.fromkeys(Decimal(sign + it + exponent) for it in meanings if it))


def shown(text: str, taken: float | None = None) -> tuple[Decimal, ...]:
    """The same for a value that may have a unit. The number that the app has `taken` settles it."""
    text = text.strip().replace("\u2212", "-")
    if not (found := _DRESSED.match(text)):
        return ()
    meanings = readings(found[1] + found[2])
    sure = tuple(it for it in meanings if taken is not None and rounds_to(taken, it))
    # Another number may follow, as in "2 / 3".
    return sure or (meanings if found.end() == len(text) else ())


def without_unit(text: str, value: str) -> str:
    """The bare number, if the text has the very unit that a control's value is shown with."""
    ours, theirs = (_MEASURE.fullmatch(it.strip()) for it in (text, value))
    return ours[1] if ours and theirs and ours["unit"] == theirs["unit"] else text


def is_converted(text: str, value: str) -> bool:
    """Whether both are measures, in different units."""
    ours, theirs = (_MEASURE.fullmatch(it.strip()) for it in (text, value))
    return bool(ours and theirs and ours["unit"] != theirs["unit"])


def rounds_to(number: float | Decimal, rounded: Decimal) -> bool:
    """To as many places as `rounded` is written with."""
    exponent = rounded.as_tuple().exponent
    assert isinstance(exponent, int)
    exact = Decimal(str(number))
    return exact.is_finite() and abs(exact - rounded) <= Decimal(5).scaleb(exponent - 1)


def spelt(number: Decimal, decimal_mark: str = ".") -> str:
    return f"{number:f}".replace(".", decimal_mark)


def decimal_mark(text: str, taken: float | None) -> str | None:
    """The one that a control's value is shown with, if it has a fraction."""
    meanings = shown(text, taken)
    if not meanings or meanings[0].as_tuple().exponent == 0:
        return None
    return next(reversed(re.findall(r"[.,](?=[0-9])", text)), None)


def _with_decimal_mark(digits: str, mark: str) -> str | None:
    whole, _, fraction = digits.partition(mark)
    grouped = re.sub(r"[^0-9]", "_", whole)
    if (fraction and not fraction.isdecimal()) or (
        "_" in grouped and not _GROUPED.fullmatch(grouped)
    ):
        return None
    return f"{grouped.replace('_', '') or 0}.{fraction}"
