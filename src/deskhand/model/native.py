"""What a backend tells the engine about a desktop."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from deskhand.model.cells import Area
from deskhand.model.elements import Inference, Sheet
from deskhand.model.geometry import Rect

NATIVE = "native"
GapKind = Literal[
    "lazy",  # A list that makes its rows only as they are shown.
    "sheet",  # A spreadsheet.
    "paged",  # A document that tells only the paragraphs on screen.
    "deep",  # What is nested too deeply to be read.
    "field",  # A field that tells its value only while it is being edited.
    "lost",  # A menu that counts items which it does not give.
    "pending",  # A page whose tree has not come.
    "popup",  # A popup that is in no tree.
    "counted",  # Numbers that a style sheet counts.
    "reordered",  # Rows that have changed places without their text.
    "redrawn",  # A cell that is drawn with another text than it tells.
    "embedded",  # A text with pictures or controls among its words.
    "painted",  # Controls that are on screen and in no tree.
    "relay",  # A field that only passes keys on to an editor which a page draws.
    "narrow",  # A row that has only the columns near the view.
    "records",  # A database's grid, which may lack its last column and its later rows.
    "formula",  # A fraction or a root on a page, of which only the letters and figures are told.
    "unmade",  # A page of a viewer that is made only when it is near the view.
]


@dataclass(frozen=True, slots=True)
class Frame:
    """A top-level window."""

    id: int
    title: str
    app: str
    pid: int | None
    bounds: Rect | None
    # The part that the app draws, without the window manager's decorations.
    content: Rect | None = None
    # Other names that the app goes by, in lower case.
    aliases: frozenset[str] = frozenset()
    states: frozenset[str] = frozenset()
    # The window that this one is a dialog of.
    owner: int | None = None
    is_dialog: bool = False
    # Menus and drop-downs that the app has open.
    popups: tuple[Rect, ...] = ()
    # Whether its tree shows an open menu that is no window, and so is not among those.
    draws_menu: bool = False
    # Tells apart the showings of a window that an app hides and uses again.
    showing: int = 0
    # Whether the window system has been told that it is a file chooser.
    is_chooser: bool = False

    @property
    def key(self) -> tuple[int, int | None, int]:
        """Never the same for two windows, though the system hands an id out again."""
        return self.id, self.pid, self.showing


class Lead(NamedTuple):
    """How a piece of a page's text runs on from the one before it."""

    # White space or nothing; or "^" before raised figures, and "_" before lowered ones.
    text: str
    # The keys of that piece, and of the elements that end with it.
    after: tuple[Hashable, ...]


@dataclass(slots=True, eq=False)
class Draft:
    """An element as a backend is putting it together. `Node` explains the fields."""

    key: Hashable
    role: str
    name: str = ""
    value: str | None = None
    states: set[str] = field(default_factory=set)
    parts: list["Draft"] = field(default_factory=list)
    omitted: int = 0
    length: int | None = None
    description: str = ""
    placeholder: str = ""
    verbatim: str = ""
    lead: Lead | None = None
    inferred: Inference | None = None
    bounds: Rect | None = None
    id: str | None = None
    position: tuple[int, int] | None = None
    area: Area | None = None
    sheet: Sheet | None = None
    shares_text: bool = False
    is_paged: bool = False
    is_quote: bool = False
    is_on_slide: bool = False
    is_named_by_place: bool = False
    checkable: bool = False
    editable: bool = False
    focusable: bool = True
    selectable: bool = True
    has_popup: bool = False
    may_split: bool = False
    floating: bool = False
    takes_input: bool = False
    edits_item: bool = False
    is_default: bool = False
    needs_moving: bool = False
    number: float | None = None
    indent: int | None = None
    gap: GapKind | None = None
    source: str = NATIVE
    native: Any = None
    # On a window: how many its app has by its own count, which runs ahead of the system's.
    siblings: int = 0
    # On a window: how many calls to its app this reading took.
    calls: int = 0
    # Of a part of a page: whether it stands in a line of text, or None if it may.
    is_inline: bool | None = False
    # Its words with the white space around them, and where they begin in their object's text.
    told: str = ""
    offset: int = 0
    # The white space before it that is in no piece.
    space_before: str = ""

    def walk_parts(self) -> Iterator["Draft"]:
        pending = [self]
        while pending:
            draft = pending.pop()
            yield draft
            pending += reversed(draft.parts)

    def frozen(self, parts: tuple["Node", ...] = ()) -> "Node":
        fields: tuple[Any, ...] = (*_SHARED_FIELDS(self), frozenset(self.states), parts)
        return Node(*fields)


