"""Tables whose cells are read by position."""

import re
from itertools import product

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import while_alive
from deskhand.backends.linux.atspi.link.protocol import State
from deskhand.backends.linux.atspi.lists import grids, hiding
from deskhand.backends.linux.atspi.parts.reader import finish
from deskhand.backends.linux.atspi.raw import HEADER_ROW, Raw
from deskhand.backends.linux.atspi.reading import details, redrawn
from deskhand.backends.linux.atspi.reading.nodes import Maker, handle
from deskhand.backends.linux.atspi.reading.walk import Walk
from deskhand.backends.linux.atspi.rows import fold_cell
from deskhand.backends.seam.elements import Grid, Tables
from deskhand.backends.seam.reading import Reach, Scope
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Draft, Node

_EDITABLE = re.compile(r"(?<!non-)(?<!not-)\beditable\b")


class AtspiTables(Tables):
    async def grid(self, table: Node) -> Grid | None:
        app, raw = handle(table)
        if not raw.grid:
            return None
        with while_alive():
            columns = await hiding.all_shown_columns(app.gateway, app.toolkit, raw)
        return Grid(raw.grid[0], len(columns), grids.is_sheet(raw))

    async def cells(self, table: Node, rows: range, columns: range) -> list[Draft]:
        app, raw = handle(table)
        walk = Walk(app, Reach.EVERYTHING)
        with while_alive():
            shown = await hiding.all_shown_columns(app.gateway, app.toolkit, raw)
            own_rows = await hiding.shown_rows(app.gateway, app.toolkit, raw, rows, shown)
            own_columns = shown[columns.start : columns.stop]
            cells = await grids.at(app.gateway, raw, own_rows, own_columns)
            if raw.gap == "reordered":
                message = "its rows may have changed places, and GTK tells only their old text"
                raise DeskhandError("unsupported", message, "reload it, or deskhand snapshot --ocr")
            for cell in cells if app.toolkit.shares_headers else ():
                if cell.position and cell.position[0] == HEADER_ROW:
                    await app.gateway.one(raw.ref, protocol.COLUMN_HEADER, cell.position[1])
                    await walk.describe([cell])
            await walk.describe(cells)
            for pane in raw.panes if len(cells) == 1 else ():
                if not cells[0].states & State.SHOWING:
                    await walk.describe(
                        other := await grids.at(app.gateway, pane, own_rows, own_columns)
                    )
                    cells = [it for it in other if it.states & State.SHOWING] or cells
            for cell in cells:
                cell.away = not cell.states & State.SHOWING
            await walk.descend(cells)
            await details.complete(app.gateway, app.toolkit, walk.kept, Scope())
        redrawn.take_back(app, cells)
        asked = dict(zip(product(own_rows, own_columns), product(rows, columns), strict=False))
        nodes = [fold_cell(Maker(app, app.toolkit).node(cell)) for cell in cells]
        for node in nodes:
            node.position = node.position and asked[node.position]
        return nodes

    async def is_said_to_be_editable(self, cell: Node) -> bool:
        return _EDITABLE.search(await _attribute(cell, "class")) is not None

    def may_hold_control(self, cell: Node) -> bool:
        app, raw = handle(cell)
        return app.toolkit.embeds_controls and not raw.in_page

    async def number_claimed(self, row: Node) -> int | None:
        return int(told) if (told := await _attribute(row, "rowindex")).isdecimal() else None

    async def rows_claimed(self, holder: Node, row: Node) -> int | None:
        app, raw = handle(holder)
        if not raw.in_page:
            return None
        with while_alive():
            own, last = await app.gateway.ask(
                [(handle(it).raw.ref, protocol.GET_ATTRIBUTES) for it in (holder, row)]
            )
        told = (own or {}).get("rowcount") or (last or {}).get("setsize", "")
        return int(told) if told.isdecimal() else None

    async def spans(self, cells: list[Node]) -> list[tuple[int, int]]:
        app, first = handle(cells[0])
        if not first.in_page:
            return [(1, 1)] * len(cells)
        facts = protocol.ROW_SPAN, protocol.COLUMN_SPAN
        with while_alive():
            told = await app.gateway.ask(
                [(handle(it).raw.ref, fact) for it in cells for fact in facts]
            )
        sizes = [max(size or 1, 1) for size in told]
        return list(zip(sizes[::2], sizes[1::2], strict=True))

    async def editor(self, cell: Node) -> Draft | None:
        """A cell's editor is nobody's child, and is known only from its taking the focus."""
        app, old = handle(cell)
        if not app.focus or app.focus == old.ref:
            return None
        raw, walk = Raw(app.focus, old), Walk(app, Reach.SCREEN)
        with while_alive():
            await walk.describe([raw])
            node = await finish(app, walk, raw, Scope())
        return node if node.role in roles.FIELDS and "focused" in node.states else None


async def _attribute(node: Node, name: str) -> str:
    app, raw = handle(node)
    with while_alive():
        told = await app.gateway.one(raw.ref, protocol.GET_ATTRIBUTES) if raw.in_page else None
    return str((told or {}).get(name, ""))
