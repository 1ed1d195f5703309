"""The seam between the engine and a platform: a small protocol for each part of a desktop."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Hashable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager
from contextvars import ContextVar
from enum import IntEnum
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from deskhand.model.elements import Display
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.keys import Chord
from deskhand.model.native import Frame, Node
from deskhand.model.shell import Check, Notification, TrayEntry, TrayItem

if TYPE_CHECKING:
    from PIL.Image import Image

Button = Literal["left", "middle", "right"]
Direction = Literal["up", "down", "left", "right"]
Pose = Literal["minimized", "maximized", "fullscreen"]
Wake = Callable[[], None]
# Is given all the names of an app that is about to be started, and raises if it must not be.
Vet = Callable[[Collection[str]], None]

# Seconds that an app may leave a call of the present command unanswered.
STALL_LIMIT: ContextVar[float] = ContextVar("stall_limit", default=5.0)


class Reach(IntEnum):
    """How much of a window is read."""

    SCREEN = 0
    # Also what is scrolled away, but for the far rows of very long lists.
    SCROLLED = 1
    EVERYTHING = 2


class Scope(NamedTuple):
    reach: Reach = Reach.SCREEN
    bounds: bool = False
    ids: bool = False
    # Also the text in its pixels, if `Ocr.include` has been told of the window.
    ocr: bool = False
    # Without this, a web document may be left empty.
    pages: bool = True


class Pace(NamedTuple):
    """How fast an app shows what it has done, in seconds."""

    # It is at rest once it has been silent for this long.
    quiet: float = 0.005
    # If nothing has changed after this long, nothing was going to.
    patience: float = 0.15
    # It carries out a press this long after taking it.
    lag: float = 0.0
    # Its window is up well before it can be used.
    starts_slowly: bool = False


class Grid(NamedTuple):
    rows: int
    columns: int
    # Whether it is a spreadsheet, whose size says nothing of how much is filled.
    is_sheet: bool = False


class Bearing(NamedTuple):
    """The pane that hides an element, and about how many pixels it must scroll right and down."""

    pane: Rect
    right: int
    down: int


class PlaceUnknownError(DeskhandError):
    """From `Tree.locate`: the element shows, in a popup whose place nothing can tell."""


class Tree(Protocol):
    """Reads and drives elements, with no focus or pointer.

    A method that acts returns False when it has no route that can be trusted, and then nothing
    has happened. True means only that the app took the call. One that goes unanswered raises
    `app_unresponsive`, with `delivered` set to "unknown". A method with a body may be left out.
    """

    async def is_available(self) -> bool:
        return True

    async def read(self, frame: Frame, scope: Scope) -> Node | None:
        """A window with its open popups, or None if it publishes no tree."""

    async def reread(self, node: Node, scope: Scope) -> Node | None:
        """One element and what is below it, or None if it is gone or hidden."""

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        """The part of an element that is in view."""

    async def bearing(self, frame: Frame, node: Node) -> Bearing | None:
        """Where a scrolled-away element lies; None if it is in view or that cannot be told."""
        return None

    async def covered(self, frame: Frame, node: Node, point: Point) -> bool:
        """Whether something else in the same window would take a click at the point."""
        return False

    async def text(self, node: Node) -> str | None:
        """The whole of a value that was cut."""
        return None

    async def limits(self, node: Node) -> tuple[float, float] | None:
        """The least and greatest value of a slider or spin button."""
        return None

    async def options(self, node: Node) -> list[Node]:
        """What a menu or drop-down holds, as far as that can be told while it is closed."""
        return []

    async def grid(self, table: Node) -> Grid | None:
        """The size of a table whose cells can be read by position."""
        return None

    async def cells(self, table: Node, rows: range, columns: range) -> list[Node]:
        """Row -1 is the headers. Hidden rows and columns are not counted, but in a spreadsheet."""
        return []

    async def spans(self, cells: list[Node]) -> list[tuple[int, int]]:
        """How many rows and columns each cell of a table covers."""
        return [(1, 1)] * len(cells)

    async def accepting_button(self, buttons: Sequence[Node]) -> Node | None:
        """Which of a dialog's row of buttons accepts it, if the toolkit has a convention."""
        return None

    async def names_file_first(self, chooser: Node) -> bool:
        """Whether a chooser's own field comes before its lists, and the app's after them."""
        return False

    async def press(self, node: Node) -> bool:
        return False

    async def set_text(self, node: Node, text: str) -> bool:
        return False

    async def insert_text(self, node: Node, text: str) -> bool:
        return False

    async def set_number(self, node: Node, number: float) -> bool:
        return False

    async def set_expanded(self, node: Node, expanded: bool) -> bool:
        return False

    async def select(self, node: Node) -> bool:
        """Make an item, tab or option the only chosen one."""
        return False

    async def editor(self, cell: Node) -> Node | None:
        """A cell's open editor, where that is not part of the window's tree."""
        return None

    async def opens_menu(self, button: Node) -> bool:
        return button.has_popup

    async def is_lazy(self, holder: Node) -> bool | None:
        """Whether a list or document makes its parts only as they are shown; None if not known."""
        return False

    async def scroll_to_edge(self, row: Node, top: bool) -> bool:
        """Scroll a list until a row is at its top, or at its bottom."""
        return False

    async def select_all(self, node: Node) -> bool:
        return False

    async def focus(self, node: Node) -> bool:
        return False

    async def reveal(self, node: Node) -> bool:
        """Scroll an element into view."""
        return False

    def pace(self, node: Node | None) -> Pace:
        """How fast the node's app answers a press on it."""

    def follow(self, frame: Frame, wake: Wake) -> AbstractContextManager[None]:
        """Call `wake` whenever the window's app reports a change."""


