"""What Calc's own interface would refuse to enter. Calls go around it, so it is checked here."""

from __future__ import annotations

import contextlib
import operator
import re
from collections.abc import Callable
from typing import Any

from deskhand.backends.office.helper.calc import Calc, Corners, corners, overlap
from deskhand.backends.office.helper.common import RefusalError, Remote, UnoError, each

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "EQUAL": operator.eq,
    "NOT_EQUAL": operator.ne,
    "GREATER": operator.gt,
    "GREATER_EQUAL": operator.ge,
    "LESS": operator.lt,
    "LESS_EQUAL": operator.le,
}
_MOST_LISTED = 30
_CONSTANT = r'"(?:[^"]|"")*"|-?[0-9.]+'
_FIXED = re.compile(r"(?:\$?(.+)\.)?(\$[A-Z]+\$\d+(?::\$[A-Z]+\$\d+)?)")


def refusal(sheet: Remote, row: int, column: int, code: str, why: str, hint: str) -> RefusalError:
    name = sheet.getCellByPosition(column, row).AbsoluteName.rpartition(".")[2].replace("$", "")
    return RefusalError(code, f"{name} {why}; nothing was written", hint)


def merge_at(sheet: Remote, row: int, column: int) -> Corners:
    """The merged area that a cell is part of, or else the cell itself."""
    cursor = sheet.createCursorByRange(sheet.getCellByPosition(column, row))
    cursor.collapseToMergedArea()
    return corners(cursor.RangeAddress)


def check_no_array(calc: Calc, sheet: Remote, area: Corners) -> None:
    for found in calc.range(sheet, area).queryContentCells(16).RangeAddresses:
        for down, row in enumerate(calc.range(sheet, corners(found)).FormulaArray, found.StartRow):
            for across, formula in enumerate(row, found.StartColumn):
                if formula.startswith("{"):
                    hint = "select the whole array, and press delete"
                    why = "is part of an array formula"
                    raise refusal(sheet, down, across, "read_only", why, hint)


def check_no_pivot(sheet: Remote, area: Corners) -> None:
    for pivot in each(sheet.DataPilotTables):
        if shared := overlap(corners(pivot.OutputRange), area):
            hint = 'change its source, and then: deskhand menu "Data > Pivot Table > Refresh"'
            raise refusal(sheet, shared[0], shared[1], "read_only", "is in a pivot table", hint)


class Rule:
    """A cell's validity. `allows` gives None where it cannot be worked out here."""

    def __init__(self, calc: Calc, sheet: Remote, validation: Remote) -> None:
        self._kind, self._operator = validation.Type.value, validation.Operator.value
        self.message = validation.ErrorMessage
        formulas = validation.Formula1, validation.Formula2
        self._first, self._second = (_values(calc, sheet, it) for it in formulas)

    @classmethod
    def of(cls, calc: Calc, sheet: Remote, cells: Remote) -> Rule | None:
        validation = cells.Validation
        is_enforced = validation.ShowErrorMessage and validation.ErrorAlertStyle.value == "STOP"
        return (
            cls(calc, sheet, validation) if is_enforced and validation.Type.value != "ANY" else None
        )

    @property
    def wanted(self) -> str:
        if self._kind != "LIST" or not self._first:
            return "a value that the rule allows"
        listed = [
            f'"{it}"' if isinstance(it, str) else f"{it:.15g}" for it in self._first if it != ""
        ]
        return "one of " + ", ".join(listed[:_MOST_LISTED]) + ", …" * (len(listed) > _MOST_LISTED)

    def allows(self, text: str, number: float | None) -> bool | None:
        if not text:
            return True
        if text.startswith("=") or self._kind == "CUSTOM" or self._first is None:
            return None
        text = text.removeprefix("'")
        if self._kind == "LIST":
            wanted = text.casefold() if number is None else number
            return wanted in (it.casefold() if isinstance(it, str) else it for it in self._first)
        if self._kind == "TEXT_LEN":
            number = len(text)
        if number is None or (self._kind == "WHOLE" and number % 1):
            return False
        bounds = [*self._first, *(self._second or ())]
        if not bounds or not all(isinstance(it, float) for it in bounds):
            return None
        if self._operator in _COMPARISONS:
            return _COMPARISONS[self._operator](number, bounds[0])
        is_between = min(bounds) <= number <= max(bounds)
        return bool(is_between == (self._operator == "BETWEEN")) if len(bounds) == 2 else None


def _values(calc: Calc, sheet: Remote, formula: str) -> list[Any] | None:
    """Of constants, a fixed range or a named one."""
    if re.fullmatch(f"(?:{_CONSTANT})(?:;(?:{_CONSTANT}))*", formula):
        found = re.findall(_CONSTANT, formula)
        return [it[1:-1].replace('""', '"') if it[0] == '"' else float(it) for it in found]
    with contextlib.suppress(UnoError, RefusalError):
        if fixed := _FIXED.fullmatch(formula):
            name = fixed[1] and fixed[1].strip("'").replace("''", "'")
            cells = (calc.sheet(name) if name else sheet).getCellRangeByName(fixed[2])
        else:
            cells = calc.document.NamedRanges.getByName(formula).ReferredCells
        return [it for row in cells.DataArray for it in row] if cells else None
    return None
