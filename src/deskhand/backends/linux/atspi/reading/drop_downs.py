"""Tells a drop-down's own name from its choice, where the toolkit gives either as its name."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.raw import Raw, is_object

# Of a longer list, something is taken to be chosen.
_MOST_OPTIONS = 2000


async def mark_unchosen(app: App, raws: Sequence[Raw]) -> None:
    """With nothing chosen, its name is none of its options."""
    for raw in raws:
        is_doubtful = raw.role == Role.COMBO_BOX and raw.name not in ("", raw.label, raw.text)
        if is_doubtful and not raw.in_page and (raw.ref, raw.name) not in app.options:
            if await _offers(app, raw):
                app.options.append((raw.ref, raw.name))
            else:
                raw.has_no_choice = True


async def _offers(app: App, raw: Raw) -> bool:
    gateway = app.gateway
    if not is_object(holder := await gateway.one(raw.ref, protocol.GET_CHILD, 0)):
        return True
    role, count = await gateway.ask([(holder, protocol.GET_ROLE), (holder, protocol.CHILD_COUNT)])
    # The options of a tree or a table are not all its children.
    if role != Role.LIST or count is None or count > _MOST_OPTIONS:
        return True
    options = await gateway.one(holder, protocol.GET_CHILDREN) or ()
    return raw.name in await gateway.ask([(it, protocol.NAME) for it in options])
