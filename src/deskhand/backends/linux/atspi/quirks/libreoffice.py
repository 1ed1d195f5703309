"""LibreOffice."""

import re
import string
from collections.abc import Iterator
from itertools import pairwise

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Visibility
from deskhand.backends.linux.atspi.quirks.gtk3 import Gtk3
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.rows import in_rows
from deskhand.backends.linux.atspi.vocabulary import tidy
from deskhand.backends.seam.reading import Pace
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft

_OF_SHEET = State.VISIBLE | State.MANAGES_DESCENDANTS
_OF_PREVIEW = State.OPAQUE | State.MULTISELECTABLE | State.MANAGES_DESCENDANTS
_BUTTONS = (Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.PUSH_BUTTON_MENU)
_DROP_DOWNS = ([(2, Role.TOGGLE_BUTTON)], [(0, Role.TEXT), (2, Role.TOGGLE_BUTTON)])
_OF_PARAGRAPHS = (Role.DOCUMENT_TEXT, Role.DOCUMENT_PRESENTATION)
# The sign marks the letter that chooses an item.
_MARKED = re.compile(r"[^~.]*~\w[^~.]*")
_DOCUMENTS = (*_OF_PARAGRAPHS, Role.DOCUMENT_SPREADSHEET, Role.DOCUMENT_FRAME)


