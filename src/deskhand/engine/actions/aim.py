"""Getting an element into view, and finding a point on it that a click will reach."""

import asyncio
import math
import random
import time

from deskhand.backends.base import Bearing, Direction
from deskhand.engine.act import Act
from deskhand.engine.pulse import persist
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Node

_MOST_SCROLLS = 40
_MOST_NOTCHES = 2000
_USUAL_NOTCH = 60.0
# Scrolling is animated: an element is at rest when it is in one place at two looks this far apart.
_FRAME = 0.035
_SCROLL_LIMIT = 1.5
_RAISE_LIMIT = 0.5
# A wheel over one of these changes its value in place of scrolling.
_WHEEL_HUNGRY = frozenset({"slider", "spinbutton", "combobox", "tab"})
_ACROSS = (0.5, 0.25, 0.75, 0.1, 0.9, 0.02, 0.98)


async def reveal(act: Act, node: Node, *, must: bool = True) -> None:
    """Scroll an element into view. Unless it `must` be, that is not worth real input."""
    in_popup = node.floating and bool(act.frame.popups)
    if "offscreen" not in node.states and not (in_popup and must and await _bearing(act, node)):
        return
    notch = _USUAL_NOTCH
    bearing = await _bearing(act, node)
    by_call = True
    for _ in range(_MOST_SCROLLS):
        notches = 0
        if by_call and await act.tree.reveal(node):
            act.call.note("scrolled by api")
        elif must and bearing:
            notches = await _wheel_towards(act, bearing, notch)
        else:
            break
        previous, bearing = bearing, await _bearing_at_rest(act, node, bearing)
        if not bearing:
            break
        moved = previous and abs(previous.down - bearing.down) + abs(previous.right - bearing.right)
        if moved and notches:
            notch = moved / notches
        elif not moved and not by_call:
            break
        by_call = by_call and bool(moved) and not notches
    await act.look()
    if must and not await act.tree.locate(act.frame, node):
        message = f"{act.describe(node)} could not be scrolled into view"
        raise DeskhandError("no_effect", message, "deskhand scroll down")
    await _check_unchanged(act, node)


async def _check_unchanged(act: Act, node: Node) -> None:
    """Time has passed since the node was read, and some lists refill their rows as they scroll."""
    fresh = await act.current(node) if node.parent else None
    if fresh and fresh.name and fresh.name != node.name:
        message = f"{act.describe(node)} now shows something else"
        raise DeskhandError("stale_ref", message, "deskhand snapshot")


async def point_on(act: Act, node: Node) -> Point:
    """Takes the pointer, and raises the window if that is what it needs."""
    await _take_pointer(act)
    await reveal(act, node)
    place = await act.tree.locate(act.frame, node) if node.native else act.frame.content
    if place and act.frame.content and not node.floating and not act.frame.popups:
        place = place.overlap(act.frame.content)
    if not place:
        raise DeskhandError(
            "covered", f"{act.describe(node)} is not on the screen", "deskhand snapshot"
        )
    nested = [
        it for it in node.walk() if it is not node and it.role in roles.CONTROLS - roles.ITEMS
    ]
    taken = [await act.tree.locate(act.frame, it) for it in nested[:20] if not it.floating]
    if node.role in ("checkbox", "radio"):
        # The box is at the start, and a stretched one takes no clicks beyond its label.
        place = Rect(place.x, place.y, min(place.width, 2 * place.height), place.height)
    point = _free_point(place, [rect for rect in taken if rect], act.call.options.human)
    await uncover(act, point)
    await _check_unchanged(act, node)
    if node.native and await act.tree.covered(act.frame, node, point):
        raise DeskhandError(
            "covered",
            f"something else on the page covers {act.describe(node)}",
            "deskhand snapshot",
        )
    return point


async def uncover(act: Act, point: Point) -> None:
    async def on_top() -> None:
        top = await act.call.desktop.windows.at(point)
        if not top or top.key != act.frame.key:
            cover = f"the window {act.call.refs.of_window(top)}" if top else "something else"
            raise DeskhandError("covered", f"{cover} is on top at {point}", "deskhand windows")

    await act.device()
    try:
        await on_top()
    except DeskhandError:
        await act.bring_forward(even_if_active=True)
        await persist(act.pulse, on_top, _RAISE_LIMIT, "covered")


async def wheel_point(act: Act, pane: Rect) -> Point:
    """A point of a pane at which the wheel scrolls it, and does nothing else."""
    await _take_pointer(act)
    floats = any(popup.contains(pane.center) for popup in act.frame.popups)
    if act.frame.content and not floats:
        pane = pane.overlap(act.frame.content) or pane
    hungry = [it for it in act.now.nodes if it.role in _WHEEL_HUNGRY and not floats]
    places = [await act.tree.locate(act.frame, node) for node in hungry[:100]]
    # They pass under the pointer as the pane scrolls, so their whole column is kept clear.
    columns = [
        Rect(it.x, pane.y, it.width, pane.height) for it in places if it and it.overlap(pane)
    ]
    point = _free_point(pane, columns, False)
    await uncover(act, point)
    return point


async def _take_pointer(act: Act) -> None:
    if act.call.options.via != "api":
        act.call.desktop.need_places("way to aim the pointer")
    await act.device()


def _free_point(place: Rect, taken: list[Rect], off_centre: bool) -> Point:
    y = place.center.y + (round(random.uniform(-0.25, 0.25) * place.height) if off_centre else 0)
    across = (random.uniform(0.3, 0.7), *_ACROSS) if off_centre else _ACROSS
    points = (Point(place.x + int(place.width * share), y) for share in across)
    return next((it for it in points if not any(rect.contains(it) for rect in taken)), place.center)


async def _wheel_towards(act: Act, bearing: Bearing, notch: float) -> int:
    distance = bearing.down or bearing.right
    ways: tuple[Direction, Direction] = ("up", "down") if bearing.down else ("left", "right")
    notches = min(max(math.floor(abs(distance) / notch), 1), _MOST_NOTCHES)
    point = await wheel_point(act, bearing.pane)
    await (await act.device()).wheel(act.frame, point, ways[distance > 0], notches)
    act.call.note(f"scrolled by {notches} notches")
    return notches


async def _bearing(act: Act, node: Node) -> Bearing | None:
    if bearing := await act.tree.bearing(act.frame, node):
        return bearing
    # A menu that is taller than the screen scrolls, though nothing in the tree says so.
    if node.floating and act.frame.popups and (place := await act.tree.locate(act.frame, node)):
        popup = act.frame.popups[-1]
        if not any(it.contains(place.center) for it in act.frame.popups):
            return Bearing(popup, 0, place.center.y - popup.center.y)
    return None


async def _bearing_at_rest(act: Act, node: Node, start: Bearing | None) -> Bearing | None:
    deadline = time.monotonic() + _SCROLL_LIMIT
    patient_until = time.monotonic() + act.tree.pace(act.view.root).patience
    last = None
    while True:
        await asyncio.sleep(_FRAME)
        now = await _bearing(act, node), await act.tree.locate(act.frame, node)
        started = now[0] != start or time.monotonic() > patient_until
        if (now == last and started) or time.monotonic() > deadline:
            return now[0]
        last = now
