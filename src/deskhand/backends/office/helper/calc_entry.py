"""Writing cells as if each were typed, but with nothing corrected, and as one step of undo."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Sequence
from functools import cache, cached_property, partial

import uno

from deskhand.backends.office.helper import calc_rules, common, connection
from deskhand.backends.office.helper.calc import (
    CONTENTS,
    Calc,
    Corners,
    corners,
    pieces,
    places,
    with_separator,
)
from deskhand.backends.office.helper.calc_rules import Rule, refusal
from deskhand.backends.office.helper.common import Remote, UnoError, each, reporting
from deskhand.backends.office.helper.windows import Window

_TEXT_FORMAT, _DATE = 256, 2
# The first format of each language is its plain one.
_PER_LANGUAGE = 10_000
_MANY = 8
_LONG_RUN = 500
# A text or a sheet's name, which is passed over, or a cell whose row is not fixed.
_ROW = re.compile(r"""("[^"]*"|'[^']*')|((?<![\w])\$?[A-Za-z]{1,3})([0-9]+)(?![\w(.!])""")
_DECIMAL = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
_SHORT_DATE = re.compile(r"[0-9]{1,2}([./-])[0-9]{1,2}\1[1-9][0-9]{3}")
_DIGITS = str.maketrans("023456789", "1" * 9)
# The app's own number for an error in how a formula is written, or in a name.
_NOT_UNDERSTOOD = {*range(501, 512), 525}


