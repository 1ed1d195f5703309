"""Reaching a cell of a Writer table that is known by its address alone."""

from functools import partial

from deskhand.engine.act.attempt import Act
from deskhand.engine.content import bodies, merged_cells, text_tables
from deskhand.engine.content.text_tables import FarCell
from deskhand.engine.session.activity import persist
from deskhand.model.native import Node

_LIMIT = 3.0


async def reach(act: Act) -> None:
    """The caret is put in the target, which shows it, and tells it from the cells around it."""
    if not isinstance(key := act.node.key, FarCell):
        return
    document = text_tables.document_of(act.node)
    assert document
    body = await bodies.of(act.call, act.frame, document)
    with act.delivery.preparing():
        await act.send.by_route("office", document, partial(body.enter_cell, *key))
    found = partial(_with_caret, act, key.table, (act.node.value or "").partition("\n")[0])
    act.retarget(await persist(act.watch.activity, found, _LIMIT, "covered"))


async def _with_caret(act: Act, table: str, start: str) -> Node:
    await act.watch.look()
    parts = (it for it in act.watch.now.nodes if text_tables.name_of(it) == table)
    cells = [it for part in parts for row in merged_cells.rows_of(part) for it in row if it.parts]
    for cell in sorted(cells, key=lambda it: it.parts[0].value != start):
        first = next((it for it in cell.walk_parts() if it.shares_text), cell)
        if await (await bodies.of(act.call, act.frame, first)).selection():
            return first if cell.parts == (first,) else cell
    raise act.fail("covered", "did not come into view")
