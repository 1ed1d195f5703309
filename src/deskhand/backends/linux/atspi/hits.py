"""What a click at a point would reach. Points are in the toolkit's coordinates."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.raw import Raw, is_object, rect_of, state_bits
from deskhand.backends.seam.elements import Hit
from deskhand.model import roles
from deskhand.model.geometry import Point, Rect

_DEEPEST = 60
_TESTS, _PAUSE = 6, 0.025
_MOST_SIBLINGS = 60
_MOST_FACES = 4
_INNER_WINDOWS = (Role.FRAME, Role.INTERNAL_FRAME, Role.WINDOW)


async def in_window(app: App, raw: Raw, point: Point) -> Hit:
    """Toolkits' own hit tests take the first child that holds the point, not the one on top."""
    slide = raw.ancestor(Role.DOCUMENT_PRESENTATION)
    if not app.toolkit.stacks_in_order and not slide:
        return Hit.TARGET
    pairs: list[tuple[Raw, Raw]] = []
    target = raw
    while (parent := raw.parent) and not raw.popover and raw is not slide:
        if not parent.grid and len(parent.children) <= _MOST_SIBLINGS:
            others = (it for it in parent.children if it.ref != raw.ref)
            pairs += ((raw, it) for it in others if _may_cover(it, raw))
        raw = parent
    *places, box = await extents.of(app.gateway, app.toolkit, [*(it for _, it in pairs), target])

    def is_hit(place: Rect | None) -> bool:
        # What only lies beside the target does not reach over it with its padding.
        pad = app.toolkit.untold_padding if place and box and place.overlap(box) else 0
        near = Rect(point.x - pad, point.y - pad, 2 * pad + 1, 2 * pad + 1)
        return bool(place and place.overlap(near))

    for (own, other), place in zip(pairs, places, strict=True):
        if is_hit(place) and await _covers(app, other, own, point, is_hit):
            return Hit.OTHER
    return Hit.TARGET


def _may_cover(other: Raw, own: Raw) -> bool:
    is_later = other.index > own.index
    return not other.away and not other.floating and (is_later or other.role in _INNER_WINDOWS)


async def _covers(
    app: App, other: Raw, own: Raw, point: Point, is_hit: Callable[[Rect | None], bool]
) -> bool:
    if other.role in _INNER_WINDOWS:
        # They are listed by age. Only the one that is in use is known to be on top.
        # A table's current cell claims the focus even if the table lacks it.
        inside = [it for it in (own, *own.descendants()) if not it.position]
        answers = await app.gateway.ask([(it.ref, protocol.GET_STATE) for it in inside])
        return not any(state_bits(it) & (State.ACTIVE | State.FOCUSED) for it in answers)
    if other.parent and other.parent.role == Role.DOCUMENT_PRESENTATION:
        if other.states & State.OPAQUE or other.role == Role.IMAGE or not other.children:
            return True
    # A box that lies over others mostly lets clicks through, but for the controls in it.
    inside = [it for it in (other, *other.descendants()) if not it.away]
    controls = [it for it in inside if app.toolkit.role(it) in roles.CONTROLS - roles.ITEMS]
    places = await extents.of(app.gateway, app.toolkit, controls)
    drawn = await extents.drawn(app.gateway, app.toolkit, [it.ref for it in controls], places)
    return any(
        is_hit(place) and (not it.clip or it.clip.contains(point))
        for it, place in zip(controls, drawn, strict=True)
    )


