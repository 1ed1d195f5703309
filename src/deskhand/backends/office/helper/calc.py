"""Reading a spreadsheet, and moving about in it. An area is [top, left, bottom, right]."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from deskhand.backends.office.helper import calc_looks, calc_remarks, formats
from deskhand.backends.office.helper.common import RefusalError, Remote, each, reporting
from deskhand.backends.office.helper.windows import Window

Corners = Sequence[int]
# Numbers, dates, text and formulas.
CONTENTS = 1 | 2 | 4 | 16
# Those of drawings and of controls. The others hold backgrounds and comments.
_LAYERS_ON_TOP = (0, 3)
_MOST_BY_HAND = 200
_MOST_LISTED = 20
_NEAR_ROWS = 100
_CELLS_AT_ONCE = 50_000
_ALIGNMENTS = {"LEFT": "left", "RIGHT": "right", "CENTER": "center", "BLOCK": "justify"}
_OF_CELLS = {
    **formats.OF_TEXT,
    "background": ("CellBackColor", formats.colour),
    "align": ("HoriJustify", lambda it: _ALIGNMENTS.get(it.value)),
    "style": ("CellStyle", str),
}
# A text, a sheet's name and an array are passed over.
_SEPARATORS = re.compile(r"""("[^"]*"|'[^']*'|\{[^}]*\})|[,;]""")


