"""A terminal whose offsets count cells, such as Konsole. Offset 0 is its oldest line."""

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.raw import Raw

_WIDEST = 2000


async def read(gateway: Gateway, terminal: Raw, *, whole: bool) -> str:
    ref = terminal.ref
    cells = await gateway.one(ref, protocol.CHARACTER_COUNT) or 0
    bar = next((it.ref for it in terminal.children if it.role == Role.SCROLL_BAR), None)
    above = bar and await gateway.one(bar, protocol.MAXIMUM if whole else protocol.VALUE)
    start = 0
    if above:
        widths = [it for it in range(1, min(cells, _WIDEST)) if cells % it == 0]
        first, *places = await gateway.ask(
            [(ref, protocol.CHARACTER_EXTENTS, it, 0) for it in (0, *widths)]
        )
        lower = (it for it, at in zip(widths, places, strict=True) if at and at[1] > first[1])
        start = int(above) * next(lower, cells)
    # The last offset is included.
    return await gateway.one(ref, protocol.GET_TEXT, 0 if whole else start, start + cells - 1) or ""
