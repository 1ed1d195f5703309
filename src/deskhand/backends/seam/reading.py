"""Reading windows and their elements."""

from collections.abc import Hashable
from contextlib import AbstractContextManager
from enum import IntEnum
from typing import NamedTuple, Protocol

from deskhand.backends.seam.waiting import Wake
from deskhand.model.native import Draft, Frame, Node

# Characters of a value that a reading takes, unless it is asked for the whole.
IN_PASSING = 4000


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
    # Without this, a spreadsheet may be left empty.
    sheets: bool = True
    # Also look for the gaps that it takes calls to find.
    gaps: bool = False
    # Also whether each of a page's words is struck out, and not only each price.
    styles: bool = False
    # Also the whole of each long value. The engine sees to this.
    long_values: bool = False
    # The keys of the long lists whose far rows are not needed, whatever the reach.
    passed_over: frozenset[Hashable] = frozenset()


class Pace(NamedTuple):
    """How fast an app shows what it has done, in seconds."""

    # It is at rest once it has been silent for this long.
    quiet: float = 0.005
    # If nothing has changed after this long, nothing was going to.
    patience: float = 0.15
    # It carries out a press this long after taking it.
    lag: float = 0.0
    # Whatever is done to this element, by any route, more follows this long after.
    sequel: float = 0.0
    # Its toolbars and its status bar follow an action by this long.
    bars_lag: float = 0.0
    # A page that has told the same places for this long has stopped scrolling.
    places_lag: float = 0.06
    # Its window is up well before it can be used.
    starts_slowly: bool = False
    # The items of a closed menu keep their states until it is opened.
    menus_lag: bool = False


class WindowReader(Protocol):
    async def is_available(self) -> bool:
        return True

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        """A window with its open popups, or None if it publishes no tree."""

    def follow(self, frame: Frame, wake: Wake) -> AbstractContextManager[None]:
        """Call `wake` whenever the window's app reports a change."""


class Reader(Protocol):
    async def reread(self, node: Node, scope: Scope) -> Draft | None:
        """One element and what is below it, or None if it is gone or hidden."""

    def pace(self, node: Node) -> Pace:
        """How fast the node's app answers a press on it."""
