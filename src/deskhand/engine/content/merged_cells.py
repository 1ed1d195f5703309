"""Which cell is in each row and column of a table, where cells may be merged."""

from collections.abc import Iterable, Mapping
from itertools import count, filterfalse, product

from deskhand.engine.session.call import Call
from deskhand.model import roles
from deskhand.model.errors import check_size
from deskhand.model.native import Node

# The rows and columns that each cell covers.
Spans = Mapping[Node, tuple[int, int]]

_CELLS = ("cell", "columnheader", "rowheader")
_MOST_PLACES = 2_000_000
# A larger table whose rows all have as many cells is taken to have no merged ones.
_SMALL_TABLE = 500


async def spans_in(call: Call, nodes: Iterable[Node]) -> Spans:
    spans: dict[Node, tuple[int, int]] = {}
    for table in nodes:
        rows = rows_of(table) if table.role == "table" else []
        cells = [cell for row in rows for cell in row if cell.native and not cell.position]
        if cells and (len(cells) <= _SMALL_TABLE or len(set(map(len, rows))) > 1):
            spans.update(zip(cells, await call.of(cells[0]).tables.spans(cells), strict=True))
    return spans


def laid_out(table: Node, spans: Spans) -> list[list[Node | None]]:
    """A merged cell is in each place that it covers, as far as its toolkit tells."""
    rows = rows_of(table)
    columns = sorted({cell.position[1] for row in rows for cell in row if cell.position})
    by_position = {column: index for index, column in enumerate(columns)}
    lines: list[dict[int, Node]] = [{} for _ in rows]
    size = 0
    for number, row in enumerate(rows):
        free = filterfalse(lines[number].__contains__, count())
        for cell in row:
            left = by_position[cell.position[1]] if cell.position else next(free)
            height, width = spans.get(cell, (1, 1))
            below, across = lines[number : number + height], range(left, left + width)
            size += len(below) * len(across)
            check_size("the table", size, _MOST_PLACES, "cells")
            for line, column in product(below, across):
                line.setdefault(column, cell)
    return [[line.get(column) for column in range(max(line) + 1)] for line in lines]


def rows_of(table: Node) -> list[list[Node]]:
    """The cells that have been read. They come from the unpruned tree, which keeps empty ones."""
    rows = []
    pending = list(reversed(table.parts))
    while pending:
        node = pending.pop()
        if node.role in roles.ROWS or node.role in _CELLS:
            rows.append(_cells_of(node) or [node])
        if node.role != "row" and node.role not in _CELLS:
            pending += reversed(node.parts)
    return rows


def _cells_of(row: Node) -> list[Node]:
    cells, pending = [], list(reversed(row.parts))
    while pending:
        node = pending.pop()
        if node.role in _CELLS:
            cells.append(node)
        elif node.role in ("generic", "group"):
            pending += reversed(node.parts)
    return cells
