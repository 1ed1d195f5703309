"""Selecting a phrase, or lines, inside a text."""

import unicodedata
from functools import partial

from deskhand.backends.seam.documents import Body, Side
from deskhand.engine.act import keys, read_back
from deskhand.engine.act.approach import reach
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import pointer
from deskhand.engine.act.kinds.entering import enter_document
from deskhand.engine.act.kinds.focus import editor_of, gets_focus, take_focus
from deskhand.engine.content import bodies, phrases
from deskhand.engine.find import texts
from deskhand.model.documents import Span
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Node
from deskhand.model.quoting import quote

_MOST_LISTED = 12
_MOST_ARROWS = 5000


async def open_text(act: Act, phrase: str = "", *, to_change: bool = False) -> tuple[Node, Body]:
    """Makes it the action's target. Of several, a selection goes to the one that has the phrase."""
    found = texts.candidates(act.view, act.node, to_change=to_change)
    if len(found) > 1 and phrase and not to_change:
        secrets = act.call.session.secrets
        found = [
            it
            for it in found
            if phrases.literal(secrets, (await bodies.of(act.call, act.frame, it)).text, phrase)
        ] or found[:1]
    act.retarget(chosen := texts.only(act.call, act.view, found))
    if "disabled" in chosen.states:
        raise act.fail("disabled", "is disabled")
    if chosen.gap == "relay":
        hint = "work it with keys and its own search, or give all of its text with deskhand fill"
        raise act.fail("unsupported", "tells little of its editor's text", hint)
    node = editor_of(chosen)
    return node, (await act.watch.texts.before(act.view, node)).body


async def occurrences(act: Act, body: Body, phrase: str, *, across_lines: bool) -> list[Span]:
    secrets = act.call.session.secrets
    if found := phrases.literal(secrets, body.text, phrase, across_lines=across_lines):
        return found
    if act.node.is_paged or act.node.shares_text:
        if found := await bodies.marked_as(
            body, phrases.as_copied(secrets, body.text, phrase), phrase
        ):
            return found
    near = phrases.near(secrets, body.text, phrase)
    candidates = await phrases.matches(act.call, act.call.ref(act.view, act.node), body, near)
    is_cut = any(it.gap == "unmade" or it.omitted for it in act.node.walk_parts())
    is_partial = bool(body.lack) or (is_cut and not act.node.is_paged)
    where = ", as far as it could be read" * is_partial
    hint = "give the text exactly as it stands" if near else "deskhand find PART"
    why = f"does not hold {quote(phrase, 80)}{where}"
    raise act.fail("not_found", why, hint, candidates=candidates)


async def one_of(act: Act, body: Body, spans: list[Span], nth: int | None, hint: str) -> Span:
    if (nth or len(spans)) == 1 or (nth and nth <= len(spans)):
        return spans[(nth or 1) - 1]
    ref = act.call.ref(act.view, act.node)
    candidates = await phrases.matches(act.call, ref, body, spans[:_MOST_LISTED])
    times = "once" if len(spans) == 1 else f"{len(spans)} times"
    if nth:
        hint = f"give --nth 1 to {len(spans)}"
        raise act.fail("not_found", f"holds it only {times}", hint, candidates=candidates)
    raise act.fail("ambiguous", f"holds it {times}; nothing was done", hint, candidates=candidates)


async def phrase(act: Act, text: str, nth: int | None, to: str | None, caret: Side | None) -> Goal:
    node, body = await open_text(act, text)
    spans = await occurrences(act, body, text, across_lines=True)
    span = await one_of(act, body, spans, nth, "add --nth N, or give more of the text")
    if to:
        ends = await occurrences(act, body, to, across_lines=True)
        if not (last := next((it for it in ends if it.start >= span.end), None)):
            why = f"holds {quote(to, 80)} only before that"
            raise act.fail("not_found", why, "swap the two", candidates=[])
        span = Span(span.start, last.end)
    return await select(act, node, body, span, caret)


async def lines(act: Act, numbers: range, caret: Side | None) -> Goal:
    node, body = await open_text(act)
    return await select(act, node, body, bodies.lines_of(body.text, numbers), caret)


