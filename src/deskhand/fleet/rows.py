"""Reads a table of rows as spreadsheets save it, and writes one that they can safely open."""

import csv
import io
import itertools
import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.formulas import inert
from deskhand.model.quoting import escape, quote

LARGEST = 16 << 20
MOST_ROWS = 100_000
_DELIMITERS = ",;\t|"
# How far down the header may stand, under a title.
_TOP = 20
# What starts the lines of a title, as in "Date,2027-01-01".
_LABEL = re.compile(
    r".*:|(date|time|author|title|report|period|source|owner|version"
    r"|created|exported|generated|printed|prepared|updated)( (at|on|by|date))?"
)
# These match a row's filled cells, joined by bars.
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum):?(\|[\d\W]*)?")
_UNITS = re.compile(r"(([(\[][^|()\[\]]{1,12}[)\]]|[$€£¥%])\|?)+")


class Unclear(str):
    """A workbook's cell that no flow may be given. It does no harm in a column that is unused."""

    why: str
    hint: str

    @classmethod
    def of(cls, text: str, why: str, hint: str) -> "Unclear":
        cell = cls(text)
        cell.why, cell.hint = why, hint
        return cell


class Record(NamedTuple):
    number: int
    cells: list[str]
    is_hidden: bool = False


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    records: list[Record]


class Wanted(NamedTuple):
    variables: Collection[str]
    # Those that have no default.
    needed: Collection[str]
    # The header's row, if the user has said.
    header: int | None = None

    def names(self, cells: list[str]) -> list[str | None]:
        known = {_key(name): name for name in self.variables}
        return [known.get(_key(cell)) for cell in cells]

    def fits(self, record: Record) -> bool:
        names = self.names(record.cells)
        return any(names) and set(self.needed) <= set(names)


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
    # The rows that were passed over as a title, or as the header once more.
    passed: list[int]
    sheet: str | None = None


def parse(text: str, path: str, wanted: Wanted) -> Table:
    """Of the delimiters that give a header, the one that gives the widest is the file's."""
    tables, errors = [], []
    for delimiter in _DELIMITERS:
        records, broken = _records(text, path, delimiter, wanted)
        if headers := _headers(records, wanted):
            try:
                if broken:
                    raise broken
                tables.append(_table(records, headers, path, wanted, delimiter))
            except DeskhandError as error:
                errors.append((max(len(it.cells) for it in headers), error))
    best = max(tables, key=lambda it: len(it.header), default=None)
    if best and all(width <= len(best.header) for width, _ in errors):
        return best
    if errors:
        raise max(errors, key=lambda it: it[0])[1]
    raise _no_header(path, wanted)


def of_sheets(sheets: list[Sheet], path: str, wanted: Wanted, name: str | None) -> Table:
    """The sheet that is named, or else the one in view that has the flow's columns."""
    chosen = [it for it in sheets if (not it.is_hidden if name is None else it.name == name)]
    if not chosen:
        why = f"it has no such sheet, but {', '.join(quote(it.name) for it in sheets)}"
        raise _malformed(path, 0, why, "name one with --sheet")
    found = []
    for sheet in chosen:
        records = [it for it in sheet.records if _is_filled(it.cells)]
        if headers := _headers(records, wanted):
            found.append((sheet.name, records, headers))
    if not found:
        raise _no_header(path, wanted)
    if len(found) > 1:
        why = f"the sheets {', '.join(quote(it[0]) for it in found)} all have the flow's columns"
        raise _malformed(path, 0, why, f"name one, as in --sheet {quote(found[0][0])}")
    name, records, headers = found[0]
    return _table(records, headers, f"{path}, sheet {name}", wanted, None)._replace(sheet=name)


def written(rows: Iterable[Sequence[object]], delimiter: str) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    writer.writerows([inert(str(cell)) for cell in row] for row in rows)
    return file.getvalue().encode("utf-8-sig")


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().strip("\ufeff").lower())


def _is_filled(cells: list[str]) -> bool:
    # DOS ends a file with Ctrl-Z.
    return any(cell.strip().strip("\x1a") for cell in cells)


def _width(record: Record) -> int:
    return max(place for place, cell in enumerate(record.cells, 1) if cell.strip())


def _records(
    text: str, path: str, delimiter: str, wanted: Wanted
) -> tuple[list[Record], DeskhandError | None]:
    """As far as they can be read. With the wrong delimiter, quoted cells do not end well."""
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST))
    # Typed as "name, city", its spaces are layout. Otherwise they are part of the values.
    top = itertools.islice(filter(str.strip, io.StringIO(text, newline="")), _TOP)
    named = (it for it in top if any(wanted.names(it.replace('"', "").split(delimiter))))
    first = next(named, "")
    spaced = 0 < first.count(delimiter) == first.count(delimiter + " ")
    file = io.StringIO(text, newline="")
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    records, number = [], 0
    try:
        for number, cells in enumerate(reader, 1):
            if _is_filled(cells):
                records.append(Record(number, cells))
                if len(records) > 2 * MOST_ROWS:
                    check_size(quote(path), len(records), MOST_ROWS, "rows or more")
    except csv.Error:
        why = "a quote is never closed, or has text right behind it"
        return records, _malformed(path, number + 1, why, 'inside quotes, write a quote as ""')
    return records, None


