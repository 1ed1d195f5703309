"""What can be asked about the cells of a sheet, and done to them."""

from deskhand.backends.office.workbook import OfficeWorkbook
from deskhand.backends.seam.elements import Actor, Bearing, Geometry, Hit, Tables
from deskhand.backends.seam.reading import Pace, Reader, Scope
from deskhand.backends.seam.sheets import Workbook
from deskhand.backends.seam.tree import Tree
from deskhand.model.cells import Area
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Draft, Frame, Node


def _book(node: Node) -> OfficeWorkbook:
    book: OfficeWorkbook = node.native
    return book


class SheetFacts(Reader, Tables):
    async def reread(self, node: Node, scope: Scope) -> Draft | None:
        if not (book := await _book(node).again()):
            return None
        if not node.area:
            return table if (table := book.table()).key == node.key else None
        fresh = await book.cell(node.area)
        # Its name leaves its sheet out once that is the current one.
        fresh.name = node.name
        return fresh

    def pace(self, node: Node) -> Pace:
        # A call is answered only once it has been carried out.
        return Pace(quiet=0.0, patience=0.0)

    def workbook(self, node: Node) -> Workbook:
        return _book(node)


class SheetGeometry(Geometry):
    """The tree is asked only about cells on the screen. A far one may hold the app for minutes."""

    def __init__(self, native: Tree) -> None:
        self._native = native

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        table = _book(node).native
        source = self._native.of(table)
        if not node.area:
            return await source.geometry.locate(frame, table)
        if not (book := await _book(node).again()) or not book.shows(node.area):
            return None

        async def place_of(rows: range, columns: range) -> Rect | None:
            found = await source.tables.cells(table, rows, columns)
            return await source.geometry.locate(frame, found[0].frozen()) if found else None

        first = await place_of(node.area.rows[:1], node.area.columns[:1])
        pane = book.on_screen()
        shown = node.area.overlap(pane) if pane and node.area.size > 1 else None
        last = shown and await place_of(shown.rows[-1:], shown.columns[-1:])
        return (
            Rect(first.x, first.y, last.right - first.x, last.bottom - first.y)
            if first and last
            else first
        )

    async def bearing(self, frame: Frame, node: Node) -> Bearing | None:
        book = await _book(node).again()
        if not node.area or not book or book.shows(node.area) or not frame.content:
            return None
        shown = book.on_screen()
        return Bearing(frame.content, 0, node.area.rows[0] - shown.rows[0] if shown else 0)

    async def hit(self, frame: Frame, node: Node, point: Point) -> Hit:
        return Hit.OTHER if node.area and await _book(node).is_covered(node.area) else Hit.TARGET


class SheetActor(Actor):
    async def select(self, node: Node) -> bool:
        book = _book(node)
        return node.area is not None and await book.do(
            "select", node.area, focus=not book.has_focus
        )

    press = focus = select

    async def reveal(self, node: Node) -> bool:
        return node.area is not None and await _book(node).do("reveal", node.area)

    async def scroll_to_position(self, node: Node, position: float) -> bool:
        """Only to the top, or to the last row that is filled."""
        book = _book(node)
        used, shown = await book.used(None), book.on_screen()
        row = used.rows[-1] if used and position > 0 else 0
        return shown is not None and await book.do(
            "reveal", Area(range(row, row + 1), shown.columns)
        )
