"""Reads a table of rows as spreadsheets save it, and writes one that they can safely open."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.quoting import escape, quote

LARGEST = 16 << 20
MOST_ROWS = 100_000
_DELIMITERS = ",;\t|"
# How far down the header may stand, under a title.
_TOP = 20
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")


class Row(NamedTuple):
    # As a spreadsheet counts: the header is usually row 1.
    number: int
    cells: list[str]
    variables: dict[str, str]


class Table(NamedTuple):
    header: list[str]
    delimiter: str
    rows: list[Row]
    # The columns that are no variable of the flow.
    unused: list[str]


def parse(text: str, path: str, variables: Collection[str], needed: Collection[str]) -> Table:
    """The header is the first row that names the `needed` variables, and at least one."""
    known = {_key(name): name for name in variables}
    tables, errors = [], []
    for delimiter in _DELIMITERS:
        records = _records(text, path, delimiter)
        for number, header in _top(records):
            names = [known.get(_key(cell)) for cell in header]
            if any(names) and set(needed) <= set(names):
                try:
                    rows = _rows(records, path, number, header, names)
                    unused = [it for it, name in zip(header, names, strict=True) if it and not name]
                    tables.append(Table(header, delimiter, rows, unused))
                except DeskhandError as error:
                    errors.append((len(header), error))
                break
    best = max(tables, key=lambda it: len(it.header), default=None)
    if best and all(width <= len(best.header) for width, _ in errors):
        return best
    if errors:
        raise max(errors, key=lambda it: it[0])[1]
    wanted = ", ".join(needed or variables)
    why = f"no row at the top names the columns: {wanted}" if wanted else "the flow has no variable"
    raise _malformed(path, 0, why, "name a column after each ${variable} of the flow")


def written(rows: Iterable[Sequence[object]], delimiter: str) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows([_inert(str(cell)) for cell in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _inert(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return cell
    # A spreadsheet that expects another delimiter sees no quotes, and starts cells at these too.
    cell = re.sub(r"(?<=[,;\t\r\n])(?=[ \"]*[=+\-@＝＋－＠])", "'", cell)
    return "'" + cell if _FORMULA.match(cell) else cell


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().strip("\ufeff").lower())


def _records(text: str, path: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST))
    # Typed as "name, city", its spaces are layout. Otherwise they are part of the values.
    first = "".join(text.lstrip().splitlines()[:1])
    spaced = 0 < first.count(delimiter) == first.count(delimiter + " ")
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            # DOS ends a file with Ctrl-Z.
            if any(cell.strip().strip("\x1a") for cell in cells):
                yield number, cells
    except csv.Error:
        why = "a quote is never closed, or has text right behind it"
        raise _malformed(path, number + 1, why, 'inside quotes, write a quote as ""') from None


def _top(records: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    try:
        for _, record in zip(range(_TOP), records, strict=False):
            yield record
    except DeskhandError:
        # With the wrong delimiter, quoted cells do not end where they should.
        return


def _rows(
    records: Iterator[tuple[int, list[str]]],
    path: str,
    at: int,
    header: list[str],
    names: list[str | None],
) -> list[Row]:
    if twice := next((it for it in names if it and names.count(it) > 1), None):
        raise _malformed(path, at, f"two columns are named {quote(twice)}", "rename one")
    width = max(place for place, cell in enumerate(header, 1) if cell.strip())
    rows = []
    for number, cells in records:
        if cells == header:
            continue
        if len(cells) < width or any(cell.strip() for cell in cells[len(header) :]):
            why = f"it has {len(cells)} cells, and the header {width}"
            hint = "quote a cell that holds the delimiter, and remove what is no row of data"
            raise _malformed(path, number, why, hint)
        values = {name: cell for name, cell in zip(names, cells, strict=False) if name}
        rows.append(Row(number, (cells + [""] * len(header))[: len(header)], values))
        check_size(quote(path), len(rows), MOST_ROWS, "rows or more")
    if not rows:
        raise _malformed(path, at, "there is no row below this header", "add a row for each run")
    return rows


def _malformed(path: str, row: int, why: str, hint: str) -> DeskhandError:
    where = escape(path) + (f", row {row}" if row else "")
    return DeskhandError("usage", f"{where}: {why}", hint)
