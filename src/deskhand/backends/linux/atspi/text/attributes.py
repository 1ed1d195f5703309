"""The attributes of a run of text as a format. ATK and the browsers each have their own names."""

import re
from collections.abc import Mapping

from deskhand.model.documents import Format

_SEMIBOLD = 600
_PANGO_UNITS = 1024
_FIXED_WIDTH = re.compile(r"mono|courier|code|consol|hack|fixed|terminus|iosevka", re.IGNORECASE)
_ALIGNMENTS = {"fill": "justify", "start": "left", "end": "right"}


def format_of(told: Mapping[str, str]) -> Format:
    if not told:
        return Format()

    def first(*names: str) -> str:
        return next((told[name] for name in names if name in told), "")

    weight, size = first("weight", "font-weight"), re.match(r"[\d.]+", first("size", "font-size"))
    align = first("justification", "text-align")
    return Format(
        font=first("family-name", "font-family").strip('"') or None,
        size=_points(float(size[0])) if size else None,
        bold=weight == "bold" or (weight.isdecimal() and int(weight) >= _SEMIBOLD),
        italic=first("style", "font-style") in ("italic", "oblique"),
        underline=first("underline", "text-underline-style") not in ("", "none", "false"),
        color=_colour(first("fg-color", "color")),
        background=_colour(first("bg-color", "background-color")),
        align=_ALIGNMENTS.get(align, align) or None,
        style=first("paragraph-style") or None,
    )


def is_of_source(defaults: Mapping[str, str]) -> bool:
    """In a font of fixed width, colours come from the syntax, and are given again after an edit."""
    return bool(_FIXED_WIDTH.search(defaults.get("family-name", "")))


def _points(size: float) -> float:
    # GTK tells the size of a stretch in Pango's units, and the usual size in points.
    return size / _PANGO_UNITS if size >= _PANGO_UNITS else size


def _colour(text: str) -> str | None:
    parts = [int(it) for it in re.findall(r"\d+", text)[:3]]
    # GTK has 16 bits for each.
    shift = 8 if max(parts, default=0) > 255 else 0
    return "#" + "".join(f"{it >> shift:02x}" for it in parts) if len(parts) == 3 else None
