"""Going through all the rows of a list that makes them only as they are shown."""

import contextlib
import math
from collections.abc import AsyncIterator

from deskhand.engine.content.tables import Rows, Wanted, cell_text, cut
from deskhand.engine.find.finder import Finder
from deskhand.engine.find.paging import (
    Pager,
    is_lazy,
    made_items,
    pinned_rows,
    shown_items,
    without_doubles,
)
from deskhand.engine.session.activity import Activity
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import Gap, View
from deskhand.model import roles
from deskhand.model.elements import Element
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.selectors import Selector

# A stride must end with the row that it began at still made.
_USUAL_STRIDE = 80
_MOST_FAILED_STRIDES = 3
_SHORT = "the list scrolls no further, and has more rows than these"
Page = tuple[View, list[Node]]


class _ShortError(DeskhandError):
    """All the rows that could be reached have been given."""


@contextlib.asynccontextmanager
async def pages(
    call: Call, view: View, holder: Node, seconds: float | None = None
) -> AsyncIterator[AsyncIterator[Page]]:
    """From the top, each reading with the rows that are new in it. Then the list is put back."""
    with Activity(call.desktop) as activity:
        activity.follow(view.frame)
        pager = Pager(call, activity, view.frame, holder, seconds=seconds)
        was = await pager.position()
        async with call.session.app_locks[view.frame.pid]:
            try:
                yield _from_top(pager, holder)
            finally:
                with contextlib.suppress(DeskhandError):
                    await pager.put_back(was)


