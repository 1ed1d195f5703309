"""Clicking, hovering, dragging and scrolling."""

import asyncio
import heapq
import time
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from deskhand.backends.seam.input import Button, Direction, Input
from deskhand.engine.act import motion
from deskhand.engine.act.approach import gate, open_menus, reach, scrolling
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal, NoGoal
from deskhand.engine.act.kinds import arrows, leaving
from deskhand.engine.session.call import Call
from deskhand.engine.tree.diff import content
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Node

# Two clicks in one place within this time are a double click, in any toolkit's default settings.
_DOUBLE_CLICK_TIME = 0.51
_COUNTS_CLICKS = frozenset({"button", "checkbox", "switch", "radio", "menu", "menuitem"})
_MENU_GUARD = 0.5
_SMOOTH_PAUSE = 0.04
_STILL = 0.06
_SLIDE = 0.1
# GTK 4 leaves a button's padding out of its box.
_OFF = 32
_STILL_LIMIT = 1.5
_MOST_PANES, _MOST_SHIFTS = 5, 100


async def activate(act: Act, node: Node) -> bool:
    """A plain click, by the best route that there is."""
    if not open_menus.may_have_opened(node):
        await open_menus.close(act, node)
    # A spreadsheet shows a cell as it selects it.
    if not node.area:
        await scrolling.reveal(act, node, must=False)
    await _check_not_put_away(act, node)
    opens = node.role == "button" and act.call.of(node).controls.opens_on_the_way_down(node)
    if (opens and act.send.may_point) or await leaving.needs_click(act, node):
        return await tap(act, node)
    if await act.send.by_call(node, lambda it: it.press(node), presses=True):
        return True
    # Choosing a row is not all that a click on it does, so this is only the last resort.
    if node.role in roles.ITEMS and not act.send.may_point:
        if await act.send.by_call(node, lambda it: it.select(node)):
            return True
    if node.role == "menuitem" and node.floating and act.frame.popups and not node.checkable:
        return await _tap_in_menu(act, node)
    return await (tap_or_select if node.role == "tab" else tap)(act, node)


async def _tap_in_menu(act: Act, item: Node) -> bool:
    """A menu may drop a click that comes so soon that it could be a slip of the hand."""
    opened_at = act.delivery.sent_at if act.delivery.count else act.call.session.last_opening_at
    opened, popups = act.watch.scene, act.frame.popups
    opened.give_refs()
    # The pointer lights the item up, whether the click is taken or not.
    old = {it.ref: content(it, "selected") for it in opened.elements.get(act.frame.key, ())}
    await tap(act, item)

    async def is_taken() -> bool:
        news = act.watch.scene.since(opened)
        changed = any(content(it, "selected") != old.get(it.ref) for it in news.changed)
        if changed or news.added or news.removed or act.frame.popups != popups:
            return True
        return await act.watch.texts.has_changed() or await act.watch.paint.has_changed()

    if act.delivery.sent_at < opened_at + _MENU_GUARD:
        if not await act.watch.settle(is_taken, _MENU_GUARD):
            await tap(act, item)
    return True


async def _check_not_put_away(act: Act, node: Node) -> None:
    """A page keeps the controls of a closed drawer or a folded section, and takes calls to them."""
    if node.role not in ("button", "link") or "offscreen" not in node.states:
        return
    if leaving.is_native(node) or act.call.options.via == "api":
        return

    async def shows() -> bool:
        now = act.watch.now.by_key.get(node.key)
        return now is not None and any("offscreen" not in it.states for it in now.walk_parts())

    geometry = act.call.of(node).geometry
    # A page hides a field for files, and draws its own.
    if await shows() or not (box := await geometry.box(act.frame, node)) or box.width <= 1:
        return
    bearing = await geometry.bearing(act.frame, node)
    # A page that is behind another window may not scroll.
    if bearing and bearing.down and "focused" not in act.frame.states:
        return
    if not await act.watch.settle(shows):
        hint = "open the drawer or the section that it is in; --via api would press it there"
        raise act.fail("covered", "is in a part of the page that is closed", hint)