def _headers(records: list[Record], wanted: Wanted) -> list[Record]:
    """The rows that could be the header, without those that are plainly a part of a title."""
    if wanted.header:
        return [it for it in records if it.number == wanted.header and wanted.fits(it)]
    places: list[int] = []
    for place, record in enumerate(records):
        is_near = place < _TOP or (places and _follows_gap(records, place))
        if is_near and wanted.fits(record):
            if all(record.cells != records[it].cells for it in places):
                places.append(place)
        if len(places) > _TOP:
            break
    while places and _is_title(records, places):
        del places[0]
    return [records[place] for place in places]


def _follows_gap(records: list[Record], place: int) -> bool:
    return records[place].number > records[place - 1].number + 1


def _is_title(records: list[Record], places: list[int]) -> bool:
    """Whether the first of these stands in a narrow block, with nothing but labels below it."""
    first = places[0]
    for place in range(first + 1, min(len(records), first + _TOP)):
        width = max(map(_width, records[first:place]))
        if width > 2:
            break
        has_labels = place > first + 1
        if _follows_gap(records, place) or _width(records[place]) > width:
            if place in places:
                return True
            if has_labels and not _is_label(records[place]):
                return True
        if not _is_label(records[place]):
            break
    return False


def _is_label(record: Record) -> bool:
    return bool(_LABEL.fullmatch(record.cells[0].strip().lower()))


def _table(
    records: list[Record], headers: list[Record], path: str, wanted: Wanted, delimiter: str | None
) -> Table:
    """With no delimiter it is a sheet, whose rows end at their last value."""
    if len(headers) > 1:
        first, second = (it.number for it in headers[:2])
        why = f"rows {first} and {second} both name the flow's columns, so either may be the header"
        hint = f"--header {second} if a title stands above it, or else --header {first}"
        raise _malformed(path, 0, why, hint)
    at, header, _ = headers[0]
    names, width = wanted.names(header), _width(headers[0])
    if twice := next((it for it in names if it and names.count(it) > 1), None):
        raise _malformed(path, at, f"two columns are named {quote(twice)}", "rename one")
    rows, passed = [], []
    for number, cells, is_hidden in records:
        if number <= at or cells == header:
            passed += [number] * (number != at)
            continue
        if (delimiter and len(cells) < width) or _is_filled(cells[len(header) :]):
            why = f"it has {len(cells)} cells, and the header {width}"
            hint = "quote a cell that holds the delimiter" if delimiter else "name every column"
            raise _malformed(path, number, why, f"{hint}, and remove what is no row of data")
        if is_hidden:
            hint = "show it to have it run, or copy the rows that are in view to another sheet"
            raise _malformed(path, number, "it is hidden or filtered out", hint)
        cells = (cells + [""] * len(header))[: len(header)]
        values = {name: cell for name, cell in zip(names, cells, strict=True) if name}
        for name, cell in values.items():
            if isinstance(cell, Unclear):
                raise _malformed(path, number, f"the cell of {quote(name)} {cell.why}", cell.hint)
        rows.append(Row(number, cells, values))
        check_size(quote(path), len(rows), MOST_ROWS, "rows or more")
    if not rows:
        raise _malformed(path, at, "there is no row below this header", "add a row for each run")
    _check_is_data(path, rows[0], _UNITS, "units")
    _check_is_data(path, rows[-1], _TOTAL, "totals")
    unused = [it for it, name in zip(header, names, strict=True) if it and not name]
    return Table(header, delimiter or ",", rows, unused, passed)


def _check_is_data(path: str, row: Row, pattern: re.Pattern[str], what: str) -> None:
    filled = "|".join(it.strip().lower() for it in row.cells if it.strip())
    if len(row.cells) > 1 and pattern.fullmatch(filled):
        hint = "remove it, or if it is to be run, move it among the other rows"
        raise _malformed(path, row.number, f"it looks like a row of {what}", hint)


def _no_header(path: str, wanted: Wanted) -> DeskhandError:
    names = ", ".join(wanted.needed or wanted.variables)
    where = f"row {wanted.header} does not name" if wanted.header else "no row at the top names"
    why = f"{where} the columns: {names}" if names else "the flow has no variable"
    hint = "name a column after each ${variable} of the flow; --header ROW says where they are"
    return _malformed(path, 0, why, hint)


def _malformed(path: str, row: int, why: str, hint: str) -> DeskhandError:
    where = escape(path) + (f", row {row}" if row else "")
    return DeskhandError("usage", f"{where}: {why}", hint)
