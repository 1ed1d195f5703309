"""GTK 4 and libadwaita."""

import re
from collections.abc import Sequence

from deskhand.backends.linux.atspi.link.protocol import WINDOW_COORDINATES, Role, State
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.raw import Raw, Told
from deskhand.backends.seam.reading import Pace
from deskhand.model import roles
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft

_WIDGET_CLASS = re.compile(r"(?:[A-Z][a-z0-9]+){2,}|(?:Gtk|Adw)[A-Z]\w+|\w+\+\w+Widget")
_LAYOUT = re.compile(r"(Gtk|Adw)(\w*Box|Grid|Stack|Revealer|Viewport|Overlay|Bin|Gizmo|Clamp)")
_MNEMONIC = re.compile(r"(?<!\w)_(?=\w)")
_BOXES = frozenset({Role.PANEL, Role.FILLER, Role.GROUPING, Role.SCROLL_PANE})
# Apps put these in a stack with no box around them, to show one or the other.
_STACKED_BARE = frozenset({Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.PAGE_TAB_LIST})
_LABELLED = frozenset({"button", "checkbox", "radio", "switch", "tab", "menu", "menuitem", "link"})
_POPOVER = re.compile(r"[A-Z]\w+Popover(Menu)?")
# These tell of their column headers, and of no rows.
_SILENT_VIEWS = ("GtkTreeView", "GtkIconView")
# In a narrow window, these show only one of their children.
_FOLDING = ("AdwLeaflet", "AdwSqueezer")
_STOCK_NAMES = {("tablist", "Tab list"), ("group", "Tab")}
# A list, and a grid, makes at least so many of its items at once.
_LEAST_ROWS, _LEAST_TILES = 200, 30
_WIDEST = 1 << 20
_PLAIN_NAMES_SINCE = (4, 12)
_DROPS_UNDRAWN_SINCE = (4, 12)


