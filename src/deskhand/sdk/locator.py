"""A way to find an element, which is followed afresh for each thing that is done with it."""

import csv
import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar, Unpack

import msgspec

from deskhand.commands.look import Elements
from deskhand.commands.read import Text
from deskhand.commands.tables import Rows
from deskhand.model.documents import Format, Match
from deskhand.model.elements import Outcome, Screenshot
from deskhand.model.geometry import Rect
from deskhand.model.quoting import literal
from deskhand.sdk.errors import NotFound
from deskhand.sdk.modes import Acting, AnyPath, Duration, Line, Mode, Part, Waiting, either

Reading = TypeVar("Reading", Text, Rows, Elements)
# From an element's corner, in pixels or in percent: (120, 80) or ("50%", "25%").
Position = tuple[int | str, int | str]


def _chord(modifiers: Sequence[str]) -> str | None:
    return (modifiers if isinstance(modifiers, str) else "+".join(modifiers)) or None


class Container(Part[Mode]):
    """What elements can be looked for in."""

    _prefix = ""
    _target: str | None = None

    def locator(self, selector: str) -> "Locator[Mode]":
        """By a ref or a selector, as `deskhand help selectors` explains."""
        return Locator(self._line, self._scope, self._prefix + selector)

    def get_by_role(self, role: str, *, name: str | None = None) -> "Locator[Mode]":
        """The name is taken literally, whatever it holds."""
        return self.locator(f"role={literal(role)}" + (f" name={literal(name)}" if name else ""))

    def get_by_label(self, name: str) -> "Locator[Mode]":
        """By its whole name, taken literally."""
        return self.locator(f"name={literal(name)}")

    def get_by_text(self, part: str) -> "Locator[Mode]":
        """By a part of its name, taken literally."""
        return self.locator(f"name~={literal(part)}")

    @either
    async def select_text(
        self,
        text: str | None = None,
        *,
        nth: int | None = None,
        to: str | None = None,
        lines: str | None = None,
        caret: Literal["before", "after"] | None = None,
        **options: Unpack[Acting],
    ) -> Outcome:
        """Select a phrase, or lines such as "5-20". With `caret`, only put the caret beside it."""
        given: dict[str, Any] = {"text": text, "nth": nth, "to": to, "lines": lines}
        given |= {"before": caret == "before", "after": caret == "after"}
        return await self._ask(Outcome, "select-text", inside=self._target, **given, **options)

    @either
    async def replace(
        self,
        old: str,
        new: str,
        *,
        nth: int | None = None,
        all: bool = False,
        **options: Unpack[Acting],
    ) -> Outcome:
        """Replace a phrase literally, and keep its format."""
        given = {"old": old, "new": new, "nth": nth, "all": all}
        return await self._ask(Outcome, "replace", inside=self._target, **given, **options)

    @either
    async def text(
        self, *, lines: str | None = None, page: int | str | None = None, all: bool = False
    ) -> str:
        given = {"lines": lines, "page": None if page is None else str(page), "all": all}
        return (await self._read(Text, "text", target=self._target, **given)).text

    @either
    async def table(
        self,
        range: str | None = None,
        *,
        all: bool = False,
        tail: int | None = None,
        sheet: str | None = None,
        formulas: bool = False,
        visible: bool = False,
    ) -> list[list[str]]:
        given = {"range": range, "all": all, "tail": tail, "sheet": sheet, "formulas": formulas}
        return (await self._read(Rows, "table", target=self._target, visible=visible, **given)).rows

    @either
    async def matches(self, words: str, *, limit: int | None = None) -> list[Match]:
        """Where words stand inside long texts, documents and sheets."""
        given = {"selector": literal(words), "inside": self._target, "limit": limit}
        try:
            return (await self._read(Elements, "find", **given)).matches
        except NotFound:
            if self._target:
                await self._ask(dict, "get", what="role", target=self._target)
            return []

    @either
    async def selection(self) -> str | None:
        """The selected text, or None if the app does not tell."""
        read = await self._ask(dict, "get", what="selection", target=self._target)
        value: str | None = read["value"]
        return value

    @either
    async def format(self) -> Format:
        """Of the selection, the caret or the cell."""
        read = await self._ask(dict, "get", what="format", target=self._target)
        return Format(**read["value"])

    async def _read(self, kind: type[Reading], command: str, **given: Any) -> Reading:
        """Warns if the app has told only a part."""
        result = await self._ask(kind, command, **given)
        for note in result.notes:
            warnings.warn(note, stacklevel=1)
        return result

    async def _picture(self, path: AnyPath | None, **given: Any) -> bytes:
        file = Path((await self._ask(Screenshot, "screenshot", path=path, **given)).path)
        data = file.read_bytes()
        if path is None:
            file.unlink()
        return data


