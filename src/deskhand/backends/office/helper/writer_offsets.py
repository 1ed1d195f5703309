"""The text of a part of a Writer document, and how far into it a point lies."""

from __future__ import annotations

import contextlib
import re
from itertools import groupby

from deskhand.backends.office.helper.common import Remote, UnoError, each, reporting


def string_of(text: Remote) -> str:
    return _leading_tables(text) + str(text.String)


def rows_of(table: Remote) -> list[list[str]] | None:
    """In one call, which works only where no cell is merged, or has been taken for a number."""
    with contextlib.suppress(UnoError):
        rows = table.DataArray
        if all(isinstance(cell, str) for row in rows for cell in row):
            return [list(row) for row in rows]
    return None


def names_by_row(table: Remote) -> list[list[str]]:
    """The parts of a cell that has been split are named as in `B2.1.2`."""
    rows = groupby(table.CellNames, lambda name: re.findall(r"\d+", name)[0])
    return [list(names) for _, names in rows]


def texts_by_row(table: Remote) -> list[list[str]]:
    """Without a table that a cell begins with."""
    return rows_of(table) or [
        [str(table.getCellByName(it).String) for it in row]
        for row in reporting(names_by_row(table))
    ]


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
            quick = [it for row in texts_by_row(table) for it in row]
            is_right = "\n".join(["", *quick, ""]) in f"\n{string}\n"
            known[name] = quick if is_right else _cells(table)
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
    return [string_of(table.getCellByName(name)) for name in reporting(table.CellNames)]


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
