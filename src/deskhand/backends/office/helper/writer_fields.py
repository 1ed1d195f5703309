"""The fields of a Writer text, which its search passes over."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from deskhand.backends.office.helper import writer_anchors
from deskhand.backends.office.helper.common import Remote, reporting
from deskhand.backends.office.helper.texts import Span, Text

_SERVICE = "com.sun.star.text.textfield."
# A placeholder, a column of a database and an input field only wait for other words.
_AWAITING = ("JumpEdit", "Database", "Input")

# With so many characters, the same words are no coincidence.
_TELLING = 6


class Field(NamedTuple):
    start: int
    end: int
    field: Remote


class Fields:
    def __init__(self, text: Text, offset_of: Callable[[Remote], int | None]) -> None:
        self._text, self._offset_of = text, offset_of
        self._shown: list[tuple[Remote, str]] | None = None
        self._starts: dict[int, int | None] = {}

    def starting(self, span: Span) -> Remote:
        """The range of a field that the stretch begins with, if any."""
        found = (it for it in self._near(span) if it.start == span[0] and it.end <= span[1])
        return next((it.field.Anchor for it in found), None)

    def ending(self, span: Span) -> Remote:
        found = (it for it in self._near(span) if it.start >= span[0] and it.end == span[1])
        return next((it.field.Anchor for it in found), None)

    def awaits_words(self, span: Span) -> bool:
        """Whether the stretch holds a whole field that gives way to the words put in its place."""
        inside = (it for it in self._near(span) if span[0] <= it.start and it.end <= span[1])
        return any(_awaits_words(it.field) and not _is_input(it.field) for it in inside)

    def input_around(self, span: Span) -> Field | None:
        found = (it for it in self._near(span) if it.start <= span[0] and span[1] <= it.end)
        return next((it for it in found if _is_input(it.field)), None)

    def _near(self, span: Span) -> Iterator[Field]:
        if self._shown is None:
            fields = reporting(self._text.window.kept("TextFields"))
            self._shown = [(it, str(it.Anchor.String)) for it in fields]
        string = self._text.string
        for index, (field, shown) in enumerate(self._shown):
            if shown and shown in string[max(span[0] - len(shown), 0) : span[1] + len(shown)]:
                if index not in self._starts:
                    self._starts[index] = self._offset_of(field.Anchor.Start)
                if (start := self._starts[index]) is not None:
                    yield Field(start, start + len(shown), field)


def around_kept(stretch: Remote, new: str) -> list[tuple[Remote, str]]:
    """The changes around those of its fields whose words are in the new text too."""
    changes, start = [], stretch.Start
    for portion in _fields_in(stretch):
        if found := _kept(portion.String, _between(start, portion.Start).String, new):
            before, new = new[: found.start()], new[found.end() :]
            changes.append((_between(start, portion.Start), before))
            start = portion.End
    return [*changes, (_between(start, stretch.End), new)] if changes else [(stretch, new)]


def is_overwritten(stretch: Remote, new: str) -> bool:
    """Whether it is one field that the app keeps up to date, such as a date or a reference."""
    fields = _fields_in(stretch)
    if len(fields) != 1 or fields[0].String != stretch.String or not new:
        return False
    if _kept(stretch.String, "", new):
        return False
    return not _awaits_words(fields[0].TextField)


def loses_input(stretch: Remote, new: str) -> bool:
    """Whether it has other words beside an input field, which would go with them."""
    inputs = (it for it in _fields_in(stretch) if _is_input(it.TextField))
    return any(it.String != stretch.String and it.String not in new for it in inputs) and bool(new)


def _is_input(field: Remote) -> bool:
    return bool(field.supportsService(_SERVICE + "Input"))


def _awaits_words(field: Remote) -> bool:
    return any(field.supportsService(_SERVICE + it) for it in _AWAITING)


def _kept(shown: str, before: str, new: str) -> re.Match[str] | None:
    """Where a field's words stand in a new text. A bare number must follow the same word."""
    found = list(re.finditer(rf"(?<!\w)(?<!\d[.,]){re.escape(shown)}(?!\w|[.,]\d)", new))
    if len(found) != 1:
        return None
    is_in_place = new[: found[0].start()].split()[-1:] == before.split()[-1:]
    return found[0] if is_in_place or len(shown) >= _TELLING else None


def _fields_in(stretch: Remote) -> list[Remote]:
    portions = writer_anchors.portions(stretch)
    return [it for it in portions if it.TextPortionType == "TextField" and it.String]


def _between(start: Remote, end: Remote) -> Remote:
    cursor = start.Text.createTextCursorByRange(start)
    cursor.gotoRange(end, True)
    return cursor
