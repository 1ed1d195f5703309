"""Tables, lists and spreadsheets as rows of cells."""

from collections.abc import Iterable, Sequence

from deskhand.backends.base import Grid, Reach, Scope, Tree
from deskhand.engine import slots
from deskhand.engine.call import Call
from deskhand.engine.outline import prune
from deskhand.engine.view import View
from deskhand.model import roles
from deskhand.model.cells import cell_name
from deskhand.model.errors import Code, DeskhandError
from deskhand.model.native import Node

MOST_CELLS = 100_000


def texts_of(table: Node) -> list[list[str]]:
    """As in a spreadsheet, the text of a merged cell is in its first slot only."""
    told: set[Node | None] = {None}

    def text(cell: Node | None) -> str:
        is_first = cell not in told
        told.add(cell)
        return cell_text(cell) if cell and is_first else ""

    return [list(map(text, row)) for row in slots.laid_out(table)]


def cell_text(cell: Node) -> str:
    if cell.value is not None:
        return cell.value
    words, pending = [], [cell]
    while pending:
        node = pending.pop()
        if node.checkable or (node.role in roles.ITEMS and "checked" in node.states):
            words.append("[x]" if "checked" in node.states else "[ ]")
        if said := (node.value if node.role in roles.FIELDS else node.name):
            words.append(said)
        pending += (child for child in reversed(node.children) if child.role not in roles.ROWS)
    return " ".join(words)


async def cells_at(
    call: Call, view: View, nodes: Sequence[Node], position: tuple[int, int]
) -> list[Node]:
    """The cell at a position in each table among the nodes."""
    row, column = position
    found = []
    for table in dict.fromkeys(node for node in nodes if node.role == "table"):
        grid = await call.desktop.tree.grid(table)
        if grid and grid.is_sheet:
            if row < grid.rows and column < grid.columns:
                cells = await call.desktop.tree.cells(
                    table, range(row, row + 1), range(column, column + 1)
                )
                found += [view.adopt(cell, table) for cell in cells]
        elif not table.omitted:
            await slots.learn_spans(call, [table])
            line = next(iter(slots.laid_out(table)[row:]), [])
            found += [_filling(it) for it in line[column:][:1] if it]
    return found


async def read(
    call: Call, view: View, top: Node, span: tuple[range, range] | None
) -> tuple[list[list[str]], list[str]]:
    """The texts of the one table in or around a node, and notes on what they leave out."""
    table = _only_table(call, view, top)
    grid = await call.desktop.tree.grid(table)
    if grid and grid.is_sheet:
        if span:
            if span[0].stop > grid.rows or span[1].stop > grid.columns:
                raise _no_such_cells(grid.rows, grid.columns)
            return await _by_position(call, table, *span), []
        used = [cell.position for cell in table.children if cell.position and cell.value]
        if not used:
            return [], ["the cells on screen are empty; --range reads others"]
        rows, columns = (range(min(it), max(it) + 1) for it in zip(*used, strict=True))
        where = f"{cell_name(rows[0], columns[0])}:{cell_name(rows[-1], columns[-1])}"
        note = f"this is {where}, which is what is on screen; --range reads any cells"
        return await _by_position(call, table, rows, columns), [note]
    if grid and table.omitted:
        return await _read_grid(call, table, grid, span), []
    if any(node.omitted for node in table.walk()):
        view = await call.session.look(view.frame, Scope(Reach.EVERYTHING))
        table = view.by_key.get(table.key, table)
    await slots.learn_spans(call, [table])
    texts = texts_of(table)
    if span:
        width = max(map(len, texts), default=0)
        if span[0].start >= len(texts) or span[1].start >= width:
            raise _no_such_cells(len(texts), width)
        texts = [row[span[1].start : span[1].stop] for row in texts[span[0].start : span[0].stop]]
    return texts, await unread(call, view, [table])


async def unread(call: Call, view: View, nodes: Iterable[Node]) -> list[str]:
    """A note for each list, sheet or document that holds more than any reading shows."""
    notes = []
    for node in dict.fromkeys(it for it in nodes if it.role in roles.COLLECTIONS | {"document"}):
        if note := await _cut_of(call.desktop.tree, node):
            notes.append(note.format(call.shown(view, [node])[0].ref))
    return notes


async def _cut_of(tree: Tree, node: Node) -> str | None:
    if (grid := await tree.grid(node)) and grid.is_sheet:
        return "only the cells on screen were read: deskhand table {} --range A1:Z1000"
    if not await tree.is_lazy(node):
        return None
    if node.role == "document":
        return "the document tells only the paragraphs on screen: deskhand scroll down --on {}"
    # Later versions of GTK list no row that is out of view, and only the scroll bar tells.
    if has_scroll_bar(node) or any("offscreen" in it.states for it in node.walk()):
        return (
            "a list makes only rows near its view, and may have more: deskhand scroll down --on {}"
        )
    return None


def has_scroll_bar(node: Node) -> bool:
    return bool(node.whole and any(it.role == "scrollbar" for it in node.whole.parts))


async def _read_grid(
    call: Call, table: Node, grid: Grid, span: tuple[range, range] | None
) -> list[list[str]]:
    """A long table is read by position, so that a range costs only its own cells."""
    headers = sum(row[0].role == "columnheader" for row in slots.rows_of(table)[:1])
    height = headers + grid.rows
    rows, columns = span or (range(height), range(grid.columns))
    if rows.start >= height or columns.start >= grid.columns:
        raise _no_such_cells(height, grid.columns)
    columns = range(columns.start, min(columns.stop, grid.columns))
    body = range(max(rows.start - headers, 0), min(rows.stop, height) - headers)
    top = await _by_position(call, table, range(-1, 0), columns) if rows.start < headers else []
    if not (texts := top + await _by_position(call, table, body, columns)):
        message = f"the table shows fewer than {rows.start + 1:,} rows"
        raise DeskhandError("not_found", message, "deskhand table", candidates=[])
    return texts


def _only_table(call: Call, view: View, top: Node) -> Node:
    if top.role in roles.COLLECTIONS:
        return top
    inside = [node for node in top.walk() if node.role in roles.COLLECTIONS]
    found = [node for node in inside if node.role == "table"] or inside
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


async def _by_position(call: Call, table: Node, rows: range, columns: range) -> list[list[str]]:
    if (size := len(rows) * len(columns)) > MOST_CELLS:
        message = f"that is {size:,} cells; the limit is {MOST_CELLS:,}"
        raise DeskhandError("too_large", message, "deskhand table --range A1:C1000")
    texts = {}
    for cell in await call.desktop.tree.cells(table, rows, columns):
        prune(cell)
        texts[cell.position] = cell_text(cell)
    # A table that has hidden rows ends sooner than its size says.
    end = max((position[0] + 1 for position in texts if position), default=rows.start)
    return [[texts.get((row, it), "") for it in columns] for row in range(rows.start, end)]


def _filling(cell: Node) -> Node:
    """A cell that holds nothing but one control stands for that control."""
    return cell.children[0] if not cell.name and len(cell.children) == 1 else cell
