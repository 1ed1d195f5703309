"""Wraps a tree, and puts into it the sheets that LibreOffice itself tells of."""

import asyncio
import contextlib
from contextlib import AbstractContextManager
from typing import Any

from deskhand.backends.office import slide_tables
from deskhand.backends.office.cells import SheetActor, SheetFacts, SheetGeometry
from deskhand.backends.office.instances import LibreOffice
from deskhand.backends.office.workbook import SOURCE, OfficeWorkbook, view_of
from deskhand.backends.seam.reading import Scope, WindowReader
from deskhand.backends.seam.tree import Source, Tree
from deskhand.backends.seam.waiting import Wake
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Draft, Frame

_FEW_COMMENTS = 5


class OfficeTree(WindowReader):
    def __init__(self, inner: Tree, office: LibreOffice) -> None:
        self._tree, self._inner, self._office = inner, inner.windows, office
        self._last_sheet: object = None

    def as_tree(self) -> Tree:
        facts = SheetFacts()
        source = Source(facts, SheetGeometry(self._tree), tables=facts, actor=SheetActor())
        return self._tree.grafted(self, SOURCE, source)

    async def is_available(self) -> bool:
        return await self._inner.is_available()

    def follow(self, frame: Frame, wake: Wake) -> AbstractContextManager[None]:
        return self._inner.follow(frame, wake)

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        if not self._office.may_reach(frame):
            return await self._inner.read(frame, scope)
        reading = self._inner.read(frame, scope._replace(sheets=False))
        root: Draft | None
        if frame.key == self._last_sheet:
            root, view = await asyncio.gather(reading, self._early_view(frame))
        else:
            root, view = await reading, None
        drafts = list(root.walk_parts()) if root else []
        holder = next((it for it in drafts if any(part.gap == "sheet" for part in it.parts)), None)
        if (tables := slide_tables.among(drafts)) and (link := await self._office.link(frame)):
            await slide_tables.renew(link, frame, tables)
        if not holder:
            return root
        table = next(it for it in holder.parts if it.gap == "sheet")
        link = await self._office.link(frame)
        if not link or not (view := view or await view_of(link, frame)):
            return await self._inner.read(frame, scope)
        book, self._last_sheet = OfficeWorkbook(link, frame, table.frozen(), view), frame.key
        _thin_comments(holder)
        if view["selected"]:
            _mark_unedited([it for it in holder.parts if it is not table])
        book.has_focus = not any("focused" in it.states for it in drafts)
        # The formula bar has the focus for as long as a cell is being edited.
        in_bars = (it for bar in drafts if bar.role == "toolbar" for it in bar.walk_parts())
        book.is_editing = any({"multiline", "focused"} <= it.states for it in in_bars)
        holder.parts[holder.parts.index(table)] = book.table()
        return root

    async def _early_view(self, frame: Frame) -> dict[str, Any] | None:
        """It is asked for beside the tree, before it is known that the sheet is still there."""
        with contextlib.suppress(DeskhandError):
            if link := await self._office.link(frame):
                return await view_of(link, frame)
        return None


def _thin_comments(holder: Draft) -> None:
    """Each pane lists the comments, shown or not. Where there are many, `find` gives them."""
    comments = [it for it in holder.parts if it.parts and not it.selectable and not it.gap]
    if not any("focused" in it.states for comment in comments for it in comment.parts):
        firsts = {tuple(it.value for it in comment.parts): comment for comment in comments[::-1]}
        dropped = set(comments) - set(firsts.values() if len(firsts) <= _FEW_COMMENTS else ())
        holder.parts = [it for it in holder.parts if it not in dropped]


def _mark_unedited(shapes: list[Draft]) -> None:
    """While cells are selected, no shape is being edited, whatever its paragraphs claim."""
    for shape in shapes:
        for paragraph in shape.parts:
            paragraph.states.discard("focused")
            if not shape.selectable:
                # It is a comment, which does not save what a call writes until it is opened.
                paragraph.states.add("readonly")
