"""The accessibility bus: which apps are on it, and their events."""

import asyncio
import contextlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from dbus_fast import Message

from deskhand.backends.launched import is_running
from deskhand.backends.linux import sandboxes
from deskhand.backends.linux.atspi.figures import Figures
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref
from deskhand.backends.linux.atspi.link.wire import Method, Wire
from deskhand.backends.linux.atspi.quirks import toolkit_for
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.quirks.gtk2 import Gtk2
from deskhand.backends.linux.atspi.quirks.gtk3 import Gtk3
from deskhand.backends.linux.libraries import loaded_by
from deskhand.backends.listeners import Listeners
from deskhand.backends.seam.reading import Reach
from deskhand.backends.seam.waiting import Wake

_DBUS = "org.freedesktop.DBus"
_BUS: Ref = (_DBUS, "/org/freedesktop/DBus")
_HELLO = Method(_DBUS, "Hello")
_PID_OF = Method(_DBUS, "GetConnectionUnixProcessID", "s")
_ADD_MATCH = Method(_DBUS, "AddMatch", "s")
_REMOVE_MATCH = Method(_DBUS, "RemoveMatch", "s")
_REGISTRY = protocol.PREFIX + "Registry"
# Apps send only the events that someone has asked for, and fill their cache only then.
_EVENTS = (
    "object:children-changed",
    "object:property-change",
    "object:row-reordered",
    "object:selection-changed",
    "object:state-changed",
    "object:text-changed",
    "object:visible-data-changed",
    "document:",
    # GTK 2 tells in no other way that a cell's editor has opened.
    "focus:",
    "window:",
)
_NOISE = {"BoundsChanged", "TextCaretMoved"}
_WINDOW, _WINDOW_NEWS = protocol.PREFIX + "Event.Window", ("Create", "Activate")
_RECENT = 16
_CONNECT_LIMIT = 5.0


@dataclass(eq=False)
class App:
    gateway: Gateway
    toolkit: Toolkit
    # The window that each frame was found to be.
    tops: dict[object, Ref] = field(default_factory=dict)
    # What each of those last listed as its content.
    contents: dict[Ref, Ref] = field(default_factory=dict)
    # The size of the cache, and how many objects the last reading of each reach needed.
    cached: int = 0
    needed: dict[Reach, int] = field(default_factory=dict)
    # Whether it has had a box with too many children for them to be listed in one call.
    is_crowded: bool = False
    # What was lately found to have very many children.
    long: deque[Ref] = field(default_factory=lambda: deque(maxlen=_RECENT))
    # Drop-downs, each with a name that was found to be one of its options.
    options: deque[tuple[Ref, str]] = field(default_factory=lambda: deque(maxlen=_RECENT * 8))
    # What last said that it had the focus, while anyone was listening.
    focus: Ref | None = None
    last_selection: tuple[Ref, list[int]] | None = None
    # A paragraph, and the length that its bullet was found to have.
    last_bullet: tuple[Ref, int] | None = None
    # Whether its menus are filled, or their items enabled, each time that they are opened.
    makes_menus_late: bool = False
    # Whether its file chooser looks at a path before it closes.
    checks_paths: bool = True
    # What had the focus, and was seen to be no list's editor.
    no_editor: Ref | None = None
    # By page of a form: its text, and the words that are printed beside each of its fields.
    page_labels: dict[Ref, tuple[str, dict[Ref, str]]] = field(default_factory=dict)
    # The calls whose facts it has been given time to gather.
    gathered: set[Method] = field(default_factory=set)
    figures: Figures = field(default_factory=Figures)
    # What last said that it was showing. Qt's popups are nobody's children, and are known so.
    shown: deque[Ref] = field(default_factory=lambda: deque(maxlen=_RECENT))


async def join(address: str) -> Wire:
    """Connect to a bus, or raise OSError."""
    async with asyncio.timeout(_CONNECT_LIMIT):
        wire = await Wire.connect(address)
    await Gateway(wire, _DBUS).one(_BUS, _HELLO)
    return wire


async def address_from_session(session_address: str) -> str | None:
    """Ask the session bus where the accessibility bus is."""
    wire = await join(session_address)
    try:
        launcher = ("org.a11y.Bus", "/org/a11y/bus")
        address: str | None = await Gateway(wire, "").one(
            launcher, Method("org.a11y.Bus", "GetAddress")
        )
        return address
    finally:
        wire.close()


