"""Turns what an app said into nodes of the common vocabulary."""

from collections.abc import Hashable
from typing import NamedTuple

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link.protocol import EMBEDDED, Role, State
from deskhand.backends.linux.atspi.lists import grids
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading import canvases
from deskhand.backends.linux.atspi.rows import fold_cell, in_rows
from deskhand.backends.linux.atspi.vocabulary import CHECKABLE, states_of, tidy
from deskhand.model import roles
from deskhand.model.cells import cell_name
from deskhand.model.native import Draft, Frame, Node

_WITH_VALUE = roles.FIELDS | {"progressbar", "terminal"}
_OF_PAGES = (Role.DOCUMENT_TEXT, Role.DOCUMENT_PRESENTATION)
_INLINE: dict[int, bool | None] = dict.fromkeys((Role.SECTION, Role.LINK, Role.LABEL))
_INLINE |= dict.fromkeys((Role.STATIC, Role.SUBSCRIPT, Role.SUPERSCRIPT, Role.MARK), True)
_INLINE |= dict.fromkeys((Role.CONTENT_DELETION, Role.CONTENT_INSERTION), True)


class Handle(NamedTuple):
    """What a node keeps in `native`."""

    app: App
    raw: Raw


def handle(node: Node | Draft) -> Handle:
    found: Handle = node.native
    return found


def piece_of(node: Draft, key: Hashable, told: str, offset: int) -> Draft:
    """A stretch of its text, which is no object of its own."""
    piece = Draft(key, "text", tidy(told), None, node.states & {"offscreen"}, native=node.native)
    piece.bounds, piece.floating = node.bounds, node.floating
    piece.is_inline, piece.told, piece.offset = handle(node).raw.in_page, told, offset
    return piece


