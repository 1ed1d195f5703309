"""Filling a cell of a table or a spreadsheet."""

from functools import partial

from deskhand.engine.act import goals, keys
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.goals import Goal
from deskhand.engine.act.kinds import pointer, popups, writing
from deskhand.engine.act.kinds.choose import one_named
from deskhand.engine.act.kinds.focus import editor_of, take_focus
from deskhand.engine.tree import pruning
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node


async def fill(act: Act, text: str, secret: bool) -> Goal:
    if act.node.value is None:
        text = await _in_table(act, text, secret)
    else:
        await _in_sheet(act, text, secret)
    return goals.CellShows(act.node, text)


async def _in_table(act: Act, text: str, secret: bool) -> str:
    """Gives the text as it was entered, which for an option is its own spelling."""
    # Keys that missed an editor would be taken as commands, so none is sent until one is seen.
    if not (editor := await _open_editor(act)):
        raise act.fail("read_only", "cannot be edited")
    if editor.role == "combobox" and not editor.editable and editor_of(editor) is editor:
        text = await _choose(act, editor, text)
    else:
        await writing.replace_all(act, None, text, secret)
    await keys.press(act, "enter")
    return text


async def _choose(act: Act, editor: Node, name: str) -> str:
    """A drop-down that edits a cell is in no tree, and the arrow keys go through its options."""
    options = await popups.options_of(act, editor)
    try:
        wanted = one_named(options, name, act.describe())
    except DeskhandError:
        with act.delivery.preparing():
            await keys.press(act, "escape")
        raise
    before = [it for it in options[: options.index(wanted)] if "disabled" not in it.states]
    await keys.press(act, "home", *["down"] * len(before))
    return wanted.name


async def _open_editor(act: Act) -> Node | None:
    editor: Node | None = None

    async def is_open() -> bool:
        nonlocal editor
        focused = act.watch.now.focused
        if focused and focused.role in roles.FIELDS and focused.key not in act.view.by_key:
            editor = focused
        elif draft := await act.call.of(act.node).tables.editor(act.node):
            editor = pruning.inside(draft, act.node)
        return editor is not None

    # Some toolkits open an editor on F2, and others on a click in a row that is already selected.
    tap = partial(pointer.tap, act, act.node)
    for attempt in (tap, partial(keys.press, act, "f2"), tap):
        await attempt()
        if await act.watch.settle(is_open):
            break
    return editor


async def _in_sheet(act: Act, text: str, secret: bool) -> None:
    cell = act.node
    writing.check_writable(act, cell)
    if text and await act.send.by_call(cell, lambda it: it.set_text(cell, text)):
        return
    # A click drops the selection too, which keys would otherwise act on in the cell's place.
    await pointer.tap(act, cell)
    await take_focus(act, cell)
    if not text:
        await keys.press(act, "delete")
    elif text.isprintable() and not secret and act.call.desktop.clipboard:
        # Typed text would be corrected.
        await writing.send_pasted(act, text)
    else:
        await keys.send_text(act, text)
        # Delete drops whatever the app has offered to complete the text with.
        await keys.press(act, "delete", "enter")
