"""Rows, columns and docks that an app has hidden, but that its toolkit goes on listing."""

from collections import defaultdict
from collections.abc import Sequence

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw, Told, is_object

# Of a wider table, the hidden columns are looked for only as far as its cells are read.
_MOST_IN_PASSING = 256
_FEWEST_ROWS = 100
_SCROLL_BAR = 18


async def shown_columns(
    gateway: Gateway, toolkit: Toolkit, table: Raw, needed: int = 0
) -> Sequence[int]:
    """A hidden column's header has no width, whether or not the headers are on show."""
    assert table.grid
    columns = range(table.grid[1])
    if not toolkit.lists_hidden_cells or len(columns) < 2:
        return columns
    tried = columns[: max(needed, _MOST_IN_PASSING)]
    refs = await gateway.ask([(table.ref, protocol.COLUMN_HEADER, it) for it in tried])
    headers = {it: ref for it, ref in zip(tried, refs, strict=True) if is_object(ref)}
    places = await gateway.ask(
        [(ref, protocol.GET_EXTENTS, toolkit.coordinates) for ref in headers.values()]
    )
    hidden = {it for it, told in zip(headers, places, strict=True) if told and told[2] == 0}
    # With all of them so, it is the headers that tell nothing.
    return [it for it in columns if it not in hidden] or columns


async def shown_rows(
    gateway: Gateway, toolkit: Toolkit, table: Raw, rows: range, columns: Sequence[int]
) -> Sequence[int]:
    """The toolkit's numbers for rows that are counted as a person counts them."""
    assert table.grid
    if not toolkit.lists_hidden_cells or rows.start < 0 or not columns:
        return rows
    shown: list[int] = []
    unseen = range(table.grid[0])
    while unseen and len(shown) < rows.stop:
        size = max(rows.stop - len(shown), _FEWEST_ROWS)
        tried, unseen = unseen[:size], unseen[size:]
        refs = await gateway.ask([(table.ref, protocol.GET_CELL, row, columns[0]) for row in tried])
        cells = {row: ref for row, ref in zip(tried, refs, strict=True) if is_object(ref)}
        places = await gateway.ask(
            [(ref, protocol.GET_EXTENTS, toolkit.coordinates) for ref in cells.values()]
        )
        shown += (row for row, told in zip(cells, places, strict=True) if not _is_nowhere(told))
    return shown[rows.start : rows.stop]


def in_hidden_rows(raws: Sequence[Raw], places: Sequence[Told]) -> set[Raw]:
    """A cell that is only scrolled away keeps its size."""
    rows: defaultdict[object, dict[Raw, Told]] = defaultdict(dict)
    for raw, told in zip(raws, places, strict=True):
        if raw.position:
            rows[raw.parent, raw.position[0]][raw] = told
    return {raw for row in rows.values() if all(map(_is_nowhere, row.values())) for raw in row}


async def parked(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw]) -> set[Raw]:
    """Those that are hidden by having been moved out of what holds them."""
    pairs = [(it, it.parent) for it in raws if it.parent and it.extents and toolkit.may_park(it)]
    holders = await extents.as_told(gateway, toolkit, [holder.ref for _, holder in pairs])
    return {
        raw
        for (raw, _), holder in zip(pairs, holders, strict=True)
        if holder and raw.extents and not raw.extents.overlap(holder)
    }


def is_under_scroll_bar(raw: Raw) -> bool:
    """Whether no more of it is in its page than that."""
    place, page = raw.extents, raw.ancestor(Role.DOCUMENT_WEB)
    if not place or not page or not page.extents:
        return False
    return page.extents.right - place.x <= _SCROLL_BAR < place.right - page.extents.right


def _is_nowhere(told: Told) -> bool:
    return told is not None and not any(told)


async def all_shown_columns(
    gateway: Gateway, toolkit: Toolkit, table: Raw, needed: int | None = None
) -> Sequence[int]:
    """With no hidden one left among the first `needed`, or among any."""
    assert table.grid
    needed = table.grid[1] if needed is None else needed
    if needed <= _MOST_IN_PASSING:
        return table.columns
    return await shown_columns(gateway, toolkit, table, needed)
