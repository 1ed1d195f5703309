"""Which cells of GTK 3's tables tell of rows that are no longer in their place.

A cell takes its text when it is first asked for, and again only when its own row is edited. When
rows are sorted or moved it stays where it was, with the old text, and no call renews it.
"""

import time
from collections.abc import Iterable, Sequence

from deskhand.backends.linux.atspi.link.protocol import Ref

# A file is renamed so long after its dialog has closed, at most.
_RENAMING = 3.0


def number_of(ref: Ref) -> int | None:
    """The numbers in objects' paths only ever rise."""
    return int(end) if (end := ref[1].rpartition("/")[2]).isdecimal() else None


class Reorders:
    def __init__(self) -> None:
        # By table, the number of the last cell that it has made.
        self.newest: dict[Ref, int] = {}
        self._outdated: dict[Ref, int] = {}
        self.moved_at: dict[Ref, float] = {}
        # The cells that have been edited since any rows last moved.
        self._renewed: set[Ref] = set()
        # Those that send no event when their rows change places.
        self.silent: set[Ref] = set()
        # Those that send one whenever anything changes. They are believed once they are sorted.
        self.noisy: set[Ref] = set()
        self._sorted: set[Ref] = set()
        # Of the silent ones: how many rows each had when it was last read, and which were selected.
        self._selections: dict[Ref, tuple[int, Sequence[int]]] = {}
        self._watched_until: dict[Ref, float] = {}

    def note(self, table: Ref) -> None:
        """Its rows have just changed places."""
        if table in self.newest and (table not in self.noisy or table in self._sorted):
            self._outdated[table], self.moved_at[table] = self.newest[table], time.monotonic()
            self._renewed.clear()

    def renew(self, cells: Iterable[Ref]) -> None:
        self._renewed.update(cells)

    def note_header(self, table: Ref) -> None:
        """One of its headers has been clicked."""
        self._sorted.add(table)
        if table in self.noisy:
            self.note(table)

    def suspect(self) -> None:
        for table in self.silent:
            self.note(table)

    def watch_selections(self) -> None:
        """A dialog has been used, which may have renamed what is selected."""
        self._watched_until = dict.fromkeys(self.silent, time.monotonic() + _RENAMING)

    def note_selection(self, table: Ref, rows: int, selected: Sequence[int]) -> None:
        """A row takes its selection along when it moves. Several may swap theirs unseen."""
        had, was = self._selections.get(table, (rows, selected))
        self._selections[table] = rows, selected
        if table in self._watched_until:
            if len(was) > 1 or (was and had == rows and was != selected):
                self.note(table)
            if time.monotonic() > self._watched_until[table]:
                del self._watched_until[table]

    def note_row(self, table: Ref) -> None:
        """One of its rows has been used, so a selection that moves now says nothing."""
        self._watched_until.pop(table, None)

    def outdated_among(self, table: Ref, cells: Iterable[Ref]) -> set[Ref]:
        """Of those that the table has just given."""
        numbers = {it: number for it in cells if (number := number_of(it))}
        if numbers:
            self.newest[table] = max(self.newest.get(table, 0), *numbers.values())
        last = self._outdated.get(table, 0)
        return {it for it, number in numbers.items() if number <= last} - self._renewed
