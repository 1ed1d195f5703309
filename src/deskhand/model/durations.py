"""Lengths of time, as users write them."""

import re

from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

_DURATION = re.compile(r"\s*(\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})\s*(ms|s|m|h)?\s*", re.ASCII | re.I)
_SECONDS = {"ms": 0.001, "s": 1.0, "m": 60.0, "h": 3600.0}


def parse_duration(text: str, least_bare: float = 100) -> float:
    """Seconds, from `500ms`, `5s`, `2m` or a bare number of milliseconds."""
    match = _DURATION.fullmatch(text)
    if not match:
        raise DeskhandError(
            "usage", f"{quote(text, 40)} is not a length of time", "write it as 500ms, 5s or 2m"
        )
    number, unit = match.groups()
    if not unit and float(number) < least_bare:
        # Other tools count seconds, so a small bare number is most likely meant as those.
        raise DeskhandError(
            "usage", f"{number} could be seconds or milliseconds", f"write {number}s or {number}ms"
        )
    return float(number) * _SECONDS[(unit or "ms").lower()]


def format_duration(seconds: float) -> str:
    return f"{seconds:.3g}s" if 1 <= seconds < 1000 else f"{round(seconds * 1000)}ms"
