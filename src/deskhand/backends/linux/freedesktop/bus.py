"""The session bus. Every call on it has a deadline, and fails as a DeskhandError."""

import asyncio
from typing import Any, NamedTuple

from dbus_fast import AuthError, DBusError, InvalidAddressError, Message, MessageType
from dbus_fast.aio import MessageBus

from deskhand.backends.seam.waiting import STALL_LIMIT
from deskhand.model.errors import DeskhandError

_CONNECT_LIMIT = 3.0
_PROPERTIES = "org.freedesktop.DBus.Properties"


class Remote(NamedTuple):
    name: str
    path: str
    interface: str


DBUS = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")


async def connect(address: str, *, descriptors: bool = False) -> MessageBus:
    try:
        async with asyncio.timeout(_CONNECT_LIMIT):
            return await MessageBus(address, negotiate_unix_fd=descriptors).connect()
    except (OSError, EOFError, AuthError, DBusError, InvalidAddressError) as error:
        message = f"the session bus cannot be reached: {str(error) or 'it does not answer'}"
        raise DeskhandError("unsupported", message, "deskhand doctor") from None


async def call(
    link: MessageBus, remote: Remote, member: str, signature: str = "", *body: Any
) -> list[Any] | None:
    """The reply's values, or None if it was an error."""
    message = Message(*remote, member, signature=signature, body=list(body))
    try:
        async with asyncio.timeout(STALL_LIMIT.get()):
            reply = await link.call(message)
    except TimeoutError:
        why = f"{remote.interface} is not answering"
        raise DeskhandError("app_unresponsive", why, "try again", delivered="unknown") from None
    except (OSError, EOFError):
        raise DeskhandError("session_lost", "the session bus has gone", "deskhand doctor") from None
    return reply.body if reply and reply.message_type is MessageType.METHOD_RETURN else None


class SessionBus:
    """Connects when first used, and again if the link was lost."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._link: MessageBus | None = None
        self._connecting = asyncio.Lock()

    async def link(self) -> MessageBus:
        async with self._connecting:
            if not self._link or not self._link.connected:
                self._link = await connect(self.address)
            return self._link

    async def call(
        self, remote: Remote, member: str, signature: str = "", *body: Any
    ) -> list[Any] | None:
        return await call(await self.link(), remote, member, signature, *body)

    async def one(self, remote: Remote, member: str, signature: str = "", *body: Any) -> Any:
        reply = await self.call(remote, member, signature, *body)
        return reply[0] if reply else None

    async def get(self, remote: Remote, name: str) -> Any:
        asked = remote._replace(interface=_PROPERTIES)
        variant = await self.one(asked, "Get", "ss", remote.interface, name)
        return getattr(variant, "value", None)

    async def set(self, remote: Remote, name: str, variant: Any) -> None:
        asked = remote._replace(interface=_PROPERTIES)
        await self.call(asked, "Set", "ssv", remote.interface, name, variant)

    async def has(self, name: str) -> bool:
        return bool(await self.one(DBUS, "NameHasOwner", "s", name))

    async def pid_of(self, name: str) -> int | None:
        pid: int | None = await self.one(DBUS, "GetConnectionUnixProcessID", "s", name)
        return pid