async def tap_or_select(act: Act, item: Node) -> bool:
    """It may be under something, or beyond the end of a bar of tabs."""
    for _ in range(_MOST_SHIFTS):
        try:
            return await tap(act, item)
        except DeskhandError as error:
            if error.code not in ("covered", "no_effect"):
                raise
            if await act.send.by_call(item, lambda it: it.select(item)):
                return True
            if item.role != "tab" or not await _shift_tabs(act, item):
                raise
    return await tap(act, item)


async def _shift_tabs(act: Act, tab: Node) -> bool:
    """By one of the two arrows of their bar. Says whether they have moved."""
    bar = tab.parent
    ends = [it for it in bar.children if it.role == "button"][-2:] if bar else []
    where = partial(act.call.of(tab).geometry.box, act.frame)
    if not bar or len(ends) < 2 or not (was := await where(tab)) or not (view := await where(bar)):
        return False
    is_later = was.center.x + was.center.y > view.center.x + view.center.y

    async def has_moved() -> bool:
        return await where(tab) != was

    with act.delivery.preparing():
        await tap(act, ends[is_later])
    return await act.watch.settle(has_moved)


async def tap(
    act: Act,
    at: Node | Point,
    button: Button = "left",
    count: int = 1,
    modifiers: Sequence[str] = (),
) -> bool:
    is_plain = (button, count) == ("left", 1) and not modifiers
    if is_plain and isinstance(at, Node) and await arrows.are_needed(act, at):
        return await arrows.choose(act, at)
    point = await point_for(act, at)
    if count > 1 or not isinstance(at, Node) or at.role not in _COUNTS_CLICKS:
        await wait_out_double_click(act, point)
    await open_menus.dismiss_tooltip(act, point)
    await arrive(act, [point])
    await act.send.by_input(
        "pointer", lambda it: it.click(act.frame, point, button, count, modifiers)
    )
    act.call.session.lender.clicks.append((point, time.monotonic()))
    return True


async def wait_out_double_click(act: Act, point: Point) -> None:
    if (since := act.call.session.lender.since_click_at(point)) is not None:
        await asyncio.sleep(_DOUBLE_CLICK_TIME - since)


async def arrive(act: Act, path: Sequence[Point]) -> None:
    """Let a canvas answer the pointer's coming or going, before the action itself is sent."""
    paint, device = act.watch.paint, await act.send.device()
    if paint.is_under(path[0]):
        paint.touch(path)
    elif act.delivery.state == "no" and await paint.is_at(path[0], await device.pointer()):
        await device.move(path[0])
        await act.call.desktop.windows.responds(act.frame, _STILL_LIMIT)
        await paint.begin_under_pointer(path, act.send.usual_pace.quiet)


async def click(
    act: Act, point: Point | None, button: Button, count: int, modifiers: Sequence[str]
) -> Goal:
    if point or (button, count) != ("left", 1) or modifiers:
        await tap(act, point or act.node, button, count, modifiers)
    else:
        await activate(act, act.node)
    act.watch.moves_focus = act.node.role == "textbox"
    return NoGoal()


async def press_and_slide_off(act: Act, node: Node) -> None:
    """A button takes the focus when it is pressed, and acts only if it is let go of on itself."""
    point, place = await gate.point_on(act, node), await act.locate(node)
    assert place
    beside = Point(point.x, place.y - _OFF if place.y > _OFF else place.bottom + _OFF)
    await slide(act, point, beside)


async def slide(
    act: Act, start: Point, end: Point, is_there: Callable[[], Awaitable[bool]] | None = None
) -> None:
    """Press at one point, and let go at another."""

    async def run(device: Input) -> None:
        await device.move(start)
        await device.button(act.frame, "left", True)
        try:
            await (motion.glide(device, end, _SLIDE) if is_there else device.move(end))
            if is_there:
                # A busy app drops the last moves if the button comes up before it has drawn them.
                await act.watch.activity.until(is_there, _STILL_LIMIT, _STILL / 3)
            await act.call.desktop.windows.responds(act.frame, _STILL_LIMIT)
        finally:
            await asyncio.shield(device.button(None, "left", False))

    await wait_out_double_click(act, start)
    await act.send.by_input("pointer", run)
    act.call.session.lender.clicks.append((start, time.monotonic()))


