"""Opening and closing the menus and lists that float over a window."""

import contextlib
from functools import partial

from deskhand.backends.seam.reading import Reach
from deskhand.engine.act import keys
from deskhand.engine.act.approach import open_menus
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.kinds import leaving, pointer
from deskhand.engine.act.watching.scene import Scene
from deskhand.engine.tree import pruning
from deskhand.engine.tree.view import View
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node

_CHOICES = roles.ROWS | roles.TOGGLES | {"menu", "menuitem", "button", "cell", "link"}
_OPEN_LIMIT = 2.0
_DEEPEST = 8
_PARKED = -5000


def offered(view: View, old: View) -> list[Node]:
    """The choices that were not there before."""
    new = [
        node
        for node in view.nodes
        if node.role in _CHOICES and node.key not in old.by_key and not _is_popup(node)
    ]
    # A toolbar may have appeared at the same moment, or a list have been built anew.
    if floating := [node for node in new if node.floating]:
        return floating
    shown = {(it.parent.key, it.role, it.name) for it in old.nodes if it.parent and it.name}
    return [it for it in new if not it.parent or (it.parent.key, it.role, it.name) not in shown]


async def open_popup(act: Act, opener: Node) -> list[Node]:
    """Click, and return the choices that appear, with those that are scrolled away."""
    old = await act.call.session.look(act.frame, act.call.scope(Reach.SCROLLED))
    handle = await _face_of(act, opener)
    # A popup that a call has opened may close at once, or take no clicks.
    with act.delivery.preparing():
        await (pointer.tap if act.send.may_point else pointer.activate)(act, handle)
    choices: list[Node] = []
    is_scripted = opener.role == "combobox" and not leaving.is_native(opener)
    beside = opener.parent.children if opener.parent else ()
    rivals = {it.key for it in beside if it.role == "menu" and it.key != opener.key}

    async def opened() -> bool:
        nonlocal choices
        choices = offered(act.watch.now, old)
        # While one drop-down is open, Qt says that the lists of all of them show.
        own = [it for it in choices if any(up.key == opener.key for up in it.ancestors())]
        choices = own or [
            it for it in choices if rivals.isdisjoint(up.key for up in it.ancestors())
        ]
        if is_scripted and choices and not _shows_any(choices):
            # Those are only for a screen reader, and the ones that show are plain text.
            choices = _new_texts(act.watch.now, old) or choices
        return _shows_any(choices)

    if opener.floating and opener.role == "menu" and act.send.may_input:
        if not await act.watch.settle(opened, reach=Reach.SCROLLED):
            # In GTK 3 a quick click may only highlight the item.
            if (now := await act.watch.current(opener)) and "focused" in now.states:
                with act.delivery.preparing():
                    await keys.press(act, "right")
    is_open = bool(choices) and await opened()
    is_open = is_open or await act.watch.settle(opened, _OPEN_LIMIT, Reach.SCROLLED)
    if not is_open and is_scripted:
        choices = choices or _new_texts(act.watch.now, old)
    if not is_open and opener.role == "button" and opener.checkable:
        fresh = await act.watch.current(opener)
        if fresh and ("checked" in fresh.states) != ("checked" in opener.states):
            # It was a plain toggle after all.
            await pointer.activate(act, opener)
    if not is_open and act.watch.diff():
        # It has done something else than to open.
        act.delivery.advance("yes")
    return choices


def _shows_any(choices: list[Node]) -> bool:
    return any("offscreen" not in it.states for it in choices)


def _new_texts(view: View, old: View) -> list[Node]:
    return [it for it in view.nodes if it.role == "text" and it.key not in old.by_key]


async def options_of(act: Act, holder: Node) -> list[Node]:
    """What a menu or drop-down holds, as far as that can be told while it is closed."""
    drafts = await act.call.of(holder).controls.options(holder)
    return [pruning.inside(draft, act.view.root) for draft in drafts]


async def close_popups(act: Act) -> None:
    """Press Escape for as long as something that this action opened is still there."""
    with contextlib.suppress(DeskhandError), act.delivery.preparing():
        for _ in range(_DEEPEST):
            await act.watch.look()
            here = act.watch.now
            is_open = act.frame.popups or any(_left_open(it, act.view) for it in here.nodes)
            if not is_open or (act.frame.popups and await open_menus.is_only_shown(act)):
                return
            await keys.press(act, "escape")
            # Another Escape before this one has worked would go to the window, and may close it.
            is_armed = any(_is_armed(it, act.view) for it in here.nodes)
            has_worked = _lacks if act.frame.popups else _is_disarmed if is_armed else differs
            if not await act.watch.settle(partial(has_worked, act, act.watch.scene), _OPEN_LIMIT):
                break
    act.delivery.advance("yes")


async def are_closed(act: Act) -> bool:
    return not act.frame.popups


async def _lacks(act: Act, last: Scene) -> bool:
    """Whether one of the popups has gone."""
    view = last.views.get(act.frame.key)
    return not view or len(act.frame.popups) < len(view.frame.popups)


async def _is_disarmed(act: Act, _: Scene) -> bool:
    return not any(_is_armed(it, act.view) for it in act.watch.now.nodes)


async def differs(act: Act, last: Scene) -> bool:
    popups = [view.frame.popups for view in last.views.values()]
    return bool(act.watch.scene.since(last)) or popups != [
        it.frame.popups for it in act.watch.scene.views.values()
    ]


async def _face_of(act: Act, opener: Node) -> Node:
    """A page may park the field of a drop-down far to the left, and show the choice in its box."""
    if opener.role == "combobox" and "offscreen" in opener.states and opener.whole:
        box = await act.call.of(opener).geometry.box(act.frame, opener)
        if box and box.right < _PARKED:
            return opener.whole
    return _arrow_of(opener)


def _arrow_of(opener: Node) -> Node:
    """A click in the middle of a drop-down that takes text would only go to its field."""
    parts = opener.parts if opener.role == "combobox" else ()
    has_field = any(it.role == "textbox" for it in parts)
    return next((it for it in parts if it.role == "button" and has_field), opener)


def _left_open(node: Node, old: View) -> bool:
    if node.role == "combobox" and (was := old.by_key.get(node.key)):
        return _is_down(node) and not _is_down(was)
    # The items of a GTK 3 popover are plain buttons.
    is_new = node.role in ("menuitem", "button") and node.key not in old.by_key
    return is_new or _is_armed(node, old)


def _is_armed(node: Node, old: View) -> bool:
    """Qt's menu bar keeps the keys after its menu has closed, and takes letters for commands."""
    is_in_bar = node.role == "menu" and node.parent and node.parent.role == "menubar"
    was = old.by_key.get(node.key)
    return bool(is_in_bar and "focused" in node.states and was and "focused" not in was.states)


def _is_down(drop_down: Node) -> bool:
    """Where its list is in no tree, only its pressed button shows that it is open."""
    buttons = (it for it in drop_down.walk_parts() if it.role == "button" and not it.floating)
    return "expanded" in drop_down.states or any("checked" in it.states for it in buttons)


def _is_popup(node: Node) -> bool:
    return node.role == "menu" and not node.name
