"""What an action sets out to do, and what is seen afterwards. Both are plain data for the judge."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from deskhand.backends.seam.elements import Scrolled
from deskhand.model.cells import Area
from deskhand.model.documents import Span
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame, Node


@dataclass(frozen=True)
class Seen:
    # The goal's element as it is now; None if it has gone.
    node: Node | None = None
    # Its whole value.
    text: str | None = None
    is_in_view: bool = False
    window: Frame | None = None
    # Whether elements, or a dialog, have appeared.
    has_additions: bool = False
    has_new_dialog: bool = False
    selection: Span | None = None
    scrolled: Scrolled | None = None
    # What cells hold, and what they show.
    entered: Sequence[Sequence[str]] = ()
    shown: Sequence[Sequence[str]] = ()
    items: tuple[Node | None, ...] = ()
    # All that the app's windows show.
    contents: Sequence[object] = ()


@dataclass(frozen=True)
class NoGoal:
    """A click or a key means whatever the app makes of it."""


@dataclass(frozen=True)
class Untellable:
    """There is a goal, and nothing to read it back from."""

    reason: str


@dataclass(frozen=True)
class HoldsText:
    node: Node
    text: str
    old: str | None


@dataclass(frozen=True)
class GainedText:
    """The text was added at the caret, or in place of the selection."""

    node: Node
    text: str
    old: str
    # Whether the caller named the field, so that keys which went to another have gone astray.
    is_named: bool = False


@dataclass(frozen=True)
class Reads:
    """The whole text of an editor or document is this."""

    node: Node
    text: str


@dataclass(frozen=True)
class Selects:
    node: Node
    # None for any that is not empty.
    span: Span | None


@dataclass(frozen=True)
class CellShows:
    node: Node
    text: str


@dataclass(frozen=True)
class CellsHold:
    """Each cell has taken its text. None stands for a formula that was filled down."""

    node: Node
    area: Area
    texts: Sequence[Sequence[str | None]]


@dataclass(frozen=True)
class ChoseOnly:
    """Of a list's items, these and no others are selected."""

    node: Node
    items: tuple[Node, ...]


@dataclass(frozen=True)
class Each:
    goals: "tuple[Earlier, ...]"


@dataclass(frozen=True)
class HoldsNumber:
    node: Node
    number: Decimal
    # How far off a slider may stop.
    slack: Decimal = Decimal(0)


@dataclass(frozen=True)
class Chose:
    node: Node
    option: str
    # Of a field's suggestions, which may fill it with other text than their names: all of those.
    suggestions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Picked:
    """A row that does not claim to be selectable is selected, or has opened something."""

    node: Node
    # What the windows showed with the row in view.
    contents: Sequence[object]


@dataclass(frozen=True)
class HasState:
    node: Node
    state: Literal["checked", "expanded", "selected", "focused"]
    on: bool = True


@dataclass(frozen=True)
class AllSelected:
    node: Node


@dataclass(frozen=True)
class InView:
    node: Node


@dataclass(frozen=True)
class AtEnd:
    """It is scrolled as far as it goes."""

    node: Node
    down: bool


@dataclass(frozen=True)
class Answered:
    """A dialog has closed."""

    node: Node


@dataclass(frozen=True)
class WindowIs:
    state: str
    on: bool = True


@dataclass(frozen=True)
class WindowAt:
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


@dataclass(frozen=True)
class Earlier:
    """A goal that was read back before the last step, since Enter may empty the field."""

    goal: ElementGoal
    seen: Seen


Goal = NoGoal | Untellable | ElementGoal | Answered | WindowIs | WindowAt | Earlier | Each
