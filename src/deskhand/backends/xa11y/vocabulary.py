"""From the library's roles and flags to ours.

The library folds several roles into one, so the platform's own word is asked first.
"""

from deskhand.backends.xa11y.messages import Item
from deskhand.model import roles

_ROLES = {
    "check_box": "checkbox",
    "radio_button": "radio",
    "text_field": "textbox",
    "text_area": "textbox",
    "static_text": "text",
    "combo_box": "combobox",
    "list_item": "listitem",
    "menu_item": "menuitem",
    "menu_bar": "menubar",
    "tab_group": "tablist",
    "table_row": "row",
    "table_cell": "cell",
    "scroll_bar": "scrollbar",
    "scroll_thumb": "scrollbar",
    "progress_bar": "progressbar",
    "tree_item": "treeitem",
    "web_area": "document",
    "spin_button": "spinbutton",
    "navigation": "region",
    "window": "generic",
}
_OWN_ROLES = {
    "atspi_role": {
        "table column header": "columnheader",
        "column header": "columnheader",
        "table row header": "rowheader",
        "row header": "rowheader",
        "tree": "tree",
        "toggle button": "button",
        "terminal": "terminal",
    },
    # UIA_TreeControlTypeId, UIA_HeaderControlTypeId and UIA_HeaderItemControlTypeId.
    "control_type_id": {"50023": "tree", "50034": "row", "50035": "columnheader"},
    "ax_role": {
        "AXOutline": "tree",
        "AXMenuBarItem": "menu",
        "AXMenuButton": "button",
        "AXDisclosureTriangle": "button",
        # A column holds the cells of the rows once more.
        "AXColumn": "separator",
    },
}
_STATES = {
    "on": "checked",
    **{it: it for it in ("mixed", "focused", "selected", "expanded", "collapsed")},
    **{it: it for it in ("modal", "password", "readonly")},
}
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\ufffc"))


def tidy(name: str) -> str:
    return " ".join(name.translate(_UNSEEN).split())


def role_of(item: Item) -> str:
    for field, own in _OWN_ROLES.items():
        if role := own.get(item.raw.get(field, "")):
            return role
    if _is_editor(item):
        return "textbox"
    if item.role == "menu_item":
        holds_menu = any(child.role == "menu" for child in item.children)
        return "menu" if holds_menu or item.flags & {"expanded", "collapsed"} else "menuitem"
    return _ROLES.get(item.role) or (item.role if item.role in roles.REF_PREFIX else "generic")


def states_of(item: Item, role: str) -> set[str]:
    states = {_STATES[flag] for flag in item.flags if flag in _STATES}
    if item.role in ("text_field", "text_area") and "editable" not in item.flags:
        states.add("readonly")
    if "enabled" not in item.flags and role in roles.CONTROLS:
        states.add("disabled")
    if role == "textbox" and (item.role != "text_field" or _is_tall_edit(item)):
        states.add("multiline")
    if item.raw.get("ax_role") == "AXSheet":
        states.add("modal")
    return states


def value_of(item: Item) -> str:
    if item.number is not None and not (item.value and item.role == "spin_button"):
        return f"{item.number:.7g}" if abs(item.number) < 1e7 else f"{item.number:.0f}"
    # Windows ends lines in two ways, and Firefox pads the characters beyond U+FFFF.
    return (item.value or "").replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def _is_editor(item: Item) -> bool:
    """UI Automation calls an edit control of several lines a document."""
    return item.role == "web_area" and "edit" in item.raw.get("class_name", "").lower()


def _is_tall_edit(item: Item) -> bool:
    """UI Automation does not say how many lines a field takes, so its shape must."""
    if "control_type_id" not in item.raw:
        return False
    return "\n" in value_of(item) or bool(item.bounds and item.bounds.height >= 48)
