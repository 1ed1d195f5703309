"""Pixels, and the text that is read from them."""

from collections.abc import Awaitable, Callable, Collection, Hashable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

if TYPE_CHECKING:
    from PIL.Image import Image


class Layer(NamedTuple):
    """One of the things that are stacked on the screen."""

    bounds: Rect
    # The parts through which nothing below can be seen.
    solid: tuple[Rect, ...]
    # The window that it is, or else the windows of the app that made it.
    frame: Frame | None
    makers: tuple[Frame, ...] = ()
    is_popup: bool = False


def covers_over(frame: Frame, layers: list[Layer]) -> list[Rect] | None:
    """What lies above a window. None if it is not there, or has moved since it was read."""
    own = next((it for it in layers if it.frame and it.frame.key == frame.key), None)
    if not own or not own.frame or own.frame.content != frame.content:
        return None
    return [it.bounds for it in layers[layers.index(own) + 1 :]]


class Screen(Protocol):
    """Pictures leave only by `engine.pictures.capture`, which paints over what may not be seen."""

    async def bounds(self) -> Rect:
        """The whole desktop, over all monitors."""

    async def capture(self, area: Rect) -> tuple["Image", list[Layer]]:
        """Pixels without marks, and all that was on the screen at that moment, bottom first."""

    async def own_pixels(self, frame: Frame, area: Rect, covered: list[Rect]) -> "Image | None":
        """A part of a window as it would look if nothing covered it, if that can be had."""

    async def mark(self, place: Rect, seconds: float) -> None:
        """Show a ring around a place for a while. It is no window, and takes no input."""

    async def unmark(self) -> None: ...


# Gives a window's content as it was and as it is, alike wherever either was covered.
Comparison = Callable[[], Awaitable[tuple["Image", "Image"] | None]]


@runtime_checkable
class Remembering(Protocol):
    """A screen that can keep a window's pixels at next to no cost, until they are asked for."""

    def remember(self, frame: Frame) -> AbstractAsyncContextManager[Comparison]: ...


# Gives the pixels of a window's content and popups, and where on the screen they are.
PixelSource = Callable[[Frame], Awaitable[tuple[Rect, "Image"]]]


class Ocr(Protocol):
    """The side of a tree that reads text from pixels. It sees only what it is shown."""

    def include(self, frame: Frame, pixels_of: PixelSource) -> None: ...

    def keep_only(self, windows: Collection[Hashable]) -> None: ...

    async def recognize(self, image: "Image") -> list[tuple[str, Rect]]:
        """Each phrase of a picture, and where in the picture it is."""
