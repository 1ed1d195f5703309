"""Tables, lists and spreadsheets as rows of cells."""

from collections.abc import Sequence
from typing import NamedTuple

from deskhand.backends.seam.elements import Grid
from deskhand.backends.seam.reading import Reach, Scope
from deskhand.backends.seam.sheets import Workbook
from deskhand.engine.content import merged_cells, sheets, text_tables
from deskhand.engine.content.merged_cells import Spans
from deskhand.engine.content.text_tables import FarCell
from deskhand.engine.session.call import Call
from deskhand.engine.tree import pruning, sentences
from deskhand.engine.tree.view import Gap, View
from deskhand.model import roles
from deskhand.model.cells import Area, cell_name, is_range_name, parse_area
from deskhand.model.errors import Code, DeskhandError
from deskhand.model.native import Node

MOST_CELLS = 100_000
# So many rows and columns before the screen are given too, since they are likely to be frozen.
_MOST_FROZEN = 4


def texts_of(table: Node, spans: Spans) -> list[list[str]]:
    """As in a spreadsheet, the text of a merged cell is in its first place only."""
    told: set[Node | None] = {None}

    def text(cell: Node | None) -> str:
        is_first = cell not in told
        told.add(cell)
        return cell_text(cell) if cell and is_first else ""

    return [list(map(text, row)) for row in merged_cells.laid_out(table, spans)]


def cell_text(cell: Node) -> str:
    if cell.value is not None:
        return cell.value
    words, pending, last = list[str](), [cell], None
    while pending:
        node = pending.pop()
        if node.checkable or (node.role in roles.ITEMS and "checked" in node.states):
            words.append("[x]" if "checked" in node.states else "[ ]")
        if cell.role == "columnheader" and node.inferred == "beside":
            # A field for filtering has taken the header's words for its name.
            words.append(node.name)
        elif said := (node.value if node.role in roles.FIELDS else sentences.wording(node)):
            lead, last = sentences.lead_of(node, last), node
            words.append(said if lead is None else words.pop() + lead.replace("\n", " ") + said)
        pending += (it for it in reversed(sentences.unsaid(node)) if it.role not in roles.ROWS)
    return " ".join(words)


async def area_named(call: Call, nodes: Sequence[Node], text: str) -> Area:
    for sheet in (it for it in nodes if it.sheet) if is_range_name(text) else ():
        if book := call.of(sheet).tables.workbook(sheet):
            return await book.named(text)
    return parse_area(text)


async def cells_at(call: Call, view: View, nodes: Sequence[Node], area: Area) -> list[Node]:
    """The cell or range in each table among the nodes."""
    row, column = area.rows[0], area.columns[0]
    found = []
    document = next((it for it in nodes if it.is_paged), None)
    if document and area.sheet and area.size == 1:
        if texts := await text_tables.cells(call, view, document, area.sheet):
            key = FarCell(area.sheet, row, column)
            return list(map(_filling, text_tables.cell(view, document, key, texts)))
        if call.desktop.office and call.desktop.office.is_connected(view.frame):
            return []
    for table in text_tables.one_of_each(node for node in nodes if node.role == "table"):
        if book := call.of(table).tables.workbook(table):
            draft = await book.cell(area)
            listed = None if "selected" in draft.states else view.by_key.get(draft.key)
            found.append(listed or pruning.inside(draft, table))
            continue
        if area.size > 1 or area.sheet:
            raise _needs_office("a range or another sheet can be a target", "name one cell")
        name = text_tables.name_of(table)
        texts = await text_tables.cells(call, view, table, name)
        if name and texts and not text_tables.has_all(table, texts):
            found += map(_filling, text_tables.cell(view, table, FarCell(name, row, column), texts))
            continue
        if not texts and text_tables.starts_above(table):
            raise _needs_office("a table that starts above the screen has addresses", "use a ref")
        grid = await call.of(table).tables.grid(table)
        if grid and grid.is_sheet:
            if row < grid.rows and column < grid.columns:
                cells = await call.of(table).tables.cells(
                    table, range(row, row + 1), range(column, column + 1)
                )
                found += [view.by_key.get(it.key) or pruning.inside(it, table) for it in cells]
        elif not table.omitted:
            await _check_starts_at_top(call, table)
            spans = await merged_cells.spans_in(call, [table])
            line = next(iter(merged_cells.laid_out(table, spans)[row:]), [])
            found += [_filling(it) for it in line[column:][:1] if it]
    return found


async def _check_starts_at_top(call: Call, table: Node) -> None:
    """A page's grid may have made only some rows, or keep its header behind them."""
    rows = [it for it in table.walk() if it.role == "row" and it.native]
    if not rows or not await call.of(table).tables.rows_claimed(table, rows[0]):
        return
    at, first = next(((at, it) for at, it in enumerate(rows, 1) if not is_header(it)), (1, rows[0]))
    numbers = [await call.of(table).tables.number_claimed(it) for it in rows[at - 1 : at + 1]]
    is_moved = any(it and it != at + step for step, it in enumerate(numbers))
    if is_moved or (first is rows[0] and any(map(is_header, rows))):
        message = "the grid does not list its rows from the first, so its cells have no addresses"
        raise DeskhandError("unsupported", message, "name the cell by its words, or by its ref")


