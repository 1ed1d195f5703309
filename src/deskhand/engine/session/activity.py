"""Waiting for things to happen: woken by events, with a slow poll behind them."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import Self, TypeVar

from deskhand.backends.seam.desktop import Desktop
from deskhand.backends.seam.shell import Notifications
from deskhand.model.errors import Code, DeskhandError
from deskhand.model.native import Frame

Result = TypeVar("Result")

# Not every change comes with an event.
POLL = 0.1
# Called when the present command has looked, and must wait for a change.
ON_WAIT: ContextVar[Callable[[], object]] = ContextVar("on_wait", default=lambda: None)


class Activity(contextlib.ExitStack):
    """Counts the changes that windows, and the apps that it follows, report."""

    def __init__(self, desktop: Desktop) -> None:
        super().__init__()
        self.events = 0
        self.last_event = time.monotonic()
        self._desktop = desktop
        self._followed: set[int | None] = set()
        self._waiter: asyncio.Future[None] | None = None

    def __enter__(self) -> Self:
        self.enter_context(self._desktop.windows.watch(self._count))
        return self

    def follow(self, frame: Frame) -> None:
        if frame.pid not in self._followed:
            self._followed.add(frame.pid)
            self.enter_context(self._desktop.tree.windows.follow(frame, self._count))

    async def after(self, events: int, seconds: float) -> bool:
        """Wait for an event later than the given count, and say whether one came."""
        ON_WAIT.get()()
        if self.events == events and seconds > 0:
            loop = asyncio.get_running_loop()
            self._waiter = loop.create_future()
            timer = loop.call_later(seconds, self._wake)
            try:
                await self._waiter
            finally:
                timer.cancel()
        return self.events != events

    async def until(
        self, probe: Callable[[], Awaitable[Result]], seconds: float, pause: float = POLL
    ) -> Result:
        """Ask at each event until the answer is true, or time is up. Returns the last answer."""
        deadline = time.monotonic() + seconds
        while True:
            events = self.events
            if (answer := await probe()) or (left := deadline - time.monotonic()) <= 0:
                return answer
            await self.after(events, min(left, pause))

    def follow_notifications(self, source: Notifications) -> None:
        self.enter_context(source.watch(self._count))

    async def rest(self, quiet: float, deadline: float) -> bool:
        """Wait until there has been no event for `quiet` seconds; False at the deadline."""
        while (left := self.last_event + quiet - time.monotonic()) > 0:
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(left)
        return True

    def _count(self) -> None:
        self.events += 1
        self.last_event = time.monotonic()
        self._wake()

    def _wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)


async def persist(
    activity: Activity, attempt: Callable[[], Awaitable[Result]], seconds: float, *passing: Code
) -> Result:
    """Try again at each change, for as long as the attempt fails with a code that may pass."""
    deadline = time.monotonic() + seconds
    while True:
        events, began = activity.events, time.monotonic()
        try:
            return await attempt()
        except DeskhandError as error:
            if error.code not in passing or error.delivered != "no" or time.monotonic() >= deadline:
                raise
        now = time.monotonic()
        stormy = activity.events > events + 20
        # In a storm of events, or on a huge window, the app must be left time for its own work.
        await asyncio.sleep(min(now - began, deadline - now) if stormy else 0)
        await activity.after(events, min(max(POLL, 3 * (now - began)), deadline - now))
