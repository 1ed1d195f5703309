"""Watching a page that may be scrolling, which takes a while and sends no events."""

import asyncio
import time

from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.model.native import Node

_SAMPLE = 12
_FRAME = 0.017
_LIMIT = 1.5


class GlideWatch:
    """Follows the heights of a few elements. One alone may move because it is animated."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._sample: list[Node] = []
        self._tops: list[float | None] = []
        self._has_moved = False
        self._time_left = _LIMIT
        # Whether a page was seen to move, and then to stop.
        self.has_ended = False

    @property
    def has_given_up(self) -> bool:
        return self._time_left <= 0

    async def begin(self, view: View) -> None:
        if not self._sample and (page := _page_in(view)):
            leaves = [it for it in page.walk() if not it.children and it.source == page.source]
            shown = [it for it in leaves if it.native and "offscreen" not in it.states]
            self._sample = shown[:: len(shown) // _SAMPLE + 1]
            await self.probe()

    async def probe(self) -> bool:
        """Says whether the page has moved since the last time."""
        if not self._sample:
            return False
        before = self._tops
        self._tops = await self._call.of(self._sample[0]).geometry.tops(self._sample)
        pairs = zip(before, self._tops, strict=False)
        has_moved = sum(old != new for old, new in pairs if None not in (old, new)) > 1
        self._has_moved |= has_moved
        return has_moved

    async def wait_out(self) -> bool:
        """Says whether the page had moved, so that it must be read again."""
        await self.probe()
        if not self._has_moved or self.has_given_up:
            return False
        pause = self._call.of(self._sample[0]).reader.pace(self._sample[0]).places_lag
        began = moved_at = time.monotonic()
        while time.monotonic() < min(moved_at + pause, began + self._time_left):
            await asyncio.sleep(_FRAME)
            if await self.probe():
                moved_at = time.monotonic()
        self._time_left -= time.monotonic() - began
        self._has_moved, self.has_ended = False, not self.has_given_up
        self._call.note("waited for the page to stop")
        return True


def _page_in(view: View) -> Node | None:
    pages = (it for it in view.nodes if it.role == "document" and not it.is_paged)
    return max(pages, key=lambda it: len(it.children), default=None)
