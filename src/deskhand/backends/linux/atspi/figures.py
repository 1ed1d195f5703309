"""Which figures in GTK 3's tables are no longer the ones that their cells tell.

An app may work a cell's text out each time that it draws it, as with a running balance. The cell
goes on telling the text that it was made with. Only the shape of what is drawn shows the change.
"""

import time
from dataclasses import dataclass
from typing import NamedTuple

from deskhand.backends.lettering import Lettering
from deskhand.backends.linux.atspi.link.protocol import Ref
from deskhand.backends.linux.atspi.link.reorders import number_of
from deskhand.model.geometry import Rect

# What a cell tells has been drawn so long after, at the latest.
_DRAWN = 0.15
_MOST_CELLS = 10_000


class Figure(NamedTuple):
    cell: Ref
    table: Ref
    column: int
    text: str


@dataclass(slots=True)
class _Record:
    figure: Figure
    trusted_at: float
    place: Rect | None = None
    placed_at: float = 0
    lettering: Lettering | None = None
    # What was last seen in its place, if that was something else.
    other: Lettering | None = None


class _Change(NamedTuple):
    at: float
    # The cells that were made later have the right text.
    newest: int


class Figures:
    def __init__(self) -> None:
        self._records: dict[Ref, _Record] = {}
        # By table and column: the latest change, the cells that have shown one, and when a cell was
        # last seen to be as it was.
        self._changes: dict[Ref, dict[int, _Change]] = {}
        self._changed: dict[tuple[Ref, int], set[Ref]] = {}
        self._confirmed: dict[tuple[Ref, int], float] = {}

    def note(self, figure: Figure, place: Rect) -> bool:
        """It is on screen. Returns whether a look at its pixels would tell anything."""
        now, record = time.monotonic(), self._records.pop(figure.cell, None)
        if not record or record.figure != figure:
            record = _Record(figure, now if record else 0)
        if record.place != place:
            record.place, record.placed_at = place, now
        self._records[figure.cell] = record
        if len(self._records) > _MOST_CELLS:
            old = self._records.pop(next(iter(self._records))).figure
            self._changed.get((old.table, old.column), set()).discard(old.cell)
        is_drawn = now - record.placed_at > _DRAWN
        return bool(record.lettering) or (is_drawn and not self.is_doubted(figure))

    def is_news(self, figure: Figure, seen: Lettering) -> bool:
        """Whether it is the cell's first look, or one that it has not had."""
        record = self._records[figure.cell]
        return not any(it and seen.matches(it) for it in (record.lettering, record.other))

    def is_known(self, figure: Figure) -> bool:
        return self._records[figure.cell].lettering is not None

    def compare(self, seen: dict[Figure, Lettering], newest: dict[Ref, int]) -> None:
        """`newest` is the number of each table's last cell."""
        now = time.monotonic()
        for figure, lettering in seen.items():
            record, column = self._records[figure.cell], (figure.table, figure.column)
            if not record.lettering:
                record.lettering = lettering
            elif lettering.matches(record.lettering):
                if record.other:
                    self._withdraw(figure)
                record.trusted_at, record.lettering, record.other = now, lettering, None
                self._confirmed[column] = now
            elif self.is_news(figure, lettering):
                record.other = lettering
                self._changed.setdefault(column, set()).add(figure.cell)
                change = _Change(now, newest.get(figure.table, 0))
                self._changes.setdefault(figure.table, {})[figure.column] = change

    def _withdraw(self, figure: Figure) -> None:
        """It looks as it did at first, so something may only have lain over it."""
        cells = self._changed[figure.table, figure.column]
        cells.discard(figure.cell)
        if not cells:
            self._changes[figure.table].pop(figure.column, None)

    @property
    def has_doubts(self) -> bool:
        return any(self._changes.values())

    def is_doubted(self, figure: Figure) -> bool:
        """One that has changed casts doubt on its column, and on each column that is not seen."""
        record = self._records.get(figure.cell)
        if record and record.figure != figure:
            return False
        trusted_at, number = record.trusted_at if record else 0, number_of(figure.cell)
        confirmed_at = self._confirmed.get((figure.table, figure.column), 0)
        return any(
            number <= it.newest
            and trusted_at < it.at
            and (column == figure.column or confirmed_at < it.at)
            for column, it in self._changes.get(figure.table, {}).items()
        )