class Rows(NamedTuple):
    texts: list[list[str]]
    # What they leave out.
    notes: list[str]
    used: str | None = None
    # Of a sheet, if the rows do not start at A1 and nothing else says where they do.
    start: str | None = None
    # How many of them a sheet's filter hides.
    filtered: int = 0
    # The ranges of a sheet's columns and rows that are among them and do not show.
    hidden: Sequence[str] = ()
    # Their own numbers, from 1, if those that do not show are left out.
    numbers: Sequence[int] = ()


class Wanted(NamedTuple):
    area: Area | None = None
    everything: bool = False
    tail: int | None = None
    sheet: str | None = None
    formulas: bool = False
    visible: bool = False


async def read(call: Call, view: View, table: Node, wanted: Wanted) -> Rows:
    if book := call.of(table).tables.workbook(table):
        return await _of_workbook(call, book, wanted._replace(area=wanted.area or table.area))
    area = wanted.area
    if wanted.formulas or wanted.sheet or (area and area.sheet):
        raise _needs_office("formulas and other sheets can be read", "leave that option out")
    if whole := await text_tables.rows(call, view, table):
        return Rows(cut(whole, wanted), [])
    span = area and (area.rows, area.columns)
    if wanted.tail and table.omitted and (grid := await call.of(table).tables.grid(table)):
        rows = range(max(grid.rows - wanted.tail, 0), grid.rows)
        # Hidden rows make a table end sooner than its size says.
        last = await _by_position(call, table, rows, range(grid.columns))
        if len(last.texts) == len(rows):
            return last
    found = await _of_tree(call, view, table, span)
    if (marked := await text_tables.marked_on_slide(call, view, table, found.texts)) is None:
        found.notes.append("some of these words may be raised or struck out: deskhand text")
    texts = cut(marked or found.texts, Wanted(tail=wanted.tail))
    if table.gap == "paged":
        return Rows(texts, call.notes_on(view, [Gap("office", table)]))
    has_blanks = not all(map(all, texts))
    return Rows(texts, found.notes + (await notes_on_blanks(call, table) if has_blanks else []))


async def notes_on_blanks(call: Call, table: Node) -> list[str]:
    """Calc's tree gives no text for a cell that shows an error."""
    source = call.of(table).tables
    if table.role != "table" or not call.desktop.office or source.workbook(table):
        return []
    grid = await source.grid(table)
    note = "a blank cell may show an error, which only LibreOffice's bindings tell: deskhand doctor"
    return [note] if grid and grid.is_sheet else []


async def _of_workbook(call: Call, book: Workbook, wanted: Wanted) -> Rows:
    area, shown = wanted.area, book.on_screen()
    sheet = (area and area.sheet) or wanted.sheet
    used, notes = await book.used(sheet), []
    if area:
        area = area._replace(sheet=sheet)
    elif used and wanted.tail:
        runs = {it.rows for it in await book.visible(used)} if wanted.visible else ()
        last = sorted(row for run in runs for row in run[-wanted.tail :])[-wanted.tail :]
        last = last or list(used.rows[-wanted.tail :])
        area = used._replace(rows=range(last[0], last[-1] + 1))
    elif used and (wanted.everything or wanted.visible or sheet or not shown):
        area = used
    elif used and shown:
        area = used.overlap(shown) or used._replace(rows=used.rows[: len(shown.rows)])
        if area.rows[0] - used.rows[0] in range(1, _MOST_FROZEN):
            area = area._replace(rows=range(used.rows[0], area.rows.stop))
        if area.columns[0] - used.columns[0] in range(1, _MOST_FROZEN):
            area = area._replace(columns=range(used.columns[0], area.columns.stop))
        if area != used:
            notes = [f"this is {area.name} of {used.name}: add --all, --tail N or --range"]
    texts = await sheets.read(call, book, area, formulas=wanted.formulas) if area else []
    start = cell_name(*area.corners[:2]) if area and not wanted.area and not notes else "A1"
    found = Rows(texts, notes, used and used.name, None if start == "A1" else start)
    if not area or not (hidden := sheets.hidden_in(area, parts := await book.visible(area))):
        return found
    if not wanted.visible:
        return found._replace(filtered=await book.filtered(area), hidden=hidden)
    rows = sheets.only(texts, area, parts)
    numbers = [it + 1 for it in rows]
    return found._replace(texts=list(rows.values()), hidden=hidden, numbers=numbers)


def _needs_office(what: str, hint: str) -> DeskhandError:
    message = f"{what} only in LibreOffice, with its Python bindings"
    return DeskhandError("unsupported", message, f"{hint}, or see deskhand doctor")


