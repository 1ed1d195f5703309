"""From a toolkit's coordinates to screen pixels.

Toolkits count from the screen or from the window, with or without its frame, in pixels or in
scaled units, and may not know that the window has moved. Comparing the window's own extents with
where the window system has it settles all of that at once.
"""

from collections.abc import Sequence
from typing import NamedTuple

from deskhand.backends.linux.atspi.raw import Raw
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame

# Pixels of border that a toolkit may draw and leave out of its extents.
_BORDER = 24
_LEAST_TITLE_BAR = 16


class Placement(NamedTuple):
    x: float
    y: float
    scale: float
    # How far the sizes are from agreeing, in pixels.
    misfit: float

    @classmethod
    def of(cls, extents: Rect, frame: Frame) -> "Placement | None":
        fits = [(_fit(extents, rect), rect) for rect in (frame.content, frame.bounds) if rect]
        if not fits:
            return None
        fit, rect = min(fits, key=lambda it: it[0].misfit)
        # On Wayland Qt may draw a frame of its own, which is even all round but for the title bar.
        border = rect.width - extents.width * fit.scale
        title_bar = rect.height - extents.height * fit.scale - border
        has_title_bar = border >= 0 and _LEAST_TITLE_BAR <= title_bar / fit.scale <= 2 * _BORDER
        return fit._replace(y=fit.y + title_bar / 2) if has_title_bar else fit

    @classmethod
    def of_popup(cls, extents: Rect, popups: Sequence[Rect], depth: int) -> "Placement | None":
        """Among popups of one size, a submenu is the one that was opened later."""
        fits = [_fit(extents, rect) for rect in popups]
        close = [fit for fit in fits if fit.scale % 1 == 0 and fit.misfit <= _BORDER * fit.scale]
        best = min((fit.misfit for fit in close), default=0)
        return next(reversed([fit for fit in close if fit.misfit == best][: depth + 1]), None)

    @classmethod
    def around(cls, raw: Raw, extents: Rect | None, frame: Frame) -> "Placement | None":
        """For what is inside a window or popover, given its extents."""
        if not extents:
            return None
        if not raw.popover:
            return cls.of(extents, frame)
        depth, above = 0, raw.parent
        while above:
            depth, above = depth + above.popover, above.parent
        # With a compositor, a popover's window has room for its shadow as well.
        roomy = (it for it in reversed(frame.popups) if it.width >= extents.width)
        fallback = next((_centred(extents, it, 1) for it in roomy), None)
        return cls.of_popup(extents, frame.popups, depth) or fallback

    def to_screen(self, rect: Rect) -> Rect:
        x, y, scale, _ = self
        return Rect(
            round(x + rect.x * scale),
            round(y + rect.y * scale),
            round(rect.width * scale),
            round(rect.height * scale),
        )

    def from_screen(self, point: Point) -> Point:
        return Point(round((point.x - self.x) / self.scale), round((point.y - self.y) / self.scale))


def _fit(extents: Rect, rect: Rect) -> Placement:
    exact = rect.width / extents.width
    scale: float = max(round(exact), 1)
    if abs(rect.width - extents.width * scale) > _BORDER * scale:
        scale = exact
    return _centred(extents, rect, scale)


def _centred(extents: Rect, rect: Rect, scale: float) -> Placement:
    spare_x, spare_y = rect.width - extents.width * scale, rect.height - extents.height * scale
    return Placement(
        rect.x + spare_x / 2 - extents.x * scale,
        rect.y + spare_y / 2 - extents.y * scale,
        scale,
        abs(spare_x) + abs(spare_y),
    )
