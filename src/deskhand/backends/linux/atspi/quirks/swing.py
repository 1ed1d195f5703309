"""Java Swing, through the ATK wrapper."""

from deskhand.backends.linux.atspi.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.seam.reading import Pace
from deskhand.model.native import Draft

_LEAST_VIEW = 100


class Swing(Toolkit):
    # Calls are handed to another thread, and events come back from it.
    pace = Pace(quiet=0.05, patience=0.5)
    # The cache is filled from those events, and lags behind.
    has_cache = False
    accepting_button = 0
    misplaces_windows = misplaces_menus = True

    def loses_place(self, raw: Raw) -> bool:
        return raw.parent is not None and raw.parent.role == Role.MENU

    def needs_place(self, raw: Raw) -> bool:
        return _has_only_scroll_bars(raw)

    def role(self, raw: Raw) -> str:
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
        if raw.position and raw.parent:
            # A cell is made anew each time that it is asked for.
            node.key = (raw.parent.ref, raw.position, node.name)
        if node.role == "menu":
            # It calls an open menu checked.
            node.states.discard("checked")
        if raw.extents and min(raw.extents.width, raw.extents.height) >= _LEAST_VIEW:
            if _has_only_scroll_bars(raw) and all(it.role != "canvas" for it in node.walk_parts()):
                node.role, node.parts = "canvas", []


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
