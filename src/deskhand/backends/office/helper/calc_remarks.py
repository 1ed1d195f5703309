"""The words on a sheet that are in no cell."""

from __future__ import annotations

from collections.abc import Iterator

from deskhand.backends.office.helper.common import Remote, each, reporting

# Comments have shapes of their own, on other layers.
_DRAWING_LAYERS = (0, 1)


def on(sheet: Remote) -> list[tuple[int, int, str, str]]:
    notes = ((it.Position, it.String) for it in reporting(each(sheet.Annotations)))
    found = [(at.Row, at.Column, "comment", text) for at, text in notes]
    for shape in reporting(each(sheet.DrawPage)):
        if shape.LayerID in _DRAWING_LAYERS and (words := "\n".join(_words_in(shape))):
            at = shape.Position
            row, column = (
                _last_before(sheet.Rows, "Y", at.Y),
                _last_before(sheet.Columns, "X", at.X),
            )
            found.append((row, column, "text box", words))
    return found


def _words_in(shape: Remote) -> Iterator[str]:
    if shape.ShapeType.endswith("GroupShape"):
        for part in each(shape):
            yield from _words_in(part)
    elif not shape.ShapeType.endswith("OLE2Shape") and (words := getattr(shape, "String", "")):
        yield words


def _last_before(lines: Remote, axis: str, place: int) -> int:
    """The row or the column that a place is in."""
    low, high = 0, lines.Count - 1
    while low < high:
        middle = (low + high + 1) // 2
        is_before = getattr(lines.getByIndex(middle).Position, axis) <= place
        low, high = (middle, high) if is_before else (low, middle - 1)
    return int(low)
