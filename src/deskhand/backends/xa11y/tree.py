"""The tree of Windows and macOS."""

import asyncio
import contextlib
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from functools import partial

from deskhand.backends.seam.documents import Body, Side, Value
from deskhand.backends.seam.elements import Actor, Bearing, Controls, Geometry, Texts
from deskhand.backends.seam.reading import Pace, Reach, Reader, Scope, WindowReader
from deskhand.backends.seam.tree import Source, Tree
from deskhand.backends.seam.waiting import Wake
from deskhand.backends.seam.windows import Windows
from deskhand.backends.xa11y import lineage
from deskhand.backends.xa11y.link import Link
from deskhand.backends.xa11y.messages import Item, Request
from deskhand.backends.xa11y.nodes import Spot, bare_node, window_node
from deskhand.backends.xa11y.vocabulary import tidy, value_of
from deskhand.model.documents import Span
from deskhand.model.geometry import Rect
from deskhand.model.names import action_name
from deskhand.model.native import Draft, Frame, Node

# On the others, a "press" is Enter or a double click, or opens a list that then takes no clicks.
_PRESSED = frozenset({"button", "link", "menu", "menuitem", "tab", "checkbox", "radio", "switch"})
_WITH_VALUE = frozenset({"set_value", "set_numeric_value", "type_text", "select_text"})
_CLOSE_ENOUGH = 80
_PING = 0.5
# Places that are asked for within this time of a reading, as in a row, are taken from it.
_AT_ONCE = 0.01
_WHOLE = Scope(Reach.EVERYTHING)


class Platform:
    """What the library cannot tell, and a system can."""

    async def is_available(self) -> bool:
        return True

    def check(self, frame: Frame) -> None:
        """Raise if the system forbids working with a window."""

    async def amend(self, frame: Frame, top: Item) -> None:
        """Correct a fresh reading in place."""


