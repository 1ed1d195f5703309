"""An action under way: what it has sent, and what has come of it."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace

from deskhand.backends.base import STALL_LIMIT, Input, Pace, Reach
from deskhand.engine.call import Call
from deskhand.engine.diff import content
from deskhand.engine.finder import Found, refreshed
from deskhand.engine.hands import Loan
from deskhand.engine.pulse import Pulse
from deskhand.engine.scene import Scene
from deskhand.engine.view import View
from deskhand.model.elements import Diff, Route
from deskhand.model.errors import Code, Delivered, DeskhandError
from deskhand.model.native import Frame, Node
from deskhand.model.quoting import quote

Goal = Callable[[Node], bool]
# Sends something and says True, or has no way to and says False.
Attempt = Callable[[], Awaitable[bool]]

# How long an app that never rests is waited for, and one that is opening a window.
_RESTLESS_LIMIT = 0.6
_WINDOW_LIMIT = 2.5
# How long a goal is waited for when there is no other route to try.
_GOAL_LIMIT = 2.0
_POLL = 0.05
_READ_LIMIT = 0.3
_INPUT_QUIET = 0.03


class Act:
    def __init__(self, call: Call, found: Found, before: Scene, pulse: Pulse) -> None:
        self.call, self.tree, self.pulse = call, call.desktop.tree, pulse
        self.view, self.node = found
        self.frame: Frame = found.view.frame
        self.before = self.scene = before
        # Refs are given out now, while every window is still there to be asked.
        self.shown_before = before.elements
        # The session's last edit as this action found it.
        self.edit = edit = call.session.edit
        call.session.edit = edit and replace(edit, awaits_keys=False)
        self.route: Route | None = None
        self.delivered: Delivered = "no"
        self.settled = True
        self.verified: bool | None = None
        # Whether the action is meant to move the focus, so that a move is a change.
        self.moves_focus = False
        # Set by an action that has seen a change which no diff shows.
        self.changed = False
        # The target as it was last read by itself, which works even when it is not on screen.
        self.read_back: Node | None = None
        # Text that it has sent, and has then seen in the clear.
        self.echoes: set[str] = set()
        self.loan: Loan | None = None
        self.cleanup = contextlib.AsyncExitStack()
        self._device: Input | None = None
        self._sent_at = 0.0
        self._pace = Pace()
        self._unsettled = False

    @property
    def may_call(self) -> bool:
        """Whether the accessibility calls may be used."""
        return self.call.options.via != "input" and not self.call.options.human

    @property
    def may_input(self) -> bool:
        desktop = self.call.desktop
        # A desktop that does not tell of its windows cannot give one the focus.
        is_in_reach = desktop.knows_places or "focused" in self.frame.states
        return self.call.options.via != "api" and desktop.input is not None and is_in_reach

    @property
    def may_point(self) -> bool:
        return self.may_input and self.call.desktop.knows_places

    @property
    def now(self) -> View:
        """The latest reading of the window that is acted in."""
        return self.scene.views.get(self.frame.key, self.view)

    def describe(self, node: Node | None = None) -> str:
        node = node or self.node
        view = self.view if self.view.by_key.get(node.key) is node else self.now
        return f"{self.call.ref(view, node)} {node.role} {quote(node.name, 80)}".removesuffix(' ""')

    def fail(
        self, code: Code, why: str, hint: str = "deskhand snapshot", **details: object
    ) -> DeskhandError:
        return DeskhandError(code, f"{self.describe()} {why}", hint, delivered="no", **details)

    def route_of_calls(self, node: Node | None = None) -> Route:
        return "devtools" if (node or self.node).source == "devtools" else "api"

    async def by_call(
        self, send: Callable[[], Awaitable[bool]], pressing: Node | None = None
    ) -> bool:
        """Make an accessibility call, if that is allowed."""
        if not self.may_call:
            return False
        route = self.route_of_calls(pressing)
        try:
            taken = await send()
        except DeskhandError as error:
            if error.delivered != "no":
                self.mark_sent(route, delivered="unknown")
            raise
        if taken:
            self.mark_sent(route, pressing)
        return taken

    async def by_input(self, route: Route, send: Callable[[Input], Awaitable[None]]) -> bool:
        await send(await self.device())
        self.delivered = "yes"
        # Time is counted from when the app has read the input, however busy the machine is.
        await self.call.desktop.windows.responds(self.frame, _READ_LIMIT)
        self.mark_sent(route)
        # Input travels by way of the display, and the app may be slow to draw its answer.
        self._pace = Pace(max(self._pace.quiet, _INPUT_QUIET), self._pace.patience + _POLL)
        return True

    async def device(self, *, activate: bool = True) -> Input:
        """The real pointer and keyboard, with the window in front."""
        if self.call.options.via == "api":
            raise self.fail(
                "needs_input", "can only be worked with real input", "try again without --via api"
            )
        if not self._device:
            borrowing = self.call.session.hands.borrowed(self.call.options.timeout_or())
            self._device, self.loan = await self.cleanup.enter_async_context(borrowing)
            if activate:
                await self.bring_forward(even_if_active=False)
        return self._device

    async def bring_forward(self, *, even_if_active: bool) -> None:
        windows = self.call.desktop.windows
        frame = next((it for it in await windows.frames() if it.key == self.frame.key), None)
        if not frame:
            raise DeskhandError("window_gone", "the window has closed", "deskhand windows")
        assert self.loan
        self.loan.used = self.frame = frame
        # Activating would close an open menu, which has the keyboard and pointer anyway.
        if not frame.popups and (even_if_active or "focused" not in frame.states):
            if not await windows.activate(frame):
                raise DeskhandError(
                    "covered", "the window could not be given the focus", "deskhand windows"
                )
        # Input that is sent to a frozen app would be acted on at some later time.
        if await windows.responds(frame, STALL_LIMIT.get()) is False:
            raise DeskhandError(
                "app_unresponsive", f"{frame.app} is not answering", "deskhand wait --stable"
            )

    async def current(self, node: Node | None = None) -> Node | None:
        """A node as it is at this moment, or None if it is gone."""
        node = node or self.node
        if fresh := await refreshed(self.call, node):
            self.read_back = fresh if node is self.node else self.read_back
            return fresh
        if await self._has_closed(node):
            raise DeskhandError(
                "window_gone",
                "the window closed before the result could be read back",
                "deskhand windows",
                delivered="no" if self.delivered == "no" else "unknown",
            )
        entry = self.call.refs.entry(self.call.ref(self.view, node)) if node is self.node else None
        is_fresh = self.scene is not self.before
        return self.call.refs.node_of(entry, self.now) if entry and is_fresh else None

    async def _has_closed(self, missing: Node) -> bool:
        if self.frame.key not in self.scene.views:
            return True
        # The window of an app that has died is listed for a moment longer than its tree lasts.
        root = self.view.root
        has_tree = missing.source == "native" and root.native is not None
        return has_tree and not await refreshed(self.call, root)

    def diff(self) -> Diff:
        changes = self.scene.since(self.before, first_focus=self.moves_focus)
        if not self.moves_focus and self.node is not self.view.root:
            # Most things take the focus when they are used, which is not worth a line.
            ref = self.call.ref(self.view, self.node)
            old = next((it for it in self.shown_before[self.frame.key] if it.ref == ref), None)
            changes.changed = [
                it
                for it in changes.changed
                if not (old and it.ref == ref and content(old) == content(it))
            ]
        return changes

    async def look(self) -> Scene:
        options = self.call.options
        expectations = [it for it in (options.expect, options.expect_gone) if it]
        reach = Reach.SCROLLED if expectations else Reach.SCREEN
        ids = any(selector.uses("id", "id~") for selector in expectations)
        self.scene = await self.before.again(self.call.scope(reach, ids=ids))
        for view in self.scene.views.values():
            self.pulse.follow(view.frame)
        self.frame = self.now.frame
        return self.scene

    async def settle(
        self, done: Callable[[], Awaitable[bool]] | None = None, patience: float = 0
    ) -> bool:
        """Wait until the app is at rest and `done`, which by default is "something has changed"."""
        pulse, pace, began = self.pulse, self._pace, self._sent_at
        patience = max(patience, pace.patience)
        self._unsettled = False
        if pace.lag:
            await asyncio.sleep(began + pace.lag - time.monotonic())
        restless_at: float | None = None
        rested = False
        while True:
            beats, last = pulse.beats, self.scene
            await self.look()
            # Some apps send events for being read, so looking the same twice is rest as well.
            same, rested = rested and not self.scene.since(last), False
            met = await done() if done else bool(self.diff())
            now = time.monotonic()
            restless_at = restless_at or (now + _RESTLESS_LIMIT if met else None)
            unfinished = self.scene.is_unfinished(self.before) and now < began + _WINDOW_LIMIT
            if not unfinished and (met or now >= began + patience):
                # Rest is judged after the reading, so that the two share their time.
                pulse.last_beat = max(pulse.last_beat, began)
                limit = restless_at or began + patience + _RESTLESS_LIMIT
                rested = same or await pulse.rest(pace.quiet, limit)
                self.settled = same or (rested and pulse.beats == beats)
                if self.settled or time.monotonic() >= limit:
                    self.call.note("settled" if self.settled else "gave up waiting for rest")
                    return met
            elif await pulse.after(
                beats, _POLL if unfinished else min(_POLL * 2, began + patience - now)
            ):
                await pulse.rest(pace.quiet, time.monotonic() + _POLL)

    async def hold_still(self, seconds: float) -> None:
        """Wait until the app has been silent for so long."""
        await self.pulse.rest(seconds, time.monotonic() + seconds + _RESTLESS_LIMIT)

    async def finish_settling(self) -> None:
        if self._unsettled:
            await self.settle()

    async def reaches(
        self, goal: Goal, node: Node | None = None, patience: float = _GOAL_LIMIT
    ) -> bool:
        async def met() -> bool:
            fresh = await self.current(node)
            return fresh is None or goal(fresh)

        return await self.settle(met, patience)

    async def pursue(
        self, goal: Goal, *routes: Attempt, node: Node | None = None, repeatable: bool = False
    ) -> bool:
        """Try routes until the goal is met.

        After a route has sent something, the next is tried only if doing the thing twice is
        harmless (`repeatable`) and the first has changed nothing.
        """
        for route in routes:
            last_seen = self.scene
            if not await route():
                continue
            last = not repeatable or route is routes[-1] or not self.may_input
            if await self.reaches(goal, node, _GOAL_LIMIT if last else 0):
                # An element that has gone, such as a task that was ticked off, cannot be asked.
                self.verified = True if await self.current(node) else None
                return True
            if last or self.scene.since(last_seen):
                break
        return False

    def mark_sent(
        self, route: Route, pressing: Node | None = None, delivered: Delivered = "yes"
    ) -> None:
        self.route, self.delivered, self.read_back = route, delivered, None
        self._sent_at, self._unsettled = time.monotonic(), True
        self._pace = self.tree.pace(
            pressing or (self.node if route == "devtools" else self.view.root)
        )
        self.call.note(f"sent by {route}")
