"""The numbers and methods of AT-SPI that are used here."""

from deskhand.backends.linux.atspi.link.wire import Method

# A bus name and an object path.
Ref = tuple[str, str]

PREFIX = "org.a11y.atspi."
ROOT = "/org/a11y/atspi/accessible/root"
NULL = "/org/a11y/atspi/null"
CACHE = "/org/a11y/atspi/cache"

SCREEN_COORDINATES, WINDOW_COORDINATES, PARENT_COORDINATES = 0, 1, 2
LABEL_FOR, LABELLED_BY, CONTROLLER_FOR, FLOWS_TO, FLOWS_FROM = 1, 2, 3, 10, 11
# Stands in a text for a child.
EMBEDDED = "\ufffc"


class State:
    """Bit masks. They are plain integers because enum flags are slow to test."""

    ACTIVE = 1 << 1
    ARMED = 1 << 2
    CHECKED = 1 << 4
    COLLAPSED = 1 << 5
    DEFUNCT = 1 << 6
    EDITABLE = 1 << 7
    ENABLED = 1 << 8
    EXPANDABLE = 1 << 9
    EXPANDED = 1 << 10
    FOCUSABLE = 1 << 11
    FOCUSED = 1 << 12
    MODAL = 1 << 16
    MULTI_LINE = 1 << 17
    MULTISELECTABLE = 1 << 18
    OPAQUE = 1 << 19
    PRESSED = 1 << 20
    SELECTABLE = 1 << 22
    SELECTED = 1 << 23
    SENSITIVE = 1 << 24
    SHOWING = 1 << 25
    SINGLE_LINE = 1 << 26
    STALE = 1 << 27
    VISIBLE = 1 << 30
    MANAGES_DESCENDANTS = 1 << 31
    INDETERMINATE = 1 << 32
    IS_DEFAULT = 1 << 39
    CHECKABLE = 1 << 41
    HAS_POPUP = 1 << 42
    VERTICAL = 1 << 29
    READ_ONLY = 1 << 43


class Role:
    ALERT = 2
    CANVAS = 6
    CHECK_BOX = 7
    CHECK_MENU_ITEM = 8
    COLOR_CHOOSER = 9
    COLUMN_HEADER = 10
    COMBO_BOX = 11
    DATE_EDITOR = 12
    DIAL = 15
    DIALOG = 16
    DIRECTORY_PANE = 17
    DRAWING_AREA = 18
    FILE_CHOOSER = 19
    FILLER = 20
    FRAME = 23
    ICON = 26
    IMAGE = 27
    INTERNAL_FRAME = 28
    LABEL = 29
    LAYERED_PANE = 30
    LIST = 31
    LIST_ITEM = 32
    MENU = 33
    MENU_BAR = 34
    MENU_ITEM = 35
    PAGE_TAB = 37
    PAGE_TAB_LIST = 38
    PANEL = 39
    PASSWORD_TEXT = 40
    POPUP_MENU = 41
    PROGRESS_BAR = 42
    PUSH_BUTTON = 43
    RADIO_BUTTON = 44
    RADIO_MENU_ITEM = 45
    ROOT_PANE = 46
    ROW_HEADER = 47
    SCROLL_BAR = 48
    SCROLL_PANE = 49
    SEPARATOR = 50
    SLIDER = 51
    SPIN_BUTTON = 52
    SPLIT_PANE = 53
    STATUS_BAR = 54
    TABLE = 55
    TABLE_CELL = 56
    TABLE_COLUMN_HEADER = 57
    TABLE_ROW_HEADER = 58
    TERMINAL = 60
    TEXT = 61
    TOGGLE_BUTTON = 62
    TOOL_BAR = 63
    TOOL_TIP = 64
    TREE = 65
    TREE_TABLE = 66
    VIEWPORT = 68
    WINDOW = 69
    PARAGRAPH = 73
    EDITBAR = 77
    EMBEDDED = 78
    ENTRY = 79
    CAPTION = 81
    DOCUMENT_FRAME = 82
    HEADING = 83
    PAGE = 84
    SECTION = 85
    FORM = 87
    LINK = 88
    TABLE_ROW = 90
    TREE_ITEM = 91
    DOCUMENT_SPREADSHEET = 92
    DOCUMENT_PRESENTATION = 93
    DOCUMENT_TEXT = 94
    DOCUMENT_WEB = 95
    DOCUMENT_EMAIL = 96
    LIST_BOX = 98
    GROUPING = 99
    NOTIFICATION = 101
    INFO_BAR = 102
    LEVEL_BAR = 103
    BLOCK_QUOTE = 105
    ARTICLE = 109
    LANDMARK = 110
    STATIC = 116
    MATH_FRACTION = 117
    MATH_ROOT = 118
    SUBSCRIPT = 119
    SUPERSCRIPT = 120
    DESCRIPTION_TERM = 122
    CONTENT_DELETION = 125
    CONTENT_INSERTION = 126
    MARK = 127
    PUSH_BUTTON_MENU = 129
    SWITCH = 130


def _method(interface: str, member: str, signature: str = "") -> Method:
    return Method(PREFIX + interface, member, signature)


def _property(interface: str, name: str) -> Method:
    # One at a time: Properties.GetAll can crash Qt 5.
    return Method("org.freedesktop.DBus.Properties", "Get", "ss", (PREFIX + interface, name))