class Xa11yTree(WindowReader, Reader, Geometry, Texts, Controls, Actor):
    def __init__(self, windows: Windows, platform: Platform) -> None:
        self._windows, self._platform = windows, platform
        self._links: dict[int, Link] = {}
        self._last: dict[Hashable, Item] = {}
        self._newest: tuple[Frame, float] | None = None
        self._locks: defaultdict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)

    def as_tree(self) -> Tree:
        return Tree.native(self, Source(self, self, self, self, actor=self))

    async def is_available(self) -> bool:
        return await self._platform.is_available()

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        self._platform.check(frame)
        if not frame.pid or not await self.is_available():
            return None
        # Readings are compared in the order in which they were taken.
        async with self._locks[frame.key]:
            frames = await self._windows.frames()
            self._forget_all_but(frames)
            now = next((it for it in frames if it.key == frame.key), None)
            if not now or not (top := await self._reading(now, frames)):
                return None
            await self._platform.amend(now, top)
            lineage.inherit(self._last.get(frame.key), top)
            self._last[frame.key] = top
            self._newest = now, time.perf_counter()
        return window_node(now, top, scope)

    async def reread(self, node: Node, scope: Scope) -> Draft | None:
        # An element of the library is a record of one moment, which cannot be brought up to date.
        root = await self.read(node.native.frame, scope)
        return next((it for it in root.walk_parts() if it.key == node.key), None) if root else None

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        _, spot = await self._spot(node)
        return spot.in_view if spot and "unplaced" not in spot.item.flags else None

    async def bearing(self, frame: Frame, node: Node) -> Bearing | None:
        nodes, spot = await self._spot(node)
        if not spot or not spot.pane or (spot.place and spot.pane.contains(spot.place.center)):
            return None
        if not spot.place:
            return _bearing_by_order(nodes, spot, spot.pane)
        pane, centre = spot.pane, spot.place.center
        if spot.in_view and (spot.place.height > pane.height or spot.place.width > pane.width):
            return None
        right = 0 if pane.x <= centre.x < pane.right else centre.x - pane.center.x
        down = 0 if pane.y <= centre.y < pane.bottom else centre.y - pane.center.y
        return Bearing(pane, right, down)

    async def whole(self, node: Node) -> str | None:
        return None if "password" in node.states else value_of(node.native.item)

    async def body(self, node: Node) -> Body | None:
        text = await self.whole(node)
        return None if text is None else _Selectable(text, partial(self._act, node, "select_text"))

    async def limits(self, node: Node) -> tuple[float, float] | None:
        limits: tuple[float, float] | None = node.native.item.limits
        return limits if limits and limits[0] < limits[1] else None

    async def options(self, node: Node) -> list[Draft]:
        spot: Spot = node.native
        # Only AX lets the items of a closed menu be pressed, and tells them truly.
        if node.role != "menu" or "ax_role" not in spot.item.raw:
            return []
        link = self._link(spot.frame)
        menus = [it.handle for it in spot.item.children if it.role == "menu"]
        options = []
        for menu in await link.read(Request("below", menus)) or ():
            lineage.inherit(None, menu)
            options += [bare_node(spot.frame, it) for it in menu.children if it.name]
        return options

    async def press(self, node: Node) -> bool:
        return node.role in _PRESSED and await self._offered(node, "press")

    async def actions(self, node: Node) -> list[str]:
        return list(_own_actions(node))

    async def perform(self, node: Node, action: str) -> bool:
        return await self._act(node, "perform_action", _own_actions(node)[action])

    async def set_text(self, node: Node, text: str) -> bool:
        return node.role in ("textbox", "combobox") and await self._act(node, "set_value", text)

    async def insert_text(self, node: Node, text: str) -> bool:
        # On Windows the library writes the old value back with the text in it.
        return "password" not in node.states and await self._act(node, "type_text", text)

    async def set_number(self, node: Node, number: float) -> bool:
        return await self._act(node, "set_numeric_value", number)

    async def set_expanded(self, node: Node, expanded: bool) -> bool:
        return await self._offered(node, "expand" if expanded else "collapse")

    async def select(self, node: Node) -> bool:
        if node.native.item.raw.get("ax_role") == "AXRow":
            return await self._act(node, "select")
        return await self._offered(node, "select")

    async def focus(self, node: Node) -> bool:
        return await self._act(node, "focus")

    async def reveal(self, node: Node) -> bool:
        # On macOS the library answers yes, and does nothing.
        return sys.platform != "darwin" and await self._act(node, "scroll_into_view")

    def pace(self, node: Node) -> Pace:
        # The toolkit is not known, and the slowest holds a press back for a quarter of a second.
        return Pace(0.03, 0.6, lag=0.27) if node.role == "button" else Pace(0.03, 0.3)

    def follow(self, frame: Frame, wake: Wake) -> AbstractContextManager[None]:
        return self._link(frame).listeners.add(wake) if frame.pid else contextlib.nullcontext()

    async def _reading(self, frame: Frame, frames: Sequence[Frame]) -> Item | None:
        link = self._link(frame)
        tops = await link.read(Request("windows")) or []
        if not (top := _top_of(frame, frames, tops)):
            return None
        others = [it for it in tops if it is not top]
        extras = [it for it in others if any(_misfit(it.bounds, p) < 20 for p in frame.popups)]
        bars: list[Item] = []
        if sys.platform == "darwin" and not frame.is_dialog:
            # The menu bar is the app's, and is there only while the app is in front.
            bars = await link.read(Request("surfaces", name="menu_bar")) or []
        handles = [it.handle for it in (top, *bars, *extras)]
        is_alive = partial(self._windows.responds, frame, _PING)
        if not (trees := await link.read(Request("below", handles, window=frame.id), is_alive)):
            return None
        top = trees[0]
        # UI Automation has a dialog inside its owner as well.
        apart = {_hwnd(it) for it in frames if it.id != frame.id}
        top.children = [it for it in top.children if it.id not in apart]
        places = {it.bounds for it in top.walk() if it.role in ("menu", "list")}
        for popup in trees[1 + len(bars) :]:
            popup.flags.add("popup")
        top.children[:0] = trees[1 : 1 + len(bars)]
        top.children += [it for it in trees[1 + len(bars) :] if not _repeats(it, places)]
        return top

    def _link(self, frame: Frame) -> Link:
        assert frame.pid
        if frame.pid not in self._links:
            self._links[frame.pid] = Link(frame.pid, frame.app)
        return self._links[frame.pid]

    def _forget_all_but(self, frames: Sequence[Frame]) -> None:
        for key in self._locks.keys() - {it.key for it in frames}:
            self._last.pop(key, None)
            del self._locks[key]
        for pid in self._links.keys() - {it.pid for it in frames}:
            self._links.pop(pid).end()

    async def _spot(self, node: Node) -> tuple[list[Draft], Spot | None]:
        frame, read_at = self._newest or (node.native.frame, 0.0)
        is_fresh = frame.key == node.native.frame.key and time.perf_counter() < read_at + _AT_ONCE
        if is_fresh and (top := self._last.get(frame.key)):
            root: Draft | None = window_node(frame, top, _WHOLE)
        else:
            root = await self.read(node.native.frame, _WHOLE)
        nodes = list(root.walk_parts()) if root else []
        return nodes, next((it.native for it in nodes if it.key == node.key), None)

    async def _offered(self, node: Node, action: str) -> bool:
        return action in node.native.item.actions and await self._act(node, action)

    async def _act(self, node: Node, name: str, *arguments: str | float) -> bool:
        spot: Spot = node.native
        return await self._link(spot.frame).act(spot.item, name, *arguments)


