"""A document as one string, made of parts that each are a text of the app's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from deskhand.backends.office.helper import common, writing
from deskhand.backends.office.helper.common import RefusalError, Remote, each, reporting
from deskhand.backends.office.helper.windows import Window
from deskhand.model import utf16

# A cursor's move takes a 16-bit number.
_LONGEST_MOVE = 30_000
Span = Sequence[int]


class Part(NamedTuple):
    start: int
    end: int
    text: Remote
    kind: str | None
    page: int | None
    # What it hangs on: a note, a shape, a field or a page style.
    anchor: Remote
    # Of a cell of a table that is a shape.
    column: int | None = None


class Text:
    def __init__(self, window: Window) -> None:
        self.window, self.controller, self.document = window, window.controller, window.document
        self.parts: list[Part] = []
        self._strings: list[str] = []
        self.gather()
        self.string = "\n".join(self._strings)

    def gather(self) -> None:
        raise NotImplementedError

    def table(self, name: str, placed: bool) -> dict[str, Any] | None:
        """The places and texts of its cells, and if `placed` their spans."""
        return None

    def let_go(self) -> None:
        """Of the app's ranges. It moves each one at every edit, for as long as it is held."""

    def add(
        self, text: Remote, string: str, kind: str | None, anchor: Remote, page: int | None = None
    ) -> None:
        start = self.parts[-1].end + 1 if self.parts else 0
        self.parts.append(Part(start, start + len(string), text, kind, page, anchor))
        self._strings.append(string)

    def add_shape(self, shape: Remote, kind: str | None, page: int | None = None) -> None:
        for text, column in texts_in(shape):
            # A slide's empty shapes and cells can be filled.
            is_own = text is shape or shape.ShapeType.endswith("TableShape")
            if (string := text.String) or (page and is_own):
                self.add(text, string, kind, shape, page)
                self.parts[-1] = self.parts[-1]._replace(column=column)

    def describe(self) -> dict[str, Any]:
        return {
            "text": self.shown(),
            "parts": [(it.start, it.end, it.kind, it.page, it.column) for it in self.parts],
            "read_only": self.document.isReadonly(),
            "modified": self.document.isModified(),
            "deleted": self.deleted(),
        }

    def deleted(self) -> list[Span]:
        """What is struck out as a tracked change, and is still in `string`."""
        return []

    def has_fields(self, spans: list[Span]) -> bool:
        return False

    def generated(self, spans: list[Span]) -> Sequence[tuple[Span, str]]:
        return []

    def shown(self) -> str:
        """As long as `string`."""
        return self.string

    def take_focus(self) -> bool:
        self.window.frame.ComponentWindow.setFocus()
        return True

    def part_of(self, span: Span) -> Part:
        for part in self.parts:
            if part.start <= span[0] and span[1] <= part.end:
                return part
        message = "it starts in one part of the document and ends in another"
        raise RefusalError("usage", message, "name a shorter stretch")

    def range_of(self, span: Span) -> Remote:
        """In a shape or a comment, where a cursor moves by UTF-16 units."""
        part, wanted = self.part_of(span), self.string[span[0] : span[1]]
        if part.start == part.end:
            return part.text
        cursor = part.text.createTextCursor()
        cursor.gotoStart(False)
        for passed, expands in ((self.string[part.start : span[0]], False), (wanted, True)):
            units = utf16.units(passed)
            for done in range(0, units, _LONGEST_MOVE):
                cursor.goRight(min(units - done, _LONGEST_MOVE), expands)
        if cursor.String != wanted:
            raise made_by_app()
        return cursor

    def replace(self, changes: list[tuple[Span, str]]) -> bool:
        common.check_editable(self.document)
        ranges = [self.range_of(span) for span, _ in reporting(changes)]
        self.check_writable(ranges, [new for _, new in changes])
        with common.one_undo_step(self.document, "Replace"):
            for stretch, (span, new) in reporting(zip(ranges[::-1], changes[::-1])):
                self.write(stretch, span, new)
        self.document.setModified(True)
        for part in {it.start: it for it in (self.part_of(span) for span, _ in changes)}.values():
            # The accessibility tree keeps a shape's old text until it is shown anew.
            if (part.page or part.kind == "shape") and getattr(part.anchor, "Visible", False):
                part.anchor.Visible = False
                part.anchor.Visible = True
        return True

    def check_writable(self, ranges: list[Remote], texts: list[str]) -> None:
        for stretch, new in reporting(zip(ranges, texts)):
            if new and stretch is not None and len(old := stretch.String) > 1 and old.isdigit():
                if stretch.getPropertyState("CharEscapement").value == "AMBIGUOUS_VALUE":
                    message = "a part of that figure is raised or lowered; nothing was changed"
                    raise RefusalError("usage", message, "spell both as `text` does, as in 2^10")

    def write(self, stretch: Remote, span: Span, new: str) -> None:
        writing.put(stretch, new, self.is_glued(span))

    def is_glued(self, span: Span) -> bool:
        """Whether it begins or ends inside a word, where its neighbour may have another format."""
        return bool(
            (self.string[span[0] - 1 : span[0]] + self.string[span[1] : span[1] + 1]).strip()
        )


def with_change(old: str, start: int, span: Span, new: str) -> str:
    """Of a text that can be set only as a whole, and begins at `start` of the string."""
    return old[: span[0] - start] + new + old[span[1] - start :]


def made_by_app() -> RefusalError:
    message = "that text is in a field such as a date or in a hidden section, or follows a field"
    return RefusalError("read_only", message, "name other words, or use the app's own dialog")


def texts_in(shape: Remote) -> Iterator[tuple[Remote, int | None]]:
    """Each with its column, if it is a cell."""
    kind = shape.ShapeType
    if kind.endswith("GroupShape"):
        for inner in each(shape):
            yield from texts_in(inner)
    elif kind.endswith("TableShape"):
        table = shape.Model
        for row in reporting(range(table.RowCount)):
            cells = (table.getCellByPosition(it, row) for it in range(table.ColumnCount))
            yield from ((it, column) for column, it in enumerate(cells) if not it.isMerged())
    elif hasattr(shape, "createTextCursor"):
        yield shape, None
