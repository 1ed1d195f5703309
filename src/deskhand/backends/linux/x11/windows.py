"""Top-level windows, through the window manager's EWMH conventions."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from Xlib import X, Xutil
from Xlib import error as xerror
from Xlib.protocol.event import ClientMessage

from deskhand.backends.linux.x11 import monitors
from deskhand.backends.linux.x11.clients import STATES, Clients
from deskhand.backends.linux.x11.connection import COORDINATES, Connection
from deskhand.backends.listeners import Listeners
from deskhand.backends.seam.waiting import Wake, in_time
from deskhand.backends.seam.windows import Pose
from deskhand.model.elements import Display
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame
from deskhand.model.quoting import quote

# Says that a request comes from the user's own tool, which window managers do not second-guess.
FROM_PAGER = 2
# In a request to move and resize: x, y, width and height are all given.
_ALL_FOUR = 0xF00
_ACTIVATION_LIMIT = 2.0
_POLL = 0.01
# The stamp of a ping that only shows how far an app has come.
_PROGRESS = 0xFFFFFFFF


class X11Windows:
    def __init__(self, x: Connection) -> None:
        self._x = x
        self._listeners = Listeners()
        self._pings: dict[int, asyncio.Event] = {}
        self._stamps = itertools.count(1)
        # How many of `pinger`'s pings have been answered.
        self._progress = 0
        self._clients: Clients

    @classmethod
    async def open(cls, x: Connection) -> "X11Windows":
        self = cls(x)
        self._clients = await x.run(lambda: Clients(x, self._changed))
        x.handlers.append(self._on_pong)
        return self

    async def frames(self) -> list[Frame]:
        return await self._x.run(self._clients.frames)

    async def displays(self) -> list[Display]:
        return await self._x.run(lambda: monitors.displays(self._x))

    async def at(self, point: Point) -> Frame | None:
        def find() -> Frame | None:
            frames = sorted(self._clients.frames(), key=lambda frame: "focused" not in frame.states)
            return next((frame for frame in frames if self.takes_click(frame, point)), None)

        return await self._x.run(find)

    async def activate(self, frame: Frame) -> bool:
        def ask() -> None:
            x = self._x
            with contextlib.suppress(xerror.XError):
                workspace = x.get(x.window(frame.id), "_NET_WM_DESKTOP")
                current = x.get(x.root, "_NET_CURRENT_DESKTOP")
                if workspace and current and workspace[0] not in (current[0], 0xFFFFFFFF):
                    x.tell_manager(x.root.id, "_NET_CURRENT_DESKTOP", workspace[0])
            x.tell_manager(frame.id, "_NET_ACTIVE_WINDOW", FROM_PAGER, X.CurrentTime)

        await self._x.run(ask)
        if not await self.until(lambda: self.has_focus(frame), _ACTIVATION_LIMIT):
            return False
        # Listings go by the window manager's word, which comes after the focus has moved.
        await self.until(lambda: self._is_named_active(frame), _ACTIVATION_LIMIT)
        return True

    async def responds(self, frame: Frame, within: float) -> bool | None:
        stamp = next(self._stamps)
        answered = self._pings[stamp] = asyncio.Event()
        try:
            if not await self._x.run(lambda: self._ping(frame, stamp)):
                return None
            with contextlib.suppress(TimeoutError):
                await in_time(answered.wait(), within)
            return answered.is_set()
        finally:
            del self._pings[stamp]

    async def works_off(self, frame: Frame, silence: float) -> bool | None:
        """As `responds`, but an app that is still answering `pinger`'s pings is waited for."""
        while True:
            before = self._progress
            answer = await self.responds(frame, silence)
            if answer is not False or self._progress == before:
                return answer

    async def lift(self, frame: Frame) -> bool:
        x = self._x

        def ask() -> None:
            x.tell_manager(frame.id, "_NET_RESTACK_WINDOW", FROM_PAGER, X.NONE, X.Above)
            # Not every window manager knows that message.
            x.window(frame.id).configure(stack_mode=X.Above)

        await x.run(ask)
        return await self.until(lambda: self._is_on_top(frame), _ACTIVATION_LIMIT)

    async def pose(self, frame: Frame, state: Pose, on: bool) -> None:
        x = self._x

        def ask() -> None:
            if state != "minimized":
                first, second, *_ = *(x.atom(f"_NET_WM_STATE_{it}") for it in STATES[state]), 0
                x.tell_manager(frame.id, "_NET_WM_STATE", on, first, second, FROM_PAGER)
            elif on:
                x.tell_manager(frame.id, "WM_CHANGE_STATE", Xutil.IconicState)
            elif self._is_unmapped_icon(frame):
                x.window(frame.id).map()
            else:
                x.tell_manager(frame.id, "_NET_ACTIVE_WINDOW", FROM_PAGER, X.CurrentTime)

        await x.run(ask)

    async def place(self, frame: Frame, bounds: Rect) -> None:
        with contextlib.suppress(xerror.XError):
            await self._x.run(lambda: self._place(frame, bounds))

    async def close(self, frame: Frame, *, force: bool = False) -> None:
        x = self._x

        def ask() -> None:
            window = x.window(frame.id)
            if force:
                window.kill_client()
            elif x.atom("WM_DELETE_WINDOW") in list(x.get(window, "WM_PROTOCOLS")):
                x.tell_manager(frame.id, "_NET_CLOSE_WINDOW", 0, FROM_PAGER)
            else:
                # The window manager would end the app without a word.
                raise DeskhandError(
                    "unsupported",
                    f"{quote(frame.title)} cannot be asked to close, only cut off",
                    f"deskhand quit id={frame.id} --force",
                )

        with contextlib.suppress(xerror.XError):
            await x.run(ask)

    async def withdrawn(self) -> list[Frame]:
        return await self._x.run(self._clients.withdrawn)

    def watch(self, wake: Wake) -> AbstractContextManager[None]:
        return self._listeners.add(wake)

    async def until(self, check: Callable[[], bool], seconds: float) -> bool:
        """Wait for a check, which runs on the connection's thread, to hold."""
        deadline = self._x.loop.time() + seconds
        stirred = asyncio.Event()
        with self.watch(stirred.set):
            while not await self._x.run(check):
                if self._x.loop.time() > deadline:
                    return False
                with contextlib.suppress(TimeoutError):
                    await in_time(stirred.wait(), _POLL)
                stirred.clear()
        return True

    # What follows runs on the connection's thread.

    @property
    def clients(self) -> Clients:
        return self._clients

    def takes_click(self, frame: Frame, point: Point) -> bool:
        root = self._x.root
        if not COORDINATES.contains(point):
            return False
        try:
            if not (under := root.translate_coords(root, point.x, point.y).child):
                return False
            self._x.drain()
            if under.id in self._clients.popups_of(frame.id):
                return True
            return bool(under.id == self._clients.top_of(frame.id))
        except xerror.XError:
            return False

    def has_focus(self, frame: Frame) -> bool:
        focus = self._x.display.get_input_focus().focus
        self._x.drain()
        with contextlib.suppress(xerror.XError):
            while focus and not isinstance(focus, int):
                if focus.id == frame.id or focus.id in self._clients.popups_of(frame.id):
                    return True
                focus = focus.query_tree().parent
        return False

    def _is_named_active(self, frame: Frame) -> bool:
        """Or never will be, since the focus has moved on or the window manager names none."""
        named = self._x.get(self._x.root, "_NET_ACTIVE_WINDOW")
        return not named or named[0] == frame.id or not self.has_focus(frame)

    def has_popup(self, frame: Frame) -> bool:
        self._x.drain()
        return bool(self._clients.popups_of(frame.id))

    def pinger(self, frame: Frame) -> Callable[[], None] | None:
        """For putting pings among other requests. None if the window takes none."""
        return partial(self._send_ping, frame, _PROGRESS) if self._takes_pings(frame) else None

    def _is_unmapped_icon(self, frame: Frame) -> bool:
        """Mutter keeps a minimized window mapped, so mapping it asks for nothing."""
        window = self._x.window(frame.id)
        is_icon = list(self._x.get(window, "WM_STATE"))[:1] == [Xutil.IconicState]
        return is_icon and window.get_attributes().map_state == X.IsUnmapped

    def _place(self, frame: Frame, bounds: Rect) -> None:
        outer, inner = frame.bounds, frame.content
        assert outer and inner
        # The margins are the window manager's frame, or, turned outwards, the app's own shadow.
        sides = (outer.x - inner.x, inner.right - outer.right)
        goal = bounds.grown(*sides, outer.y - inner.y, inner.bottom - outer.bottom)
        x, y = goal.x, goal.y
        # The place is given by the window's own gravity: told of another, openbox loses track.
        window = self._x.window(frame.id)
        hints, border = window.get_wm_normal_hints(), self._x.get(window, "_NET_FRAME_EXTENTS")
        gravity = hints.win_gravity if hints and hints.flags & Xutil.PWinGravity else 0
        if gravity != X.StaticGravity and len(border) == 4:
            left, right, top, bottom = border
            row, column = divmod(max(gravity - X.NorthWestGravity, 0), 3)
            x += (left + right) * column // 2 - left
            y += (top + bottom) * row // 2 - top
        words = (it & 0xFFFFFFFF for it in (x, y, max(goal.width, 1), max(goal.height, 1)))
        self._x.tell_manager(
            frame.id, "_NET_MOVERESIZE_WINDOW", _ALL_FOUR | FROM_PAGER << 12, *words
        )

    def _is_on_top(self, frame: Frame) -> bool:
        frames = {it.id: it for it in self._clients.frames()}
        order = list(self._x.get(self._x.root, "_NET_CLIENT_LIST_STACKING"))
        if frame.id not in order or not frame.bounds:
            return False
        return not any(
            other.bounds
            and other.bounds.overlap(frame.bounds)
            and not other.states & {"minimized", "other-workspace"}
            # A window's dialogs rise with it.
            and not (other.is_dialog and self._x.same_client(other.id, frame.id))
            for id in order[order.index(frame.id) + 1 :]
            if (other := frames.get(id))
        )

    def _changed(self) -> None:
        if self._listeners:
            self._x.loop.call_soon_threadsafe(self._listeners.wake)

    def _ping(self, frame: Frame, stamp: int) -> bool:
        if takes_it := self._takes_pings(frame):
            self._send_ping(frame, stamp)
        return takes_it

    def _takes_pings(self, frame: Frame) -> bool:
        x = self._x
        try:
            return x.atom("_NET_WM_PING") in list(x.get(x.window(frame.id), "WM_PROTOCOLS"))
        except xerror.XError:
            return False

    def _send_ping(self, frame: Frame, stamp: int) -> None:
        x = self._x
        window, ping = x.window(frame.id), x.atom("_NET_WM_PING")
        # Toolkits take the second word for the time of day, and 0 for "unknown". They send the
        # whole message back, so the stamp travels in a word that has no meaning.
        data = [ping, X.CurrentTime, frame.id, stamp, 0]
        window.send_event(
            ClientMessage(window=window, client_type=x.atom("WM_PROTOCOLS"), data=(32, data))
        )

    def _on_pong(self, event: Any) -> None:
        if event.type != X.ClientMessage or event.data[0] != 32:
            return
        kind, _, _, stamp, _ = event.data[1]
        if kind != self._x.atom("_NET_WM_PING"):
            return
        if stamp == _PROGRESS:
            self._progress += 1
        elif answered := self._pings.get(stamp):
            self._x.loop.call_soon_threadsafe(answered.set)
