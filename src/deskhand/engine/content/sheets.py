"""Reading the cells of a spreadsheet whose app tells of them itself."""

from collections.abc import AsyncIterator

from deskhand.backends.seam.sheets import Workbook
from deskhand.engine.content import phrases
from deskhand.engine.session.call import Call
from deskhand.model.blocks import MOST_CELLS
from deskhand.model.cells import Area, cell_name
from deskhand.model.documents import Match
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node

# No phrase that is looked for holds this.
_BETWEEN_CELLS = "\x01"


async def read(
    call: Call, book: Workbook, area: Area, *, formulas: bool = False
) -> list[list[str]]:
    if area.size > MOST_CELLS:
        message = f"{area.name} is {area.size:,} cells; the limit is {MOST_CELLS:,}"
        raise DeskhandError("too_large", message, "deskhand table --range A1:C1000")
    call.session.litter += 20 * area.size
    return await book.read(area, formulas=formulas)


async def filled(
    call: Call, book: Workbook, table: Node
) -> AsyncIterator[tuple[Area, list[list[str]]]]:
    """The used range of each sheet, with its texts."""
    for name in table.sheet.names if table.sheet else ():
        if used := await book.used(name):
            yield used, await read(call, book, used)


async def text(call: Call, book: Workbook, node: Node) -> str:
    """Of a range, or of all the sheets."""
    if node.area:
        return await text_of(call, book, node.area)
    sheets = filled(call, book, node)
    return "\n".join([f"[{it.sheet}.{it.name}]\n{_joined(rows)}" async for it, rows in sheets])


async def text_of(call: Call, book: Workbook, area: Area) -> str:
    return _joined(await read(call, book, area))


async def matches(
    call: Call, book: Workbook, table: Node, ref: str, words: str, most: int
) -> tuple[list[Match], int]:
    """The first cells that hold the words, and how many do."""
    secrets, shown = call.session.secrets, book.on_screen()
    found: list[Match] = []
    total = 0
    async for used, rows in filled(call, book, table):
        cells = [cell for row in rows for cell in row]
        joined, index, passed, last = _BETWEEN_CELLS.join(cells), 0, 0, -1
        prefix = "" if shown and used.sheet == shown.sheet else f"{used.sheet}."
        for span in phrases.loose(secrets, joined, words):
            index, passed = index + joined.count(_BETWEEN_CELLS, passed, span.start), span.start
            if index != last and len(found) < most:
                row, column = divmod(index, len(used.columns))
                start = joined.rfind(_BETWEEN_CELLS, 0, span.start) + 1
                inside = span._replace(start=span.start - start, end=span.end - start)
                context = phrases.excerpt(secrets.blanked(cells[index]), inside)
                name = cell_name(used.rows[row], used.columns[column])
                found.append(Match(ref, context, cell=prefix + name))
            total, last = total + (index != last), index
    return found, total


def _joined(rows: list[list[str]]) -> str:
    return "\n".join("\t".join(row).rstrip("\t") for row in rows)
