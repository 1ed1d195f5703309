"""The text of a part of a Writer document, and how far into it a point lies."""

from __future__ import annotations

import contextlib
import re
from itertools import islice

from deskhand.backends.office.helper.common import Remote, UnoError, each, reporting


def string_of(text: Remote) -> str:
    return _leading_tables(text) + str(text.String)


def rows_of(table: Remote) -> list[list[str]] | None:
    """In one call, which works only where no cell is merged, or has been taken for a number."""
    rows = _values(table)
    return rows if rows and all(isinstance(cell, str) for row in rows for cell in row) else None


def _values(table: Remote) -> list[list[Remote]] | None:
    with contextlib.suppress(UnoError):
        rows = list(map(list, table.DataArray))
        if sum(map(len, rows)) == len(table.CellNames):
            return rows
    return None


def texts_of(table: Remote, string: str) -> list[str]:
    """In the order of their names. The quick ways miss a table that a cell begins with."""
    quick = _from_lines(table, string) or [
        str(table.getCellByName(it).String) for it in reporting(table.CellNames)
    ]
    return quick if "\n".join(["", *quick, ""]) in f"\n{string}\n" else _cells(table)


def _from_lines(table: Remote, string: str) -> list[str] | None:
    """One call gives all texts, but numbers unformatted. Those are taken from the lines around."""
    values = [it for row in _values(table) or () for it in row]
    if all(isinstance(it, str) for it in values):
        return values
    wanted = [line for it in values for line in (it.split("\n") if isinstance(it, str) else [None])]
    known = [(at, it) for at, it in enumerate(wanted) if it is not None]
    lines = string.split("\n")
    starts = (
        start
        for start in range(len(lines) - len(wanted) + 1)
        if all(lines[start + at] == it for at, it in known)
    )
    if len(found := list(islice(starts, 2))) != 1:
        return None
    texts, at = [], found[0]
    for value in values:
        texts.append(value if isinstance(value, str) else lines[at])
        at += texts[-1].count("\n") + 1
    return texts


def offset_of(
    document: Remote, text: Remote, string: str, point: Remote, known: dict[str, list[str]]
) -> int | None:
    """None if the point is in another text. `known` has the cells of the tables read so far."""
    with contextlib.suppress(UnoError):
        cursor = point.Text.createTextCursorByRange(point)
        if not hasattr(cursor, "TextTable"):
            # So it is at the end of a selection of all of a document that begins with a table.
            return None
        if (table := cursor.TextTable) is None:
            # Some kinds of text raise for a point that is not theirs, and some give nothing.
            if (cursor := text.createTextCursorByRange(point)) is None:
                return None
            return len(_leading_tables(text)) + _length_before(cursor)
        if (name := table.Name) not in known:
            known[name] = texts_of(table, string)
        cell, cells = cursor.Cell, known[name]
        at = table.CellNames.index(cell.CellName)
        start = _start_of(document, table, "\n".join(cells), string)
        inside = _length_before(cell.createTextCursorByRange(point))
        if start is not None:
            return start + sum(len(it) + 1 for it in cells[:at]) + inside
        if (start := _start_among_covered(cells, at, string)) is not None:
            return start + inside
    return None


def _length_before(cursor: Remote) -> int:
    # A range that ends where a paragraph begins with a field has that field's words too.
    is_at_start = cursor.isStartOfParagraph()
    cursor.gotoStart(True)
    return str(cursor.String).rfind("\n") + 1 if is_at_start else len(cursor.String)


def _start_among_covered(cells: list[str], at: int, string: str) -> int | None:
    """A cell that one above it covers has no name, and yet is an empty line of the string."""
    filled = [re.escape(it).join("()") if n == at else re.escape(it) for n, it in enumerate(cells)]
    pattern = "(?m)^" + "\n+".join(filter(None, filled)) + "$"
    found = list(islice(re.finditer(pattern, string), 2)) if cells[at] else []
    return found[0].start(1) if len(found) == 1 else None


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


def all_of(text: Remote) -> Remote:
    """A cursor over it. None if it has only tables, since to ask for one then crashes the app."""
    if all(hasattr(block, "CellNames") for block in text.createEnumeration()):
        return None
    cursor = text.createTextCursor()
    cursor.gotoEnd(True)
    return cursor


def spans_of(cells: list[str], string: str, at: int) -> list[tuple[int, int]]:
    """From where the first begins. Empty if they are not all where they should be."""
    spans = []
    for cell in cells:
        # A cell that one above it covers is an empty line.
        while cell and not string.startswith(cell, at) and string.startswith("\n", at):
            at += 1
        if not string.startswith(cell, at):
            return []
        spans.append((at, at + len(cell)))
        at += len(cell) + 1
    return spans
