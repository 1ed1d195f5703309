"""A page's grid that makes its rows as they are shown may keep them in any order."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw


async def arrange(gateway: Gateway, toolkit: Toolkit, tables: Sequence[Raw]) -> None:
    answers = await gateway.ask([(it.ref, protocol.GET_ATTRIBUTES) for it in tables])
    for table, told in zip(tables, answers, strict=True):
        if "rowcount" in (told or {}):
            for holder in (table, *(it for it in table.children if it.role != Role.TABLE_ROW)):
                await _sort(gateway, toolkit, holder)


async def _sort(gateway: Gateway, toolkit: Toolkit, holder: Raw) -> None:
    """By their places, since Chromium makes their numbers rise whatever the page says."""

    def holds(row: Raw, role: str) -> bool:
        return any(toolkit.role(it) == role for it in row.descendants())

    rows = [it for it in holder.children if it.role == Role.TABLE_ROW]
    rows = [it for it in rows if not holds(it, "columnheader")]
    if len(rows) > 1 and holds(rows[0], "textbox") and not holds(rows[1], "textbox"):
        # A row of filters stays under the header.
        del rows[0]
    boxes = await extents.as_told(gateway, toolkit, [it.ref for it in rows])
    tops = {row: box.y for row, box in zip(rows, boxes, strict=True) if box}
    in_order = iter(sorted(tops, key=tops.__getitem__))
    holder.children = [next(in_order) if it in tops else it for it in holder.children]
