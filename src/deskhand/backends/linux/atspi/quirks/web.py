"""What Chromium and Firefox have in common."""

import re
from typing import ClassVar

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks import page_widgets
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.seam.reading import Pace
from deskhand.model.native import Draft

_NAMED_BY_CONTENT = frozenset({"cell", "row", "columnheader", "rowheader", "text", "paragraph"})
BULLETS = "•◦▪■ "
CURRENCY = re.compile("[$€£¥₹]")
_BULLETED = ("listitem", "treeitem", "menuitem")


class Web(Toolkit):
    # The page lives in another process, which reports its changes in batches.
    pace = Pace(quiet=0.04, patience=0.6, starts_slowly=True)
    picks_showing = True
    flat_tables = False
    lists_out_of_order = False
    stacks_in_order = False
    hides_popups = True
    borrows_gtk_dialogs = True
    presses: ClassVar[dict[str, tuple[str, ...]]] = dict.fromkeys(
        ("button", "checkbox", "radio", "switch", "link"),
        ("press", "click", "jump", "check", "uncheck", "select", "open"),
    )
    # Chromium has no EditableText. Firefox accepts writes and drops them, and chooses an option
    # without a change event.
    sets_text = False
    selects = False
    scrolls_to = True
    presses_closed_menus = False

    def visibility(self, raw: Raw) -> Visibility:
        if raw.states & State.SHOWING:
            return Visibility.SHOWN
        in_menu = raw.parent and raw.parent.floating and raw.parent.role == Role.MENU
        scrolls = (raw.in_page or in_menu) and raw.states & State.VISIBLE
        return Visibility.AWAY if scrolls else Visibility.HIDDEN

    def is_leaf(self, raw: Raw) -> bool:
        if raw.role == Role.COMBO_BOX and not raw.states & State.EXPANDED:
            # Firefox shows the list of a closed drop-down as if it were open.
            return True
        named_button = raw.role == Role.PUSH_BUTTON and bool(raw.name) and raw.in_page
        # A price in it may be raised in part, or struck out.
        named_button = named_button and not CURRENCY.search(raw.name)
        return named_button or raw.role in (Role.ENTRY, Role.SPIN_BUTTON) or super().is_leaf(raw)

    def is_only_layout(self, raw: Raw) -> bool:
        # The place of a page is empty while it loads, and while DevTools reads it.
        return True

    def needs_attributes(self, raw: Raw) -> bool:
        return raw.role == Role.TOGGLE_BUTTON and raw.in_page

    def needs_place(self, raw: Raw) -> bool:
        return page_widgets.needs_place(raw)

    def clips(self, raw: Raw) -> bool:
        return False

    def doubts(self, raw: Raw) -> bool:
        # Hidden parts of the browser claim SHOWING, with no size.
        return not raw.in_page and raw.role not in (Role.SECTION, Role.PANEL, Role.SEPARATOR)

    def role(self, raw: Raw) -> str:
        # An element that is only contenteditable keeps the role of its tag.
        editable = State.EDITABLE | State.FOCUSABLE
        if raw.states & editable == editable and raw.role in (Role.SECTION, Role.PARAGRAPH):
            return "textbox"
        return super().role(raw)

    def exact(self, number: float) -> float:
        # It has been through single precision.
        return float(f"{number:.7g}" if abs(number) < 1e7 else f"{number:.0f}")

    def correct(self, raw: Raw, node: Draft) -> None:
        if node.parts and (node.role in _NAMED_BY_CONTENT or raw.role == Role.DESCRIPTION_TERM):
            # The name only repeats the parts, the values of fields among them.
            node.name = ""
            if node.role == "text":
                node.role = "generic"
        for it in (node, *node.parts[:1]) if node.role in _BULLETED else ():
            it.name = it.name.lstrip(BULLETS)
        if node.role == "listitem" and _is_named_after_parts(node):
            node.name = ""
        page_widgets.correct(raw, node)
        if raw.states & State.READ_ONLY and raw.states & State.FOCUSABLE:
            # Chromium takes ENABLED and SENSITIVE from a read-only field.
            node.states.discard("disabled")
        if raw.role == Role.ALERT and raw.in_page and raw.states & State.MODAL:
            node.role = "dialog"
            node.states.add("modal")


def _is_named_after_parts(item: Draft) -> bool:
    """Firefox names a plain item after all that is in it, its buttons and inner lists too."""
    inner = [it for it in item.walk_parts() if it is not item and it.name]
    inner = inner if len(inner) > 1 else [it for it in inner if it.role != "link"]
    return not item.selectable and any(it.name in item.name for it in inner)
