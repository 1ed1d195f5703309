"""The daemon's socket: requests in, answers out, until it is idle or its desktop has gone."""

import asyncio
import contextlib
import functools
import gc
import marshal
import os
import time
from collections.abc import Awaitable, Callable
from typing import Any

from deskhand import client
from deskhand.backends.compose import open_desktop, with_session_bus
from deskhand.daemon import lifecycle, virtual
from deskhand.daemon.places import Place, Record
from deskhand.daemon.shared_secrets import SharedSecrets
from deskhand.daemon.transport import STOP, is_own_user, listen, on_stop_signal
from deskhand.engine.session.activity import ON_WAIT
from deskhand.engine.session.state import Session
from deskhand.model.durations import parse_duration
from deskhand.model.errors import DeskhandError

Message = tuple[Any, ...]
ReadInput = Callable[[], Awaitable[bytes]]
Handler = Callable[[Session, Message, ReadInput], Awaitable[Message]]

_LARGEST_MESSAGE = client.MOST_INPUT + (8 << 20)
_IDLE_LIMIT = "30m"
_CHECK_EVERY = 30.0
_MOST_LITTER = 2_000_000
_PARTING_LIMIT = 2.0


class Server:
    def __init__(self, place: Place, record: Record, session: Session, handle: Handler) -> None:
        self.place, self.record, self.session, self.handle = place, record, session, handle
        self.stamp = client.stamp()
        self.connections: set[_Connection] = set()
        self.last_used = time.monotonic()
        self.told_to_stop = asyncio.Event()
        self._remembered = session.memory()
        self._virtual = lifecycle.virtual_desktop(place)
        self._repairing = asyncio.Lock()

    async def repair(self) -> bool:
        """Says whether the desktop has all its helpers, after restarting those that it had lost."""
        async with self._repairing:
            if not (before := self._virtual) or not virtual.lost_helpers(before):
                return True
            try:
                now = await asyncio.to_thread(lifecycle.repair, self.place, dict(os.environ))
            except (DeskhandError, OSError):
                return False
            replaced = virtual.replaced(before, now or before)
            if virtual.SESSION_BUS in replaced:
                await with_session_bus(self.session.desktop, self.session.desktop.virtual)
            if virtual.MANAGER in replaced:
                await self._recognize_windows()
            self._virtual = now
            return True

    async def _recognize_windows(self) -> None:
        """A window that passes to a new manager looks as if its app had hidden and shown it."""
        session, memory = self.session, self.session.memory()
        keys = {it.key[:2]: it.key for it in await session.desktop.windows.frames()}
        session.current = [keys.get(key[:2], key) for key in session.current]
        for key, _ in memory.windows:
            if (new := keys.get(key[:2])) and key in session.refs.windows:
                session.refs.windows[new] = session.refs.windows.pop(key)

    def remember(self) -> None:
        """Called before each answer leaves, so that no ref in it can be handed out again."""
        if (memory := self.session.memory()) != self._remembered:
            self.place.save(memory)
            self._remembered = memory

    async def until_idle(self) -> None:
        limit = parse_duration(os.environ.get("DESKHAND_IDLE") or _IDLE_LIMIT)
        identity = self.place.socket.stat().st_ino
        while True:
            await asyncio.sleep(min(limit, _CHECK_EVERY))
            if not self.place.socket.exists() or self.place.socket.stat().st_ino != identity:
                return
            # Without its window manager, a desktop lists none of its windows.
            if not await self.repair():
                continue
            has_windows = self.record.virtual and await self.session.desktop.windows.frames()
            if not (has_windows or self.connections or time.monotonic() < self.last_used + limit):
                if self._put_away():
                    return

    def _put_away(self) -> bool:
        with self.place.locked():
            if self._virtual and virtual.lost_helpers(self._virtual):
                return False
            if self.record.virtual and not virtual.lists_windows(self.record):
                return False
            self.place.socket.unlink()
            if self.record.virtual and (record := self.place.record()) and record.virtual:
                # It has no windows, so nothing is lost; the next command starts it again.
                virtual.stop(self.place, record.virtual)
                record.virtual.processes = []
                self.place.save(record)
        return True