GET_ITEMS = _method("Cache", "GetItems")
REGISTER_EVENT = _method("Registry", "RegisterEvent", "sass")
TOOLKIT_NAME = _property("Application", "ToolkitName")
TOOLKIT_VERSION = _property("Application", "Version")
DIRECT_ADDRESS = _method("Application", "GetApplicationBusAddress")

NAME = _property("Accessible", "Name")
DESCRIPTION = _property("Accessible", "Description")
PARENT = _property("Accessible", "Parent")
CHILD_COUNT = _property("Accessible", "ChildCount")
ACCESSIBLE_ID = _property("Accessible", "AccessibleId")
GET_ROLE = _method("Accessible", "GetRole")
GET_STATE = _method("Accessible", "GetState")
GET_CHILDREN = _method("Accessible", "GetChildren")
GET_CHILD = _method("Accessible", "GetChildAtIndex", "i")
GET_INDEX = _method("Accessible", "GetIndexInParent")
GET_RELATIONS = _method("Accessible", "GetRelationSet")
GET_INTERFACES = _method("Accessible", "GetInterfaces")
GET_ATTRIBUTES = _method("Accessible", "GetAttributes")
GET_MATCHES = _method("Collection", "GetMatches", "(aiia{ss}iaiiasib)uib")

GET_EXTENTS = _method("Component", "GetExtents", "u")
CONTAINS = _method("Component", "Contains", "iiu")
AT_POINT = _method("Component", "GetAccessibleAtPoint", "iiu")
GRAB_FOCUS = _method("Component", "GrabFocus")
SCROLL_TO = _method("Component", "ScrollTo", "u")

ACTION_COUNT = _property("Action", "NActions")
# One at a time: Action.GetActions aborts apps whose bridge is older than 2.45.1.
ACTION_NAME = _method("Action", "GetName", "i")
DO_ACTION = _method("Action", "DoAction", "i")

CHARACTER_COUNT = _property("Text", "CharacterCount")
CARET = _property("Text", "CaretOffset")
GET_TEXT = _method("Text", "GetText", "ii")
GET_STRING = _method("Text", "GetStringAtOffset", "iu")
SET_CARET = _method("Text", "SetCaretOffset", "i")
SELECTION_COUNT = _method("Text", "GetNSelections")
GET_SELECTION = _method("Text", "GetSelection", "i")
ADD_SELECTION = _method("Text", "AddSelection", "ii")
SET_SELECTION = _method("Text", "SetSelection", "iii")
REMOVE_SELECTION = _method("Text", "RemoveSelection", "i")
SCROLL_TEXT = _method("Text", "ScrollSubstringTo", "iiu")
DEFAULT_ATTRIBUTES = _method("Text", "GetDefaultAttributes")
ATTRIBUTE_RUN = _method("Text", "GetAttributeRun", "ib")
CHARACTER_EXTENTS = _method("Text", "GetCharacterExtents", "iu")
RANGE_EXTENTS = _method("Text", "GetRangeExtents", "iiu")
SET_TEXT = _method("EditableText", "SetTextContents", "s")
INSERT_TEXT = _method("EditableText", "InsertText", "isi")
DELETE_TEXT = _method("EditableText", "DeleteText", "ii")
GET_LINK = _method("Hypertext", "GetLink", "i")
LINK_START = _property("Hyperlink", "StartIndex")
LINK_END = _property("Hyperlink", "EndIndex")
LINK_OBJECT = _method("Hyperlink", "GetObject", "i")

VALUE = _property("Value", "CurrentValue")
MINIMUM = _property("Value", "MinimumValue")
MAXIMUM = _property("Value", "MaximumValue")
SET_VALUE = Method(
    "org.freedesktop.DBus.Properties", "Set", "ssv", (PREFIX + "Value", "CurrentValue")
)

SELECTED_CHILD = _method("Selection", "GetSelectedChild", "i")
IS_CHILD_SELECTED = _method("Selection", "IsChildSelected", "i")
SELECTED_COUNT = _property("Selection", "NSelectedChildren")
SELECT_CHILD = _method("Selection", "SelectChild", "i")
CLEAR_SELECTION = _method("Selection", "ClearSelection")
SELECT_ALL = _method("Selection", "SelectAll")

ROW_COUNT = _property("Table", "NRows")
COLUMN_COUNT = _property("Table", "NColumns")
GET_CELL = _method("Table", "GetAccessibleAt", "ii")
COLUMN_HEADER = _method("Table", "GetColumnHeader", "i")
SELECTED_ROWS = _method("Table", "GetSelectedRows")
ROW_OF = _method("Table", "GetRowAtIndex", "i")
COLUMN_OF = _method("Table", "GetColumnAtIndex", "i")
ROW_SPAN = _property("TableCell", "RowSpan")
COLUMN_SPAN = _property("TableCell", "ColumnSpan")
ADD_ROW_SELECTION = _method("Table", "AddRowSelection", "i")


def matching(
    state: int, most: int = 0, deep: bool = False
) -> tuple[Method, list[object], int, int, bool]:
    """The call, with its arguments, that finds the children (or all below) that have a state."""
    every, in_order = 1, 1
    rule = [[state, 0], every, {}, every, [], every, [], every, False]
    return GET_MATCHES, rule, in_order, most, deep
