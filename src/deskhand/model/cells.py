"""Spreadsheet addresses."""

import re
from typing import NamedTuple

from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,7})")
_NAME = re.compile(r"[^\W\d]\w*")
_LIKE_ADDRESS = re.compile(r"[A-Za-z]{1,3}[0-9]+|[A-Za-z]{1,2}")
_ON_SHEET = re.compile(r"(.+)[.!]([^.!]+)", re.S)


class Area(NamedTuple):
    """Cells, counted from 0. With no sheet, they are on the current one."""

    rows: range
    columns: range
    sheet: str | None = None

    @classmethod
    def between(cls, top: int, left: int, bottom: int, right: int, sheet: str | None) -> "Area":
        return cls(range(top, bottom + 1), range(left, right + 1), sheet)

    @property
    def size(self) -> int:
        return len(self.rows) * len(self.columns)

    @property
    def corners(self) -> tuple[int, int, int, int]:
        return self.rows[0], self.columns[0], self.rows[-1], self.columns[-1]

    @property
    def name(self) -> str:
        """Without its sheet."""
        first, last = cell_name(*self.corners[:2]), cell_name(*self.corners[2:])
        return first if self.size == 1 else f"{first}:{last}"

    def overlap(self, other: "Area") -> "Area | None":
        rows, columns = (
            range(max(ours.start, theirs.start), min(ours.stop, theirs.stop))
            for ours, theirs in ((self.rows, other.rows), (self.columns, other.columns))
        )
        return Area(rows, columns, self.sheet) if rows and columns else None


def enclosing(areas: list[Area]) -> Area:
    tops, lefts, bottoms, rights = zip(*(it.corners for it in areas), strict=True)
    return Area.between(min(tops), min(lefts), max(bottoms), max(rights), areas[0].sheet)


def is_range_name(text: str) -> bool:
    """Whether it is a name that a workbook may have given to some cells."""
    return bool(_NAME.fullmatch(text)) and not _LIKE_ADDRESS.fullmatch(text)


def parse_area(text: str) -> Area:
    """`B2`, `A1:C9`, `Notes.B2`, `Notes!A1:C9` or `'It''s here'.B2`."""
    if not (match := _ON_SHEET.fullmatch(text.strip())):
        return Area(*parse_range(text))
    sheet, cells = match[1], match[2]
    if len(sheet) > 2 and sheet.removeprefix("$")[0] == sheet[-1] == "'":
        sheet = sheet.removeprefix("$")[1:-1].replace("''", "'")
    return Area(*parse_range(cells), sheet)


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
