"""A connection to the compositor: Wayland's wire format, and the objects made over it.

Arguments are spelled a letter each: `i` and `u` integers (objects too), `f` fixed point, `s` a
string, `a` an array of integers, `h` a file descriptor.
"""

import asyncio
import contextlib
import itertools
import os
import socket
import struct
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from deskhand.backends.linux.sandboxes import peer_pid
from deskhand.backends.seam.waiting import STALL_LIMIT, in_time
from deskhand.model.errors import DeskhandError

# What to do with an object's events, by their numbers: the arguments, and who takes them.
Events = Mapping[int, tuple[str, Callable[..., object]]]

_DISPLAY = 1
_SYNC, _GET_REGISTRY, _BIND = 0, 1, 0
_MOST_DESCRIPTORS = 253


@contextlib.contextmanager
def shared_memory(size: int, content: bytes = b"") -> Iterator[int]:
    descriptor = os.memfd_create("deskhand")
    try:
        os.ftruncate(descriptor, size)
        os.pwrite(descriptor, content, 0)
        yield descriptor
    finally:
        os.close(descriptor)


class Wire:
    def __init__(self, path: str) -> None:
        self.path = path
        self.closed = asyncio.Event()
        # What the compositor offers, by its number: the interface and its version.
        self.offers: dict[int, tuple[str, int]] = {}
        self._link = socket.socket(socket.AF_UNIX)
        self._link.settimeout(STALL_LIMIT.get())
        self._loop = asyncio.get_running_loop()
        self._events: dict[int, Events] = {_DISPLAY: {0: ("uus", self._fail), 1: ("u", self._free)}}
        self._ids = itertools.count(2)
        self._spare: list[int] = []
        self._bound: dict[int, int] = {}
        self._registry = 0
        self._unread = b""
        self._descriptors: deque[int] = deque()
        self._waiting: set[asyncio.Future[Any]] = set()
        self._why = "the compositor has gone"

    @classmethod
    async def open(cls, path: str) -> "Wire":
        self = cls(path)
        try:
            self._link.connect(path)
        except OSError as error:
            self._link.close()
            message = f"the Wayland display {path} cannot be reached: {error.strerror or error}"
            raise DeskhandError("no_desktop", message, "deskhand session open --virtual") from None
        self._loop.add_reader(self._link, self._receive)
        self._registry = self.new({0: ("usu", self._offered), 1: ("u", self.offers.pop)})
        self.send(_DISPLAY, _GET_REGISTRY, "u", self._registry)
        await self.sync()
        return self

    @property
    def pid(self) -> int:
        return peer_pid(self._link)

    def numbers(self, interface: str) -> list[int]:
        return [number for number, (name, _) in self.offers.items() if name == interface]

    def bind(self, number: int, version: int = 1, events: Events | None = None) -> int:
        """The object for one of the offers, which is made only once."""
        if number not in self._bound:
            self._bound[number] = made = self.new(events)
            interface, newest = self.offers[number]
            self.send(self._registry, _BIND, "usuu", number, interface, min(version, newest), made)
        return self._bound[number]

    def the(self, interface: str, version: int = 1) -> int:
        if not (numbers := self.numbers(interface)):
            message = f"the compositor does not offer {interface}"
            raise DeskhandError("unsupported", message, "deskhand doctor")
        return self.bind(numbers[0], version)

    def new(self, events: Events | None = None) -> int:
        """An id for an object. The request that makes it must be the next to make any."""
        made = self._spare.pop() if self._spare else next(self._ids)
        self.listen(made, events or {})
        return made

    def make(
        self, maker: int, request: int, spelling: str = "", *values: Any, on: Events | None = None
    ) -> int:
        """Send a request whose first argument is a new object."""
        made = self.new(on)
        self.send(maker, request, "u" + spelling, made, *values)
        return made

    def listen(self, target: int, events: Events) -> None:
        self._events[target] = events

    def send(self, target: int, request: int, spelling: str = "", *values: Any) -> None:
        body = b"".join(map(_packed, spelling, values))
        message = struct.pack("II", target, (len(body) + 8) << 16 | request) + body
        descriptors = [it for letter, it in zip(spelling, values, strict=True) if letter == "h"]
        try:
            sent = socket.send_fds(self._link, [message], descriptors) if descriptors else 0
            self._link.sendall(message[sent:])
        except OSError:
            self.close()
            raise self._lost() from None

    async def sync(self) -> None:
        """Wait until the compositor has worked off all that was sent."""
        done = self._loop.create_future()

        def finish(_: int) -> None:
            if not done.done():
                done.set_result(None)

        self.make(_DISPLAY, _SYNC, on={0: ("u", finish)})
        await self.answer(done)

    async def answer(self, future: asyncio.Future[Any]) -> Any:
        self._waiting.add(future)
        try:
            return await in_time(future, STALL_LIMIT.get())
        except TimeoutError:
            why = "the compositor is not answering"
            raise DeskhandError("app_unresponsive", why, "try again", delivered="unknown") from None
        finally:
            self._waiting.discard(future)

    def close(self) -> None:
        if not self.closed.is_set():
            self.closed.set()
            self._loop.remove_reader(self._link)
            self._link.close()
            for future in self._waiting:
                if not future.done():
                    future.set_exception(self._lost())

    def _lost(self) -> DeskhandError:
        return DeskhandError("session_lost", self._why, "deskhand doctor", delivered="unknown")

    def _offered(self, number: int, interface: str, version: int) -> None:
        self.offers[number] = interface, version

    def _fail(self, _target: int, _code: int, message: str) -> None:
        self._why = f"the compositor refused a request: {message}"
        self.close()

    def _free(self, target: int) -> None:
        self._events.pop(target, None)
        self._spare.append(target)

    def _receive(self) -> None:
        data, descriptors = b"", list[int]()
        with contextlib.suppress(OSError):
            data, descriptors, *_ = socket.recv_fds(self._link, 1 << 16, _MOST_DESCRIPTORS)
        if not data:
            self.close()
        self._descriptors += descriptors
        self._unread += data
        while len(self._unread) >= 8:
            target, word = struct.unpack_from("II", self._unread)
            if len(self._unread) < (size := word >> 16):
                return
            body, self._unread = self._unread[8:size], self._unread[size:]
            if event := self._events.get(target, {}).get(word & 0xFFFF):
                event[1](*self._unpacked(event[0], body))

    def _unpacked(self, spelling: str, body: bytes) -> Sequence[Any]:
        values: list[Any] = []
        at = 0
        for letter in spelling:
            if letter == "h":
                values.append(self._descriptors.popleft())
                continue
            (word,) = struct.unpack_from("i" if letter in "if" else "I", body, at)
            at += 4
            if letter == "s":
                values.append(body[at : at + word].rstrip(b"\0").decode(errors="replace"))
                at += word + -word % 4
            elif letter == "a":
                values.append(list(struct.unpack_from(f"{word // 4}I", body, at)))
                at += word
            else:
                values.append(word / 256 if letter == "f" else word)
        return values


def _packed(letter: str, value: Any) -> bytes:
    if letter == "s":
        text: bytes = value.encode() + b"\0"
        return struct.pack("I", len(text)) + text + bytes(-len(text) % 4)
    if letter == "f":
        return struct.pack("i", round(value * 256))
    return b"" if letter == "h" else struct.pack("i" if letter == "i" else "I", value)
