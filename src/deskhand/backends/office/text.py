"""The text of a Writer document or of a presentation."""

from collections.abc import Sequence
from typing import Any

from deskhand.backends.office.deletions import Deletions
from deskhand.backends.office.link import Link
from deskhand.backends.seam.documents import Body, Cells, Change, Part, Side
from deskhand.model.documents import Format, Span


class OfficeBody(Body):
    route = "office"
    undoes_as_one = True

    def __init__(
        self,
        link: Link,
        number: int,
        text: str,
        parts: list[Any],
        read_only: bool,
        deleted: list[list[int]],
        modified: bool,
        page: int | None = None,
        hidden_pages: Sequence[int] = (),
    ) -> None:
        deletions = Deletions(deleted)
        super().__init__(deletions.kept_text(text))
        self._kept, self._own = deletions.kept, deletions.own
        self.parts = [Part(self._kept(it[:2]), *it[2:]) for it in parts]
        self.is_read_only, self.is_modified = read_only, modified
        self.current_page, self.hidden_pages = page, hidden_pages
        self._link, self._number, self._has_deletions = link, number, bool(deleted)

    async def selection(self) -> Span | None:
        span = await self._ask("selection")
        return self._kept(span) if span else None

    async def select(self, span: Span, caret: Side | None = None) -> bool:
        span = self._own(span)
        return bool(await self._link.do("select", text=self._number, span=span, caret=caret))

    async def take_focus(self) -> bool:
        return bool(await self._link.do("take_focus", text=self._number))

    async def turn_to(self, span: Span) -> bool:
        return bool(await self._link.do("reveal", text=self._number, span=self._own(span)))

    async def replace(self, changes: Sequence[Change]) -> bool:
        changes = [Change(self._own(span), new) for span, new in changes]
        return bool(await self._link.do("replace", text=self._number, changes=changes))

    async def needing_keys(self, changes: Sequence[Change]) -> list[Change]:
        comments = [it.span for it in self.parts if it.kind == "comment"]
        found: list[Change] = []
        for start, end in comments:
            inside = [it for it in changes if start <= it.span.start <= end]
            if inside and await self._ask("is_formatted", span=self._own(Span(start, end))):
                found += inside
        return found

    async def has_fields(self, spans: Sequence[Span]) -> bool:
        return bool(await self._ask("has_fields", spans=list(map(self._own, spans))))

    async def generated(self, spans: Sequence[Span]) -> list[Change]:
        told = await self._ask("generated", spans=list(map(self._own, spans)))
        return [Change(self._kept(span), text) for span, text in told]

    async def format(self) -> Format:
        return Format(**await self._ask("format"))

    async def paragraph(self) -> Span | None:
        span = await self._ask("paragraph")
        return self._kept(span) if span else None

    async def table(self, name: str) -> Cells | None:
        if not (told := await self._ask("table", name=name, placed=self._has_deletions)):
            return None
        cells = dict(zip(map(tuple, told["places"]), told["texts"], strict=True))
        for place, (start, end) in self._spans_in(told).items():
            if end - start != len(cells[place]):
                cells[place] = self.text[start:end]
        return cells

    async def cell_spans(self, name: str) -> dict[tuple[int, int], Span]:
        told = await self._ask("table", name=name, placed=True)
        return self._spans_in(told) if told else {}

    def _spans_in(self, table: dict[str, Any]) -> dict[tuple[int, int], Span]:
        placed = zip(table["places"], table["spans"], strict=False)
        return {(row, column): self._kept(span) for (row, column), span in placed}

    async def enter_cell(self, table: str, row: int, column: int) -> bool:
        where = {"table": table, "row": row, "column": column}
        return bool(await self._link.do("enter_cell", text=self._number, **where))

    async def page_count(self) -> int:
        return int(await self._ask("page_count"))

    async def pages_of(self, spans: Sequence[Span]) -> list[int | None]:
        return list(await self._ask("pages_of", spans=list(map(self._own, spans))))

    async def on_pages(self, pages: range) -> list[Span]:
        return list(map(self._kept, await self._ask("on_pages", first=pages[0], last=pages[-1])))

    async def _ask(self, question: str, **arguments: object) -> Any:
        return await self._link.ask(question, text=self._number, **arguments)
