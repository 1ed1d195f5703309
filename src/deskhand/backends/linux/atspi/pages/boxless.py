"""Elements of a page that seem to be scrolled away, since they have no box or take no clicks."""

from collections.abc import Sequence
from itertools import groupby

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.pages import faces
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw

_MOST_TRIED, _MOST_PORTALS = 30, 6
_BOX = State.VISIBLE | State.CHECKABLE
_SEEN = _BOX | State.SHOWING


async def mark_shown(gateway: Gateway, children: Sequence[Raw]) -> None:
    """One shows if a child of it does. It is next to what shows, so the rest are not asked."""
    in_view = (it for it in children if _is_html(it) and not it.away and it.states & State.VISIBLE)
    families = [list(family) for _, family in groupby(in_view, lambda it: it.parent)]
    tried: set[Raw] = set()
    while doubtful := [it for family in families for it in _at_edges(family) if it not in tried]:
        tried.update(doubtful)
        doubtful = [it for it in doubtful if it.count != 0]
        # Where nothing beside it shows, what does may be several such elements deep.
        lit = {it.parent for family in families for it in family if it.states & State.SHOWING}
        deep = {it for it in doubtful if it.parent not in lit or _is_portal(it)}
        answers = await gateway.ask(
            [
                (it.ref, *protocol.matching(State.SHOWING, most=1, deep=it in deep))
                for it in doubtful
            ]
        )
        for raw, shown in zip(doubtful, answers, strict=True):
            raw.states |= State.SHOWING if shown else 0


async def mark_restyled(gateway: Gateway, toolkit: Toolkit, children: Sequence[Raw]) -> None:
    """A page hides a box that it draws in its own way. It shows as far as its label does."""
    unseen = [it for it in children if it.in_page and not it.away and it.states & _SEEN == _BOX]
    for raw in unseen:
        raw.is_unseen = _is_wrapped(raw)
        raw.states |= State.SHOWING if raw.is_unseen else 0
    shown = {(it.parent, it.index) for it in children if it.states & State.SHOWING and unseen}
    beside = [
        it for it in unseen if (it.parent, it.index + 1) in shown and it.states & _SEEN == _BOX
    ]
    places = await extents.as_told(gateway, toolkit, [it.ref for it in beside])
    for raw, place in zip(beside, places, strict=True):
        raw.states |= State.SHOWING if not place or place.height <= 1 else 0
    if toolkit.hides_boxless:
        await _mark_untouchable(gateway, toolkit, [*beside, *filter(_is_disabled, children)])


def _is_html(raw: Raw) -> bool:
    """Thunderbird's own views are made as pages are."""
    is_in_section = raw.parent is not None and raw.parent.role == Role.SECTION
    return raw.in_page or is_in_section or raw.ancestor(Role.TABLE) is not None


def _is_wrapped(box: Raw) -> bool:
    if not (parent := box.parent):
        return False
    is_small = parent.role == Role.SECTION and (parent.count or 0) <= faces.MOST_PIECES
    return parent.role == Role.LABEL or (is_small and bool(parent.states & State.SHOWING))


async def _mark_untouchable(gateway: Gateway, toolkit: Toolkit, raws: list[Raw]) -> None:
    """Firefox finds what shows by hit tests, which pass through what takes no clicks.

    Pages make disabled buttons so. They close menus that way too, so nothing else is trusted.
    """
    lines = {
        raw: [*raw.line_to(page), page]
        for raw in [it for it in raws if not it.states & State.SHOWING][:_MOST_TRIED]
        if (page := raw.ancestor(Role.DOCUMENT_WEB))
    }
    asked = list({it: None for line in lines.values() for it in line})
    places = await extents.as_told(gateway, toolkit, [it.ref for it in asked])
    place = dict(zip(asked, places, strict=True))
    for raw, line in lines.items():
        if (own := place[raw]) and all(
            (box := place[it]) and box.contains(own.center) for it in line
        ):
            raw.states |= State.SHOWING


def _is_disabled(raw: Raw) -> bool:
    is_within_reach = raw.in_page and not raw.away
    return is_within_reach and raw.states & (State.VISIBLE | State.SENSITIVE) == State.VISIBLE


def _at_edges(family: list[Raw]) -> list[Raw]:
    shown = {index for index, it in enumerate(family) if it.states & State.SHOWING}
    if not shown:
        return family[:_MOST_TRIED]
    beside = {index + step for index in shown for step in (-1, 1)} - shown
    edges = [family[index] for index in sorted(beside) if 0 <= index < len(family)]
    portals = (it for it in family[-_MOST_PORTALS:] if not it.states & State.SHOWING)
    return [*edges, *(it for it in portals if _is_portal(it) and it not in edges)]


def _is_portal(raw: Raw) -> bool:
    """Pages put what pops up into boxes at their very end."""
    if not (page := raw.parent) or page.role != Role.DOCUMENT_WEB:
        return False
    return raw.index >= (page.count or 0) - _MOST_PORTALS
