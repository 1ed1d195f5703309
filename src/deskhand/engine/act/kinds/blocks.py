"""Filling a block of cells: at once in a spreadsheet, and one by one in any other table."""

from itertools import chain, product

from deskhand.engine.act import read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import cells, far_cells, fill, paragraphs, writing
from deskhand.engine.content import tables
from deskhand.engine.content.text_tables import FarCell
from deskhand.engine.tree.view import View
from deskhand.model.cells import Area, cell_name
from deskhand.model.errors import check_size
from deskhand.model.native import Node

_MOST_APART = 200


async def fill_block(act: Act, rows: list[list[str]], area: Area | None, hidden: bool) -> Goal:
    """`area` is how the caller named the target, if by its address."""
    start = act.node.area or area
    if not start:
        table = next((it for it in (act.node, *act.node.ancestors()) if it.role == "table"), None)
        first = f"'{act.call.ref(act.view, table)} >> cell=A1'" if table else "cell=A1"
        raise act.fail("usage", "must be named by its address", f"deskhand fill-cells {first}")
    top, left = start.rows[0], start.columns[0]
    block = Area.between(top, left, top + len(rows) - 1, left + len(rows[0]) - 1, start.sheet)
    if start.size > 1 and start != block:
        why = f"is not the size of the block, which would fill {block.name}; nothing was written"
        raise act.fail("usage", why, "name only the first cell")
    if act.node.area:
        if not hidden:
            await cells.check_none_hidden(act, block, "add --hidden if the block has cells for it")
        return await cells.write(act, block, rows)
    check_size("the block", block.size, _MOST_APART, "cells, outside LibreOffice")
    return await _one_by_one(act, block, rows)


async def _one_by_one(act: Act, block: Area, rows: list[list[str]]) -> Goal:
    first, call = act.node, act.call
    table = next(it for it in first.ancestors() if it.role == "table")

    async def cell_at(view: View, row: int, column: int) -> Node:
        one = Area.between(row, column, row, column, None)
        found = await tables.cells_at(call, view, [view.by_key.get(table.key, table)], one)
        if not found:
            raise act.fail("not_found", f"is in a table with no cell {one.name}", candidates=[])
        writing.check_writable(act, cell := found[0])
        is_far = isinstance(cell.key, FarCell) and "\n" in (cell.value or "")
        if is_far or (sum(it.shares_text for it in cell.children) > 1 and not table.is_on_slide):
            why = f"is in a block whose cell {one.name} has several paragraphs"
            raise act.fail("unsupported", why, "fill that cell's paragraphs one by one")
        return found[0]

    places = list(product(block.rows, block.columns))
    for place in places:
        await cell_at(act.view, *place)
    done: list[goals.Earlier] = []
    for place, text in zip(places, chain(*rows), strict=True):
        view = await call.session.look(act.frame, act.view.scope)
        act.retarget(await cell_at(view, *place))
        await far_cells.reach(act)
        goal = await paragraphs.fill_shape(act, text) or await fill.fill(act, text)
        assert isinstance(goal, goals.ElementGoal)
        is_met = await read_back.meets(act, goal)
        left = len(places) - len(done) - 1
        rest = f"; the {left} cells after {cell_name(*place)} were not written" * bool(left)
        done.append(goals.Earlier(goal, read_back.last_seen(act), rest))
        if not is_met:
            return done[-1]
    act.retarget(first)
    return goals.Each(tuple(done))
