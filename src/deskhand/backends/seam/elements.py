"""What can be asked about an element, and done to it, with no focus or pointer.

Each class is the part of a source that has nothing to tell. A backend overrides what it can do.
"""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from deskhand.backends.seam.documents import Body
from deskhand.backends.seam.sheets import Workbook
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Draft, Frame, Node


class Grid(NamedTuple):
    rows: int
    columns: int
    # Whether it is a spreadsheet, whose size says nothing of how much is filled.
    is_sheet: bool = False


class Bearing(NamedTuple):
    """The pane that hides an element, and about how many pixels it must scroll right and down."""

    pane: Rect
    right: int
    down: int


class Scrolled(NamedTuple):
    """In a pane's own units."""

    least: float
    now: float
    most: float
    # How far short of `most` its end may be.
    slack: float = 0


class PlaceUnknownError(DeskhandError):
    """From `Geometry.locate`: the element shows, in a popup whose place nothing can tell."""


class Hit(Enum):
    """What a click at a point of an element would reach, within its window."""

    # The element or a part of it.
    TARGET = 0
    # Only what holds the element.
    AROUND = 1
    OTHER = 2
    UNKNOWN = 3


class Geometry:
    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        """The part of an element that is in view."""
        return None

    async def box(self, frame: Frame, node: Node) -> Rect | None:
        """All of an element, with the parts that are scrolled away."""
        return await self.locate(frame, node)

    async def bearing(self, frame: Frame, node: Node) -> Bearing | None:
        """Where a scrolled-away element lies; None if it is in view or that cannot be told."""
        return None

    async def pane(self, frame: Frame, node: Node) -> Rect | None:
        """What shows of the panes that an element may be scrolled in."""
        return None

    async def scrolled(self, node: Node) -> Scrolled | None:
        """Of the pane that scrolls what is in a list, a text or a page."""
        return None

    async def tops(self, nodes: list[Node]) -> list[float | None]:
        """How far down some elements of one page are, in any units. Empty if it is no page."""
        return []

    async def pieces(self, frame: Frame, node: Node) -> list[Rect]:
        """Where an element is drawn, if it does not fill its box, as a link that wraps does not."""
        return []

    def may_be_in_popup(self, node: Node) -> bool:
        """Whether it may be in one of the window's popups, and not under them."""
        return node.floating

    async def hit(self, frame: Frame, node: Node, point: Point) -> Hit:
        return Hit.UNKNOWN

    async def backdrop(self, node: Node) -> str | None:
        """The words on a layer that a page has laid over it, if there is one."""
        return None

    async def is_switched_off(self, frame: Frame, link: Node) -> bool:
        """Whether a page has disabled it by its style alone, so that clicks go through it."""
        return False


class Texts:
    async def whole(self, node: Node) -> str | None:
        """The whole of a value that was cut."""
        return None

    async def body(self, node: Node) -> Body | None:
        """Of a field, terminal or document. None if its value is all that there is."""
        return None


