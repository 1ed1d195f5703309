"""The text of a Writer document that is in its string, and is neither shown nor printed."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from deskhand.backends.office.helper.common import Remote, each, reporting
from deskhand.backends.office.helper.texts import Text

# Of more paragraphs than this, Writer does not say whether they share a format.
_MOST_PARAGRAPHS = 1000


def marks(
    text: Text, offset_of: Callable[[Remote], int | None]
) -> Iterator[tuple[tuple[int, int], str]]:
    """Each hidden stretch of a paragraph of the main text, and how it is to be read."""
    main, done = text.parts[0], 0
    ranges = _ranges(text.document, main.text, text.string[: main.end])
    found = ((offset_of(it.Start), str(it.String)) for it in ranges)
    for at, words in sorted((at, words) for at, words in found if at is not None):
        for line in words.split("\n") if at >= done and text.string.startswith(words, at) else ():
            yield from [((at, at + len(line)), f"[hidden: {line}]")] * bool(line)
            at, done = at + len(line) + 1, at + len(line)


def _ranges(document: Remote, text: Remote, string: str) -> Iterator[Remote]:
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
