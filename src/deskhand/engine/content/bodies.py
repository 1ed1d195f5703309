"""Opening the text of a field or document, and taking lines and pages out of it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby

from deskhand.backends.seam.documents import Body, Change, Part, Value
from deskhand.engine.session import policy
from deskhand.engine.session.call import Call
from deskhand.model import marks
from deskhand.model.documents import Span
from deskhand.model.errors import DeskhandError
from deskhand.model.names import folded
from deskhand.model.native import Frame, Node

# So many marks before a stretch are looked at for one that reaches into it.
_MOST_NESTED = 8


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
    generated = await body.generated(spans or [it.span for it in body.parts])
    if spans is None and body.current_page:
        slides = groupby(body.parts, lambda it: it.page)
        texts = ((page, _labelled(body, parts, generated)) for page, parts in slides)
        return "\n".join(
            f"[slide {number}{', hidden' * (number in body.hidden_pages)}]\n{text}"
            for number, text in texts
            if text
        )
    if spans is None:
        return _labelled(body, body.parts or [Part(Span(0, len(body.text)))], generated)
    known = {it.span: it for it in body.parts}
    return _labelled(body, (known.get(it) or Part(it) for it in spans), generated)


async def as_seen(body: Body, spans: Sequence[Span]) -> list[str]:
    generated = await body.generated(spans) if spans else []
    return [_as_seen(body.text, it, generated) for it in spans]


async def marked_as(body: Body, spans: Sequence[Span], phrase: str) -> list[Span]:
    """Those that have the phrase's marks, and not only its words."""
    if not marks.are_in(phrase):
        return list(spans)
    wanted, seen = folded(marks.unspelt(phrase)), await as_seen(body, spans)
    return [span for span, text in zip(spans, seen, strict=True) if wanted in folded(text)]


def _labelled(body: Body, parts: Iterable[Part], generated: Sequence[Change]) -> str:
    lines: list[str] = []
    last = None
    for span, kind, _, column in parts:
        text = _as_seen(body.text, span, generated)
        if column is not None and last is not None and column > last:
            lines[-1] += "\t" * (column - last) + text
        elif text or column is not None:
            lines.append("\t" * (column or 0) + (f"[{kind}] {text}" if kind else text))
        last = column
    return "\n".join(lines)


def _as_seen(text: str, span: Span, generated: Sequence[Change]) -> str:
    first, end = (bisect_left(generated, it, key=_start) for it in (span.start, span.end + 1))
    # Each with its place, its turn there, and where the text goes on after it.
    inserts: list[tuple[int, int, str, int]] = []
    for (start, stop), shown in generated[max(first - _MOST_NESTED, 0) : end]:
        opening, wraps, closing = shown.partition(marks.OWN_WORDS)
        if wraps and (low := max(start, span.start)) < (high := min(stop, span.end)):
            inserts += (low, len(text) - high + 1, opening, low), (high, -1 - low, closing, high)
        elif not wraps and start >= span.start:
            # What stands at the end of a page's last line belongs to the next page.
            if start < span.end or (start == stop and not text[span.start : start].endswith("\n")):
                inserts.append((start, 0, shown, stop))
    pieces, done = list[str](), span.start
    for at, _, shown, after in sorted(inserts):
        pieces += text[done:at], shown
        done = max(done, after)
    return "".join([*pieces, text[done : span.end]])


def _start(change: Change) -> int:
    return change.span.start


def _past_the_end(unit: str, asked: range, count: int) -> DeskhandError:
    message = f"there is no {unit} {asked.start}: it has {count} {unit}{'s' * (count != 1)}"
    return DeskhandError("not_found", message, f"ask for {unit}s 1-{count}", candidates=[])
