"""The tables of a Writer document, of which its tree has only the parts that are on screen."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from deskhand.backends.seam.documents import Cells
from deskhand.engine.content import bodies, merged_cells
from deskhand.engine.session.call import Call
from deskhand.engine.tree import pruning
from deskhand.engine.tree.view import View
from deskhand.model.cells import cell_name
from deskhand.model.native import Draft, Node

# A part is named after its table and its page.
_PART = re.compile(r"(.+)-\d+", re.S)


class FarCell(NamedTuple):
    """The key of a cell that is known by its address alone."""

    table: str
    row: int
    column: int


def name_of(part: Node) -> str | None:
    """None for anything but a part of such a table."""
    match = _PART.fullmatch(part.name) if part.role == "table" else None
    return match[1] if match and document_of(part) else None


def one_of_each(tables: Iterable[Node]) -> list[Node]:
    """A table that runs over the end of a page is in the tree twice."""
    firsts: dict[object, Node] = {}
    for table in tables:
        firsts.setdefault(name_of(table) or table, table)
    return list(firsts.values())


async def cells(call: Call, view: View, inside: Node, name: str | None) -> Cells | None:
    """None if the app does not tell of a table of that name, in the document around `inside`."""
    if not name or not (document := document_of(inside)):
        return None
    return await (await bodies.of(call, view.frame, document)).table(name)


async def rows(call: Call, view: View, part: Node) -> list[list[str]] | None:
    """Of the whole table that a part, or a far cell, belongs to."""
    name = part.key.table if isinstance(part.key, FarCell) else name_of(part)
    if not name or not (document := document_of(part)):
        return None
    body = await bodies.of(call, view.frame, document)
    if not (texts := await body.table(name)):
        return None
    spans = await body.cell_spans(name)
    seen = zip(spans.items(), await bodies.as_seen(body, [*spans.values()]), strict=True)
    texts |= {at: it for (at, (start, end)), it in seen if it != body.text[start:end]}
    height, width = (max(it) + 1 for it in zip(*texts, strict=True))
    return [[texts.get((row, it), "") for it in range(width)] for row in range(height)]


async def marked_on_slide(
    call: Call, view: View, table: Node, texts: list[list[str]]
) -> list[list[str]] | None:
    """With the marks that `text` gives. None if it cannot be told which cells have them."""
    if not table.is_on_slide or not (document := document_of(table)):
        return texts
    body = await bodies.of(call, view.frame, document)
    own = (it for it in body.parts if it.column is not None and it.page == body.current_page)
    spans = [it.span for it in own]
    readings: defaultdict[str, list[str]] = defaultdict(list)
    for (start, end), seen in zip(spans, await bodies.as_seen(body, spans), strict=True):
        readings[body.text[start:end]].append(seen)
    counts = Counter(it for row in texts for it in row)
    if any(len(set(readings[it])) > 1 and len(readings[it]) != n for it, n in counts.items()):
        return None
    return [[readings[it].pop(0) if readings[it] else it for it in row] for row in texts]


def has_all(part: Node, texts: Cells) -> bool:
    return sum(map(len, merged_cells.rows_of(part))) == len(texts)


def starts_above(part: Node) -> bool:
    """Whether it may not begin with the table's first row."""
    beside = part.whole.parts if part.whole and part.gap == "paged" else ()
    return part in beside and not any(it.shares_text for it in beside[: beside.index(part)][-1:])


def cell(view: View, inside: Node, key: FarCell, texts: Cells) -> list[Node]:
    """Its element, if that can be told. There is no cell in a place that a merged one covers."""
    if (text := texts.get(key[1:])) is None:
        return []
    rows: dict[int, list[str]] = {}
    for (row, _), words in sorted(texts.items()):
        rows.setdefault(row, []).append(words)
    index = sum(row == key.row and column < key.column for row, column in texts)
    for part in (it for it in view.nodes if name_of(it) == key.table):
        if shown := _numbered(part, rows).get(key.row):
            return [shown[index]]
    draft = Draft(key, "cell", cell_name(*key[1:]), text, {"offscreen"})
    return [pruning.inside(draft, inside)]


def _numbered(part: Node, rows: dict[int, list[str]]) -> dict[int, list[Node]]:
    """The rows on screen by their numbers, counted from the last that reads like no other."""
    lines = merged_cells.rows_of(part)
    said = [["\n".join(it.value or it.name for it in each.parts) for each in row] for row in lines]
    for at in reversed(range(len(lines))):
        if len(alike := [number for number, row in rows.items() if row == said[at]]) == 1:
            numbers = range(alike[0] - at, alike[0] - at + len(lines))
            pairs = zip(numbers, lines, said, strict=True)
            return {number: line for number, line, words in pairs if rows.get(number) == words}
    return {}


def document_of(node: Node) -> Node | None:
    return next((it for it in (node, *node.ancestors()) if it.is_paged), None)
