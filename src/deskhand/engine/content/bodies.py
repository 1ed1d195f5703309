"""Opening the text of a field or document, and taking lines and pages out of it."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, takewhile

from deskhand.backends.seam.documents import Body, Change, Value
from deskhand.engine.session import policy
from deskhand.engine.session.call import Call
from deskhand.model.documents import Span
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame, Node


async def of(call: Call, frame: Frame, node: Node) -> Body:
    body = await _open(call, frame, node)
    call.session.litter += len(body.text)
    return body


async def _open(call: Call, frame: Frame, node: Node) -> Body:
    policy.current().check_window(frame.key)
    if "password" in node.states:
        raise DeskhandError("unsupported", "a password field tells no text", "deskhand fill")
    if node.is_paged and call.desktop.office and (body := await call.desktop.office.body(frame)):
        return body
    if node.native and (body := await call.of(node).texts.body(node)):
        return body
    return Value(await call.session.whole_value(node) or "")


def lines_of(text: str, lines: range) -> Span:
    """Without the last one's line break. A range may run on past the end, but not start there."""
    pieces = text.removesuffix("\n").split("\n")
    if lines.start > len(pieces):
        raise _past_the_end("line", lines, len(pieces))
    start = sum(map(len, pieces[: lines.start - 1])) + lines.start - 1
    size = len("\n".join(pieces[lines.start - 1 : lines.stop - 1]).removesuffix("\r"))
    return Span(start, start + size)


async def pages_of(body: Body, pages: range) -> list[Span]:
    if body.lack == "office":
        message = "pages are known only through LibreOffice's own interface, which is out of reach"
        raise DeskhandError("unsupported", message, "deskhand doctor")
    if pages.start > (count := await body.page_count()):
        raise _past_the_end("page", pages, count)
    return await body.on_pages(range(pages.start, min(pages.stop, count + 1)))


async def labelled(body: Body, spans: Sequence[Span] | None = None) -> str:
    """What lies outside the main text says what it is."""
    return _labelled(body, spans, await body.generated(spans or [it.span for it in body.parts]))


def _labelled(body: Body, spans: Sequence[Span] | None, generated: Sequence[Change]) -> str:
    if spans is None and body.current_page:
        slides = groupby(body.parts, lambda it: it.page)
        texts = (
            (page, _labelled(body, [it.span for it in parts], generated)) for page, parts in slides
        )
        return "\n".join(f"[slide {number}]\n{text}" for number, text in texts if text)
    if spans is None:
        spans = [part.span for part in body.parts] or [Span(0, len(body.text))]
    kinds = {part.span: part.kind for part in body.parts}
    pieces = ((kinds.get(span), _as_seen(body.text, span, generated)) for span in spans)
    return "\n".join(f"[{kind}] {text}" if kind else text for kind, text in pieces if text)


def _as_seen(text: str, span: Span, generated: Sequence[Change]) -> str:
    pieces, done = list[str](), span.start
    first = bisect_left(generated, span.start, key=lambda it: it.span.start)
    for (start, end), shown in takewhile(lambda it: it.span.start < span.end, generated[first:]):
        pieces += text[done:start], shown
        done = end
    return "".join([*pieces, text[done : span.end]])


def _past_the_end(unit: str, asked: range, count: int) -> DeskhandError:
    message = f"there is no {unit} {asked.start}: it has {count} {unit}{'s' * (count != 1)}"
    return DeskhandError("not_found", message, f"ask for {unit}s 1-{count}", candidates=[])
