"""Checking, unchecking, expanding and collapsing."""

from deskhand.engine.act import Act
from deskhand.engine.actions import keys, pointer
from deskhand.engine.actions.focus import gets_focus, take_focus
from deskhand.model import roles
from deskhand.model.native import Node

_FOCUS_PATIENCE = 0.3


async def set_checked(act: Act, wanted: bool | None) -> None:
    """None turns it over."""
    node = act.node
    if not node.checkable and node.role not in roles.TOGGLES and "checked" not in node.states:
        raise act.fail("unsupported", "cannot be checked or unchecked", _click_instead(act))
    on = "checked" not in node.states if wanted is None else wanted
    if node.role == "radio" and not on and "checked" in node.states:
        raise act.fail(
            "unsupported", "is unchecked only by checking another", "deskhand find role=radio"
        )

    def goal(fresh: Node) -> bool:
        return ("checked" in fresh.states) == on and "mixed" not in fresh.states

    def has_turned(fresh: Node) -> bool:
        return fresh.states & {"checked", "mixed"} != was

    # A box with three states may take two presses. Each follows one that was seen to work.
    for _ in range(2):
        if goal(node):
            break
        was = node.states & {"checked", "mixed"}
        await pointer.activate(act, act.node)
        turned = await act.reaches(has_turned)
        if not (fresh := await act.current()):
            return
        if not turned:
            break
        node = fresh
    if not goal(node):
        raise act.fail("no_effect", f"is still {'unchecked' if on else 'checked'}")
    act.verified = True


async def set_expanded(act: Act, wanted: bool) -> None:
    node = act.node
    opens = node.role in ("combobox", "menu")
    if not opens and not node.states & {"expanded", "collapsed"}:
        raise act.fail("unsupported", "cannot be expanded or collapsed", _click_instead(act))

    def goal(fresh: Node) -> bool:
        is_open = "expanded" in fresh.states or (opens and bool(act.frame.popups or fresh.children))
        return is_open == wanted

    async def by_hand() -> bool:
        if opens and not wanted:
            return await keys.press(act, "escape")
        if node.role not in roles.ITEMS:
            return await pointer.activate(act, node)
        await act.device()
        if not await act.tree.focus(node) or not await gets_focus(act, node, _FOCUS_PATIENCE):
            await pointer.tap(act, node)
            # In some trees a click opens the branch as well.
            if await act.reaches(goal, patience=0):
                return True
        await take_focus(act, node)
        return await keys.press(act, "right" if wanted else "left")

    if goal(node):
        act.verified = True
    elif not await act.pursue(
        goal, lambda: act.by_call(lambda: act.tree.set_expanded(node, wanted)), by_hand
    ):
        raise act.fail("no_effect", f"is still {'collapsed' if wanted else 'expanded'}")


def _click_instead(act: Act) -> str:
    return f"deskhand click {act.call.ref(act.view, act.node)}"