class Windows(Protocol):
    async def frames(self) -> list[Frame]:
        """Every window, oldest first."""

    async def displays(self) -> list[Display]:
        """Every monitor, the primary one first. There is at least one."""

    async def at(self, point: Point) -> Frame | None:
        """The window that would take a click, be it through one of its popups."""

    async def activate(self, frame: Frame) -> bool:
        """Bring a window to the front and give it the keyboard; False if that was refused."""

    async def responds(self, frame: Frame, within: float) -> bool | None:
        """Whether the app has read all input sent so far; None if it cannot be asked."""

    async def lift(self, frame: Frame) -> bool:
        """Put a window above those that overlap it; False if that was refused."""

    async def pose(self, frame: Frame, state: Pose, on: bool) -> None:
        """Ask for a state to be turned on or off. `frames` shows what came of it."""

    async def place(self, frame: Frame, bounds: Rect) -> None:
        """Ask for a window to be given these bounds. `frames` shows what came of it."""

    async def close(self, frame: Frame, *, force: bool = False) -> None:
        """Ask a window to close, as its close button does. `force` cuts its app off instead."""

    async def withdrawn(self) -> list[Frame]:
        """The main windows that apps keep but do not show, as when hidden to the tray."""

    def watch(self, wake: Wake) -> AbstractContextManager[None]:
        """Call `wake` whenever a window comes, goes or changes."""


class Input(Protocol):
    """The real pointer and keyboard. What is aimed at a frame goes there or nowhere."""

    def exclusive(self) -> AbstractAsyncContextManager[None]:
        """Keep every other session of this desktop from using them."""

    async def pointer(self) -> Point: ...

    async def move(self, point: Point) -> None: ...

    async def click(
        self, frame: Frame, point: Point, button: Button, count: int, modifiers: Sequence[str]
    ) -> None: ...

    async def button(self, frame: Frame | None, button: Button, down: bool) -> None: ...

    async def wheel(self, frame: Frame, point: Point, direction: Direction, steps: int) -> None: ...

    async def type(self, frame: Frame, text: str, pause: Callable[[], float] | None) -> None:
        """Type text, waiting `pause()` seconds after each character."""

    async def press(self, frame: Frame, chords: Sequence[Chord]) -> None: ...

    async def key(self, frame: Frame | None, key: str, down: bool) -> None: ...

    @property
    def held_keys(self) -> Sequence[str]:
        """The keys that were left down on purpose."""

    @property
    def holding(self) -> bool:
        """Whether a key or button was left down on purpose."""

    async def release(self) -> None:
        """Let go of every key and button."""


class Layer(NamedTuple):
    """One of the things that are stacked on the screen."""

    bounds: Rect
    # The parts through which nothing below can be seen.
    solid: tuple[Rect, ...]
    # The window that it is, or else the windows of the app that made it.
    frame: Frame | None
    makers: tuple[Frame, ...] = ()
    is_popup: bool = False


class Screen(Protocol):
    """Only `engine.camera` captures, since it paints over what may not be seen."""

    async def bounds(self) -> Rect:
        """The whole desktop, over all monitors."""

    async def capture(self, area: Rect) -> tuple["Image", list[Layer]]:
        """Pixels without marks, and all that was on the screen at that moment, bottom first."""

    async def own_pixels(self, frame: Frame, area: Rect, covered: list[Rect]) -> "Image | None":
        """A part of a window as it would look if nothing covered it, if that can be had."""

    async def mark(self, place: Rect, seconds: float) -> None:
        """Show a ring around a place for a while. It is no window, and takes no input."""

    async def unmark(self) -> None: ...


# Gives the pixels of a window's content and popups, and where on the screen they are.
Sight = Callable[[Frame], Awaitable[tuple[Rect, "Image"]]]


