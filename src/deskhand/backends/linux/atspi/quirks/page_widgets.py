"""What the scripts of pages build out of plain elements, and tell of wrongly or only in part."""

import re

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.model import roles
from deskhand.model.native import Draft

# In pixels: the height of one line.
_LINE = 20
_MOST_SPOKEN = 3
_NUMBER = re.compile(r"\d+")


def needs_place(raw: Raw) -> bool:
    is_list = raw.role == Role.LIST_BOX and raw.in_page
    return is_list or _is_text_area(raw) or _wraps_text_area(raw)


def correct(raw: Raw, node: Draft) -> None:
    is_pair = len(node.parts) == len(raw.children) == 2
    if node.role == "combobox" and raw.in_page:
        _float_list(node)
    elif node.role == "tooltip":
        _open_tooltip(node)
    elif _is_stand_in(raw, node):
        for it in node.walk_parts():
            it.states.add("offscreen")
    elif is_pair and _is_stand_in(raw.children[0], node.parts[0]):
        _put_in_its_place(node)
    elif raw.role == Role.LANDMARK and _is_unmade_page(raw):
        node.gap = "unmade"
    elif raw.role in (Role.MATH_FRACTION, Role.MATH_ROOT):
        node.gap = "formula"
    elif _is_relay(raw):
        node.gap = "relay"


def _open_tooltip(tooltip: Draft) -> None:
    """Pages use the role for all that pops up, such as a question or a list of options."""
    if held := roles.CONTROLS & {it.role for it in tooltip.walk_parts()}:
        tooltip.role = "dialog" if held == {"button"} else "generic"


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
    return (
        raw.role == Role.LIST_BOX
        and raw.in_page
        and is_unseen
        and 0 < len(node.parts) <= _MOST_SPOKEN
    )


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
