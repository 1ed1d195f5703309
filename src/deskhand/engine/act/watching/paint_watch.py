"""Watching the pixels of a canvas while its window is acted in. No tree tells of them."""

import asyncio
import contextlib
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from deskhand.engine.pictures import capture, changes
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame, Node

if TYPE_CHECKING:
    from PIL.Image import Image

# Pictures that are this far apart, and the same, show a canvas at rest.
_FRAME = 0.02
_FIRST_PAINT = 0.1
_GLOW_LIMIT = 0.4
_FADE_STEP = 0.06
_RESTLESS_LIMIT = 0.6
# Longer than either half of a caret's blink, and than one step of a crawling outline.
_BLINK, _CRAWL = 0.9, 0.3
_SAMPLING = 0.05
# The ring that shows the focus is drawn along the edge.
_EDGE = 3
_NEAR = 16
# Smoothed edges come out a shade different each time that they are drawn.
_TOLERANCE = 4
_SCROLL_BAR = 20
_POINTER = 32


class _Sight(NamedTuple):
    area: Rect
    image: "Image"
    # What menus, tooltips and other windows hide, counted from the area's corner.
    hidden: list[Rect]
    taken_at: float
    # Around the pointer, where pictures show it.
    pointer: Rect | None = None


class PaintWatch:
    """It watches one canvas: the one that is acted on, or else the largest."""

    def __init__(self, call: Call) -> None:
        self.painted: Rect | None = None
        self.is_restless = False
        # A window that has just been given the focus fades into other colours.
        self.has_new_focus = False
        self._call = call
        self._candidates: list[tuple[Frame, Node]] = []
        self._watched: tuple[Frame, Node] | None = None
        self._before: _Sight | None = None
        self._latest: _Sight | None = None
        # Where it was changing by itself, and where the pointer worked on it.
        self._animated: list[Rect] = []
        self._touched: Rect | None = None
        self._start: Point | None = None

    def choose(self, views: Iterable[View], target: Node) -> None:
        """This takes no picture yet. All of a window with no tree counts as a canvas."""
        desktop = self._call.desktop
        for view in views if desktop.screen and desktop.knows_places else ():
            if not view.has_tree and view.root.source != "ocr":
                self._candidates.append((view.frame, view.root))
            self._candidates += (
                (view.frame, it)
                for it in view.nodes
                if (it.role == "canvas" and (it is target or "offscreen" not in it.states))
                or (it is target and _is_only_drawn(it))
            )
        self._candidates = [it for it in self._candidates if it[1] is target] or self._candidates

    def include(self, frame: Frame, node: Node) -> None:
        """Take for a canvas what a caller points into."""
        if self._call.desktop.screen and not self._candidates:
            self._candidates = [(frame, node)]

    async def prefer(self, frame: Frame, nodes: Iterable[Node], point: Point) -> None:
        """Take for the canvas whichever of these is at a point."""
        for node in nodes if self._call.desktop.screen else ():
            if (place := await self._locate(frame, node)) and place.contains(point):
                self._candidates = [(frame, node)]

    @property
    def area(self) -> Rect | None:
        return self._before and self._before.area

    def stop(self) -> None:
        self._candidates, self._watched, self._before = [], None, None

    async def begin(self, quiet: float = 0) -> None:
        """Before anything is sent. With `quiet`, once the canvas has held still for so long."""
        if self._watched or not (places := await self._places()):
            return
        self._watched = max(places, key=lambda it: places[it].width * places[it].height)
        self._before = await self._see(places[self._watched])
        if self._before and (quiet := max(quiet, _FADE_STEP * self.has_new_focus)):
            self._before, self._animated = await self._at_rest(self._before, quiet, _GLOW_LIMIT)

    async def is_at(self, *points: Point) -> bool:
        places = (await self._places()).values()
        return any(place.contains(point) for place in places for point in points)

    def is_under(self, point: Point) -> bool:
        """Whether it has begun with the pointer there."""
        return point == self._start

    def touch(self, path: Sequence[Point]) -> None:
        first, *rest = (Rect(it.x, it.y, 1, 1) for it in path)
        self._touched = first.joined(*rest)

    async def begin_under_pointer(self, path: Sequence[Point], quiet: float) -> None:
        """Begin anew once the pointer has arrived, so that what lights up under it is no change."""
        places = await self._places()
        if under := next((it for it in places if places[it].contains(path[0])), None):
            self._candidates, self._start = [under], path[0]
            self.touch(path)
        self._watched = self._before = self._latest = None
        await self.begin(max(quiet, _FRAME))

    async def has_changed(self) -> bool:
        """Painting sends no event, so where it is likely, it is looked for a little longer."""
        deadline = time.monotonic() + (_FIRST_PAINT if self._touched else 0)
        while self._before:
            self._latest = await self._see()
            if self._latest and self._mask(self._before, self._latest).getbbox():
                return True
            if time.monotonic() >= deadline:
                break
            await asyncio.sleep(_FRAME / 2)
        return False

    async def finish(self) -> None:
        """Once the app has settled, and before the pointer goes back."""
        if (before := self._before) and not self._latest:
            await self.has_changed()
        if not before or not (latest := self._latest):
            return
        after, moving = await self._at_rest(
            latest, _FRAME if self._touched else 2 * _FRAME, _RESTLESS_LIMIT
        )
        if not after:
            return
        self.is_restless = bool(moving or self._animated)
        if after.image.size != before.image.size:
            self.painted = after.area if self._touched else None
            return
        mask = await self._without_blinking(before, after)
        if box := changes.box_of(mask):
            # What reaches the edges that were left out goes on under them.
            gaps = box.x, mask.width - box.right, box.y, mask.height - box.bottom
            box = box.grown(*(gap if gap == _EDGE else 0 for gap in gaps))
            self.painted = box.moved(after.area.x, after.area.y)

    async def _without_blinking(self, before: _Sight, after: _Sight) -> "Image":
        """What looks like a caret or a selection's outline counts unless it goes back by itself."""
        from PIL import ImageChops

        mask = self._mask(before, after)
        near, patches = self._near(after), changes.patches(mask)
        carets = [it for it in patches if changes.is_like_a_caret(mask, it)]
        outlines = [
            it
            for it in patches
            if not (near and near.overlap(it)) and changes.is_hairline(mask, it)
        ]
        lasting, is_moving = mask.copy(), False
        while any(changes.cut(lasting, it).getbbox() for it in carets + outlines):
            if time.monotonic() - after.taken_at > (_BLINK if carets or is_moving else _CRAWL):
                break
            await asyncio.sleep(_SAMPLING)
            if not (sample := await self._see()) or sample.image.size != after.image.size:
                break
            is_moving = is_moving or sample.image != after.image
            mask = self._mask(before, sample)
            lasting = ImageChops.darker(lasting, mask)
        for patch in carets + outlines:
            mask.paste(changes.cut(lasting, patch), (patch.x, patch.y))
        return mask

    async def _at_rest(
        self, last: _Sight, quiet: float, limit: float
    ) -> tuple[_Sight | None, list[Rect]]:
        """Its picture, and the parts that would not hold still."""
        deadline = time.monotonic() + limit
        while True:
            await asyncio.sleep(last.taken_at + max(quiet, _FRAME) - time.monotonic())
            if not (now := await self._see()):
                return None, []
            is_comparable = now.image.size == last.image.size
            moving = changes.patches(self._mask(last, now, 0)) if is_comparable else []
            if (is_comparable and not moving) or time.monotonic() > deadline:
                return now, [it.grown(*[_NEAR] * 4) for it in moving]
            last = now

    def _mask(self, old: _Sight, new: _Sight, tolerance: int = _TOLERANCE) -> "Image":
        from PIL import Image

        if old.image.size != new.image.size:
            return Image.new("L", new.image.size, 255)
        mask = changes.between(old.image, new.image, tolerance)
        changes.erase(mask, [*old.hidden, *new.hidden, *self._animated])
        if old.pointer and new.pointer and old.pointer != new.pointer:
            changes.erase(mask, [old.pointer, new.pointer])
        whole, near = Rect(0, 0, *mask.size), self._near(new)
        edges = whole.without(whole.grown(*[-_EDGE] * 4))
        changes.erase(
            mask, (it for edge in edges for it in (edge.without(near) if near else [edge]))
        )
        # A scroll bar that lies over the canvas fades in and out with the pointer.
        inner = whole.grown(0, -_SCROLL_BAR, 0, -_SCROLL_BAR)
        if any(changes.cut(mask, it).getbbox() for it in whole.without(inner)):
            for patch in changes.patches(mask):
                is_long = max(patch.width, patch.height) > _SCROLL_BAR
                if is_long and not patch.overlap(inner) and not (near and patch.overlap(near)):
                    changes.erase(mask, [patch])
        return mask

    def _near(self, sight: _Sight) -> Rect | None:
        """Around where the pointer worked, in the picture."""
        near = self._touched and self._touched.grown(*[_NEAR] * 4)
        return near and near.moved(-sight.area.x, -sight.area.y)

    async def _places(self) -> dict[tuple[Frame, Node], Rect]:
        return {it: place for it in self._candidates if (place := await self._locate(*it))}

    async def _locate(self, frame: Frame, node: Node) -> Rect | None:
        with contextlib.suppress(DeskhandError):
            frames = await self._call.desktop.windows.frames()
            if now := next((it for it in frames if it.key == frame.key), None):
                if not node.parent:
                    return now.content
                place = await self._call.of(node).geometry.locate(now, node)
                return place and now.content and place.overlap(now.content)
        return None

    async def _see(self, place: Rect | None = None) -> _Sight | None:
        """None if it has gone, or has no pixels."""
        assert self._watched
        if not (place := place or await self._locate(*self._watched)):
            return None
        began = time.monotonic()
        try:
            picture = await capture.of_window(self._call.session, self._watched[0], place)
        except DeskhandError:
            return None
        area = picture.area
        hidden = [it.bounds.moved(-area.x, -area.y) for it in picture.layers[1:] + picture.covers]
        desktop, pointer = self._call.desktop, None
        if desktop.pictures_show_pointer and desktop.input:
            at = await desktop.input.pointer()
            pointer = Rect(at.x - area.x, at.y - area.y, 1, 1).grown(*[_POINTER] * 4)
        return _Sight(area, picture.image, hidden, began, pointer)


def _is_only_drawn(node: Node) -> bool:
    """Whether its state is: a tick that is untold, or the arrow of a sorted column."""
    return "untold" in node.states or node.role == "columnheader"
