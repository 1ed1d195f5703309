"""Watching an app while it is acted on: what has changed, and when it has come to rest."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from deskhand.backends.seam.reading import Reach
from deskhand.engine.act.delivery import Delivery
from deskhand.engine.act.watching.glide_watch import GlideWatch
from deskhand.engine.act.watching.paint_watch import PaintWatch
from deskhand.engine.act.watching.scene import Scene
from deskhand.engine.act.watching.text_watch import TextWatch
from deskhand.engine.act.watching.window_watch import WindowWatch
from deskhand.engine.find.finder import Found, refreshed
from deskhand.engine.session.activity import Activity
from deskhand.engine.session.call import Call
from deskhand.engine.tree.diff import content
from deskhand.engine.tree.view import View
from deskhand.model.elements import Diff
from deskhand.model.errors import DeskhandError
from deskhand.model.native import NATIVE, Frame, Node

# How long an app that never rests is waited for, and one that is opening a window.
_RESTLESS_LIMIT = 0.6
_WINDOW_LIMIT = 2.5
_POLL, _LULL = 0.05, 0.003
# Once patience has run out: how much longer an app that is still at work is waited for.
_WORK_LIMIT = 1.5
_WORK_POLL, _IDLE_LOOKS = 0.003, 2


class Observer:
    def __init__(
        self, call: Call, found: Found, before: Scene, activity: Activity, delivery: Delivery
    ) -> None:
        self.activity = activity
        self.frame: Frame = found.view.frame
        self.before = self.scene = before
        self.settled = True
        # Whether the action is meant to move the focus, so that a move is a change.
        self.moves_focus = False
        # Set by an action that has seen a change which no diff shows.
        self.has_unlisted_change = False
        self.texts = TextWatch(call)
        self.paint = PaintWatch(call)
        self.window = WindowWatch(call)
        self.glide = GlideWatch(call)
        self._call, self._view, self._delivery = call, found.view, delivery
        self._target: Node = found.node
        self._noted: Node | None = None
        self._settled_count = 0
        # By the number of what was sent: when the app was first read after it.
        self._answered = {0: 0.0}
        self._look_time = found.view.seconds
        before.give_refs()
        self._elements = before.elements[self.frame.key]
        call.ref(*found)

    @property
    def now(self) -> View:
        """The latest reading of the window that is acted in."""
        return self.scene.views.get(self.frame.key, self._view)

    @property
    def is_closed(self) -> bool:
        return self.frame.key not in self.scene.views

    def aim_at(self, node: Node) -> None:
        self._target = node

    def include(self, view: View, frames: list[Frame]) -> None:
        """Watch one more window, before anything is sent."""
        if view.frame.key not in self.before.views:
            self.before = self.scene = Scene(
                self._call, frames, [*self.before.views.values(), view]
            )

    async def current(self, node: Node) -> Node | None:
        """A node as it is at this moment, or None if it is gone."""
        if fresh := await refreshed(self._call, node):
            return fresh
        # The window of an app that has died is listed for a moment longer than its tree lasts.
        root = self._view.root
        has_tree = node.source == NATIVE and root.native is not None
        if self.is_closed or (has_tree and not await refreshed(self._call, root)):
            raise DeskhandError(
                "window_gone",
                "the window closed before the result could be read back",
                "deskhand windows",
                delivered="no" if self._delivery.state == "no" else "unknown",
            )
        entry = self._call.refs.entry(self._view.refs.get(node, ""))
        is_fresh = self.scene is not self.before
        return self._call.refs.node_of(entry, self.now) if entry and is_fresh else None

    def shows_another(self, node: Node) -> bool:
        """Whether the app now uses its object for another row."""
        refs, old = self._call.refs, self._view.by_key.get(node.key)
        entry = refs.entry(self._view.refs.get(old, "")) if old else None
        return bool(entry and node.key in self.now.by_key and not refs.node_of(entry, self.now))

    def diff(self) -> Diff:
        changes = self.scene.since(self.before, first_focus=self.moves_focus)
        if not self.moves_focus and self._target is not self._view.root:
            # Most things take the focus when they are used, which is not worth a line.
            ref = self._view.refs.get(self._target)
            old = next((it for it in self._elements if it.ref == ref), None)
            changes.changed = [
                it
                for it in changes.changed
                if not (old and it.ref == ref and content(old) == content(it))
                or ref in changes.moved
            ]
        return changes

    async def before_sending(self) -> None:
        await self.glide.begin(self.now)
        await self.paint.begin()
        await self.window.begin(self.frame)

    async def has_changed(self) -> bool:
        return bool(self.diff()) or await self.texts.has_changed() or await self.paint.has_changed()

    async def look(self, reach: Reach = Reach.SCREEN) -> Scene:
        expectations = self._call.options.expect, self._call.options.expect_gone
        reach = max(reach, Reach.SCROLLED) if any(expectations) else reach
        if self._delivery.count and self._target.native and self._noted is not self._target:
            self._noted = self._target
            self._call.of(self._target).controls.note_use(self._target)
        await self.glide.probe()
        began = time.monotonic()
        self.scene = await self.before.again(self._call.scope(reach))
        self._look_time = time.monotonic() - began
        self._call.note(f"looked again, after {self.activity.events} events")
        self.texts.outdate(self.scene.views)
        for view in self.scene.views.values():
            self.activity.follow(view.frame)
        self.frame = self.now.frame
        return self.scene

    async def settle(
        self,
        done: Callable[[], Awaitable[bool]] | None = None,
        patience: float = 0,
        reach: Reach = Reach.SCREEN,
    ) -> bool:
        """Wait until the app is at rest and `done`, which by default is "something has changed"."""
        activity, pace, began = self.activity, self._delivery.pace, self._delivery.sent_at
        patience = max(patience, pace.patience)
        self._settled_count = self._delivery.count
        sequel = self._call.of(self._target).reader.pace(self._target).sequel
        if lag := max(pace.lag, sequel):
            await asyncio.sleep(began + lag - time.monotonic())
        restless_at: float | None = None
        rested = False
        if self._look_time > pace.quiet:
            # A reading that begins before the app's events have come would have to be made again.
            activity.last_event = max(activity.last_event, began)
            await activity.rest(pace.quiet, time.monotonic() + min(self._look_time, _POLL))
        has_idled, may_hurry = not patience, True
        while True:
            events, last = activity.events, self.scene
            await self.look(reach)
            # An app that is starved of time may only now have come to what it was sent.
            answered_at = self._answered.setdefault(self._delivery.count, time.monotonic())
            patient_until = answered_at - pace.lag + patience
            if await self.glide.wait_out():
                rested = False
                continue
            # Some apps send events for being read, so looking the same twice is rest as well.
            same, rested = rested and not self.scene.since(last), False
            met = await done() if done else await self.has_changed()
            now = time.monotonic()
            restless_at = restless_at or (now + _RESTLESS_LIMIT if met else None)
            unfinished = self.scene.is_unfinished(self.before) and now < began + _WINDOW_LIMIT
            if not unfinished and (met or now >= patient_until):
                if not met and not has_idled and self._delivery.count:
                    has_idled, was_working = await self._let_work(patient_until + _WORK_LIMIT)
                    if not has_idled and time.monotonic() >= patient_until + _WORK_LIMIT:
                        self.settled = False
                        self._call.note("gave up waiting for the app's work")
                        return False
                    if was_working:
                        continue
                if activity.events != events and may_hurry and self._look_time < pace.quiet / 2:
                    # This reading is outdated already, and the next fits into the wait for rest.
                    may_hurry = False
                    await activity.rest(_LULL, now + self._look_time)
                    continue
                # Rest is judged after the reading, so that the two share their time.
                activity.last_event = max(activity.last_event, began)
                limit = restless_at or patient_until + _RESTLESS_LIMIT
                rested = same or await activity.rest(pace.quiet, limit)
                if await self.glide.wait_out():
                    rested = False
                    continue
                self.settled = same or (rested and activity.events == events)
                if self.settled or time.monotonic() >= limit:
                    self.settled &= not self.glide.has_given_up
                    self._call.note("settled" if self.settled else "gave up waiting for rest")
                    return met
            elif await activity.after(
                events, _POLL if unfinished else min(_POLL * 2, patient_until - now)
            ):
                await activity.rest(pace.quiet, time.monotonic() + _POLL)

    async def _let_work(self, limit: float) -> tuple[bool, bool]:
        """Wait until the app is idle, or tells of a change as it works.

        Says whether it is idle, and whether it was seen at work.
        """
        is_working, pid, events = (
            self._call.desktop.is_working,
            self.frame.pid,
            self.activity.events,
        )
        was_working, idle_looks = False, 0
        # Work that passes from one thread to another may be missed by a single look.
        while is_working and pid and idle_looks < _IDLE_LOOKS:
            await asyncio.sleep(_WORK_POLL)
            idle_looks = 0 if is_working(pid) else idle_looks + 1
            was_working = was_working or not idle_looks
            if not idle_looks and (self.activity.events != events or time.monotonic() >= limit):
                return False, True
        return True, was_working

    async def until_idle(self, seconds: float) -> None:
        limit = time.monotonic() + seconds
        while not (await self._let_work(limit))[0] and time.monotonic() < limit:
            pass

    async def finish_settling(self) -> None:
        if self._settled_count != self._delivery.count:
            await self.settle()

    async def hold_still(self, seconds: float) -> None:
        """Wait until the app has been silent for so long."""
        await self.activity.rest(seconds, time.monotonic() + seconds + _RESTLESS_LIMIT)