async def select(act: Act, node: Node, body: Body, span: Span, caret: Side | None = None) -> Goal:
    at = span.start if caret == "before" else span.end
    goal = goals.Selects(node, Span(at, at) if caret else span)
    await _focus(act, node)
    if await act.send.by_route(body.route, node, lambda: body.select(span, caret)):
        return goal
    if body.route == "office":
        paragraph, piece, start = await paragraph_of(act, node, body, span)
        return await select(
            act, paragraph, piece, Span(span.start - start, span.end - start), caret
        )
    if _takes_keys(node, body) and act.send.may_input and await _by_arrows(act, goal, body):
        return goal
    if not caret and not _takes_keys(node, body) and act.send.may_point:
        if await _by_pointer(act, node, body, span):
            return goal
    raise DeskhandError(
        "unsupported",
        f"the app has no way to select that in {act.describe()}",
        "deskhand replace OLD NEW, or deskhand drag",
    )


async def _by_arrows(act: Act, goal: goals.Selects, body: Body) -> bool:
    """From where a call can put the caret: at the start of the stretch, or else of the text."""
    assert goal.span
    start, end = goal.span
    for origin in dict.fromkeys((start, 0)):
        if end - origin > _MOST_ARROWS:
            break
        there = Span(origin, origin)
        if await act.send.by_route(body.route, goal.node, partial(body.select, there, "before")):
            if await read_back.meets(act, goals.Selects(goal.node, there)):
                passing = ["right"] * steps_over(body.text[origin:start])
                taking = ["shift+right"] * steps_over(body.text[start:end])
                await keys.press(act, *passing, *taking)
            return True
    return False


async def paragraph_of(act: Act, document: Node, body: Body, span: Span) -> tuple[Node, Body, int]:
    """Bring a paragraph of a shape or a comment on screen. Also gives its text, and its start."""
    start = body.text.rfind("\n", 0, span.start) + 1
    line = body.text[start:].partition("\n")[0]

    def alike() -> list[Node]:
        shown = act.watch.now.by_key.get(document.key, document).walk()
        return [it for it in shown if it.shares_text and it.value == line]

    async def is_shown() -> bool:
        return bool(alike())

    with act.delivery.preparing():
        if await act.send.by_route(body.route, document, lambda: body.turn_to(span)):
            await act.watch.settle(is_shown)
    if len(alike()) != 1 or span.end > start + len(line):
        why = "has that in notes, across paragraphs of a shape, or in two that read alike"
        raise act.fail("unsupported", why, "deskhand select-text TEXT --in PARAGRAPH")
    paragraph = alike()[0]
    return paragraph, (await act.watch.texts.before(act.watch.now, paragraph)).body, start


def steps_over(text: str) -> int:
    """How many presses of an arrow key cross it."""
    return sum(not unicodedata.combining(it) for it in text)


async def enter_comment(act: Act, paragraph: Node) -> None:
    """Until it is clicked, keys go to the main text, and what a call changes is never saved."""
    if not await gets_focus(act, paragraph, 0):
        await act.send.device()
        with act.delivery.preparing():
            await pointer.tap(act, paragraph)
        await take_focus(act, paragraph)


async def _focus(act: Act, node: Node) -> None:
    """So that the keys which follow go there."""
    if texts.is_comment(node):
        await enter_comment(act, node)
    elif any(it.is_on_slide for it in node.ancestors()):
        await act.send.device()
        with act.delivery.preparing():
            await pointer.tap(act, node)
            await act.watch.settle()
    elif node.role == "textbox" and "focused" not in node.states and not node.shares_text:
        if act.send.may_input:
            await take_focus(act, node)
        else:
            with act.delivery.preparing():
                await act.send.anyway(node, lambda it: it.focus(node))
    else:
        with act.delivery.preparing():
            await enter_document(act, node)


async def _by_pointer(act: Act, node: Node, body: Body, span: Span) -> bool:
    await reach.take_pointer(act)
    if not (ends := await body.reveal(span)) or not (box := await act.locate(node)):
        return False
    start, end = (
        Point(box.x + round(x * box.width), box.y + round(y * box.height)) for x, y in ends
    )
    await reach.uncover(act, start)

    async def is_selected() -> bool:
        return await body.selection() == span

    await pointer.slide(act, start, end, is_selected)
    return True


def _takes_keys(node: Node, body: Body) -> bool:
    is_writable = "readonly" not in node.states and not body.is_read_only
    return (node.role == "textbox" or node.is_paged) and is_writable
