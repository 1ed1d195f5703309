"""GTK 3."""

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.raw import Raw, Told
from deskhand.backends.seam.reading import Pace
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft

# Names that the file chooser's makers gave its boxes, for themselves.
_CHOOSER_PARTS = frozenset(
    {
        "File Chooser Widget",
        "Browse Header Revealer",
        "Browse Header Stack",
        "PathBar Layer",
        "Location Layer",
    }
)
_X_RANGE, _TALLEST_SCREEN = 1 << 16, 8192
_TICK = 20
_OF_MENUS = (Role.PUSH_BUTTON, Role.CHECK_BOX, Role.RADIO_BUTTON)
_OF_TABS = State.VISIBLE | State.SENSITIVE
_HIDERS = (Role.PAGE_TAB, Role.TOGGLE_BUTTON, Role.COMBO_BOX, Role.MENU)


class Gtk3(Toolkit):
    pace = Pace()
    names_combo_by_value = True
    accepting_button = -1
    misplaces_popups = loses_menus = True
    acts_within_call = True
    hides_toggles = draws_icons = has_bare_links = True
    lists_slowly = keeps_old_cells = True
    leaves_holes = formats_by_caret = True
    # AddRowSelection takes its row for the index of a cell, and so selects another row.
    selects_rows = False
    opens_rows_by_click = True

    def visibility(self, raw: Raw) -> Visibility:
        if raw.states & State.SHOWING:
            return Visibility.SHOWN
        if not raw.parent:
            return Visibility.HIDDEN
        if raw.parent.role == Role.SCROLL_PANE and raw.states & State.VISIBLE:
            # A viewport that has been scrolled far takes itself to be out of view.
            return Visibility.SHOWN
        if raw.parent.role == Role.PAGE_TAB_LIST and raw.states & _OF_TABS == _OF_TABS:
            # It is scrolled out of its bar. One that the app has hidden lacks either state.
            return Visibility.AWAY
        # What is scrolled away has the states of what is hidden, so its parent must tell.
        is_open = raw.parent.states & (State.SELECTED | State.EXPANDED)
        hides = raw.parent.role in _HIDERS and not is_open
        scrolls = raw.parent.is_icon_canvas() or raw.ancestor(Role.VIEWPORT)
        if raw.states & State.VISIBLE and not hides and scrolls:
            return Visibility.AWAY
        return Visibility.HIDDEN

    def place(self, told: Told) -> Rect | None:
        # It asks X where a pane's content begins, and X answers in 16 bits.
        place = super().place(told)
        while place and (
            place.y >= _X_RANGE // 2
            or (place.height > _X_RANGE // 2 and place.y > _TALLEST_SCREEN)
            or (place.height > _X_RANGE and place.y > 0)
        ):
            place = place.moved(0, -_X_RANGE)
        return place

    def place_of(self, raw: Raw, told: Told) -> Rect | None:
        is_first = raw.position and raw.parent and raw.position[1] == 0 <= raw.position[0]
        if is_first and told and told[2] == 0 < told[3]:
            # It takes the room for a tree's arrows off a column of ticks, though none are drawn.
            told = told[0] - _TICK, told[1], _TICK, told[3]
        return self.place(told)

    def has_no_place(self, raw: Raw) -> bool:
        return raw.away and bool(raw.position or not raw.states & State.SHOWING)

    def needs_place(self, raw: Raw) -> bool:
        return raw.role in _OF_MENUS and _is_in_popovers_box(raw)

    def is_leaf(self, raw: Raw) -> bool:
        # A button's label and icon say nothing that its name does not.
        return super().is_leaf(raw) or (raw.role == Role.PUSH_BUTTON and bool(raw.name))

    def offers(self, option: Raw) -> bool:
        return bool(option.states & State.VISIBLE)

    def role(self, raw: Raw) -> str:
        if raw.role == Role.TOGGLE_BUTTON and raw.toggles:
            return "switch"
        if _is_icon_item(raw):
            return "listitem"
        if raw.children and _is_icon_item(raw.children[0]):
            return "list"
        # A file chooser holds a second node with a dialog's role.
        return "generic" if raw.role == Role.DIALOG and raw.parent else super().role(raw)

    def correct(self, raw: Raw, node: Draft) -> None:
        node.takes_input = _is_popover(raw)
        if node.role in ("menu", "menuitem") and raw.floating and raw.states & State.SELECTED:
            # That is how it marks the item that keys go to.
            node.states.add("focused")
        if (
            raw.position
            and raw.parent
            and not raw.parent.states & (State.SENSITIVE | State.ENABLED)
        ):
            # The cells of a disabled list do not say that they are.
            node.states.add("disabled")
        if raw.role == Role.PAGE_TAB:
            # A tab is sensitive only while its label is on view.
            if not raw.name:
                node.states.discard("disabled")
        elif raw.role == Role.MENU_ITEM and not node.name and not node.parts:
            node.role = "separator"
        elif node.role in ("group", "generic") and raw.name in _CHOOSER_PARTS:
            node.name = ""
        elif raw.role == Role.SLIDER:
            # The description is the value as it is drawn.
            node.description = ""
        elif node.role in ("checkbox", "radio") and _is_in_popover_menu(raw):
            # Such a menu's ticks are only drawn.
            node.states |= set() if "checked" in node.states else {"untold"}
        elif raw.span:
            # It has its label's states, and the first link always claims the focus.
            node.states.discard("focused")


def _is_in_popovers_box(raw: Raw) -> bool:
    return bool(raw.parent and raw.parent.parent and _is_popover(raw.parent.parent))


def _is_in_popover_menu(raw: Raw) -> bool:
    """That is a popover around a stack of boxes, or around one box of rows that are all alike."""
    if raw.parent and raw.extents and _is_in_popovers_box(raw):
        buttons = (it.extents for it in raw.parent.children if it.role == Role.PUSH_BUTTON)
        size = raw.extents.width, raw.extents.height
        # An ordinary check box is lower than an ordinary button.
        return any(it and (it.width, it.height) == size for it in buttons)
    page = raw.parent
    while page and page.parent and page.parent.role == Role.FILLER:
        page = page.parent
    if not page or page.role != Role.FILLER or not (stack := page.parent) or not stack.parent:
        return False
    return stack.role == Role.PANEL and _is_popover(stack.parent)


def _is_popover(raw: Raw) -> bool:
    return raw.role == Role.PANEL and bool(raw.states & State.MODAL)


def _is_icon_item(raw: Raw) -> bool:
    """Of an icon view. Its caption is its text, and not its name."""
    return raw.role == Role.ICON and bool(raw.states & State.SELECTABLE)
