"""Putting new words in the place of a stretch, with the format that it had."""

from __future__ import annotations

from deskhand.backends.office.helper.common import Remote
from deskhand.model.utf16 import units


def put(stretch: Remote, new: str, from_inside: bool) -> None:
    """Text that is put at the end of a stretch may take its neighbour's format, or leave a mark."""
    old = str(stretch.String)
    # Words that are put behind a raised or a lowered figure go back to the line.
    grows = " " in new.strip() and " " not in old and getattr(stretch, "CharEscapement", None)
    if from_inside and old and new and units(old[0]) == 1:
        written = _behind_first(stretch, old, new)
    else:
        stretch.String, written = new, stretch
    if grows:
        rest = written.Text.createTextCursorByRange(written.End)
        rest.goLeft(units(new[new.index(" ", 1) :]), True)
        rest.CharEscapement, rest.CharEscapementHeight = 0, 100


def _behind_first(stretch: Remote, old: str, new: str) -> Remote:
    """Gives a range that ends where the new words do."""
    text = stretch.Text
    first, rest = (text.createTextCursorByRange(stretch.Start) for _ in "ab")
    rest.goRight(1, False)
    rest.String = new
    rest.collapseToEnd()
    if not hasattr(stretch, "TextFrame"):
        # In a shape, no range follows an edit.
        rest.goRight(units(old) - 1, True)
    elif len(old) > 1:
        rest.gotoRange(stretch.End, True)
    rest.String = ""
    first.goRight(1, True)
    first.String = ""
    first.goRight(units(new), False)
    return first