class Calc:
    def __init__(self, window: Window) -> None:
        self.window, self.controller, self.document = window, window.controller, window.document

    def sheet(self, name: str | None) -> Remote:
        if name is None:
            return self.controller.ActiveSheet
        sheets = self.window.kept("Sheets")
        if not sheets.hasByName(name):
            there = ", ".join(f'"{it}"' for it in sheets.ElementNames)
            message = f'there is no sheet "{name}"; there are {there}'
            raise RefusalError("not_found", message, "give one of those names")
        return sheets.getByName(name)

    def range(self, sheet: Remote, area: Corners) -> Remote:
        top, left, bottom, right = area
        last = sheet.RangeAddress
        if bottom > last.EndRow or right > last.EndColumn:
            message = f"a sheet has {last.EndRow + 1:,} rows and {last.EndColumn + 1:,} columns"
            raise RefusalError("not_found", message, "name cells within those")
        return sheet.getCellRangeByPosition(left, top, right, bottom)

    def view(self) -> dict[str, Any]:
        sheet = self.controller.ActiveSheet
        used, cells = self._used(sheet), []
        panes = [corners(it.VisibleRange) for it in each(self.controller)]
        for pane in panes:
            if used and (filled := overlap(pane, used)):
                cells += self._cells_that_show(sheet, filled)
        # The sheets' own entries follow three of the whole view's.
        own = self.controller.ViewData.split(";")[3 + sheet.RangeAddress.Sheet]
        column, row = map(int, re.split("[/+]", own)[:2])
        chosen = self.controller.Selection
        if hasattr(chosen, "RangeAddresses"):
            selected = list(map(corners, chosen.RangeAddresses))
        else:
            selected = [corners(chosen.RangeAddress)] if hasattr(chosen, "RangeAddress") else []
        return {
            "sheet": sheet.Name,
            "names": self.window.kept("Sheets").ElementNames,
            "used": used,
            "panes": panes,
            "active": (row, column),
            "selected": selected,
            "cells": cells,
        }

    def used(self, sheet: str | None) -> Corners | None:
        return self._used(self.sheet(sheet))

    def filled(self, sheet: str) -> list[Corners]:
        return _filled(self.sheet(sheet))

    def read(
        self, sheet: str | None, area: Corners, formulas: bool, marked: bool
    ) -> list[list[str]]:
        table = self.sheet(sheet)
        cells = self.range(table, area)
        rows = self._shown(table, area)
        if marked and not formulas:
            calc_looks.add_marks(rows, cells)
        if not formulas:
            return rows
        for found in each(cells.queryContentCells(16)):
            if not (table.isProtected() and _hides_formulas(found)):
                top, left, _, _ = corners(found.RangeAddress)
                for down, texts in enumerate(self._formulas(found), top - area[0]):
                    rows[down][left - area[1] : left - area[1] + len(texts)] = texts
        return rows

    def entered(self, sheet: str | None, area: Corners) -> list[list[str]]:
        table, rows = self.sheet(sheet), []
        for piece in reporting(pieces(area)):
            cells = self.range(table, piece)
            for texts, values in zip(cells.FormulaArray, cells.DataArray):
                rows.append(list(map(_as_entered, texts, values)))
        return rows

    def cell(self, sheet: str | None, area: Corners) -> dict[str, Any]:
        table = self.sheet(sheet)
        first = self.range(table, area).getCellByPosition(0, 0)
        calc_looks.add_signs([texts := [first.String]], first.DataArray)
        return {"sheet": table.Name, "text": texts[0]}

    def filtered(self, sheet: str | None, area: Corners) -> int:
        """Rows that were hidden by hand count too, where they adjoin such rows."""
        table, (first, _, last, _) = self.sheet(sheet), area
        whole = self.range(table, (first, 0, last, table.RangeAddress.EndColumn))
        shown = {(it.StartRow, it.EndRow + 1) for it in whole.queryVisibleCells().RangeAddresses}
        runs, below = [], first
        for top, end in [*sorted(shown), (last + 1, 0)]:
            runs += [range(below, top)] * (top > below)
            below = max(below, end)
        rows = table.Rows

        def is_filtered(run: range) -> bool:
            return any(rows.getByIndex(it).IsFiltered for it in (run[0], run[-1]))

        # Nobody hides so many by hand.
        return sum(len(it) for it in runs if len(runs) > _MOST_BY_HAND or is_filtered(it))

    def visible(self, sheet: str | None, area: Corners) -> list[Corners]:
        return _visible(self.range(self.sheet(sheet), area))

    def named(self, name: str) -> dict[str, Any]:
        """A range by a name that it has on the current sheet, or in the whole document."""
        there: list[str] = []
        for names in (self.controller.ActiveSheet.NamedRanges, self.document.NamedRanges):
            if names.hasByName(name) and (cells := names.getByName(name).ReferredCells):
                return {"sheet": cells.Spreadsheet.Name, "area": corners(cells.RangeAddress)}
            there += names.ElementNames
        known = ", ".join(f'"{it}"' for it in there[:_MOST_LISTED])
        message = f'"{name}" is no cell, and names no range' + f"; the names are {known}" * bool(
            known
        )
        raise RefusalError("not_found", message, 'write an address, such as B2 or "My sheet.B2"')

    def remarks(self, sheet: str) -> list[tuple[int, int, str, str]]:
        return calc_remarks.on(self.sheet(sheet))

    def is_covered(self, sheet: str | None, area: Corners) -> bool:
        """Whether a chart or a drawing lies over the middle of the first cell."""
        table = self.sheet(sheet)
        cell = self.range(table, area).getCellByPosition(0, 0)
        at, size = cell.Position, cell.Size
        x, y = at.X + size.Width // 2, at.Y + size.Height // 2
        for shape in each(table.DrawPage):
            at, size = shape.Position, shape.Size
            if at.X <= x < at.X + size.Width and at.Y <= y < at.Y + size.Height:
                if shape.LayerID in _LAYERS_ON_TOP:
                    return True
        return False

    def has_list(self, sheet: str | None, area: Corners) -> bool:
        return bool(self.range(self.sheet(sheet), area).Validation.Type.value == "LIST")

    def format(self, sheet: str | None, area: Corners | None) -> dict[str, object]:
        cells = self.range(self.sheet(sheet), area) if area else self.controller.Selection
        if not hasattr(cells, "getPropertyState"):
            return {}
        # What a condition makes of a cell is not told.
        is_conditional = (rules := getattr(cells, "ConditionalFormat", None)) and rules.Count
        return formats.of(cells, {"style": _OF_CELLS["style"]} if is_conditional else _OF_CELLS)

    def select(self, sheet: str | None, area: Corners, focus: bool) -> bool:
        table = self._shown_sheet(sheet)
        cells = self.range(table, area)
        is_one = area[:2] == area[2:]
        is_taken = self.controller.select(cells.getCellByPosition(0, 0) if is_one else cells)
        if is_one:
            # This leaves the cursor there, and nothing marked, as a click does.
            self.controller.select(
                self.document.createInstance("com.sun.star.sheet.SheetCellRanges")
            )
        if focus:
            self.window.frame.ComponentWindow.setFocus()
        return bool(is_taken)

    def reveal(self, sheet: str | None, area: Corners) -> bool:
        self.controller.ActiveSheet = self._shown_sheet(sheet)
        pane = self.controller.getByIndex(self.controller.Count - 1)
        top, left, bottom, right = corners(pane.VisibleRange)
        # The frozen rows and columns are in the first pane, and no other can scroll to them.
        fixed = corners(self.controller.getByIndex(0).VisibleRange)
        rows, columns = (fixed[2] + 1) * (fixed[0] != top), (fixed[3] + 1) * (fixed[1] != left)
        if not self.controller.hasFrozenPanes():
            rows = columns = 0
        if not top <= area[0] <= bottom:
            pane.FirstVisibleRow = max(area[0] - (bottom - top) // 2, rows)
        if not left <= area[1] <= right and area[1] >= columns:
            pane.FirstVisibleColumn = max(area[1] - 1, columns)
        return True

    def _cells_that_show(self, sheet: Remote, area: Corners) -> list[tuple[int, int, str]]:
        """A filter cuts them into many blocks, and those that are near each other share a call."""
        blocks = sorted(_visible(self.range(sheet, area)), key=tuple)
        groups: list[list[Corners]] = []
        for block in blocks:
            if not groups or block[0] - groups[-1][-1][2] > _NEAR_ROWS:
                groups.append([])
            groups[-1].append(block)
        cells = []
        for group in groups:
            top, left, _, _ = whole = _around(group)
            rows = self._shown(sheet, whole)
            cells += [(y, x, text) for y, x in places(group) if (text := rows[y - top][x - left])]
        return cells

    def _shown_sheet(self, name: str | None) -> Remote:
        if not (table := self.sheet(name)).IsVisible:
            raise RefusalError(
                "covered", "that sheet is hidden", 'deskhand menu "Sheet > Show Sheet"'
            )
        return table

    def _used(self, sheet: Remote) -> Corners | None:
        return _around(found) if (found := _filled(sheet)) else None

    def _shown(self, sheet: Remote, area: Corners) -> list[list[str]]:
        """Only a chart's source gives the strings of many cells in one call, column by column."""
        provider = self.window.kept("provider", lambda: _chart_source(self.document))
        rows: list[list[str]] = []
        for piece in reporting(pieces(area)):
            cells, height = self.range(sheet, piece), piece[2] - piece[0] + 1
            name, _, _ = cells.AbsoluteName.rpartition(".")
            first, _, last = cells.AbsoluteName[len(name) + 1 :].partition(":")
            address = provider.convertRangeFromXML(f"{name}.{first}:{name}.{last or first}")
            texts = provider.createDataSequenceByRangeRepresentation(address).getTextualData()
            if len(texts) != height * (width := piece[3] - piece[1] + 1):
                # It cuts off what is empty, if the range reaches the sheet's edge.
                each_cell = ((x, y) for x in range(width) for y in reporting(range(height)))
                texts = [cells.getCellByPosition(*it).String for it in each_cell]
            rows += (list(texts[down::height]) for down in range(height))
            calc_looks.add_signs(rows[-height:], cells.DataArray)
        return rows

    def _formulas(self, cells: Remote) -> list[list[str]]:
        """In English, with the app's own separator between arguments."""
        rows = [list(row) for row in cells.FormulaArray]
        placed = ((x, y, it) for y, row in enumerate(rows) for x, it in enumerate(row))
        probe = next((it for it in placed if with_separator(it[2], ",") != it[2]), None)
        if probe and cells.getCellByPosition(*probe[:2]).FormulaLocal == with_separator(
            probe[2], ","
        ):
            return [[with_separator(it, ",") for it in row] for row in rows]
        return rows


def _chart_source(document: Remote) -> Remote:
    provider = document.createInstance("com.sun.star.chart2.data.DataProvider")
    provider.IncludeHiddenCells = True
    return provider


def with_separator(formula: str, separator: str) -> str:
    return _SEPARATORS.sub(lambda it: it[1] or separator, formula)


def corners(address: Remote) -> Corners:
    return address.StartRow, address.StartColumn, address.EndRow, address.EndColumn


def overlap(first: Corners, second: Corners) -> Corners | None:
    both = [*map(max, first[:2], second[:2]), *map(min, first[2:], second[2:])]
    return both if both[0] <= both[2] and both[1] <= both[3] else None


def pieces(area: Corners) -> list[Corners]:
    """Of whole rows, each small enough to be answered soon."""
    top, left, bottom, right = area
    step = max(_CELLS_AT_ONCE // (right - left + 1), 1)
    return [(it, left, min(it + step - 1, bottom), right) for it in range(top, bottom + 1, step)]


def places(areas: list[Corners]) -> Iterator[tuple[int, int]]:
    for top, left, bottom, right in areas:
        yield from ((y, x) for y in range(top, bottom + 1) for x in range(left, right + 1))


def _around(areas: list[Corners]) -> Corners:
    tops, lefts, bottoms, rights = zip(*areas)
    return min(tops), min(lefts), max(bottoms), max(rights)


def _visible(cells: Remote) -> list[Corners]:
    return list(map(corners, cells.queryVisibleCells().RangeAddresses))


def _filled(sheet: Remote) -> list[Corners]:
    return list(map(corners, sheet.queryContentCells(CONTENTS).RangeAddresses))


def _as_entered(text: str, value: object) -> str:
    is_text = isinstance(value, str) and text in (value, f"'{value}") and value
    return f"'{value}" if is_text else text


def _hides_formulas(cells: Remote) -> bool:
    protections = (it.CellProtection for it in each(cells.UniqueCellFormatRanges))
    return any(it.IsFormulaHidden or it.IsHidden for it in protections)
