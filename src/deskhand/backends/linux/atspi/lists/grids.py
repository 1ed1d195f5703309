"""Tables whose cells exist only when asked for, and so are read by position."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.lists import hiding, longlists
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.raw import HEADER_ROW, Raw, is_object, state_bits
from deskhand.backends.seam.reading import Reach
from deskhand.model.geometry import Rect

# Cells that are simply all read, by reach.
_ALL_UP_TO = {Reach.SCREEN: 12, Reach.SCROLLED: 120, Reach.EVERYTHING: 250_000}
_FEW_ROWS = _FEW_COLUMNS = 24
_MOST_IN_VIEW = 150
# Headers, borders and scroll bars lie over the edges, so several depths are tried.
_INSETS = (2, 8, 18, 28, 38, 50, 70)
_LOWEST_ROW = 10
_SHEET_ROWS = 1 << 16


def is_grid(raw: Raw, toolkit: Toolkit) -> bool:
    table = raw.role in (Role.TABLE, Role.TREE_TABLE, Role.TREE, Role.LIST)
    # Beside a merged cell, Writer gives the wrong one for a position.
    is_in_text = table and (raw.in_page or raw.ancestor(Role.DOCUMENT_TEXT))
    return table and toolkit.flat_tables and not is_in_text


def is_sheet(raw: Raw) -> bool:
    """Whether it is a spreadsheet, nearly all of whose cells are empty."""
    return bool(raw.grid and raw.grid[0] >= _SHEET_ROWS and raw.grid[1] > _FEW_COLUMNS * 4)


def visibility(cell: Raw) -> Visibility:
    """A cell's states say little: the walk goes by its extents."""
    assert cell.position
    if cell.position[0] == HEADER_ROW and not cell.states & State.SHOWING:
        return Visibility.HIDDEN
    return Visibility.SHOWN


def count_left_out(cells: Sequence[Raw]) -> int:
    """How many rows and columns have none of their cells in view."""
    seen = [cell.position for cell in cells if cell.position and not cell.away]
    away = [cell.position for cell in cells if cell.position and cell.away]
    rows = {row for row, _ in away} - {row for row, _ in seen} - {HEADER_ROW}
    columns = {column for _, column in away} - {column for _, column in seen}
    return len(rows) + (len(columns) if seen else 0)


async def size(gateway: Gateway, table: Raw) -> tuple[int, int] | None:
    rows, columns = await gateway.ask(
        [(table.ref, protocol.ROW_COUNT), (table.ref, protocol.COLUMN_COUNT)]
    )
    return None if rows is None or columns is None else (rows, columns)


async def cells(
    gateway: Gateway, toolkit: Toolkit, table: Raw, reach: Reach, sheets: bool
) -> list[Raw]:
    """The headers and the cells within reach. Sets `grid` if the table has one."""
    table.grid = await size(gateway, table)
    if not table.grid:
        return []
    table.extents = table.extents or (await extents.as_told(gateway, toolkit, [table.ref]))[0]
    table.columns = columns = await hiding.shown_columns(gateway, toolkit, table)
    if is_sheet(table):
        if not sheets:
            return []
        return await _in_use(
            gateway, await at(gateway, table, *await in_view(gateway, toolkit, table))
        )
    if toolkit.keeps_old_cells and table.ancestor(Role.DIRECTORY_PANE):
        # Thunar's list of files.
        gateway.reorders.silent.add(table.ref)
        selected = await gateway.one(table.ref, protocol.SELECTED_ROWS)
        gateway.reorders.note_selection(table.ref, table.grid[0], selected or [])
    rows: Sequence[int] = range(table.grid[0])
    if len(rows) * len(columns) > _ALL_UP_TO[reach]:
        rows, span = await in_view(gateway, toolkit, table)
        if toolkit.lists_hidden_cells and len(rows) >= _MOST_IN_VIEW:
            rows = sorted({*rows, *await _rows_hit(gateway, toolkit, table)})
        table.columns = await hiding.all_shown_columns(gateway, toolkit, table, span.stop)
        columns = [column for column in table.columns if column in span]
        table.omitted += table.grid[0] - len(rows)
        table.omitted += len(table.columns) - len(columns) if rows else 0
    else:
        table.columns = columns = await hiding.all_shown_columns(gateway, toolkit, table)
    headed = [HEADER_ROW] * (table.role != Role.LIST and not toolkit.shares_headers)
    found = await at(gateway, table, [*headed, *rows], columns)
    if len(rows) == table.grid[0] > _MOST_IN_VIEW and not toolkit.lists_hidden_cells:
        near, _ = await in_view(gateway, toolkit, table)
        # With so many, it may have found no edge. Then each is asked for its place.
        for cell in found if len(near) < _MOST_IN_VIEW else ():
            assert cell.position
            cell.away |= cell.position[0] != HEADER_ROW and cell.position[0] not in near
    has_headers = any(cell.position and cell.position[0] == HEADER_ROW for cell in found)
    table.holds_tiles = toolkit.tables_have_headers and table.role == Role.TABLE and not has_headers
    return found


