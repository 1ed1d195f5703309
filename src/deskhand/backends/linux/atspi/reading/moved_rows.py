"""Gives the cells of a GTK 3 table whose rows have moved the text that they now show.

A cell that looks just as another of its column did shows what that one told.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence

from deskhand.backends.lettering import BLANK, Lettering
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.drawn.contents import Content, Found, Piece, content_of
from deskhand.backends.linux.atspi.drawn.settling import keep
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import State
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading.cell_pixels import CellPixels
from deskhand.backends.linux.atspi.reading.redrawn import mark_unknown

# Rows are drawn in their new places within a few frames, once the app is idle.
_DRAWN, _FRAMES = 0.1, 0.035
# A text that leaves less of its cell free, in pixels, may have been cut short.
_UNCUT = 30

Row = list[Raw]


async def learn(app: App, pixels: CellPixels) -> None:
    """Of cells that have been corrected."""
    memory = app.contents_seen
    new = [it for it, place in pixels.places.items() if not it.gap and memory.is_ripe(it, place)]
    for cell, lettering in (await pixels.see(new)).items():
        memory.learn(cell, lettering)


async def recognize(app: App, pixels: CellPixels, raws: Sequence[Raw]) -> None:
    for table, rows in _outdated_rows(raws).items():
        move = app.gateway.reorders.moved_at[table.ref]
        await _until_drawn(app, table, move)
        seen = await pixels.see([it for row in rows for it in row if it in pixels.places])
        shown = {it: _shown_by(app, it, look, pixels.places[it].width) for it, look in seen.items()}
        strange = [row for row in rows if any(it in shown and not shown[it] for it in row)]
        for row in rows:
            is_new = strange == [row] and _was_written_anew(app, row, shown)
            if is_new or _is_renewed(app, row, move):
                app.gateway.reorders.renew(it.ref for it in row)
                for cell in row:
                    cell.is_outdated = False
            else:
                _record(app, table, row, shown, move)
    for cell in pixels.places:
        keep(app.contents_seen.told, cell.ref, content_of(cell))


def _record(app: App, table: Raw, row: Row, shown: dict[Raw, Content | None], move: float) -> None:
    in_view = [it for it in row if it in shown]
    is_in_place = bool(in_view) and all(shown[it] == content_of(it) for it in in_view)
    for cell in row:
        told, old = content_of(cell), app.contents_seen.found.get(cell.ref)
        # Where rows move with no event, only a selection is an excuse for another look.
        may_have_moved = table.ref in app.gateway.reorders.silent and cell in shown
        is_kept = not may_have_moved or cell.states & State.SELECTED
        earlier = old.shown if old and is_kept and old[:2] == (move, told) else None
        now = shown.get(cell) or earlier or (told if is_in_place else None)
        keep(app.contents_seen.found, cell.ref, Found(move, told, now))


def correct(app: App, raws: Sequence[Raw]) -> set[Raw]:
    """Returns the cells that are left out, which are those of rows that nothing is known of."""
    dropped: set[Raw] = set()
    for table, rows in _outdated_rows(raws).items():
        move = app.gateway.reorders.moved_at[table.ref]
        shown = {cell: it for row in rows for cell, it in _found_in(app, row, move).items()}
        for row in rows:
            if not shown or (all(it.away for it in row) and shown.keys().isdisjoint(row)):
                table.gap = "reordered"
                dropped.update(row)
                continue
            for cell in row:
                _tell(cell, shown.get(cell))
        table.children = [it for it in table.children if it not in dropped]
    return dropped


def _outdated_rows(raws: Iterable[Raw]) -> dict[Raw, list[Row]]:
    tables: defaultdict[Raw, defaultdict[int, Row]] = defaultdict(lambda: defaultdict(list))
    for cell in raws:
        if cell.is_outdated and cell.parent and cell.position:
            tables[cell.parent][cell.position[0]].append(cell)
    return {table: list(rows.values()) for table, rows in tables.items()}


async def _until_drawn(app: App, table: Raw, move: float) -> None:
    if app.contents_seen.drawn.get(table.ref) != move:
        await asyncio.sleep(max(move + _DRAWN - time.monotonic(), _FRAMES))
        await app.gateway.one(table.ref, protocol.GET_STATE)
        keep(app.contents_seen.drawn, table.ref, move)


def _shown_by(app: App, cell: Raw, look: Lettering, room: int) -> Content | None:
    if look == BLANK or app.contents_seen.has_only_pictures(cell):
        return (Piece("", 0),) * (1 + len(cell.children))
    alike = app.contents_seen.like(cell, look)
    if len(alike) != 1:
        return None
    content = alike.pop()
    assert cell.parent
    # In a long table, a row that was never seen may have been cut to the same words.
    is_long = cell.parent.omitted or any(it.away for it in cell.parent.children)
    may_be_cut = is_long and room - look.size[0] < _UNCUT
    return None if may_be_cut and content != content_of(cell) else content


def _was_written_anew(app: App, row: Row, shown: dict[Raw, Content | None]) -> bool:
    """A row that is added or edited, and moves for that reason, is told of in its new place."""
    before, now = app.contents_seen.told, {it: content_of(it) for it in row}
    agrees = all(shown.get(it) in (None, now[it]) for it in row)
    return agrees and any(before.get(it.ref, now[it]) != now[it] for it in row)


def _is_renewed(app: App, row: Row, move: float) -> bool:
    """An edit since the move has made all of its cells tell what they show."""
    found = ((cell, app.contents_seen.found.get(cell.ref)) for cell in row)
    return any(it and it.move == move and it.told != content_of(cell) for cell, it in found)


def _found_in(app: App, row: Row, move: float) -> dict[Raw, Content]:
    if _is_renewed(app, row, move):
        return {cell: content_of(cell) for cell in row}
    found = ((cell, app.contents_seen.found.get(cell.ref)) for cell in row)
    return {cell: it.shown for cell, it in found if it and it.move == move and it.shown}


def _tell(cell: Raw, content: Content | None) -> None:
    pieces = (cell, *cell.children)
    if not content or len(content) != len(pieces):
        mark_unknown(cell)
        return
    for raw, piece in zip(pieces, content, strict=True):
        raw.name, raw.states = piece.name, raw.states & ~State.CHECKED | piece.tick