class Entry(Calc):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._formatter = window.kept(
            "formatter", lambda: _formatter(window.context, window.document)
        )
        self._shapes: dict[tuple[str, int], bool] = {}
        self._is_date: dict[int, bool] = {}
        # For the cells that take theirs from the dates above them.
        self._date_formats: dict[tuple[int, int], int] = {}

    def write(self, sheet: str | None, area: Corners, texts: list[list[str]]) -> bool:
        table, (top, left, _, _) = self.sheet(sheet), area
        spelt, even = self._prepare(table, area, texts)
        done: set[tuple[int, int]] = set()
        with common.one_undo_step(self.document, "Input"):
            self.range(table, area).clearContents(CONTENTS)
            for piece in reporting(it for part in even for it in pieces(part)):
                columns = slice(piece[1] - left, piece[3] - left + 1)
                rows = [row[columns] for row in spelt[piece[0] - top : piece[2] - top + 1]]
                if any(map(any, rows)) and piece[:2] != piece[2:]:
                    self._write_at_once(table, piece, rows)
                    done.update(places([piece]))
            for row, column in reporting(places([area])):
                if (text := spelt[row - top][column - left]) is None:
                    typed = texts[row - top][column - left]
                    table.getCellByPosition(column, row).FormulaLocal = typed
                elif text and (row, column) not in done:
                    table.getCellByPosition(column, row).Formula = text
            for (row, column), form in reporting(self._date_formats.items()):
                table.getCellByPosition(column, row).NumberFormat = form
            first = table.getCellByPosition(left, top)
            if area[:2] == area[2:] and texts[0][0][:1] == "=" and first.Error in _NOT_UNDERSTOOD:
                # It may be in the language of the app.
                first.FormulaLocal = texts[0][0]
        return True

    def fill_down(self, sheet: str | None, area: Corners, formula: str) -> bool:
        table, (top, left, bottom, right) = self.sheet(sheet), area
        self._prepare(table, area, [[formula] * (right - left + 1)] * (bottom - top + 1))
        with common.one_undo_step(self.document, "Fill"):
            self.write(sheet, [top, left, top, left], [[formula]])
            if not _is_all_shown(self.range(table, area), area):
                self._copy_first(table, area)
                return True
            if right > left:
                _fill(self.range(table, (top, left, top, right)), "TO_RIGHT")
            if bottom > top:
                _fill(self.range(table, area), "TO_BOTTOM")
        return True

    def _copy_first(self, table: Remote, area: Corners) -> None:
        """A fill passes over hidden cells, and leaves formulas above them that never update."""
        top, left, bottom, right = area
        for size, is_down in ((right - left + 1, False), (bottom - top + 1, True)):
            done = 1
            while count := min(done, size - done):
                last = (top + count - 1, right) if is_down else (top, left + count - 1)
                to = (left, top + done) if is_down else (left + done, top)
                source = self.range(table, (top, left, *last))
                table.copyRange(table.getCellByPosition(*to).CellAddress, source.RangeAddress)
                done += count

    def _write_at_once(self, table: Remote, area: Corners, rows: list[list[str | None]]) -> None:
        """Into empty cells that all have one format.

        Undoing `FormulaArray` leaves what it wrote, and can crash the app if it puts anything back.
        So an empty fill goes first, which changes nothing, and whose undoing empties the cells.
        """
        cells = self.range(table, area)
        _fill(cells, "TO_BOTTOM" if len(rows) > 1 else "TO_RIGHT")
        # A long run of like formulas takes quadratic time to enter, and no time to fill down.
        # A fill passes over rows that are filtered out.
        is_long = len(rows) > _LONG_RUN and _is_all_shown(cells, area)
        runs = {at for at, it in enumerate(zip(*rows)) if is_long and _are_copies(it, area[0])}
        cells.FormulaArray = tuple(
            tuple("" if down and at in runs else it or "" for at, it in enumerate(row))
            for down, row in enumerate(rows)
        )
        for at in runs:
            _fill(self.range(table, (area[0], area[1] + at, area[2], area[1] + at)), "TO_BOTTOM")

    def _prepare(
        self, table: Remote, area: Corners, texts: list[list[str]]
    ) -> tuple[list[list[str | None]], list[Corners]]:
        """Checks every cell. Gives the block as the API spells it, and its areas of one format."""
        common.check_editable(self.document)
        cells, (top, left, _, _) = self.range(table, area), area
        calc_rules.check_no_array(self, table, area)
        calc_rules.check_no_pivot(table, area)
        spelt: list[list[str | None]] = [list(row) for row in texts]
        even: list[Corners] = []
        format_above = cache(partial(_format_above, table, top))
        for alike in each(cells.UniqueCellFormatRanges):
            areas = list(map(corners, alike.RangeAddresses))
            if table.isProtected() and alike.CellProtection.IsLocked:
                hint = "unprotect the sheet, or write elsewhere"
                raise refusal(table, areas[0][0], areas[0][1], "read_only", "is protected", hint)
            merge = calc_rules.merge_at(table, *areas[0][:2])
            is_covered = tuple(merge[:2]) != tuple(areas[0][:2])
            if merge[:2] == merge[2:]:
                even += (it for it in areas if (it[2] - it[0] + 1) * (it[3] - it[1] + 1) >= _MANY)
            rule, form = Rule.of(self, table, alike), alike.NumberFormat
            is_text = self.window.kept("NumberFormats").getByKey(form).Type & _TEXT_FORMAT
            for row, column in reporting(places(areas)):
                text = texts[row - top][column - left]
                if text and is_covered:
                    hint = "leave it empty, and put the text in the first cell of the merge"
                    raise refusal(table, row, column, "read_only", "is under a merged cell", hint)
                own = self._spelt(text, form, bool(is_text))
                if _SHORT_DATE.fullmatch(text) and form % _PER_LANGUAGE == 0:
                    if day := self._day_shown_as(text, above := format_above(column)):
                        own, self._date_formats[row, column] = day, above
                spelt[row - top][column - left] = own
                if rule:
                    number = None if own and own[0] in "'=" else self._number(text, form)
                    _check(table, row, column, rule, rule.allows(text, number))
        return spelt, even

    def _spelt(self, text: str, form: int, is_text: bool) -> str | None:
        """None for a date, an amount or the like, which brings a format with it."""
        if not text or text[0] == "'":
            return text
        if is_text or ("\n" in text and text[0] != "="):
            return "'" + text
        if text[0] == "=":
            return with_separator(text, ";") if self._has_decimal_point else text
        if _DECIMAL.fullmatch(text) and ("." not in text or self._has_decimal_point):
            return text
        if _SHORT_DATE.fullmatch(text) and (day := self._day_shown_as(text, form)):
            return day
        shape = text.translate(_DIGITS), form
        # One with ones for digits stands for all of its shape. Without digits, it is TRUE or FALSE.
        if shape not in self._shapes:
            tries = {shape[0], re.sub("1+", "1", shape[0]), text}
            self._shapes[shape] = any(self._number(it, form) is not None for it in tries)
        return None if self._shapes[shape] else "'" + text

    def _day_shown_as(self, text: str, form: int) -> str | None:
        """The app reads a date in the order of its language, whatever the cell's format has."""
        if form not in self._is_date:
            self._is_date[form] = bool(
                self.window.kept("NumberFormats").getByKey(form).Type & _DATE
            )
        first, second, year = _numbers_in(text)
        for month, day in ((first, second), (second, first)) if self._is_date[form] else ():
            number = self._number(f"{year}-{month:02}-{day:02}", 0)
            shown = number and self._formatter.convertNumberToString(form, number)
            if shown and _numbers_in(shown) in ([first, second, it] for it in (year, year % 100)):
                return f"{number:.0f}"
        return None

    @cached_property
    def _has_decimal_point(self) -> bool:
        return self._number("1.5", 0) == 1.5

    def _number(self, text: str, form: int) -> float | None:
        with contextlib.suppress(UnoError):
            return float(self._formatter.convertStringToNumber(form, text))
        return None


