"""Filling a paragraph or a shape of a document, of which an element may be only a piece."""

import re
from functools import partial

from deskhand.backends.seam.documents import Change
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import replacing
from deskhand.engine.content import bodies
from deskhand.engine.find import texts
from deskhand.model.documents import Span
from deskhand.model.native import Node


async def fill(act: Act, text: str) -> Goal | None:
    """None where the element's own text is all that there is to fill."""
    goal = await fill_shape(act, text)
    return goal or (await _fill_paragraph(act, text) if act.node.shares_text else None)


async def _fill_paragraph(act: Act, text: str) -> Goal | None:
    """Its element may be only the piece of it that is on one page. None if that cannot be told."""
    paragraph, document = act.node, texts.around(act.node)
    if document is paragraph or not act.send.may_call:
        return None
    body = (await act.watch.texts.before(act.view, document)).body
    if body.route != "office":
        return None
    replacing.check_writable(act, paragraph, body)
    piece = await bodies.of(act.call, act.frame, paragraph)
    # The caret does not go into the number of a list's item.
    for at in (0, len(piece.text)) if piece.text else ():
        with act.delivery.preparing():
            await act.send.by_route("api", paragraph, partial(piece.select, Span(at, at)))
        if await piece.selection() == (at, at):
            break
    else:
        return None
    body, caret, _ = await act.watch.texts.now(document)
    if not caret or caret.start != caret.end:
        return None
    if not (span := await body.paragraph()) or span.start == span.end:
        return None
    return await replacing.change(act, document, body, [Change(span, text)], trims=False)


async def fill_shape(act: Act, text: str) -> Goal | None:
    """All the paragraphs of a shape or of a slide's cell, or failing that its only one."""
    shape = act.node
    if shape.shares_text and shape.whole and shape.whole.role == "cell":
        shape = shape.whole if len(shape.whole.parts) == 1 else shape
    elif shape.shares_text and shape.parent and len(shape.parent.children) == 1:
        shape = shape.parent
    if not _is_shape(shape):
        return None
    document = texts.around(shape.children[0])
    body = (await act.watch.texts.before(act.view, document)).body
    if shape.role == "cell" and not body.current_page:
        return None
    if act.delivery.count:
        body = (await act.watch.texts.now(document)).body
    # A list's bullets are in its paragraphs, and not in its text.
    words = {
        part: _words(body.text[part.span.start : part.span.end])
        for part in body.parts
        if part.page in (None, body.current_page) and part.kind != "notes"
    }

    def own_words(it: Node) -> list[str]:
        """An empty placeholder shows a prompt."""
        shown = _words(" ".join(paragraph.value or "" for paragraph in it.children))
        return shown if shown in words.values() else []

    parts = [part for part, its in words.items() if its == own_words(shape)]
    # A cell that holds one paragraph has been pruned away.
    shapes = document.walk_parts() if body.current_page else document.walk()
    shapes = (it for it in shapes if it.role != "cell" or body.current_page)
    twins = [it for it in shapes if _is_shape(it) and own_words(it) == own_words(shape)]
    # Both list a slide's shapes from the back to the front.
    if (
        len(parts) == len(twins)
        and (body.current_page or (len(parts) == 1 and words[parts[0]]))
        and act.send.may_call
    ):
        replacing.check_writable(act, shape, body)
        change = Change(parts[twins.index(shape)].span, text)
        return await replacing.change(act, document, body, [change], trims=False)
    if shape is act.node and len(shape.children) == 1:
        act.retarget(shape.children[0])
    return None


def _is_shape(node: Node) -> bool:
    return node.role in ("group", "cell") and {it.shares_text for it in node.children} == {True}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)
