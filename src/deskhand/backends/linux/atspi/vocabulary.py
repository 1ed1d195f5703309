"""AT-SPI's roles and states in the common vocabulary, before any toolkit's quirks."""

from functools import lru_cache

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.model import roles

_ROLES = {
    "alert": (Role.ALERT, Role.NOTIFICATION, Role.INFO_BAR),
    "article": (Role.ARTICLE,),
    "button": (Role.PUSH_BUTTON, Role.TOGGLE_BUTTON, Role.PUSH_BUTTON_MENU),
    "canvas": (Role.CANVAS,),
    "cell": (Role.TABLE_CELL,),
    "checkbox": (Role.CHECK_BOX,),
    "columnheader": (Role.COLUMN_HEADER, Role.TABLE_COLUMN_HEADER),
    "combobox": (Role.COMBO_BOX,),
    "dialog": (Role.DIALOG,),
    "document": (
        Role.DOCUMENT_FRAME,
        Role.DOCUMENT_SPREADSHEET,
        Role.DOCUMENT_PRESENTATION,
        Role.DOCUMENT_TEXT,
        Role.DOCUMENT_WEB,
        Role.DOCUMENT_EMAIL,
    ),
    "form": (Role.FORM,),
    "group": (Role.PANEL, Role.GROUPING),
    "heading": (Role.HEADING,),
    "image": (Role.ICON, Role.IMAGE),
    "link": (Role.LINK,),
    "list": (Role.LIST, Role.LIST_BOX),
    "listitem": (Role.LIST_ITEM,),
    "menu": (Role.MENU, Role.POPUP_MENU),
    "menubar": (Role.MENU_BAR,),
    "menuitem": (Role.MENU_ITEM, Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM),
    "paragraph": (Role.PARAGRAPH,),
    "progressbar": (Role.PROGRESS_BAR, Role.LEVEL_BAR),
    "radio": (Role.RADIO_BUTTON,),
    "region": (Role.LANDMARK,),
    "row": (Role.TABLE_ROW,),
    "rowheader": (Role.ROW_HEADER, Role.TABLE_ROW_HEADER),
    "scrollbar": (Role.SCROLL_BAR,),
    "separator": (Role.SEPARATOR,),
    "slider": (Role.SLIDER, Role.DIAL),
    "spinbutton": (Role.SPIN_BUTTON,),
    "status": (Role.STATUS_BAR,),
    "switch": (Role.SWITCH,),
    "tab": (Role.PAGE_TAB,),
    "table": (Role.TABLE, Role.TREE_TABLE),
    "tablist": (Role.PAGE_TAB_LIST,),
    "terminal": (Role.TERMINAL,),
    "text": (Role.LABEL, Role.STATIC, Role.CAPTION),
    "textbox": (Role.TEXT, Role.ENTRY, Role.PASSWORD_TEXT, Role.EDITBAR),
    "toolbar": (Role.TOOL_BAR,),
    "tooltip": (Role.TOOL_TIP,),
    "tree": (Role.TREE,),
    "treeitem": (Role.TREE_ITEM,),
}
ROLE_NAMES = {number: name for name, numbers in _ROLES.items() for number in numbers}

CHECKABLE = frozenset(
    {
        Role.CHECK_BOX,
        Role.RADIO_BUTTON,
        Role.SWITCH,
        Role.TOGGLE_BUTTON,
        Role.CHECK_MENU_ITEM,
        Role.RADIO_MENU_ITEM,
    }
)

# Padding, and marks of writing direction, which toolkits put into dates and file names.
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200e\u200f\u2068\u2069\u00ad"))


@lru_cache(maxsize=4096)
def states_of(role: str, bits: int) -> frozenset[str]:
    """The states that mean something for the role."""
    control, textbox = role in roles.CONTROLS, role == "textbox"
    usable = bits & (State.SENSITIVE | State.ENABLED)
    present = {
        "focused": (control or role == "terminal") and bits & State.FOCUSED,
        "disabled": control and not usable,
        "readonly": (textbox and not bits & State.EDITABLE)
        or (role in roles.FIELDS and bits & State.READ_ONLY),
        "checked": bits & State.CHECKED or (role == "button" and bits & State.PRESSED),
        "mixed": control and bits & State.INDETERMINATE,
        "selected": role in roles.ITEMS and bits & State.SELECTED,
        "expanded": bits & State.EXPANDED,
        "collapsed": role not in ("combobox", "menu")
        and bits & (State.EXPANDABLE | State.COLLAPSED)
        and not bits & State.EXPANDED,
        "multiline": textbox and bits & State.MULTI_LINE,
        "modal": role == "dialog" and bits & State.MODAL,
    }
    return frozenset(state for state, holds in present.items() if holds)


def tidy(name: str) -> str:
    """A name without padding, or the marks that toolkits leave in it."""
    if not name.isascii():
        name = name.replace("\ufffc", " ").translate(_UNSEEN)
    return " ".join(name.split())
