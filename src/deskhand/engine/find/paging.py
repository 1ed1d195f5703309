"""Finds a row in a list that makes its rows only as they are shown, by paging through it."""

import math
import time
from collections.abc import Awaitable, Callable

from deskhand.backends.seam.reading import Reach
from deskhand.engine.content.tables import cell_text, is_header
from deskhand.engine.find import matching
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.activity import Activity
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import Gap, View
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame, Node
from deskhand.model.selectors import Selector, Target

Search = Callable[[View], Awaitable[list[Node]]]

_SEARCH_LIMIT = 60.0
_POLL = 0.02
# A list that makes its rows as they are shown has more than this, or some out of view.
_FEWEST_MADE = 4
_NUDGE = 40
_ROUNDING = 2
# In rows. More room than this behind the last row is kept for others.
_MOST_PADDING = 3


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

    for holder in without_doubles([it for it in view.nodes if it.role in roles.COLLECTIONS]):
        if rows := _rows(holder):
            lazy = is_lazy(holder)
            if lazy is None and len(shown_items(holder)) == len(rows) < _FEWEST_MADE:
                continue
            if lazy is None:
                # Then it is searched only for something that looks like its rows.
                inside = [node for row in rows for node in row.walk()]
                lazy = bool(matching.near_misses(inside, target.steps[-1], call.session.secrets))
            lazy = lazy and matching.may_be_among(Gap("lazy", holder), target.steps[-1])
            if lazy and await through(call, activity, view.frame, holder, search):
                return True
    return False


def without_doubles(holders: list[Node]) -> list[Node]:
    """Of a table inside another that has no rows besides, the outer one stands for both."""
    return [
        it
        for it in holders
        if not any(up in holders and _rows(up) == _rows(it) for up in it.ancestors())
    ]


def is_lazy(holder: Node) -> bool | None:
    """None in a page, whose script may add rows at any time."""
    if any(node.gap == "lazy" for node in holder.walk_parts()):
        return True
    return None if any(it.role == "document" for it in holder.ancestors()) else False


async def through(
    call: Call, activity: Activity, frame: Frame, holder: Node, search: Search
) -> View | None:
    """Page down and then up. If nothing is found, the list is put back about where it was."""
    pager = Pager(call, activity, frame, holder)
    was = await pager.position()
    for down in (True, False):
        if view := await pager.until(search, down, at_top=False):
            return view
    await pager.put_back(was)
    return None


def shown_items(holder: Node) -> list[Node]:
    """Such a list also keeps rows that are far away, such as the one that is selected."""
    return [it for it in made_items(holder) if "offscreen" not in it.states]


def made_items(holder: Node) -> list[Node]:
    rows = _rows(holder)
    items = [it for it in rows if not is_header(it)]
    has_filters = len(rows) > len(items) > 1 and _only_asks(items[0]) and not _only_asks(items[1])
    return items[has_filters:]


def pinned_rows(holder: Node) -> list[Node]:
    items = set(made_items(holder))
    return [it for it in _rows(holder) if it not in items]


def _only_asks(row: Node) -> bool:
    """As the row of filters does, which stays under a grid's header."""
    inside = [it for it in row.walk() if it.role not in roles.ITEMS]
    is_blank = not any(it.name for it in row.walk() if it.role in ("cell", "text"))
    return is_blank and any(it.role in roles.FIELDS for it in inside)


def _rows(holder: Node) -> list[Node]:
    rows = [node for node in holder.walk() if node.role in roles.ROWS]
    # A grid of tiles has no rows.
    return rows or [node for node in holder.children if node.role == "cell"]


def _room_keepers(holder: Node, last: Node) -> list[Node]:
    """The boxes around a list's last row, and the empty one that may come after it."""
    keepers, inner = [], last
    while (box := inner.whole) and (holder not in keepers or len(box.parts) == 1):
        if box.role == "document":
            break
        keepers += [box, *(it for it in box.parts[-1:] if it is not inner and not cell_text(it))]
        inner = box
    return keepers


def _bottom(view: View) -> float:
    return view.frame.bounds.bottom if view.frame.bounds else math.inf


