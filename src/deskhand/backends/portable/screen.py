"""Pictures of the screen, through Pillow."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from deskhand.backends.seam.screen import Layer
from deskhand.backends.seam.windows import Windows
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

if TYPE_CHECKING:
    from PIL.Image import Image

NO_MARKS = "drawing over other apps' windows is done only on X11"
_TRIES = 5


class GrabbedScreen:
    def __init__(self, windows: Windows, layers: Callable[[], Awaitable[list[Layer]]]) -> None:
        """`layers` raises if the system forbids pictures."""
        self._windows, self._layers = windows, layers

    async def bounds(self) -> Rect:
        first, *others = (it.bounds for it in await self._windows.displays())
        return first.joined(*others)

    async def capture(self, area: Rect) -> tuple["Image", list[Layer]]:
        # The screen cannot be held still, and what may not be seen must be where it is said to be.
        for _ in range(_TRIES):
            before = await self._layers()
            image = await asyncio.to_thread(_grab, area)
            after = await self._layers()
            if _places(before, area) == _places(after, area):
                return image, after
        message = "windows kept moving while the picture was taken"
        raise DeskhandError("timeout", message, "deskhand wait --stable")

    async def own_pixels(self, frame: Frame, area: Rect, covered: list[Rect]) -> None:
        return None

    async def mark(self, place: Rect, seconds: float) -> None:
        raise DeskhandError("unsupported", NO_MARKS, "deskhand screenshot --annotate")

    async def unmark(self) -> None:
        pass


def _places(layers: list[Layer], area: Rect) -> list[tuple[Rect, object]]:
    return [(it.bounds, it.frame and it.frame.key) for it in layers if it.bounds.overlap(area)]


def _grab(area: Rect) -> "Image":
    from PIL import ImageGrab

    box = (area.x, area.y, area.right, area.bottom)
    try:
        image = ImageGrab.grab(box, include_layered_windows=True, all_screens=True)
    except OSError:
        message = "the system gave no picture; the screen may be locked"
        raise DeskhandError("permission", message, "deskhand doctor") from None
    # A Retina display has several pixels to a point, and all our coordinates there are points.
    return image.convert("RGB").resize((area.width, area.height))