class _Selectable(Value):
    """The library can make a selection, and cannot read one."""

    def __init__(self, text: str, select: Callable[[int, int], Awaitable[bool]]) -> None:
        super().__init__(text)
        self._select = select

    async def select(self, span: Span, caret: Side | None = None) -> bool:
        # Systems and toolkits differ in how they count a character beyond U+FFFF.
        if max(self.text[: span.end], default="") > "\uffff":
            return False
        start, end = span
        return await self._select(
            end if caret == "after" else start, start if caret == "before" else end
        )


def _own_actions(node: Node) -> dict[str, str]:
    """The library's names by ours, without those that need a value."""
    return {action_name(it): it for it in node.native.item.actions if it not in _WITH_VALUE}


def _bearing_by_order(nodes: Sequence[Draft], spot: Spot, pane: Rect) -> Bearing | None:
    """For what has no place until it is shown: count the rows from those of its kind in view."""
    kin: list[Spot] = [
        it.native for it in nodes if (it.native.pane, it.native.item.role) == (pane, spot.item.role)
    ]
    shown = [(index, place) for index, it in enumerate(kin) if (place := it.in_view)]
    if not shown:
        return None
    middle, _ = shown[len(shown) // 2]
    return Bearing(pane, 0, (kin.index(spot) - middle) * pane.height // len(shown))


def _top_of(frame: Frame, frames: Sequence[Frame], tops: Sequence[Item]) -> Item | None:
    """The one element that is this window. Of two that fit as well, neither is."""
    if own := [it for it in tops if it.id == _hwnd(frame)]:
        return own[0]
    scores = {top: _likeness(frame, top) for top in tops}
    best = max(scores.values(), default=0)
    found = [top for top, score in scores.items() if score == best > 0]
    rivals = (it for it in frames if it.pid == frame.pid and it.key != frame.key)
    if len(found) != 1 or any(_likeness(it, found[0]) >= best for it in rivals):
        return None
    return found[0]


def _likeness(frame: Frame, top: Item) -> int:
    misfit = min(_misfit(top.bounds, it) for it in (frame.bounds, frame.content))
    titled = bool(frame.title) and tidy(top.name) == tidy(frame.title)
    if not titled and misfit > _CLOSE_ENOUGH:
        return 0
    same_focus = ("active" in top.flags) == ("focused" in frame.states)
    return 8 * (misfit < 4) + 4 * titled + 2 * (misfit <= _CLOSE_ENOUGH) + same_focus


def _misfit(one: Rect | None, other: Rect | None) -> float:
    if not one or not other:
        return float("inf")
    edges = ("x", "y", "right", "bottom")
    return float(sum(abs(getattr(one, edge) - getattr(other, edge)) for edge in edges))


def _repeats(popup: Item, places: set[Rect | None]) -> bool:
    return any(it.bounds and it.bounds in places for it in popup.walk())


def _hwnd(frame: Frame) -> str:
    return f"hwnd:{frame.id:#x}"
