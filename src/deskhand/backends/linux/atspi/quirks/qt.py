"""Qt 5 and Qt 6."""

import html
import re
from bisect import bisect_left
from dataclasses import replace
from typing import ClassVar

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.vocabulary import ROLE_NAMES, tidy
from deskhand.backends.seam.reading import Pace
from deskhand.model import roles, utf16
from deskhand.model.native import Draft

_FEW_CELLS = 12
_TAG = re.compile(r"<style.*?</style>|</?[a-z!][^<>]*>", re.DOTALL)


class Qt(Toolkit):
    pace = Pace(quiet=0.01, patience=0.2)
    has_cache = False
    lists_hidden_cells = True
    tables_have_headers = hides_scroll_bars = embeds_controls = True
    misplaces_popups = True
    orphans_popups = True
    # The item is triggered, but its menu stays open.
    presses_open_menus = False
    # It turns to the next tab of a window.
    tabs_with_ctrl = False
    names_combo_by_value = hides_choice = True
    accepting_button = 0
    has_kde_choosers = True
    pastes_keep_format = counts_terminal_cells = True
    # Toggle changes a check box without its `clicked` signal, which is what most apps listen to,
    # a combo box that was opened by a call takes no clicks, and Press opens a disabled tab, which
    # looks like any other. So none of them is listed.
    presses: ClassVar[dict[str, tuple[str, ...]]] = {
        "button": ("press",),
        "menuitem": ("press",),
    }

    def presses_of(self, raw: Raw, role: str) -> tuple[str, ...]:
        # Nothing tells where in a group box its tick is.
        return ("toggle",) if role == "checkbox" and raw.children else super().presses_of(raw, role)

    def visibility(self, raw: Raw) -> Visibility:
        if self.borrows_place(raw):
            return Visibility.SHOWN
        # A page leaves what it hides out of its tree, but for the list of a closed drop-down.
        scrolls = raw.in_page and raw.parent and raw.parent.role != Role.COMBO_BOX
        return (
            Visibility.AWAY
            if scrolls and not raw.states & State.SHOWING
            else super().visibility(raw)
        )

    def borrows_place(self, raw: Raw) -> bool:
        # An action tells its states and its place in the first menu that has shown it.
        menu = raw.parent
        is_in_open_menu = menu and menu.role == Role.POPUP_MENU and menu.states & State.SHOWING
        return bool(is_in_open_menu) and not raw.states & State.VISIBLE and not raw.in_page

    def loses_place(self, raw: Raw) -> bool:
        # The options of a page's drop-down all have the place of the drop-down itself.
        return raw.in_page and raw.role == Role.MENU_ITEM and bool(raw.ancestor(Role.COMBO_BOX))

    def is_leaf(self, raw: Raw) -> bool:
        if raw.in_page and raw.role == Role.LABEL and not raw.name:
            # A page's label may hold its field.
            return False
        is_label = raw.role in (Role.LABEL, Role.PUSH_BUTTON)
        return super().is_leaf(raw) or is_label or (raw.in_page and raw.role == Role.CHECK_BOX)

    def is_only_layout(self, raw: Raw) -> bool:
        # Any widget that an app has made itself is a filler.
        return raw.role != Role.FILLER and bool(raw.name)

    def clips(self, raw: Raw) -> bool:
        # A scroll area has no role of its own, and its content claims SHOWING wherever it is.
        return raw.role in (Role.FILLER, Role.TREE, Role.TABLE) or _is_list_box(raw)

    def doubts(self, raw: Raw) -> bool:
        # What a layout has squeezed shut, the header of a hidden column, and the list of a
        # drop-down that has never been opened.
        is_list = raw.role in (Role.LIST, Role.TREE, Role.TABLE) and not raw.in_page
        if is_list or self.borrows_place(raw):
            return True
        return raw.role in (Role.TEXT, Role.TABLE_COLUMN_HEADER) or super().doubts(raw)

    def may_park(self, raw: Raw) -> bool:
        # A dock whose tab is not the current one.
        return raw.role == Role.FRAME

    def role(self, raw: Raw) -> str:
        if _is_list_box(raw):
            return "list"
        if raw.role == Role.MENU_ITEM and raw.count:
            return "menu"
        if raw.role == Role.FRAME and raw.parent and raw.name and raw.count == 0:
            # An app names a display that it draws itself after what it shows.
            return "text"
        # Only a group box has a name that a person sees.
        return "generic" if raw.role == Role.DIALOG and raw.parent else super().role(raw)

    def stops_at_zero(self, raw: Raw) -> bool:
        return raw.role == Role.TEXT and bool(raw.states & State.MULTI_LINE)

    def correct(self, raw: Raw, node: Draft) -> None:
        if _is_icon_cell(raw):
            node.name = ""
        if node.role == "tablist":
            # It is named after its current tab.
            node.name = ""
        elif node.role == "tab" and "focused" in node.states:
            # That is how the current tab is marked.
            node.states ^= {"focused"} if "selected" in node.states else {"focused", "selected"}
        elif raw.position and raw.parent and (raw.parent.role == Role.TREE or raw.position[0] < 0):
            # These are made anew each time they are asked for.
            node.key = (raw.parent.ref, raw.position, node.name)
        elif raw.parent and node.role == "columnheader":
            # So are the headers of a table with no rows, which are known only as its children.
            node.key = (raw.parent.ref, (-1, raw.index), node.name)
        elif node.role in ("menu", "menuitem"):
            # The shortcut follows the name, after a tab.
            node.name = tidy(raw.name.partition("\t")[0])
            if self.loses_place(raw) and raw.states & State.SELECTED:
                # That is how it marks the option that keys go to.
                node.states.add("focused")
        elif _is_silent_page(raw):
            node.role, node.parts = "canvas", []
        elif raw.role == Role.CHECK_BOX and node.parts and not raw.in_page:
            _correct_inner_box(raw, node)
            # It is a group box, and its fields are no part of its tick.
            node.parts.insert(0, replace(node, parts=[], states=set(node.states)))
            node.key, node.role, node.name, node.checkable = (raw.ref, "box"), "generic", "", False
            node.states &= {"offscreen"}
        elif _is_drawn_view(raw) and any(it.role in roles.CONTROLS for it in node.parts):
            # Its fields lie on what it draws, as those of a form do on a viewer's page.
            node.parts.insert(0, replace(node, role="canvas", parts=[], states=set(node.states)))
            node.key, node.name = (raw.ref, "box"), ""
        elif _has_name_of_group(raw, node):
            node.name = ""
        elif raw.role == Role.TABLE and _is_blank(node):
            node.gap = "painted"
        elif not raw.parent:
            _drop_focus_by_proxy(node)
        if raw.role == Role.TABLE_CELL and raw.parent and raw.parent.role == Role.TABLE:
            node.verbatim = raw.name if node.name and raw.name != node.name else ""
        if raw.position and (not raw.states & State.EXPANDABLE or raw.position[1]):
            # A tree remembers that a row with nothing in it was expanded, and says of each cell
            # what holds for its row.
            node.states -= {"expanded", "collapsed"}
        # A call sends neither `actionTriggered` nor `sliderMoved`.
        node.needs_moving = node.role == "slider" and not raw.in_page
        if "<" in node.description:
            # Tooltips come as rich text.
            node.description = tidy(html.unescape(_TAG.sub(" ", node.description)))

    def pace_of(self, raw: Raw, role: str) -> Pace:
        # A button shows itself pressed for a tenth of a second before it acts.
        return Pace(0.01, 0.3, lag=0.11) if role == "button" else self.pace

    def text_length(self, text: str) -> int:
        return utf16.units(text)


