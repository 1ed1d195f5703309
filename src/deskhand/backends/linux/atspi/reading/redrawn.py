"""Holds the figures of GTK 3's tables against their pixels, and takes back those that are old."""

import asyncio
from collections.abc import Sequence

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.figures import Figure
from deskhand.backends.linux.atspi.link.protocol import State
from deskhand.backends.linux.atspi.raw import HEADER_ROW, Raw
from deskhand.backends.linux.atspi.reading.cell_pixels import CellPixels

# After a scroll, pixels may follow the tree by several frames.
_PAUSES = (0.02, 0.03, 0.05, 0.1)


async def check(app: App, pixels: CellPixels) -> None:
    memory = app.figures
    figures = {
        cell: figure
        for cell, place in pixels.places.items()
        if (figure := _figure_of(app, cell)) and memory.note(figure, place)
    }
    seen = await pixels.see([*figures])
    for pause in (*_PAUSES, None):
        news = [it for it in seen if memory.is_news(figures[it], seen[it])]
        for cell in set(news) - await pixels.unchanged(news):
            del figures[cell], seen[cell]
        if not pause or not any(it in seen and memory.is_known(figures[it]) for it in news):
            break
        await asyncio.sleep(pause)
        seen = await pixels.see([*figures])
    memory.compare({figures[it]: seen[it] for it in seen}, app.gateway.reorders.newest)


def take_back(app: App, raws: Sequence[Raw]) -> None:
    for cell in raws if app.figures.has_doubts else ():
        if (figure := _figure_of(app, cell)) and app.figures.is_doubted(figure):
            cell.name, cell.children, cell.gap = "?", [], "redrawn"
            cell.states &= ~State.CHECKED


def _figure_of(app: App, cell: Raw) -> Figure | None:
    """Apps often change the style of words, so those count only where rows move unannounced."""
    if not cell.position or cell.position[0] == HEADER_ROW or not cell.parent:
        return None
    text = "".join(it.name for it in (cell, *cell.children))
    digits = sum(map(str.isdigit, cell.name))
    is_figure = digits and not cell.children and digits >= sum(map(str.isalpha, text))
    if is_figure or (text and cell.parent.ref in app.gateway.reorders.silent):
        return Figure(cell.ref, cell.parent.ref, cell.position[1], text)
    return None
