"""All that can be read in a part of a window, as plain text."""

from collections.abc import Mapping

from deskhand.engine.content.merged_cells import Spans
from deskhand.engine.content.tables import texts_of
from deskhand.engine.tree import sentences
from deskhand.model import roles
from deskhand.model.native import Node

_INLINE = frozenset({"text", "link"})


def readable(top: Node, spans: Spans, texts: Mapping[Node, str]) -> str:
    """`texts` has what stands for some of the nodes, in place of what they list."""
    if top in texts and not top.is_paged:
        return texts[top]
    if top.value is not None and top.role != "cell":
        inner = (readable(it, spans, texts) for it in top.children if top.gap == "embedded")
        return "\n".join([top.value, *filter(None, inner)])
    lines: list[str] = []
    last: Node | None = None
    # A window's title, or a group's, is not part of what is in it.
    is_holder = top.children and top.role not in roles.CONTROLS | {"heading", "table"}
    pending = list(reversed(top.children)) if is_holder and not top.is_paged else [top]
    has_quotes = any(it.is_quote for it in top.walk_parts())
    while pending:
        node = pending.pop()
        if node in texts:
            is_field = node.role in roles.FIELDS and node.name
            lines.append(f"{node.name}: {texts[node]}" if is_field else texts[node])
            pending += (it for it in reversed(list(node.walk())[1:]) if it in texts)
            continue
        signs = "> " * _depth_of_quotes(node, top) if has_quotes else ""
        if node.role == "table":
            lines += (signs + it.name for it in node.children if it.role == "text")
            lines += (signs + "\t".join(it) for it in texts_of(node, spans))
        elif line := _line(node):
            if (lead := sentences.lead_of(node, last)) is not None:
                lines[-1] += (lead + line).replace("\n", "\n" + signs)
            elif last and _in_one_paragraph(last, node):
                lines[-1] += line if line[0] in ".,;:!?)" else " " + line
            else:
                lines.append(signs + line.replace("\n", "\n" + signs))
        last = node if node.role in _INLINE and node.name else None
        if node.role != "table":
            pending += reversed(sentences.unsaid(node))
    return "\n".join(lines)


def _depth_of_quotes(node: Node | None, top: Node) -> int:
    depth = 0
    while node and node is not top:
        depth, node = depth + node.is_quote, node.whole
    return depth


def _line(node: Node) -> str:
    if node.role in roles.FIELDS | {"progressbar", "terminal", "cell"} and node.value:
        return f"{node.name}: {node.value}" if node.name else node.value
    return sentences.wording(node)


def _in_one_paragraph(first: Node, second: Node) -> bool:
    def paragraph(node: Node) -> Node | None:
        box = node.whole
        while box and box.role in _INLINE:
            box = box.whole
        return box if box and box.role == "paragraph" else None

    return (
        second.role in _INLINE
        and (box := paragraph(first)) is not None
        and box is paragraph(second)
    )
