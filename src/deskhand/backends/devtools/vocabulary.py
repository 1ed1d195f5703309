"""Chromium's roles and properties in the common vocabulary."""

from functools import cache

from deskhand.backends.devtools.link import Json
from deskhand.model import roles
from deskhand.model.native import Draft

_ROLES = {
    "button": "DisclosureTriangle DisclosureTriangleGrouped PopUpButton ToggleButton",
    "canvas": "Canvas",
    "group": "radiogroup figure Video Audio",
    "progressbar": "meter",
    "region": "main navigation banner contentinfo complementary search application",
    "status": "log timer",
    "table": "treegrid",
    "textbox": "Date DateTime InputTime ColorWell",
}
_ROLE_OF = {word: role for role, words in _ROLES.items() for word in words.split()}
# A "layout" is a table that only arranges things. Only a frame is a document of its own.
_ROLE_OF |= {"LayoutTable": "layout", "document": "region", "LabelText": "generic"}
_NAMED_BY_CONTENT = frozenset({"cell", "row", "columnheader", "rowheader", "generic", "paragraph"})
# These show words of their own, and are named after their tooltips.
_OF_WORDS = ("Abbr", "time")
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2068\u2069\u00ad"))


def tidy(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_UNSEEN)).split())


@cache
def role_of(word: str) -> str:
    return _ROLE_OF.get(word) or roles.role_named(word) or "generic"


def describe(node: Draft, told: Json, is_editor: bool) -> None:
    """Give a node what the accessibility tree says of its element."""
    if told.get("ignored"):
        return
    word = told.get("role", {}).get("value", "")
    role, node.is_quote = role_of(word), word == "blockquote"
    # An element that is only contenteditable keeps the role of its tag.
    node.role = role = "textbox" if is_editor and role not in roles.FIELDS else role
    has = {it["name"]: it["value"].get("value") for it in told.get("properties", ())}
    name = told.get("name", {})
    source: Json = next((it for it in name.get("sources", ()) if "value" in it), {})
    # Such a name only repeats the parts, the values of fields among them.
    is_echo = role in _NAMED_BY_CONTENT and source.get("type") == "contents"
    if not is_echo and not (word in _OF_WORDS and source.get("attribute") == "title"):
        node.name = tidy(str(name.get("value", "")))
    node.description = tidy(str(told.get("description", {}).get("value", "")))
    on = has.get("checked", has.get("pressed"))
    node.checkable = on is not None or role in roles.TOGGLES
    node.has_popup = has.get("hasPopup") not in (None, "false")
    present = {
        "disabled": role in roles.CONTROLS and has.get("disabled"),
        "readonly": role in roles.FIELDS and has.get("readonly"),
        "checked": on == "true",
        "mixed": on == "mixed",
        "selected": role in roles.ITEMS and has.get("selected"),
        "expanded": has.get("expanded"),
        "collapsed": has.get("expanded") is False and role not in ("combobox", "menu"),
        "multiline": role == "textbox" and (has.get("multiline") or is_editor),
        "modal": role == "dialog" and has.get("modal"),
    }
    node.states |= {state for state, holds in present.items() if holds}
    if role in roles.FIELDS | {"progressbar"}:
        value = told.get("value", {}).get("value", "")
        # Numbers are kept in single precision.
        node.value = value if isinstance(value, str) else f"{value:.7g}"
