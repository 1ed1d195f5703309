"""From a stretch of a Writer document's string to the app's own range, by way of its search."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable

from deskhand.backends.office.helper import texts
from deskhand.backends.office.helper.common import RefusalError, Remote, reporting
from deskhand.backends.office.helper.texts import Part, Span, Text
from deskhand.backends.office.helper.writer_fields import Fields

_ANCHOR_SIZES = (60, 12, 1)
_MOST_TRIED = 300


class Hits:
    """All that the app finds for a phrase. Those outside the main text come first."""

    def __init__(self, search: Search, phrase: str) -> None:
        document, main = search.text.document, search.text.parts[0]
        self.descriptor = descriptor = document.createReplaceDescriptor()
        descriptor.SearchString, descriptor.SearchCaseSensitive = phrase, True
        self.found = document.findAll(descriptor)
        self.count = self.found.Count if self.found else 0
        matches = re.compile(re.escape(phrase)).finditer(search.text.string, 0, main.end)
        self.starts = [it.start() for it in matches]
        self.first = self.count - len(self.starts)
        # They fall out of step where a field holds the phrase, which the search passes over.
        self.are_in_step = (
            bool(self.starts)
            and self.first >= 0
            and search.offset_in(main, self.found.getByIndex(self.first).Start) == self.starts[0]
        )


class Search:
    def __init__(
        self, text: Text, offset_in: Callable[[Part, Remote], int | None], fields: Fields
    ) -> None:
        self.text, self.offset_in, self._fields = text, offset_in, fields
        self._hits: dict[str, Hits] = {}

    def hits(self, phrase: str) -> Hits:
        if phrase not in self._hits:
            self._hits[phrase] = Hits(self, phrase)
        return self._hits[phrase]

    def ends(self, span: Span) -> tuple[Remote, Remote]:
        """Ranges that start and end as it does. The search finds nothing across a field."""
        start, end = span
        lines = self.text.string[start:end].split("\n")
        if not lines[0] or not lines[-1]:
            message = "in Writer, a stretch must start and end with a character"
            raise RefusalError("usage", message, "leave out the empty line")
        if len(lines) == 1 and (whole := self._found_at(start, end)) is not None:
            return whole, whole
        heads = (self._found_at(start, start + min(it, len(lines[0]))) for it in _ANCHOR_SIZES)
        tails = (self._found_at(end - min(it, len(lines[-1])), end) for it in _ANCHOR_SIZES)
        first, last = (next((it for it in side if it is not None), None) for side in (heads, tails))
        # What is found inside an input field is no end from which that can be replaced.
        if first is None or first.TextField is not None:
            first = self._fields.starting(span) or first
        if last is None or last.TextField is not None:
            last = self._fields.ending(span) or last
        if first is None or last is None:
            raise texts.made_by_app()
        return first, last

    def _found_at(self, start: int, end: int) -> Remote:
        part, hits = self.text.part_of((start, end)), self.hits(self.text.string[start:end])
        order = bisect_left(hits.starts, start)
        if hits.are_in_step and hits.starts[order : order + 1] == [start]:
            return hits.found.getByIndex(hits.first + order)
        guess = 0 if part.kind else hits.first + order
        likeliest = sorted(range(hits.count), key=lambda it: abs(it - guess))[:_MOST_TRIED]
        found = (hits.found.getByIndex(index) for index in reporting(likeliest))
        return next((it for it in found if self.offset_in(part, it.Start) == start), None)
