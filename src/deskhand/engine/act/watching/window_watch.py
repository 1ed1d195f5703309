"""A second opinion from a window's pixels, for an action of which its tree shows no effect.

No tree tells of a colour scheme, a zoom, or the wrapping of lines.
"""

import asyncio
import contextlib
from typing import TYPE_CHECKING, NamedTuple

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
# Of a mark such as that of a calendar's chosen day.
_LEAST_SOLID = 100
_FRAME = 0.04
# GTK fades a window's colours for a fifth of a second when it gains or loses the focus.
_FADE = 0.3


class _Seen(NamedTuple):
    # Where the window differs, and how it looks now.
    mask: "Image"
    picture: "Image"
    # Whether a solid part of the target differs, which the mask leaves out.
    is_marked: bool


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

    async def painted(self, frame: Frame, canvas: Rect | None, target: Rect | None) -> Rect | None:
        """What looks plainly different now, apart from two places and from what is animated.

        `frame` is the window as it was last read. The focus may have been given back since.
        """
        now = next((it for it in await self._windows.frames() if it.key == frame.key), None)
        if not now or not frame.content or ("focused" in now.states) != self._was_active:
            return None
        x, y = frame.content.x, frame.content.y
        besides = [it and it.moved(-x, -y).grown(*[_GLOW] * 4) for it in (canvas, target)]
        seen = await self._difference(*besides)
        if seen and ("focused" in frame.states) != self._was_active:
            await self._windows.responds(now, STALL_LIMIT.get())
            await asyncio.sleep(_FADE)
            seen = await self._difference(*besides)
        if not seen or not self._compare:
            return None
        mask, picture, is_marked = seen
        await asyncio.sleep(_FRAME)
        if later := await self._compare():
            changes.erase(mask, changes.patches(changes.between(picture, later[1])))
        box = changes.box_of(mask) if _is_plain(mask, is_marked) else None
        return box and box.moved(x, y)

    async def _difference(self, canvas: Rect | None, target: Rect | None) -> _Seen | None:
        if not self._compare or not (pair := await self._compare()):
            return None
        mask = changes.between(*pair, _LEAST_CONTRAST)
        changes.erase(mask, filter(None, [canvas]))
        is_marked = bool(target and changes.solid_pixels(changes.cut(mask, target)) >= _LEAST_SOLID)
        changes.erase(mask, filter(None, [target]))
        return _Seen(mask, pair[1], is_marked) if _is_plain(mask, is_marked) else None


def _is_plain(mask: "Image", is_marked: bool) -> bool:
    """Less will do where the target has changed too: a mark has come to it from somewhere else."""
    if mask.histogram()[255] >= _LEAST_PIXELS:
        return True
    return is_marked and changes.solid_pixels(mask) >= _LEAST_SOLID
