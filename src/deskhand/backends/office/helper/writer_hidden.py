"""The text of a Writer document that is in its string, and is neither shown nor printed."""

from __future__ import annotations

from collections.abc import Iterator

from deskhand.backends.office.helper.common import Remote, each, reporting

# Of more paragraphs than this, Writer does not say whether they share a format.
_MOST_PARAGRAPHS = 1000


def ranges(document: Remote, text: Remote, string: str) -> Iterator[Remote]:
    for section in each(document.TextSections):
        parent = section.ParentSection
        if not section.IsCurrentlyVisible and (parent is None or parent.IsCurrentlyVisible):
            yield section.Anchor
    cursor = text.createTextCursor()
    cursor.gotoEnd(True)
    if string.count("\n") < _MOST_PARAGRAPHS and cursor.CharHidden is not False:
        yield from _formatted(text)


def _formatted(text: Remote) -> Iterator[Remote]:
    for block in reporting(text.createEnumeration()):
        if hasattr(block, "CellNames"):
            for name in block.CellNames:
                yield from _formatted(block.getCellByName(name))
        elif text.createTextCursorByRange(block).CharHidden is not False:
            yield from (it for it in block.createEnumeration() if it.CharHidden and it.String)
