"""Filling a cell of a table or a spreadsheet."""

import contextlib
import re
from decimal import Decimal
from functools import partial
from itertools import pairwise

from deskhand.backends.seam.sheets import Workbook
from deskhand.engine.act import keys, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import leaving, pointer, popups, writing
from deskhand.engine.act.kinds.choose import one_named
from deskhand.engine.act.kinds.focus import take_focus, takes_text
from deskhand.engine.content import bodies, sheets
from deskhand.engine.tree import pruning
from deskhand.model import marks, numbers, roles
from deskhand.model.blocks import MOST_CELLS
from deskhand.model.cells import Area
from deskhand.model.documents import Span
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.native import Node
from deskhand.model.quoting import escape

_BORDER = 8
_SPELT_OUT = re.compile(r"\\|\[struck: |\w[\^_]\w")


async def fill(act: Act, text: str, secret: bool) -> Goal:
    if (area := act.node.area) and (act.send.may_call or area.size > 1):
        return await _in_workbook(act, area, text)
    if act.node.value is None:
        return await _in_table(act, text, secret)
    await _in_sheet(act, text, secret)
    return goals.CellShows(act.node, text)


async def choose(act: Act, name: str) -> Goal:
    """In a cell whose editor is a drop-down, or that has a list of valid values."""
    if act.node.area:
        if not await _workbook(act).has_list(act.node.area):
            raise act.fail("unsupported", "has nothing to choose from", "deskhand fill")
        return await fill(act, name, False)
    return await _in_table(act, name, False, must_choose=True)


async def _in_workbook(act: Act, area: Area, text: str) -> Goal:
    check_size("the range", area.size, MOST_CELLS, "cells")
    hint = "fill the cells that show, or show the others first"
    await check_none_hidden(act, area, hint)
    if area.size == 1 or not text.startswith("="):
        return await write(act, area, [[text] * len(area.columns)] * len(area.rows))
    book = _workbook(act)
    await act.send.by_route("office", act.node, lambda: book.fill_down(area, text))
    act.watch.has_unlisted_change = True
    others: list[str | None] = [None] * len(area.columns)
    return goals.CellsHold(act.node, area, [[text, *others[1:]], *[others] * (len(area.rows) - 1)])


async def check_none_hidden(act: Act, area: Area, hint: str) -> None:
    """Cells that were hidden by hand may be written to while they are empty."""
    book = _workbook(act)
    if area.size == 1 or not sheets.hidden_in(area, shown := await book.visible(area)):
        return
    if len(area.rows) > 1 and (hidden := await book.filtered(area)):
        message = f"a filter hides {hidden:,} rows of {area.name}, which would be overwritten too"
        raise DeskhandError("covered", message, hint)
    if filled := sheets.first_hidden(await book.entered(area), area, shown):
        message = f"{filled} is hidden and not empty, and would be overwritten too"
        raise DeskhandError("covered", message, hint)


async def write(act: Act, area: Area, rows: list[list[str]]) -> Goal:
    book = _workbook(act)
    before = await book.entered(area)
    if any(_SPELT_OUT.search(it) for row in rows for it in row):
        shown = await book.read(area, marked=True)
        rows = [list(map(_meant, *each)) for each in zip(rows, shown, before, strict=True)]
    goal = goals.CellsHold(act.node, area, rows)
    await act.send.by_route("office", act.node, lambda: book.write(area, rows))
    await read_back.settled(act, goal)
    # The cells may not be on the screen.
    act.watch.has_unlisted_change = read_back.last_seen(act).entered != before
    return goal


def _meant(text: str, shown: str, entered: str) -> str:
    """A cell that is given back as `table` has spelt it out keeps what it holds."""
    if not _SPELT_OUT.search(text) or text not in (shown, escape(shown)):
        return text
    # A write drops the formats inside a text, so there its marks must go on saying what they did.
    has_runs = entered[:1] == "'" and shown not in (entered[1:], marks.struck(entered[1:]))
    return f"'{shown}" if has_runs and marks.are_in(shown) else entered


def _workbook(act: Act) -> Workbook:
    book = act.call.of(act.node).tables.workbook(act.node)
    assert book
    return book


async def _in_table(act: Act, text: str, secret: bool, *, must_choose: bool = False) -> Goal:
    # Keys that missed an editor would be taken as commands, so none is sent until one is seen.
    with act.delivery.preparing():
        editor, at_a_click = await _open_editor(act)
    if not editor:
        news = act.watch.diff()
        if {it.role for it in (*news.added, *news.changed)} - roles.ITEMS - {"button"}:
            # The app has taken the key for editing as a command of its own.
            act.delivery.advance("yes")
        if _has_new_window(act):
            raise act.fail("read_only", "has opened a window, and no editor", "deskhand dialog")
        raise act.fail("read_only", "cannot be edited")
    # Enter and Escape would pass through a control that is always there, and answer its dialog.
    may_stay = at_a_click and act.call.of(act.node).tables.may_hold_control(act.node)
    is_exposed = may_stay and act.frame.is_dialog
    try:
        if editor.role == "menuitem":
            return goals.CellShows(act.node, await _choose_from_menu(act, text))
        if editor.role == "combobox" and not takes_text(editor):
            if not (options := await popups.options_of(act, editor)):
                return goals.CellShows(act.node, await _choose_by_opening(act, editor, text))
            text = await _choose(act, options, text)
        elif must_choose and editor.role != "combobox":
            raise act.fail("unsupported", "has nothing to choose from", "deskhand fill")
        else:
            writing.check_fits(act, editor, text)
            await writing.replace_all(act, None, text, secret, await _selecting(act, editor))
    except DeskhandError:
        with act.delivery.preparing(), contextlib.suppress(DeskhandError):
            if not is_exposed or act.frame.popups:
                await keys.press(act, "escape")
            if editor.role == "combobox" and not leaving.is_native(editor):
                # The first may only have closed its list.
                await _press_if_open(act, editor, "escape")
        raise
    await _confirm(act, editor, "tab" if is_exposed else "enter")
    if may_stay and not act.node.name:
        await act.watch.settle()
        if control := await act.watch.current(editor):
            act.watch.has_unlisted_change |= control.value != editor.value
            return _held_by(control, text)
    return goals.CellShows(act.node, text)