class Ocr(Protocol):
    """The side of a tree that reads text from pixels. It sees only what it is shown."""

    def include(self, frame: Frame, sight: Sight) -> None: ...

    def keep_only(self, windows: Collection[Hashable]) -> None: ...

    async def recognize(self, image: "Image") -> list[tuple[str, Rect]]:
        """Each phrase of a picture, and where in the picture it is."""


class DevTools(Protocol):
    """The side of a tree that reads web pages over the DevTools protocol."""

    async def attach(self, frames: Sequence[Frame], port: int) -> None:
        """Use a port from now on, if the app of one of these windows has it open on loopback."""

    async def is_on(self, frame: Frame, port: int | None) -> bool:
        """Whether a window's app can be reached, and listens on the port if one is given."""

    async def query(
        self, frame: Frame, nodes: Sequence[Node], css: str, *, has_secrets: bool
    ) -> list[Node]:
        """Which of all the nodes of a reading match a CSS selector."""

    def notes(self, frame: Frame, nodes: Sequence[Node]) -> list[str]:
        """Why a reading lacks its pages, and the remedy."""


# The clipboard's format for text, which is always in UTF-8.
TEXT = "text/plain"


class Clipboard(Protocol):
    """Formats are named by their MIME types."""

    async def formats(self) -> list[str]: ...

    async def read(self, format: str) -> bytes | None: ...

    async def write(self, content: Mapping[str, bytes]) -> None:
        """Replace what is there, with content that outlasts this process. It may be empty."""

    def watch(self) -> AbstractAsyncContextManager[asyncio.Event]:
        """Yields an event that is set when anything is copied."""

    def lend(
        self, text: str
    ) -> AbstractAsyncContextManager[Callable[[Frame, float], Awaitable[bool]]]:
        """Offer text for a while, and then put back whatever was there.

        Yields a function that waits, for so many seconds, until a window's app has read the text.
        """


class Started(Protocol):
    """A program that was just launched."""

    @property
    def names(self) -> frozenset[str]:
        """What its windows may call their app, in lower case."""

    def owns(self, pid: int) -> bool: ...

    def lacks_tree(self, pid: int) -> bool:
        """Whether it is known that a process of it will publish no tree, however long one waits."""

    def exit_status(self) -> int | None:
        """Set once it and all that it started have ended."""

    def last_output(self) -> str: ...


class Debugging(NamedTuple):
    """How an app that is built on Chromium is to offer DevTools."""

    pipe: bool = False
    port: int | None = None


class Apps(Protocol):
    async def start(
        self,
        app: str,
        arguments: Sequence[str],
        env: Mapping[str, str],
        cwd: str,
        vet: Vet,
        debugging: Debugging | None = None,
    ) -> Started:
        """Run a program or an installed app, with its accessibility turned on."""

    async def open(
        self, app: str, document: str | None, env: Mapping[str, str], cwd: str, vet: Vet
    ) -> Started:
        """Start only an app of the desktop's own menu, with at most a file or URL to open."""

    def started_at(self, pid: int) -> float | None:
        """Tells a process from a later one with its number. None once it has ended."""

    async def ask_to_quit(self, pid: int) -> bool:
        """Where apps outlive their windows, ask one to quit. False if there is no such request."""

    async def end(self, pid: int) -> None:
        """End a process without asking it."""


class Notifications(Protocol):
    async def seen(self) -> list[Notification]:
        """The recent ones, open or closed, oldest first."""

    async def has_server(self) -> bool:
        """Whether there is anything to show them."""

    async def dismiss(self, notification: Notification) -> None: ...

    async def invoke(self, notification: Notification, key: str) -> None:
        """Ask for an action to be chosen. `seen` shows whether its app was told."""

    def watch(self, wake: Wake) -> AbstractContextManager[None]: ...


class Tray(Protocol):
    """A method that acts returns False if the item does not take that, and nothing happened."""

    async def items(self) -> list[TrayItem] | None:
        """None if the desktop has no tray just now."""

    async def activate(self, item: TrayItem) -> bool: ...

    async def menu(self, item: TrayItem) -> list[TrayEntry]: ...

    async def choose(self, item: TrayItem, entry: TrayEntry) -> bool: ...


class Health(Protocol):
    """The part of `doctor` that only a platform knows. It disturbs no window."""

    async def checks(self, env: Mapping[str, str], quick: bool) -> list[Check]: ...

    async def permission(self) -> Check:
        """Whether the system has all apps publish their trees. It is named "accessibility"."""

    async def refusals(self) -> dict[str, str]:
        """Which of "input" and "capture" the system forbids, and why."""

    async def grant(self) -> str | None:
        """Turn that on, and say what was changed, if anything was."""
