"""Java Swing, through the ATK wrapper."""

from collections.abc import Hashable

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.raw import HEADER_ROW, Raw
from deskhand.backends.linux.atspi.rows import in_rows
from deskhand.backends.seam.reading import Pace
from deskhand.model.native import Draft

_LEAST_VIEW = 100
_ITEMS = {Role.TABLE: "cell", Role.LIST: "listitem", Role.TREE: "treeitem"}


class Swing(Toolkit):
    # Calls are handed to another thread, and events come back from it.
    pace = Pace(quiet=0.05, patience=0.5)
    # The cache is filled from those events, and lags behind.
    has_cache = False
    accepting_button = 0
    misplaces_windows = misplaces_menus = names_combo_by_value = True
    remakes_items = shares_headers = True
    # The call is answered, and does nothing.
    sets_numbers = False

    def visibility(self, raw: Raw) -> Visibility:
        above = raw.parent
        is_listed = above and (above.role != Role.LABEL or above.states & State.EXPANDED)
        if is_listed and not raw.states & State.SHOWING and _holder_of(raw):
            return Visibility.AWAY
        return super().visibility(raw)

    def doubts(self, raw: Raw) -> bool:
        # A dock that is shut is one side of a split pane, with no width.
        return super().doubts(raw) or (
            raw.parent is not None and raw.parent.role == Role.SPLIT_PANE
        )

    def loses_place(self, raw: Raw) -> bool:
        return raw.parent is not None and raw.parent.role == Role.MENU

    def needs_place(self, raw: Raw) -> bool:
        return _has_only_scroll_bars(raw)

    def role(self, raw: Raw) -> str:
        # A row has the role of whatever draws it.
        if (holder := _holder_of(raw)) and raw.role == Role.LABEL:
            return _ITEMS[holder.role]
        # An item that can be ticked has the role of its button.
        is_in_menu = raw.parent and raw.parent.role in (Role.MENU, Role.POPUP_MENU)
        is_ticked = raw.role in (Role.CHECK_BOX, Role.RADIO_BUTTON)
        return "menuitem" if is_in_menu and is_ticked else super().role(raw)

    def correct(self, raw: Raw, node: Draft) -> None:
        if node.role in ("menu", "menuitem") and raw.parent and raw.parent.role != Role.MENU_BAR:
            node.floating = True
            node.takes_input = raw.role == Role.POPUP_MENU
            # That is how it marks the item that keys go to.
            node.states |= {"focused"} if raw.states & (State.ARMED | State.SELECTED) else set()
        node.key = _key(raw)
        if node.role == "treeitem" and not raw.states & State.EXPANDABLE:
            node.states -= {"expanded", "collapsed"}
        elif node.role == "spinbutton" and node.parts:
            # Only the field inside it takes keys.
            node.states.discard("focused")
        elif node.role == "tablist":
            # It is named after its current tab.
            node.name = ""
        elif raw.role == Role.SCROLL_PANE:
            _join_header(node)
        elif node.role == "menu":
            # It calls an open menu checked.
            node.states.discard("checked")
        if raw.extents and min(raw.extents.width, raw.extents.height) >= _LEAST_VIEW:
            if _has_only_scroll_bars(raw) and all(it.role != "canvas" for it in node.walk_parts()):
                node.role, node.parts = "canvas", []


def _holder_of(raw: Raw) -> Raw | None:
    """The table, list or tree that it is an item of."""
    above = raw.parent
    if above and above.role == Role.LABEL:
        return above.ancestor(Role.TREE)
    return above if above and above.role in _ITEMS else None


def _key(raw: Raw) -> Hashable:
    if not raw.parent or not _holder_of(raw):
        return raw.ref
    return (
        (raw.parent.ref, raw.position) if raw.position else (_key(raw.parent), raw.index, raw.name)
    )


def _join_header(pane: Draft) -> None:
    """A table's header is beside it, as a panel of labels in a viewport of its own."""
    views = {it.parts[0]: it for it in pane.parts if it.role == "generic" and len(it.parts) == 1}
    table = next((it for it in views if it.role == "table"), None)
    for header, view in views.items() if table else ():
        raws: list[Raw] = header.native.raw.children
        if table and header is not table and [it.role for it in raws] == [Role.LABEL] * len(raws):
            for cell, raw in zip(header.parts, raws, strict=True):
                cell.role, cell.position = "columnheader", (HEADER_ROW, raw.index)
                cell.key = (table.key, cell.position)
            table.parts[:0] = in_rows(header.parts)
            pane.parts.remove(view)


def _has_only_scroll_bars(raw: Raw) -> bool:
    """What they scroll is a component of the app's own, which is in no tree."""
    if raw.role != Role.PANEL or not raw.children:
        return False
    others, pending = set[int](), list(raw.children)
    while pending and others <= {Role.SCROLL_BAR}:
        if (part := pending.pop()).role in (Role.PANEL, Role.FILLER):
            pending += part.children
        else:
            others.add(part.role)
    return others == {Role.SCROLL_BAR}
