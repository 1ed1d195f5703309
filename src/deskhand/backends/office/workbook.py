"""A Calc document as one reading of its window found it."""

from typing import Any

from deskhand.backends.office.link import Link
from deskhand.backends.seam.sheets import Texts
from deskhand.model.cells import Area, cell_name
from deskhand.model.documents import Format
from deskhand.model.elements import Sheet
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Draft, Frame, Node

SOURCE = "office"
_MOST_NAMED = 8


async def view_of(link: Link, frame: Frame) -> dict[str, Any] | None:
    view: dict[str, Any] | None = await link.ask("view", book=(frame.id, frame.title))
    return view


class OfficeWorkbook:
    """It is what the nodes of its sheet keep in `native`."""

    def __init__(self, link: Link, frame: Frame, native: Node, view: dict[str, Any]) -> None:
        # The accessibility tree's own table, which alone knows where cells are on the screen.
        self.native = native
        self.has_focus = True
        self.is_editing = False
        self._link, self._frame, self._view = link, frame, view
        self.sheet: str = view["sheet"]

    async def again(self) -> "OfficeWorkbook | None":
        if not (view := await view_of(self._link, self._frame)):
            return None
        fresh = OfficeWorkbook(self._link, self._frame, self.native, view)
        fresh.has_focus = self.has_focus
        return fresh

    def table(self) -> Draft:
        view = self._view
        texts = {(row, column): text for row, column, text in view["cells"]}
        active = tuple(view["active"])
        if active not in texts and self.shows(self._area([*active, *active])):
            texts[active] = ""
        names = [self._area(it).name for it in view["selected"]]
        selected = " ".join(names if len(names) <= _MOST_NAMED else [*names[:2], "…", names[-1]])
        used = view["used"] and self._area(view["used"]).name
        return Draft(
            (SOURCE, self._frame.key, self.sheet),
            "table",
            self._name,
            parts=[self._draft(self._area([*at, *at]), texts[at]) for at in sorted(texts)],
            bounds=self.native.bounds,
            sheet=Sheet(used, selected or cell_name(*active), tuple(view["names"])),
            gap="sheet",
            source=SOURCE,
            native=self,
        )

    def shows(self, area: Area) -> bool:
        """Whether its first cell is on the screen."""
        row, column = area.rows[0], area.columns[0]
        return area.sheet in (None, self.sheet) and any(
            top <= row <= bottom and left <= column <= right
            for top, left, bottom, right in self._view["panes"]
        )

    def on_screen(self) -> Area | None:
        return max(map(self._area, self._view["panes"]), key=lambda it: it.size, default=None)

    def selected(self) -> list[Area]:
        return list(map(self._area, self._view["selected"] or [self._view["active"] * 2]))

    async def used(self, sheet: str | None) -> Area | None:
        corners = await self._link.ask("used", book=self._book, sheet=sheet or self.sheet)
        return self._area(corners, sheet) if corners else None

    async def filled(self, sheet: str) -> list[Area]:
        found = await self._link.ask("filled", book=self._book, sheet=sheet)
        return [self._area(it, sheet) for it in found or ()]

    async def read(
        self, area: Area, *, formulas: bool = False, marked: bool = False
    ) -> list[list[str]]:
        return list(await self._ask("read", area, formulas=formulas, marked=marked))

    async def entered(self, area: Area) -> list[list[str]]:
        return list(await self._ask("entered", area))

    async def cell(self, area: Area) -> Draft:
        told = await self._ask("cell", area)
        draft = self._draft(area := area._replace(sheet=told["sheet"]), told["text"])
        # Only here, since a selection would otherwise fill a diff with its cells.
        draft.states |= {"selected"} if self._is_selected(area) else set()
        return draft

    async def filtered(self, area: Area) -> int:
        return int(await self._ask("filtered", area))

    async def visible(self, area: Area) -> list[Area]:
        return [self._area(it, area.sheet) for it in await self._ask("visible", area)]

    async def named(self, name: str) -> Area:
        told = await self._answer("named", book=self._book, name=name)
        return self._area(told["area"], told["sheet"])

    async def remarks(self, sheet: str) -> list[tuple[int, int, str, str]]:
        return list(await self._answer("remarks", book=self._book, sheet=sheet))

    async def is_covered(self, area: Area) -> bool:
        return bool(await self._ask("is_covered", area))

    async def has_list(self, area: Area) -> bool:
        return bool(await self._ask("has_list", area))

    async def format(self, area: Area | None) -> Format:
        return Format(**await self._ask("format", area))

    async def write(self, area: Area, texts: Texts) -> bool:
        return await self.do("write", area, texts=texts)

    async def fill_down(self, area: Area, formula: str) -> bool:
        return await self.do("fill_down", area, formula=formula)

    async def do(self, operation: str, area: Area, **arguments: object) -> bool:
        if self.is_editing:
            message = "a cell is being edited, and what is typed there has not been entered"
            raise DeskhandError(
                "covered", message, "deskhand press enter, or deskhand press escape"
            )
        return bool(await self._link.do(operation, **self._naming(area), **arguments))

    async def _ask(self, question: str, area: Area | None, **arguments: object) -> Any:
        return await self._answer(question, **self._naming(area), **arguments)

    async def _answer(self, question: str, **arguments: object) -> Any:
        if (answer := await self._link.ask(question, **arguments)) is None:
            raise DeskhandError("window_gone", "the spreadsheet has closed", "deskhand windows")
        return answer

    @property
    def _name(self) -> str:
        """The tree's table has a word before the sheet's name, and misses a change of that."""
        told = self.native.name
        return told if told.endswith(self.sheet) else f"{told.partition(' ')[0]} {self.sheet}"

    @property
    def _book(self) -> tuple[int, str]:
        return self._frame.id, self._frame.title

    def _naming(self, area: Area | None) -> dict[str, object]:
        sheet = (area and area.sheet) or self.sheet
        return {"book": self._book, "sheet": sheet, "area": area and area.corners}

    def _area(self, corners: list[int], sheet: str | None = None) -> Area:
        top, left, bottom, right = corners
        return Area.between(top, left, bottom, right, sheet or self.sheet)

    def _draft(self, area: Area, text: str) -> Draft:
        is_here, is_one = area.sheet == self.sheet, area.size == 1
        states = set() if self.shows(area) else {"offscreen"}
        if is_here and self.has_focus and area.corners == (*self._view["active"],) * 2:
            states.add("focused")
        return Draft(
            (SOURCE, self._frame.key, area),
            "cell",
            area.name if is_here else f"{area.sheet}.{area.name}",
            text if is_one else "",
            states,
            position=area.corners[:2] if is_one else None,
            area=area,
            source=SOURCE,
            native=self,
        )

    def _is_selected(self, area: Area) -> bool:
        chosen = self.selected() if self._view["selected"] else ()
        return area.sheet == self.sheet and any(area.overlap(it) == area for it in chosen)
