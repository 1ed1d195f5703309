"""The text of a part of a Writer document, and how far into it a point lies."""

from __future__ import annotations

import contextlib

from deskhand.backends.office.helper.common import Remote, UnoError, each, reporting


def string_of(text: Remote) -> str:
    return _leading_tables(text) + str(text.String)


def rows_of(table: Remote) -> list[list[str]] | None:
    """In one call, which works only where no cell is merged, or has been taken for a number."""
    with contextlib.suppress(UnoError):
        rows = table.DataArray
        is_whole = sum(map(len, rows)) == len(table.CellNames)
        if is_whole and all(isinstance(cell, str) for row in rows for cell in row):
            return [list(row) for row in rows]
    return None


def texts_of(table: Remote, string: str) -> list[str]:
    """In the order of their names. The quick ways miss a table that a cell begins with."""
    rows = rows_of(table) or [
        [str(table.getCellByName(it).String) for it in reporting(table.CellNames)]
    ]
    quick = [it for row in rows for it in row]
    return quick if "\n".join(["", *quick, ""]) in f"\n{string}\n" else _cells(table)


def offset_of(
    document: Remote, text: Remote, string: str, point: Remote, known: dict[str, list[str]]
) -> int | None:
    """None if the point is in another text. `known` has the cells of the tables read so far."""
    with contextlib.suppress(UnoError):
        cursor = point.Text.createTextCursorByRange(point)
        if (table := cursor.TextTable) is None:
            # Some kinds of text raise for a point that is not theirs, and some give nothing.
            if (cursor := text.createTextCursorByRange(point)) is None:
                return None
            cursor.gotoStart(True)
            return len(_leading_tables(text)) + len(cursor.String)
        if (name := table.Name) not in known:
            known[name] = texts_of(table, string)
        cell, cells = cursor.Cell, known[name]
        at = table.CellNames.index(cell.CellName)
        start = _start_of(document, table, "\n".join(cells), string)
        inside = cell.createTextCursorByRange(point)
        inside.gotoStart(True)
        if start is not None:
            return start + sum(len(it) + 1 for it in cells[:at]) + len(inside.String)
    return None


def _leading_tables(text: Remote) -> str:
    """A text's own string, and its cursors, begin after these."""
    cells: list[str] = []
    for block in text.createEnumeration():
        if not hasattr(block, "CellNames"):
            break
        cells += _cells(block)
    return "".join(cell + "\n" for cell in cells)


def _cells(table: Remote) -> list[str]:
    return [_string_of_cell(table.getCellByName(name)) for name in reporting(table.CellNames)]


def _string_of_cell(cell: Remote) -> str:
    """One that begins with a table gives the first cell of that as its own string."""
    if not _leading_tables(cell):
        return str(cell.String)
    blocks = (
        _cells(it) if hasattr(it, "CellNames") else [it.String] for it in cell.createEnumeration()
    )
    return "\n".join(line for block in blocks for line in block)


def _start_of(document: Remote, table: Remote, run: str, string: str) -> int | None:
    """No cursor reaches from outside a table into it, so it is found by what it holds."""
    padded, run, starts = f"\n{string}\n", f"\n{run}\n", []
    at = padded.find(run)
    while at >= 0:
        starts.append(at)
        at = padded.find(run, at + len(run) - 1)
    if len(starts) < 2:
        return next(iter(starts), None)
    twins = [it for it in each(document.TextTables) if "\n".join(_cells(it)) == run[1:-1]]
    if len(twins) != len(starts):
        return None
    order = document.Text.compareRegionStarts
    return starts[int(sum(order(it.Anchor, table.Anchor) > 0 for it in twins))]