def _correct_inner_box(raw: Raw, node: Draft) -> None:
    """It has the title of the box around it, and only what is inside it has its own."""
    if raw.parent and raw.name and raw.name == raw.parent.name:
        unlabelled = (it.name for it in raw.children if it.role == Role.FILLER)
        node.name = tidy(next(unlabelled, ""))
    if all(it.role == Role.FILLER and not it.count for it in raw.children):
        node.gap = "painted"


def _is_silent_page(raw: Raw) -> bool:
    """QtWebEngine tells nothing of a page unless its app was started with a variable."""
    if raw.role == Role.DOCUMENT_FRAME and not raw.in_page:
        return all(it.role == Role.FILLER and not it.name for it in raw.descendants())
    return [(it.role, it.count) for it in raw.children] == [(Role.DOCUMENT_WEB, 0)]


def _is_drawn_view(raw: Raw) -> bool:
    """The inside of a scroll area takes the focus only if the app draws it."""
    if raw.role != Role.FILLER or not raw.states & State.FOCUSABLE or not raw.parent:
        return False
    beside = (inner for it in raw.parent.children if it is not raw for inner in it.children)
    return raw.parent.role == Role.FILLER and any(it.role == Role.SCROLL_BAR for it in beside)


def _is_blank(table: Draft) -> bool:
    """The labels and controls that an app has put into its cells are in no tree."""
    cells = [it for it in table.walk_parts() if it.position and it.position[0] >= 0]
    return len(cells) > _FEW_CELLS and not any(it.name or it.checkable or it.parts for it in cells)


def _is_icon_cell(raw: Raw) -> bool:
    """A column of icons, such as for hiding a layer, may repeat the name of their rows."""
    if not raw.position or not raw.parent or not raw.name or raw.states & State.SELECTABLE:
        return False
    if not raw.extents or raw.extents.width > raw.extents.height:
        return False
    cells, (row, column) = raw.parent.children, raw.position
    at = bisect_left(cells, (row, 0), key=lambda it: it.position or (row + 1, 0))
    first = cells[at] if at < len(cells) else raw
    return column > 0 and first.position == (row, 0) and first.name == raw.name


def _is_list_box(raw: Raw) -> bool:
    return raw.role == Role.COMBO_BOX and bool(raw.states & State.MULTISELECTABLE)


def _drop_focus_by_proxy(window: Draft) -> None:
    """A button that passes its focus on to a field claims it whenever that field has it."""
    focused = [it for it in window.walk_parts() if "focused" in it.states and not it.floating]
    if any(it.role in roles.FIELDS for it in focused):
        for node in focused:
            if node.role == "button":
                node.states.discard("focused")


def _has_name_of_group(raw: Raw, node: Draft) -> bool:
    """Every field in a group box that has no label of its own gets the box's title."""
    group = raw.parent
    if node.role not in roles.FIELDS or not group or not node.name or node.name != tidy(group.name):
        return False
    if any(it.index == raw.index - 1 and it.name.endswith(":") for it in group.children):
        return True
    return sum(ROLE_NAMES.get(it.role) in roles.FIELDS for it in group.children) > 1
