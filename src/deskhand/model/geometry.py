"""Points and rectangles, in screen pixels."""

import re
from typing import NamedTuple

from msgspec import Struct

_POINT = re.compile(r"\s*(-?\d{1,6})\s*,\s*(-?\d{1,6})\s*", re.ASCII)
_LENGTH = r"\s*(-?\d{1,6}|-?\d{1,6}(?:\.\d{1,6})?%)\s*"
OFFSET = re.compile(f"{_LENGTH},{_LENGTH}", re.ASCII)


class Point(Struct, frozen=True):
    x: int
    y: int

    @classmethod
    def parse(cls, text: str) -> "Point | None":
        match = _POINT.fullmatch(text)
        return cls(int(match[1]), int(match[2])) if match else None

    def __str__(self) -> str:
        return f"{self.x},{self.y}"


class Rect(Struct, frozen=True):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def center(self) -> Point:
        return Point(self.x + self.width // 2, self.y + self.height // 2)

    def contains(self, point: Point) -> bool:
        return self.x <= point.x < self.right and self.y <= point.y < self.bottom

    def overlap(self, other: "Rect") -> "Rect | None":
        x, y = max(self.x, other.x), max(self.y, other.y)
        width, height = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Rect(x, y, width, height) if width > 0 and height > 0 else None

    def without(self, cover: "Rect") -> list["Rect"]:
        """The largest rectangles that are left. They may overlap."""
        if not (hole := self.overlap(cover)):
            return [self]
        sides = (
            Rect(self.x, self.y, self.width, hole.y - self.y),
            Rect(self.x, hole.bottom, self.width, self.bottom - hole.bottom),
            Rect(self.x, self.y, hole.x - self.x, self.height),
            Rect(hole.right, self.y, self.right - hole.right, self.height),
        )
        return [it for it in sides if it.width and it.height]

    def joined(self, *others: "Rect") -> "Rect":
        """The smallest rectangle that holds them all."""
        every = (self, *others)
        x, y = min(it.x for it in every), min(it.y for it in every)
        return Rect(x, y, max(it.right for it in every) - x, max(it.bottom for it in every) - y)

    def moved(self, right: int, down: int) -> "Rect":
        return Rect(self.x + right, self.y + down, self.width, self.height)

    def grown(self, left: int, right: int, top: int, bottom: int) -> "Rect":
        return Rect(
            self.x - left, self.y - top, self.width + left + right, self.height + top + bottom
        )

    def __str__(self) -> str:
        return f"{self.x},{self.y},{self.width},{self.height}"


class Offset(NamedTuple):
    """A point that counts from the corner of something: each way in pixels, or in percent."""

    x: str
    y: str

    @classmethod
    def parse(cls, text: str) -> "Offset | None":
        match = OFFSET.fullmatch(text)
        return cls(match[1], match[2]) if match else None

    def within(self, box: Rect) -> Point | None:
        """None if it is outside. 100% is the last pixel."""
        point = Point(box.x + _pixels(self.x, box.width), box.y + _pixels(self.y, box.height))
        return point if box.contains(point) else None

    def __str__(self) -> str:
        return f"{self.x},{self.y}"


def _pixels(length: str, size: int) -> int:
    if not length.endswith("%"):
        return int(length)
    share = float(length[:-1])
    return min(round(size * share / 100), size - 1) if 0 <= share <= 100 else -1
