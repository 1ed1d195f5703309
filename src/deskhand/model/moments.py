"""Dates and times as ISO 8601 writes them, taken apart for a field that has one box a part."""

import re
from collections.abc import Collection
from datetime import datetime

_CODES = {
    "Year": "%Y",
    "Month": "%m",
    "Day": "%d",
    "Hours": "%H",
    "Minutes": "%M",
    "Seconds": "%S",
}
HALF = "AM/PM"
PARTS = (*_CODES, HALF)
_EXAMPLE = datetime(2030, 12, 31, 17, 45)


def split(text: str, parts: Collection[str]) -> dict[str, str] | None:
    """What to type into each part. None unless the text gives just those, and exists."""
    try:
        moment = datetime.strptime(re.sub(r"(?<=\d) (?=\d)", "T", text.strip()), _form(parts))
    except ValueError:
        return None
    typed = {part: moment.strftime(code) for part, code in _CODES.items()}
    if HALF in parts:
        typed |= {"Hours": moment.strftime("%I"), HALF: "AM" if moment.hour < 12 else "PM"}
    return {part: typed[part] for part in parts}


def example(parts: Collection[str]) -> str:
    return _EXAMPLE.strftime(_form(parts))


def _form(parts: Collection[str]) -> str:
    codes = [code if part in parts else "" for part, code in _CODES.items()]
    date, time = "-".join(filter(None, codes[:3])), ":".join(filter(None, codes[3:]))
    return "T".join(filter(None, (date, time)))
