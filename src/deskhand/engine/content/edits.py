"""How a long text differs from before, as lines."""

import difflib
from collections.abc import Iterator
from itertools import islice, takewhile
from operator import eq
from os.path import commonprefix

from deskhand.engine.content import phrases
from deskhand.model.documents import Caret, Line, Span
from deskhand.model.secrets import unblanked

_MOST_LISTED = 8
_MOST_ALIGNED = 400
_LONGEST_SELECTED = 120
# Lines of the old text, and those that stand in their place in the new one.
Block = tuple[range, range]


def lines(ref: str, old: str, new: str) -> tuple[list[Line], int]:
    """The first lines that differ, and how many more do. Both texts are blanked."""
    before, after = old.split("\n"), new.split("\n")
    blocks = list(_blocks(before, after))

    def each() -> Iterator[Line]:
        for gone, come in blocks:
            for was, now in zip(gone, come, strict=False):
                yield Line(ref, "changed", now + 1, _around_change(before[was], after[now]))
            for was in gone[len(come) :]:
                yield Line(ref, "removed", was + 1, _around_change("", before[was]))
            for now in come[len(gone) :]:
                yield Line(ref, "added", now + 1, _around_change("", after[now]))

    listed = list(islice(each(), _MOST_LISTED))
    return listed, sum(max(map(len, block)) for block in blocks) - len(listed)


def caret(ref: str, seen: str, span: Span) -> Caret:
    start, end = span
    line, column = seen.count("\n", 0, start) + 1, start - seen.rfind("\n", 0, start)
    selected = unblanked(seen[start : min(end, start + _LONGEST_SELECTED)])
    return Caret(ref, line, column, end - start, selected + "…" * (end - start > _LONGEST_SELECTED))


def _blocks(before: list[str], after: list[str]) -> Iterator[Block]:
    start = _same(before, after)
    tail = _same(before[start:][::-1], after[start:][::-1])
    gone, come = range(start, len(before) - tail), range(start, len(after) - tail)
    if max(len(gone), len(come)) <= _MOST_ALIGNED:
        matcher = difflib.SequenceMatcher(None, before[start : gone.stop], after[start : come.stop])
        for kind, first, last, their_first, their_last in matcher.get_opcodes():
            if kind != "equal":
                yield gone[first:last], come[their_first:their_last]
    elif len(gone) == len(come):
        yield from ((range(it, it + 1),) * 2 for it in gone if before[it] != after[it])
    else:
        yield gone, come


def _same(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _around_change(old: str, new: str) -> str:
    start = len(commonprefix([old, new]))  # noqa: RUF071
    tail = len(commonprefix([old[start:][::-1], new[start:][::-1]]))  # noqa: RUF071
    return phrases.excerpt(new, Span(start, len(new) - tail))
