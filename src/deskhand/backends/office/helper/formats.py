"""The look of a stretch of text or of cells, in the contract's words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from deskhand.backends.office.helper.common import Remote

_ALIGNMENTS = {0: "left", 1: "right", 2: "justify", 3: "center", 4: "justify"}
_SEMIBOLD = 110


def colour(number: int) -> str | None:
    """A negative number is automatic, or none."""
    return f"#{number & 0xFFFFFF:06x}" if number >= 0 else None


OF_TEXT: dict[str, tuple[str, Callable[[Any], object]]] = {
    "font": ("CharFontName", str),
    "size": ("CharHeight", lambda it: round(it, 2)),
    "bold": ("CharWeight", lambda it: it >= _SEMIBOLD),
    "italic": ("CharPosture", lambda it: it.value != "NONE"),
    "underline": ("CharUnderline", bool),
    "color": ("CharColor", colour),
    "background": ("CharBackColor", colour),
    "align": ("ParaAdjust", _ALIGNMENTS.get),
    "style": ("ParaStyleName", str),
}


def of(stretch: Remote, facts: dict[str, tuple[str, Callable[[Any], object]]]) -> dict[str, object]:
    looks = {}
    for name, (source, convert) in facts.items():
        value = getattr(stretch, source, None)
        if value not in (None, "") and stretch.getPropertyState(source).value != "AMBIGUOUS_VALUE":
            looks[name] = convert(value)
    return looks