class Node(Struct, frozen=True, eq=False):
    """One element of one reading of a window, in the vocabulary of `roles`."""

    # The toolkit's object, which is the same in every reading, and may be used for another row.
    key: Hashable
    role: str
    name: str = ""
    value: str | None = None
    # Parts that exist, and were not read because they are scrolled away.
    omitted: int = 0
    # The whole length of a value that was cut, or of a password.
    length: int | None = None
    description: str = ""
    # What a field with no name shows while it is empty.
    placeholder: str = ""
    # Its text with its own spaces and line breaks, where its name has lost any.
    verbatim: str = ""
    lead: Lead | None = None
    # Where its name was taken from, if the app gave it none.
    inferred: Inference | None = None
    bounds: Rect | None = None
    id: str | None = None
    # Row and column, from 0, in the table that holds it.
    position: tuple[int, int] | None = None
    # Of a cell or a range that LibreOffice itself tells of, and of the table that holds it.
    area: Area | None = None
    sheet: Sheet | None = None
    # Whether it is one paragraph of a text, all of which the keys for "select all" would take.
    shares_text: bool = False
    # Whether it is a document of pages or slides, which lists only what is on screen.
    is_paged: bool = False
    # Whether it is a quotation on a page, such as of the mail that is answered.
    is_quote: bool = False
    # Whether it is a table on a slide, whose paragraphs are right only in a whole reading, and
    # pass what is done to them on to the cell that was last clicked.
    is_on_slide: bool = False
    # Whether its name is only its number in a list, which passes to another when that changes.
    is_named_by_place: bool = False
    # Whether it has an on and an off state, as a toggle button has.
    checkable: bool = False
    # Whether a combo box takes text of the user's own.
    editable: bool = False
    # False where the app says that it never takes the focus.
    focusable: bool = True
    # The same of being selected.
    selectable: bool = True
    # Whether a click on it opens a menu.
    has_popup: bool = False
    # Whether it is a button that may have an arrow at its end, which opens a popup.
    may_split: bool = False
    # Whether it floats above its window, as an open menu does.
    floating: bool = False
    # Whether it is a popover inside its window, which a click or a key beside it would only close.
    takes_input: bool = False
    # Whether it is open over an item of a list, and closes when it loses the focus.
    edits_item: bool = False
    # Whether it is the button that Enter presses.
    is_default: bool = False
    # Whether it is a slider whose app may heed only a move by the keys or the pointer.
    needs_moving: bool = False
    # The number that the app has taken, whatever the field shows.
    number: float | None = None
    # How far in a row stands, in a tree that lists its rows one after another.
    indent: int | None = None
    # Why it holds more than any reading shows.
    gap: GapKind | None = None
    source: str = NATIVE
    # The backend's own record; nothing else looks inside.
    native: Any = None
    states: frozenset[str] = frozenset()
    # `parts` and `whole` are the tree as the backend gave it; `children` and `parent` as pruned.
    parts: tuple["Node", ...] = ()
    whole: "Node | None" = None
    children: tuple["Node", ...] = ()
    parent: "Node | None" = None

    def __repr__(self) -> str:
        return f"Node({self.role!r}, {self.name!r})"

    def walk(self) -> Iterator["Node"]:
        """This node and all below it in the pruned tree, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)

    def walk_parts(self) -> Iterator["Node"]:
        """This node and all below it as the backend gave them, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.parts)

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent


_SHARED_FIELDS = attrgetter(*Node.__struct_fields__[: Node.__struct_fields__.index("states")])