class Bus:
    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self._gateway = Gateway(wire, _DBUS)
        self._gateway.label = "the accessibility bus"
        self._pids: dict[str, int] = {}
        self._apps: dict[str, App] = {}
        # The connections for which that pid is a proxy's, and the proxy that each process uses.
        self._proxied: set[str] = set()
        self._proxies: dict[int, int | None] = {}
        self._inner_sockets: dict[str, sandboxes.Socket] = {}
        self._listeners: dict[str, Listeners] = {}
        # The windows that were last made or made active, in any app.
        self._lately: deque[Ref] = deque(maxlen=_RECENT * 4)
        wire.on_signal = self._on_signal

    @classmethod
    async def open(cls, address: str) -> "Bus":
        self = cls(await join(address))
        registry = (_REGISTRY, "/org/a11y/atspi/registry")
        await self._gateway.ask(
            [(registry, protocol.REGISTER_EVENT, event, [], "") for event in _EVENTS]
        )
        self._send(_ADD_MATCH, f"type='signal',sender='{_DBUS}',member='NameOwnerChanged',arg2=''")
        for member in _WINDOW_NEWS:
            self._send(_ADD_MATCH, f"type='signal',interface='{_WINDOW}',member='{member}'")
        return self

    async def refresh(self) -> None:
        children = await self._gateway.one((_REGISTRY, protocol.ROOT), protocol.GET_CHILDREN)
        new = [name for name, _ in children or () if name not in self._pids]
        pids = await self._gateway.ask([(_BUS, _PID_OF, name) for name in new])
        self._pids.update((name, pid) for name, pid in zip(new, pids, strict=True) if pid)
        if proxied := [it for it in new if it in self._pids and sandboxes.is_proxy(self._pids[it])]:
            self._proxied.update(proxied)
            self._proxies.clear()

    def pids(self) -> list[int]:
        """With one process standing for the connections of a sandbox that have no known owner."""
        owners = (
            self._user_of(pid) if name in self._proxied else pid for name, pid in self._pids.items()
        )
        return list(dict.fromkeys(owners))

    def names_of(self, pid: int | None) -> list[str]:
        own = [name for name, owner in self._pids.items() if owner == pid]
        return own + self.shared_names_of(pid)

    def shared_names_of(self, pid: int | None) -> list[str]:
        """Those that come from a process's sandbox, and may be of any process in it."""
        if not pid or not self._proxied:
            return []
        if pid not in self._proxies:
            self._proxies[pid] = sandboxes.proxy_of(pid)
        proxy = self._proxies[pid]
        return [name for name, it in self._pids.items() if it == proxy and name in self._proxied]

    def assign(self, name: str, pid: int) -> None:
        if name in self._proxied:
            self._proxied.remove(name)
            self._pids[name] = pid

    def windows_of(self, name: str) -> list[Ref]:
        """Those that the app has told of lately, whether it lists them or not."""
        return [ref for ref in self._lately if ref[0] == name]

    def met(self, name: str) -> App | None:
        return self._apps.get(name)

    async def app(self, name: str, label: str) -> App:
        if app := self._apps.get(name):
            return app
        gateway = Gateway(self.wire, name)
        gateway.label = label
        facts = (protocol.TOOLKIT_NAME, protocol.TOOLKIT_VERSION, protocol.NAME)
        answers = await gateway.ask([(gateway.root, fact) for fact in facts])
        await gateway.go_direct(partial(self._reachable, name))
        app = self._apps.setdefault(name, App(gateway, toolkit_for(*(a or "" for a in answers))))
        if app.gateway is not gateway:
            gateway.close()
        elif type(app.toolkit) in (Gtk2, Gtk3):
            # wxWidgets passes for GTK. An item that it has yet to disable may crash the app.
            app.makes_menus_late = "/libwx_gtk" in loaded_by(self._pids.get(name))
        return app

    @contextlib.contextmanager
    def watch(self, name: str, wake: Wake) -> Iterator[None]:
        """Events are subscribed to only while someone waits, so a busy app costs nothing."""
        rule = f"type='signal',sender='{name}'"
        listeners = self._listeners.setdefault(name, Listeners())
        if not listeners:
            self._send(_ADD_MATCH, rule)
        try:
            with listeners.add(wake):
                yield
        finally:
            if not listeners:
                del self._listeners[name]
                self._send(_REMOVE_MATCH, rule)

    def _user_of(self, proxy: int) -> int:
        known = (pid for pid, it in self._proxies.items() if it == proxy and is_running(pid))
        if not (pid := next(known, None)):
            pid = sandboxes.app_behind(proxy)
            self._proxies[pid] = proxy if pid != proxy else None
        return pid

    def _reachable(self, name: str, address: str) -> str | None:
        """An app's own address, as it is from outside any sandbox that the app is in."""
        if name not in self._proxied:
            return self._inner_sockets[name].address if name in self._inner_sockets else address
        proxy = self._pids[name]
        with contextlib.suppress(OSError), contextlib.ExitStack() as undo:
            inner = sandboxes.Socket(self._user_of(proxy), address)
            undo.callback(inner.close)
            if sandboxes.proxy_of(owner := inner.listener()) == proxy:
                undo.pop_all()
                self._inner_sockets[name] = inner
                self.assign(name, owner)
                return inner.address
        return None

    def _send(self, method: Method, *args: Any) -> None:
        self.wire.send(*_BUS, method, args, lambda _: None)

    def _on_signal(self, message: Message) -> None:
        name = message.sender or ""
        if name == _DBUS and message.member == "NameOwnerChanged":
            name = message.body[0]
            self._pids.pop(name, None)
            self._proxied.discard(name)
            if inner := self._inner_sockets.pop(name, None):
                inner.close()
            if app := self._apps.pop(name, None):
                app.gateway.close()
        elif message.member in _NOISE or message.path == protocol.CACHE:
            # Reading a tree adds objects to the cache, which is no change to the app.
            return
        elif message.interface == _WINDOW and message.member in _WINDOW_NEWS:
            if (window := (name, message.path or "")) not in self._lately:
                self._lately.append(window)
        elif message.member == "Focus" or message.body[:2] == ["focused", 1]:
            if app := self._apps.get(name):
                app.focus = name, message.path or ""
        elif message.body[:2] == ["showing", 1] and (app := self._apps.get(name)):
            app.shown.append((name, message.path or ""))
        if listeners := self._listeners.get(name):
            listeners.wake()
