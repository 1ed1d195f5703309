"""Shows a workbook's number or date as its cell's format does. An .xlsx file stores no such text.

Points, commas and the names of months are English, since the file does not say its language.
"""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext

_TOKEN = re.compile(
    r'"[^"]*"|\[[^]]*]|[\\_*].|general|am/pm|y+|m+|d+|h+|s+|e[-+]|.', re.IGNORECASE | re.DOTALL
)
_PLAIN = frozenset(" $€£¥-+/():!^&'~{}<>=,.")
# Formats that follow the settings of whoever opens the file.
_LOCAL = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_SYSTEM = {"[$-f800]": "yyyy-mm-dd", "[$-x-sysdate]": "yyyy-mm-dd"} | dict.fromkeys(
    ("[$-f400]", "[$-x-systime]"), "hh:mm:ss"
)
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class UnknownFormat(Exception):
    pass


def number(value: float, code: str) -> str:
    # Spreadsheets keep fifteen digits.
    amount = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    sections = _sections(code)
    place = 1 if amount < 0 else 2 if amount == 0 else 0
    tokens = sections[place if place < len(sections) and "@" not in sections[place] else 0]
    sign = "-" if amount < 0 and tokens is sections[0] else ""
    amount = abs(amount)
    if any(it.lower() in ("general", "@") for it in tokens):
        whole = f"{amount:f}"
        return sign + "".join(
            whole if it.lower() in ("general", "@") else _literal(it) for it in tokens
        )
    places = [at for at, it in enumerate(tokens) if it in ("0", "#", "?")]
    if not places:
        return sign + "".join(map(_literal, tokens))
    first, end = places[0] - (tokens[places[0] - 1 : places[0]] == ["."]), places[-1] + 1
    if "/" in tokens[first:end] or tokens[end : end + 1] == [","]:
        raise UnknownFormat
    digits = _digits(amount * 100 ** tokens.count("%"), tokens[first:end])
    before, after = ("".join(map(_literal, it)) for it in (tokens[:first], tokens[end:]))
    return (sign * any(it in "123456789" for it in digits) + before + digits + after).strip()


def moment(value: date | time | timedelta, code: str) -> str:
    code = next((it for mark, it in _SYSTEM.items() if mark in code.lower()), code)
    tokens = _sections(_LOCAL.get(code, code))[0]
    if isinstance(value, timedelta):
        if value < timedelta():
            raise UnknownFormat
        at, hours = datetime.min + value, value // timedelta(hours=1)
    else:
        at = datetime.combine(date.min, value) if isinstance(value, time) else _datetime(value)
        hours = at.hour
    lower = [it.lower() for it in tokens]
    hour = (at.hour % 12 or 12) if "am/pm" in lower else at.hour
    numbers = {"d": at.day, "m": at.month, "h": hour, "s": at.second}
    month, day = _MONTHS[at.month - 1], _DAYS[at.weekday()]
    fields = {name * n: f"{it:0{n}}" for name, it in numbers.items() for n in (1, 2)}
    fields |= {"yy": f"{at.year % 100:02}", "yyyy": f"{at.year:04}"}
    fields |= {"[h]": str(hours), "[hh]": f"{hours:02}", "am/pm": "AM" if at.hour < 12 else "PM"}
    language = re.search(r"\[\$-([^]]+)]", code)
    if not language or re.fullmatch(r"en\b.*|[0-9a-f]*09", language[1].lower()):
        fields |= {"mmm": month[:3], "mmmm": month, "ddd": day[:3], "dddd": day}
    units = [(place, it.lstrip("[")[0]) for place, it in enumerate(lower) if it in fields]
    shown = [fields.get(low) or _literal(it) for low, it in zip(lower, tokens, strict=True)]
    for index, (place, _) in enumerate(units):
        before, after = units[max(index - 1, 0)][1], units[min(index + 1, len(units) - 1)][1]
        if lower[place] in ("m", "mm") and (before == "h" or after == "s"):
            shown[place] = f"{at.minute:0{len(lower[place])}}"
    return "".join(shown)


def _datetime(value: date) -> datetime:
    return value if isinstance(value, datetime) else datetime.combine(value, time())


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        elif re.match(r"\[[<>=]", token):
            raise UnknownFormat
        else:
            sections[-1].append(token)
    return sections


def _digits(amount: Decimal, tokens: list[str]) -> str:
    point = tokens.index(".") if "." in tokens else len(tokens)
    left, right = tokens[:point], tokens[point + 1 :]
    if not set(right) <= set("0#?") or "." in right:
        raise UnknownFormat
    with localcontext(rounding=ROUND_HALF_UP):
        whole, _, part = f"{amount:.{len(right)}f}".partition(".")
    whole = whole.lstrip("0").zfill(left.count("0"))
    part = part.rstrip("0").ljust(right.count("0"), "0")
    if set(left) <= set("0#?,"):
        shown = re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", whole) if "," in left else whole
    else:
        # As in 000-0000, digits fill the places from the right.
        shown = ""
        for token in reversed(left):
            if token in ("0", "#", "?"):
                whole, shown = whole[:-1], whole[-1:] + shown
            else:
                shown = _literal(token) + shown
        shown = whole + shown
    return shown + ("." + part if part else "")


def _literal(token: str) -> str:
    if token[0] in '"\\':
        return token[1:].removesuffix('"') if token[0] == '"' else token[1:]
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    # Padding and colours.
    colour = r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)]"
    if token[0] in "_*" or re.fullmatch(colour, token.lower()):
        return ""
    if token in _PLAIN or token == "%" or not token.isascii():
        return token
    raise UnknownFormat
