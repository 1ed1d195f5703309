"""The one gate before the pointer: the target is at rest, and the point lies on it and hits it."""

import asyncio
import contextlib
import time
from functools import partial
from typing import NamedTuple

from deskhand.backends.seam.elements import Bearing, Hit
from deskhand.engine.act.approach import entrances, making_room, open_menus, reach, scrolling
from deskhand.engine.act.attempt import Act
from deskhand.engine.content.tables import is_header
from deskhand.engine.pictures import ink
from deskhand.engine.session.activity import persist
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Node

# An element is at rest when it is in one place at two looks that are more than a frame apart.
_FRAME = 0.02
_MOVING_LIMIT = 2.0
_MOST_TESTED = 5
_MOST_CLEARINGS = 4
_NOTCH = 100.0
_RIM = 3
_TALL_HEADER, _LEAST_TAB = 40, 24
_LEAST_TILE, _LEAST_ARROW = 40, 12
_OWN_CONTROLS = roles.CONTROLS - roles.ITEMS


class _Aim(NamedTuple):
    place: Rect
    # None if something else would take the click.
    point: Point | None


async def clear_way(act: Act, node: Node) -> None:
    await reach.take_pointer(act)
    with act.delivery.preparing():
        await open_menus.close_for_pointer(act, node)
        await scrolling.reveal(act, node)


async def point_on(act: Act, node: Node) -> Point:
    """Takes the pointer, and raises the window, closes a menu or scrolls as needed."""
    await clear_way(act, node)
    if _page_of(node) and node.source != "ocr" and (place := await act.locate(node)):
        await entrances.wait_out(act, node, place)
    with act.delivery.preparing():
        aim = await _at_rest(act, node)
        if not aim.point and await _bring_forward(act, node):
            aim = await _at_rest(act, node)
        for _ in range(_MOST_CLEARINGS):
            if aim.point or not await _scroll_clear(act, node, aim.place):
                break
            before, aim = aim, await _at_rest(act, node)
            if aim == before:
                break
        # A pane inside a page may have a bar of its own, along one of its edges.
        for top in (False, True) if _page_of(node) else ():
            if not aim.point and await _scroll_to_edge(act, node, aim.place, top):
                aim = await _at_rest(act, node)
    if not aim.point:
        raise _covered(act, node, "is covered by something else in its window")
    await scrolling.check_unchanged(act, node)
    return aim.point


async def _at_rest(act: Act, node: Node) -> _Aim:
    deadline = time.monotonic() + _MOVING_LIMIT
    # An app that has just started may still be laying its window out.
    first = partial(_place, act, node, may_move=True)
    place = await persist(act.watch.activity, first, act.send.usual_pace.patience, "covered")
    while True:
        looked_at = time.monotonic()
        aim = _Aim(place, await _choose(act, node, place))
        await asyncio.sleep(looked_at + _FRAME - time.monotonic())
        if (place := await _place(act, node)) == aim.place:
            return aim
        if time.monotonic() > deadline:
            raise _covered(act, node, "keeps moving")


async def _place(act: Act, node: Node, *, may_move: bool = False) -> Rect:
    place, frame = await act.locate(node), act.frame
    if place and frame.content and not node.floating and not frame.popups:
        place = place.overlap(frame.content)
    if place and node.role == "tab" and node.parent and not _page_of(node):
        # One that has been scrolled out of its bar tells a place beside the bar.
        bar = await act.locate(node.parent) if node.parent.role == "tablist" else None
        place = place.overlap(bar) if bar and bar.y <= place.center.y < bar.bottom else place
    if place and not node.floating:
        shown = await making_room.on_screen(act, place)
        if not shown and may_move and await making_room.pull_in(act, place):
            return await _place(act, node)
        place = shown
    elif not place and may_move and "offscreen" not in node.states:
        if await scrolling.scroll_to(act, node, is_doubted=True):
            return await _place(act, node)
    if not place:
        raise _covered(act, node, "is not on the screen")
    return place


