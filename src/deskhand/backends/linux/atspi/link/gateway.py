"""Every call to an app goes through here: deadlines, and the cap on calls in flight."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import Ref
from deskhand.backends.linux.atspi.link.reorders import Reorders
from deskhand.backends.linux.atspi.link.wire import CLOSED, Method, Refusal, Wire
from deskhand.backends.seam.waiting import STALL_LIMIT, in_time
from deskhand.model.errors import Delivered, DeskhandError

Call = tuple[Ref, Method, *tuple[Any, ...]]

_IN_FLIGHT = 64
# An app that is already known to hang gets only this long to show that it has woken.
_SECOND_CHANCE = 0.3
_DEPARTED = {
    CLOSED.name,
    "org.freedesktop.DBus.Error.ServiceUnknown",
    "org.freedesktop.DBus.Error.NoReply",
}


class AppGoneError(Exception):
    """The app has left the bus."""


class _Batch:
    __slots__ = ("answers", "done", "missing")

    def __init__(self, size: int, done: asyncio.Future[None]) -> None:
        self.answers: list[Any] = [None] * size
        self.missing = size
        self.done = done


class Gateway:
    """The way to one app. A call that the app refuses is answered with None."""

    def __init__(self, shared: Wire, name: str) -> None:
        self.name = name
        self.root: Ref = (name, protocol.ROOT)
        self.label = "the app"
        self.calls = 0
        self.reorders = Reorders()
        self._shared = self._wire = shared
        self._direct_address = ""
        self._loop = asyncio.get_running_loop()
        self._queue: deque[tuple[_Batch, int, Call]] = deque()
        self._in_flight = 0
        self._last_heard = 0.0

    async def go_direct(self, reachable: Callable[[str], str | None]) -> None:
        """Talk to the app without the bus between, if it offers an address that can be reached."""
        offered = await self.one(self.root, protocol.DIRECT_ADDRESS)
        if address := offered and reachable(offered):
            self._direct_address = address
            self._wire = await self._connect() or self._shared

    def close(self) -> None:
        if self._wire is not self._shared:
            self._wire.close()

    async def one(self, ref: Ref, method: Method, *args: Any) -> Any:
        return (await self.ask([(ref, method, *args)]))[0]

    async def ask(self, calls: Sequence[Call]) -> list[Any]:
        """Make calls that change nothing, pipelined."""
        if not calls:
            return []
        batch = _Batch(len(calls), self._loop.create_future())
        if not self._in_flight:
            self._last_heard = self._loop.time()
        self._queue.extend((batch, index, call) for index, call in enumerate(calls))
        self._pump()
        limit = STALL_LIMIT.get()
        timer: asyncio.TimerHandle

        def check() -> None:
            nonlocal timer
            if (left := self._last_heard + limit - self._loop.time()) > 0:
                timer = self._loop.call_later(left, check)
            elif not batch.done.done():
                self._queue = deque(entry for entry in self._queue if entry[0] is not batch)
                batch.done.set_exception(self._unresponsive("no"))

        timer = self._loop.call_later(_SECOND_CHANCE, check)
        try:
            await batch.done
        finally:
            timer.cancel()
        return batch.answers

    @property
    def is_direct(self) -> bool:
        return bool(self._direct_address)

    async def deliver(self, ref: Ref, method: Method, *args: Any) -> bool:
        """Make a call that acts, once. False means that the app refused it.

        A GTK 3 app runs a dialog inside the call that opened it. For as long as that is up, it
        reads nothing more from that connection, and if anything does arrive there, even a hang-up,
        the next key press deadlocks it. So the call gets a connection of its own, which the app
        itself holds open until the call returns.
        """
        own = await self._connect() if self._direct_address and ref[0] == self.name else None
        taken: asyncio.Future[bool] = self._loop.create_future()

        def answered(value: Any) -> None:
            if taken.done():
                return
            if type(value) is Refusal and value.name in _DEPARTED:
                taken.set_exception(self._unresponsive("unknown"))
            else:
                taken.set_result(value is not False and type(value) is not Refusal)

        try:
            self.calls += 1
            if own:
                own.send_with_own_end(*ref, method, args, answered)
            else:
                self._shared.send(*ref, method, args, answered)
                # Qt does not answer while such a dialog is up. Calls are taken in order, so an
                # answer to the next one shows that this one is running.
                barrier = (ref[0], protocol.ROOT, protocol.GET_ROLE, ())
                self._shared.send(*barrier, lambda _: answered(True))
            return await in_time(taken, STALL_LIMIT.get())
        except TimeoutError:
            raise self._unresponsive("unknown") from None
        finally:
            if own:
                own.close()

    async def _connect(self) -> Wire | None:
        try:
            async with asyncio.timeout(STALL_LIMIT.get()):
                return await Wire.connect(self._direct_address, greet=True)
        except TimeoutError:
            raise self._unresponsive("no") from None
        except OSError:
            # The socket is inside the app's sandbox.
            self._direct_address = ""
            return None

    def _pump(self) -> None:
        while self._queue and self._in_flight < _IN_FLIGHT:
            batch, index, call = self._queue.popleft()
            if batch.done.done():
                continue
            name, path = call[0]
            ours = name == self.name
            self._in_flight += 1
            self.calls += 1
            (self._wire if ours and not self._wire.closed.is_set() else self._shared).send(
                name, path, call[1], call[2:], partial(self._received, batch, index, ours)
            )

    def _received(self, batch: _Batch, index: int, ours: bool, value: Any) -> None:
        self._in_flight -= 1
        self._last_heard = self._loop.time()
        if type(value) is not Refusal:
            batch.answers[index] = value
        elif ours and value.name in _DEPARTED and not batch.done.done():
            batch.done.set_exception(AppGoneError())
        batch.missing -= 1
        if not batch.missing and not batch.done.done():
            batch.done.set_result(None)
        if self._queue and self._in_flight <= _IN_FLIGHT // 2:
            self._pump()

    def _unresponsive(self, delivered: Delivered) -> DeskhandError:
        return DeskhandError(
            "app_unresponsive",
            f"{self.label} is not answering",
            "deskhand wait --stable",
            delivered=delivered,
        )


@contextlib.contextmanager
def while_alive() -> Iterator[None]:
    try:
        yield
    except AppGoneError:
        raise DeskhandError("window_gone", "the app has ended", "deskhand windows") from None
