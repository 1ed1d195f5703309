"""A Writer document: its main text with its tables, and then all that lies outside that."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from deskhand.backends.office.helper import (
    common,
    formats,
    marks,
    writer_anchors,
    writer_controls,
    writer_fields,
    writer_hidden,
    writer_numbers,
    writer_offsets,
    writer_tables,
    writing,
)
from deskhand.backends.office.helper.common import RefusalError, Remote, UnoError, each, reporting
from deskhand.backends.office.helper.texts import (
    Part,
    Span,
    Text,
    made_by_app,
    with_change,
)
from deskhand.backends.office.helper.writer_search import Search

# These belong to the editor of shapes, which Writer's search and cursor do not enter.
_UNSEARCHED = ("comment", "shape")
_MARGINS = ("header", "footer")
_LOOKS = (
    *("CharWeight", "CharPosture", "CharUnderline", "CharOverline", "CharStrikeout"),
    *("CharColor", "CharBackColor", "CharFontName", "CharHeight", "CharEscapement", "ParaAdjust"),
)
_MANY, _MOST_JOINED = 20, 2000


class Writer(Text):
    def gather(self) -> None:
        window = self.window
        self.let_go()
        self.add(main := window.kept("Text"), writer_offsets.string_of(main), None, None)
        self._tables = [it for it in window.members("TextTables") if it.CellNames]
        # The tables that `shown` leaves with a line for each cell.
        self._uneven: list[Remote] = []
        for kind in ("footnote", "endnote"):
            for note in reporting(window.members(f"{kind.title()}s")):
                self.add(note, note.String, kind, note)
        for frame in reporting(window.members("TextFrames")):
            self.add(frame, writer_offsets.string_of(frame), "frame", frame)
        for shape in each(window.kept("DrawPage")):
            if getattr(shape, "TextBox", False):
                # As from a .docx file. Its text is that of a frame which no list has.
                self.add(shape.Text, writer_offsets.string_of(shape.Text), "frame", shape)
            elif shape.ShapeType != "FrameShape":
                self.add_shape(shape, "shape")
        for field in reporting(window.kept("TextFields")):
            if field.supportsService("com.sun.star.text.textfield.Annotation"):
                self.add(None, field.Content, "comment", field)
        styles = window.members(
            "pages", lambda: self.document.StyleFamilies.getByName("PageStyles")
        )
        for style in styles:
            for kind, text in _margins(style) if style.isInUse() else ():
                self.add(text, writer_offsets.string_of(text), kind, style)

    def let_go(self) -> None:
        self._cells: dict[str, list[str]] = {}
        self._fields = writer_fields.Fields(self, lambda it: next(self._offsets([it])))
        self._search = Search(self, self._offset_in, self._fields)
        # By where a stretch starts, the input field that it lies in.
        self._inputs: dict[int, writer_fields.Field] = {}

    def shown(self) -> str:
        """With a tab between the cells of a row."""
        string = f"\n{self.string}\n"
        for table in reporting(self._tables):
            if rows := writer_offsets.rows_of(table):
                old, new = ("\n".join(it.join(row) for row in rows) for it in "\n\t")
                string = string.replace(f"\n{old}\n", f"\n{new}\n", 1)
            else:
                self._uneven.append(table)
        return string[1:-1]

    def generated(self, spans: list[Span]) -> Sequence[tuple[Span, str]]:
        labels = writer_numbers.of_paragraphs(self.controller, self.parts[0], self.string)
        margins = (it for it in self.parts if it.kind in _MARGINS)
        pages = [(span, "#") for it in margins for span in writer_numbers.of_pages(it)]
        numbers = (((at, at), f"{label} ") for at, label in labels)
        hidden = writer_hidden.marks(self, self._offsets)
        ends = [end for it in spans if it[1] <= self.parts[0].end for end in it] or [0]
        styled = marks.in_writer(self, self._offsets, (min(ends), max(ends)))
        tabs = writer_tables.tabs_in(self, self._uneven)
        return sorted([*numbers, *hidden, *pages, *styled, *tabs], key=lambda it: it[0])

    def has_fields(self, spans: list[Span]) -> bool:
        return any(self._fields.awaits_words(it) for it in spans if self._is_searched(it))

    def range_of(self, span: Span) -> Remote:
        if not self._is_searched(span):
            return None if self.part_of(span).kind == "comment" else super().range_of(span)
        try:
            first, last = self._search.ends(span)
        except RefusalError:
            if not (field := self._fields.input_around(span)):
                raise
            self._inputs[span[0]] = field
            return field.field.Anchor
        if first is last:
            return first
        try:
            cursor = first.Text.createTextCursorByRange(first.Start)
            cursor.gotoRange(last.End, True)
        except UnoError:
            message = "that stretch crosses the edge of a table's cell"
            raise RefusalError("usage", message, "name a shorter stretch") from None
        return cursor

    def selection(self) -> Span | None:
        chosen = self.controller.Selection
        if chosen is None or not chosen.supportsService("com.sun.star.text.TextRanges"):
            return None
        stretch = chosen.getByIndex(0)
        if chosen.Count > 1 or not (found := self._place_of(stretch.Start)):
            return None
        part, start = found
        end = self._offset_in(part, stretch.End) if stretch.String else start
        return None if end is None else (start, end)

    def deleted(self) -> list[Span]:
        changes = (it for it in each(self.window.kept("Redlines")) if it.RedlineType == "Delete")
        offsets = self._offsets(end for it in changes for end in (it.RedlineStart, it.RedlineEnd))
        return [(start, end) for start, end in zip(offsets, offsets) if start is not None and end]

    def paragraph(self) -> Span | None:
        """The one that the caret is in."""
        if not (caret := self.selection()):
            return None
        point = self.controller.ViewCursor.Start
        before, behind = (point.Text.createTextCursorByRange(point) for _ in "ab")
        before.gotoStartOfParagraph(True)
        behind.gotoEndOfParagraph(True)
        return caret[0] - len(before.String), caret[0] + len(behind.String)

    def table(self, name: str, placed: bool) -> dict[str, Any] | None:
        if not (tables := self.window.kept("TextTables")).hasByName(name):
            return None
        table = tables.getByName(name)
        found = placed and self._place_of(table.getCellByName(table.CellNames[0]).Start)
        texts = self._cells.get(name) or writer_offsets.texts_of(table, self.string)
        spans = writer_offsets.spans_of(texts, self.string, found[1]) if found else []
        return {"places": writer_tables.places(table), "texts": texts, "spans": spans}

    def enter_cell(self, table: str, row: int, column: int) -> bool:
        found = self.window.kept("TextTables").getByName(table)
        name = found.CellNames[writer_tables.places(found).index((row, column))]
        return bool(self.controller.select(found.getCellByName(name).Start))

    def select(self, span: Span, caret: str | None) -> bool:
        if not self._is_searched(span):
            return False
        if not caret:
            return bool(self.controller.select(self.range_of(span)))
        first, last = self._search.ends(span)
        return bool(self.controller.select(first.Start if caret == "before" else last.End))

    def reveal(self, span: Span) -> bool:
        return bool(self.controller.select(_point_of(self.part_of(span)).Start))

    def replace(self, changes: list[tuple[Span, str]]) -> bool:
        """Very many that are alike are left to the app."""
        searched = [it for it in changes if self._is_searched(it[0])]
        pairs = {(self.string[start:end], new) for (start, end), new in searched}
        if len(searched) < _MANY or len(pairs) > 1 or self._has_protection():
            return super().replace(changes)
        old, new = pairs.pop()
        if "\n" in old + new or (hits := self._search.hits(old)).count != len(searched):
            return super().replace(changes)
        common.check_editable(self.document)
        descriptor, hits.found = hits.descriptor, None
        descriptor.ReplaceString = new
        others = [it for it in changes if not self._is_searched(it[0])]
        # It is a step of its own, and takes thirty times as long inside another.
        is_joined = others and len(searched) < _MOST_JOINED
        step = common.one_undo_step(self.document, "Replace")
        with step if is_joined else contextlib.nullcontext():
            if others:
                super().replace(others)
            self.document.replaceAll(descriptor)
        return True

    def check_writable(self, ranges: list[Remote], texts: list[str]) -> None:
        super().check_writable(ranges, texts)
        for stretch, new in reporting(zip(ranges, texts)):
            if writer_fields.is_overwritten(stretch, new):
                raise made_by_app()
            if writer_fields.loses_input(stretch, new):
                message = (
                    "an input field is in that text, and would go with it; nothing was changed"
                )
                raise RefusalError(
                    "unsupported", message, "replace the field's words by themselves"
                )
            if (control := writer_controls.around(stretch)) is not None:
                writer_controls.check(control, stretch.String, new)
            section = getattr(stretch, "TextSection", None)
            while section is not None and not section.IsProtected:
                section = section.ParentSection
            cell, frame = getattr(stretch, "Cell", None), getattr(stretch, "TextFrame", None)
            if section or (cell and cell.IsProtected) or (frame and frame.ContentProtected):
                where = f"the section {section.Name}" if section else "a cell or frame"
                message = f"the text is in {where}, which is protected; nothing was changed"
                raise RefusalError("read_only", message, "name another occurrence with --nth")
            if what := writer_anchors.lost_with(stretch):
                message = (
                    f"{what} is anchored in that text, and would go with it; nothing was changed"
                )
                raise RefusalError("unsupported", message, "replace the words on each side of it")

    def write(self, stretch: Remote, span: Span, new: str) -> None:
        if (part := self.part_of(span)).kind == "comment":
            part.anchor.Content = with_change(part.anchor.Content, part.start, span, new)
            return
        if not self._is_searched(span):
            super().write(stretch, span, new)
            return
        if held := self._inputs.get(span[0]) or self._whole_input(stretch, span):
            held.field.Content = with_change(held.field.Content, held.start, span, new)
            held.field.update()
            return
        control = writer_controls.around(stretch)
        for piece, words in reversed(writer_fields.around_kept(stretch, new)):
            if piece.String != words:
                self._write_words(piece, words, self.is_glued(span))
        if control is not None:
            writer_controls.update(control)

    def _whole_input(self, stretch: Remote, span: Span) -> writer_fields.Field | None:
        return self._fields.input_around(span) if stretch.TextField is not None else None

    def _write_words(self, stretch: Remote, new: str, is_glued: bool) -> None:
        stretch, new = writer_anchors.changed_part(stretch, new)
        if pieces := writer_anchors.around_comments(stretch):
            # Their anchors would go with the text between these.
            for piece in pieces[:0:-1]:
                piece.String = ""
            stretch = pieces[0]
        # To Writer, a carriage return is a new paragraph, and a line feed a break within one.
        new = new.replace("\n", "\r")
        link = getattr(stretch, "HyperLinkURL", "")
        is_one_link = link and stretch.getPropertyState("HyperLinkURL").value == "DIRECT_VALUE"
        is_free = new and not is_one_link and not self.document.RecordChanges
        writing.put(stretch, new, bool(is_free and (is_glued or _would_leave_mark(stretch))))
        if is_one_link and new and not stretch.HyperLinkURL:
            # What replaces the end of a link lands outside it.
            stretch.HyperLinkURL = link

    def is_formatted(self, span: Span) -> bool:
        """Of a comment. The app crashes if this copy of its text outlives the document."""
        for paragraph in self.part_of(span).anchor.TextRange.createEnumeration():
            for run in paragraph.createEnumeration():
                states = run.getPropertyStates(_LOOKS)
                if run.TextPortionType != "Text" or any(
                    it.value == "DIRECT_VALUE" for it in states
                ):
                    return True
        return False

    def format(self) -> dict[str, object]:
        with contextlib.suppress(UnoError):
            return formats.of(self.controller.ViewCursor, formats.OF_TEXT)
        return {}

    def page_count(self) -> int:
        return int(self.controller.PageCount)

    def pages_of(self, spans: list[Span]) -> list[int | None]:
        points = [self._point_at(span) for span in reporting(spans)]
        with self._borrowed_cursor():
            return [self._page_of(point) for point in reporting(points)]

    def on_pages(self, first: int, last: int) -> list[Span]:
        main, cursor, styles = self.parts[0], self.controller.ViewCursor, set()
        with self._borrowed_cursor():
            self.controller.select(main.text.End)
            edges = [0, main.end]
            for side, page in enumerate((first, last + 1)):
                if 1 < page <= self.page_count():
                    cursor.jumpToPage(page)
                    start, table = cursor.Start, cursor.TextTable
                    if table is not None and table.RepeatHeadline:
                        start = writer_tables.first_on_page(table, page, self._page_of)
                    if (edge := self._offset_in(main, start)) is None:
                        message = f"where page {page} starts cannot be told"
                        raise RefusalError("unsupported", message, "deskhand text --lines A-B")
                    edges[side] = edge
            for page in {first, min(first + 1, last), last}:
                cursor.jumpToPage(page)
                styles.add(cursor.PageStyleName)
            others = [
                (it.start, it.end)
                for it in reporting(self.parts[1:])
                if (it.kind in _MARGINS and it.anchor.Name in styles)
                or first <= (self._page_of(_point_of(it)) or 0) <= last
            ]
        return [edges, *others]

    def _is_searched(self, span: Span) -> bool:
        return self.part_of(span).kind not in _UNSEARCHED

    def _offsets(self, points: Iterable[Remote]) -> Iterator[int | None]:
        """Of points that are in order. To measure each from the start would take far longer."""
        main, cursor, at = self.parts[0].text, None, 0
        for point in points:
            # A change that starts at the edge of a table or section gives that, and no range.
            text = getattr(point, "Text", None)
            if text == main and cursor is not None:
                cursor.gotoRange(point, True)
                at += len(cursor.String)
                cursor.collapseToEnd()
                yield at
                continue
            found = None if text is None else self._place_of(point)
            if found and text == main:
                cursor, at = main.createTextCursorByRange(point), found[1]
            yield found and found[1]

    def _place_of(self, point: Remote) -> tuple[Part, int] | None:
        own, parts = point.Text, (it for it in self.parts if it.kind not in _UNSEARCHED)
        for part in sorted(parts, key=lambda it: it.text != own):
            if (offset := self._offset_in(part, point)) is not None:
                return part, offset
        return None

    def _offset_in(self, part: Part, point: Remote) -> int | None:
        string = self.string[part.start : part.end]
        offset = writer_offsets.offset_of(self.document, part.text, string, point, self._cells)
        return None if offset is None else part.start + offset

    def _has_protection(self) -> bool:
        document = self.document
        return (
            any(it.IsProtected for it in each(document.TextSections))
            or any(it.ContentProtected for it in each(document.TextFrames))
            or any(
                table.getCellByName(name).IsProtected
                for table in each(document.TextTables)
                for name in reporting(table.CellNames)
            )
        )

    def _point_at(self, span: Span) -> Remote:
        with contextlib.suppress(RefusalError):
            part = self.part_of((span[0], span[0]))
            return _point_of(part) if part.kind else self._search.ends(span)[0].Start
        return None

    def _page_of(self, point: Remote) -> int | None:
        with contextlib.suppress(UnoError):
            if point is not None and self.controller.select(point):
                return int(self.controller.ViewCursor.Page)
        return None

    @contextlib.contextmanager
    def _borrowed_cursor(self) -> Iterator[None]:
        """Only the user's own cursor knows of pages. Nothing is drawn until it is back."""
        controller = self.controller
        chosen, view = controller.Selection, controller.ViewData
        with common.undrawn(self.document):
            try:
                yield
            finally:
                controller.select(chosen)
        if controller.ViewData != view:
            controller.restoreViewData(view)


def _would_leave_mark(stretch: Remote) -> bool:
    return len(stretch.String) > 1 and writer_anchors.ends_at_mark(stretch)


def _point_of(part: Part) -> Remote:
    if part.kind in _MARGINS:
        return None
    return part.anchor.Anchor if part.kind in _UNSEARCHED else part.text.Start


def _margins(style: Remote) -> Iterator[tuple[str, Remote]]:
    for side in ("Header", "Footer"):
        if getattr(style, f"{side}IsOn"):
            names = [""] + ["Left"] * (not getattr(style, f"{side}IsShared"))
            for name in names + ["First"] * (not style.FirstIsShared):
                if (text := getattr(style, f"{side}Text{name}")) is not None:
                    yield side.lower(), text
