"""The choice of a drop-down that a page has made of plain elements, some levels inside it."""

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.quirks.web import BULLETS
from deskhand.backends.linux.atspi.raw import Raw, is_object, state_bits

_DEEPEST, _MOST_PARTS = 5, 30
_POPUPS = (Role.MENU, Role.LIST_BOX)
_SILENT = (Role.PUSH_BUTTON, Role.PASSWORD_TEXT, Role.MENU)
# The cross that takes a choice away.
_TRIMMED = "\u00d7 \n\xa0"


async def read(gateway: Gateway, raw: Raw) -> None:
    """Its face comes first, and then any open list."""
    if not is_object(face := await gateway.one(raw.ref, protocol.GET_CHILD, 0)):
        return
    if (role := await gateway.one(face, protocol.GET_ROLE)) in _POPUPS:
        return
    raw.text = ", ".join(await _shown(gateway, face, _DEEPEST))
    if role == Role.ENTRY and raw.name == raw.text:
        # It is labelled by its own face.
        raw.name = ""


async def _shown(gateway: Gateway, ref: Ref, depth: int) -> list[str]:
    role, states, text = await gateway.ask(
        [(ref, protocol.GET_ROLE), (ref, protocol.GET_STATE), (ref, protocol.GET_TEXT, 0, -1)]
    )
    if role in _SILENT or not state_bits(states) & State.VISIBLE or not text:
        return []
    if own := text.replace(protocol.EMBEDDED, "").strip(_TRIMMED + BULLETS):
        return [own]
    parts = await gateway.one(ref, protocol.GET_CHILDREN) if depth else None
    return [
        it for part in (parts or [])[:_MOST_PARTS] for it in await _shown(gateway, part, depth - 1)
    ]
