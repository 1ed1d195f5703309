"""Where the cells of a Writer table stand. Their names count only the cells of their own row."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from deskhand.backends.office.helper.common import Remote, reporting
from deskhand.backends.office.helper.texts import Text

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
# Of the 10,000 parts of a table's width.
_ROUNDING = 20
# Each cell takes some milliseconds to read.
_MOST_LAID_OUT = 200


def places(table: Remote) -> list[tuple[int, int]]:
    """The row and column of each of `CellNames`. A merged cell has only its first."""
    named: list[tuple[int, int]] = []
    for name in table.CellNames:
        letters, number = re.findall(r"\D+|\d+", name)[:2]
        index = 0
        for letter in letters:
            index = index * len(_LETTERS) + _LETTERS.index(letter) + 1
        row, column = int(number) - 1, index - 1
        # The pieces of a cell that was split in an old file share their letter and number.
        is_behind = named and named[-1][0] == row and named[-1][1] >= column
        named.append((row, named[-1][1] + 1 if is_behind else column))
    if len(set(Counter(row for row, _ in named).values())) == 1 and _has_one_grid(table):
        return named
    return _by_edges(table, named)


def first_on_page(table: Remote, page: int, page_of: Callable[[Remote], int | None]) -> Remote:
    """The start of its first row on a page, past headings that are repeated there."""
    firsts = {row: name for (row, _), name in [*zip(places(table), table.CellNames)][::-1]}
    names = [firsts[row] for row in sorted(firsts)]
    low, high = 0, len(names) - 1
    while low < high:
        middle = (low + high) // 2
        is_before = (page_of(table.getCellByName(names[middle]).Start) or 0) < page
        low, high = (middle + 1, high) if is_before else (low, middle)
    return table.getCellByName(names[low]).Start


def _has_one_grid(table: Remote) -> bool:
    return table.TableColumnSeparators is not None


def _by_edges(table: Remote, named: list[tuple[int, int]]) -> list[tuple[int, int]]:
    rows, lefts = table.Rows, defaultdict(list)
    for row in reporting(dict.fromkeys(row for row, _ in named)):
        lines = rows.getByIndex(row).TableColumnSeparators or ()
        lefts[row] = [0, *(it.Position for it in lines if it.IsVisible)]
    if any(column >= len(lefts[row]) for row, column in named):
        return named
    edges: list[int] = []
    for edge in sorted({it for row in lefts.values() for it in row}):
        edges += [edge] * (not edges or edge - edges[-1] > _ROUNDING)
    return [(row, bisect_left(edges, lefts[row][column] - _ROUNDING)) for row, column in named]


def tabs_in(text: Text, tables: list[Remote]) -> Iterator[tuple[tuple[int, int], str]]:
    """What is to stand between their cells, for each row to be a line."""
    room = _MOST_LAID_OUT
    for table in reporting(tables):
        if (size := len(table.CellNames)) > room:
            continue
        told, room = text.table(table.Name, True), room - size
        cells = list(zip(told["places"], told["spans"])) if told else []
        for ((row, last), (_, end)), ((below, column), (start, _)) in zip(cells, cells[1:]):
            yield (end, start), "\t" * (column - last) if row == below else "\n" + "\t" * column
