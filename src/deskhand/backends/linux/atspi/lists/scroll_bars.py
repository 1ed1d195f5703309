"""The bar that scrolls a list or a text. It may be hidden, and so not have been read."""

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.raw import Raw, state_bits
from deskhand.backends.seam.elements import Scrolled

_MOST_SIBLINGS = 30


async def vertical(gateway: Gateway, raw: Raw) -> tuple[Ref, Scrolled] | None:
    pane = raw if raw.role == Role.SCROLL_PANE else raw.ancestor(Role.SCROLL_PANE) or raw.parent
    if raw.in_page or not pane:
        return None
    refs = (await gateway.one(pane.ref, protocol.GET_CHILDREN) or [])[:_MOST_SIBLINGS]
    kinds = await gateway.ask([(ref, protocol.GET_ROLE) for ref in refs])
    bars = [ref for ref, kind in zip(refs, kinds, strict=True) if kind == Role.SCROLL_BAR]
    for bar in bars:
        # In GTK 4 the value is on the bar's only child.
        refs = [bar, *(await gateway.one(bar, protocol.GET_CHILDREN) or ())]
        states = await gateway.ask([(ref, protocol.GET_STATE) for ref in refs])
        for ref in refs if any(state_bits(it) & State.VERTICAL for it in states) else ():
            facts = protocol.MINIMUM, protocol.VALUE, protocol.MAXIMUM
            if None not in (told := await gateway.ask([(ref, it) for it in facts])):
                return ref, Scrolled(*told)
    return None
