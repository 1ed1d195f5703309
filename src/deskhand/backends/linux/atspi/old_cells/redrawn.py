"""Holds the figures of GTK 3's tables against their pixels, and takes back those that are old."""

import asyncio
from collections.abc import Sequence

from deskhand.backends.lettering import BLANK, Lettering
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.drawn.figures import Figure
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.old_cells.cell_pixels import CellPixels
from deskhand.backends.linux.atspi.raw import HEADER_ROW, Raw

# After a scroll, pixels may follow the tree by several frames.
_PAUSES = (0.02, 0.03, 0.05, 0.1)


async def check(app: App, pixels: CellPixels) -> None:
    figures = {
        cell: figure
        for cell, place in pixels.places.items()
        if (figure := _figure_of(cell)) and app.figures.note(figure, place)
    }

    async def look() -> dict[Raw, Lettering]:
        return {it: look for it, look in (await pixels.see([*figures])).items() if look != BLANK}

    seen = await look()
    for pause in _PAUSES:
        if not (news := [it for it in seen if app.figures.is_news(figures[it], seen[it])]):
            break
        await asyncio.sleep(pause)
        seen = await look()
        still = await pixels.confirmed(dict.fromkeys(news, BLANK))
        for cell in set(news) - still.keys():
            del figures[cell]
            seen.pop(cell, None)
    app.figures.compare({figures[it]: seen[it] for it in seen}, app.gateway.reorders.newest)


def take_back(app: App, raws: Sequence[Raw]) -> None:
    for cell in raws if app.figures.has_doubts else ():
        if (figure := _figure_of(cell)) and app.figures.is_doubted(figure):
            mark_unknown(cell)


def mark_unknown(cell: Raw) -> None:
    cell.name, cell.children, cell.toggles, cell.gap = "?", [], False, "redrawn"
    cell.states &= ~protocol.State.CHECKED


def _figure_of(cell: Raw) -> Figure | None:
    """Words are left alone, since apps often change their style and rows are named by them."""
    if not cell.position or cell.position[0] == HEADER_ROW or cell.children or not cell.parent:
        return None
    digits = sum(map(str.isdigit, cell.name))
    if not digits or digits < sum(map(str.isalpha, cell.name)) or cell.is_outdated:
        return None
    return Figure(cell.ref, cell.parent.ref, cell.position[1], cell.name)
