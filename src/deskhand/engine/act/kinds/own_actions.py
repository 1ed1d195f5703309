"""Performing an action that an element itself offers."""

from deskhand.engine.act.approach import scrolling
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.session.call import Call
from deskhand.model.names import action_name
from deskhand.model.native import Node
from deskhand.model.quoting import quote

_MOST_LISTED = 30


async def offered(call: Call, node: Node) -> list[str]:
    return await call.of(node).controls.actions(node) if node.native else []


async def perform(act: Act, spelling: str) -> Goal:
    node, name = act.node, action_name(spelling)
    ref = act.call.ref(act.view, node)
    if name not in (names := await offered(act.call, node)):
        has = f"it has {', '.join(names[:_MOST_LISTED])}" if names else "it has none"
        hint = f"deskhand get actions {ref}" if names else f"deskhand click {ref}"
        why = f"has no action {quote(spelling, 40)}; {has}"
        raise act.fail("unsupported", why, hint, actions=names)
    if not act.send.may_call:
        why = "takes its own actions only as calls"
        raise act.fail("unsupported", why, "try again without --via input and --human")
    await scrolling.reveal(act, node, must=False)
    if not await act.send.by_call(node, lambda it: it.perform(node, name), presses=True):
        raise act.fail("no_effect", f"refused the action {name}", f"deskhand click {ref}")
    goal = _goal(node, name)
    act.watch.moves_focus = name in ("focus", "setfocus")
    return goal


def _goal(node: Node, name: str) -> Goal:
    """Most actions mean whatever the app makes of them. These say what they will do."""
    is_branch = bool(node.states & {"expanded", "collapsed"})
    match name:
        case _ if "untold" in node.states:
            return goals.NoGoal()
        case "check" | "uncheck" if node.checkable:
            return goals.HasState(node, "checked", name == "check")
        case "toggle" if node.checkable and node.role != "radio" and "mixed" not in node.states:
            return goals.HasState(node, "checked", "checked" not in node.states)
        case "expand" | "collapse" if is_branch:
            return goals.HasState(node, "expanded", name == "expand")
        case "expand-or-contract" if is_branch:
            return goals.HasState(node, "expanded", "collapsed" in node.states)
    return goals.NoGoal()
