"""A spreadsheet document that its app itself tells of, on screen or not."""

from collections.abc import Sequence
from typing import Protocol

from deskhand.model.cells import Area
from deskhand.model.documents import Format
from deskhand.model.native import Draft

Texts = Sequence[Sequence[str]]


class Workbook(Protocol):
    """A sheet that is not there is `not_found`. A write is one step of undo, or refused whole."""

    async def used(self, sheet: str | None) -> Area | None: ...

    async def filled(self, sheet: str) -> list[Area]:
        """Blocks that hold all the filled cells, and no empty one."""

    def on_screen(self) -> Area | None:
        """Of the largest pane, when the table was read."""

    async def read(
        self, area: Area, *, formulas: bool = False, marked: bool = False
    ) -> list[list[str]]:
        """As the app shows the cells, or with the formula of each that has one.

        `marked` is with the marks for raised and struck words.
        """

    async def cell(self, area: Area) -> Draft:
        """The node for a cell or a range."""

    async def filtered(self, area: Area) -> int:
        """How many of its rows a filter hides."""

    async def visible(self, area: Area) -> list[Area]:
        """Its blocks that are not hidden, by hand or by a filter."""

    def selected(self) -> list[Area]:
        """When the table was read. Hidden rows and columns split a selection."""

    async def named(self, name: str) -> Area: ...

    async def remarks(self, sheet: str) -> list[tuple[int, int, str, str]]:
        """The row, column, kind and text of each comment, and of each shape that has words."""

    async def has_list(self, area: Area) -> bool:
        """Whether it offers a list of valid values."""

    async def write(self, area: Area, texts: Texts) -> bool:
        """As if each were typed, with nothing corrected. A leading ' marks text."""

    async def fill_down(self, area: Area, formula: str) -> bool: ...

    async def entered(self, area: Area) -> list[list[str]]:
        """What the cells hold: a formula, a plain number, or text behind a '."""

    async def format(self, area: Area | None) -> Format:
        """With no area, of the selection."""
