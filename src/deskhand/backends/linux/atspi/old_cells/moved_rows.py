"""Gives the cells of a GTK 3 table whose rows have moved the text that they now show.

A cell that looks just as another of its column did shows what that one told.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence

from deskhand.backends.lettering import BLANK, Lettering
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.drawn.contents import Content, Found, Piece, content_of
from deskhand.backends.linux.atspi.drawn.settling import keep
from deskhand.backends.linux.atspi.link.protocol import State
from deskhand.backends.linux.atspi.old_cells.cell_pixels import CellPixels
from deskhand.backends.linux.atspi.old_cells.redrawn import mark_unknown
from deskhand.backends.linux.atspi.raw import HEADER_ROW, Raw

# An event that tells of a move may come so long after the move has been drawn.
_LATE = 0.1
# A text that leaves less of its cell free, in pixels, may have been cut short.
_UNCUT = 30

Row = list[Raw]


async def learn(app: App, pixels: CellPixels) -> None:
    """Of cells that have been corrected."""
    memory = app.contents_seen
    new = [it for it, place in pixels.places.items() if not it.gap and memory.is_ripe(it, place)]
    seen = await pixels.confirmed(await pixels.see(new))
    moves, lately = app.gateway.reorders.moved_at, pixels.read_at - _LATE
    for cell, look in seen.items():
        is_undrawn = look == BLANK and any(it.name for it in content_of(cell))
        if cell.parent and moves.get(cell.parent.ref, 0) < lately and not is_undrawn:
            memory.learn(cell, look)


async def recognize(app: App, pixels: CellPixels, raws: Sequence[Raw]) -> None:
    pixels.forget_other_layout()
    await _notice_silent_moves(app, pixels, raws)
    for table, rows in _outdated_rows(raws).items():
        move = app.gateway.reorders.moved_at[table.ref]
        seen = await pixels.see_steadily([it for row in rows for it in row if it in pixels.places])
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


async def _notice_silent_moves(app: App, pixels: CellPixels, raws: Sequence[Raw]) -> None:
    """Where no event can be relied on, a cell that looks as another did shows that rows moved."""
    reorders, memory = app.gateway.reorders, app.contents_seen
    tables = reorders.silent | reorders.noisy
    cells = [it for it in pixels.places if it.parent and it.parent.ref in tables]

    def strangers(seen: dict[Raw, Lettering]) -> list[Raw]:
        alike = {it: memory.like(it, look) for it, look in seen.items() if look != BLANK}
        return [it for it, known in alike.items() if known and content_of(it) not in known]

    if doubted := strangers(await pixels.see([it for it in cells if not it.is_outdated])):
        await asyncio.sleep(_LATE)
        moved = {it.parent for it in strangers(await pixels.see_steadily(doubted)) if it.parent}
        for table in moved:
            reorders.note_header(table.ref)
            reorders.note(table.ref)
        for cell in raws:
            if cell.parent in moved and cell.position and cell.position[0] != HEADER_ROW:
                cell.is_outdated = True


def _record(app: App, table: Raw, row: Row, shown: dict[Raw, Content | None], move: float) -> None:
    found = app.contents_seen.found
    earlier = {it: old.shown for it in row if (old := found.get(it.ref)) and old.move == move}
    now = {it: shown[it] for it in row if it in shown}
    agreed = [content == earlier.get(it) for it, content in now.items() if content]
    # Where rows move with no event, a row must be seen to be the one that it was.
    needs_proof = table.ref in app.gateway.reorders.silent and None in now.values()
    is_selected = row[0].states & State.SELECTED
    if not all(agreed) or (needs_proof and not (is_selected and agreed)):
        earlier = {}
    for cell in row:
        told = content_of(cell)
        content = now.get(cell) or earlier.get(cell) or (told if _is_in_place(now) else None)
        keep(found, cell.ref, Found(move, told, content))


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


def _is_in_place(shown: dict[Raw, Content | None]) -> bool:
    """Of some cells of one row."""
    has_words = any(piece.name for cell in shown for piece in content_of(cell))
    return has_words and all(it == content_of(cell) for cell, it in shown.items())


def _shown_by(app: App, cell: Raw, look: Lettering, room: int) -> Content | None:
    if app.contents_seen.has_only_pictures(cell):
        return (Piece("", 0),) * (1 + len(cell.children))
    if look == BLANK and not any(it.name or it.tick for it in content_of(cell)):
        return content_of(cell)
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
    shown = {cell: it.shown for cell, it in found if it and it.move == move}
    if _is_in_place(shown):
        # It is where it was, and so are its cells that are out of view.
        return {cell: content_of(cell) for cell in row}
    return {cell: it for cell, it in shown.items() if it}


def _tell(cell: Raw, content: Content | None) -> None:
    pieces = (cell, *cell.children)
    if not content or len(content) != len(pieces):
        mark_unknown(cell)
        return
    for raw, piece in zip(pieces, content, strict=True):
        raw.name, raw.states = piece.name, raw.states & ~State.CHECKED | piece.tick
