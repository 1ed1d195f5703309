"""Which figures in GTK 3's tables are no longer the ones that their cells tell.

An app may work a cell's text out each time that it draws it, as with a running balance. The cell
goes on telling the text that it was made with. Only the shape of what is drawn shows the change.
"""

import time
from dataclasses import dataclass
from typing import NamedTuple

from deskhand.backends.lettering import Lettering
from deskhand.backends.linux.atspi.drawn.settling import Settling, keep
from deskhand.backends.linux.atspi.link.protocol import Ref
from deskhand.backends.linux.atspi.link.reorders import number_of
from deskhand.model.geometry import Rect


class Figure(NamedTuple):
    cell: Ref
    table: Ref
    column: int
    text: str


@dataclass(slots=True)
class _Record:
    text: str
    trusted_at: float
    lettering: Lettering | None = None
    # What was last seen in its place, if that was something else.
    other: Lettering | None = None


class _Change(NamedTuple):
    at: float
    column: int
    # The cells that were made later have the right text.
    newest: int


class Figures:
    def __init__(self) -> None:
        self._settling = Settling()
        self._records: dict[Ref, _Record] = {}
        # By table, and then by the cell that showed it.
        self._changes: dict[Ref, dict[Ref, _Change]] = {}
        # When a cell of each table's column was last seen to be as it was.
        self._confirmed: dict[tuple[Ref, int], float] = {}

    def note(self, figure: Figure, place: Rect) -> bool:
        """It is on screen. Returns whether a look at its pixels would tell anything."""
        record = self._records.get(figure.cell)
        if not record or record.text != figure.text:
            record = _Record(figure.text, time.monotonic() if record else 0)
        keep(self._records, figure.cell, record)
        is_settled = self._settling.is_settled(figure.cell, (figure.text, place))
        return bool(record.lettering) or (is_settled and not self.is_doubted(figure))

    def is_news(self, figure: Figure, seen: Lettering) -> bool:
        record = self._records[figure.cell]
        return bool(record.lettering) and not any(
            it and seen.may_say_the_same(it) for it in (record.lettering, record.other)
        )

    def compare(self, seen: dict[Figure, Lettering], newest: dict[Ref, int]) -> None:
        """`newest` is the number of each table's last cell."""
        now = time.monotonic()
        for figure, lettering in seen.items():
            record = self._records[figure.cell]
            changes = self._changes.setdefault(figure.table, {})
            if not record.lettering:
                record.lettering = lettering
            elif lettering.may_say_the_same(record.lettering):
                if record.other:
                    changes.pop(figure.cell)
                record.trusted_at, record.lettering, record.other = now, lettering, None
                self._confirmed[figure.table, figure.column] = now
            elif self.is_news(figure, lettering):
                record.other = lettering
                changes[figure.cell] = _Change(now, figure.column, newest.get(figure.table, 0))

    @property
    def has_doubts(self) -> bool:
        return any(self._changes.values())

    def is_doubted(self, figure: Figure) -> bool:
        """One that has changed casts doubt on its column, and on each column that is not seen."""
        record = self._records.get(figure.cell)
        if record and record.text != figure.text:
            return False
        trusted_at, number = record.trusted_at if record else 0, number_of(figure.cell) or 0
        confirmed_at = self._confirmed.get((figure.table, figure.column), 0)
        return any(
            number <= it.newest
            and trusted_at < it.at
            and (it.column == figure.column or confirmed_at < it.at)
            for it in self._changes.get(figure.table, {}).values()
        )
