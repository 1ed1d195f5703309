"""The connection to the X server. Its calls block, so one thread of its own makes them all."""

import asyncio
import contextlib
import os
import select
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from Xlib import X
from Xlib import error as xerror
from Xlib.display import Display
from Xlib.protocol.event import ClientMessage

from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect

Result = TypeVar("Result")

DEADLINE = 10.0

# The protocol has 16 bits for each.
COORDINATES = Rect(-(1 << 15), -(1 << 15), 1 << 16, 1 << 16)


class Connection:
    """`run` is for the event loop. Everything else is for the jobs that it runs."""

    def __init__(self, name: str) -> None:
        try:
            self.display = Display(name)
        except (xerror.DisplayError, xerror.ConnectionClosedError, OSError, OverflowError) as error:
            raise DeskhandError(
                "no_desktop",
                f"cannot open the display {name}: {error}",
                "deskhand session open --virtual",
            ) from None
        # A request with no reply fails only when its window has just gone, which reads will show.
        self.display.set_error_handler(lambda *_: None)
        self.name = name
        self.root = self.display.screen().root
        self.handlers: list[Callable[[Any], None]] = []
        self.closed = asyncio.Event()
        self.loop = asyncio.get_running_loop()
        self._jobs: deque[tuple[Callable[[], Any], asyncio.Future[Any]]] = deque()
        self._bell = os.eventfd(0)
        threading.Thread(target=self._serve, name="x11", daemon=True).start()

    async def run(self, job: Callable[[], Result]) -> Result:
        if self.closed.is_set():
            raise _lost()
        future: asyncio.Future[Result] = self.loop.create_future()
        self._jobs.append((job, future))
        os.eventfd_write(self._bell, 1)
        timer = self.loop.call_later(DEADLINE, _finish, future, None, _stalled)
        try:
            return await future
        finally:
            timer.cancel()

    def atom(self, name: str) -> int:
        return int(self.display.get_atom(name))

    def window(self, id: int) -> Any:
        return self.display.create_resource_object("window", id)

    def get(self, window: Any, name: str) -> Any:
        """A property's value: bytes or a sequence of numbers, and empty if it is not set."""
        reply = window.get_property(self.atom(name), X.AnyPropertyType, 0, 1 << 16)
        return reply.value if reply else b""

    def tell_manager(self, window: int, message: str, *data: int) -> None:
        event = ClientMessage(
            window=window, client_type=self.atom(message), data=(32, [*data, 0, 0, 0, 0, 0][:5])
        )
        self.root.send_event(event, X.SubstructureRedirectMask | X.SubstructureNotifyMask)

    def same_client(self, first: int, second: int) -> bool:
        """Whether one program made both windows."""
        return not (first ^ second) & ~self.display.display.info.resource_id_mask

    @contextlib.contextmanager
    def frozen(self) -> Iterator[None]:
        """Keep every other client waiting, so that what was checked is still so when acted on."""
        self.display.grab_server()
        try:
            yield
        finally:
            self.display.ungrab_server()
            self.display.sync()

    def drain(self) -> None:
        """Handle the events that have arrived."""
        while self.display.pending_events():
            event = self.display.next_event()
            for handler in self.handlers:
                with contextlib.suppress(xerror.XError):
                    handler(event)

    def _serve(self) -> None:
        try:
            while True:
                while self._jobs:
                    self._do(*self._jobs.popleft())
                self.display.flush()
                self.drain()
                if self._bell in select.select([self.display, self._bell], [], [])[0]:
                    os.eventfd_read(self._bell)
        except (xerror.ConnectionClosedError, OSError):
            # The loop may have ended first.
            with contextlib.suppress(RuntimeError):
                self.loop.call_soon_threadsafe(self._end)

    def _do(self, job: Callable[[], Any], future: asyncio.Future[Any]) -> None:
        if future.done():
            return
        try:
            result = job()
        except xerror.ConnectionClosedError:
            self.loop.call_soon_threadsafe(_finish, future, None, _lost)
            raise
        except Exception as error:
            self.loop.call_soon_threadsafe(_finish, future, None, lambda caught=error: caught)
        else:
            self.loop.call_soon_threadsafe(_finish, future, result, None)

    def _end(self) -> None:
        self.closed.set()
        for _, future in self._jobs:
            _finish(future, None, _lost)


def _finish(
    future: asyncio.Future[Any], result: Any, failure: Callable[[], Exception] | None
) -> None:
    if future.done():
        return
    if failure:
        future.set_exception(failure())
    else:
        future.set_result(result)


def _lost() -> DeskhandError:
    return DeskhandError("session_lost", "the display has gone away", "deskhand session close")


def _stalled() -> DeskhandError:
    return DeskhandError(
        "timeout", "the X server is not answering", "deskhand status", delivered="unknown"
    )