class LibreOffice(Gtk3):
    # Its own cells are named by their addresses, and tell their text anew.
    keeps_old_cells = False
    # It does most of its work from timers.
    pace = Pace(quiet=0.06, patience=0.6, bars_lag=0.7, starts_slowly=True, menus_lag=True)

    # Its cache takes longer to send than what shows takes to walk.
    has_cache = False
    lists_slowly = False
    mixes_in_gtk = True
    stacks_in_order = False
    hides_popups = hides_scroll_end = True

    def is_gone(self, raw: Raw) -> bool:
        return not _is_formula_bar(raw) and super().is_gone(raw)

    def context_of(self, raw: Raw) -> Raw:
        if raw.parent and _is_in_shape(raw):
            return raw.parent
        # Only the buttons beside the formula bar tell that it has the focus.
        return (_is_formula_line(raw) and raw.ancestor(Role.TOOL_BAR)) or raw

    def is_gallery(self, raw: Raw) -> bool:
        return raw.role == Role.LIST and bool(raw.states & State.MANAGES_DESCENDANTS)

    def counts_bullet(self, raw: Raw) -> bool:
        return _is_in_shape(raw)

    def keys_to_edit(self, raw: Raw) -> tuple[str, ...]:
        if raw.role in _OF_PARAGRAPHS:
            return ("ctrl+f6",)
        return ("f2",) if _is_in_shape(raw) else ()

    def takes_text(self, raw: Raw) -> bool:
        # It crashes if the formula bar is written to where the cell may not be edited. A slide's
        # cell and the outline show what is written to them, and do not save that.
        is_outline = raw.parent and raw.parent.role == Role.DOCUMENT_PRESENTATION
        if _is_formula_line(raw) or _is_in_slide_table(raw) or is_outline:
            return False
        # Nor does Math hear of it, whose editor is a paragraph that is in no document.
        return raw.role != Role.PARAGRAPH or raw.ancestor(*_DOCUMENTS) is not None

    def takes_focus(self, raw: Raw) -> bool:
        return not _is_formula_line(raw) and not _is_in_slide_table(raw)

    def visibility(self, raw: Raw) -> Visibility:
        # Of the panes of a frozen sheet, only the one that was last in use claims to show.
        is_pane = raw.parent and raw.parent.role == Role.DOCUMENT_SPREADSHEET
        if _is_formula_bar(raw) or (is_pane and raw.states & _OF_SHEET == _OF_SHEET):
            return Visibility.SHOWN
        if raw.parent and raw.states & State.VISIBLE:
            is_table = raw.parent.role == Role.DOCUMENT_TEXT and raw.states & State.MULTISELECTABLE
            if is_table or _is_left_behind(raw.parent):
                return Visibility.SHOWN
        return super().visibility(raw)

    def stand_in_of(self, raw: Raw) -> int | None:
        return 1 if _is_drop_down(raw) else None

    def names_are_safe(self, parent: Raw) -> bool:
        # The shape of a comment that was left empty stays listed, and asking its name is fatal.
        # So is that of a chart whose wizard was cancelled, even a moment after it told its size.
        return parent.role != Role.DOCUMENT_SPREADSHEET

    def is_leaf(self, raw: Raw) -> bool:
        return _is_import_preview(raw) or (super().is_leaf(raw) and not _holds_paragraphs(raw))

    def needs_text(self, raw: Raw) -> bool:
        return raw.role == Role.TABLE_CELL and bool(raw.parent and _is_in_records(raw.parent))

    def needs_place(self, raw: Raw) -> bool:
        return _holds_paragraphs(raw)

    def doubts(self, raw: Raw) -> bool:
        return _is_object_on_sheet(raw) or super().doubts(raw)

    def island(self, raw: Raw) -> Raw | None:
        # It is off by the height of the menu bar, until the window is first moved.
        return raw.ancestor(Role.ROOT_PANE)

    def pace_of(self, raw: Raw, role: str) -> Pace:
        if _is_sorter(raw) or (raw.parent and _is_sorter(raw.parent)):
            # A slide is shown a tenth of a second after its picture was chosen.
            return self.pace._replace(sequel=0.12)
        # All that a toolbar's button does may be to show itself as pressed.
        return (
            self.pace._replace(patience=self.pace.bars_lag + 0.2) if role == "button" else self.pace
        )

    def clips(self, raw: Raw) -> bool:
        # Its own widgets and the GTK ones around them do not agree on where they are.
        return False

    def role(self, raw: Raw) -> str:
        # The formula bar turns editable only once it has been used.
        editable = raw.states & State.EDITABLE or (raw.parent and _is_formula_bar(raw.parent))
        if raw.role == Role.PARAGRAPH and editable:
            return "textbox"
        if _is_drop_down(raw):
            return "combobox"
        if _is_sorter(raw):
            return "list"
        if _is_import_preview(raw):
            return "canvas"
        return "listitem" if raw.parent and _is_sorter(raw.parent) else super().role(raw)

    def correct(self, raw: Raw, node: Draft) -> None:
        super().correct(raw, node)
        if raw.parent and _is_formula_line(raw):
            node.name = tidy(raw.parent.name)
            # It claims the focus whenever its text has been set.
            node.states -= {"readonly", "focused"}
            node.states |= {"focused"} if _is_editing(raw.ancestor(Role.TOOL_BAR)) else set()
        elif raw.role in (Role.PARAGRAPH, Role.HEADING):
            node.shares_text = raw.ancestor(*_OF_PARAGRAPHS) is not None
            # These stand around an input field.
            node.value = node.value and node.value.replace("\x04", "").replace("\x05", "")
            if raw.parent and _is_in_shape(raw) and not _is_edited(raw.parent):
                # It goes on claiming the focus when the editing is over.
                node.states.discard("focused")
        elif _is_sorter(raw):
            node.states.discard("disabled")
            for slide in node.parts:
                slide.is_named_by_place = True
        elif raw.parent and self.is_gallery(raw.parent) and _MARKED.fullmatch(node.name):
            node.name = node.name.replace("~", "")
        elif raw.parent and _is_in_records(raw.parent):
            _correct_record_cell(raw, node)
        elif _is_in_records(raw) and raw.states & State.EDITABLE:
            node.gap = "records"
            for row in node.parts:
                row.key = raw.ref, next((it.position[0] for it in row.parts if it.position), None)
        elif _is_object_on_sheet(raw):
            node.name = "Embedded object"
        elif _lies_under_frame(raw):
            node.parts = []
        elif _holds_paragraphs(raw):
            # Its name is only its address.
            node.name = ""
        elif raw.role == Role.TABLE and not raw.grid and raw.ancestor(Role.DOCUMENT_TEXT):
            node.gap = "paged" if _may_be_cut(raw) else None
            if _is_left_behind(raw):
                node.parts = _shown_by_their_names(node.parts)
            else:
                _set_positions(node.parts)
            node.parts = in_rows(node.parts)
        elif raw.role == Role.TABLE and raw.ancestor(Role.DOCUMENT_PRESENTATION):
            node.is_on_slide = True
        elif raw.role == Role.PAGE_TAB_LIST:
            # The upper of two rows of tabs keeps an empty one selected, which does not show.
            if (named := [it for it in node.parts if it.name]) and named == node.parts[:-1]:
                node.parts = named
        elif raw.role == Role.SCROLL_PANE:
            _join_panes(node)
        elif _is_drop_down(raw):
            _correct_drop_down(raw, node)
        elif raw.role in _BUTTONS and raw.parent and raw.parent.role == Role.TOOL_BAR:
            # Nothing tells which of them have an arrow, but their width.
            node.may_split = raw.role == Role.PUSH_BUTTON
            if not raw.parent.states & State.FOCUSED:
                # It claims the focus from its last use on.
                node.states.discard("focused")


