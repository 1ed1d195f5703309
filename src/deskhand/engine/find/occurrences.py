"""Where the bare words of a selector stand inside long texts and documents."""

from typing import NamedTuple

from deskhand.backends.seam.documents import Body
from deskhand.engine.content import bodies, phrases, sheets
from deskhand.engine.find import matching
from deskhand.engine.find.finder import Finder
from deskhand.engine.tree.view import Gap, View, without_pages
from deskhand.model import marks
from deskhand.model.documents import Match, Span
from deskhand.model.native import Node
from deskhand.model.secrets import Secrets
from deskhand.model.selectors import WORDS, Selector

_LONG = 200


class Occurrences(NamedTuple):
    # The elements that match, with the texts in which only a part that they do not list does.
    nodes: list[Node]
    matches: list[Match]
    total: int
    gaps: list[Gap]
    # On what else was not searched.
    notes: list[str]


async def of(
    finder: Finder, view: View, selector: Selector, nodes: list[Node], most: int | None
) -> Occurrences:
    """`most` is how many to place, or None to look inside no text."""
    call, gaps = finder.call, await finder.gaps(view, selector)
    terms = dict(selector.steps[-1])
    if most is None or WORDS not in terms or terms.keys() - {WORDS, "role"}:
        return Occurrences(nodes, [], 0, gaps, [])
    tops = [view.root]
    if len(selector.steps) > 1:
        tops = await finder.match(view, selector._replace(steps=selector.steps[:-1]), loose=False)
    matches: list[Match] = []
    notes: list[str] = []
    count, nodes = 0, list(nodes)
    for node in dict.fromkeys(it for top in tops for it in top.walk()):
        if node.sheet and (book := call.of(node).tables.workbook(node)):
            if terms.get("role", "cell") == "cell":
                ref, room = call.ref(view, node), most - len(matches)
                found, total, unread = await sheets.matches(
                    call, book, node, ref, terms[WORDS], room
                )
                matches, count, notes = matches + found, count + total, notes + unread
                nodes += [node] * (bool(total) and not set(node.walk()) & set(nodes))
                gaps = [it for it in gaps if it.node is not node]
            continue
        if terms.get("role", node.role) != node.role or not (_is_long(node) or node.is_paged):
            continue
        is_read = node.role == "textbox" and node.value is not None
        body = Body(node.value or "") if is_read else await bodies.of(call, view.frame, node)
        gaps = without_pages(gaps, node)
        gaps += [Gap(body.lack, node)] if body.lack else []
        if spans := await _spans_in(call.session.secrets, body, terms[WORDS]):
            ref = call.shown(view, [node])[0].ref
            matches += await phrases.matches(call, ref, body, spans[: most - len(matches)])
            count += len(spans)
            if not set(node.walk()) & set(nodes):
                nodes.append(node)
    secrets, listed = call.session.secrets, set(nodes)
    for first, words, span in matching.across_pieces(view.nodes, terms[WORDS], secrets):
        count += first in listed
        if first in listed and len(matches) < most:
            ref = call.shown(view, [first])[0].ref
            matches.append(Match(ref, phrases.excerpt(secrets.blanked(words), span)))
    return Occurrences(nodes, matches, count, gaps, notes)


async def _spans_in(secrets: Secrets, body: Body, words: str) -> list[Span]:
    """The words may have been copied from `text`, with its marks."""
    found, plain = phrases.loose(secrets, body.text, words), marks.as_written(words)
    if found or plain == words:
        return found
    return await bodies.marked_as(body, phrases.loose(secrets, body.text, plain), words)


def _is_long(node: Node) -> bool:
    if node.shares_text or "password" in node.states or not node.value:
        return False
    return node.role == "terminal" or "\n" in node.value or len(node.value) > _LONG
