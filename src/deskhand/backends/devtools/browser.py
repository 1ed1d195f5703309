"""One app's pages, and which of them a window shows."""

import asyncio
from collections.abc import Callable, Hashable
from typing import NamedTuple

from deskhand.backends.devtools.link import Json, Link, RefusedError
from deskhand.backends.devtools.nodes import unit_of
from deskhand.backends.devtools.page import Page
from deskhand.backends.listeners import Listeners
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

_KINDS = ("page", "app", "webview")
# Where no title tells, so many pages are asked at most. Asking wakes a sleeping tab.
_MOST_ASKED = 8
# How far two accounts of a page's size, or of a window's place, may be apart.
_SIZE_SLACK, _PLACE_SLACK = 20, 64
# A page that may not even be the one that is wanted is waited for this long, once another fits.
_STRAGGLER_LIMIT = 0.5


class Opening(NamedTuple):
    """Where a window shows a page: at a native document, or somewhere in the whole of it."""

    key: Hashable
    title: str
    bounds: Rect | None


class Browser:
    def __init__(self, link: Link, listeners: Listeners, knows_places: bool) -> None:
        self.link, self._listeners, self._knows_places = link, listeners, knows_places
        self.pages: dict[str, Page] = {}
        # What each window showed when it was last read.
        self.shown: dict[Hashable, list[Page]] = {}
        # By the key of its native document.
        self.known: dict[Hashable, Page] = {}

    def show(self, frame: Frame, pages: list[Page]) -> None:
        """A page that cannot answer stays its window's, until another is found there."""
        last = self.shown.get(frame.key, ())
        self.shown[frame.key] = pages or [it for it in last if it.obstacle()]

    async def page_at(self, frame: Frame, opening: Opening) -> Page | None:
        """None unless exactly one page fits: a wrong one would be acted on in its place."""
        found = await self.link.call(None, "Target.getTargets")
        titles = {
            it["targetId"]: it["title"]
            for it in found["targetInfos"]
            if it["type"] in _KINDS and not it.get("subtype")
        }
        self.pages = {
            it: self.pages.get(it) or Page(self.link, it, self._listeners) for it in titles
        }
        last = [it for it in self.shown.get(frame.key, ()) if it.target in titles]
        named = [self.pages[it] for it, title in titles.items() if _is_title(title, opening)]
        rest = list(self.pages.values()) if len(titles) <= _MOST_ASKED else []
        for pages in (list(dict.fromkeys([*named, *last])), rest):
            alone = len(titles) == 1 and opening.bounds is not None
            fitting = await _fitting(pages, frame, opening, alone, self._knows_places)
            if len(fitting) == 1:
                ((page, facts),) = fitting.items()
                # A native document is one page's for life, if there was no doubt whose.
                if opening.bounds and facts["visible"] and _is_title(facts["title"], opening):
                    self.known = {
                        key: it
                        for key, it in self.known.items()
                        if it is not page and it.target in titles
                    } | {opening.key: page}
                return page
            if fitting:
                break
        return None


def _is_title(title: str, opening: Opening) -> bool:
    title = " ".join(title.split())
    return title == opening.title if opening.bounds else opening.title.startswith(title or "\0")


async def _fitting(
    pages: list[Page], frame: Frame, opening: Opening, alone: bool, knows_places: bool
) -> dict[Page, Json]:
    fitting: dict[Page, Json] = {}

    def distance(facts: Json) -> float:
        return _distance(facts, frame) if knows_places else 0

    async def ask(page: Page) -> None:
        try:
            facts = await page.window()
        except (RefusedError, DeskhandError):
            return
        sized = _has_size(facts, frame, opening.bounds)
        placed = alone or distance(facts) <= _PLACE_SLACK
        # A tab in the background has the size and place of the one in front.
        shown = alone or facts["visible"]
        # Little else tells a page's window from a dialog of the same shape, or from its twin.
        if not knows_places or (frame.is_dialog and not opening.bounds):
            shown = alone
        shown = shown or _is_title(facts["title"], opening)
        if sized and placed and shown:
            fitting[page] = facts

    asking = {asyncio.create_task(ask(page)) for page in pages if not page.obstacle()}
    while asking and not any(facts["visible"] for facts in fitting.values()):
        _, asking = await asyncio.wait(asking, return_when=asyncio.FIRST_COMPLETED)
    if asking:
        await asyncio.wait(asking, timeout=_STRAGGLER_LIMIT)
    found = dict(fitting)
    # A page that cannot be asked may be the right one, and a hidden one only its twin.
    if any(page.obstacle() for page in pages):
        found = {page: facts for page, facts in found.items() if facts["visible"]}
    nearest = min(map(distance, found.values()), default=0)
    preferences: tuple[Callable[[Json], bool], ...] = (
        lambda facts: distance(facts) <= nearest + 2,
        lambda facts: facts["visible"],
        lambda facts: _is_title(facts["title"], opening),
        lambda facts: facts["focused"] == ("focused" in frame.states),
    )
    for prefers in preferences:
        found = {page: facts for page, facts in found.items() if prefers(facts)} or found
    return found


def _has_size(facts: Json, frame: Frame, bounds: Rect | None) -> bool:
    width, height = facts["inner"]
    if bounds:
        unit = unit_of(bounds, [width, height])
        width, height = width / unit, height / unit
        slack = _SIZE_SLACK * _scale(facts, frame)
        return bool(abs(bounds.width - width) <= slack and abs(bounds.height - height) <= slack)
    _, _, across, down = facts["outer"]
    return bool(across) and any(
        it and abs(it.height - down * it.width / across) <= _PLACE_SLACK and width <= it.width + 2
        for it in (frame.content, frame.bounds)
    )


def _scale(facts: Json, frame: Frame) -> float:
    across = facts["outer"][2]
    return max(frame.content.width / across, 1.0) if frame.content and across else 1.0


def _distance(facts: Json, frame: Frame) -> float:
    x, y, _, _ = facts["outer"]
    scale = _scale(facts, frame)
    corners = (it for it in (frame.content, frame.bounds) if it)
    return min((abs(it.x / scale - x) + abs(it.y / scale - y) for it in corners), default=0.0)