def _set_positions(cells: list[Draft]) -> None:
    """A cell is named by its address, but keeps that name when rows or columns are inserted."""
    places: dict[Draft, Rect] = {it: at for it in cells if (at := it.native.raw.extents)}
    runs_left = any(a.y == b.y and b.x < a.x for a, b in pairwise(places.values()))
    starts = {cell: (at.y, -at.right if runs_left else at.x) for cell, at in places.items()}
    tops, sides = (sorted({it[axis] for it in starts.values()}) for axis in (0, 1))
    for cell, (top, side) in starts.items():
        cell.position = tops.index(top), sides.index(side)


def _is_left_behind(table: Raw) -> bool:
    """Scrolled back into view, it and its cells may claim no place. Only its paragraphs do."""
    is_in_text = table.parent is not None and table.parent.role == Role.DOCUMENT_TEXT
    return table.role == Role.TABLE and is_in_text and not table.states & State.SHOWING


def _shown_by_their_names(cells: list[Draft]) -> list[Draft]:
    """The letters of their old addresses still begin again with each row."""
    row, column, last = -1, 0, None
    for cell in cells:
        letters = cell.native.raw.name.rstrip(string.digits + ".")
        order = len(letters), letters
        row, column = (row, column + 1) if last and order > last else (row + 1, 0)
        cell.position, last = (row, column), order
    return [it for it in cells if it.parts]


def _may_be_cut(table: Raw) -> bool:
    """By the edge of the page or of the screen. A whole one is followed by a paragraph."""
    if table.children and table.children[0].name != "A1":
        return True
    later = [it for it in table.parent.children if it.index > table.index] if table.parent else []
    is_last = not later or later[0].role not in (Role.PARAGRAPH, Role.HEADING)
    return is_last and table.parent is not None and table.parent.role == Role.DOCUMENT_TEXT


def _is_drop_down(raw: Raw) -> bool:
    """Its own kind: a box of a field, a real drop-down that stays hidden, and a button."""
    if raw.role != Role.FILLER or raw.count != 3 or not raw.children:
        return False
    return [(it.index, it.role) for it in raw.children] in _DROP_DOWNS


def _correct_drop_down(raw: Raw, node: Draft) -> None:
    # In a toolbar, a panel around it has the name.
    named = next((it for it in _above(raw) if it.name), None)
    is_item = named and named.role == Role.PANEL and named.ancestor(Role.TOOL_BAR)
    node.name = tidy(raw.label or (named.name if named and is_item else ""))
    button = node.parts[-1]
    node.states = (node.states - {"disabled"}) | (button.states & {"disabled"})
    if len(node.parts) == 1:
        # Nothing tells its choice while it is closed.
        node.value, node.gap = None, "field"


def _above(raw: Raw) -> Iterator[Raw]:
    while raw.parent:
        yield (raw := raw.parent)


def _is_editing(bar: Raw | None) -> bool:
    """Then Cancel and Accept show, in place of the two buttons that come before them."""
    places = [it.index for it in bar.children if it.role in _BUTTONS] if bar else []
    return bool(places) and max(places) - min(places) >= len(places)


