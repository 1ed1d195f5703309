"""One D-Bus connection: moves messages, and pairs replies with their calls.

dbus-fast encodes and decodes. Its MessageBus is not used, because it cannot talk to an app
directly (it insists on a Hello), and because it makes a system call for each message.
"""

import asyncio
import os
import socket
import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from dbus_fast import Message, MessageType, Variant
from dbus_fast._private.address import parse_address
from dbus_fast._private.unmarshaller import Unmarshaller

_HEADER = 16
_SERIAL = struct.Struct("<I")


class Method(NamedTuple):
    """A bus method, with any arguments that never vary."""

    interface: str
    member: str
    signature: str = ""
    fixed: tuple[Any, ...] = ()


class Refusal(NamedTuple):
    """An error reply."""

    name: str


CLOSED = Refusal("closed")

_PING = Method("org.freedesktop.DBus.Peer", "Ping")

Receiver = Callable[[Any], None]


class Wire:
    """A connection to a bus, or straight to one app."""

    def __init__(self, connected: socket.socket) -> None:
        self.on_signal: Callable[[Message], None] = lambda _: None
        self.closed = asyncio.Event()
        self._socket = connected
        self._loop = asyncio.get_running_loop()
        self._decoder = Unmarshaller(None, connected, False)
        self._serial = 0
        self._receivers: dict[int, Receiver] = {}
        self._unsent = bytearray()
        self._loop.add_reader(connected, self._read)

    @classmethod
    async def connect(cls, address: str, *, greet: bool = False) -> "Wire":
        """Connect to a Unix address, or raise OSError.

        With `greet`, wait until the other side is past the handshake, during which it would drop
        an attached file descriptor.
        """
        loop = asyncio.get_running_loop()
        sock = socket.socket(socket.AF_UNIX)
        sock.setblocking(False)
        try:
            await loop.sock_connect(sock, _socket_path(address))
            user = str(os.getuid()).encode().hex()
            await loop.sock_sendall(sock, f"\0AUTH EXTERNAL {user}\r\n".encode())
            if not (await loop.sock_recv(sock, 256)).startswith(b"OK"):
                raise PermissionError("the bus refused this user")
            await loop.sock_sendall(sock, b"NEGOTIATE_UNIX_FD\r\n")
            if not (await loop.sock_recv(sock, 256)).startswith(b"AGREE"):
                raise ConnectionError("the bus does not carry file descriptors")
            await loop.sock_sendall(sock, b"BEGIN\r\n")
        except BaseException:
            sock.close()
            raise
        wire = cls(sock)
        if greet:
            answered = asyncio.Event()
            wire.send("", "/", _PING, (), lambda _: answered.set())
            try:
                await answered.wait()
            except BaseException:
                wire.close()
                raise
        return wire

    def send(
        self, destination: str, path: str, method: Method, args: tuple[Any, ...], receiver: Receiver
    ) -> None:
        """Queue a call. The receiver gets the reply's value, or a Refusal."""
        if self.closed.is_set():
            self._loop.call_soon(receiver, CLOSED)
            return
        # Arguments that are not plain numbers may be a user's secret, so they are not remembered.
        if not args or all(type(arg) is int for arg in args):
            before, after = _around_path(destination, len(path), method, args)
            encoded = before + path.encode() + after
        else:
            encoded = _encode(destination, path, method, args)
        self._serial += 1
        self._receivers[self._serial] = receiver
        start = len(self._unsent)
        self._unsent += encoded
        _SERIAL.pack_into(self._unsent, start + 8, self._serial)
        if not start:
            self._loop.call_soon(self._write)

    def send_with_own_end(
        self, destination: str, path: str, method: Method, args: tuple[Any, ...], receiver: Receiver
    ) -> None:
        """Make a connection's one call, with our end of the connection attached to it.

        The other side keeps what is attached until it is done with the call, so it sees no
        hang-up before then, whatever becomes of this process.
        """
        own_end = [self._socket.fileno()]
        encoded = bytearray(_encode(destination, path, method, args, own_end))
        self._serial += 1
        self._receivers[self._serial] = receiver
        _SERIAL.pack_into(encoded, 8, self._serial)
        try:
            self._unsent += encoded[socket.send_fds(self._socket, [encoded], own_end) :]
        except OSError:
            self.close()
        if self._unsent:
            self._write()

    def close(self) -> None:
        if self.closed.is_set():
            return
        self.closed.set()
        self._loop.remove_reader(self._socket)
        self._loop.remove_writer(self._socket)
        self._socket.close()
        receivers, self._receivers = self._receivers, {}
        for receiver in receivers.values():
            receiver(CLOSED)

    def _write(self, waited: bool = False) -> None:
        if self.closed.is_set():
            return
        try:
            del self._unsent[: self._socket.send(self._unsent)]
        except BlockingIOError:
            pass
        except OSError:
            self.close()
            return
        if self._unsent:
            self._loop.add_writer(self._socket, self._write, True)
        elif waited:
            self._loop.remove_writer(self._socket)

    def _read(self) -> None:
        while not self.closed.is_set():
            try:
                message = self._decoder.unmarshall()
            except Exception:
                # Be it a hang-up or a malformed message, nothing more can be read.
                self.close()
                return
            if message is None:
                return
            if receiver := self._receivers.pop(message.reply_serial, None):
                receiver(_value(message))
            elif message.message_type is MessageType.SIGNAL:
                self.on_signal(message)


def _socket_path(address: str) -> str:
    for transport, options in parse_address(address):
        if transport == "unix" and "path" in options:
            return options["path"]
        if transport == "unix" and "abstract" in options:
            return "\0" + options["abstract"]
    raise ConnectionError(f"not a local bus address: {address}")


def _encode(
    destination: str, path: str, method: Method, args: tuple[Any, ...], fds: Sequence[int] = ()
) -> bytes:
    message = Message(
        destination or None,
        path,
        method.interface,
        method.member,
        signature=method.signature,
        body=[*method.fixed, *args],
        serial=1,
        unix_fds=list(fds),
        validate=False,
    )
    return bytes(message._marshall(bool(fds)))


@lru_cache(maxsize=4096)
def _around_path(
    destination: str, length: int, method: Method, args: tuple[int, ...]
) -> tuple[bytes, bytes]:
    """A call is the same for all objects whose paths are equally long, but for the path."""
    path = "/" * length
    encoded = _encode(destination, path, method, args)
    before, _, after = encoded[_HEADER:].partition(length.to_bytes(4, "little") + path.encode())
    start = _HEADER + len(before) + 4
    return encoded[:start], after


def _value(reply: Message) -> Any:
    if reply.message_type is MessageType.ERROR:
        return Refusal(reply.error_name or "")
    if len(reply.body) != 1:
        return reply.body
    (value,) = reply.body
    return value.value if type(value) is Variant else value