def _held_by(control: Node, text: str) -> Goal:
    if control.role == "combobox" and not takes_text(control):
        return goals.Chose(control, text)
    if control.role == "spinbutton" and (readings := numbers.readings(text)):
        return goals.HoldsNumber(control, readings[0], Decimal(0))
    return goals.HoldsText(control, text, None)


async def _confirm(act: Act, editor: Node, key: str) -> None:
    """A list that is open under the editor takes an Enter of its own."""
    await act.watch.finish_settling()
    if act.frame.popups:
        await keys.press(act, "enter")
        await _press_if_open(act, editor, key)
    else:
        await keys.press(act, key)


async def _press_if_open(act: Act, editor: Node, key: str) -> None:
    await act.watch.settle()
    if (fresh := await act.watch.current(editor)) and "focused" in fresh.states:
        await keys.press(act, key)


async def _selecting(act: Act, editor: Node) -> list[str]:
    """The keys that select the cell's text in its editor."""
    if "password" in editor.states or editor.value is None:
        return ["mod+a"]
    body = await bodies.of(act.call, act.frame, editor)
    if share := _share_in(body.text, act.node):
        if await body.select(share) and await body.selection() == share:
            return []
    if share or (body.text != act.node.name and await _is_elsewhere(act, editor)):
        raise act.fail("read_only", "cannot be edited: the app opens another cell in its place")
    # An app may have taken the key that selects all for a command of its own.
    return [] if await body.selection() == Span(0, len(body.text)) else ["mod+a"]


def _share_in(text: str, cell: Node) -> Span | None:
    """One editor may serve two cells, such as a file's name and its extension."""
    row = cell.parent.children if cell.parent and cell.parent.role == "row" else ()
    for first, second in pairwise(it for it in row if it.name):
        if cell in (first, second) and text == f"{first.name}.{second.name}":
            start = 0 if cell is first else len(first.name) + 1
            return Span(start, start + len(cell.name))
    return None


async def _is_elsewhere(act: Act, editor: Node) -> bool:
    """Whether it begins in another column. A tree's editor begins after the indent."""
    own, cell = await act.locate(editor), await act.locate(act.node)
    return bool(own and cell and not cell.x - _BORDER <= own.x < cell.right)


async def _choose_from_menu(act: Act, name: str) -> str:
    wanted = one_named(popups.offered(act.watch.now, act.view), name, act.describe())
    await pointer.tap(act, wanted)
    return wanted.name


async def _choose_by_opening(act: Act, editor: Node, name: str) -> str:
    """A page's drop-down makes its options when it is opened, and may end the edit by itself."""
    wanted = one_named(await popups.open_popup(act, editor), name, act.describe())
    await pointer.tap(act, wanted)
    await _press_if_open(act, editor, "enter")
    return wanted.name


async def _choose(act: Act, options: list[Node], name: str) -> str:
    """A drop-down that edits a cell is in no tree, and the arrow keys go through its options."""
    wanted = one_named(options, name, act.describe())
    before = [it for it in options[: options.index(wanted)] if "disabled" not in it.states]
    await keys.press(act, "home", *["down"] * len(before))
    return wanted.name


async def _open_editor(act: Act) -> tuple[Node | None, bool]:
    """And whether the first click was enough."""
    editor: Node | None = None

    async def is_open() -> bool:
        nonlocal editor
        focused = act.watch.now.focused
        if focused and focused.role in roles.FIELDS and focused.key not in act.view.by_key:
            editor = focused
        elif draft := await act.call.of(act.node).tables.editor(act.node):
            editor = pruning.inside(draft, act.node)
        elif focused and focused.role == "menuitem" and focused.floating:
            # A drop-down that has opened at once.
            editor = focused
        return editor is not None

    # Some toolkits open an editor on F2, and others on a click in a row that is already selected.
    tap = partial(pointer.tap, act, act.node)
    # In a page's grid it may be Enter, which in another cell would work its row.
    takes_enter = await act.call.of(act.node).tables.is_said_to_be_editable(act.node)
    keyed = ("f2", "enter") if takes_enter else ("f2",)
    for tried, attempt in enumerate((tap, *(partial(keys.press, act, it) for it in keyed), tap)):
        await attempt()
        await act.watch.settle(is_open)
        if _has_new_window(act):
            break
        if editor:
            return editor, not tried
    return None, False


def _has_new_window(act: Act) -> bool:
    return bool(act.watch.scene.opened_since(act.watch.before))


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
    elif "\n" in text or "\t" in text:
        # Outside the cell's editor, a line break or a tab would move on to the next cell.
        await keys.press(act, "delete", "f2")
        await writing.send_pasted(act, text)
        await keys.press(act, "enter")
    elif text.isprintable() and not secret and act.call.desktop.clipboard:
        # Typed text would be corrected.
        await writing.send_pasted(act, text)
    else:
        await keys.send_text(act, text)
        # Delete drops whatever the app has offered to complete the text with.
        await keys.press(act, "delete", "enter")
