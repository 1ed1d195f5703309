"""A terminal tells only the lines on screen. Its scroll bar reaches the others."""

import asyncio

from dbus_fast import Variant

from deskhand.backends import polling
from deskhand.backends.linux.atspi import protocol, runs
from deskhand.backends.linux.atspi.gateway import Gateway
from deskhand.backends.linux.atspi.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.raw import Raw, state_bits

_LINE = 3
_REDRAW_LIMIT = 0.3


async def bar_of(gateway: Gateway, terminal: Raw) -> Ref | None:
    """It may be hidden, and so not have been read."""
    refs = await gateway.one(terminal.parent.ref, protocol.GET_CHILDREN) if terminal.parent else ()
    for ref in refs or ():
        role, states = await gateway.ask([(ref, protocol.GET_ROLE), (ref, protocol.GET_STATE)])
        if role == Role.SCROLL_BAR and state_bits(states) & State.VERTICAL:
            found: Ref = ref
            return found
    return None


async def may_have_more(gateway: Gateway, terminal: Raw) -> bool:
    if not (bar := await bar_of(gateway, terminal)):
        return True
    least, most = await gateway.ask([(bar, protocol.MINIMUM), (bar, protocol.MAXIMUM)])
    return least is None or most is None or bool(most - least >= 1)


async def read(gateway: Gateway, terminal: Raw) -> str | None:
    """None if its bar does not count rows, or if more was written meanwhile."""
    if not (bar := await bar_of(gateway, terminal)):
        return None
    facts = [(bar, it) for it in (protocol.MINIMUM, protocol.MAXIMUM, protocol.VALUE)]
    least, most, was = before = await gateway.ask(facts)
    if None in before:
        return None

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
        return "".join(rows) if (await gateway.ask(facts))[:2] == before[:2] else None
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
