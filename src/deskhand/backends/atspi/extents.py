"""Asking where objects are, in their toolkit's coordinates."""

from collections.abc import Sequence

from deskhand.backends.atspi import protocol
from deskhand.backends.atspi.gateway import Gateway
from deskhand.backends.atspi.protocol import Ref, Role
from deskhand.backends.atspi.quirks.base import Toolkit
from deskhand.backends.atspi.raw import Raw, rect_of
from deskhand.model.geometry import Rect

_LEAST_SCALE = 1.05


async def as_told(gateway: Gateway, toolkit: Toolkit, refs: Sequence[Ref]) -> list[Rect | None]:
    calls = [(ref, protocol.GET_EXTENTS, toolkit.coordinates) for ref in refs]
    return list(map(rect_of, await gateway.ask(calls)))


async def of(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw]) -> list[Rect | None]:
    """With any drift taken out: see `Toolkit.drifts`."""
    places = await as_told(gateway, toolkit, [raw.ref for raw in raws])
    if toolkit.scales_pages:
        pages = [_page_of(raw) for raw in raws]
        scales = {it: await page_scale(gateway, toolkit, it) for it in set(pages) if it}
        return [
            _shrunk(place, scales[page]) if place and page else place
            for page, place in zip(pages, places, strict=True)
        ]
    if not toolkit.drifts:
        return places
    panes = {raw: pane for raw in raws if (pane := raw.ancestor(Role.ROOT_PANE)) and pane.parent}
    shifts: dict[Raw, tuple[int, int]] = {}
    for pane in set(panes.values()):
        assert pane.parent
        told, true = await as_told(gateway, toolkit, [pane.ref, pane.parent.ref])
        shifts[pane] = (true.x - told.x, true.y - told.y) if told and true else (0, 0)
    suspects = [raw for raw, pane in panes.items() if shifts[pane] != (0, 0)]
    answers = await gateway.ask([(raw.ref, protocol.GET_ATTRIBUTES) for raw in suspects])
    own = {raw for raw, it in zip(suspects, answers, strict=True) if "toolkit" not in (it or ())}
    return [
        place.moved(*shifts[panes[raw]]) if place and raw in own else place
        for raw, place in zip(raws, places, strict=True)
    ]


async def page_scale(gateway: Gateway, toolkit: Toolkit, raw: Raw) -> float:
    """How many of a page's units make one of its window's. A page fills the view that holds it."""
    page = _page_of(raw) if toolkit.scales_pages else None
    if not page or not page.parent:
        return 1
    own, view = await as_told(gateway, toolkit, [page.ref, page.parent.ref])
    if not own or not view:
        return 1
    scale = own.width / view.width
    return scale if scale > _LEAST_SCALE and abs(own.height / scale - view.height) < 3 else 1


def _page_of(raw: Raw) -> Raw | None:
    """The outermost one."""
    page = raw if raw.role == Role.DOCUMENT_WEB else None
    while above := (page or raw).ancestor(Role.DOCUMENT_WEB):
        page = above
    return page


def _shrunk(place: Rect, scale: float) -> Rect:
    width, height = (max(round(side / scale), 1) for side in (place.width, place.height))
    return Rect(round(place.x / scale), round(place.y / scale), width, height)


async def drawn(
    gateway: Gateway, toolkit: Toolkit, refs: Sequence[Ref], places: Sequence[Rect | None]
) -> list[Rect | None]:
    """The places at which the objects are really drawn: GTK 4 goes on giving the last one."""
    tested = [(ref, place.center) for ref, place in zip(refs, places, strict=True) if place]
    answers = await gateway.ask(
        [(ref, protocol.CONTAINS, at.x, at.y, toolkit.coordinates) for ref, at in tested]
    )
    undrawn = {ref for (ref, _), hit in zip(tested, answers, strict=True) if hit is False}
    return [None if ref in undrawn else place for ref, place in zip(refs, places, strict=True)]