async def letters(app: App, raw: Raw, text: str) -> list[Rect]:
    """Where a few letters of an element's text are."""
    count = await app.gateway.one(raw.ref, protocol.CHARACTER_COUNT) or 0
    offsets = [at for at in range(min(count, len(text))) if not text[at].isspace()]
    chosen = dict.fromkeys(offsets[len(offsets) * share // 4] for share in (2, 1, 3) if offsets)
    calls = [(raw.ref, protocol.CHARACTER_EXTENTS, at, app.toolkit.coordinates) for at in chosen]
    for _ in range(_TESTS if calls else 0):
        # Firefox works them out only once they have been asked for.
        if places := [place for told in await app.gateway.ask(calls) if (place := rect_of(told))]:
            return places
        await asyncio.sleep(_PAUSE)
    return []


async def in_page(app: App, raw: Raw, point: Point) -> Hit:
    if not (page := raw.ancestor(Role.DOCUMENT_WEB)):
        return Hit.TARGET
    # Browsers answer from what they last drew, and look properly only afterwards.
    hit = await _test(app, page, raw, point)
    for _ in range(_TESTS):
        await asyncio.sleep(_PAUSE)
        if (hit := await _test(app, page, raw, point)) is Hit.TARGET:
            break
    return hit


async def _test(app: App, page: Raw, raw: Raw, point: Point) -> Hit:
    around, above = set(), raw.parent
    while above:
        around.add(above.ref)
        above = above.parent
    if not (hit := await _deepest(app, page, point, raw.ref)):
        return Hit.UNKNOWN
    if hit in around:
        is_own_label = raw.parent and raw.parent.ref == hit and raw.parent.role == Role.LABEL
        return Hit.TARGET if is_own_label and raw.states & State.CHECKABLE else Hit.AROUND
    # Browsers answer with the deepest object, or with a label that passes its clicks on.
    is_on_link = False
    face = box.ref if (box := box_with_face(raw)) else None
    async for ref, role in _upwards(app, hit):
        if ref in (raw.ref, face):
            return Hit.OTHER if is_on_link and role == Role.LABEL else Hit.TARGET
        face = face if role in (Role.STATIC, Role.SECTION) else None
        if role == Role.LABEL and not is_on_link and await _labels(app, ref, raw):
            return Hit.TARGET
        if ref in around:
            break
        is_on_link |= role == Role.LINK
    return Hit.OTHER


def box_with_face(field: Raw) -> Raw | None:
    """A script's drop-down may lay its choice over its text field, and take the clicks on both."""
    if field.role != Role.COMBO_BOX or not field.states & State.SINGLE_LINE:
        return None
    box = field.parent
    box = box.parent if box and len(box.children) == 1 else box
    if not box or box.role != Role.SECTION or len(box.children) > _MOST_FACES:
        return None
    return box if sum(bool(it.states & State.FOCUSABLE) for it in box.descendants()) == 1 else None


async def lands_in(app: App, page: Raw, point: Point, refs: Collection[protocol.Ref]) -> bool:
    """Whether a click would reach one of the objects, or something inside one."""
    await _deepest(app, page, point)
    # The first answers are guesses, so one that says no is taken, and a yes must last.
    for _ in range(_TESTS // 2):
        await asyncio.sleep(_PAUSE)
        hit = await _deepest(app, page, point)
        if not hit or not any([ref in refs async for ref, _ in _upwards(app, hit)]):
            return False
    return True


async def _deepest(
    app: App, page: Raw, point: Point, sought: protocol.Ref | None = None
) -> protocol.Ref | None:
    """None if the test has gone by other coordinates, since the point is in the page."""
    hit, units = page.ref, app.toolkit.coordinates
    for _ in range(_DEEPEST):
        inner = await app.gateway.one(hit, protocol.AT_POINT, point.x, point.y, units)
        if not is_object(inner):
            return None if hit == page.ref else hit
        if inner == hit or (hit := inner) == sought:
            break
    return hit


async def _upwards(app: App, ref: protocol.Ref) -> AsyncIterator[tuple[protocol.Ref, int]]:
    """An object and its ancestors, with their roles."""
    for _ in range(_DEEPEST):
        parent, role = await app.gateway.ask([(ref, protocol.PARENT), (ref, protocol.GET_ROLE)])
        yield ref, role
        if not is_object(ref := parent):
            return


async def _labels(app: App, label: protocol.Ref, raw: Raw) -> bool:
    """Unless it says that it is another control's."""
    relations = dict(await app.gateway.one(label, protocol.GET_RELATIONS) or ())
    return raw.ref in relations.get(protocol.LABEL_FOR, [raw.ref])
