"""Reading the cells of a spreadsheet whose app tells of them itself."""

import shlex
from collections import defaultdict
from collections.abc import Iterator

from deskhand.backends.seam.sheets import Workbook
from deskhand.engine.content import islands, phrases
from deskhand.engine.session.call import Call
from deskhand.model import marks
from deskhand.model.blocks import MOST_CELLS
from deskhand.model.cells import Area, cell_name, enclosing
from deskhand.model.documents import Match, Span
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.quoting import quote

# No phrase that is looked for holds this.
_BETWEEN_CELLS = "\x01"


async def read(
    call: Call, book: Workbook, area: Area, *, formulas: bool = False, marked: bool = True
) -> list[list[str]]:
    if area.size > MOST_CELLS:
        message = f"{area.name} is {area.size:,} cells; the limit is {MOST_CELLS:,}"
        raise DeskhandError("too_large", message, "deskhand table --range A1:C1000")
    call.session.litter += 20 * area.size
    return await book.read(area, formulas=formulas, marked=marked)


async def _readable(book: Workbook, table: Node) -> tuple[list[Area], list[str]]:
    """The ranges to read of each sheet, and a note on each that has more."""
    areas, notes = [], []
    for name in table.sheet.names if table.sheet else ():
        if not (used := await book.used(name)):
            continue
        if used.size <= MOST_CELLS:
            areas.append(used)
            continue
        first, rest = islands.first_cells(await book.filled(name), MOST_CELLS)
        areas += first
        if rest:
            more = shlex.join(["deskhand", "table", "--sheet", name, "--range", rest.name])
            notes.append(
                f"the sheet {quote(name)} is too large to read at once, and was read only up to "
                f"row {rest.rows.start:,} of {used.rows.stop:,}: {more}"
            )
    return areas, notes


async def text(call: Call, book: Workbook, node: Node, top: Node) -> tuple[str, list[str]]:
    """Of a range, or of all the sheets; and notes on what it leaves out.

    The comments and boxes that `top` lists by itself are not given again.
    """
    if node.area:
        return await text_of(call, book, [node.area]), []
    areas, notes = await _readable(book, node)
    texts = [f"[{it.sheet}.{it.name}]\n{await text_of(call, book, [it])}" for it in areas]
    listed = {it.value or it.name for it in top.walk() if it.role != "cell"}
    for sheet in node.sheet.names if node.sheet else ():
        for row, column, kind, words in await book.remarks(sheet):
            if not listed.issuperset(words.splitlines()):
                texts.append(f"[{kind} at {sheet}.{cell_name(row, column)}] {words}")
    return "\n".join(texts), notes


async def text_of(call: Call, book: Workbook, areas: list[Area]) -> str:
    """Blocks that share rows stand side by side."""
    whole = enclosing(areas)
    if len(areas) > 1 and whole.size > MOST_CELLS:
        return "\n".join([_joined(await read(call, book, it)) for it in areas])
    texts = await read(call, book, whole)
    return _joined(texts if len(areas) == 1 else list(only(texts, whole, areas).values()))


def only(texts: list[list[str]], whole: Area, parts: list[Area]) -> dict[int, list[str]]:
    """Of the cells of an area, those in the parts, by their rows."""
    rows: defaultdict[int, list[str]] = defaultdict(list)
    for part in sorted(parts, key=lambda it: it.columns.start):
        left = part.columns.start - whole.columns.start
        for row in part.rows:
            rows[row] += texts[row - whole.rows.start][left : left + len(part.columns)]
    return dict(sorted(rows.items()))


def hidden_in(whole: Area, shown: list[Area]) -> list[str]:
    """Its hidden columns and rows, as ranges such as D:D and 5:7."""

    def gaps(line: range, taken: set[range]) -> Iterator[tuple[int, int]]:
        start = line.start
        for run in (*sorted(taken, key=lambda it: it.start), range(line.stop, line.stop)):
            if run.start > start:
                yield start, run.start - 1
            start = max(start, run.stop)

    columns = gaps(whole.columns, {it.columns for it in shown})
    rows = gaps(whole.rows, {it.rows for it in shown})
    letters = [":".join(cell_name(0, it)[:-1] for it in ends) for ends in columns] if shown else []
    return letters + [f"{first + 1}:{last + 1}" for first, last in rows]


def first_hidden(texts: list[list[str]], whole: Area, shown: list[Area]) -> str | None:
    """The name of the first cell that has a text and does not show."""
    rows = {row for it in {it.rows for it in shown} for row in it}
    columns = {column for it in {it.columns for it in shown} for column in it}
    for row, line in zip(whole.rows, texts, strict=True):
        for column, text in zip(whole.columns, line, strict=True):
            if text and (row not in rows or column not in columns):
                return cell_name(row, column)
    return None


async def matches(
    call: Call, book: Workbook, table: Node, ref: str, words: str, most: int
) -> tuple[list[Match], int, list[str]]:
    """The first cells that hold the words, how many do, and notes on what was not searched."""
    secrets, shown = call.session.secrets, book.on_screen()
    is_marked = marks.are_in(words)
    found: list[Match] = []
    total = 0
    areas, notes = await _readable(book, table)
    for used in areas:
        cells = [cell for row in await read(call, book, used, marked=is_marked) for cell in row]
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
                line = cells[index - column : index - column + len(used.columns)]
                found.append(Match(ref, context, cell=prefix + name, row=_row(call, line, column)))
            total, last = total + (index != last), index
    for sheet in table.sheet.names if table.sheet else ():
        prefix = "" if shown and sheet == shown.sheet else f"{sheet}."
        for row, column, kind, comment in await book.remarks(sheet):
            for span in phrases.loose(secrets, comment, words)[:1]:
                context, name = (
                    phrases.excerpt(secrets.blanked(comment), span),
                    cell_name(row, column),
                )
                found.append(Match(ref, context, cell=prefix + name, part=kind))
                total += 1
    return found[:most], total, notes


def _row(call: Call, cells: list[str], column: int) -> str | None:
    if sum(map(bool, cells)) < 2:
        return None
    seen = call.session.secrets.blanked(_joined([cells]).replace("\n", " "))
    start = sum(len(it) + 1 for it in cells[:column])
    return phrases.excerpt(seen, Span(start, start + len(cells[column])))


def _joined(rows: list[list[str]]) -> str:
    return "\n".join("\t".join(row).rstrip("\t") for row in rows)
