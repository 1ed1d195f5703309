"""Spreadsheet addresses."""

import re

from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,7})")


def parse_cell(text: str) -> tuple[int, int]:
    """The row and column, from 0, of `B2`."""
    match = _ADDRESS.fullmatch(text.strip().upper())
    if not match:
        raise DeskhandError(
            "usage", f"{quote(text, 40)} is not a cell", "write a column and a row, such as B2"
        )
    column = 0
    for letter in match[1]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]) - 1, column - 1


def parse_range(text: str) -> tuple[range, range]:
    """The rows and columns of `A1:C20`."""
    first, _, last = text.partition(":")
    rows, columns = zip(parse_cell(first), parse_cell(last or first), strict=True)
    return range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"
