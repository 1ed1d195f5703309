"""Finds the few children of a very long list that are in view, without listing the rest."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Call, Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.lists import scroll_bars
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw, is_object
from deskhand.backends.seam.reading import Reach
from deskhand.model.geometry import Rect

_LONGEST = {Reach.SCREEN: 150, Reach.SCROLLED: 1000, Reach.EVERYTHING: 250_000}
_PROBES = 8
_MOST_IN_VIEW = 1000
_MOST_MATCHED = 1000
_MOST_UNORDERED = 5000
# Pixels of spacing and padding that may lie between a child and the edge of the view.
_SPACING = 24
# So many rows at each end of a table may be a header or a footer that stays in view.
_STICKY = 4


def is_long(count: int | None, reach: Reach) -> bool:
    return count is not None and count > _LONGEST[reach]


async def in_view(gateway: Gateway, toolkit: Toolkit, parent: Raw) -> list[Raw]:
    count = parent.count or 0
    is_table = parent.role == Role.TABLE and count > _MOST_MATCHED
    if toolkit.picks_showing and is_table and (page := parent.ancestor(Role.DOCUMENT_WEB)):
        pairs = await _rows_on_page(gateway, toolkit, parent, page)
    elif toolkit.picks_showing or (toolkit.lists_slowly and count <= _MOST_MATCHED):
        refs = await gateway.one(parent.ref, *protocol.matching(State.SHOWING)) or []
        indexes: Sequence[int] = range(len(refs))
        # Text between children is placed, and a child selected, by an index that no match gives.
        if toolkit.inline_text or toolkit.selects:
            indexes = await gateway.ask([(ref, protocol.GET_INDEX) for ref in refs])
        pairs = list(zip(indexes, refs, strict=True))
    else:
        pairs = await by_place(gateway, toolkit, parent)
    parent.omitted += count - len(pairs)
    return [Raw(ref, parent, index or 0) for index, ref in pairs if is_object(ref)]


async def _rows_on_page(
    gateway: Gateway, toolkit: Toolkit, table: Raw, page: Raw
) -> list[tuple[int, Ref]]:
    """A browser looks at every row to pick out those that show. A table's are in their order."""
    (table.clip,) = await extents.as_told(gateway, toolkit, [page.ref])
    inner = range(_STICKY, (table.count or 0) - _STICKY)
    found = await _Search(gateway, toolkit, table, None, inner).children()
    table.clip = None
    ends = [*range(_STICKY), *range(inner.stop, inner.stop + _STICKY)]
    refs = await gateway.ask([(table.ref, protocol.GET_CHILD, index) for index in ends])
    return sorted((found | dict(zip(ends, refs, strict=True))).items())


async def one_by_one(gateway: Gateway, parent: Raw) -> list[Raw]:
    """All of them. It is no quicker than one call, but the app is heard from meanwhile."""
    calls = [(parent.ref, protocol.GET_CHILD, index) for index in range(parent.count or 0)]
    refs = await gateway.ask(calls)
    return [Raw(ref, parent, index) for index, ref in enumerate(refs) if is_object(ref)]


async def by_place(
    gateway: Gateway, toolkit: Toolkit, parent: Raw, column: int | None = None
) -> list[tuple[int, Ref]]:
    """The children in view with their indexes, or the cells of a table's column with their rows."""
    return sorted((await _Search(gateway, toolkit, parent, column).children()).items())


