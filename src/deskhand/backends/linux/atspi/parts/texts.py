"""The text in fields."""

from deskhand.backends.linux.atspi import protocol, texts
from deskhand.backends.linux.atspi.gateway import while_alive
from deskhand.backends.linux.atspi.nodes import handle
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.seam.elements import Texts
from deskhand.model.native import Node


class AtspiTexts(Texts):
    async def whole(self, node: Node) -> str | None:
        app, old = handle(node)
        raw = Raw(old.ref, old.parent)
        raw.states = old.states
        if not old.masked:
            with while_alive():
                await texts.read_fields(app.gateway, app.toolkit, [raw], None)
        return raw.text

    async def selected(self, node: Node) -> str | None:
        app, raw = handle(node)
        if raw.masked:
            return None
        with while_alive():
            if not (count := await app.gateway.one(raw.ref, protocol.SELECTION_COUNT)):
                return None if count is None else ""
            span = await app.gateway.one(raw.ref, protocol.GET_SELECTION, 0)
            text: str | None = span and await app.gateway.one(
                raw.ref, protocol.GET_TEXT, *sorted(span)
            )
        return text
