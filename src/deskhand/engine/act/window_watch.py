"""A second opinion from a window's pixels, for an action of which its tree shows no effect.

No tree tells of a colour scheme, a zoom, or the wrapping of lines.
"""

import asyncio
import contextlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from deskhand.backends.seam.screen import Comparison, Remembering
from deskhand.backends.seam.waiting import STALL_LIMIT
from deskhand.engine.pictures import changes
from deskhand.engine.session.call import Call
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

if TYPE_CHECKING:
    from PIL.Image import Image

# A caret, a focus ring and the glow under the pointer all come to less than this.
_LEAST_PIXELS, _LEAST_CONTRAST = 2500, 48
_GLOW = 8
_FRAME = 0.04
# GTK fades a window's colours for a fifth of a second when it gains or loses the focus.
_FADE = 0.3


class WindowWatch:
    def __init__(self, call: Call) -> None:
        self._windows, self._screen = call.desktop.windows, call.desktop.screen
        self._cleanup: contextlib.AsyncExitStack | None = None
        self._compare: Comparison | None = None
        self._was_active = False

    def arm(self, cleanup: contextlib.AsyncExitStack) -> None:
        self._cleanup = cleanup

    def stop(self) -> None:
        self._cleanup = self._compare = None

    async def begin(self, frame: Frame) -> None:
        """Before anything is sent, and before the window is given the focus."""
        if self._cleanup and not self._compare and isinstance(self._screen, Remembering):
            self._compare = await self._cleanup.enter_async_context(self._screen.remember(frame))
            self._was_active = "focused" in frame.states

    async def painted(self, frame: Frame, besides: Iterable[Rect]) -> Rect | None:
        """What looks plainly different now, apart from some places and from what is animated.

        `frame` is the window as it was last read. The focus may have been given back since.
        """
        now = next((it for it in await self._windows.frames() if it.key == frame.key), None)
        if not now or not frame.content or ("focused" in now.states) != self._was_active:
            return None
        x, y = frame.content.x, frame.content.y
        ignored = [it.moved(-x, -y).grown(*[_GLOW] * 4) for it in besides]
        seen = await self._difference(ignored)
        if seen and ("focused" in frame.states) != self._was_active:
            await self._windows.responds(now, STALL_LIMIT.get())
            await asyncio.sleep(_FADE)
            seen = await self._difference(ignored)
        if not seen or not self._compare:
            return None
        mask, picture = seen
        await asyncio.sleep(_FRAME)
        if later := await self._compare():
            changes.erase(mask, changes.patches(changes.between(picture, later[1])))
        box = changes.box_of(mask) if _is_plain(mask) else None
        return box and box.moved(x, y)

    async def _difference(self, ignored: list[Rect]) -> tuple["Image", "Image"] | None:
        """Where it differs, and how it looks now."""
        if not self._compare or not (pair := await self._compare()):
            return None
        mask = changes.between(*pair, _LEAST_CONTRAST)
        changes.erase(mask, ignored)
        return (mask, pair[1]) if _is_plain(mask) else None


def _is_plain(mask: "Image") -> bool:
    return mask.histogram()[255] >= _LEAST_PIXELS