class Locator(Container[Mode]):
    """An action needs it to match exactly one element, and returns what that changed."""

    def __init__(self, line: Line, scope: Mapping[str, Any], selector: str) -> None:
        super().__init__(line, scope)
        self.selector = self._target = selector
        self._prefix = f"{selector} >> "

    def __repr__(self) -> str:
        return f"Locator({self.selector!r})"

    def nth(self, index: int) -> "Locator[Mode]":
        return Locator(self._line, self._scope, f"{self.selector} index={index}")

    @property
    def first(self) -> "Locator[Mode]":
        return self.nth(0)

    @property
    def last(self) -> "Locator[Mode]":
        return self.nth(-1)

    @either
    async def click(
        self,
        *,
        button: Literal["left", "right", "middle"] = "left",
        count: int = 1,
        modifiers: Sequence[str] = (),
        position: Position | None = None,
        **options: Unpack[Acting],
    ) -> Outcome:
        which: dict[str, bool] = {} if button == "left" else {button: True}
        given: dict[str, Any] = {"count": count, "modifiers": _chord(modifiers), **which, **options}
        return await self._act_at("click", position, **given)

    @either
    async def dblclick(
        self, *, position: Position | None = None, **options: Unpack[Acting]
    ) -> Outcome:
        return await self._act_at("double-click", position, **options)

    @either
    async def hover(
        self, *, position: Position | None = None, **options: Unpack[Acting]
    ) -> Outcome:
        return await self._act_at("hover", position, **options)

    @either
    async def drag_along(
        self, *path: Position, modifiers: Sequence[str] = (), **options: Unpack[Acting]
    ) -> Outcome:
        """Press at the first point of this element, pass through the others, and let go."""
        points = [f"{x},{y}" for x, y in path]
        given: dict[str, Any] = dict(zip(("source", "destination"), points, strict=False))
        given |= {"then": points[2:], "on": self.selector, "modifiers": _chord(modifiers)}
        return await self._ask(Outcome, "drag", **given, **options)

    @either
    async def drag_by(
        self, right: int, down: int, *, modifiers: Sequence[str] = (), **options: Unpack[Acting]
    ) -> Outcome:
        given = {"source": self.selector, "by": f"{right},{down}", "modifiers": _chord(modifiers)}
        return await self._ask(Outcome, "drag", **given, **options)

    @either
    async def drag_to(
        self,
        destination: "Locator[Mode]",
        *,
        modifiers: Sequence[str] = (),
        **options: Unpack[Acting],
    ) -> Outcome:
        """For a destination in another window, make its locator from a ref."""
        ends = {"source": self.selector, "destination": destination.selector}
        return await self._ask(Outcome, "drag", **ends, modifiers=_chord(modifiers), **options)

    @either
    async def fill(
        self, text: str | None = None, *, secret: str | None = None, **options: Unpack[Acting]
    ) -> Outcome:
        """Replace the value. `secret="PW"` takes it from $DESKHAND_SECRET_PW, and masks it."""
        return await self._act("fill", text=text, secret=secret, **options)

    @either
    async def clear(self, **options: Unpack[Acting]) -> Outcome:
        return await self._act("clear", **options)

    @either
    async def type(
        self,
        text: str | None = None,
        *,
        secret: str | None = None,
        submit: bool = False,
        delay: Duration | None = None,
        **options: Unpack[Acting],
    ) -> Outcome:
        """Type with real keys. What is there stays."""
        given = {"text": text, "secret": secret, "submit": submit, "delay": delay}
        return await self._ask(Outcome, "type", into=self.selector, **given, **options)

    @either
    async def press(self, *chords: str, **options: Unpack[Acting]) -> Outcome:
        """Focus it, and press keys."""
        shared = {
            name: it
            for name, it in options.items()
            if not name.startswith(("expect", "screenshot"))
        }
        async with self._line.together():
            window = (await self._act("focus", **shared)).window.ref
            return await self._ask(Outcome, "press", chords=chords, window=window, **options)

    @either
    async def focus(self, **options: Unpack[Acting]) -> Outcome:
        return await self._act("focus", **options)

    @either
    async def check(self, **options: Unpack[Acting]) -> Outcome:
        return await self._act("check", **options)

    @either
    async def uncheck(self, **options: Unpack[Acting]) -> Outcome:
        return await self._act("uncheck", **options)

    @either
    async def select_option(self, option: str, *more: str, **options: Unpack[Acting]) -> Outcome:
        return await self._act("select", option=[option, *more], **options)

    @either
    async def expand(self, **options: Unpack[Acting]) -> Outcome:
        return await self._act("expand", **options)

    @either
    async def collapse(self, **options: Unpack[Acting]) -> Outcome:
        return await self._act("collapse", **options)

    @either
    async def actions(self) -> list[str]:
        """The names of the element's own actions."""
        names: list[str] = await self._get("actions")
        return names

    @either
    async def perform(self, action: str, **options: Unpack[Acting]) -> Outcome:
        return await self._act("perform", action=action, **options)

    @either
    async def scroll_into_view(self, **options: Unpack[Acting]) -> Outcome:
        return await self._act("scroll-to", **options)

    @either
    async def wait_for(self, *, gone: bool = False, **options: Unpack[Waiting]) -> None:
        """Wait until it is visible, or is not."""
        await self._ask(dict, "expect", target=self.selector, negate=gone, **options)

    @either
    async def count(self) -> int:
        return await self._count()

    @either
    async def all(self) -> list["Locator[Mode]"]:
        return [self.nth(index) for index in range(await self._count())]

    @either
    async def value(self) -> str | None:
        value: str | None = await self._get("value")
        return value

    @either
    async def bounds(self) -> Rect | None:
        bounds: Rect | None = msgspec.convert(await self._get("bounds"), Rect | None)
        return bounds

    @either
    async def formula(self) -> str | None:
        formula: str | None = await self._get("formula")
        return formula

    @either
    async def fill_cells(
        self, rows: Iterable[Iterable[object]], *, hidden: bool = False, **options: Unpack[Acting]
    ) -> Outcome:
        """Write a block from this cell on. "=A1" is a formula, and "'007" is text."""
        block = io.StringIO()
        csv.writer(block, delimiter="\t", quoting=csv.QUOTE_ALL).writerows(rows)
        return await self._act("fill-cells", text=block.getvalue(), hidden=hidden, **options)

    @either
    async def is_visible(self) -> bool:
        return await self._is("visible")

    @either
    async def is_enabled(self) -> bool:
        return await self._is("enabled")

    @either
    async def is_checked(self) -> bool:
        return await self._is("checked")

    @either
    async def screenshot(self, path: AnyPath | None = None, *, zoom: int = 1) -> bytes:
        return await self._picture(path, of=self.selector, zoom=zoom)

    async def _act(self, command: str, **given: Any) -> Outcome:
        __tracebackhide__ = True
        return await self._ask(Outcome, command, target=self.selector, **given)

    async def _act_at(self, command: str, position: Position | None, **given: Any) -> Outcome:
        __tracebackhide__ = True
        if position is None:
            return await self._act(command, **given)
        x, y = position
        return await self._ask(Outcome, command, target=f"{x},{y}", on=self.selector, **given)

    async def _count(self) -> int:
        found = await self._read(Elements, "find", selector=self.selector, exact=True, count=True)
        return found.count

    async def _get(self, what: str) -> Any:
        return (await self._ask(dict, "get", what=what, target=self.selector))["value"]

    async def _is(self, state: str) -> bool:
        return (await self._ask(dict, "is", state=state, target=self.selector))["value"] is True
