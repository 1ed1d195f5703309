"""The text in fields and documents."""

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway, while_alive
from deskhand.backends.linux.atspi.link.protocol import Ref, Role
from deskhand.backends.linux.atspi.raw import Raw, is_object
from deskhand.backends.linux.atspi.reading.nodes import handle
from deskhand.backends.linux.atspi.text import cell_terminal, runs, scrollback, texts
from deskhand.backends.linux.atspi.text.body import AtspiBody
from deskhand.backends.seam.documents import Body, Part
from deskhand.backends.seam.elements import Texts
from deskhand.model.documents import Span
from deskhand.model.native import Node


class AtspiTexts(Texts):
    async def whole(self, node: Node) -> str | None:
        app, old = handle(node)
        if app.toolkit.stops_at_zero(old) and (body := await self.body(node)):
            return body.text
        raw = Raw(old.ref, old.parent)
        raw.states = old.states
        if not old.masked:
            with while_alive():
                await texts.read_fields(app.gateway, app.toolkit, [raw], None)
        return raw.text

    async def body(self, node: Node) -> Body | None:
        app, raw = handle(node)
        if raw.masked:
            return None
        with while_alive():
            if node.is_paged:
                return await _of_pages(app, raw)
            if raw.role == Role.TERMINAL and app.toolkit.counts_terminal_cells:
                return Body(await cell_terminal.read(app.gateway, raw, whole=True))
            if raw.in_page:
                found = await runs.nested(app.gateway, raw.ref)
            elif app.toolkit.leaves_holes and raw.role == Role.TEXT:
                found = await runs.around_holes(app.gateway, raw.ref)
            elif app.toolkit.stops_at_zero(raw):
                found = await runs.past_zeros(app.gateway, raw.ref)
            else:
                found = await runs.flat(app.gateway, [raw.ref])
            body = AtspiBody(app, raw, found)
            if raw.role == Role.TERMINAL and await scrollback.may_have_more(app.gateway, raw):
                body.lack = "scrollback"
        return body


async def _of_pages(app: App, document: Raw) -> Body:
    is_viewer = document.role == Role.DOCUMENT_FRAME
    if is_viewer:
        refs = await app.gateway.one(document.ref, protocol.GET_CHILDREN) or []
    else:
        refs = await _paragraphs(app.gateway, document)
    pieces = await runs.flat(app.gateway, refs or [document.ref])
    body = AtspiBody(app, document, [it for run in pieces for it in (runs.BREAK, run)][1:])
    if is_viewer:
        spans = zip(body.starts[::2], body.starts[1::2], strict=True)
        body.parts = [Part(Span(*span), page=page) for page, span in enumerate(spans, 1)]
    body.is_read_only, body.lack = is_viewer, None if is_viewer else "office"
    return body


async def _paragraphs(gateway: Gateway, document: Raw) -> list[Ref]:
    """Those on screen, and those that the main text flows from and on to."""
    shown = [it for it in document.descendants() if it.role in (Role.PARAGRAPH, Role.HEADING)]
    main = [it.ref for it in shown if it.parent is document]
    seen = {it.ref for it in shown}

    async def along(refs: list[Ref], relation: int) -> list[Ref]:
        found: list[Ref] = []
        while refs:
            told = dict(await gateway.one(refs[0], protocol.GET_RELATIONS) or ())
            refs = [it for it in told.get(relation, ())[:1] if is_object(it) and it not in seen]
            found += refs
            seen.update(refs)
        return found

    before, after = (
        await along(main[:1], protocol.FLOWS_FROM),
        await along(main[-1:], protocol.FLOWS_TO),
    )
    return [*reversed(before), *(it.ref for it in shown), *after]
