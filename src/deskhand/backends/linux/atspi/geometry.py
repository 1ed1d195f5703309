"""Where an element is right now, and what it would take to see it."""

from typing import NamedTuple

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import Ref, Role
from deskhand.backends.linux.atspi.lists import grids, longlists
from deskhand.backends.linux.atspi.pages import faces
from deskhand.backends.linux.atspi.raw import Raw, is_object
from deskhand.backends.seam.reading import Reach
from deskhand.model.geometry import Rect

_PANES = frozenset({Role.SCROLL_PANE, Role.VIEWPORT, Role.DOCUMENT_WEB, Role.LIST_BOX})
_SLIVER = 4
_SCROLL_BAR = 21
_USUAL_CELL = Rect(0, 0, 80, 20)


class Whereabouts(NamedTuple):
    """Extents of an object, its window and the panes between, in the toolkit's coordinates."""

    own: Rect | None
    # The window or popover that it is in.
    top: Raw
    top_extents: Rect | None
    panes: list[tuple[Raw, Rect]]
    # For a table's last row: the table with the strip where a scroll bar would be. An app may have
    # none, and then no scrolling brings the row out of that strip.
    with_strip: Rect | None = None

    @classmethod
    async def of(cls, app: App, raw: Raw) -> "Whereabouts":
        raw = await faces.drawn_as(app, raw)
        panes, top = [], raw
        while top.parent and not top.popover:
            top = top.parent
            clips = top.role in _PANES or top.grid or app.toolkit.clips(top)
            if clips and top.floating == raw.floating:
                panes.append(top)
        own, window, *others = await extents.of(app.gateway, app.toolkit, [raw, top, *panes])
        if app.toolkit.lazy_lists and (row := raw.item()):
            told = await extents.as_told(app.gateway, app.toolkit, [row.ref])
            own = (
                own if any(await extents.drawn(app.gateway, app.toolkit, [row.ref], told)) else None
            )
        with_strip = None
        # The list of a drop-down has wide rows, and never a bar below them.
        if app.toolkit.hides_scroll_bars and raw.position and not raw.floating:
            if own and others and (view := others[0]):
                others[0] = inside = await _inside_scroll_bars(app, raw, own, view)
                is_last = panes[0].grid and raw.position[0] == panes[0].grid[0] - 1
                if is_last and own.bottom <= view.bottom:
                    with_strip = inside.grown(0, 0, 0, view.bottom - inside.bottom)
        placed = [(it, at) for it, at in zip(panes, others, strict=True) if at]
        return cls(own, top, window, placed, with_strip)

    def in_view(self) -> Rect | None:
        seen = self.own
        for _, pane in self.panes:
            seen = seen and _shown_part(seen, pane)
        if not seen and self.with_strip:
            panes = [(self.panes[0][0], self.with_strip), *self.panes[1:]]
            return self._replace(panes=panes, with_strip=None).in_view()
        return seen


async def _inside_scroll_bars(app: App, cell: Raw, place: Rect, view: Rect) -> Rect:
    """A table has one wherever its cells reach beyond it."""
    table = cell.parent
    is_clear = place.bottom <= view.bottom - _SCROLL_BAR and place.right <= view.right - _SCROLL_BAR
    if is_clear or not table or not table.grid or not table.columns or not cell.position:
        return view
    (row, column), columns = cell.position, table.columns
    ends = (row, columns[0]), (row, columns[-1]), (0, column), (table.grid[0] - 1, column)
    refs = await app.gateway.ask([(table.ref, protocol.GET_CELL, *it) for it in ends])
    boxes = await extents.as_told(app.gateway, app.toolkit, list(filter(is_object, refs)))
    whole = place.joined(*filter(None, boxes))
    is_wide = whole.x < view.x or whole.right > view.right
    is_tall = whole.y < view.y or whole.bottom > view.bottom
    return view.grown(0, -_SCROLL_BAR * is_tall, 0, -_SCROLL_BAR * is_wide)


