"""The tables of a Writer document, of which its tree has only the parts that are on screen."""

import re
from collections.abc import Iterable
from typing import NamedTuple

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


async def rows(call: Call, view: View, inside: Node, name: str | None) -> list[list[str]] | None:
    """None if the app does not tell of a table of that name, in the document around `inside`."""
    if not name or not (document := document_of(inside)):
        return None
    return await (await bodies.of(call, view.frame, document)).table(name)


def has_all(part: Node, texts: list[list[str]]) -> bool:
    return sum(map(len, merged_cells.rows_of(part))) == sum(map(len, texts))


def starts_above(part: Node) -> bool:
    """Whether it may not begin with the table's first row."""
    beside = part.whole.parts if part.whole and part.gap == "paged" else ()
    return part in beside and not any(it.shares_text for it in beside[: beside.index(part)][-1:])


def far_cell(inside: Node, key: FarCell, texts: list[list[str]]) -> list[Node]:
    if key.row >= len(texts) or key.column >= len(texts[key.row]):
        return []
    name, text = cell_name(key.row, key.column), texts[key.row][key.column]
    return [pruning.inside(Draft(key, "cell", name, text), inside)]


def document_of(node: Node) -> Node | None:
    return next((it for it in (node, *node.ancestors()) if it.is_paged), None)
