"""A connection to the desktop portals. Their sessions end with it."""

import asyncio
import contextlib
import secrets
from typing import Any

from dbus_fast import Message, Variant
from dbus_fast.aio import MessageBus

from deskhand.backends.linux.freedesktop import bus
from deskhand.backends.linux.freedesktop.bus import Remote
from deskhand.backends.seam.waiting import in_time
from deskhand.model.errors import DeskhandError

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
REMOTE_DESKTOP = Remote(_NAME, _PATH, "org.freedesktop.portal.RemoteDesktop")
SCREENSHOT = Remote(_NAME, _PATH, "org.freedesktop.portal.Screenshot")
GRANT = "deskhand permissions grant"
_CANCELLED = 1


class Link:
    def __init__(self, connection: MessageBus) -> None:
        self._connection = connection
        self._responses: dict[str, asyncio.Future[list[Any]]] = {}
        # As when the user ends the remote control from the panel.
        self.is_over = False
        connection.add_message_handler(self._on_message)

    @classmethod
    async def open(cls, address: str) -> "Link":
        self = cls(await bus.connect(address))
        for rule in (f"sender='{_NAME}'", f"member='NameOwnerChanged',arg0='{_NAME}'"):
            await self.call(bus.DBUS, "AddMatch", "s", f"type='signal',{rule}")
        return self

    async def call(self, portal: Remote, member: str, signature: str, *body: Any) -> bool:
        return await bus.call(self._connection, portal, member, signature, *body) is not None

    async def request(
        self, portal: Remote, member: str, *body: Variant, seconds: float, **options: Variant
    ) -> dict[str, Any]:
        """Make a call that may put a question to the user, which is withdrawn after `seconds`."""
        token = new_token()
        sender = str(self._connection.unique_name).removeprefix(":").replace(".", "_")
        path = f"{_PATH}/request/{sender}/{token.value}"
        self._responses[path] = response = asyncio.get_running_loop().create_future()
        signature = "".join(it.signature for it in body) + "a{sv}"
        values = (*(it.value for it in body), options | {"handle_token": token})
        try:
            if not await self.call(portal, member, signature, *values):
                raise _failure(portal)
            code, results = await in_time(response, seconds)
        except TimeoutError:
            message = "the desktop asked the user for consent, and got no answer"
            raise DeskhandError("permission", message, GRANT) from None
        finally:
            del self._responses[path]
            if response.cancelled():
                with contextlib.suppress(DeskhandError):
                    request = Remote(_NAME, path, "org.freedesktop.portal.Request")
                    await self.call(request, "Close", "")
        if code == _CANCELLED:
            raise DeskhandError("permission", "the user, or the desktop, said no", GRANT)
        if code:
            raise _failure(portal)
        return {name: it.value for name, it in results.items()}

    def close(self) -> None:
        self.is_over = True
        self._connection.disconnect()

    def _on_message(self, message: Message) -> None:
        response = self._responses.get(message.path or "")
        if message.member == "Response" and response and not response.done():
            response.set_result(message.body)
        elif message.member == "Closed" or (
            message.member == "NameOwnerChanged" and not message.body[2]
        ):
            self.is_over = True


def new_token() -> Variant:
    return Variant("s", f"deskhand_{secrets.token_hex(8)}")


def _failure(portal: Remote) -> DeskhandError:
    message = f"the desktop's {portal.interface.rpartition('.')[2]} portal refused, or failed"
    return DeskhandError("permission", message, f"allow it in the desktop's settings, or {GRANT}")
