"""Fields that tell their value only while they are open: a viewer's, and some drop-downs."""

import contextlib

from msgspec import structs

from deskhand.engine.act import keys, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal, Seen
from deskhand.engine.act.kinds import pointer, popups, writing
from deskhand.engine.pictures import ink
from deskhand.engine.tree import pruning
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node


async def read(act: Act, field: Node) -> Seen:
    if field.role == "combobox":
        choices = await popups.open_popup(act, field)
        await popups.close_popups(act)
        choice = next((it.name for it in choices if "selected" in it.states), "")
        if choices and choice == choices[0].name and await _shows_nothing(act, field):
            # With nothing chosen, its list opens with the first option selected.
            choice = ""
        act.watch.has_unlisted_change = act.delivery.state == "yes"
        return Seen(structs.replace(field, value=choice), choice) if choices else Seen()
    with act.delivery.preparing():
        editor = await _open(act, field)
        seen = Seen(editor, await act.call.session.whole_value(editor))
        await _close(act, editor)
    return seen


async def _shows_nothing(act: Act, drop_down: Node) -> bool:
    with contextlib.suppress(DeskhandError):
        if place := await act.locate(drop_down):
            beside_arrow = place.grown(0, -min(place.height, place.width // 2), 0, 0)
            return await ink.is_blank(act.call.session, beside_arrow)
    return False


async def fill(act: Act, text: str, secret: bool) -> Goal:
    field = act.node
    writing.check_writable(act, field)
    with act.delivery.preparing():
        editor = await _open(act, field)
    try:
        writing.check_fits(act, editor, text)
        goal = goals.HoldsText(editor, text, editor.value)
        if not await act.send.by_call(editor, lambda it: it.set_text(editor, text)):
            await writing.replace_all(act, editor, text, secret)
        await read_back.meets(act, goal)
    finally:
        with act.delivery.preparing():
            await _close(act, editor)
    # The document has taken the text if a new editor starts with it.
    seen = await read(act, field)
    act.watch.has_unlisted_change = seen.text != goal.old
    return goals.Earlier(goal, seen)


async def _open(act: Act, field: Node) -> Node:
    editor: Node | None = None

    async def is_open() -> bool:
        nonlocal editor
        draft = await act.call.of(field).tables.editor(field)
        editor = pruning.inside(draft, field) if draft else None
        return editor is not None and editor.key not in act.view.by_key

    await pointer.tap(act, field)
    if not await act.watch.settle(is_open, read_back.GOAL_LIMIT) or not editor:
        raise act.fail("read_only", "does not open to be edited")
    return editor


async def _close(act: Act, editor: Node) -> None:
    await keys.press(act, "ctrl+tab" if "multiline" in editor.states else "enter")
    await act.watch.settle(lambda: _is_closed(act, editor))


async def _is_closed(act: Act, editor: Node) -> bool:
    return await act.watch.current(editor) is None
