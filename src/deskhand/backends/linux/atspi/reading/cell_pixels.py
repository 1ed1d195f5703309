"""How the cells of a window's tables look on the screen."""

import contextlib
from collections.abc import Sequence

from deskhand.backends.lettering import Lettering, lettering_in
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.raw import HEADER_ROW, Raw
from deskhand.backends.linux.atspi.reading import details
from deskhand.backends.seam.screen import Screen, covers_over
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame


class CellPixels:
    def __init__(self, app: App, screen: Screen, frame: Frame, raws: Sequence[Raw]) -> None:
        """`raws` are all of a reading, from its window on."""
        self._app, self._screen, self._frame, self._top = app, screen, frame, raws[0]
        cells = [(it, it.position[0], it.extents) for it in raws if it.position and it.extents]
        below = {it.parent: place.bottom for it, row, place in cells if row == HEADER_ROW}
        # Of those that are wholly in view, in the toolkit's coordinates.
        self.places = {
            cell: place
            for cell, row, place in cells
            if row != HEADER_ROW and _is_whole(cell, place, below.get(cell.parent, place.y))
        }

    async def unchanged(self, cells: Sequence[Raw]) -> set[Raw]:
        """Those that have not moved, gone or been given new text since they were read."""
        gateway, now = self._app.gateway, [Raw(it.ref, it.parent) for it in cells]
        for old, new in zip(cells, now, strict=True):
            new.position = old.position
        await details.measure(gateway, self._app.toolkit, now)
        pieces = [it for cell in cells for it in (cell, *cell.children)]
        names = await gateway.ask([(it.ref, protocol.NAME) for it in pieces])
        changed = {it for it, name in zip(pieces, names, strict=True) if name != it.name}
        return {
            cell
            for cell, new in zip(cells, now, strict=True)
            if new.extents == cell.extents and changed.isdisjoint((cell, *cell.children))
        }

    async def see(self, cells: Sequence[Raw]) -> dict[Raw, Lettering]:
        """Those that are covered, or that something is drawn across, are left out."""
        if not cells:
            return {}
        await details.measure(self._app.gateway, self._app.toolkit, [self._top])
        with contextlib.suppress(DeskhandError):
            if placement := Placement.around(self._top, self._top.extents, self._frame):
                return await self._in({it: placement.to_screen(self.places[it]) for it in cells})
        return {}

    async def _in(self, places: dict[Raw, Rect]) -> dict[Raw, Lettering]:
        first, *rest = places.values()
        if not (area := first.joined(*rest).overlap(await self._screen.bounds())):
            return {}
        image, layers = await self._screen.capture(area)
        if (covers := covers_over(self._frame, layers)) is None:
            return {}
        grey, seen = image.convert("L"), {}
        for cell, place in places.items():
            if place.overlap(area) == place and not any(map(place.overlap, covers)):
                box = place.moved(-area.x, -area.y)
                part = grey.crop((box.x, box.y, box.right, box.bottom))
                if lettering := lettering_in(part, after_icon=_has_icon(cell)):
                    seen[cell] = lettering
        return seen


def _is_whole(cell: Raw, place: Rect, below_headers: int) -> bool:
    is_clipped = place.y < below_headers or (cell.clip and place.overlap(cell.clip) != place)
    return not cell.away and not is_clipped


def _has_icon(cell: Raw) -> bool:
    pieces = cell.children
    return len(pieces) > 1 and not pieces[0].name and not any(it.toggles for it in pieces)
