"""Asking where objects are, in their toolkit's coordinates."""

from collections.abc import Sequence
from functools import partial

from deskhand.backends.linux.atspi import misplaced
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Call, Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.model.geometry import Rect

_ROUNDING = 3


async def as_told(gateway: Gateway, toolkit: Toolkit, refs: Sequence[Ref]) -> list[Rect | None]:
    calls = [(ref, protocol.GET_EXTENTS, toolkit.coordinates) for ref in refs]
    return list(map(toolkit.place, await gateway.ask(calls)))


async def of(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw]) -> list[Rect | None]:
    """In the coordinates of the window, for what is in a part that has its own as well."""
    tops = [it for it in raws if not it.parent] if toolkit.misplaces_windows else []
    contents = dict(
        zip(tops, await gateway.ask([(it.ref, protocol.GET_CHILD, 0) for it in tops]), strict=True)
    )
    calls: list[Call] = [
        (it.parent.ref, protocol.RANGE_EXTENTS, *it.span, toolkit.coordinates)
        if it.span and it.parent
        else (contents.get(it) or it.ref, protocol.GET_EXTENTS, toolkit.coordinates)
        for it in raws
    ]
    places = list(map(toolkit.place_of, raws, await gateway.ask(calls)))
    corrector = misplaced.Corrector(gateway, toolkit, partial(as_told, gateway, toolkit))
    places = await corrector.of(raws, places)
    islands = {raw: island for raw in raws if (island := toolkit.island(raw)) and island.parent}
    mappings: dict[Raw, tuple[Rect, Rect]] = {}
    for island in set(islands.values()):
        assert island.parent
        told, true = await as_told(gateway, toolkit, [island.ref, island.parent.ref])
        if told and true and told != true and _is_same_shape(told, true):
            mappings[island] = told, true
    astray = [raw for raw, island in islands.items() if island in mappings]
    if toolkit.mixes_in_gtk:
        astray = await _outside_gtk(gateway, {raw: islands[raw] for raw in astray})
    corrections = {raw: mappings[islands[raw]] for raw in astray}
    return [
        mapped(place, *corrections[raw]) if place and raw in corrections else place
        for raw, place in zip(raws, places, strict=True)
    ]


async def _outside_gtk(gateway: Gateway, islands: dict[Raw, Raw]) -> list[Raw]:
    """What is drawn inside a GTK widget counts from that widget, and so is where it says."""
    lines = {raw: raw.line_to(top) for raw, top in islands.items()}
    unknown = {it for line in lines.values() for it in line if it.is_gtk is None}
    # A chart is no widget, and the attributes of one that has just been removed are fatal.
    asked = [it for it in unknown if it.role != Role.EMBEDDED]
    answers = await gateway.ask([(raw.ref, protocol.GET_ATTRIBUTES) for raw in asked])
    for raw, attributes in zip(asked, answers, strict=True):
        raw.is_gtk = "toolkit" in (attributes or ())
    return [raw for raw, line in lines.items() if not any(it.is_gtk for it in line)]


def mapped(place: Rect, source: Rect, target: Rect) -> Rect:
    """The rectangle that is to `target` what `place` is to `source`."""
    scale = target.width / source.width
    return Rect(
        target.x + round((place.x - source.x) * scale),
        target.y + round((place.y - source.y) * scale),
        max(round(place.width * scale), 1),
        max(round(place.height * scale), 1),
    )


def _is_same_shape(first: Rect, second: Rect) -> bool:
    return abs(first.height * second.width / first.width - second.height) <= _ROUNDING


async def drawn(
    gateway: Gateway, toolkit: Toolkit, refs: Sequence[Ref], places: Sequence[Rect | None]
) -> list[Rect | None]:
    """The places at which the objects are really drawn."""
    if not toolkit.keeps_stale_places():
        return list(places)
    tested = [(ref, place.center) for ref, place in zip(refs, places, strict=True) if place]
    answers = await gateway.ask(
        [(ref, protocol.CONTAINS, at.x, at.y, toolkit.coordinates) for ref, at in tested]
    )
    undrawn = {ref for (ref, _), hit in zip(tested, answers, strict=True) if hit is False}
    return [None if ref in undrawn else place for ref, place in zip(refs, places, strict=True)]
