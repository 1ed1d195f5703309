"""Notifications. No server can be asked what it shows, so the bus is watched for them."""

import asyncio
import contextlib
import html
import itertools
import re
from contextlib import AbstractContextManager
from typing import Any

from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from deskhand.backends.linux.freedesktop.bus import DBUS, Remote, SessionBus, call, connect
from deskhand.backends.listeners import Listeners
from deskhand.backends.seam.waiting import Wake, in_time
from deskhand.model.errors import DeskhandError
from deskhand.model.shell import Notification, NotificationAction

_NAME, _PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
SERVER = Remote(_NAME, _PATH, _NAME)
_DUNST = Remote(_NAME, _PATH, "org.dunstproject.cmd0")
_PLASMA = Remote(_NAME, _PATH, "org.kde.NotificationManager")
# GTK apps use this where GNOME Shell offers it. It says nothing when the user closes one.
_GTK = Remote("org.gtk.Notifications", "/org/gtk/Notifications", "org.gtk.Notifications")
# Its notifications have names. They are given numbers that no server's can reach.
_FIRST_GTK_NUMBER = 5_000_000_001
_RULES = [
    f"type='method_call',interface='{_GTK.interface}'",
    f"type='method_call',interface='{_NAME}',member='Notify'",
    f"sender='{_NAME}'",
    f"type='signal',sender='{DBUS.name}',member='NameOwnerChanged',arg0='{_NAME}'",
]
_MARKUP = re.compile(r"</?(?:[biu]|a|img)(?:\s[^<>]*)?/?>")
_URGENCIES = {0: "low", 2: "critical"}
_MOST_KEPT = 200
_LONGEST_TEXT = 10_000


