"""The seam's parts for the widgets of the mock desktop."""

from deskhand.backends.mock.screen import MockScreen
from deskhand.backends.mock.widgets import Widget
from deskhand.backends.seam.elements import Actor, Controls, Geometry, Grid, Tables
from deskhand.model import roles
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame, Node


class MockElements(Geometry, Controls, Tables, Actor):
    def __init__(self, screen: MockScreen) -> None:
        self._screen = screen

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        return self._screen.places(frame).get(node.native)

    async def limits(self, node: Node) -> tuple[float, float] | None:
        return _widget(node).limits

    async def grid(self, table: Node) -> Grid | None:
        rows = _widget(table).grid
        return Grid(len(rows), len(rows[0])) if rows else None

    async def cells(self, table: Node, rows: range, columns: range) -> list[Draft]:
        grid, cells = _widget(table).grid or [], []
        for position in ((row, column) for row in rows if row >= 0 for column in columns):
            cells.append(cell := grid[position[0]][position[1]].node())
            cell.position = position
        return cells

    async def press(self, node: Node) -> bool:
        if taken := _widget(node).takes_calls and node.role in roles.CONTROLS:
            _widget(node).press()
        return taken

    async def set_text(self, node: Node, text: str) -> bool:
        if taken := _widget(node).takes_calls:
            _widget(node).write(text)
        return taken

    async def insert_text(self, node: Node, text: str) -> bool:
        return await self.set_text(node, (_widget(node).value or "") + text)

    async def set_number(self, node: Node, number: float) -> bool:
        return await self.set_text(node, f"{number:.15g}")

    async def focus(self, node: Node) -> bool:
        self._screen.focus(node.native)
        return True


def _widget(node: Node) -> Widget:
    widget: Widget = node.native
    return widget
