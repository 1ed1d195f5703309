"""Replacing a phrase inside a text, literally, with all else left as it is."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise

from deskhand.backends.seam.documents import Body, Change
from deskhand.engine.act import keys, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import fill, leaving, selecting, writing
from deskhand.engine.content import narrowing, phrases
from deskhand.engine.find import texts
from deskhand.model import marks
from deskhand.model.documents import Span
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.native import Node
from deskhand.model.quoting import quote

MOST_CHANGES = 100_000
# In formatted text, or around a secret, each takes calls or a paste of its own.
_MOST_APART = 200
_FEW = 20
# No editor takes these for marks.
_WORDS = re.compile(r"[^\W_]{1,40}( [^\W_]{1,40}){0,20}")
# An arrow key crosses these one at a time.
_STEPPED = re.compile(r"(?! )[\w -~¡-¿]{1,200}")


async def replace(act: Act, old: str, new: str, nth: int | None, every: bool, word: bool) -> Goal:
    node, body = await selecting.open_text(act, old, to_change=True)
    check_writable(act, node, body)
    spans = await selecting.occurrences(act, body, old, across_lines=False)
    if word and not (spans := [it for it in spans if phrases.stands_alone(body.text, it)]):
        why = "holds that only inside longer words"
        raise act.fail("not_found", why, "leave out --word", candidates=[])
    if not every:
        hint = "add --nth N or --all, or give more of the text"
        spans = [await selecting.one_of(act, body, spans, nth, hint)]
    elif body.lack:
        why = "could be read only in part, so not all of them are known"
        raise act.fail("unsupported", why, "deskhand doctor")
    check_size("the list of occurrences", len(spans), MOST_CHANGES, "entries")
    if "\r\n" in body.text:
        new = new.replace("\n", "\r\n")
    changes = [each for it in spans for each in _unmarked(act, body.text, old, Change(it, new))]
    return await change(act, node, body, changes)


def _unmarked(act: Act, text: str, old: str, change: Change) -> list[Change]:
    """If the old text was given as an answer spells it, then so was the new."""
    (start, end), new = change
    if text[start:end].split() == old.split() or (plain := marks.as_written(old)) == old:
        return [change]
    olds, news = marks.stretches(old), marks.stretches(new)
    if len(olds) != len(news) or any(it and not was for was, it in zip(olds, news, strict=True)):
        why = "can only keep what is raised or struck out, and cannot add or remove that"
        raise act.fail("unsupported", why, f"replace {quote(plain, 80)}, and then format it")
    if len(plain) != end - start:
        return [Change(change.span, "".join(news))]
    spans = map(Span._make, pairwise(accumulate(map(len, olds), initial=start)))
    return list(map(Change, spans, news))


def check_writable(act: Act, node: Node, body: Body) -> None:
    writing.check_writable(act, node)
    if body.is_read_only or node.role == "terminal":
        raise act.fail("read_only", "is read-only")


async def change(
    act: Act, node: Node, body: Body, changes: list[Change], *, trims: bool = True
) -> Goal:
    text = body.text
    changes = [it for it in changes if text[it.span.start : it.span.end] != it.text]
    if not changes:
        return goals.Reads(node, text)
    echoes = frozenset((text[start:end], new) for (start, end), new in changes[:_FEW])
    trims = trims and not await body.has_fields([it.span for it in changes[:_FEW]])
    changes = [narrowing.trimmed(text, it) for it in changes] if trims else changes
    whole = Span(changes[0].span.start, changes[-1].span.end)
    if trims and len(changes) < _MOST_APART and not await body.is_plain(whole):
        pieces = [each for it in changes for each in narrowing.in_pieces(text, it)]
        changes = pieces if len(pieces) <= _MOST_APART else changes
    if any(body.hides_something(it.span) for it in changes):
        why = "has a picture or a control in that text, which would go with it"
        raise act.fail("unsupported", why, "replace the words on each side of it")
    goal = goals.Reads(
        node, _applied(text, changes), echoes=echoes if node.is_paged else frozenset()
    )
    if node.is_paged and body.lack == "office":
        changed = set(goal.text.split("\n")) - set(text.split("\n"))
        goal = goals.Reads(node, goal.text, frozenset(changed))
    made: list[Change] = []
    if texts.is_comment(node):
        await selecting.enter_comment(act, node)
    elif keyed := await body.needing_keys(changes):
        await _in_comments(act, node, body, keyed)
        made += keyed
        if not (changes := [it for it in changes if it not in keyed]):
            return goal
    whole = Span(changes[0].span.start, changes[-1].span.end)
    is_plain = await body.is_plain(whole)
    if is_plain and "multiline" not in node.states and "\n" not in text and not node.shares_text:
        return await fill.fill(act, goal.text)
    if is_plain:
        merged = Change(whole, goal.text[whole.start : len(goal.text) - len(text) + whole.end])
        # The clipboard changes line ends, and is no place for a secret.
        is_safe = "\r" not in merged.text and not act.call.session.secrets.is_in(merged.text)
        if not is_safe and act.send.may_call:
            try:
                if await act.send.by_route(body.route, node, lambda: body.replace([merged])):
                    return goal
            except DeskhandError as error:
                # Scintilla miscounts some stretches of several lines. Each piece is checked anew.
                if error.code != "stale_ref" or error.delivered != "no":
                    raise
        changes, is_plain = ([merged], True) if is_safe else (changes, False)
    if not body.undoes_as_one:
        check_size("the list of occurrences in this text", len(changes), _MOST_APART, "entries")
    # Calls delete and insert, which the app undoes one by one. A paste is one step.
    pastes = (
        is_plain and not body.undoes_as_one and act.send.may_input and act.call.desktop.clipboard
    )
    if (act.send.may_call or node.is_paged) and not pastes:
        if await act.send.by_route(body.route, node, lambda: body.replace(changes)):
            return goal
    await act.send.device()
    for each in reversed(changes):
        if missed := await _by_keys(act, node, body, each, is_plain, made):
            return missed
        made.append(each)
        if each is not changes[0]:
            # The call that selects the next one would overtake keys that are still on their way.
            so_far = goals.Reads(node, _applied(text, sorted(made)))
            if not await read_back.meets(act, so_far):
                return so_far
    return goal


async def _by_keys(
    act: Act, node: Node, body: Body, change: Change, is_plain: bool, made: list[Change]
) -> Goal | None:
    """Gives the goal of a step on the way, if that was missed."""
    span, new = change
    from_inside = span.end - span.start > 1 and _goes_inside(body, change)
    first = Span(span.start, span.start + 1)
    with act.delivery.preparing():
        selection = await (
            selecting.select(act, node, body, first, "after")
            if from_inside
            else selecting.select(act, node, body, span)
        )
        if not await read_back.meets(act, selection):
            return selection
    if not new:
        await keys.press(act, "backspace")
    elif not is_plain and _WORDS.fullmatch(new) and not leaving.is_native(node):
        # A paste would turn the spaces around it into no-break ones.
        await keys.send_text(act, new)
    else:
        await writing.send_pasted(act, new)
    if from_inside:
        # In a part that cannot be edited, such as a mention, the keys would delete its neighbours.
        inserted = Change(Span(first.end, first.end), new)
        written = goals.Reads(node, _applied(body.text, sorted([*made, inserted])))
        if not await read_back.meets(act, written):
            return written
        rest = selecting.steps_over(body.text[first.end : span.end])
        back = ["left"] * selecting.steps_over(new)
        await keys.press(act, *["delete"] * rest, *back, "backspace")
    return None


def _goes_inside(body: Body, change: Change) -> bool:
    """Whether to write behind the first of the old characters, and remove those afterwards."""
    span, new = change
    is_simple = all(_STEPPED.fullmatch(it) for it in (body.text[span.start : span.end], new))
    return bool(new) and (body.ends_link(span) or (is_simple and body.risks_next_space(span)))


async def _in_comments(act: Act, document: Node, body: Body, changes: list[Change]) -> None:
    await act.send.device()
    for _, group in groupby(changes, lambda it: body.text.rfind("\n", 0, it.span.start)):
        spans, news = zip(*group, strict=True)
        reach = Span(spans[0].start, spans[-1].end)
        paragraph, piece, start = await selecting.paragraph_of(act, document, body, reach)
        inside = (Span(it.start - start, it.end - start) for it in spans)
        goal = await change(act, paragraph, piece, list(map(Change, inside, news)))
        await read_back.settled(act, goal)
        # The document takes a comment's text when the caret leaves it.
        await keys.press(act, "escape")


def _applied(text: str, changes: Sequence[Change]) -> str:
    pieces: list[str] = []
    done = 0
    for (start, end), new in changes:
        pieces += text[done:start], new
        done = end
    return "".join([*pieces, text[done:]])
