"""A terminal tells only the lines on screen. Its scroll bar reaches the others."""

import asyncio

from dbus_fast import Variant

from deskhand.backends import polling
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref
from deskhand.backends.linux.atspi.lists import scroll_bars
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.text import runs

_LINE = 3
_REDRAW_LIMIT = 0.3


async def may_have_more(gateway: Gateway, terminal: Raw) -> bool:
    found = await scroll_bars.vertical(gateway, terminal)
    return not found or found[1].most - found[1].least >= 1


async def read(gateway: Gateway, terminal: Raw) -> str | None:
    """None if its bar does not count rows, or if more was written meanwhile."""
    if not (found := await scroll_bars.vertical(gateway, terminal)):
        return None
    bar, (least, was, most, _) = found

    async def screen_at(row: float, last: list[str]) -> list[str]:
        rows = last

        async def has_moved() -> bool:
            nonlocal rows
            rows = await _rows(gateway, terminal.ref)
            return rows != last

        await gateway.deliver(bar, protocol.SET_VALUE, Variant("d", row))
        await polling.until(has_moved, _REDRAW_LIMIT)
        return rows

    try:
        screen = await screen_at(least, [] if was == least else await _rows(gateway, terminal.ref))
        rows, at = list(screen), least
        while at < most:
            # Each screen starts with the last row of the one before, which proves the step.
            step = int(min(len(screen) - 1, most - at))
            at, kept = at + step, screen[step:]
            screen = await screen_at(at, screen)
            if step < 1 or not screen or screen[0].rstrip() != kept[0].rstrip():
                return None
            rows[-len(kept) :] = screen
        ends = await gateway.ask([(bar, protocol.MINIMUM), (bar, protocol.MAXIMUM)])
        return "".join(rows) if ends == [least, most] else None
    finally:
        await asyncio.shield(gateway.deliver(bar, protocol.SET_VALUE, Variant("d", was)))


async def _rows(gateway: Gateway, ref: Ref) -> list[str]:
    """As they are drawn: a line that wraps is several, of which only the last ends in a break."""
    (screen,) = await runs.flat(gateway, [ref])
    lines, starts = screen.text.splitlines(keepends=True), [0]
    for line in lines:
        starts.append(starts[-1] + len(line))
    firsts = await gateway.ask([(ref, protocol.GET_STRING, at, _LINE) for at in starts[:-1]])
    rows = []
    for start, end, told in zip(starts, starts[1:], firsts, strict=False):
        while told and start < told[2] < end:
            rows.append(screen.text[start : told[2]])
            start = told[2]
            told = await gateway.one(ref, protocol.GET_STRING, start, _LINE)
        rows.append(screen.text[start:end])
    return rows