async def _rows_hit(gateway: Gateway, toolkit: Toolkit, table: Raw) -> list[int]:
    """The rows on screen where there are many hidden ones between them."""
    view = _view(table)
    assert view
    points = [(view.center.x, y) for y in range(view.y, view.bottom, _LOWEST_ROW)]
    points += [(view.x + 40, y) for _, y in points]
    return [it[0] for it in await _positions(gateway, toolkit, table, points) if it]


async def _in_use(gateway: Gateway, cells: list[Raw]) -> list[Raw]:
    texts = await gateway.ask([(cell.ref, protocol.GET_TEXT, 0, -1) for cell in cells])
    answers = await gateway.ask([(cell.ref, protocol.GET_STATE) for cell in cells])
    return [
        cell
        for cell, text, states in zip(cells, texts, answers, strict=True)
        if text or state_bits(states) & State.FOCUSED
    ]


async def at(
    gateway: Gateway, table: Raw, rows: Sequence[int], columns: Sequence[int]
) -> list[Raw]:
    positions = [(row, column) for row in rows for column in columns]
    refs = await gateway.ask(
        [
            (table.ref, protocol.COLUMN_HEADER, column)
            if row == HEADER_ROW
            else (table.ref, protocol.GET_CELL, row, column)
            for row, column in positions
        ]
    )
    body = (it for (row, _), it in zip(positions, refs, strict=True) if row != HEADER_ROW)
    if outdated := gateway.reorders.outdated_among(table.ref, filter(is_object, body)):
        table.gap = "reordered"
    found = []
    for position, ref in zip(positions, refs, strict=True):
        if is_object(ref) and ref not in outdated:
            found.append(cell := Raw(ref, table))
            cell.position = position
    return found


async def in_view(gateway: Gateway, toolkit: Toolkit, table: Raw) -> tuple[range, range]:
    """The rows and columns on screen, from the cells at the table's corners."""
    assert table.grid
    row_count, column_count = table.grid
    if not (view := _view(table)):
        return range(0), range(0)
    near, far = await _corners(gateway, toolkit, table, view)
    first_row, first_column = min(near, default=(0, 0))
    last_row = max((row for row, _ in far), default=row_count - 1)
    if not near and not far and row_count > _FEW_ROWS and table.columns and not is_sheet(table):
        # Some views have no hit test.
        if shown := await longlists.by_place(gateway, toolkit, table, table.columns[0]):
            first_row, last_row = shown[0][0], shown[-1][0]
    rows = range(max(first_row - 1, 0), min(last_row + 2, row_count, first_row + _MOST_IN_VIEW))
    if column_count <= _FEW_COLUMNS:
        return rows, range(column_count)
    last_column = max((column for _, column in far), default=column_count - 1)
    return rows, range(first_column, min(last_column + 1, first_column + _MOST_IN_VIEW))


def _view(table: Raw) -> Rect | None:
    return table.extents and (table.extents.overlap(table.clip) if table.clip else table.extents)


async def _corners(
    gateway: Gateway, toolkit: Toolkit, table: Raw, view: Rect
) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    near = [(view.x + min(inset, 40), view.y + inset) for inset in _INSETS]
    far = [(view.x + 40, view.bottom - inset) for inset in _INSETS[:3]]
    far += [(view.right - inset, view.bottom - inset) for inset in _INSETS[:3]]
    found = await _positions(gateway, toolkit, table, near + far)
    return [at for at in found[: len(near)] if at], [at for at in found[len(near) :] if at]


async def _positions(
    gateway: Gateway, toolkit: Toolkit, table: Raw, points: Sequence[tuple[int, int]]
) -> list[tuple[int, int] | None]:
    refs = await gateway.ask(
        [(table.ref, protocol.AT_POINT, x, y, toolkit.coordinates) for x, y in points]
    )
    hits = list({ref: None for ref in refs if is_object(ref) and ref != table.ref})
    indexes = await gateway.ask([(ref, protocol.GET_INDEX) for ref in hits])
    answers = await gateway.ask(
        [
            (table.ref, method, index or 0)
            for index in indexes
            for method in (protocol.ROW_OF, protocol.COLUMN_OF)
        ]
    )
    positions = {
        ref: (row, column)
        for ref, row, column in zip(hits, answers[::2], answers[1::2], strict=True)
        if row is not None and row >= 0
    }
    return [positions.get(ref) for ref in refs]
