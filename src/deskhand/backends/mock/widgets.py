"""Widgets as plain objects that can be edited, and that lie as toolkits do."""

from collections.abc import Callable
from dataclasses import dataclass, field

from deskhand.model import roles
from deskhand.model.native import Draft, GapKind


@dataclass(eq=False)
class Widget:
    role: str
    name: str = ""
    value: str | None = None
    states: set[str] = field(default_factory=set)
    parts: list["Widget"] = field(default_factory=list)
    on_press: Callable[[], object] | None = None
    # What it makes of the text that it is given. With None it accepts the text, and drops it.
    takes: Callable[[str], str | None] = str
    # How many readings pass before what it was given shows.
    lateness: int = 0
    # Whether it takes accessibility calls at all, or only real input.
    takes_calls: bool = True
    # The range of a slider or spin button, and the number that the app has taken.
    limits: tuple[float, float] | None = None
    number: float | None = None
    # Of a table that is read by position.
    grid: list[list["Widget"]] | None = None
    gap: GapKind | None = None
    _due: list[tuple[int, Callable[[], object]]] = field(default_factory=list)

    def walk(self) -> list["Widget"]:
        below = [*self.parts, *(cell for row in self.grid or () for cell in row)]
        return [self, *(widget for part in below for widget in part.walk())]

    def write(self, text: str) -> None:
        def show() -> None:
            if (taken := self.takes(text)) is not None:
                self.value = taken
                if self.limits and taken.lstrip("-").replace(".", "", 1).isdecimal():
                    self.number = float(taken)

        self._when_due(show)

    def press(self) -> None:
        def act() -> None:
            if self.role in roles.TOGGLES and self.takes("pressed") is not None:
                self.states ^= {"checked"}
            if self.on_press:
                self.on_press()

        self._when_due(act)

    def node(self) -> Draft:
        due, self._due = self._due, [(left - 1, it) for left, it in self._due if left]
        for left, change in due:
            if not left:
                change()
        masked = "password" in self.states
        return Draft(
            self,
            self.role,
            self.name,
            None if masked else self.value,
            set(self.states),
            [part.node() for part in self.parts],
            omitted=len(self.grid or ()),
            length=len(self.value or "") if masked else None,
            number=self.number,
            gap=self.gap,
            native=self,
        )

    def _when_due(self, change: Callable[[], object]) -> None:
        if self.lateness:
            self._due.append((self.lateness, change))
        else:
            change()


def recycle(rows: list[Widget], texts: list[str]) -> None:
    """Have the same objects show other items, as a list does when it scrolls or loses a row."""
    del rows[len(texts) :]
    for row, text in zip(rows, texts, strict=False):
        next(it for it in row.walk() if it.role == "text" or not it.parts).name = text