class _Connection(asyncio.Protocol):
    """Serves one request at a time. A client that hangs up cancels its request."""

    def __init__(self, server: Server) -> None:
        self.task: asyncio.Task[None] | None = None
        self._server = server
        self._buffer = bytearray()
        self._input: asyncio.Future[bytes] | None = None
        self._transport: asyncio.Transport
        self._heartbeat: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport
        if not is_own_user(transport):
            transport.abort()
        self._server.connections.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._server.connections.discard(self)
        if self.task:
            self.task.cancel()

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        size = int.from_bytes(self._buffer[:4])
        if size > _LARGEST_MESSAGE:
            self._transport.abort()
        elif len(self._buffer) >= 4 + size:
            body, self._buffer = self._buffer[4 : 4 + size], self._buffer[4 + size :]
            try:
                self._dispatch(marshal.loads(body))
            except (ValueError, EOFError, TypeError, IndexError, KeyError):
                self._transport.abort()

    def _dispatch(self, message: Message) -> None:
        if self._input and not self._input.done():
            self._input.set_result(message[0])
        elif self.task:
            self._transport.abort()
        elif message == STOP:
            self._server.told_to_stop.set()
        elif message[0] != self._server.stamp:
            self._send(("outdated",))
        else:
            self.task = asyncio.create_task(self._serve(message[1:]))

    async def _serve(self, request: Message) -> None:
        server = self._server
        self._heartbeat = asyncio.get_running_loop().call_later(client.HEARTBEAT, self._beat)
        # Once is enough to tell a client that a wait has had its first look.
        ON_WAIT.set(functools.cache(lambda: self._send(("working",))))
        try:
            if await server.repair():
                reply = await server.handle(server.session, request, self._read_input)
            else:
                # The client tries for itself, and says why it cannot be done.
                reply = ("unsent",)
            server.remember()
            self._send(reply)
        except BaseException:
            self._transport.abort()
            raise
        finally:
            self._heartbeat.cancel()
            self.task, server.last_used = None, time.monotonic()
            # The collector counts objects, and would let a few very long texts pile up.
            if server.session.litter > _MOST_LITTER:
                server.session.litter = 0
                asyncio.get_running_loop().call_soon(gc.collect)

    async def _read_input(self) -> bytes:
        self._input = asyncio.get_running_loop().create_future()
        self._send(("stdin",))
        return await self._input

    def _beat(self) -> None:
        self._send(("working",))
        self._heartbeat = asyncio.get_running_loop().call_later(client.HEARTBEAT, self._beat)

    def _send(self, message: Message) -> None:
        self._transport.write(client.pack(message))


async def serve(place: Place, handle: Handler, announce: Callable[[], None]) -> None:
    record = place.record()
    assert record
    desktop = await open_desktop(record.backend, record.env, place.folder, bool(record.virtual))
    desktop.virtual = record.virtual is not None
    session = Session(place.name, desktop, place.memory(), SharedSecrets(place, record).exchange)
    desktop.is_secret = session.secrets.holds_named
    server = Server(place, record, session, handle)
    parse_duration(os.environ.get("DESKHAND_IDLE") or _IDLE_LIMIT)
    stop_listening = await listen(place.socket, lambda: _Connection(server))
    told_to_stop = server.told_to_stop
    on_stop_signal(told_to_stop.set)
    # A reading makes thousands of short-lived objects, and would set the collector off mid-way.
    gc.freeze()
    gc.set_threshold(50_000, 1, 1)
    gc.enable()
    announce()
    endings = (told_to_stop.wait(), desktop.ended(), server.until_idle())
    await asyncio.wait(map(asyncio.ensure_future, endings), return_when=asyncio.FIRST_COMPLETED)
    stop_listening()
    if tasks := [connection.task for connection in server.connections if connection.task]:
        for task in tasks if told_to_stop.is_set() else ():
            task.cancel()
        await asyncio.wait(tasks, timeout=_PARTING_LIMIT)
    if desktop.input:
        with contextlib.suppress(DeskhandError):
            await desktop.input.release()
