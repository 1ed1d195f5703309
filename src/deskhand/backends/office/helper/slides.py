"""A presentation or a drawing: the text of each slide's shapes, and then its notes."""

from __future__ import annotations

import contextlib
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from deskhand.backends.office.helper import formats, marks
from deskhand.backends.office.helper.common import RefusalError, Remote, UnoError, each, reporting
from deskhand.backends.office.helper.texts import Span, Text, texts_in, with_change
from deskhand.backends.office.helper.windows import Window


class Slides(Text):
    def gather(self) -> None:
        self._hidden: list[int] = []
        masters = set()
        for number, slide in enumerate(each(self.document.DrawPages), 1):
            for shape in each(slide):
                self.add_shape(shape, None, number)
            self._hidden += [] if getattr(slide, "Visible", True) else [number]
            if getattr(slide, "IsFooterVisible", False) and (footer := slide.FooterText):
                self.add(None, footer, "footer", slide, number)
            master = slide.MasterPage
            if master.Name not in masters and getattr(slide, "IsBackgroundObjectsVisible", True):
                masters.add(master.Name)
                for shape in each(master):
                    # The others only hold a place for what each slide has.
                    if not shape.ShapeType.startswith("com.sun.star.presentation."):
                        self.add_shape(shape, "master", number)
            for shape in each(slide.NotesPage) if hasattr(slide, "NotesPage") else ():
                is_box = shape.ShapeType.endswith("TextShape") and shape.String
                if is_box or shape.ShapeType.endswith("NotesShape"):
                    self.add_shape(shape, "notes", number)

    def describe(self) -> dict[str, Any]:
        page = getattr(self.controller.CurrentPage, "Number", None)
        return {**super().describe(), "page": page, "hidden_pages": self._hidden}

    def generated(self, spans: list[Span]) -> Sequence[tuple[Span, str]]:
        starts = [it.start for it in self.parts]
        wanted = {bisect_right(starts, start) - 1 for start, end in spans if start < end}
        parts = (self.parts[it] for it in reporting(sorted(wanted)))
        filled = (it for it in parts if it.text is not None)
        return sorted(mark for it in filled for mark in marks.in_shape(it, self.string))

    def page_count(self) -> int:
        return int(self.document.DrawPages.Count)

    def pages_of(self, spans: list[Span]) -> list[int | None]:
        return [self.part_of((start, start)).page for start, _ in spans]

    def on_pages(self, first: int, last: int) -> list[Span]:
        return [(it.start, it.end) for it in self.parts if it.page and first <= it.page <= last]

    def replace(self, changes: list[tuple[Span, str]]) -> bool:
        if self._shows_outline():
            message = "the outline view would put its own text back; nothing was changed"
            raise RefusalError("unsupported", message, 'deskhand menu "View > Normal"')
        # A shape that is being edited would later put its own text back. This ends the editing.
        self.window.dispatch("SelectObject")
        return super().replace(changes)

    def _shows_outline(self) -> bool:
        """The sorter has no master mode either, but has a selection."""
        with contextlib.suppress(UnoError):
            return self.controller.IsMasterPageMode is None
        return self.controller.Selection is None

    def range_of(self, span: Span) -> Remote:
        return None if self.part_of(span).kind == "footer" else super().range_of(span)

    def write(self, stretch: Remote, span: Span, new: str) -> None:
        if (part := self.part_of(span)).kind == "footer":
            part.anchor.FooterText = with_change(part.anchor.FooterText, part.start, span, new)
            return
        super().write(stretch, span, new)
        if part.start == part.end and part.anchor.ShapeType.endswith("OutlinerShape"):
            # Typed text would have had the layout's bullets.
            for paragraph in part.anchor.createEnumeration():
                paragraph.NumberingLevel = 0

    def selection(self) -> Span | None:
        return None

    def select(self, span: Span, caret: str | None) -> bool:
        return False

    def reveal(self, span: Span) -> bool:
        if (part := self.part_of(span)).kind or not part.page:
            return False
        self.controller.CurrentPage = self.document.DrawPages.getByIndex(part.page - 1)
        return True

    def format(self) -> dict[str, object]:
        chosen = self.controller.Selection
        if chosen is not None and not hasattr(chosen, "getPropertyState"):
            chosen = chosen.getByIndex(0) if chosen.Count == 1 else None
        return {} if chosen is None else formats.of(chosen, formats.OF_TEXT)


def tables_shown(window: Window) -> list[list[str]]:
    """The texts of the cells of each table on the current slide, from the back to the front."""
    shapes = each(window.controller.CurrentPage)
    tables = (it for it in shapes if it.ShapeType.endswith("TableShape"))
    return [[cell.String for cell, _ in texts_in(it)] for it in tables]
