"""The text of a Writer document that is in its string, and is neither shown nor printed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from deskhand.backends.office.helper.common import Remote, each, reporting
from deskhand.backends.office.helper.texts import Text
from deskhand.backends.office.helper.writer_offsets import all_of
from deskhand.model.marks import OWN_WORDS

# Of more paragraphs than this, Writer does not say whether they share a format.
_MOST_PARAGRAPHS = 1000


def marks(
    text: Text, offsets_of: Callable[[Iterable[Remote]], Iterable[int | None]]
) -> Iterator[tuple[tuple[int, int], str]]:
    """Each hidden stretch of a paragraph of the main text, and how it is to be read."""
    main, done = text.parts[0], 0
    found = [(at, it) for it in _sections(text.document) for at in offsets_of([it.Start])]
    is_short = text.string.count("\n", 0, main.end) < _MOST_PARAGRAPHS
    if is_short and getattr(all_of(main.text), "CharHidden", None) is not False:
        runs = list(_formatted(main.text))
        found += zip(offsets_of(it.Start for it in reporting(runs)), runs)
    for at, words in sorted((at, str(it.String)) for at, it in found if at is not None):
        for line in words.split("\n") if at >= done and text.string.startswith(words, at) else ():
            yield from [((at, at + len(line)), f"[hidden: {OWN_WORDS}]")] * bool(line)
            at, done = at + len(line) + 1, at + len(line)


def _sections(document: Remote) -> Iterator[Remote]:
    """`IsCurrentlyVisible` says only that the condition for hiding one does not hold."""
    for section in each(document.TextSections):
        if not section.IsVisible and not section.IsCurrentlyVisible:
            yield section.Anchor


def _formatted(text: Remote) -> Iterator[Remote]:
    for block in reporting(text.createEnumeration()):
        if hasattr(block, "CellNames"):
            for name in block.CellNames:
                yield from _formatted(block.getCellByName(name))
        elif text.createTextCursorByRange(block).CharHidden is not False:
            yield from (it for it in block.createEnumeration() if it.CharHidden and it.String)
