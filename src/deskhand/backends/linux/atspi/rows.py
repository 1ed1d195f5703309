"""Makes rows out of a flat run of cells."""

from itertools import groupby

from deskhand.model import roles
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft

_OPENING = frozenset({"expanded", "collapsed"})


def in_rows(cells: list[Draft]) -> list[Draft]:
    rows = groupby(cells, lambda cell: cell.position and cell.position[0])
    return [_row(list(row)) for _, row in rows]


def _row(cells: list[Draft]) -> Draft:
    first = cells[0]
    shared = set.intersection(*(cell.states for cell in cells)) & {"selected", "offscreen"}
    for cell in cells:
        cell.states -= shared & {"selected"}
        if cell.role in roles.ROWS:
            cell.role = "cell"
    row = Draft(("row", first.key), "row", states=shared, parts=cells, native=first.native)
    row.indent = first.indent
    if places := [cell.bounds for cell in cells if cell.bounds]:
        width = places[-1].right - places[0].x
        row.bounds = Rect(places[0].x, places[0].y, width, places[0].height)
    return row


def fold_cell(cell: Draft) -> Draft:
    """A cell that is drawn in pieces, such as an icon and a word, holds a cell for each."""
    said: set[str] = set()
    for piece in cell.parts:
        if piece.role == "cell":
            cell.checkable |= piece.checkable
            cell.states |= piece.states & {"checked"}
            # In GTK 2's older trees a piece keeps the state that it was made with.
            cell.states |= set() if cell.states & _OPENING else piece.states & _OPENING
            piece.name = "" if piece.name in said else piece.name
            said.add(piece.name)
            piece.role, piece.checkable = "text", False
            piece.states &= {"offscreen"}
    return cell