async def _choose(act: Act, node: Node, place: Rect) -> Point | None:
    geometry = act.call.of(node).geometry
    if node.role == "tab" and place.width < _LEAST_TAB and not _page_of(node):
        # A sliver at the end of a bar lies under the mark that more tabs follow.
        if (box := await geometry.box(act.frame, node)) and box.width > 2 * place.width:
            return None
    pieces = await geometry.pieces(act.frame, node) if node.native else []
    points = await _candidates(act, node, place, pieces)
    if node.has_popup and node.role == "button" and _page_of(node):
        # Chromium's hit test finds such a button only beside its label.
        points.insert(1, Point(place.x + _RIM, place.center.y))
    for point in points[:_MOST_TESTED]:
        try:
            await reach.uncover(act, point)
        except DeskhandError as error:
            if error.code != "covered":
                raise
            if point != points[:_MOST_TESTED][-1]:
                continue
            for _ in range(_MOST_CLEARINGS):
                if not await making_room.push_aside(act, point):
                    break
            await reach.uncover(act, point)
        hit = await geometry.hit(act.frame, node, point) if node.native else Hit.UNKNOWN
        if hit in (Hit.TARGET, Hit.UNKNOWN):
            return point
        # A hit test does not find bare text, or the options of a list.
        is_on_it = any(it.contains(point) for it in pieces) or node.role not in _OWN_CONTROLS
        if hit is Hit.AROUND and is_on_it:
            return point
    return None


