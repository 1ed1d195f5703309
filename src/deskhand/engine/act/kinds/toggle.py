"""Checking, unchecking, expanding and collapsing."""

from deskhand.engine.act import keys, read_back
from deskhand.engine.act.approach import gate
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.judging.judge import Missed
from deskhand.engine.act.kinds import leaving, pointer
from deskhand.engine.act.kinds.focus import gets_focus, take_focus
from deskhand.engine.find import matching
from deskhand.engine.find.finder import refreshed
from deskhand.model import roles
from deskhand.model.geometry import Point
from deskhand.model.native import Node

_ARROW = 10
_FOCUS_PATIENCE = 0.3


async def set_checked(act: Act, wanted: bool | None) -> Goal:
    """None turns it over."""
    if (node := matching.tick_of(act.node)) is not act.node:
        act.retarget(node)
    # Less is read of what is scrolled away.
    if not _can_be_checked(node) and not _can_be_checked(await refreshed(act.call, node) or node):
        # Qt 5 tells of a row's box only while it is ticked.
        then = ", and deskhand press space if its row has a box" * (node.role in roles.ITEMS)
        raise act.fail("unsupported", "cannot be checked or unchecked", _click_instead(act) + then)
    if "untold" in node.states:
        return await _turn_unseen(act, wanted)
    on = "checked" not in node.states if wanted is None else wanted
    if node.role == "radio" and not on and "checked" in node.states:
        raise act.fail(
            "unsupported", "is unchecked only by checking another", "deskhand find role=radio"
        )
    goal = goals.HasState(node, "checked", on)
    if read_back.is_already_met(act, goal):
        return goal
    is_missed = True

    async def has_turned() -> bool:
        nonlocal is_missed
        is_missed = isinstance(await read_back.now(act, goal), Missed)
        fresh = read_back.last_seen(act).node
        return fresh is None or _tick(fresh) != _tick(node)

    await pointer.activate(act, node)
    # A box with three states may take a second press, which follows one that was seen to work.
    has_box_inside = node.role in roles.ITEMS and act.delivery.route == "pointer"
    if await act.watch.settle(has_turned, 0 if has_box_inside else read_back.GOAL_LIMIT):
        if is_missed:
            await pointer.activate(act, node)
    elif await _was_only_chosen(act, node):
        await keys.press(act, "space")
    return goal


def _can_be_checked(node: Node) -> bool:
    return node.checkable or node.role in roles.TOGGLES or "checked" in node.states


async def _was_only_chosen(act: Act, node: Node) -> bool:
    """A click beside a row's box chooses the row. A page may show another item in it by now."""
    if node.role not in roles.ITEMS or not leaving.is_native(node) or not act.send.may_input:
        return False
    fresh = read_back.last_seen(act).node
    is_same = fresh is not None and fresh.name == node.name
    return is_same and act.watch.settled and await gets_focus(act, node, 0)


async def _turn_unseen(act: Act, wanted: bool | None) -> Goal:
    if wanted is not None and not (wanted and act.node.role == "radio"):
        ref = act.call.ref(act.view, act.node)
        hint = f"deskhand screenshot --of {ref}, and then deskhand toggle {ref} if need be"
        raise act.fail("unsupported", "does not tell whether it is checked", hint)
    await pointer.activate(act, act.node)
    return goals.Untellable("it does not tell whether it is checked")


async def set_expanded(act: Act, wanted: bool) -> Goal:
    node = act.node
    opens = node.role in ("combobox", "menu") or node.may_split
    if not opens and not node.states & {"expanded", "collapsed"}:
        raise act.fail("unsupported", "cannot be expanded or collapsed", _click_instead(act))
    goal = goals.HasState(node, "expanded", wanted)
    # The heading of a folded section may be a tab, from which an arrow key goes to the next.
    is_branch = node.role in roles.ITEMS - {"tab"}

    async def by_call() -> bool:
        return await act.send.by_call(node, lambda it: it.set_expanded(node, wanted))

    async def by_input() -> bool:
        if opens and not wanted:
            return await keys.press(act, "escape")
        if node.may_split:
            return await _press_arrow(act, node)
        if not is_branch:
            return await pointer.activate(act, node)
        await act.send.device()
        is_asked = await act.send.anyway(node, lambda it: it.focus(node))
        if not is_asked or not await gets_focus(act, node, _FOCUS_PATIENCE):
            await pointer.tap(act, await _arrow_of_branch(act, node) or node)
            # In some trees a click opens the branch as well.
            if await read_back.meets(act, goal, 0):
                return True
        await take_focus(act, node)
        await keys.press(act, "right" if wanted else "left")
        if not await read_back.meets(act, goal, 0) and await gets_focus(act, node, 0):
            # In GTK the arrow keys go from one column to the next.
            await keys.press(act, "plus" if wanted else "minus")
        return True

    if read_back.is_already_met(act, goal):
        return goal
    # Unlike a press, the keys for a tree only ever go one way.
    return await read_back.pursue(act, goal, by_call, by_input, repeatable=is_branch)


async def _arrow_of_branch(act: Act, row: Node) -> Point | None:
    """A click on the row itself may do more than to choose it. Its arrow is in its indent."""
    tree = next((it for it in row.ancestors() if it.role in roles.COLLECTIONS), None)
    if row.indent is None or not tree:
        return None
    await gate.point_on(act, row)
    box, whole = await act.locate(row), await act.locate(tree)
    has_room = box and whole and box.x - whole.x > _ARROW
    return Point(box.x - _ARROW, box.center.y) if box and has_room else None


async def _press_arrow(act: Act, button: Node) -> bool:
    """A button with an arrow is a little wider than an icon, and one with a label much wider."""
    box = await act.locate(button)
    if not box or not 1.2 * box.height < box.width < 2 * box.height:
        raise act.fail("unsupported", "has no arrow to open", _click_instead(act))
    await gate.point_on(act, button)
    return await pointer.tap(act, Point(box.right - _ARROW // 2, box.center.y))


def _tick(node: Node) -> frozenset[str]:
    return node.states & {"checked", "mixed"}


def _click_instead(act: Act) -> str:
    return f"deskhand click {act.call.ref(act.view, act.node)}"