class FreedesktopNotifications:
    def __init__(self, bus: SessionBus) -> None:
        self._bus = bus
        self._monitor: MessageBus | None = None
        self._starting = asyncio.Lock()
        self._listeners = Listeners()
        self._serials = itertools.count(1)
        # What was sent and not yet given a number, by its sender and the message's serial.
        self._sent: dict[tuple[str | None, int], Notification] = {}
        self._seen: list[Notification] = []
        self._gtk_numbers = itertools.count(_FIRST_GTK_NUMBER)
        # By number: the app's id, and its own name for the notification.
        self._gtk_names: dict[int, list[str]] = {}
        self._barriers: list[asyncio.Event] = []

    async def listen(self) -> None:
        async with self._starting:
            if self._monitor and self._monitor.connected:
                return
            # A monitor may send nothing more, so it needs a connection of its own.
            monitor = await connect(self._bus.address)
            monitor.add_message_handler(self._on_message)
            own = (await self._bus.link()).unique_name
            rules = [*_RULES, f"type='method_call',sender='{own}',member='GetId'"]
            monitoring = DBUS._replace(interface=f"{DBUS.interface}.Monitoring")
            if await call(monitor, monitoring, "BecomeMonitor", "asu", rules, 0) is None:
                monitor.disconnect()
                message = "the session bus does not let notifications be watched"
                raise DeskhandError("permission", message, "run deskhand outside its sandbox")
            self._monitor = monitor

    async def seen(self) -> list[Notification]:
        await self.listen()
        # Once the monitor has seen this call, it has seen all that came before it.
        self._barriers.append(passed := asyncio.Event())
        try:
            await self._bus.call(DBUS, "GetId")
            with contextlib.suppress(TimeoutError):
                await in_time(passed.wait(), 1)
        finally:
            if passed in self._barriers:
                self._barriers.remove(passed)
        return list(self._seen)

    async def has_server(self) -> bool:
        startable = await self._bus.one(DBUS, "ListActivatableNames") or ()
        return _NAME in startable or await self._bus.has(_NAME)

    async def dismiss(self, notification: Notification) -> None:
        if names := self._gtk_names.get(notification.id):
            await self._bus.call(_GTK, "RemoveNotification", "ss", *names)
        else:
            await self._bus.call(SERVER, "CloseNotification", "u", notification.id)

    async def invoke(self, notification: Notification, key: str) -> None:
        """The standard leaves this to the server's own buttons, so each has its own way."""
        server = await self._bus.one(SERVER, "GetServerInformation")
        if server == "dunst":
            await self._invoke_in_dunst(notification, key)
        # Plasma's call has never been run against Plasma.
        elif await self._bus.call(_PLASMA, "InvokeAction", "us", notification.id, key) is None:
            raise _by_hand(f"the notification server ({server}) lets no program choose an action")

    def watch(self, wake: Wake) -> AbstractContextManager[None]:
        return self._listeners.add(wake)

    async def _invoke_in_dunst(self, notification: Notification, key: str) -> None:
        if key != "default" and len(notification.actions) > 1:
            raise _by_hand("dunst lets a program choose only the default or the only action")
        # It is told a place on the screen, in an order that cannot be read.
        counts = [await self._bus.get(_DUNST, it) for it in ("displayedLength", "waitingLength")]
        if counts != [1, 0]:
            raise DeskhandError(
                "ambiguous",
                "dunst can be told to act only while it shows one notification",
                "deskhand notifications dismiss ID, for each of the others",
                candidates=[it for it in self._seen if it.open],
            )
        await self._bus.call(_DUNST, "NotificationAction", "u", 0)

    def _on_message(self, message: Message) -> bool:
        kind, body = message.message_type, message.body
        if kind is MessageType.METHOD_CALL:
            if message.member == "GetId" and self._barriers:
                self._barriers.pop(0).set()
            elif message.signature == "susssasa{sv}i":
                self._sent[message.sender, message.serial] = self._described(body)
                if len(self._sent) > _MOST_KEPT:
                    del self._sent[next(iter(self._sent))]
            elif (message.member, message.signature) == ("AddNotification", "ssa{sv}"):
                # GTK asks for no reply.
                self._add(self._described_by_gtk(*body))
            elif message.member == "RemoveNotification":
                for it in self._seen:
                    it.open = False if self._gtk_names.get(it.id) == body else it.open
                self._listeners.wake()
            # Unless told that it is dealt with, the library would answer it.
            return True
        if kind is MessageType.SIGNAL:
            self._on_signal(message.member, message.signature, body)
        elif new := self._sent.pop((message.destination, message.reply_serial), None):
            if message.signature == "u":
                new.id = body[0]
                self._add(new)
        return False

    def _add(self, new: Notification) -> None:
        kept = [it for it in self._seen if it.id != new.id or it.open is False]
        self._seen = [*kept, new][-_MOST_KEPT:]
        self._listeners.wake()

    def _on_signal(self, member: str | None, signature: str, body: list[Any]) -> None:
        server_left = member == "NameOwnerChanged" and body[1]
        for it in self._seen:
            about = (member, signature) if body[:1] == [it.id] else None
            if server_left or about == ("NotificationClosed", "uu"):
                it.open = False
            elif about == ("ActionInvoked", "us") and it.open:
                it.chosen = [*it.chosen, body[1]]
        self._listeners.wake()

    def _described(self, body: list[Any]) -> Notification:
        app, _, _, title, text, actions, hints, _ = body
        urgency = getattr(hints.get("urgency"), "value", None)
        return Notification(
            0,
            next(self._serials),
            app[:_LONGEST_TEXT],
            title[:_LONGEST_TEXT],
            html.unescape(_MARKUP.sub("", text[:_LONGEST_TEXT])),
            _URGENCIES.get(urgency if isinstance(urgency, int) else 1, "normal"),
            [NotificationAction(*it) for it in zip(actions[::2], actions[1::2], strict=False)],
        )

    def _described_by_gtk(self, app: str, name: str, variants: dict[str, Any]) -> Notification:
        known = {it.id for it in self._seen}
        self._gtk_names = {key: it for key, it in self._gtk_names.items() if key in known}
        numbers = (key for key, it in self._gtk_names.items() if it == [app, name])
        self._gtk_names[number := next(numbers, 0) or next(self._gtk_numbers)] = [app, name]
        facts = {key: it.value for key, it in variants.items()}
        title, text = (str(facts.get(it, ""))[:_LONGEST_TEXT] for it in ("title", "body"))
        urgency = {"low": "low", "urgent": "critical"}.get(str(facts.get("priority")), "normal")
        # Its buttons are left out, since no program can press them.
        return Notification(number, next(self._serials), app, title, text, urgency, [], None)


def _by_hand(why: str) -> DeskhandError:
    return DeskhandError("unsupported", why, "deskhand screenshot --screen, to see its buttons")
