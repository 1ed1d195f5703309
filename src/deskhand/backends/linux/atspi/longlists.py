"""Finds the few children of a very long list that are in view, without listing the rest."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi import extents, protocol
from deskhand.backends.linux.atspi.gateway import Gateway
from deskhand.backends.linux.atspi.protocol import State
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw, is_object
from deskhand.backends.seam.reading import Reach

_LONGEST = {Reach.SCREEN: 150, Reach.SCROLLED: 1000, Reach.EVERYTHING: 250_000}
_PROBES = 8
_MOST_IN_VIEW = 1000


def is_long(count: int | None, reach: Reach) -> bool:
    return count is not None and count > _LONGEST[reach]


async def in_view(gateway: Gateway, toolkit: Toolkit, parent: Raw) -> list[Raw]:
    count = parent.count or 0
    # Text between children is placed by their index, which a match does not give.
    if toolkit.picks_showing:
        refs = await gateway.one(parent.ref, *protocol.matching(State.SHOWING)) or []
        indexes: Sequence[int] = range(len(refs))
        if toolkit.inline_text:
            indexes = await gateway.ask([(ref, protocol.GET_INDEX) for ref in refs])
    else:
        indexes = await _between_edges(gateway, toolkit, parent, count)
        refs = await gateway.ask([(parent.ref, protocol.GET_CHILD, index) for index in indexes])
    parent.omitted += count - len(refs)
    pairs = zip(refs, indexes, strict=True)
    return [Raw(ref, parent, index or 0) for ref, index in pairs if is_object(ref)]


async def _between_edges(gateway: Gateway, toolkit: Toolkit, parent: Raw, count: int) -> range:
    own = parent.extents or (await extents.as_told(gateway, toolkit, [parent.ref]))[0]
    view = parent.clip or own
    if not view:
        return range(min(count, _MOST_IN_VIEW))

    async def bracket(edge: int) -> tuple[int, int]:
        """Two close indexes between which the children pass a height; they run top to bottom."""
        low, high = 0, count - 1
        while high - low > _PROBES:
            probes = range(low + 1, high, (high - low) // _PROBES)
            refs = await gateway.ask([(parent.ref, protocol.GET_CHILD, i) for i in probes])
            found = [(i, ref) for i, ref in zip(probes, refs, strict=True) if is_object(ref)]
            answers = await extents.as_told(gateway, toolkit, [ref for _, ref in found])
            places = {i: place for (i, _), place in zip(found, answers, strict=True)}
            above = [i for i, place in places.items() if place and place.bottom <= edge]
            below = [i for i, place in places.items() if place and place.y >= edge]
            narrowed = max(above, default=low), min(below, default=high)
            if narrowed == (low, high) or narrowed[0] > narrowed[1]:
                break
            low, high = narrowed
        return low, high

    first, last = (await bracket(view.y))[0], (await bracket(view.bottom))[1]
    return range(first, min(last + 1, first + _MOST_IN_VIEW))