class Controls:
    async def limits(self, node: Node) -> tuple[float, float] | None:
        """The least and greatest value of a slider or spin button."""
        return None

    async def options(self, node: Node) -> list[Draft]:
        """What a menu or drop-down holds, as far as that can be told while it is closed."""
        return []

    async def actions(self, node: Node) -> list[str]:
        """The element's own actions, spelt by `action_name`."""
        return []

    async def opens_menu(self, button: Node) -> bool:
        return button.has_popup

    def is_chosen_by_click(self, item: Node) -> bool:
        """Whether a call that selects it does less than a click, or more.

        In a table the call only adds to the selection, or raises the window to move it.
        """
        return item.position is not None

    def is_tile(self, item: Node) -> bool:
        """Whether its app lays it out by itself, so that only its icon and name take clicks."""
        return False

    def note_use(self, node: Node) -> None:
        """Something has been sent to it, which may have done what its app will not tell."""

    def opens_on_the_way_down(self, button: Node) -> bool:
        """Whether its menu may wait for a press of the pointer, which a call does not fake."""
        return False

    async def is_html_option(self, option: Node) -> bool:
        """Whether it is of a page's own drop-down or list, and not one that a script works."""
        return False

    def keys_to_edit(self, node: Node) -> Sequence[str]:
        """Those that go to a document from its toolbars, or into a paragraph from its shape."""
        return ()

    def tabs_with_ctrl(self, node: Node) -> bool:
        """Whether ctrl+tab moves the focus on, even out of a text area."""
        return True

    def accepting_button(self, buttons: Sequence[Node]) -> Node | None:
        """Which of a dialog's row of buttons accepts it, if the toolkit has a convention."""
        return None

    def names_file_first(self, chooser: Node) -> bool:
        """Whether a chooser's own field comes before its lists, and the app's after them."""
        return False

    def checks_paths(self, chooser: Node) -> bool:
        """Whether Enter confirms, opens a folder, and asks before a file is replaced."""
        return True

    def is_name_field(self, field: Node) -> bool:
        """Whether it is known to be the one in which a chooser takes a file's name."""
        return False

    def go_to_keys(self, chooser: Node) -> str | None:
        """The chord that asks for a path, in a chooser whose own field takes only a name."""
        return None

    def address_keys(self, chooser: Node) -> str | None:
        """The chord that opens and closes a second field, for the folder that it shows."""
        return None

    def path_keys(self, chooser: Node, is_folder: bool) -> Sequence[str]:
        """The chords that make a chooser with no field show one for a path."""
        return ("mod+l",)


class Tables:
    def workbook(self, node: Node) -> Workbook | None:
        """Of a spreadsheet's table or cell."""
        return None

    async def grid(self, table: Node) -> Grid | None:
        """The size of a table whose cells can be read by position."""
        return None

    async def cells(self, table: Node, rows: range, columns: range) -> list[Draft]:
        """Row -1 is the headers. Hidden rows and columns are not counted, but in a spreadsheet."""
        return []

    async def is_said_to_be_editable(self, cell: Node) -> bool:
        """Whether a page has marked a cell so."""
        return False

    def may_hold_control(self, cell: Node) -> bool:
        """Whether what a click gives the focus may be there for good, and no editor."""
        return False

    async def number_claimed(self, row: Node) -> int | None:
        """Which row a page says that one is, from 1."""
        return None

    async def rows_claimed(self, holder: Node, row: Node) -> int | None:
        """How many rows a page says that a list has, on the list or on a row of it."""
        return None

    async def spans(self, cells: list[Node]) -> list[tuple[int, int]]:
        """How many rows and columns each cell of a table covers."""
        return [(1, 1)] * len(cells)

    async def editor(self, cell: Node) -> Draft | None:
        """A cell's open editor, where that is not part of the window's tree."""
        return None


class Actor:
    """A method returns False when it has no route that can be trusted, and nothing has happened.

    True means only that the app took the call. One that goes unanswered raises `app_unresponsive`,
    with `delivered` set to "unknown".
    """

    async def press(self, node: Node) -> bool:
        return False

    async def perform(self, node: Node, action: str) -> bool:
        """One of `Controls.actions`."""
        return False

    async def set_text(self, node: Node, text: str) -> bool:
        return False

    async def insert_text(self, node: Node, text: str) -> bool:
        return False

    async def set_number(self, node: Node, number: float) -> bool:
        return False

    async def set_expanded(self, node: Node, expanded: bool) -> bool:
        return False

    async def select(self, node: Node) -> bool:
        """Make an item, tab or option the only chosen one."""
        return False

    async def select_too(self, node: Node) -> bool:
        """Add an item to those that are chosen."""
        return False

    async def select_all(self, node: Node) -> bool:
        return False

    async def focus(self, node: Node) -> bool:
        return False

    async def reveal(self, node: Node) -> bool:
        """Scroll an element into view."""
        return False

    async def scroll_to_position(self, node: Node, position: float) -> bool:
        """One that `Geometry.scrolled` gave, or an infinite one for the top or the bottom."""
        return False

    async def scroll_to_edge(self, row: Node, top: bool) -> bool:
        """Scroll a list until a row is at its top, or at its bottom."""
        return False