def _is_sorter(raw: Raw) -> bool:
    """The small pictures of all slides or pages."""
    return raw.role == Role.DOCUMENT_FRAME and bool(raw.states & State.MULTISELECTABLE)


def _is_import_preview(raw: Raw) -> bool:
    """Its cells keep the text that they first had, whatever the separators have become."""
    if raw.role != Role.TABLE or raw.states & _OF_PREVIEW != _OF_PREVIEW:
        return False
    holder = raw.ancestor(Role.DIALOG, Role.DOCUMENT_SPREADSHEET, *_OF_PARAGRAPHS)
    return holder is not None and holder.role == Role.DIALOG


def _is_in_records(table: Raw) -> bool:
    """Base's grid is three tables in a panel: the headers of its columns, of its rows, and it."""
    if table.role != Role.TABLE or not table.parent or table.parent.role != Role.PANEL:
        return False
    first = table.parent.children[:3]
    return len(first) == 3 and all(it.role == Role.TABLE and it.grid for it in first)


def _correct_record_cell(raw: Raw, node: Draft) -> None:
    """None claims to be enabled. A cell is made anew for each call, and named by its place."""
    assert raw.parent
    node.states.discard("disabled")
    if raw.role == Role.TABLE_CELL:
        node.key, node.name, node.parts = (raw.parent.ref, raw.position), tidy(raw.text or ""), []


def _is_object_on_sheet(raw: Raw) -> bool:
    is_on_sheet = raw.parent is not None and raw.parent.role == Role.DOCUMENT_SPREADSHEET
    return raw.role == Role.EMBEDDED and is_on_sheet


def _is_in_shape(raw: Raw) -> bool:
    if raw.role != Role.PARAGRAPH or not raw.parent or raw.parent.role != Role.PANEL:
        return False
    return raw.ancestor(Role.DOCUMENT_PRESENTATION) is not None


def _is_in_slide_table(raw: Raw) -> bool:
    return bool(raw.ancestor(Role.TABLE) and raw.ancestor(Role.DOCUMENT_PRESENTATION))


def _lies_under_frame(shape: Raw) -> bool:
    """A shape from a .docx file keeps its text in a frame that follows it, and saves no other."""
    if shape.role != Role.PANEL or not shape.parent or shape.parent.role != Role.DOCUMENT_TEXT:
        return False
    frames = (it for it in shape.parent.children if not it.states & State.SENSITIVE)
    is_bare = bool(shape.states & State.SENSITIVE) and not any(it.text for it in shape.children)
    return is_bare and any((it.role, it.index) == (Role.PANEL, shape.index + 1) for it in frames)


def _is_edited(shape: Raw) -> bool:
    return shape.states & (State.SELECTED | State.FOCUSED) == State.SELECTED


def _join_panes(scroller: Draft) -> None:
    tables = {part: it for it in scroller.parts for part in it.parts if part.gap == "sheet"}
    if len(tables) > 1:
        raws: dict[Draft, Raw] = {it: it.native.raw for it in tables}
        main = max(tables, key=lambda it: ((at := raws[it].extents) and at.width * at.height) or 0)
        cells = {cell.position: cell for it in (*tables, main) for cell in it.parts}
        main.parts = sorted(cells.values(), key=lambda it: it.position or (0, 0))
        raws[main].panes = [raws[it] for it in tables if it is not main]
        for table, document in tables.items():
            if table is not main:
                tables[main].parts += (it for it in document.parts if it is not table)
                scroller.parts.remove(document)


def _holds_paragraphs(raw: Raw) -> bool:
    return raw.role == Role.TABLE_CELL and raw.ancestor(*_OF_PARAGRAPHS) is not None


def _is_formula_line(raw: Raw) -> bool:
    return raw.role == Role.PARAGRAPH and raw.parent is not None and _is_formula_bar(raw.parent)


def _is_formula_bar(raw: Raw) -> bool:
    """It says that it is defunct, and nothing else, all its life."""
    return raw.states == State.DEFUNCT and raw.ancestor(Role.TOOL_BAR) is not None
