"""Moving the focus into a field and out again, as a person's clicks would.

Many apps take a field's text only when it loses the focus. A call moves none by itself.
"""

from deskhand.engine import windows
from deskhand.engine.act import Act
from deskhand.engine.finder import blocked
from deskhand.model import roles
from deskhand.model.native import Node

_TAKE_FOCUS = roles.TOGGLES | {"button"}


async def move_focus(act: Act, node: Node) -> None:
    """Only within the active window: in another, asking for the focus would raise that."""
    is_active = "focused" in act.frame.states and not act.frame.popups
    if not is_active or not act.may_call or "focused" in node.states or not _is_native(node):
        return
    leaves_edit = _is_in_edit(act)
    if await act.tree.focus(node) and leaves_edit:
        frames = await act.call.session.frames()
        frame = next((it for it in frames if it.key == act.frame.key), None)
        # The app may object to what was in the field.
        if frame and (front := windows.front(frame, frames)) is not frame:
            raise blocked(act.call, front)


async def leave_for(act: Act, pressed: Node) -> None:
    """Before a call presses a control. A click in a toolbar leaves the focus where it is."""
    if pressed.role in _TAKE_FOCUS and _is_in_edit(act):
        if not any(above.role == "toolbar" for above in pressed.ancestors()):
            await move_focus(act, pressed)


def _is_in_edit(act: Act) -> bool:
    edit = act.call.session.edit
    field = act.now.by_key.get(edit.field) if edit and edit.window == act.frame.key else None
    return field is not None and "focused" in field.states


def _is_native(node: Node) -> bool:
    """A page's controls take the focus as they are used."""
    return node.source == "native" and not any(it.role == "document" for it in node.ancestors())
