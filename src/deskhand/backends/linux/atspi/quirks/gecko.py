"""Firefox and Thunderbird."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.quirks.web import Web
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.model.native import Draft


class Gecko(Web):
    # While a page scrolls, it tells how far ten times a second.
    pace = Web.pace._replace(places_lag=0.15)
    inline_text = gathers_on_demand = True
    hit_tests_in_pixels = True
    varies_by_window = True
    hides_boxless = names_popup_by_choice = True
    changes_next_space = presses_without_pointer = True
    # refSelectionCB is the one callback of its ATK layer that does not check for a dead object.
    crashes_on_selection = True
    # It changes the number without a change event.
    sets_numbers = False

    def for_window(self, children: Sequence[Raw]) -> Toolkit:
        real = (child for child in children if child.role in (Role.TOOL_BAR, Role.PANEL))
        if any(child.states & State.SHOWING for child in real):
            return self
        return CoveredGecko(self.version)

    def visibility(self, raw: Raw) -> Visibility:
        return Visibility.HIDDEN if _is_closed_list(raw) else super().visibility(raw)

    def is_leaf(self, raw: Raw) -> bool:
        # One of Thunderbird's drop-downs may have a field beside its list.
        has_field = (
            raw.role == Role.COMBO_BOX and raw.count != 1 and not raw.states & State.EDITABLE
        )
        return not has_field and super().is_leaf(raw)

    def doubts(self, raw: Raw) -> bool:
        return not _hosts_popup(raw) and super().doubts(raw)

    def needs_attributes(self, raw: Raw) -> bool:
        # It keeps the role that it first told, which may be from before it knew of `aria-pressed`.
        is_plain = raw.role == Role.PUSH_BUTTON and raw.in_page and not raw.away
        return is_plain or super().needs_attributes(raw)

    def role(self, raw: Raw) -> str:
        if _is_prompt(raw):
            return "dialog"
        if raw.role == Role.DOCUMENT_WEB and raw.states & State.EDITABLE:
            # Such as the body of a message that is being written.
            return "textbox"
        if raw.role == Role.LIST and raw.children and raw.children[0].role == Role.COLUMN_HEADER:
            # The headers of one of its own tables.
            return "row"
        return "generic" if _hosts_popup(raw) else super().role(raw)

    def correct(self, raw: Raw, node: Draft) -> None:
        super().correct(raw, node)
        if node.role == "menu" and raw.parent and _hosts_popup(raw.parent):
            # The popup of a drop-down is named after its choice.
            node.name = ""
        elif node.role == "spinbutton" and raw.text and not node.editable and not raw.number:
            # The part of a date has no number, and tells that as 0.
            node.number = None
        elif _is_prompt(raw):
            node.states.add("modal")


class CoveredGecko(Gecko):
    """While another window covers it wholly nothing has SHOWING, so extents must tell."""

    picks_showing = hides_boxless = False
    background_tabs_look_shown = True

    def visibility(self, raw: Raw) -> Visibility:
        is_shown = raw.states & State.VISIBLE and not _is_closed_list(raw)
        return Visibility.SHOWN if is_shown else Visibility.HIDDEN

    def clips(self, raw: Raw) -> bool:
        return raw.role in (Role.DOCUMENT_WEB, Role.LIST_BOX)

    def doubts(self, raw: Raw) -> bool:
        return super().doubts(raw) or raw.role == Role.MENU_ITEM

    def is_leaf(self, raw: Raw) -> bool:
        # The menu bar that Alt reveals has a size even while it is put away.
        return super().is_leaf(raw) or raw.role == Role.MENU_BAR


def _is_closed_list(raw: Raw) -> bool:
    if not raw.parent or raw.parent.role != Role.COMBO_BOX:
        return False
    return not raw.parent.states & State.EXPANDED and not raw.states & State.EDITABLE


def _is_prompt(raw: Raw) -> bool:
    """What a page asks is drawn in a panel that has a frame of its own in the page's tab."""
    if raw.role != Role.PANEL or not raw.name or not (frame := raw.parent):
        return False
    tab = frame.parent
    if not tab or tab.in_page or (tab.role, frame.role) != (Role.SCROLL_PANE, Role.INTERNAL_FRAME):
        return False
    # Thunderbird's own tabs are such panels too, with no page beside them.
    return any(it.role == Role.INTERNAL_FRAME and it.index < frame.index for it in tab.children)


def _hosts_popup(raw: Raw) -> bool:
    """The list of any page's open drop-down is in one combo box of the window, of no size."""
    is_outermost = raw.parent is not None and raw.parent.parent is None
    return raw.role == Role.COMBO_BOX and is_outermost and not raw.name
