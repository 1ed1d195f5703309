"""The cells of a spreadsheet as text: a line for each row, which starts with its first address."""

import re
from collections.abc import Sequence
from itertools import groupby

from deskhand.model.cells import cell_name, parse_cell
from deskhand.model.elements import Element, Sheet
from deskhand.model.quoting import quote

_ADDRESS = re.compile(r"[A-Z]{1,3}[1-9][0-9]*")
# No such text can be taken for a part of the line.
_PLAIN = re.compile(r"[\w$€£#(-](?:[\w .,%/()!?&+-]*[\w.%)!?])?")
_LONGEST_CELL = 40
_BUDGET = 2000


def is_cell(it: Element) -> bool:
    return it.role == "cell" and it.value is not None and bool(_ADDRESS.fullmatch(it.name))


def head(sheet: Sheet) -> str:
    names = ",".join(map(quote, sheet.names[:12])) + ",…" * (len(sheet.names) > 12)
    selected = sheet.selected.replace(" ", ",")
    return f" used={sheet.used or 'nothing'} selected={selected} sheets={names}"


def span(cells: Sequence[Element]) -> str:
    rows, columns = zip(*(parse_cell(it.name) for it in cells), strict=True)
    return f"{cell_name(min(rows), min(columns))}:{cell_name(max(rows), max(columns))}"


def lines(cells: Sequence[Element]) -> list[str]:
    filled = [(parse_cell(it.name), it) for it in cells if it.value]
    columns = sorted({column for (_, column), _ in filled})
    result = [" | ".join(cell_name(0, it)[:-1] for it in columns)] * (len(columns) > 1)
    for row, group in groupby(filled, lambda it: it[0][0]):
        texts = {column: _text(it.value or "") for (_, column), it in group}
        shown = [texts.get(it, "") for it in columns if min(texts) <= it <= max(texts)]
        line = f"{cell_name(row, min(texts))}: {' | '.join(shown)}"
        if sum(len(it) + 5 for it in (*result, line)) > _BUDGET and len(result) > 1:
            rest = span([it for (at, _), it in filled if at >= row])
            return [*result, f"(more on screen: deskhand table --range {rest})"]
        result.append(line)
    return result


def _text(value: str) -> str:
    quoted = quote(value, _LONGEST_CELL)
    if len(value) > _LONGEST_CELL:
        return quoted + "…"
    return value if _PLAIN.fullmatch(value) and quoted[1:-1] == value else quoted
