"""A session of Mutter's remote desktop. It ends with the connection that made it."""

import asyncio
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from deskhand.backends.linux.freedesktop import bus
from deskhand.backends.linux.freedesktop.bus import Remote
from deskhand.backends.seam.waiting import STALL_LIMIT, in_time
from deskhand.model.errors import DeskhandError

MUTTER = "org.gnome.Mutter.RemoteDesktop"
_SERVICE = Remote(MUTTER, "/org/gnome/Mutter/RemoteDesktop", MUTTER)
_PROPERTIES = "org.freedesktop.DBus.Properties"


class RemoteSession:
    def __init__(self, link: MessageBus, path: str) -> None:
        self.link = link
        self.remote = Remote(MUTTER, path, f"{MUTTER}.Session")
        # As when the user stops it from the top bar, or the screen locks.
        self.closed = asyncio.Event()
        link.add_message_handler(self._on_message)

    @classmethod
    async def open(cls, address: str) -> "RemoteSession":
        link = await bus.connect(address, descriptors=True)
        if not (reply := await bus.call(link, _SERVICE, "CreateSession")):
            link.disconnect()
            message = "GNOME allows no remote control just now"
            raise DeskhandError("permission", message, "unlock the screen")
        self = cls(link, reply[0])
        owner = f"type='signal',member='NameOwnerChanged',arg0='{MUTTER}'"
        for rule in (f"type='signal',path='{reply[0]}'", owner):
            await bus.call(link, bus.DBUS, "AddMatch", "s", rule)
        return self

    async def call(self, member: str, signature: str = "", *body: Any) -> None:
        if await bus.call(self.link, self.remote, member, signature, *body) is None:
            message = "GNOME has ended the remote control, or refused it"
            raise DeskhandError("permission", message, "unlock the screen", delivered="unknown")

    async def catch_up(self) -> None:
        """Return once every signal that Mutter has sent so far has come."""
        await bus.call(self.link, self.remote._replace(interface=_PROPERTIES), "GetAll", "s", "")

    async def descriptor(self, member: str, signature: str, *body: Any) -> int | None:
        message = Message(*self.remote, member, signature=signature, body=list(body))
        try:
            reply = await in_time(self.link.call(message), STALL_LIMIT.get())
        except (OSError, EOFError):
            raise DeskhandError("app_unresponsive", "GNOME is not answering", "try again") from None
        return reply.unix_fds[0] if reply and reply.unix_fds else None

    def close(self) -> None:
        self.closed.set()
        self.link.disconnect()

    def _on_message(self, message: Message) -> None:
        if message.message_type is MessageType.SIGNAL:
            if message.member in ("Closed", "NameOwnerChanged"):
                self.closed.set()
