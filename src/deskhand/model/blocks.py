"""A block of cells as a caller gives it: rows of text with tabs or commas between the cells."""

import csv
import io
import re

from deskhand.model.errors import DeskhandError, check_size

MOST_CELLS = 1_000_000
_LONGEST_CELL = 1 << 20
_NAMED_DELIMITER = re.compile(r"sep=(.)\r?\n", re.IGNORECASE)


def parse_block(text: str, *, is_csv: bool) -> list[list[str]]:
    """All rows are as long. An empty line is a row of empty cells, and is dropped at the end."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    text = text.removeprefix("\ufeff")
    rows = _of_csv(text) if is_csv else _of_tabs(text)
    rows = [row if len(row) > 1 or "".join(row).strip() else [] for row in rows]
    # What a saved file has around its data would empty cells that the caller never thought of.
    while rows and (not rows[-1] or (is_csv and not any(rows[-1]))):
        rows.pop()
    while is_csv and rows and all(len(row) > 1 and not row[-1] for row in rows if row):
        rows = [row[:-1] for row in rows]
    if not rows:
        raise DeskhandError("usage", "there are no cells in it", "give a line for each row")
    first, width = next(((at, len(it)) for at, it in enumerate(rows, 1) if it), (1, 1))
    check_size("the block", width * len(rows), MOST_CELLS, "cells")
    for number, row in enumerate(rows, 1):
        if row and len(row) != width:
            message = f"row {number} has {len(row)} cells, but row {first} has {width}"
            hint = "give every row as many, and remove any title above them; nothing was written"
            raise DeskhandError("usage", message, hint)
    return [[cell.replace("\r\n", "\n") for cell in row] or [""] * width for row in rows]


def is_csv_name(path: str) -> bool:
    return path.lower().endswith(".csv")


def _read(text: str, delimiter: str) -> list[list[str]]:
    first, file = text.partition("\n")[0], io.StringIO(text, newline="")
    spaced = delimiter != "\t" and 0 < first.count(delimiter) == first.count(delimiter + " ")
    return list(csv.reader(file, delimiter=delimiter, skipinitialspace=spaced, strict=True))


def _of_tabs(text: str) -> list[list[str]]:
    """Spreadsheets quote a cell that has a line break. Other quotes are part of the text."""
    try:
        return _read(text, "\t")
    except csv.Error:
        return [line.split("\t") if line else [] for line in re.split(r"\r?\n", text)]


def _of_csv(text: str) -> list[list[str]]:
    """Where numbers have a decimal comma, files have semicolons."""
    named = _NAMED_DELIMITER.match(text)
    readings, failure = [], ""
    for delimiter in named[1] if named else "\t;,":
        try:
            readings.append(_read(text[named.end() if named else 0 :], delimiter))
        except csv.Error as error:
            failure = str(error)
    widths = [{len(row) for row in rows if row} or {0} for rows in readings]
    even = (
        rows for rows, sizes in zip(readings, widths, strict=True) if len(sizes) == 1 < min(sizes)
    )
    if chosen := next(even, None):
        return chosen
    if failure and all(sizes <= {0, 1} for sizes in widths):
        raise DeskhandError("usage", f"it is not CSV: {failure}", "close each quote that is opened")
    return max(zip(readings, widths, strict=True), key=lambda it: max(it[1]))[0]
