"""The few ways in which a field may hold other text than it was given, and still have taken it."""

import contextlib
import re
from datetime import date
from os.path import commonprefix

from deskhand.model import numbers
from deskhand.model.names import folded

_DAY_NOUGHT = date(1899, 12, 30)
_DIGITS = re.compile(r"[0-9]+")
_NO_LETTERS = re.compile(r"[\W_]+")
_PICTOGRAPH = re.compile("[\u2600-\u27bf\U0001f000-\U0001faff]")
_FORMULA_FILLING = re.compile(r"[\s,;$]")
# What a mask for a phone or card number may leave out.
_FILLING = re.compile(r"(?<=.)-|[ ()]")


def is_same(value: str, text: str) -> bool:
    # Rich editors keep spaces as no-break ones, and a line break at the end to hold their height.
    spaced = value.replace("\xa0", " ")
    return text in (value, spaced, spaced.removesuffix("\n"))


def is_entered(text: str | None, entered: str, shown: str) -> bool | None:
    """Of a spreadsheet's cell. None if the app has made a value or a formula of its own of it."""
    if text is None:
        return entered.startswith("=")
    if entered.startswith("'") or not entered or not text:
        return entered[1:] in (text, text.removeprefix("'")) and bool(entered) == (
            text not in ("", "'")
        )
    if text.startswith("'") or entered.startswith("=") != text.startswith("="):
        return False
    if text.startswith("="):
        return (
            _FORMULA_FILLING.sub("", entered).casefold()
            == _FORMULA_FILLING.sub("", text).casefold()
            or None
        )
    return text in (entered, shown) or _day_number(text) == entered or None


def _day_number(text: str) -> str | None:
    """What a spreadsheet holds for a date such as 2030-01-31."""
    with contextlib.suppress(ValueError):
        return str((date.fromisoformat(text) - _DAY_NOUGHT).days) if len(text) == 10 else None
    return None


def is_hundredfold(text: str, shown: str) -> bool:
    """Whether a bare number, too large to be meant as a share, has become a percentage."""
    return shown.endswith("%") and text.replace(".", "", 1).isdecimal() and float(text) > 1


def reformatting(value: str, text: str) -> str | None:
    """How the app has dressed the text up, if that is all that it has done."""
    if value.strip() == text.strip():
        return "has trimmed it"
    if value.strip().casefold() == text.strip().casefold():
        return "has changed its case"
    if _lacks_pictograph(value, text):
        return None
    letters, their_letters = (re.sub(r"[\W\d_]", "", it).casefold() for it in (text, value))
    wanted, shown = numbers.shown(text)[:1], numbers.shown(value)
    if wanted and shown and "\n" not in text.strip():
        # "1,000" is no way to show one.
        fits = wanted[0] in shown and (wanted[0] in (shown[0], max(shown)) or wanted[0] % 1 != 0)
        is_alike = letters == their_letters or (not letters and len(their_letters) <= 4)
        return "shows the number in its own form" if fits and is_alike else None
    if letters != their_letters or not _DIGITS.search(text):
        return None
    if _groups(text) == _groups(value) and len(_groups(text)) > 1:
        return "has changed its separators"
    kept = _FILLING.sub("", text).casefold()
    is_masked = _NO_LETTERS.sub("", kept) == _NO_LETTERS.sub("", value).casefold()
    return "has changed its separators" if is_masked and is_within(kept, value.casefold()) else None


def retouching(value: str, text: str) -> str | None:
    """Editors indent, curl quotes, close brackets and make styles of marks, but keep words."""
    words, theirs = (_NO_LETTERS.sub("", folded(it)) for it in (text, value))
    is_kept = words == theirs and value and not _lacks_pictograph(value, text)
    return "has changed its spaces, marks or case" if is_kept else None


def is_inserted(old: str, new: str, text: str) -> bool:
    """Whether `new` is `old` with the text put in somewhere, or in place of one run of it."""
    old, new, text = (it.replace("\xa0", " ") for it in (old, new, text))
    before, after = len(commonprefix([old, new])), len(commonprefix([old[::-1], new[::-1]]))  # noqa: RUF071
    kept = len(new) - len(text)
    if not 0 <= kept <= len(old):
        return not old.strip() and new.removesuffix("\n") == text
    # It starts within the common start, and ends within the common end.
    return new.find(text, max(kept - after, 0), min(before, kept) + len(text)) >= 0


def addition(old: str, new: str) -> str:
    start = len(commonprefix([old, new]))  # noqa: RUF071
    end = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    return new[start : len(new) - end]


def is_within(part: str, text: str) -> bool:
    """Whether it is the text with some of its characters missing."""
    remaining = iter(text)
    return all(char in remaining for char in part)


def is_piece_of(part: str, text: str) -> bool:
    """Whether it is how the text starts or ends, but for what an editor retouches."""
    piece, whole = (_NO_LETTERS.sub("", folded(it)) for it in (part, text))
    return whole.startswith(piece) or whole.endswith(piece)


def _lacks_pictograph(value: str, text: str) -> bool:
    return any(it not in value for it in _PICTOGRAPH.findall(text))


def _groups(text: str) -> list[str]:
    return [it.lstrip("0") for it in _DIGITS.findall(text)]
