"""The tables of a Writer document, of which its tree has only the parts that are on screen."""

import re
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
    if not (texts := await cells(call, view, part, name)):
        return None
    height, width = (max(it) + 1 for it in zip(*texts, strict=True))
    return [[texts.get((row, it), "") for it in range(width)] for row in range(height)]


def has_all(part: Node, texts: Cells) -> bool:
    return sum(map(len, merged_cells.rows_of(part))) == len(texts)


def starts_above(part: Node) -> bool:
    """Whether it may not begin with the table's first row."""
    beside = part.whole.parts if part.whole and part.gap == "paged" else ()
    return part in beside and not any(it.shares_text for it in beside[: beside.index(part)][-1:])


def far_cell(inside: Node, key: FarCell, texts: Cells) -> list[Node]:
    """There is none in a place that a merged cell covers."""
    if (text := texts.get(key[1:])) is None:
        return []
    return [pruning.inside(Draft(key, "cell", cell_name(*key[1:]), text), inside)]


def document_of(node: Node) -> Node | None:
    return next((it for it in (node, *node.ancestors()) if it.is_paged), None)
