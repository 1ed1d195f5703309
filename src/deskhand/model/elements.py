"""What callers are told about a desktop."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from deskhand.model.documents import Caret, Line
from deskhand.model.geometry import Point, Rect

Route = Literal["api", "pointer", "keys", "devtools", "office"]
Inference = Literal["tooltip", "icon", "beside", "placeholder"]


class Sheet(Struct, frozen=True):
    """Of the table that shows a spreadsheet."""

    # The range that holds all that is filled in.
    used: str | None
    selected: str
    # All the sheets of the document.
    names: tuple[str, ...]


class Element(Struct):
    """One thing in a window."""

    ref: str
    role: str
    name: str
    value: str | None = None
    states: list[str] = []
    bounds: Rect | None = None
    id: str | None = None
    depth: int = 0
    parent: str | None = None
    source: str = "native"
    # Children that are scrolled away or cut.
    more: int = 0
    # The whole length of a value that was too long to be read in passing.
    length: int | None = None
    sheet: Sheet | UnsetType = UNSET
    # Where its name was taken from, if the app gave it none.
    inferred: Inference | UnsetType = UNSET
    # How many steps further in than others it stands, in a tree that lists its rows side by side.
    level: int | UnsetType = UNSET


class Window(Struct):
    """A top-level window. Its bounds include its frame."""

    ref: str
    id: int
    title: str
    app: str
    pid: int | None
    bounds: Rect | None
    states: list[str]


class Display(Struct):
    """A monitor. They are numbered from 1, which is the primary one."""

    number: int
    name: str
    bounds: Rect
    # What panels and docks leave free.
    work_area: Rect
    primary: bool
    # How many pixels apps draw for each one that they would on a 96 dpi monitor.
    scale: float


class Diff(Struct):
    """How a window differs from before."""

    added: list[Element] = []
    removed: list[Element] = []
    changed: list[Element] = []
    # Differences that were left out to keep the answer short.
    omitted: int = 0
    # By ref: where a changed value first differs from the old one, if not at its start.
    offsets: dict[str, int] = {}
    # By ref: the states, other than the focus, that a changed element no longer has.
    lost: dict[str, list[str]] = {}
    # What has changed inside long texts.
    lines: list[Line] = []
    caret: Caret | None = None
    # By ref: what an element that has moved among its siblings now follows. Null if it is first.
    moved: dict[str, str | None] = {}

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed or self.lines or self.caret)


class Screenshot(Struct):
    """A point of the picture is at origin + point / scale on the screen."""

    path: str
    width: int
    height: int
    scale: float
    origin: Point
    # What is labelled on it.
    elements: list[Element]
    windows: list[Window]
    notes: list[str]


class Outcome(Struct):
    """What an action did."""

    target: Element | None
    window: Window
    # Null when the goal was already met, so that nothing was sent.
    route: Route | None
    changed: bool
    settled: bool
    verified: bool | None
    diff: Diff
    # What the app changed by itself between the last answer and this action.
    earlier: Diff | None = None
    # Why an action that has a goal could not be verified.
    unverified: str | None = None
    # The box of a canvas's pixels that changed.
    painted: Rect | None = None
    # What `--screenshot` took, or why it could not.
    screenshot: Screenshot | None = None
    no_screenshot: str | None = None
    # Why the diff may mislead.
    notes: list[str] = []


class Snapshot(Struct):
    """A window's elements, in reading order."""

    window: Window
    elements: list[Element]
    omitted: int
    notes: list[str]
