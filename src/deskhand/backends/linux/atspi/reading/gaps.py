"""Finds the documents and the lists of pages that hold more than they list."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw

_FEWEST_ROWS = 4
_MOST_WRAPPERS = 3
# In rows. So much room below the last of so many is kept for others.
_LEAST_ROOM, _LONG_GRID = 3, 30


async def mark(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw]) -> None:
    for raw in raws:
        if raw.role == Role.DOCUMENT_TEXT and await _flows_on(gateway, raw):
            raw.gap = "paged"
        elif raw.role == Role.PAGE and raw.parent and len(raw.parent.children) != raw.parent.count:
            raw.parent.gap = "paged"
    whole = (it for it in raws if it.in_page and it.children and not it.omitted)
    lists = [it for it in whole if _is_run_of_rows(it) or _is_whole_table(it)]
    ends = [it for raw in lists for it in (raw, raw.children[-1])]
    told = await gateway.ask([(it.ref, protocol.GET_ATTRIBUTES) for it in ends])
    for raw, own, last in zip(lists, told[::2], told[1::2], strict=True):
        is_lazy = _counts_more(raw, own or {}, last or {}) or _has_lost_its_pane(raw)
        is_lazy = is_lazy or await _goes_on_below(gateway, toolkit, raw)
        if is_lazy or (_is_run_of_rows(raw) and await _has_room(gateway, toolkit, raw)):
            raw.gap = "lazy"
        if _lacks_columns(raw, own or {}):
            raw.children[-1].gap = "narrow"


async def _flows_on(gateway: Gateway, document: Raw) -> bool:
    """Whether the text comes from, or goes on to, a paragraph that the document does not list."""
    listed = {raw.ref for raw in document.descendants()}
    answers = await gateway.ask([(ref, protocol.GET_RELATIONS) for ref in listed])
    flows = (protocol.FLOWS_TO, protocol.FLOWS_FROM)
    return any(
        set(targets) - listed
        for answer in answers
        for kind, targets in answer or ()
        if kind in flows
    )


def _is_run_of_rows(raw: Raw) -> bool:
    rows = raw.children
    is_row = raw.role == Role.TABLE_ROW
    return (
        len(rows) >= _FEWEST_ROWS
        and not is_row
        and rows[-2].role == rows[2].role
        and rows[1].role == rows[2].role
    )


def _is_whole_table(raw: Raw) -> bool:
    """Its rows may be in groups."""
    return raw.role in (Role.TABLE, Role.TREE_TABLE) and not any(it.omitted for it in raw.children)


def _counts_more(raw: Raw, own: dict[str, str], last: dict[str, str]) -> bool:
    """By aria-rowcount or aria-setsize, of which -1 means that the page itself does not know."""
    if (rows := own.get("rowcount", "")).lstrip("-").isdecimal():
        return not 0 <= int(rows) <= sum(it.role == Role.TABLE_ROW for it in raw.descendants())
    size = last.get("setsize", "")
    is_item = raw.children[-1].role in (Role.LIST_ITEM, Role.TREE_ITEM, Role.TABLE_ROW)
    return is_item and size.lstrip("-").isdecimal() and not 0 <= int(size) <= len(raw.children)


def _lacks_columns(raw: Raw, own: dict[str, str]) -> bool:
    """By aria-colcount."""
    rows = (it for it in raw.descendants() if it.role == Role.TABLE_ROW)
    widest = max((len(it.children) + it.omitted for it in rows), default=0)
    return (told := own.get("colcount", "")).isdecimal() and 0 < widest < int(told)


def _has_lost_its_pane(raw: Raw) -> bool:
    """Chromium may lift a grid's rows out of the pane that scrolls them, which then is empty."""
    panes = (it for it in raw.children if it.role == Role.SECTION and not it.children)
    return raw.role == Role.TABLE and any(it.states & State.FOCUSABLE for it in panes)


async def _goes_on_below(gateway: Gateway, toolkit: Toolkit, raw: Raw) -> bool:
    """A grid that keeps the rows which it has once made may lack only its last few."""
    rows = [it for it in raw.children if it.role == Role.TABLE_ROW]
    if raw.role != Role.TABLE or len(rows) < _LONG_GRID:
        return False
    whole, last = await extents.as_told(gateway, toolkit, [raw.ref, rows[-1].ref])
    return bool(whole and last and whole.bottom - last.bottom > _LEAST_ROOM * last.height)


async def _has_room(gateway: Gateway, toolkit: Toolkit, raw: Raw) -> bool:
    """Whether its rows fill a pane, and what scrolls in that pane is several times as tall."""
    line = [raw]
    while (above := line[-1].parent) and len(line) <= _MOST_WRAPPERS:
        line.append(above)
        if len(above.children) > 1:
            break
    rows = [raw.children[at] for at in (0, 1, -2, -1)]
    first, second, late, last, *boxes = await extents.as_told(
        gateway, toolkit, [it.ref for it in (*rows, *line)]
    )
    if not (first and second and late and last) or late.y < second.bottom:
        return False
    filled = late.bottom - second.y + 2 * second.height
    spacers = [it for it, row in ((first, rows[0]), (last, rows[-1])) if not row.descendants()[1:]]
    holders = boxes[: None if len(line[-1].children) == 1 or len(line) == 1 else -1]
    tallest = max((it.height for it in (*spacers, *holders) if it), default=0)
    return tallest > 3 * filled and any(it and 0.8 * it.height <= filled for it in boxes)