async def _of_tree(call: Call, view: View, table: Node, span: tuple[range, range] | None) -> Rows:
    grid = await call.of(table).tables.grid(table)
    if grid and grid.is_sheet:
        if span:
            if span[0].stop > grid.rows or span[1].stop > grid.columns:
                raise _no_such_cells(grid.rows, grid.columns)
            return await _by_position(call, table, *span)
        used = [cell.position for cell in table.children if cell.position and cell.value]
        if not used:
            return Rows([], ["the cells on screen are empty; --range reads others"])
        rows, columns = (range(min(it), max(it) + 1) for it in zip(*used, strict=True))
        where = f"{cell_name(rows[0], columns[0])}:{cell_name(rows[-1], columns[-1])}"
        note = f"this is {where}, which is what is on screen; --range reads any cells"
        return (await _by_position(call, table, rows, columns))._replace(notes=[note])
    if grid and table.omitted:
        unseen = [it for it in view.gaps_in([table]) if it.kind == "painted"]
        found = await _read_grid(call, table, grid, span)
        return Rows(found.texts, found.notes + call.notes_on(view, unseen))
    if any(node.omitted for node in table.walk()):
        view = await call.session.look(view.frame, Scope(Reach.EVERYTHING, gaps=True))
        if not (whole := view.by_key.get(table.key)):
            raise DeskhandError("stale_ref", "the table has gone", "deskhand snapshot")
        table = whole
    texts = texts_of(table, await merged_cells.spans_in(call, [table]))
    return Rows(
        cut(texts, Wanted(span and Area(*span))), call.notes_on(view, view.gaps_in([table]))
    )


def cut(texts: list[list[str]], wanted: Wanted) -> list[list[str]]:
    if not wanted.area:
        return texts[-(wanted.tail or len(texts)) :]
    (rows, columns, _), width = wanted.area, max(map(len, texts), default=0)
    if rows.start >= len(texts) or columns.start >= width:
        raise _no_such_cells(len(texts), width)
    return [row[columns.start : columns.stop] for row in texts[rows.start : rows.stop]]


def is_header(row: Node) -> bool:
    return any(child.role == "columnheader" for child in row.children)


async def _read_grid(call: Call, table: Node, grid: Grid, span: tuple[range, range] | None) -> Rows:
    """A long table is read by position, so that a range costs only its own cells."""
    headers = sum(row[0].role == "columnheader" for row in merged_cells.rows_of(table)[:1])
    height = headers + grid.rows
    rows, columns = span or (range(height), range(grid.columns))
    if rows.start >= height or columns.start >= grid.columns:
        raise _no_such_cells(height, grid.columns)
    columns = range(columns.start, min(columns.stop, grid.columns))
    body = range(max(rows.start - headers, 0), min(rows.stop, height) - headers)
    top = []
    if rows.start < headers:
        top = (await _by_position(call, table, range(-1, 0), columns)).texts
    found = await _by_position(call, table, body, columns)
    if not (texts := top + found.texts):
        message = f"the table shows fewer than {rows.start + 1:,} rows"
        raise DeskhandError("not_found", message, "deskhand table", candidates=[])
    return Rows(texts, found.notes)


def only_table(call: Call, view: View, top: Node) -> Node:
    if top.role in roles.COLLECTIONS or top.area or isinstance(top.key, FarCell):
        return top
    if part := next(filter(text_tables.name_of, top.ancestors()), None):
        return part
    inside = [node for node in top.walk() if node.role in roles.COLLECTIONS]
    found = text_tables.one_of_each(node for node in inside if node.role == "table") or inside
    if len(found) == 1:
        return found[0]
    if not found:
        code: Code = "not_found" if top is view.root else "unsupported"
        raise DeskhandError(code, "there is no table or list here", "deskhand text", candidates=[])
    candidates = call.shown(view, found[:12])
    raise DeskhandError(
        "ambiguous",
        f"there are {len(found)} tables or lists here",
        f"deskhand table {candidates[0].ref}",
        candidates=candidates,
    )


def _no_such_cells(rows: int, columns: int) -> DeskhandError:
    size = f"runs from A1 to {cell_name(rows - 1, columns - 1)}" if rows and columns else "is empty"
    return DeskhandError("not_found", f"the table {size}", "deskhand table", candidates=[])


async def _by_position(call: Call, table: Node, rows: range, columns: range) -> Rows:
    if (size := len(rows) * len(columns)) > MOST_CELLS:
        message = f"that is {size:,} cells; the limit is {MOST_CELLS:,}"
        raise DeskhandError("too_large", message, "deskhand table --range A1:C1000")
    cells = await call.of(table).tables.cells(table, rows, columns)
    texts = {it.position: cell_text(pruning.inside(it, table)) for it in cells}
    notes = [Gap("redrawn", table).note("")] * any(it.gap == "redrawn" for it in cells)
    # A table that has hidden rows ends sooner than its size says.
    end = max((position[0] + 1 for position in texts if position), default=rows.start)
    found = [[texts.get((row, it), "") for it in columns] for row in range(rows.start, end)]
    return Rows(found, notes)


def _filling(cell: Node) -> Node:
    """A cell that holds nothing but one control stands for that control."""
    return cell.children[0] if not cell.name and len(cell.children) == 1 else cell
