"""Giving a filled field the focus, so that it can lose it: many apps take its text only then.

Where a call cannot, real input does it, but not until the next press or key needs the text.
"""

from deskhand.engine.act.attempt import Act
from deskhand.engine.act.kinds import focus, leaving
from deskhand.engine.session.state import Edit
from deskhand.model import roles
from deskhand.model.native import Node


async def enter(act: Act, field: Node) -> None:
    """Before a call sets a field's value."""
    if not leaving.is_native(field) or not act.send.may_call:
        return
    owed = act.call.session.unfocused_edits.setdefault(act.frame.key, [])
    if field.key in owed:
        owed.remove(field.key)
    if not await leaving.move_focus(act, field) and field.role != "slider":
        owed.append(field.key)


async def focus_edited_fields(act: Act, *, for_keys: bool = False) -> None:
    owed = act.call.session.unfocused_edits.get(act.frame.key)
    if not owed or not act.send.may_input:
        return
    # An editor's menus and keys work on its text as it is.
    is_left = leaving.takes_focus(act.node)
    fields = [
        it for key in owed if (it := act.view.by_key.get(key)) and "disabled" not in it.states
    ]
    due = [it for it in fields if is_left or "multiline" not in it.states]
    if act.frame.popups:
        # A click beside a popup would close it, and one that hangs from a field has the keys.
        due = [it for it in due if it.floating and for_keys]
    owed[:] = [it.key for it in fields if it not in due]
    if not due:
        return
    await act.send.device()
    await act.watch.look()
    # Keys that have no target are for whatever has the focus now.
    is_for_focus = not act.has_target and not focus.just_filled(act)
    back = act.watch.now.focused if is_for_focus else None
    for field in due:
        await focus.take_focus(act, field)
        await leaving.check_no_objection(act)
        act.call.session.edit = Edit(act.frame.key, field.key)
    if back and back.key != due[-1].key and back.role in roles.CONTROLS:
        # A tab takes the focus only from a click.
        if for_keys or back.role != "tab":
            await focus.take_focus(act, back)
    await act.watch.look()
