"""GTK 2, whose bridge is an older form of GTK 3's."""

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Visibility
from deskhand.backends.linux.atspi.quirks.gtk3 import Gtk3
from deskhand.backends.linux.atspi.raw import Raw


class Gtk2(Gtk3):
    keeps_old_cells = False
    # It counts on ATK to work the state out, which ATK no longer does.
    omits_selected = True
    has_option_menus = True

    def visibility(self, raw: Raw) -> Visibility:
        # An item is SHOWING only if its menu has that state.
        menu = raw.parent
        is_open = menu and menu.role == Role.MENU and menu.states & State.SELECTED
        return Visibility.SHOWN if is_open and self.offers(raw) else super().visibility(raw)

    def omits_header(self, raw: Raw) -> bool:
        # Those of the older kind of list, which take no focus of their own.
        return (
            raw.role == Role.TABLE_CELL and bool(raw.position) and not raw.states & State.FOCUSABLE
        )
