"""What is remembered of the last screenshot, so that a point in it can be clicked."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from deskhand.backends.seam.screen import Layer
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Spot:
    """A point of a window, as that window was when its picture was taken."""

    frame: Frame
    point: Point
    popup: Rect | None
    # Where it is in the picture, and what lay above its window.
    pixel: Point
    above: list[Rect]

    def now(self, frames: list[Frame]) -> tuple[Frame, Point]:
        """Where it is on the screen, given that the window may have moved."""
        frame = next((it for it in frames if it.key == self.frame.key), None)
        if not frame:
            raise DeskhandError(
                "window_gone", "the window in the screenshot has closed", "deskhand screenshot"
            )
        then, here = self.frame.content, frame.content
        if self.popup:
            if self.popup not in frame.popups:
                raise outdated("the menu there has closed")
            return frame, self.point
        if not then or not here or (then.width, then.height) != (here.width, here.height):
            raise outdated("the window has changed its size")
        point = Point(self.point.x + here.x - then.x, self.point.y + here.y - then.y)
        if any(popup.contains(point) for popup in frame.popups):
            raise outdated("a menu has opened there")
        return frame, point


@dataclass(frozen=True)
class Shot:
    area: Rect
    width: int
    height: int
    layers: list[Layer]
    # The pixels of the area, at their own size.
    image: "Image"

    def spot(self, pixel: Point) -> Spot:
        if not Rect(0, 0, self.width, self.height).contains(pixel):
            raise DeskhandError(
                "usage",
                f"{pixel} is outside the last screenshot, which is {self.width}x{self.height}",
                "leave out --in-image for a point of the screen",
            )
        area = self.area
        point = Point(
            area.x + int((pixel.x + 0.5) * area.width / self.width),
            area.y + int((pixel.y + 0.5) * area.height / self.height),
        )
        for layer in reversed(self.layers):
            # A shadow is part of a layer, and no part of its window.
            if not ((layer.frame and layer.frame.bounds) or layer.bounds).contains(point):
                continue
            above = [it.bounds for it in self.layers[self.layers.index(layer) + 1 :]]
            if layer.frame:
                return Spot(layer.frame, point, None, pixel, above)
            if owner := next((it for it in layer.makers if layer.bounds in it.popups), None):
                return Spot(owner, point, layer.bounds, pixel, above)
            if any(part.contains(point) for part in layer.solid):
                break
        raise DeskhandError(
            "not_found",
            f"the last screenshot shows no window at {pixel}",
            "deskhand screenshot",
            candidates=[],
        )


def outdated(why: str) -> DeskhandError:
    return DeskhandError(
        "stale_ref", f"{why} since the screenshot; nothing was done", "deskhand screenshot"
    )
