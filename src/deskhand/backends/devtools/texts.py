"""The text of a field, an editor or a page."""

from collections.abc import Sequence

from deskhand.backends.devtools.elements import about, while_there
from deskhand.backends.seam.documents import Body, Change, Side
from deskhand.backends.seam.elements import Actor, Texts
from deskhand.model import utf16
from deskhand.model.documents import Format, Span
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node


class PageTexts(Texts):
    def __init__(self, actor: Actor) -> None:
        self._actor = actor

    @while_there
    async def whole(self, node: Node) -> str | None:
        text: str | None = await about("text", node)
        return text

    @while_there
    async def body(self, node: Node) -> Body | None:
        told = await about("body", node)
        return PageBody(node, self._actor, *told) if told else None


class PageBody(Body):
    route = "devtools"
    undoes_as_one = True

    def __init__(
        self, node: Node, actor: Actor, text: str, is_field: bool, pictures: list[int]
    ) -> None:
        super().__init__(text)
        self._node, self._actor, self._is_field = node, actor, is_field
        self._pictures = pictures

    def hides_something(self, span: Span) -> bool:
        start, end = (utf16.units(self.text[:it]) for it in span) if self._pictures else span
        return any(start < it < end for it in self._pictures)

    @while_there
    async def selection(self) -> Span | None:
        if not (span := await about("selection", self._node)):
            return None
        return Span(*(utf16.characters(self.text, it) for it in span))

    @while_there
    async def select(self, span: Span, caret: Side | None = None) -> bool:
        start, end = (utf16.units(self.text[:it]) for it in span)
        expected = self.text[span.start : span.end]
        done = await about("selectText", self._node, start, end, caret, expected)
        if done == "changed":
            message = "the page's text is not where it was read"
            raise DeskhandError("stale_ref", message, "try again", candidates=[])
        return bool(done)

    async def replace(self, changes: Sequence[Change]) -> bool:
        has_written = False
        try:
            for span, new in reversed(changes):
                if not (await self.select(span) and await self._actor.insert_text(self._node, new)):
                    break
                has_written = True
        except DeskhandError as error:
            error.delivered = "yes" if has_written else error.delivered
            raise
        return has_written

    async def is_plain(self, span: Span) -> bool:
        return self._is_field

    @while_there
    async def format(self) -> Format:
        return Format.shared_by(Format(**it) for it in await about("formats", self._node))
