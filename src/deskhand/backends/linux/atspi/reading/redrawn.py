"""Holds the figures of GTK 3's tables against their pixels, and takes back those that are old."""

import asyncio
import contextlib
from collections.abc import Iterable, Sequence

from deskhand.backends.lettering import Lettering, lettering_in
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.figures import Figure
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.raw import HEADER_ROW, Raw
from deskhand.backends.linux.atspi.reading import details
from deskhand.backends.linux.atspi.reading.nodes import handle
from deskhand.backends.seam.screen import Screen
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame

_UNKNOWN = "?"
# After a scroll, pixels may follow the tree by several frames.
_PAUSES = (0.02, 0.03, 0.05, 0.1)


async def check(app: App, screen: Screen, frame: Frame, top: Raw, raws: Sequence[Raw]) -> None:
    cells = {figure: it for it in raws if not it.away and (figure := _figure_of(it))}
    if not cells:
        return
    headers = [it for it in raws if it.position and it.position[0] == HEADER_ROW]
    unplaced = [it for it in (*headers, *cells.values()) if not it.extents]
    await details.measure(app.gateway, app.toolkit, [top, *unplaced])
    if not (placement := Placement.around(top, top.extents, frame)):
        return
    below = {it.parent: it.extents.bottom for it in headers if it.extents}
    places = {
        figure: placement.to_screen(place)
        for figure, cell in cells.items()
        if (place := _clear_place(cell, below)) and app.figures.note(figure, place)
    }
    seen = await _see(screen, frame, places)
    for pause in _PAUSES:
        if not (news := [it for it in seen if app.figures.is_news(it, seen[it])]):
            break
        await asyncio.sleep(pause)
        seen = await _see(screen, frame, places)
        for figure in await _overtaken(app, {it: cells[it] for it in news}):
            del places[figure]
            seen.pop(figure, None)
    app.figures.compare(seen, app.gateway.reorders.newest)


def take_back(app: App, tops: Iterable[Draft]) -> None:
    for top in tops if app.figures.has_doubts else ():
        for node in top.walk_parts():
            figure = _figure_of(handle(node).raw) if node.position else None
            if figure and app.figures.is_doubted(figure):
                node.name, node.verbatim, node.gap = _UNKNOWN, "", "redrawn"


def _figure_of(cell: Raw) -> Figure | None:
    """Words are left alone, since apps often change their style and rows are named by them."""
    if not cell.position or cell.position[0] == HEADER_ROW or cell.children or not cell.parent:
        return None
    digits = sum(map(str.isdigit, cell.name))
    if not digits or digits < sum(map(str.isalpha, cell.name)):
        return None
    return Figure(cell.ref, cell.parent.ref, cell.position[1], cell.name)


def _clear_place(cell: Raw, below: dict[Raw | None, int]) -> Rect | None:
    """None unless all of it is in view. `below` is where each table's headers end."""
    place, table = cell.extents, cell.parent
    if not place or not table or place.y < below.get(table, place.y):
        return None
    limits = filter(None, (table.extents, table.clip))
    return place if all(place.overlap(it) == place for it in limits) else None


async def _see(screen: Screen, frame: Frame, places: dict[Figure, Rect]) -> dict[Figure, Lettering]:
    if not places:
        return {}
    first, *rest = places.values()
    with contextlib.suppress(DeskhandError):
        if not (area := first.joined(*rest).overlap(await screen.bounds())):
            return {}
        image, layers = await screen.capture(area)
        own = next((it for it in layers if it.frame and it.frame.key == frame.key), None)
        if not own or not own.frame or own.frame.content != frame.content:
            return {}
        covers = [it.bounds for it in layers[layers.index(own) + 1 :]]
        grey, seen = image.convert("L"), {}
        for figure, place in places.items():
            if place.overlap(area) == place and not any(map(place.overlap, covers)):
                box = place.moved(-area.x, -area.y)
                if lettering := lettering_in(grey.crop((box.x, box.y, box.right, box.bottom))):
                    seen[figure] = lettering
        return seen
    return {}


async def _overtaken(app: App, cells: dict[Figure, Raw]) -> list[Figure]:
    """Those that have moved, gone or been given new text since they were read."""
    now = [Raw(it.ref, it.parent) for it in cells.values()]
    await details.measure(app.gateway, app.toolkit, now)
    names = await app.gateway.ask([(it.ref, protocol.NAME) for it in now])
    return [
        figure
        for (figure, old), new, name in zip(cells.items(), now, names, strict=True)
        if (new.extents, name) != (old.extents, old.name)
    ]