def _formatter(context: Remote, document: Remote) -> Remote:
    formatter = connection.service(context, "util.NumberFormatter")
    formatter.attachNumberFormatsSupplier(document)
    return formatter


def _format_above(table: Remote, row: int, column: int) -> int:
    """Of the nearest filled cell. A new row's date is meant as the column's others are written."""
    above = table.getCellRangeByPosition(column, 0, column, row - 1) if row else None
    filled = above.queryContentCells(CONTENTS).RangeAddresses if above else ()
    last = max((it.EndRow for it in filled), default=None)
    return 0 if last is None else int(table.getCellByPosition(column, last).NumberFormat)


def _numbers_in(text: str) -> list[int]:
    return list(map(int, re.findall("[0-9]+", text)))


def _are_copies(formulas: Sequence[str | None], top: int) -> bool:
    def relative(formula: str, row: int) -> str:
        return _ROW.sub(lambda it: it[1] or f"{it[2]}[{int(it[3]) - row}]", formula)

    if not all(it and it[0] == "=" for it in formulas):
        return False
    return len({relative(it or "", row) for row, it in enumerate(formulas, top)}) == 1


def _is_all_shown(cells: Remote, area: Corners) -> bool:
    return list(map(corners, cells.queryVisibleCells().RangeAddresses)) == [tuple(area)]


def _fill(cells: Remote, way: str) -> None:
    cells.fillSeries(
        uno.Enum("com.sun.star.sheet.FillDirection", way),
        uno.Enum("com.sun.star.sheet.FillMode", "SIMPLE"),
        uno.Enum("com.sun.star.sheet.FillDateMode", "FILL_DATE_DAY"),
        0.0,
        0.0,
    )


def _check(table: Remote, row: int, column: int, rule: Rule, is_allowed: bool | None) -> None:
    if is_allowed is None:
        why = "has a rule of validity that only the app itself can check"
        raise refusal(table, row, column, "needs_input", why, "fill that cell with --via input")
    if not is_allowed:
        said = f' ("{rule.message}")' if rule.message else ""
        why = f"does not allow that value, by its rule of validity{said}"
        raise refusal(table, row, column, "usage", why, f"give {rule.wanted}")
