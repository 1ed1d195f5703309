"""The order in which windows came, on systems that list them only from front to back."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from deskhand.model.native import Frame

# The system refuses to raise or focus a window only by doing nothing for this long.
REFUSAL_TIME = 1.5


class WindowOrder:
    def __init__(self) -> None:
        self._shown: list[int] = []
        self._showings: dict[int, int] = {}

    def sort(self, front_to_back: Sequence[Frame], existing: Collection[int]) -> list[Frame]:
        """`existing` has the ids of hidden windows too, which an app may show again."""
        by_id = {frame.id: frame for frame in reversed(front_to_back)}
        for id in set(self._shown) - by_id.keys():
            self._showings[id] = self._showings.get(id, 0) + 1
        self._showings = {id: count for id, count in self._showings.items() if id in existing}
        self._shown = [id for id in dict.fromkeys([*self._shown, *by_id]) if id in by_id]
        return [replace(by_id[id], showing=self._showings.get(id, 0)) for id in self._shown]