class Pager:
    def __init__(
        self,
        call: Call,
        activity: Activity,
        frame: Frame,
        holder: Node,
        reach: Reach = Reach.SCROLLED,
        seconds: float | None = None,
    ) -> None:
        self._reach = reach
        # A page's script may fill its rows in later.
        self._is_late = any(it.role == "document" for it in holder.ancestors())
        self._call, self._activity, self._frame, self._holder = call, activity, frame, holder
        self._deadline = time.monotonic() + (seconds or call.options.timeout_or(_SEARCH_LIMIT))

    async def until(self, search: Search, down: bool, at_top: bool) -> View | None:
        view: View | None = await self._look()
        while view:
            if found := await search(view):
                if at_top or "offscreen" in found[0].states:
                    view = await self.move(view, found[0], True) or view
                return view
            self.check_time()
            rows = made_items(view.by_key[self._holder.key])
            view = await self.move(view, rows[-1 if down else 0], down) if rows else None
        return None

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise DeskhandError(
                "timeout",
                "the list makes its rows as they are shown, and is too long to page through",
                "try again with a longer --timeout",
            )

    async def move(self, view: View, row: Node, top: bool) -> View | None:
        """The list once it has moved and come to rest, or None if it does not move."""
        is_taken = await self._call.of(row).actor.scroll_to_edge(row, top)
        return await self._at_rest(view, is_late=self._is_late) if is_taken else None

    def rows_pinned(self, view: View) -> int:
        return len(pinned_rows(view.by_key[self._holder.key])) if self._is_late else 0

    async def position(self) -> float | None:
        scrolled = await self._call.of(self._holder).geometry.scrolled(self._holder)
        return scrolled and scrolled.now

    async def has_more_below(self, view: View, count: int) -> bool:
        """Whether a list that gives no more rows has stalled, after so many, short of its end."""
        holder = view.by_key[self._holder.key]
        source, made = self._call.of(holder), made_items(holder)
        headers = len(pinned_rows(holder))
        if (await source.tables.rows_claimed(holder, made[-1]) or 0) > count + headers:
            return True
        if not self._is_late:
            bar = await source.geometry.scrolled(holder)
            return bar is not None and bar.now < bar.most - bar.slack - _ROUNDING
        # A page may go on below its list, so it is the room kept for further rows that tells.
        first, last = [await source.geometry.box(view.frame, it) for it in (made[0], made[-1])]
        for keeper in _room_keepers(holder, made[-1]) if first and last else ():
            assert first and last
            box = await self._call.of(keeper).geometry.box(view.frame, keeper)
            is_scrolled = box and (box.y < first.y - first.height or box.bottom > _bottom(view))
            if box and is_scrolled and box.bottom - last.bottom > _MOST_PADDING * last.height:
                return True
        return False

    async def jump(self, position: float) -> View | None:
        """None if there is no call for that."""
        source, view = self._call.of(self._holder), await self._look()
        if not (was := await source.geometry.scrolled(self._holder)):
            return None
        if was.now == min(max(position, was.least), was.most):
            return view
        if not await source.actor.scroll_to_position(self._holder, position):
            return None
        view = await self._at_rest(view, is_late=True) or view
        now = await source.geometry.scrolled(self._holder)
        if now and not shown_items(view.by_key[self._holder.key]):
            # After a long jump, GTK 4.8 draws no rows until it has been scrolled again.
            for stop in (now.now + math.copysign(_NUDGE, was.now - now.now), now.now):
                await source.actor.scroll_to_position(self._holder, stop)
                view = await self._at_rest(view, is_late=True) or view
        return view

    async def to_top(self) -> View:
        view = await self._look()
        while (rows := made_items(view.by_key[self._holder.key])) and (
            higher := await self.move(view, rows[0], False)
        ):
            view = higher
            self.check_time()
        return view

    async def put_back(self, position: float | None) -> None:
        """To that position, or else until the row that was at the top is there again."""
        if position is not None and await self.jump(position):
            return
        first = [cell_text(row) for row in shown_items(self._holder)[:1]]

        async def origin(view: View) -> list[Node]:
            return [it for it in _rows(view.by_key[self._holder.key]) if [cell_text(it)] == first]

        self._deadline = time.monotonic() + _SEARCH_LIMIT
        if not await self.until(origin, False, at_top=True):
            await self.until(origin, True, at_top=True)

    async def _at_rest(self, view: View, *, is_late: bool) -> View | None:
        pace = self._call.of(view.root).reader.pace(view.root)
        old = last = self._picture(view)
        limit = time.monotonic() + pace.patience
        while True:
            await self._activity.after(self._activity.events, _POLL)
            # A slow reading may have begun before the list could move.
            is_last = time.monotonic() > limit
            view = await self._look()
            now = self._picture(view)
            if now != old and (now == last or not is_late):
                return view
            if is_last:
                return view if now != old else None
            last = now

    def _picture(self, view: View) -> list[tuple[str, bool]]:
        rows = _rows(view.by_key[self._holder.key])
        return [(cell_text(row), "offscreen" in row.states) for row in rows]

    async def _look(self) -> View:
        view = await self._call.session.look(
            self._frame,
            self._call.scope(self._reach)._replace(bounds=False, ids=False, long_values=True),
        )
        if self._holder.key not in view.by_key:
            raise DeskhandError("stale_ref", "the list has gone", "deskhand snapshot")
        return view