async def _candidates(act: Act, node: Node, place: Rect, pieces: list[Rect]) -> list[Point]:
    # A field's own buttons, such as those of a spin button, are pruned away.
    is_typed_in = node.role in ("textbox", "spinbutton")
    inner = (it for it in node.walk_parts() if it.role == "button") if is_typed_in else node.walk()
    if node.role == "combobox":
        # A click in the middle of one that takes text would only go to its field.
        inner = (it for it in node.walk_parts() if it.role == "textbox")
    nested = [
        it for it in inner if it is not node and not it.floating and it.role in _OWN_CONTROLS
    ][:20]
    taken = [rect for it in nested if (rect := await act.locate(it))]
    covers = _popups_over(act, node, place) + await _header_over(act, node, place)
    covers += await _branch_in(act, node, place)
    if node.role in ("checkbox", "radio"):
        # The box is at the start, and a stretched one takes no clicks beyond its label.
        place = Rect(place.x, place.y, min(place.width, 2 * place.height), place.height)
    elif node.role == "combobox" and taken:
        place = _beside(place, taken[0])
    elif node.role == "columnheader" and place.height > _TALL_HEADER:
        # Below its label there may be a field for filtering, which is in no tree.
        place = Rect(place.x, place.y, place.width, _TALL_HEADER // 2)
    elif node.role == "spinbutton":
        # Its arrows are at the end, and may not be told of.
        place = Rect(place.x, place.y, max(place.width // 2, 1), place.height)
    drawn = [part for it in pieces if (part := it.overlap(place))]
    if node.role in roles.ITEMS and not pieces and (face := _face_of_tile(act, node, place)):
        with contextlib.suppress(DeskhandError):
            await reach.uncover(act, face.center)
            drawn = await ink.nearest_the_middle(act.call.session, face)
    human = act.call.options.human
    for avoided in (taken + covers, covers):
        on_pieces = [it for part in drawn for it in reach.points_in(part, avoided)[:1]]
        if points := on_pieces + reach.points_in(place, avoided, off_centre=human):
            return points
    return []


def _face_of_tile(act: Act, item: Node, place: Rect) -> Rect | None:
    """A tile may take clicks only on its icon and its name, which come first in a wide one."""
    if _LEAST_TILE <= place.height > place.width / 4:
        return place
    is_tile = item.native and act.call.of(item).controls.is_tile(item)
    return Rect(place.x, place.y, 2 * place.width // 3, place.height) if is_tile else None


async def _header_over(act: Act, node: Node, place: Rect) -> list[Rect]:
    """A row that has been scrolled under its table's header still says that it is in view."""
    table = next((it for it in node.ancestors() if it.role in roles.COLLECTIONS), None)
    if not table or not table.children or node.floating or _page_of(node):
        return []
    if is_header(node) or any(it.role == "columnheader" for it in (node, *node.ancestors())):
        return []
    headers = (it for it in table.children[0].walk() if it.role == "columnheader")
    shown = next((it for it in headers if "offscreen" not in it.states), None)
    if not shown or not (bar := await act.locate(shown)) or bar.bottom + _RIM <= place.y:
        return []
    return [Rect(place.x, place.y, place.width, bar.bottom + _RIM - place.y)]


async def _branch_in(act: Act, node: Node, place: Rect) -> list[Rect]:
    """The box of an open item may take in the items below it."""
    below = (it for it in node.walk() if it is not node and it.role == "treeitem")
    if node.role != "treeitem" or not (first := next(below, None)):
        return []
    box = await act.call.of(first).geometry.box(act.frame, first)
    top = max(box.y, place.y) if box else place.bottom
    return [Rect(place.x, top, place.width, place.bottom - top)] if top < place.bottom else []


def _beside(place: Rect, field: Rect) -> Rect:
    """The side that has the arrow. An icon may come before the field, and a frame lie around it."""
    column = Rect(field.x, place.y, field.width, place.height)
    sides = place.without(column)
    return max(sides, key=lambda it: (min(it.width, _LEAST_ARROW), it.x), default=place)


def _popups_over(act: Act, node: Node, place: Rect) -> list[Rect]:
    """Those that were opened after the one that the element is in, if it is in any."""
    popups = list(act.frame.popups)
    if not open_menus.may_be_in_popup(act, node):
        return popups
    homes = [at for at, it in enumerate(popups) if it.overlap(place) == place]
    if len(homes) == 1:
        return popups[homes[0] + 1 :]
    return [] if node.floating or homes else popups


async def _bring_forward(act: Act, node: Node) -> bool:
    """An inner window comes to the top when something in it takes the focus."""
    if _page_of(node) or not await act.send.anyway(node, lambda it: it.focus(node)):
        return False

    async def at_once() -> bool:
        return True

    return await act.watch.settle(at_once)


async def _scroll_clear(act: Act, node: Node, place: Rect) -> bool:
    """Fixed bars lie along the edges, so the element is moved towards the middle of its pane."""
    page, geometry = _page_of(node), act.call.of(node).geometry
    pane = await (act.locate(page) if page else geometry.pane(act.frame, node))
    if not pane or abs(down := place.center.y - pane.center.y) < _NOTCH / 2:
        return False

    # On KDE, GTK 4 takes the first notch for the start of a gesture, and does not scroll by it.
    for _ in range(2):
        await scrolling.wheel_towards(act, Bearing(pane, 0, down), _NOTCH)
        if await _moves_from(act, node, place):
            return True
    return False


async def _scroll_to_edge(act: Act, node: Node, place: Rect, top: bool) -> bool:
    is_sent = await act.send.anyway(node, lambda it: it.scroll_to_edge(node, top))
    return is_sent and await _moves_from(act, node, place)


async def _moves_from(act: Act, node: Node, place: Rect) -> bool:
    async def has_moved() -> bool:
        return await act.locate(node) != place

    return await act.watch.settle(has_moved)


def _page_of(node: Node) -> Node | None:
    return next((it for it in node.ancestors() if it.role == "document"), None)


def _covered(act: Act, node: Node, why: str) -> DeskhandError:
    return DeskhandError("covered", f"{act.describe(node)} {why}", "deskhand screenshot")