class Maker:
    def __init__(self, app: App, toolkit: Toolkit, frame: Frame | None = None) -> None:
        """Nodes get bounds if a frame is given."""
        self._app, self._toolkit, self._frame = app, toolkit, frame

    def node(self, raw: Raw, placement: Placement | None = None) -> Draft:
        if self._frame and (raw.popover or not raw.parent):
            placement = Placement.around(raw, raw.extents, self._frame)
        toolkit = self._toolkit
        role = toolkit.role(raw)
        node = Draft(
            raw.ref,
            role,
            tidy(raw.name or raw.label),
            None,
            set(states_of(role, raw.states)),
            [self.node(child, placement) for child in raw.children],
            raw.omitted,
            floating=raw.floating,
            edits_item=raw.edits_item,
            native=Handle(self._app, raw),
        )
        if raw.description:
            node.description = tidy(raw.description)
        if raw.away:
            node.states.add("offscreen")
        elif placement and raw.extents:
            node.bounds = placement.to_screen(raw.extents)
        node.id, node.position, node.gap = raw.id, raw.position, raw.gap
        node.focusable = bool(raw.states & (State.FOCUSABLE | State.FOCUSED))
        node.selectable = bool(raw.states & (State.SELECTABLE | State.SELECTED))
        node.is_default = bool(raw.states & State.IS_DEFAULT)
        node.checkable = raw.role in CHECKABLE or raw.toggles or bool(raw.states & State.CHECKABLE)
        node.has_popup = raw.role == Role.PUSH_BUTTON_MENU or bool(raw.states & State.HAS_POPUP)
        if role in _WITH_VALUE:
            node.editable, node.placeholder = bool(raw.states & State.EDITABLE), raw.placeholder
            self._set_value(raw, node)
        elif raw.position and raw.parent and grids.is_sheet(raw.parent):
            # The object behind a sheet's cell changes from call to call.
            node.key = (raw.parent.ref, raw.position)
            node.name, node.value = cell_name(*raw.position), raw.text or ""
            node.states |= set() if raw.states & State.EDITABLE else {"readonly"}
            node.states -= {"selected"} if "focused" in node.states else set()
        elif raw.text:
            self._add_prose(raw, node)
        if role == "document":
            node.is_paged = raw.role in _OF_PAGES or any(
                it.role == Role.PAGE for it in raw.children
            )
        elif raw.parent and raw.parent.role == Role.PAGE:
            # A viewer's form fields have their page's states, and tell no text.
            node.states.discard("focused")
            node.gap = "field" if role in roles.FIELDS and node.value is None else None
        is_bare = all(it.role == "generic" for it in node.parts)
        if is_bare and canvases.is_one(raw, role, toolkit):
            node.role = "canvas"
        elif role == "canvas" and not raw.in_page and not node.name:
            # One that tells what is on it only holds those things.
            node.role = "generic" if any(it.name for it in node.walk_parts()) else role
        if raw.grid:
            self._arrange(raw, node)
        if node.role == "canvas" and canvases.is_own_control(raw) and raw.states & State.FOCUSED:
            node.states.add("focused")
        toolkit.correct(raw, node)
        if raw.in_page:
            _set_flow(raw, node)
        if raw.inferred and node.name in ("", tidy(raw.label)):
            node.inferred, node.name = raw.inferred[0], tidy(raw.inferred[1])
        return node

    def _set_value(self, raw: Raw, node: Draft) -> None:
        if raw.masked:
            node.states.add("password")
            node.parts, node.length = [], raw.length
        elif raw.text or raw.number is None or (raw.text == "" and node.editable):
            node.value, node.length = raw.text, raw.length
        else:
            node.value = f"{self._toolkit.exact(raw.number):.15g}"
        node.number = None if raw.number is None else self._toolkit.exact(raw.number)
        if node.role == "combobox" and self._toolkit.names_combo_by_value and not raw.in_page:
            # Unless the app has given it a name of its own.
            editor = next((part for part in node.parts if part.role == "textbox"), None)
            is_empty = raw.has_no_choice or raw.name == raw.label
            choice = raw.text or ("" if is_empty else raw.name)
            value = tidy((editor.value if editor else choice) or "")
            own_name = node.name if node.name != value else ""
            node.name, node.value = tidy(raw.label) or own_name, value

    def _add_prose(self, raw: Raw, node: Draft) -> None:
        assert raw.text
        if EMBEDDED not in raw.text and not node.parts:
            if node.role in ("text", "heading") or (node.role in roles.ITEMS and not node.name):
                node.name = tidy(raw.text)
                return
            if tidy(raw.text) == node.name and node.role not in ("generic", "paragraph"):
                return
        parts = {child.index: part for child, part in zip(raw.children, node.parts, strict=True)}
        node.parts, offset = [], 0
        for index, told in enumerate(raw.text.split(EMBEDDED)):
            piece = piece_of(node, (raw.ref, index), told, offset)
            if piece.name:
                node.parts.append(piece)
            if part := parts.pop(index, None):
                part.space_before = "" if piece.name else told
                node.parts.append(part)
            offset += len(told) + 1
        node.parts += parts.values()

    def _arrange(self, raw: Raw, table: Draft) -> None:
        """Give a flat run of cells the shape that a person sees: a list, a tree or rows."""
        assert raw.grid
        if grids.is_sheet(raw):
            table.gap = "sheet"
            table.parts = [cell for cell in table.parts if cell.value or "focused" in cell.states]
            return
        for cell in table.parts:
            fold_cell(cell)
            is_in_tree = raw.role in (Role.TREE, Role.TREE_TABLE) and cell.role != "columnheader"
            if is_in_tree and (place := handle(cell).raw.extents):
                cell.indent = place.x
        if len(raw.columns) == 1:
            nested = raw.role in (Role.TREE, Role.TREE_TABLE)
            table.role = "tree" if nested else "list"
            for cell in table.parts:
                if cell.role == "cell":
                    cell.role = "treeitem" if nested else "listitem"
            return
        table.role = "table"
        if not raw.holds_tiles:
            table.parts = in_rows(table.parts)


def _set_flow(raw: Raw, node: Draft) -> None:
    if node.role in ("text", "generic", "link"):
        node.is_inline = _INLINE.get(raw.role, False)
    if not node.parts and node.value is None:
        node.told = raw.text or (raw.name if node.role == "text" else "")
    node.is_quote = raw.role == Role.BLOCK_QUOTE
    if raw.role == Role.CONTENT_DELETION:
        for it in node.walk_parts():
            it.states.add("struck")
