"""What each look of a cell has stood for, by which a row that has moved is known again."""

from collections.abc import Hashable
from typing import NamedTuple

from deskhand.backends.lettering import BLANK, Lettering
from deskhand.backends.linux.atspi.drawn.settling import Settling, keep
from deskhand.backends.linux.atspi.link.protocol import Ref, State
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.model.geometry import Rect

_MOST_COLUMNS, _MOST_LOOKS = 100, 300


class Piece(NamedTuple):
    name: str
    tick: int


# Of a cell, and then of each piece that it is drawn in.
Content = tuple[Piece, ...]


def content_of(cell: Raw) -> Content:
    return tuple(Piece(it.name, it.states & State.CHECKED) for it in (cell, *cell.children))


class Found(NamedTuple):
    """What an outdated cell tells, and what it shows, since its table's rows last moved."""

    move: float
    told: Content
    shown: Content | None


class Contents:
    def __init__(self) -> None:
        self._settling = Settling()
        self._looks: dict[tuple[Ref, int], dict[tuple[Lettering, Content], None]] = {}
        self._learned: dict[Ref, tuple[Content, int]] = {}
        # What each cell told when it was last on screen.
        self.told: dict[Ref, Content] = {}
        self.found: dict[Ref, Found] = {}
        # By window, the last arrangement of its cells that there has been time to draw.
        self.drawn: dict[Hashable, Hashable] = {}

    def is_ripe(self, cell: Raw, place: Rect) -> bool:
        """Whether its look is yet to be learned, and now can be."""
        state = _state_of(cell)
        is_known = self._learned.get(cell.ref) == state
        return not is_known and self._settling.is_settled(cell.ref, (state, place))

    def is_unlearned(self, cell: Raw) -> bool:
        return cell.ref in self.told and self._learned.get(cell.ref) != _state_of(cell)

    def learn(self, cell: Raw, lettering: Lettering) -> None:
        keep(self._learned, cell.ref, _state_of(cell))
        looks = self._looks.get(_column_of(cell), {})
        keep(looks, (lettering, content_of(cell)), None, _MOST_LOOKS)
        keep(self._looks, _column_of(cell), looks, _MOST_COLUMNS)

    def has_only_pictures(self, cell: Raw) -> bool:
        """Whether no cell of its column has had words or a tick, though some were not blank."""
        looks = self._looks.get(_column_of(cell), ())
        contents = (content_of(cell), *(content for _, content in looks))
        is_tick = any(it.toggles for it in (cell, *cell.children))
        is_wordless = not is_tick and not any(it.name for each in contents for it in each)
        return is_wordless and any(look != BLANK for look, _ in looks)

    def like(self, cell: Raw, lettering: Lettering) -> set[Content]:
        """All that has looked so in its column. Two long texts may be cut to the same words."""
        looks = self._looks.get(_column_of(cell), ())
        return {content for look, content in looks if look.matches(lettering)}


def _column_of(cell: Raw) -> tuple[Ref, int]:
    assert cell.parent and cell.position
    return cell.parent.ref, cell.position[1]


def _state_of(cell: Raw) -> tuple[Content, int]:
    # An icon has another shape against the colour of a selection.
    return content_of(cell), cell.states & State.SELECTED
