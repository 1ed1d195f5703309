"""All that can be read in an element, its documents and terminals whole."""

from typing import NamedTuple

from deskhand.backends.seam.documents import Body
from deskhand.engine.content import bodies, merged_cells, plain_text, sheets, text_tables
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import Gap, View, without_pages
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node


class Read(NamedTuple):
    text: str
    notes: list[str]


async def whole(
    call: Call, view: View, top: Node, *, scrolls: bool, known: dict[Node, str] | None = None
) -> Read:
    """`known` has the values of fields that no reading has."""
    texts, failures = dict(known or {}), []
    gaps = [it for it in view.gaps_in([top]) if it.node not in texts]
    for node in top.walk():
        if (node is top or node.sheet) and (book := call.of(node).tables.workbook(node)):
            texts[node], unread = await sheets.text(call, book, node, top)
            failures += unread
            gaps = [it for it in gaps if it.node is not node]
        elif node is top and top.parts and (rows := await text_tables.rows(call, view, top)):
            texts[node], gaps = "\n".join(map("\t".join, rows)), []
        elif node.is_paged or node.role == "terminal":
            body = await bodies.of(call, view.frame, node)
            gaps = without_pages(gaps, node)
            if body.lack == "scrollback" and scrolls:
                if (text := await body.with_scrollback()) is None:
                    failures.append(
                        "the terminal's earlier lines could not be scrolled through: "
                        "deskhand scroll up, and then deskhand text"
                    )
                body = Body(text or body.text)
            texts[node] = await bodies.labelled(body)
            gaps += [Gap(body.lack, node)] if body.lack else []
    if omitted := sum(it.omitted for it in top.walk() if it not in texts):
        message = f"there are {omitted:,} more rows here than can be read at once"
        raise DeskhandError("too_large", message, "deskhand table --range A1:C1000")
    gaps = [it for it in gaps if not (it.kind == "unread" and it.node in texts)]
    spans = await merged_cells.spans_in(call, top.walk())
    return Read(plain_text.readable(top, spans, texts), call.notes_on(view, gaps) + failures)


async def pages(call: Call, view: View, document: Node, numbers: range) -> Read:
    body = await bodies.of(call, view.frame, document)
    text = await bodies.labelled(body, await bodies.pages_of(body, numbers))
    return Read(
        text, call.notes_on(view, (it for it in view.gaps_in([document]) if it.kind == "field"))
    )
