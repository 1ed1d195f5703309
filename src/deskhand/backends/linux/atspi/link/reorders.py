"""Which cells of a GTK 3 table tell of rows that are no longer in their place.

Cells follow their rows when a model says that those have moved. Thunar's list of files does not say
so. Its cells stay where they were, with their old text, and no call renews them.
"""

import time
from collections.abc import Iterable, Sequence

from deskhand.backends.linux.atspi.link.protocol import Ref

# A file is renamed so long after its dialog has closed, at most.
_RENAMING = 3.0


def number_of(ref: Ref) -> int:
    """The numbers in objects' paths only ever rise."""
    return int(end) if (end := ref[1].rpartition("/")[2]).isdecimal() else 0


class Reorders:
    def __init__(self) -> None:
        # By table, the number of the last cell that it has made.
        self.newest: dict[Ref, int] = {}
        self._outdated: dict[Ref, int] = {}
        # The tables that send no event when their rows change places.
        self.silent: set[Ref] = set()
        # Of those: how many rows each had when it was last read, and which were selected.
        self._selections: dict[Ref, tuple[int, Sequence[int]]] = {}
        self._watched_until: dict[Ref, float] = {}

    def suspect(self) -> None:
        for table in self.silent:
            self._note_move(table)

    def watch_selections(self) -> None:
        """A dialog has been used, which may have renamed what is selected."""
        self._watched_until = dict.fromkeys(self.silent, time.monotonic() + _RENAMING)

    def note_selection(self, table: Ref, rows: int, selected: Sequence[int]) -> None:
        """A row takes its selection along when it moves. Several may swap theirs unseen."""
        had, was = self._selections.get(table, (rows, selected))
        self._selections[table] = rows, selected
        if table in self._watched_until:
            if len(was) > 1 or (was and had == rows and was != selected):
                self._note_move(table)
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
        return {it for it, number in numbers.items() if number <= self._outdated.get(table, 0)}

    def _note_move(self, table: Ref) -> None:
        if table in self.newest:
            self._outdated[table] = self.newest[table]
