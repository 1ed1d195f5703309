"""Writing cells as if each were typed, but with nothing corrected, and as one step of undo."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from functools import cached_property

import uno

from deskhand.backends.office.helper import calc_rules, common, connection
from deskhand.backends.office.helper.calc import (
    Calc,
    Corners,
    corners,
    pieces,
    with_separator,
)
from deskhand.backends.office.helper.calc_rules import Rule, refusal
from deskhand.backends.office.helper.common import Remote, UnoError, each, reporting
from deskhand.backends.office.helper.windows import Window

_TEXT_FORMAT = 256
_DECIMAL = re.compile(r"-?[0-9]{1,15}(\.[0-9]+)?")
_DIGITS = str.maketrans("023456789", "1" * 9)
# The app's own number for an error in how a formula is written, or in a name.
_NOT_UNDERSTOOD = {*range(501, 512), 525}


class Entry(Calc):
    def __init__(self, window: Window, context: Remote) -> None:
        super().__init__(window)
        self._formatter = window.kept("formatter", lambda: _formatter(context, window.document))
        self._shapes: dict[tuple[str, int], bool] = {}

    def write(self, sheet: str | None, area: Corners, texts: list[list[str]]) -> bool:
        table, (top, left, _, _) = self.sheet(sheet), area
        at_once, one_by_one = self._prepare(table, area, texts)
        with common.one_undo_step(self.document, "Input"):
            # Undo passes over columns that have never held anything, so the last gets something.
            table.getCellByPosition(area[3], top).String = "-"
            for piece in reporting(pieces(area)):
                rows = at_once[piece[0] - top : piece[2] - top + 1]
                self.range(table, piece).FormulaArray = tuple(map(tuple, rows))
            for row, column in reporting(one_by_one):
                table.getCellByPosition(column, row).FormulaLocal = texts[row - top][column - left]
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
            for way, cells in (("TO_RIGHT", (top, left, top, right)), ("TO_BOTTOM", area)):
                if (right > left) if way == "TO_RIGHT" else (bottom > top):
                    self.range(table, cells).fillSeries(
                        uno.Enum("com.sun.star.sheet.FillDirection", way),
                        uno.Enum("com.sun.star.sheet.FillMode", "SIMPLE"),
                        uno.Enum("com.sun.star.sheet.FillDateMode", "FILL_DATE_DAY"),
                        0.0,
                        0.0,
                    )
        return True

    def _prepare(
        self, table: Remote, area: Corners, texts: list[list[str]]
    ) -> tuple[list[list[str]], list[tuple[int, int]]]:
        """Checks every cell. Gives the block in the API's spelling, and the cells with none."""
        common.check_editable(self.document)
        cells, (top, left, _, _) = self.range(table, area), area
        calc_rules.check_no_array(self, table, area)
        at_once, one_by_one = [list(row) for row in texts], []
        for alike in each(cells.UniqueCellFormatRanges):
            places = list(_places(map(corners, alike.RangeAddresses)))
            if table.isProtected() and alike.CellProtection.IsLocked:
                hint = "unprotect the sheet, or write elsewhere"
                raise refusal(table, *min(places), "read_only", "is protected", hint)
            is_covered = bool(calc_rules.covered_cells(table, alike))
            rule, form = Rule.of(self, table, alike), alike.NumberFormat
            is_text = self.window.kept("NumberFormats").getByKey(form).Type & _TEXT_FORMAT
            for row, column in reporting(places):
                text = texts[row - top][column - left]
                if text and is_covered:
                    hint = "leave it empty, and put the text in the first cell of the merge"
                    raise refusal(table, row, column, "read_only", "is under a merged cell", hint)
                spelt = self._spelt(text, form, bool(is_text))
                if rule:
                    number = None if spelt and spelt[0] in "'=" else self._number(text, form)
                    _check(table, row, column, rule, rule.allows(text, number))
                at_once[row - top][column - left] = spelt or ""
                if spelt is None:
                    one_by_one.append((row, column))
        return at_once, one_by_one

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
        shape = text.translate(_DIGITS), form
        # One with ones for digits stands for all of its shape. Without digits, it is TRUE or FALSE.
        if shape not in self._shapes:
            tries = {shape[0], re.sub("1+", "1", shape[0]), text}
            self._shapes[shape] = any(self._number(it, form) is not None for it in tries)
        return None if self._shapes[shape] else "'" + text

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


def _places(areas: Iterator[Corners]) -> Iterator[tuple[int, int]]:
    for top, left, bottom, right in areas:
        yield from ((y, x) for y in range(top, bottom + 1) for x in range(left, right + 1))


def _check(table: Remote, row: int, column: int, rule: Rule, is_allowed: bool | None) -> None:
    if is_allowed is None:
        why = "has a rule of validity that only the app itself can check"
        raise refusal(table, row, column, "needs_input", why, "fill that cell with --via input")
    if not is_allowed:
        said = f' ("{rule.message}")' if rule.message else ""
        why = f"does not allow that value, by its rule of validity{said}"
        raise refusal(table, row, column, "usage", why, "give a value that the rule allows")
