"""The text of one window, kept in step with its pixels. Only what has changed is read again."""

import asyncio
import itertools
from typing import TYPE_CHECKING, NamedTuple

from deskhand.backends.ocr.recognizer import Recognizer
from deskhand.backends.seam.screen import PixelSource
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

if TYPE_CHECKING:
    from PIL.Image import Image

_NUMBERS = itertools.count(1)
_BAND_MARGIN = 16
# Two readings of the same text in the same place differ by a few pixels.
_SLACK = 4
_MOST_PASSES = 2


class Word(NamedTuple):
    """A word or phrase. It keeps its number while the same text is in the same place."""

    number: int
    text: str
    # From the corner of the window's content, so that it holds when the window moves.
    box: Rect


class Page:
    def __init__(self, recognizer: Recognizer, pixels_of: PixelSource) -> None:
        self._recognizer, self._pixels = recognizer, pixels_of
        self._words: list[Word] = []
        self._seen: tuple[Rect, Image] | None = None
        self._lock = asyncio.Lock()

    async def words(self, frame: Frame) -> list[Word]:
        """The text that is there now."""
        async with self._lock:
            # Reading takes long enough for the window to change meanwhile.
            for _ in range(_MOST_PASSES):
                area, image = await self._look(frame)
                if not (bands := self._changed(area, image)):
                    break
                self._words = await asyncio.to_thread(self._reread, area, image, bands)
                self._seen = area, image
            return self._words

    async def still_shows(self, frame: Frame, word: Word) -> bool:
        """Whether a word's pixels are at this moment those that it was read from."""
        if not any(it.number == word.number for it in await self.words(frame)):
            return False
        assert self._seen
        then, now = self._seen, await self._look(frame)
        return _cut(*then, word.box).tobytes() == _cut(*now, word.box).tobytes()

    async def _look(self, frame: Frame) -> tuple[Rect, "Image"]:
        assert frame.content
        area, image = await self._pixels(frame)
        return area.moved(-frame.content.x, -frame.content.y), image

    def _changed(self, area: Rect, image: "Image") -> list[Rect]:
        """Bands of the full width, none of which cuts through a known word."""
        from PIL import ImageChops

        if not self._seen or self._seen[0] != area:
            return [area]
        _, rows = ImageChops.difference(image, self._seen[1]).getprojection()
        wanted = bytearray(area.height)

        def want(top: int, bottom: int) -> None:
            top, bottom = max(top, 0), min(bottom, area.height)
            wanted[top:bottom] = b"\1" * (bottom - top)

        for row in itertools.compress(range(area.height), rows):
            want(row - _BAND_MARGIN, row + _BAND_MARGIN)
        while True:
            before = sum(wanted)
            for word in self._words:
                top, bottom = word.box.y - area.y, word.box.bottom - area.y
                if any(wanted[top + _SLACK : bottom - _SLACK]):
                    want(top, bottom)
            if sum(wanted) == before:
                break
        bands, top = [], area.y
        for is_wanted, run in itertools.groupby(wanted):
            height = len(list(run))
            bands += [Rect(area.x, top, area.width, height)] if is_wanted else []
            top += height
        return bands

    def _reread(self, area: Rect, image: "Image", bands: list[Rect]) -> list[Word]:
        def is_untouched(word: Word) -> bool:
            if not self._seen or word.box.overlap(area) != word.box:
                return False
            return _cut(*self._seen, word.box).tobytes() == _cut(area, image, word.box).tobytes()

        # A word whose pixels are the same is kept, since a second reading might spell it otherwise.
        kept = [word for word in self._words if is_untouched(word)]
        touched, fresh = [word for word in self._words if word not in kept], []
        for band in bands:
            known = [it.box.moved(-band.x, -band.y) for it in kept]
            for text, at in self._recognizer.read(_cut(area, image, band), known):
                box = at.moved(band.x, band.y)
                # It is longer than what was known there, as a line is when more has been typed.
                kept = [it for it in kept if not box.contains(it.box.center)]
                old = next((it for it in touched if it.text == text and _is_at(box, it.box)), None)
                fresh.append(Word(old.number if old else next(_NUMBERS), text, box))
        return kept + fresh


def _cut(area: Rect, image: "Image", part: Rect) -> "Image":
    left, top = part.x - area.x, part.y - area.y
    return image.crop((left, top, left + part.width, top + part.height))


def _is_at(box: Rect, other: Rect) -> bool:
    here, there = box.center, other.center
    return max(abs(here.x - there.x), abs(here.y - there.y)) <= _SLACK
