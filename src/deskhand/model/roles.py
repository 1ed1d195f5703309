"""One vocabulary of roles and states, for every toolkit. The roles are ARIA's."""

import re

_PREFIXES = {
    "b": "button",
    "t": "textbox",
    "c": "checkbox switch",
    "r": "radio",
    "d": "combobox",
    "s": "slider spinbutton",
    "l": "link",
    "m": "menu menuitem",
    "o": "listitem treeitem row cell columnheader rowheader tab",
    "i": "image",
    "g": "generic group dialog alert document form list tree table tablist tabpanel menubar "
    "toolbar status region article paragraph",
    "w": "window",
    "x": "text heading progressbar separator scrollbar tooltip canvas terminal",
}
REF_PREFIX = {role: prefix for prefix, roles in _PREFIXES.items() for role in roles.split()}

ITEMS = frozenset(_PREFIXES["o"].split())
ROWS = frozenset({"row", "listitem", "treeitem"})
COLLECTIONS = frozenset({"list", "tree", "table"})
FIELDS = frozenset({"textbox", "combobox", "slider", "spinbutton"})
TOGGLES = frozenset({"checkbox", "switch", "radio"})
CONTROLS = FIELDS | TOGGLES | ITEMS | {"button", "link", "menu", "menuitem"}

STATES = (
    "focused",
    "disabled",
    "readonly",
    "checked",
    "mixed",
    # It is on or off, and the app does not say which.
    "untold",
    "selected",
    # Of words on a page, such as an old price.
    "struck",
    "expanded",
    "collapsed",
    "multiline",
    "password",
    "modal",
    "minimized",
    "maximized",
    "fullscreen",
    "offscreen",
)
# States that can be asked for, and hold where another is absent.
OPPOSITE_STATES = {"enabled": "disabled", "visible": "offscreen", "unchecked": "checked"}

_SYNONYMS = {
    "textfield": "textbox",
    "textarea": "textbox",
    "entry": "textbox",
    "edit": "textbox",
    "input": "textbox",
    "searchbox": "textbox",
    "pushbutton": "button",
    "togglebutton": "button",
    "radiobutton": "radio",
    "dropdown": "combobox",
    "select": "combobox",
    "spinbox": "spinbutton",
    "label": "text",
    "statictext": "text",
    "listbox": "list",
    "option": "listitem",
    "grid": "table",
    "gridcell": "cell",
    "tablecell": "cell",
    "tablerow": "row",
    "pagetab": "tab",
    "img": "image",
    "alertdialog": "dialog",
    "statusbar": "status",
    "menuitemcheckbox": "menuitem",
    "menuitemradio": "menuitem",
}


def role_named(word: str) -> str | None:
    """The role that a word such as `text-field` stands for."""
    plain = re.sub(r"[-_ ]", "", word.lower())
    return plain if plain in REF_PREFIX else _SYNONYMS.get(plain)
