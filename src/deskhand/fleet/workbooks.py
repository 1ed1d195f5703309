"""Reads the sheets of an .xlsx or .ods workbook, each cell as the text that a spreadsheet shows."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse

from deskhand.fleet import number_formats
from deskhand.fleet.rows import LARGEST, Record, Sheet, Unclear
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.quoting import escape, quote

LARGEST_UNPACKED = 128 << 20
MOST_CELLS = 2_000_000
_LAST_ROW = 1 << 20
_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AS = "save it as .xlsx, .ods or .csv, with no password"
_MERGED = Unclear.of("", "is merged with another cell", "unmerge it, and give each its value")
_UNCOMPUTED = Unclear.of(
    "=", "has a formula that was never worked out", "open the file in a spreadsheet, and save it"
)


def is_workbook(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return opened.read(4) in (_ZIP, _COMPOUND)


def read(file: Path, path: str) -> list[Sheet]:
    check_size(quote(path), file.stat().st_size, LARGEST, "bytes")
    with file.open("rb") as opened:
        if opened.read(4) == _COMPOUND:
            raise _unreadable(path, "it has a password, or is in the old .xls format")
    try:
        with zipfile.ZipFile(file) as archive, warnings.catch_warnings(action="ignore"):
            unpacked = sum(it.file_size for it in archive.infolist())
            check_size(quote(path), unpacked, LARGEST_UNPACKED, "bytes when unpacked")
            # The libraries would unpack a part whole before they saw that its size is false.
            if archive.testzip():
                raise zipfile.BadZipFile
            names = archive.namelist()
            if "xl/workbook.xml" in names:
                return list(_xlsx(file, archive, _Size(path)))
            if "mimetype" not in names or b".spreadsheet" not in archive.read("mimetype"):
                raise _unreadable(path, "it is neither an .xlsx nor an .ods workbook")
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise _unreadable(path, "it has a password")
            return list(_ods(file, _Size(path)))
    except DeskhandError:
        raise
    # The libraries raise errors of a dozen kinds for a damaged file.
    except Exception as error:
        raise _unreadable(path, f"it is damaged ({type(error).__name__})") from None


class _Size:
    """A few bytes of a workbook can stand for a great many cells, or much text."""

    def __init__(self, path: str) -> None:
        self._what, self._cells, self._characters = quote(path), 0, 0

    def add(self, cells: int = 0, characters: int = 0, row: int = 0) -> None:
        self._cells += max(cells, 0)
        self._characters += max(characters, 0)
        check_size(self._what, self._cells, MOST_CELLS, "cells or more")
        check_size(self._what, self._characters, LARGEST, "characters or more")
        check_size(self._what, row, _LAST_ROW, "rows in a sheet")


class _Layout(NamedTuple):
    """What openpyxl leaves out when it reads values as a stream. Cells are (row, column)."""

    hidden: set[int]
    unclear: dict[tuple[int, int], Unclear]


def _xlsx(file: Path, archive: zipfile.ZipFile, size: _Size) -> Iterator[Sheet]:
    import openpyxl

    # Programs that cannot work formulas out store a 0 for each, and set this.
    is_stale = bool(re.search(rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")))
    with file.open("rb") as opened:
        book: Any = openpyxl.load_workbook(opened, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            layout, records = _layout(sheet, is_stale, size), []
            # The size that a sheet states is often wrong, and would cut rows off.
            sheet.reset_dimensions()
            for number, row in enumerate(sheet.iter_rows(), 1):
                cells = [_xlsx_text(it) for it in row]
                size.add(sum(it.value is None for it in row) // 16, sum(map(len, cells)), number)
                records.append(Record(number, cells, number in layout.hidden))
            for (number, column), cell in layout.unclear.items():
                if number <= len(records):
                    cells = records[number - 1].cells
                    cells += [""] * (column - len(cells))
                    cells[column - 1] = cell
            yield Sheet(sheet.title, sheet.sheet_state != "visible", records)


def _layout(sheet: Any, is_stale: bool, size: _Size) -> _Layout:
    from openpyxl.utils.cell import coordinate_to_tuple
    from openpyxl.worksheet.cell_range import CellRange

    layout, row, column = _Layout(set(), {}), 1, 0
    with sheet._get_source() as source:
        for _, node in iterparse(source):
            tag = node.tag.rpartition("}")[2]
            if tag == "c":
                size.add(1)
                place = node.get("r")
                row, column = coordinate_to_tuple(place) if place else (row, column + 1)
                if node.find("{*}f") is not None:
                    if is_stale or not (node.findtext("{*}v") or node.get("t") == "str"):
                        layout.unclear[row, column] = _UNCOMPUTED
            elif tag == "row":
                row = int(node.get("r", row))
                size.add(not column, row=row)
                if node.get("hidden") in ("1", "true"):
                    layout.hidden.add(row)
                row, column = row + 1, 0
                node.clear()
            elif tag == "mergeCell":
                merged = CellRange(node.attrib["ref"])
                size.add(merged.size["rows"] * merged.size["columns"])
                layout.unclear.update(dict.fromkeys(list(merged.cells)[1:], _MERGED))
    return layout


def _xlsx_text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return _error(value)
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, bool):
        return str(value).upper()
    try:
        show = number_formats.number if cell.data_type == "n" else number_formats.moment
        return show(value, cell.number_format)
    except number_formats.UnknownFormat:
        why = f"has the format {quote(cell.number_format)}, which deskhand cannot show"
        return Unclear.of(str(value), why, "give it a plainer format, or save as .ods or .csv")


def _ods(file: Path, size: _Size) -> Iterator[Sheet]:
    from odfdo import Document
    from odfdo.security import security

    # A table of rows that are much alike packs tighter than it allows. The size has been checked.
    security.max_compression_ratio = LARGEST_UNPACKED
    document = Document(file)
    for table in document.body.get_elements("table:table"):
        records, number = [], 1
        for row in table.get_elements(".//table:table-row"):
            cells = _ods_cells(row, size)
            times = row.get_attribute_integer("table:number-rows-repeated") or 1
            is_hidden = row.get_attribute("table:visibility") in ("collapse", "filter")
            if cells:
                size.add(len(cells) * times, sum(map(len, cells)) * (times - 1))
                records += [Record(it, cells, is_hidden) for it in range(number, number + times)]
            number += times
        name = table.get_attribute_string("table:name") or ""
        yield Sheet(name, not document.get_table_displayed(name), records)


def _ods_cells(row: Any, size: _Size) -> list[str]:
    cells: list[str] = []
    # A sheet ends in thousands of empty cells, which are written as one.
    empty = 0
    for cell in row.children:
        times = cell.get_attribute_integer("table:number-columns-repeated") or 1
        text = _ods_text(cell, size)
        if text or isinstance(text, Unclear):
            size.add(characters=len(text) * times)
            check_size("a row", len(cells) + empty + times, 1 << 14, "cells")
            cells += [""] * empty + [text] * times
            empty = 0
        else:
            empty += times
    return cells


def _ods_text(cell: Any, size: _Size) -> str:
    if cell.tag == "table:covered-table-cell":
        return _MERGED
    lines = [_ods_words(it, size) for it in cell.children if it.tag == "text:p"]
    text = "\n".join(lines)
    if cell.get_attribute("table:formula"):
        if not lines and not cell.get_attribute("office:value-type"):
            return _UNCOMPUTED
        if re.fullmatch(r"#[A-Z/0]+[!?]?|Err:\d+", text):
            return _error(text)
    if not lines and cell.get_attribute("office:value-type") not in (None, "string", "void"):
        return Unclear.of("?", "has a value, but not the text that shows it", _UNCOMPUTED.hint)
    return text or cell.get_attribute_string("office:string-value") or ""


def _ods_words(node: Any, size: _Size) -> str:
    if node.tag == "text:s":
        count = node.get_attribute_integer("text:c") or 1
        size.add(characters=count)
        return " " * int(count)
    if node.tag in ("text:tab", "text:line-break"):
        return "\t" if node.tag == "text:tab" else "\n"
    inner = (_ods_words(it, size) + (it.tail or "") for it in node.children)
    return str(node.text or "") + "".join(inner)


def _error(text: str) -> Unclear:
    return Unclear.of(text, f"shows the error {escape(text)}", "correct its formula")


def _unreadable(path: str, why: str) -> DeskhandError:
    return DeskhandError("usage", f"cannot read {quote(path)}: {why}", _SAVE_AS)
