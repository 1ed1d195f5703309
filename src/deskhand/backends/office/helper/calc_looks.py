"""What a cell shows by its looks alone: a sign by its colour, and raised or struck words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from deskhand.backends.office.helper import marks
from deskhand.backends.office.helper.common import Remote, each, reporting
from deskhand.model.marks import OWN_WORDS, struck

_UNSIGNED = re.compile(r"[^\w(−-]*\d[\d.,'’\s]*[^\w)−-]*")
_HAS_RUNS = 512
# A format may show thousands or percentages, and any number of decimals.
_SCALES = [10.0**it for it in range(-6, 12)]


def add_signs(rows: Sequence[list[str]], values: Sequence[Sequence[object]]) -> None:
    """A format may tell a negative number only by showing it in red."""
    for texts, numbers in zip(rows, values):
        for at, value in enumerate(numbers):
            if isinstance(value, float) and value < 0 and _UNSIGNED.fullmatch(texts[at]):
                shown = int(re.sub(r"\D", "", texts[at]))
                if shown and any(abs(shown + value * it) <= 1 for it in _SCALES):
                    texts[at] = f"-{texts[at].strip()}"


def add_marks(rows: list[list[str]], cells: Remote) -> None:
    first = cells.RangeAddress

    def places(ranges: Remote) -> Iterator[tuple[int, int]]:
        for it in ranges.RangeAddresses:
            for y in range(it.StartRow - first.StartRow, it.EndRow - first.StartRow + 1):
                across = range(
                    it.StartColumn - first.StartColumn, it.EndColumn - first.StartColumn + 1
                )
                yield from ((y, x) for x in across if rows[y][x])

    rich = set(places(cells.queryContentCells(_HAS_RUNS)))
    for y, x in reporting(rich):
        rows[y][x] = _marked(cells.getCellByPosition(x, y), rows[y][x])
    if cells.getPropertyState("CharStrikeout").value != "DEFAULT_VALUE" or cells.CharStrikeout:
        for alike in each(cells.UniqueCellFormatRanges):
            for y, x in places(alike) if alike.CharStrikeout in marks.STRIKES else ():
                rows[y][x] = rows[y][x] if (y, x) in rich else struck(rows[y][x])


def _marked(cell: Remote, text: str) -> str:
    for (start, end), mark in reversed(list(marks.in_runs(cell, 0, text))):
        text = text[:start] + mark.replace(OWN_WORDS, text[start:end]) + text[end:]
    return text
