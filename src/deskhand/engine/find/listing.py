"""Going through all the rows of a list that makes them only as they are shown."""

import contextlib
import math
from collections.abc import AsyncIterator

from deskhand.backends.seam.reading import Reach
from deskhand.engine.content.tables import Rows, Wanted, cell_text, cut, is_header
from deskhand.engine.find.finder import Finder
from deskhand.engine.find.paging import Pager, shown_items
from deskhand.engine.session.activity import Activity
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import Gap, View
from deskhand.model import roles
from deskhand.model.elements import Element
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.selectors import Selector

Page = tuple[View, list[Node]]


@contextlib.asynccontextmanager
async def pages(call: Call, view: View, holder: Node) -> AsyncIterator[AsyncIterator[Page]]:
    """From the top, each reading with the rows that are new in it. Then the list is put back."""
    with Activity(call.desktop) as activity:
        activity.follow(view.frame)
        pager, source = (
            Pager(call, activity, view.frame, holder, _reach_for(holder)),
            call.of(holder),
        )
        was, first = await source.geometry.scrolled(holder), shown_items(holder)[:1]
        async with call.session.app_locks[view.frame.pid]:
            try:
                yield _from_top(pager, holder)
            finally:
                with contextlib.suppress(DeskhandError):
                    if not was or not await pager.jump(was.now):
                        await pager.back_to([cell_text(it) for it in first])


async def _from_top(pager: Pager, holder: Node) -> AsyncIterator[Page]:
    view: View | None = await pager.jump(-math.inf) or await pager.to_top()
    last: list[Node] = []
    while view:
        rows = shown_items(view.by_key[holder.key])
        if not (new := rows[_overlap(last, rows) :]):
            return
        yield view, new
        pager.check_time()
        last, view = rows, await pager.move(view, rows[-1], True)


def _overlap(last: list[Node], rows: list[Node]) -> int:
    """How many rows a page starts with that the one before had. Its last was kept in view."""
    if not last:
        return 0
    before, now = ([cell_text(it) for it in page] for page in (last, rows))
    sizes = [it for it in range(1, len(now) + 1) if before[-it:] == now[:it]]
    # Where rows read alike, the toolkit's object for the one that stayed tells them apart.
    sure = sizes if len(sizes) == 1 else [it for it in sizes if rows[it - 1].key == last[-1].key]
    if len(sure) != 1:
        message = "the list changed while it was read, or its rows cannot be told apart"
        raise DeskhandError("no_effect", message, "deskhand table, and deskhand scroll down")
    return sure[0]


def is_needed(holder: Node) -> bool:
    return any(it.gap == "lazy" for it in holder.walk_parts())


async def rows(call: Call, view: View, holder: Node, wanted: Wanted) -> Rows:
    """Unless more is asked for, those that are on screen."""
    headers = [_cells(it) for it in holder.walk() if is_header(it)]
    if not (wanted.everything or wanted.tail or wanted.area):
        note = "these are the rows on screen, of a list that may have more: add --all"
        return Rows([*headers, *map(_cells, shown_items(holder))], [note])
    texts = headers
    async with pages(call, view, holder) as each:
        async for _, new in each:
            texts += map(_cells, new)
            if wanted.area and len(texts) >= wanted.area.rows.stop:
                break
    return Rows(cut(texts, wanted), [])


def _reach_for(holder: Node) -> Reach:
    """A row may be partly out of view. A tile that has a name of its own says all with that."""
    are_tiles = all(it.role == "cell" and it.name for it in shown_items(holder))
    return Reach.SCREEN if are_tiles else Reach.SCROLLED


def _cells(row: Node) -> list[str]:
    return list(map(cell_text, row.children)) if row.role == "row" else [cell_text(row)]


def worth_searching(gaps: list[Gap], found: list[Node], *, first: bool) -> list[Node]:
    """Paging takes seconds, so only if nothing nearer matches, or if a list has a match itself."""
    holders = (_holder_of(gap.node) for gap in gaps if gap.kind == "lazy")
    lists = [it for it in dict.fromkeys(holders) if it and shown_items(it)]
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
) -> list[Element]:
    """Those outside the lists, and then each list's in its order."""
    call = finder.call
    elements = call.shown(view, [it for it in near if it in lists or not is_in(it, lists)])
    for holder in lists:
        shown = {cell_text(it) for it in shown_items(holder)}
        async with pages(call, view, holder) as each:
            async for page, new in each:
                matches = set(await finder.match(page, selector, loose=loose))
                for row in new:
                    found = call.shown(page, [it for it in row.walk() if it in matches])
                    for element in found if cell_text(row) not in shown else ():
                        element.states, element.bounds = [*element.states, "offscreen"], None
                    elements += found
    return elements


def _holder_of(node: Node) -> Node | None:
    return next((it for it in (node, *node.ancestors()) if it.role in roles.COLLECTIONS), None)