def _shown_part(place: Rect, pane: Rect) -> Rect | None:
    """A sliver at the pane's edge may lie under its border, and then takes no click."""
    part = place.overlap(pane)
    return None if part and part.height <= _SLIVER < min(place.height, pane.height) / 2 else part


async def distance(app: App, raw: Raw, where: Whereabouts) -> tuple[Raw, Rect, int, int] | None:
    """The innermost pane that hides the object, and how far to scroll to put it in the middle."""
    if not where.own:
        in_grid = await _distance_in_grid(app, raw, where)
        return in_grid or await _distance_by_siblings(app, raw, where)
    seen = where.own
    for pane, view in where.panes:
        if not (overlap := _shown_part(seen, view)):
            right = (
                seen.center.x - view.center.x if seen.right <= view.x or seen.x >= view.right else 0
            )
            down = (
                seen.center.y - view.center.y
                if seen.bottom <= view.y + _SLIVER or seen.y >= view.bottom - _SLIVER
                else 0
            )
            return pane, view, right, down
        seen = overlap
    return None


async def _distance_in_grid(
    app: App, raw: Raw, where: Whereabouts
) -> tuple[Raw, Rect, int, int] | None:
    """GTK 3 gives no place for a cell that is scrolled away, so rows are counted instead."""
    cell = raw if raw.position else raw.parent
    if not cell or not cell.position or not where.panes or not cell.parent:
        return None
    table, view = cell.parent, where.panes[0][1]
    table.extents = view
    rows, columns = await grids.in_view(app.gateway, app.toolkit, table)
    if not rows:
        return None
    row, column = cell.position
    down = 0 if row in rows[1:-1] else (row - rows[len(rows) // 2]) * view.height // len(rows)
    right = 0 if down else (_USUAL_CELL.width if column > len(columns) // 2 else -_USUAL_CELL.width)
    return table, view, right, down


async def _distance_by_siblings(
    app: App, raw: Raw, where: Whereabouts
) -> tuple[Raw, Rect, int, int] | None:
    """Nor does it for a widget, so the place is estimated from those beside it that have one."""
    while raw.parent and where.panes:
        indexes = await _with_siblings(app, raw)
        siblings = list(indexes)
        places = await extents.as_told(app.gateway, app.toolkit, siblings)
        if app.toolkit.lazy_lists and raw.is_item():
            places = await extents.drawn(app.gateway, app.toolkit, siblings, places)
        placed = [(at, it) for at, it in zip(indexes.values(), places, strict=True) if it]
        in_row = app.toolkit.lazy_lists and raw.item() not in (raw, None)
        if placed and raw.ref in siblings and not in_row:
            (first, start), (last, end) = placed[0], placed[-1]
            apart = max(last - first, 1)
            right, down = (end.x - start.x) / apart, (end.y - start.y) / apart
            if last == first:
                down = start.height
            if raw.role == Role.TABLE_CELL:
                # Tiles go on in the next row.
                across = len({place.x for _, place in placed})
                right, down = 0, start.height / across
            steps = indexes[raw.ref] - (first + last) / 2
            pane, view = where.panes[0]
            return pane, view, round(steps * right), round(steps * down)
        raw = raw.parent
    return None


async def _with_siblings(app: App, raw: Raw) -> dict[Ref, int]:
    """The indexes of an object and those beside it, or of those in view where there are many."""
    assert raw.parent
    if not longlists.is_long(raw.parent.count, Reach.SCROLLED):
        siblings = await app.gateway.one(raw.parent.ref, protocol.GET_CHILDREN) or []
        indexes = {ref: index for index, ref in enumerate(siblings)}
        return indexes | ({raw.ref: raw.index} if app.toolkit.remakes_items else {})
    shown = await longlists.by_place(app.gateway, app.toolkit, raw.parent)
    own = await app.gateway.one(raw.ref, protocol.GET_INDEX)
    return {ref: index for index, ref in shown} | ({} if own in (None, -1) else {raw.ref: own})