async def _from_top(pager: Pager, holder: Node) -> AsyncIterator[Page]:
    view = await pager.jump(-math.inf) or await pager.to_top()
    new, failures = shown_items(view.by_key[holder.key]), 0
    if not new and made_items(view.by_key[holder.key]):
        raise _lost()
    count = 0
    while new:
        yield view, new
        count += len(new)
        pager.check_time()
        rows, was = view.by_key[holder.key], await pager.position()
        shown, made = shown_items(rows), made_items(rows)
        # Rows that are made, and not yet shown, can be passed over in one move.
        stride = max(_USUAL_STRIDE, len(made) // 4) // 2**failures
        ahead = made[made.index(shown[-1]) :][:stride]
        if failures < _MOST_FAILED_STRIDES and was is not None and len(ahead) > len(shown):
            further = await pager.move(view, ahead[-1], True)
            if further and (new := _following(ahead, further.by_key[holder.key])):
                view = further
                continue
            view, failures = await pager.jump(was) or view, failures + 1
            shown = shown_items(view.by_key[holder.key]) or shown
            if cell_text(shown[-1]) != cell_text(ahead[0]):
                raise _lost()
        # On a page, a row that is moved to the top may go under the header.
        lead = min(pager.rows_pinned(view), len(shown) // 3)
        if not (further := await pager.move(view, shown[-1 - lead], True)):
            # Rows lie below, so this is not its end: it would not scroll.
            if len(ahead) > 1:
                raise _lost()
            break
        view, new = further, shown_items(further.by_key[holder.key])
        new = new[_overlap(shown, new) :]
    if count and await pager.has_more_below(view, count):
        raise _ShortError("no_effect", _SHORT, "turn to its next page, if it has one")


def _following(ahead: list[Node], holder: Node) -> list[Node]:
    """The rows from behind the first of `ahead` to the end of the view, if none can be missing.

    Both readings must have the same rows up to the view. Had one a gap, the other would fill it.
    """
    shown, made = shown_items(holder), made_items(holder)
    before, now = ([(it.key, cell_text(it)) for it in rows] for rows in (ahead, made))
    if not shown or before[0] not in now:
        return []
    start, first = now.index(before[0]), made.index(shown[0])
    between = now[start : first + 1]
    return made[start + 1 : made.index(shown[-1]) + 1] if between == before[: len(between)] else []


def _overlap(last: list[Node], rows: list[Node]) -> int:
    """How many rows a page starts with that the one before had. Its last was kept in view."""
    before, now = ([cell_text(it) for it in page] for page in (last, rows))
    sizes = [it for it in range(1, len(now) + 1) if before[-it:] == now[:it]]
    # Where rows read alike, the toolkit's object for the one that stayed tells them apart.
    sure = sizes if len(sizes) == 1 else [it for it in sizes if rows[it - 1].key == last[-1].key]
    if len(sure) != 1:
        raise _lost()
    return sure[0]


def _lost() -> DeskhandError:

    message = "the list would not scroll, changed meanwhile, or has rows that read alike"
    hint = "deskhand table, and then scroll down or turn to its next page"
    return DeskhandError("no_effect", message, hint)


def is_needed(holder: Node) -> bool:
    return is_lazy(holder) is True


async def rows(call: Call, view: View, holder: Node, wanted: Wanted) -> Rows:
    """Unless more is asked for, those that are on screen."""
    headers = list(map(_cells, pinned_rows(holder)))
    notes = call.notes_on(view, (it for it in view.gaps_in([holder]) if it.kind == "narrow"))
    if not (wanted.everything or wanted.tail or wanted.area):
        note = "these are the rows on screen, of a list that may have more: add --all"
        return Rows([*headers, *map(_cells, shown_items(holder))], [note, *notes])
    texts = headers
    try:
        async with pages(call, view, holder) as each:
            async for _, new in each:
                texts += map(_cells, new)
                if wanted.area and len(texts) >= wanted.area.rows.stop:
                    break
    except _ShortError as error:
        if not wanted.everything:
            raise
        notes.append(f"{error.message}: {error.hint}")
    return Rows(cut(texts, wanted), notes)


def _cells(row: Node) -> list[str]:
    return list(map(cell_text, row.children)) if row.role == "row" else [cell_text(row)]


def worth_searching(gaps: list[Gap], found: list[Node], *, first: bool) -> list[Node]:
    """Paging takes seconds, so only if nothing nearer matches, or if a list has a match itself."""
    holders = (_holder_of(gap.node) for gap in gaps if gap.kind == "lazy")
    lists = without_doubles([it for it in dict.fromkeys(holders) if it and shown_items(it)])
    if found:
        return [] if first else [it for it in lists if any(is_in(node, [it]) for node in found)]
    return lists


def is_in(node: Node, lists: list[Node]) -> bool:
    return any(it in lists for it in (node, *node.ancestors()))


async def matching(
    finder: Finder,
    view: View,
    selector: Selector,
    near: list[Node],
    lists: list[Node],
    *,
    loose: bool,
) -> tuple[list[Element], list[Node]]:
    """Those outside the lists, and then each list's in its order; and the lists that were whole."""
    call, whole = finder.call, []
    elements = call.shown(view, [it for it in near if it in lists or not is_in(it, lists)])
    for holder in lists:
        shown, found = {cell_text(it) for it in shown_items(holder)}, []
        try:
            async with pages(call, view, holder, call.options.timeout_or() / len(lists)) as each:
                async for page, new in each:
                    matches = set(await finder.match(page, selector, loose=loose))
                    for row in new:
                        inside = call.shown(page, [it for it in row.walk() if it in matches])
                        for it in inside:
                            is_away = cell_text(row) not in shown
                            it.states = [state for state in it.states if state != "offscreen"]
                            it.states, it.bounds = it.states + ["offscreen"] * is_away, None
                        found += inside
            whole.append(holder)
        except DeskhandError as error:
            if error.code not in ("timeout", "no_effect"):
                raise
            made = call.shown(view, [it for it in near if it is not holder and is_in(it, [holder])])
            found = max(found, made, key=len)
        elements += found
    return elements, whole


def _holder_of(node: Node) -> Node | None:
    return next((it for it in (node, *node.ancestors()) if it.role in roles.COLLECTIONS), None)