class Gtk4(Toolkit):
    pace = Pace(quiet=0.02, patience=0.25)
    # Screen coordinates are always 0,0.
    coordinates = WINDOW_COORDINATES
    flat_tables = False
    # Its order is mostly that of the layout, and its calls are the slowest to ask.
    lists_out_of_order = False
    leaks_masked_text = True
    lazy_lists = scroll_range_has_page = True
    # Extents are those of the content, without padding and border.
    untold_padding = 18
    makes_up_names = True
    accepting_button = -1
    opens_rows_by_click = True
    expands = ("listitem.toggle-expand",)
    relates_menus = True
    # Coloured text crashes it.
    tells_formats = False
    presses_closed_menus = False

    def visibility(self, raw: Raw) -> Visibility:
        # 4.8 never sets SHOWING, and later versions set it on what is scrolled away.
        return Visibility.SHOWN if raw.states & State.VISIBLE else Visibility.HIDDEN

    def place(self, told: Told) -> Rect | None:
        # For a page that is not shown, later versions give whatever was in memory.
        return None if told and told[2] > _WIDEST else super().place(told)

    def takes_focus(self, raw: Raw) -> bool:
        return False

    def keeps_stale_places(self) -> bool:
        # Later versions drop such objects from the tree, and their hit test denies even the
        # middle of what is drawn.
        return self.version < _DROPS_UNDRAWN_SINCE

    def is_only_layout(self, raw: Raw) -> bool:
        # A drawing area has the role of a box, and only an old version's name tells them apart.
        return raw.role == Role.SCROLL_PANE or bool(_LAYOUT.fullmatch(raw.name))

    def may_be_blank(self, raw: Raw) -> bool:
        return raw.name == "GtkLabel"

    def has_own_name(self, raw: Raw) -> bool:
        return bool(raw.name) and not _WIDGET_CLASS.fullmatch(raw.name)

    def doubts(self, raw: Raw) -> bool:
        # The pages of a stack and the content of a closed revealer look visible.
        assert raw.parent
        inside_control = raw.parent.role not in _BOXES and raw.parent.parent is not None
        is_box = raw.role in _BOXES and (not inside_control or raw.index > 0)
        if self.keeps_stale_places() and (raw.role in _STACKED_BARE or self.may_linger(raw)):
            return True
        return is_box or raw.role in (Role.MENU, Role.LIST_BOX) or raw.parent.uncached_children

    def may_be_covered(self, raw: Raw) -> bool:
        # A page that was once shown keeps its size. The cache never lists a stack's pages under
        # it, which is how stacks are told from other boxes.
        assert raw.parent
        return raw.parent.uncached_children and raw.parent.role in _BOXES and not raw.away

    def may_linger(self, raw: Raw) -> bool:
        # What was once shown in place of something else, as a folder's path or a stack's page is.
        is_control = raw.role in (Role.TEXT, Role.ENTRY, Role.SPIN_BUTTON, Role.PUSH_BUTTON)
        is_loose = raw.role == Role.LABEL and not raw.item() and not raw.ancestor(*_STACKED_BARE)
        is_elsewhere = raw.floating or raw.away or (is_control and raw.states & State.MULTI_LINE)
        is_page = raw.parent is not None and raw.parent.name in _FOLDING
        return (
            (is_control or is_loose or is_page) and self.keeps_stale_places() and not is_elsewhere
        )

    def is_popover(self, raw: Raw, popups: Sequence[Rect], scale: float) -> bool:
        assert raw.parent
        is_drop_down = (raw.parent.role, raw.role) == (Role.COMBO_BOX, Role.LIST_BOX)
        if raw.role == Role.MENU or is_drop_down or _POPOVER.fullmatch(raw.name):
            return True
        if self.version < _PLAIN_NAMES_SINCE and not _WIDGET_CLASS.fullmatch(raw.name):
            return False
        # From 4.12 on a popover has no name, and only its size gives it away.
        fit = raw.extents and not raw.floating and Placement.of_popup(raw.extents, popups, 0)
        return bool(fit and fit.scale == round(scale))

    def role(self, raw: Raw) -> str:
        above = raw.parent.role if raw.parent else None
        if raw.name == "GtkTooltipWindow":
            return "tooltip"
        if raw.role == Role.FILLER and above == Role.TABLE_ROW:
            return "columnheader"
        if raw.role == Role.LIST and above == Role.TREE_TABLE:
            return "generic"
        if raw.role == Role.MENU_ITEM and (above == Role.MENU_BAR or raw.controls):
            return "menu"
        return "generic" if raw.role == Role.LIST_BOX and raw.floating else super().role(raw)

    def correct(self, raw: Raw, node: Draft) -> None:
        old = self.version < _PLAIN_NAMES_SINCE
        if old and raw.name == "GtkSwitch":
            node.role = "switch"
        if node.role in _LABELLED and not raw.popover:
            node.name = self._plain_name(node, old)
        elif old and (node.role != "text" or raw.text == "") and _WIDGET_CLASS.fullmatch(node.name):
            node.name = ""
        if raw.role == Role.SCROLL_PANE and self.keeps_stale_places():
            # It lists them even where there is nothing to scroll.
            node.parts = [part for part in node.parts if part.role != "scrollbar"]
        if node.role in roles.COLLECTIONS and self._makes_rows_as_shown(raw, node):
            node.gap = "lazy"
        if raw.name in _SILENT_VIEWS:
            node.gap = "lost"
        if node.role == "row" or (node.role, node.name) in _STOCK_NAMES:
            node.name = ""
        if node.role == "group":
            # A stack's page is named with its mnemonic left in.
            node.name = _MNEMONIC.sub("", node.name)
        if not old and raw.role == Role.GROUPING and not node.name:
            _name_frame(node)
        is_expander = raw.states & State.EXPANDABLE and not any(it.popover for it in raw.children)
        if node.role == "button" and not is_expander:
            _unwrap_menu_button(node)
        elif node.role == "combobox" and (inner := _first(node, "button")):
            # The button is named after the drop-down. The label in it is the choice.
            inner.name = ""
        elif node.role == "listitem":
            _unwrap_expander(node)

    def pace_of(self, raw: Raw, role: str) -> Pace:
        # A button shows itself pressed for a quarter of a second before it acts, and drops a
        # second press in that time.
        return Pace(0.02, 0.5, lag=0.26) if role in ("button", "tab", "link") else self.pace

    def _makes_rows_as_shown(self, raw: Raw, node: Draft) -> bool:
        """Such a list is only as tall as its pane. One that has all its rows is as tall as they."""
        if not raw.parent or raw.parent.role != Role.SCROLL_PANE:
            return False
        if not self.keeps_stale_places():
            # It lists no row that is out of view, and only the scroll bar tells.
            return any(it.role == Role.SCROLL_BAR for it in raw.parent.children)
        made = max(it.count or 0 for it in (raw, *raw.children))
        is_cut = any(it.omitted or "offscreen" in it.states for it in node.walk_parts())
        return is_cut and made >= (_LEAST_TILES if raw.role == Role.TABLE else _LEAST_ROWS)

    def _plain_name(self, node: Draft, old: bool) -> str:
        """4.8 names a control after its class, as "Tab", or twice over, as in "_OK OK"."""
        words = [
            it.name
            for it in node.walk_parts()
            if it.role == "text" and it.floating == node.floating
        ]
        # An expander holds what it reveals, and an item its submenu, after its own label.
        holds_more = node.role == "menu" or "expanded" in node.states
        label = " ".join(words[:1] if holds_more else words).strip()
        name = node.name.replace("_", "")
        if label.replace("_", "") in (name, name[: len(name) // 2]) and label:
            return label
        if holds_more and label:
            return label
        if old and not label and (half := name[: len(name) // 2]) and name == f"{half} {half}":
            # Its label is scrolled away.
            return half
        generic = _WIDGET_CLASS.fullmatch(node.name) or node.name == "Tab"
        return label if old and generic else node.name


def _name_frame(frame: Draft) -> None:
    """A frame holds its label and its content, and has no name of its own."""
    if len(frame.parts) == 2 and frame.parts[0].role == "text":
        frame.name = frame.parts[0].name


def _unwrap_menu_button(node: Draft) -> None:
    """A menu button is a box with a button's role, around the button that works."""
    if inner := _first(node, "button"):
        inner.name = inner.name or node.name
        inner.description = inner.description or node.description
        inner.has_popup = True
        node.role, node.name = "generic", ""


def _unwrap_expander(row: Draft) -> None:
    """A tree's row is a list item that holds an expander, which holds an arrow and the content."""
    if len(row.parts) == 1 and (states := row.parts[0].states & {"expanded", "collapsed"}):
        expander = row.parts[0]
        row.role, row.name, row.states = "treeitem", expander.name, row.states | states
        row.parts = [part for part in expander.parts if part is not _first(expander, "button")]


def _first(node: Draft, role: str) -> Draft | None:
    return next((part for part in node.parts if part.role == role), None)
