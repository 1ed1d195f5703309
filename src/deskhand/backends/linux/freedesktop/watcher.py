"""The register of tray icons, for a virtual desktop, which has no panel to keep one."""

from dbus_fast import Message, MessageType, NameFlag, Variant
from dbus_fast.aio import MessageBus

from deskhand.backends.linux.freedesktop.bus import DBUS, Remote, SessionBus

_NAME = "org.kde.StatusNotifierWatcher"
WATCHER = Remote(_NAME, "/StatusNotifierWatcher", _NAME)
# Qt asks for this before it reads a property.
_DESCRIPTION = f"""<node><interface name="{_NAME}">
<method name="RegisterStatusNotifierItem"><arg type="s" direction="in"/></method>
<method name="RegisterStatusNotifierHost"><arg type="s" direction="in"/></method>
<property name="RegisteredStatusNotifierItems" type="as" access="read"/>
<property name="IsStatusNotifierHostRegistered" type="b" access="read"/>
<property name="ProtocolVersion" type="i" access="read"/>
</interface></node>"""


class Watcher:
    """Answers messages itself, since the library's services are not told who is calling."""

    def __init__(self) -> None:
        self._items: list[str] = []

    @classmethod
    async def serve(cls, bus: SessionBus) -> None:
        link: MessageBus = await bus.link()
        link.add_message_handler(cls()._on_message)
        gone = f"type='signal',sender='{DBUS.name}',member='NameOwnerChanged',arg2=''"
        await bus.call(DBUS, "AddMatch", "s", gone)
        await link.request_name(_NAME, NameFlag.ALLOW_REPLACEMENT)

    def _on_message(self, message: Message) -> Message | None:
        member, body = message.member, message.body
        if member == "NameOwnerChanged" and message.sender == DBUS.name and not body[2]:
            self._items = [it for it in self._items if not it.startswith(body[0] + "/")]
        if message.message_type is not MessageType.METHOD_CALL or message.path != WATCHER.path:
            return None
        facts = {
            "RegisteredStatusNotifierItems": Variant("as", self._items),
            "IsStatusNotifierHostRegistered": Variant("b", True),
            "ProtocolVersion": Variant("i", 0),
        }
        match member, body:
            case "RegisterStatusNotifierItem", [str(given)]:
                # Ayatana's library gives a path on its own connection, and others a bus name.
                id = f"{message.sender}{given}" if given.startswith("/") else given
                id += "" if "/" in id else "/StatusNotifierItem"
                self._items = [*(it for it in self._items if it != id), id]
                return Message.new_method_return(message)
            case "RegisterStatusNotifierHost", _:
                return Message.new_method_return(message)
            case "Get", [_, str(name)] if name in facts:
                return Message.new_method_return(message, "v", [facts[name]])
            case "GetAll", _:
                return Message.new_method_return(message, "a{sv}", [facts])
            case "Introspect", _:
                return Message.new_method_return(message, "s", [_DESCRIPTION])
        return None
