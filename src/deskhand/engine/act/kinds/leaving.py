"""Taking the focus out of an edited field, as a person's next click would.

Many apps take a field's text only when it loses the focus. A call moves none by itself.
"""

from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import judge
from deskhand.engine.find import windows
from deskhand.engine.find.finder import blocked
from deskhand.model import roles
from deskhand.model.native import NATIVE, Node

_TAKE_FOCUS = roles.TOGGLES | {"button"}


async def move_focus(act: Act, node: Node) -> bool:
    """By a call, and only within the active window: in another, that would raise it."""
    if "focused" not in act.frame.states or act.frame.popups:
        return False
    if "focused" in (act.watch.now.by_key.get(node.key) or node).states:
        return True
    leaves_edit = _is_in_edit(act)
    with act.delivery.preparing():
        has_moved = await act.send.by_call(node, lambda it: it.focus(node))
    if has_moved and not act.watch.now.focused:
        # On a Wayland desktop with no keyboard, not even the active window has the focus.
        has_moved = judge.has_focus(await act.watch.current(node) or node)
    if has_moved and leaves_edit:
        await check_no_objection(act)
    return has_moved


async def needs_click(act: Act, pressed: Node) -> bool:
    """Before a call presses a control: whether only a real click would take the focus there."""
    if not takes_focus(pressed) or not _is_in_edit(act) or act.frame.popups:
        return False
    return not await move_focus(act, pressed) and act.send.may_point


def takes_focus(pressed: Node) -> bool:
    """A click in a toolbar leaves the focus where it is."""
    in_toolbar = any(above.role == "toolbar" for above in pressed.ancestors())
    return pressed.role in _TAKE_FOCUS and not in_toolbar and is_native(pressed)


def is_native(node: Node) -> bool:
    """A page's controls take the focus as they are used."""
    return node.source == NATIVE and not any(it.role == "document" for it in node.ancestors())


async def check_no_objection(act: Act) -> None:
    """The app may object to what was in the field."""
    frames = await act.call.session.frames()
    frame = next((it for it in frames if it.key == act.frame.key), None)
    if frame and (front := windows.front(frame, frames)) is not frame:
        raise blocked(act.call, front)


def _is_in_edit(act: Act) -> bool:
    edit = act.call.session.edit
    field = act.watch.now.by_key.get(edit.field) if edit and edit.window == act.frame.key else None
    return field is not None and "focused" in field.states and "focused" in act.frame.states
