"""The actions that an object offers, by name."""

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import while_alive
from deskhand.backends.linux.atspi.link.protocol import Ref, Role
from deskhand.backends.linux.atspi.reading.nodes import handle
from deskhand.model.names import action_name
from deskhand.model.native import Node

_MOST = 200
# Browsers offer this on all that is inside something that can be clicked.
_NOT_ITS_OWN = frozenset({"", "clickancestor", "click-ancestor"})


async def of(node: Node) -> dict[str, tuple[Ref, int]]:
    """Each with the object that has it, and its number there."""
    app, raw = handle(node)
    if node.role == "text" and node.key != raw.ref:
        return {}
    # A cell that is drawn in pieces has its actions on those, and its words are in the named one.
    pieces = [it for it in raw.children if it.role == raw.role == Role.TABLE_CELL]
    refs = [it.ref for it in (raw, *sorted(pieces, key=lambda it: not it.name))]
    with while_alive():
        counts = await app.gateway.ask([(ref, protocol.ACTION_COUNT) for ref in refs])
        offered = [
            (ref, index)
            for ref, count in zip(refs, counts, strict=True)
            for index in range(min(count or 0, _MOST))
        ]
        names = await app.gateway.ask([(ref, protocol.ACTION_NAME, i) for ref, i in offered])
    found: dict[str, tuple[Ref, int]] = {}
    for name, action in zip(names, offered, strict=True):
        found.setdefault(action_name(name or ""), action)
    return {name: action for name, action in found.items() if name not in _NOT_ITS_OWN}
