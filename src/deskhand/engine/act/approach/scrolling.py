"""Scrolling an element into view."""

import asyncio
import contextlib
import math
import time

from deskhand.backends.seam.elements import Bearing
from deskhand.backends.seam.input import Direction
from deskhand.engine.act.approach import reach
from deskhand.engine.act.attempt import Act
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Node

_MOST_SCROLLS = 40
_MOST_NOTCHES = 2000
_USUAL_NOTCH = 60.0
_ARROW = 28
_IN_ROWS = roles.ROWS | {"cell"}
# Scrolling is animated: an element is at rest when it is in one place at two looks this far apart.
_FRAME = 0.035
_SCROLL_LIMIT = 1.5
# A wheel over one of these changes its value in place of scrolling.
_WHEEL_HUNGRY = frozenset({"slider", "spinbutton", "combobox", "tab"})


async def reveal(act: Act, node: Node, *, must: bool = True) -> None:
    """Before acting on an element. Unless it `must` be in view, that is not worth real input."""
    with act.delivery.preparing():
        if not await scroll_to(act, node, must=must):
            return
    if must and not await act.locate(node):
        message = f"{act.describe(node)} could not be scrolled into view"
        raise DeskhandError("no_effect", message, "deskhand scroll down")
    await check_unchanged(act, node)


async def scroll_to(act: Act, node: Node, *, must: bool = True, is_doubted: bool = False) -> bool:
    """Says whether there was any need to."""
    # The rows of a popup, and those at the edge of a pane, may claim to be in view.
    is_doubted |= (node.floating and bool(act.frame.popups)) or node.role in _IN_ROWS
    if "offscreen" not in node.states and not (is_doubted and must and await _bearing(act, node)):
        return False
    notch = _USUAL_NOTCH
    bearing = await _bearing(act, node)
    by_call, deadline = True, time.monotonic() + act.call.options.timeout_or()
    for _ in range(_MOST_SCROLLS):
        notches = 0
        if by_call and await act.send.anyway(node, lambda it: it.reveal(node)):
            act.call.note("scrolled by api")
        elif must and bearing and node.role != "tab":
            notches = await wheel_towards(act, bearing, notch)
        else:
            break
        previous, bearing = bearing, await _bearing_at_rest(act, node, bearing)
        if not bearing or time.monotonic() > deadline:
            break
        moved = previous and abs(previous.down - bearing.down) + abs(previous.right - bearing.right)
        if moved and notches:
            notch = moved / notches
        elif not moved and not by_call:
            break
        by_call = by_call and bool(moved) and not notches
    await act.watch.look()
    return True


async def check_unchanged(act: Act, node: Node) -> None:
    """Time has passed since the node was read, and some lists refill their rows as they scroll."""
    fresh = await act.watch.current(node) if node.parent else None
    has_own_name = node.role != "menu" and not node.inferred
    if fresh and fresh.name and fresh.name != node.name and has_own_name:
        if any(it.omitted for it in node.walk_parts()) and node.name in fresh.name:
            # It was named after those of its words that were in view.
            return
        message = f"{act.describe(node)} now shows something else"
        raise DeskhandError("stale_ref", message, "deskhand snapshot")


async def wheel_point(act: Act, pane: Rect) -> Point:
    """A point of a pane at which the wheel scrolls it, and does nothing else."""
    await reach.take_pointer(act)
    floats = any(popup.contains(pane.center) for popup in act.frame.popups)
    if act.frame.content and not floats:
        pane = pane.overlap(act.frame.content) or pane
    hungry = [it for it in act.watch.now.nodes if it.role in _WHEEL_HUNGRY and not floats]
    places = [await act.locate(node) for node in hungry[:100]]
    # They pass under the pointer as the pane scrolls, so their whole column is kept clear.
    columns = [
        Rect(it.x, pane.y, it.width, pane.height) for it in places if it and it.overlap(pane)
    ]
    *others, last = reach.points_in(pane, columns) or [pane.center]
    for point in others:
        # A dialog of the app may stay on top of a part of the pane.
        with contextlib.suppress(DeskhandError):
            await reach.uncover(act, point)
            return point
    await reach.uncover(act, last)
    return last


async def wheel_towards(act: Act, bearing: Bearing, notch: float) -> int:
    distance = bearing.down or bearing.right
    ways: tuple[Direction, Direction] = ("up", "down") if bearing.down else ("left", "right")
    notches = min(max(math.floor(abs(distance) / notch), 1), _MOST_NOTCHES)
    point = await wheel_point(act, bearing.pane)
    await act.send.by_input(
        "pointer", lambda it: it.wheel(act.frame, point, ways[distance > 0], notches)
    )
    act.call.note(f"scrolled by {notches} notches")
    return notches


async def _bearing(act: Act, node: Node) -> Bearing | None:
    if bearing := await act.call.of(node).geometry.bearing(act.frame, node):
        return bearing
    # A menu that is taller than the screen scrolls, though nothing in the tree says so.
    if node.floating and act.frame.popups and (place := await act.locate(node)):
        home = next((it for it in reversed(act.frame.popups) if it.contains(place.center)), None)
        if not home or await _is_under_arrow(act, node, place, home):
            popup = home or act.frame.popups[-1]
            return Bearing(popup, 0, place.center.y - popup.center.y)
    return None


async def _is_under_arrow(act: Act, item: Node, place: Rect, popup: Rect) -> bool:
    """One covers each end of a menu that its items reach beyond."""
    above, below = place.center.y - popup.y, popup.bottom - place.center.y
    if item.role not in ("menu", "menuitem") or not item.parent or min(above, below) > _ARROW:
        return False
    end = item.parent.children[0 if above < below else -1]
    box = await act.call.of(end).geometry.box(act.frame, end)
    return bool(box and (box.y < popup.y if above < below else box.bottom > popup.bottom))


async def _bearing_at_rest(act: Act, node: Node, start: Bearing | None) -> Bearing | None:
    deadline = time.monotonic() + _SCROLL_LIMIT
    patient_until = time.monotonic() + act.send.usual_pace.patience
    last = None
    while True:
        await asyncio.sleep(_FRAME)
        now = await _bearing(act, node), await act.locate(node)
        started = now[0] != start or time.monotonic() > patient_until
        if (now == last and started) or time.monotonic() > deadline:
            return now[0]
        last = now