async def check_not_covered(call: Call, point: Point) -> None:
    """A point in the current window was most likely meant for it, and not for what lies on top."""
    frames = await call.session.frames()
    current = next((it for it in frames if it.key in call.session.current[:1]), None)
    if call.options.window or call.options.app or not current or "minimized" in current.states:
        return
    top = await call.desktop.windows.at(point)
    if top and current.bounds and current.bounds.contains(point):
        if top.key != current.key and (not top.pid or top.pid != current.pid):
            ours, theirs = call.window_ref(current), call.window_ref(top)
            raise DeskhandError(
                "covered",
                f"at {point}, {theirs} lies on top of the current window {ours}",
                f"say which is meant: --window {ours} or --window {theirs}",
            )


async def hover(act: Act, point: Point | None) -> Goal:
    goal = await point_for(act, point or act.node)
    if not (await act.send.device()).holding:
        act.watch.paint.stop()
        act.watch.window.stop()
    act.watch.moves_focus = act.node.floating
    await act.send.by_input("pointer", lambda device: device.move(goal))
    assert act.send.loan
    act.send.loan.keep_pointer = act.send.loan.extended = True
    return NoGoal()


async def scroll(
    act: Act, point: Point | None, direction: Direction, notches: int, smooth: bool
) -> Goal:
    node = await scrolled_by_default(act)
    how_far = partial(act.call.of(node).geometry.scrolled, node)
    was = None if point or not node.native else await how_far()
    if point:
        await reach.uncover(act, point)
    else:
        pane = await act.locate(node)
        if not pane:
            raise act.fail("covered", "is not on the screen")
        point = await scrolling.wheel_point(act, pane)
    at = point
    # A text's element is the same whichever of its lines show.
    texts = (it for it in act.view.nodes if _is_text(it) and not it.shares_text)
    await act.watch.paint.prefer(act.frame, texts, at)
    await arrive(act, [at])

    async def turn(device: Input) -> None:
        for _ in range(notches if smooth else 1):
            await device.wheel(act.frame, at, direction, 1 if smooth else notches)
            await asyncio.sleep(_SMOOTH_PAUSE if smooth else 0)

    await act.send.by_input("pointer", turn)

    async def has_moved() -> bool:
        act.watch.has_unlisted_change |= was is not None and await how_far() != was
        return act.watch.has_unlisted_change or await act.watch.has_changed()

    if await act.watch.settle(has_moved) and not act.watch.glide.has_ended:
        await _until_still(act)
    return NoGoal()


async def scrolled_by_default(act: Act) -> Node:
    """The target, or else the sheet, the page, the longest list or the editor."""

    def rank(node: Node) -> tuple[object, ...]:
        is_lazy = node.gap == "lazy"
        return bool(node.sheet), node.role == "document", node.omitted, is_lazy, _is_text(node)

    for node in () if act.has_target else heapq.nlargest(_MOST_PANES, act.view.nodes, rank):
        if await act.locate(node):
            return node
    return act.node


def _is_text(node: Node) -> bool:
    return "multiline" in node.states or node.role == "terminal"


async def scroll_to(act: Act) -> Goal:
    if await scrolling.scroll_to(act, act.node):
        await scrolling.check_unchanged(act, act.node)
    return goals.InView(act.node)


async def _until_still(act: Act) -> None:
    """Animated scrolling sends no events."""
    deadline = time.monotonic() + _STILL_LIMIT
    while time.monotonic() < deadline:
        last = act.watch.scene
        await asyncio.sleep(_STILL)
        if not (await act.watch.look()).since(last):
            return
    act.watch.settled = False


async def point_for(act: Act, at: Node | Point) -> Point:
    if isinstance(at, Point):
        await reach.uncover(act, at)
        point = at
    else:
        point = await gate.point_on(act, at)
    if act.call.options.human:
        await motion.approach(await act.send.device(), point)
    return point
