"""The shape of a line of text, whatever its colours and wherever in its box it stands."""

import re
from functools import lru_cache
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from PIL.Image import Image

_REMEMBERED = 512
_LEAST_CONTRAST = 24
# Of 255, which is the contrast of the letters with their ground.
_INKED, _TOLERANCE = 128, 144
_LEAST_ICON = 10
# The line that shows the focus runs within so many pixels of the edge.
_RING = 3
# In the columns of pixels that have ink: a block that is wider than a letter, and then a gap.
_ICON = re.compile(rb"\0*\x01{%d,}(?=\0\0\0)" % _LEAST_ICON)


class Lettering(NamedTuple):
    size: tuple[int, int]
    ink: bytes

    def matches(self, other: "Lettering") -> bool:
        apart = max(abs(a - b) for a, b in zip(self.size, other.size, strict=True))
        return self == other or (apart <= 2 and _are_alike(self, other))


@lru_cache(_REMEMBERED)
def _are_alike(first: Lettering, second: Lettering) -> bool:
    """In other colours, a faint edge may fall just inside the bounds, or just outside."""
    from PIL import Image, ImageChops

    one, two = (Image.frombytes("L", it.size, it.ink) for it in (first, second))
    width, height = max(one.width, two.width) + 1, max(one.height, two.height) + 1
    one = one.crop((-1, -1, width, height))
    moved = (
        two.crop((x - 1, y - 1, x + width, y + height)) for x, y in product((0, -1, 1), repeat=2)
    )
    return any(not any(ImageChops.difference(one, it).histogram()[_TOLERANCE:]) for it in moved)


def lettering_in(box: "Image", *, after_icon: bool = False) -> Lettering | None:
    """Of a grey picture. None if it is blank, or if something lies across its edge."""
    return _lettering_of(box.size, box.tobytes(), after_icon)


@lru_cache(_REMEMBERED)
def _lettering_of(size: tuple[int, int], pixels: bytes, after_icon: bool) -> Lettering | None:
    from PIL import Image

    box = Image.frombytes("L", size, pixels)
    counts = box.histogram()
    ground = counts.index(max(counts))
    if after_icon:
        box = _without_icon(box, ground)
        counts = box.histogram()
    contrast = max(abs(it - ground) for it, count in enumerate(counts) if count)
    if contrast < _LEAST_CONTRAST:
        return None
    ink = box.point([min(abs(it - ground) * 255 // contrast, 255) for it in range(256)])
    bounds = ink.point([0] * _INKED + [255] * (256 - _INKED)).getbbox()
    if not bounds or min(*bounds[:2], box.width - bounds[2], box.height - bounds[3]) == 0:
        return None
    ink = ink.crop(bounds)
    return Lettering(ink.size, ink.tobytes())


def _without_icon(box: "Image", ground: int) -> "Image":
    """It has another shape on another ground, and is not always as far from the words."""
    inner = box.crop((_RING, _RING, box.width, max(box.height - _RING, _RING + 1)))
    marks = inner.point([255 * (abs(it - ground) >= _LEAST_CONTRAST) for it in range(256)])
    if icon := _ICON.match(bytes(marks.getprojection()[0])):
        _, top, _, bottom = marks.crop((0, 0, icon.end(), marks.height)).getbbox() or (0, 0, 0, 0)
        if bottom - top >= _LEAST_ICON:
            return box.crop((_RING + icon.end(), 0, box.width, box.height))
    return box
