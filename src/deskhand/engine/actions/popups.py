"""Opening and closing the menus and lists that float over a window."""

import contextlib
from functools import partial

from deskhand.backends.base import Reach
from deskhand.engine.act import Act
from deskhand.engine.actions import keys, pointer
from deskhand.engine.scene import Scene
from deskhand.engine.view import View
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node

_CHOICES = roles.ROWS | roles.TOGGLES | {"menu", "menuitem", "button", "cell", "link"}
_OPEN_LIMIT = 2.0
_DEEPEST = 8


def offered(view: View, old: View) -> list[Node]:
    """The choices that were not there before."""
    new = [
        node
        for node in view.nodes
        if node.role in _CHOICES and node.key not in old.by_key and not _is_popup(node)
    ]
    # A toolbar may have appeared at the same moment.
    return [node for node in new if node.floating] or new


async def open_popup(act: Act, opener: Node) -> list[Node]:
    """Click, and return the choices that appear, with those that are scrolled away."""
    session, scope = act.call.session, act.call.scope(Reach.SCROLLED)
    old = await session.look(act.frame, scope)
    # A popup that a call has opened may close at once, or take no clicks.
    await (pointer.tap if act.may_point else pointer.activate)(act, opener)
    choices: list[Node] = []

    async def opened() -> bool:
        nonlocal choices
        view = await session.look(act.frame, scope)
        act.scene.views[act.frame.key] = view
        choices = offered(view, old)
        return any("offscreen" not in choice.states for choice in choices)

    if not await act.settle(opened, _OPEN_LIMIT) and opener.role == "button" and opener.checkable:
        fresh = await act.current(opener)
        if fresh and ("checked" in fresh.states) != ("checked" in opener.states):
            # It was a plain toggle after all.
            await pointer.activate(act, opener)
    return choices


async def close_popups(act: Act) -> None:
    """Press Escape for as long as something that this action opened is still there."""
    with contextlib.suppress(DeskhandError):
        for _ in range(_DEEPEST):
            await act.look()
            here = act.now
            if not act.frame.popups and not any(_left_open(it, act.view) for it in here.nodes):
                return
            await keys.press(act, "escape")
            await act.settle(partial(differs, act, act.scene))


async def differs(act: Act, last: Scene) -> bool:
    popups = [view.frame.popups for view in last.views.values()]
    return bool(act.scene.since(last)) or popups != [
        it.frame.popups for it in act.scene.views.values()
    ]


def _left_open(node: Node, old: View) -> bool:
    if node.role == "combobox" and (was := old.by_key.get(node.key)):
        return _is_down(node) and not _is_down(was)
    # The items of a GTK 3 popover are plain buttons.
    return node.role in ("menuitem", "button") and node.key not in old.by_key


def _is_down(drop_down: Node) -> bool:
    """Where its list is in no tree, only its pressed button shows that it is open."""
    buttons = (it for it in drop_down.walk_parts() if it.role == "button" and not it.floating)
    return "expanded" in drop_down.states or any("checked" in it.states for it in buttons)


def _is_popup(node: Node) -> bool:
    return node.role == "menu" and not node.name
