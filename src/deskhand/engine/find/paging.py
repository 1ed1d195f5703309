"""Finds a row in a list that makes its rows only as they are shown, by paging through it."""

import time
from collections.abc import Awaitable, Callable

from deskhand.backends.seam.reading import Reach
from deskhand.engine.content.tables import cell_text
from deskhand.engine.find import matching
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.activity import Activity
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame, Node
from deskhand.model.selectors import Selector, Target

Search = Callable[[View], Awaitable[list[Node]]]

_SEARCH_LIMIT = 30.0
_POLL = 0.02


async def for_target(call: Call, activity: Activity, target: Target | None) -> bool:
    """Page through each list that may hold the target, and stop with it in view."""
    if not isinstance(target, Selector) or target.is_ref:
        return False
    finder = await Finder.begin(call, acting=True, activity=activity)
    view = await finder.look(
        await finder.frame_of(target), call.scope(Reach.SCROLLED, target)._replace(gaps=True)
    )

    async def search(view: View) -> list[Node]:
        return await finder.match(view, target, loose=False)

    for holder in view.nodes:
        if holder.role in roles.COLLECTIONS and (rows := _rows(holder)):
            lazy = is_lazy(holder)
            if lazy is None:
                # Then it is searched only for something that looks like its rows.
                inside = [node for row in rows for node in row.walk()]
                lazy = bool(matching.near_misses(inside, target.steps[-1], call.session.secrets))
            if lazy and await through(call, activity, view.frame, holder, search):
                return True
    return False


def is_lazy(holder: Node) -> bool | None:
    """None in a page, whose script may add rows at any time."""
    if any(node.gap == "lazy" for node in holder.walk_parts()):
        return True
    return None if any(it.role == "document" for it in holder.ancestors()) else False


async def through(
    call: Call, activity: Activity, frame: Frame, holder: Node, search: Search
) -> View | None:
    """Page down and then up. If nothing is found, the list is put back about where it was."""
    pager = _Pager(call, activity, frame, holder)
    start = [cell_text(row) for row in _rows(holder) if "offscreen" not in row.states][:1]

    async def origin(view: View) -> list[Node]:
        return [row for row in _rows(view.by_key[holder.key]) if [cell_text(row)] == start]

    for wanted, down in ((search, True), (search, False), (origin, True)):
        if view := await pager.until(wanted, down, at_top=wanted is origin):
            return view if wanted is search else None
    return None


def _rows(holder: Node) -> list[Node]:
    return [node for node in holder.walk() if node.role in roles.ROWS]


class _Pager:
    def __init__(self, call: Call, activity: Activity, frame: Frame, holder: Node) -> None:
        self._call, self._activity, self._frame, self._holder = call, activity, frame, holder
        self._deadline = time.monotonic() + call.options.timeout_or(_SEARCH_LIMIT)

    async def until(self, search: Search, down: bool, at_top: bool) -> View | None:
        view: View | None = await self._look()
        while view:
            if found := await search(view):
                if at_top or "offscreen" in found[0].states:
                    view = await self._move(view, found[0], True) or view
                return view
            if time.monotonic() > self._deadline:
                raise DeskhandError(
                    "timeout",
                    "the list makes its rows as they are shown, and is too long to page through",
                    "try again to go on from here, with a longer --timeout",
                )
            rows = _rows(view.by_key[self._holder.key])
            view = await self._move(view, rows[-1 if down else 0], down) if rows else None
        return None

    async def _move(self, view: View, row: Node, top: bool) -> View | None:
        """The list once it has moved and come to rest, or None if it does not move."""
        if not await self._call.of(row).actor.scroll_to_edge(row, top):
            return None
        pace = self._call.of(view.root).reader.pace(view.root)
        old = last = self._picture(view)
        limit = time.monotonic() + pace.patience
        while True:
            await self._activity.after(self._activity.events, _POLL)
            view = await self._look()
            now = self._picture(view)
            if now == last != old:
                return view
            if time.monotonic() > limit:
                return view if now != old else None
            last = now

    def _picture(self, view: View) -> list[tuple[str, bool]]:
        rows = _rows(view.by_key[self._holder.key])
        return [(cell_text(row), "offscreen" in row.states) for row in rows]

    async def _look(self) -> View:
        view = await self._call.session.look(
            self._frame, self._call.scope(Reach.SCROLLED)._replace(long_values=True)
        )
        if self._holder.key not in view.by_key:
            raise DeskhandError("stale_ref", "the list has gone", "deskhand snapshot")
        return view