class _Search:
    """Those in view follow one another, and the others may have no place at all."""

    def __init__(
        self,
        gateway: Gateway,
        toolkit: Toolkit,
        parent: Raw,
        column: int | None,
        ordered: range | None = None,
    ) -> None:
        """With `ordered`, only those are searched, and are known to be in their order."""
        self._ordered = ordered
        self._gateway, self._toolkit, self._parent = gateway, toolkit, parent
        self._column = column
        self._count = parent.grid[0] if parent.grid and column is not None else parent.count or 0
        self._all = ordered or range(self._count)
        self._refs: dict[int, Ref] = {}
        self._places: dict[int, Rect | None] = {}

    async def children(self) -> dict[int, Ref]:
        parent = self._parent
        (own,) = await extents.as_told(self._gateway, self._toolkit, [parent.ref])
        view = own.overlap(parent.clip) if own and parent.clip else own or parent.clip
        if (own and not view) or (parent.away and not own):
            return {}
        if not view:
            await self._probe(range(min(self._count, _MOST_IN_VIEW)))
            return self._refs
        if (seed := await self._one_in(view)) is None:
            return {}
        heights = [it.y for _, it in sorted(self._places.items()) if it]
        if any(later < earlier - _SPACING for earlier, later in pairwise(heights)):
            # They were made in another order than they are laid out in, as column by column.
            await self._probe(range(min(self._count, _MOST_UNORDERED)))
        await self._spread(view, range(seed, self._all.start - 1, -1))
        await self._spread(view, range(seed, self._all.stop))
        return {at: self._refs[at] for at in self._among(self._places, view)}

    async def _one_in(self, view: Rect) -> int | None:
        """Those with a place tell which way to go. If none has, ever more of them are tried."""
        low, high, probes = self._all.start, self._all.stop - 1, _PROBES
        while True:
            stride = max((high - low) // probes, 1)
            await self._probe([*range(low, high, stride), high])
            if not self._among(self._places, view) and probes == 2 * _PROBES:
                await self._probe(await self._by_scroll_bar())
            if inside := self._among(self._places, view):
                return inside[0]
            # A table may have a million rows, and all of them hidden.
            if stride == 1 or (self._column is not None and probes > _MOST_IN_VIEW):
                return None
            placed = [(at, place) for at, place in self._places.items() if place]
            above = max((at for at, it in placed if it.bottom <= view.y), default=low)
            below = min((at for at, it in placed if it.y >= view.bottom), default=high)
            if above < below and below - above < high - low:
                low, high = above, below
            elif self._ordered and above == below:
                return None
            else:
                probes *= 2

    async def _by_scroll_bar(self) -> range:
        found = await scroll_bars.vertical(self._gateway, self._parent)
        if not found or (bar := found[1]).most <= bar.least:
            return range(0)
        guess = round(self._count * (bar.now - bar.least) / (bar.most - bar.least))
        return range(max(guess - _PROBES, 0), min(guess + _PROBES, self._count))

    async def _spread(self, view: Rect, indexes: range) -> None:
        """Go on until the edge of the view. A run with no place before that is only hidden."""
        indexes = indexes[:_MOST_IN_VIEW]
        while run := indexes[:_PROBES]:
            indexes = indexes[_PROBES:]
            await self._probe(run)
            if self._among(run, view):
                continue
            places = filter(None, self._places.values())
            gaps = (view.bottom - it.bottom if run.step > 0 else it.y - view.y for it in places)
            if any(self._places.get(at) for at in run) or min(gaps) <= _SPACING:
                return

    def _among(self, indexes: Iterable[int], view: Rect) -> list[int]:
        """Those that are level with the view. The walk sees to what is beside it."""
        places = ((at, self._places.get(at)) for at in indexes)
        return [at for at, it in places if it and it.bottom > view.y and it.y < view.bottom]

    async def _probe(self, indexes: Iterable[int]) -> None:
        gateway, toolkit = self._gateway, self._toolkit
        new = [at for at in dict.fromkeys(indexes) if at not in self._refs]
        refs = await gateway.ask([self._call_for(at) for at in new])
        found = {at: ref for at, ref in zip(new, refs, strict=True) if is_object(ref)}
        refs = list(found.values())
        told = await extents.as_told(gateway, toolkit, refs)
        self._refs |= found
        self._places.update(
            zip(found, await extents.drawn(gateway, toolkit, refs, told), strict=True)
        )

    def _call_for(self, index: int) -> Call:
        if self._column is None:
            return self._parent.ref, protocol.GET_CHILD, index
        return self._parent.ref, protocol.GET_CELL, index, self._column
