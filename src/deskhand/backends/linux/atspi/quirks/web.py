"""What Chromium and Firefox have in common."""

import re
from typing import ClassVar

from deskhand.backends.linux.atspi.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.seam.reading import Pace
from deskhand.model import roles
from deskhand.model.native import Draft

_NAMED_BY_CONTENT = frozenset({"cell", "row", "columnheader", "rowheader", "text"})
BULLETS = "•◦▪ "
# In pixels: the height of one line.
_LINE = 20
_MAY_LACK_SIZE = (Role.SECTION, Role.PANEL, Role.SEPARATOR)
_NUMBER = re.compile(r"\d+")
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
        return named_button or raw.role in (Role.ENTRY, Role.SPIN_BUTTON) or super().is_leaf(raw)

    def is_only_layout(self, raw: Raw) -> bool:
        # The place of a page is empty while it loads, and while DevTools reads it.
        return True

    def needs_attributes(self, raw: Raw) -> bool:
        return raw.role == Role.TOGGLE_BUTTON and raw.in_page

    def needs_place(self, raw: Raw) -> bool:
        is_list = raw.role == Role.LIST_BOX and raw.in_page
        return is_list or _is_text_area(raw) or _wraps_text_area(raw)

    def clips(self, raw: Raw) -> bool:
        return False

    def doubts(self, raw: Raw) -> bool:
        # Hidden parts of the browser claim SHOWING, with no size.
        return not raw.in_page and raw.role not in _MAY_LACK_SIZE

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
        if node.role in _NAMED_BY_CONTENT and node.parts:
            # The name only repeats the parts, the values of fields among them.
            node.name = ""
            if node.role == "text":
                node.role = "generic"
        for it in (node, *node.parts[:1]) if node.role in _BULLETED else ():
            it.name = it.name.lstrip(BULLETS)
        if node.role == "listitem" and _is_named_after_controls(node):
            node.name = ""
        if node.role == "combobox" and raw.in_page:
            _float_list(node)
        if raw.states & State.READ_ONLY and raw.states & State.FOCUSABLE:
            # Chromium takes ENABLED and SENSITIVE from a read-only field.
            node.states.discard("disabled")
        if _is_stand_in(raw, node):
            for it in node.walk_parts():
                it.states.add("offscreen")
        elif len(node.parts) == len(raw.children) == 2 and _is_stand_in(
            raw.children[0], node.parts[0]
        ):
            _put_in_its_place(node)
        if node.role == "tooltip" and (
            held := roles.CONTROLS & {it.role for it in node.walk_parts()}
        ):
            # Pages use the role for all that pops up, such as a question or a list of options.
            node.role = "dialog" if held == {"button"} else "generic"
        if raw.role == Role.LANDMARK and _is_unmade_page(raw):
            node.gap = "unmade"
        if _is_relay(raw):
            node.gap = "relay"
        if raw.role == Role.ALERT and raw.in_page and raw.states & State.MODAL:
            node.role = "dialog"
            node.states.add("modal")


def _is_text_area(raw: Raw) -> bool:
    return raw.role == Role.ENTRY and raw.in_page and bool(raw.states & State.MULTI_LINE)


def _is_relay(raw: Raw) -> bool:
    """An editor for code draws its own text, and takes keys by a field that nobody sees."""
    if not _is_text_area(raw) or not raw.parent:
        return False
    if not (box := raw.extents) or box.height > _LINE:
        return not box
    is_clipped = not raw.states & State.SHOWING and bool(raw.parent.states & State.SHOWING)
    wrapper = raw.parent.extents
    is_wrapped = _wraps_text_area(raw.parent) and (not wrapper or wrapper.height <= _LINE)
    return (is_clipped and is_wrapped) or box.width < _LINE / 2


def _wraps_text_area(raw: Raw) -> bool:
    return len(raw.children) == 1 and _is_text_area(raw.children[0])


def _is_unmade_page(raw: Raw) -> bool:
    """A viewer of PDF files keeps an empty box for each page that is far from the view."""
    if raw.children or raw.text or raw.omitted or not raw.parent or not _NUMBER.search(raw.name):
        return False
    made = (it for it in raw.parent.children if it.children or it.text)
    return any(_NUMBER.sub("", it.name) == _NUMBER.sub("", raw.name) for it in made)


def _is_stand_in(raw: Raw, node: Draft) -> bool:
    """A list of no size, with the few options that a screen reader is to speak."""
    is_unseen = not raw.extents or raw.extents.width <= 1
    return raw.role == Role.LIST_BOX and raw.in_page and is_unseen and 0 < len(node.parts) <= 3


def _put_in_its_place(popup: Draft) -> None:
    """The options that show are plain boxes beside it."""
    spoken, shown = popup.parts
    if all(it.role in ("generic", "text", "image") for it in shown.walk_parts()):
        shown = max(shown.walk_parts(), key=lambda box: sum(map(_has_words, box.parts)))
        shown.role, shown.name, shown.gap = "list", spoken.name, "lazy"
        for option in shown.parts:
            option.role, option.selectable = "listitem", False
        popup.parts = [shown]


def _has_words(box: Draft) -> bool:
    return any(it.name for it in box.walk_parts())


def _float_list(drop_down: Draft) -> None:
    """One that a page has made may hold its open list, after its face."""
    for at, part in enumerate(drop_down.parts):
        inside = list(part.walk_parts())
        is_list = any(it.role == "list" for it in (inside if at else [part]))
        is_open = part.role == "list" and part.native.raw.role == Role.LIST_BOX
        is_popup = is_open or (is_list and any(it.selectable for it in inside))
        for it in inside if part.role != "menu" else ():
            it.floating = is_popup


def _is_named_after_controls(item: Draft) -> bool:
    """Firefox names a plain item after all that is in it, its buttons too."""
    controls = (it for it in item.walk_parts() if it.role == "button" and it.name)
    return not item.selectable and any(it.name in item.name for it in controls)
