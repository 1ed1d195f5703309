"""What an action sets out to do, and what is seen afterwards. Both are plain data for the judge."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from deskhand.backends.seam.elements import Scrolled
from deskhand.model.cells import Area
from deskhand.model.documents import Span
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame, Node


class Seen(Struct, frozen=True):
    # The goal's element as it is now; None if it has gone.
    node: Node | None = None
    # Its whole value.
    text: str | None = None
    is_in_view: bool = False
    window: Frame | None = None
    # Whether elements, or a dialog, have appeared.
    has_additions: bool = False
    has_new_dialog: bool = False
    # The words that have appeared, or have come in the place of others.
    new_words: Sequence[str] = ()
    selection: Span | None = None
    scrolled: Scrolled | None = None
    # What cells hold, and what they show.
    entered: Sequence[Sequence[str]] = ()
    shown: Sequence[Sequence[str]] = ()
    items: tuple[Node | None, ...] = ()
    # All that the app's windows show.
    contents: Sequence[object] = ()


class NoGoal(Struct, frozen=True):
    """A click or a key means whatever the app makes of it."""


class Untellable(Struct, frozen=True):
    """There is a goal, and nothing to read it back from."""

    reason: str


class HoldsText(Struct, frozen=True):
    node: Node
    text: str
    old: str | None


class GainedText(Struct, frozen=True):
    """The text was added at the caret, or in place of the selection."""

    node: Node
    text: str
    old: str
    # Whether the caller named the field, so that keys which went to another have gone astray.
    is_named: bool = False


class Reads(Struct, frozen=True):
    """The whole text of an editor or document is this."""

    node: Node
    text: str
    # Given if parts of the text, such as its headers, are told only while they are on screen.
    new_lines: frozenset[str] = frozenset()
    # Old words and new ones, which a reference elsewhere in a document may repeat.
    echoes: frozenset[tuple[str, str]] = frozenset()


class Selects(Struct, frozen=True):
    node: Node
    # None for any that is not empty.
    span: Span | None


class CellShows(Struct, frozen=True):
    node: Node
    text: str


class CellsHold(Struct, frozen=True):
    """Each cell has taken its text. None stands for a formula that was filled down."""

    node: Node
    area: Area
    texts: Sequence[Sequence[str | None]]


class ChoseOnly(Struct, frozen=True):
    """Of a list's items, these and no others are selected."""

    node: Node
    items: tuple[Node, ...]


class Each(Struct, frozen=True):
    goals: "tuple[Earlier, ...]"


class HoldsNumber(Struct, frozen=True):
    node: Node
    number: Decimal
    # How far off a slider may stop.
    slack: Decimal = Decimal(0)


class Chose(Struct, frozen=True):
    node: Node
    option: str
    # Of a field's suggestions, which may fill it with other text than their names: all of those.
    suggestions: tuple[str, ...] = ()
    # The option's first line, which may be all that a closed drop-down shows of it.
    title: str | None = None


class Picked(Struct, frozen=True):
    """A row that does not claim to be selectable is selected, or has opened something."""

    node: Node
    # What the windows showed with the row in view.
    contents: Sequence[object]


class HasState(Struct, frozen=True):
    node: Node
    state: Literal["checked", "expanded", "selected", "focused"]
    on: bool = True


class AllSelected(Struct, frozen=True):
    node: Node


class InView(Struct, frozen=True):
    node: Node


class AtEnd(Struct, frozen=True):
    """It is scrolled as far as it goes."""

    node: Node
    down: bool


class Answered(Struct, frozen=True):
    """A dialog has closed."""

    node: Node


class WindowIs(Struct, frozen=True):
    state: str
    on: bool = True


class WindowAt(Struct, frozen=True):
    bounds: Rect
    old: Rect | None


ElementGoal = (
    HoldsText
    | GainedText
    | CellShows
    | HoldsNumber
    | Chose
    | Picked
    | HasState
    | AllSelected
    | InView
    | AtEnd
    | Reads
    | Selects
    | CellsHold
    | ChoseOnly
)


class Earlier(Struct, frozen=True):
    """A goal that was read back before the last step, since Enter may empty the field."""

    goal: ElementGoal
    seen: Seen
    # What else a failure means.
    if_missed: str = ""


Goal = NoGoal | Untellable | ElementGoal | Answered | WindowIs | WindowAt | Earlier | Each
