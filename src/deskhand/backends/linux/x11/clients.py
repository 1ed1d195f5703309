"""What the X server knows of each window, read again only when an event says it has changed."""

import contextlib
import dataclasses
import socket
from collections import Counter
from collections.abc import Callable
from typing import Any

import psutil
from Xlib import X, Xatom, Xutil
from Xlib import error as xerror
from Xlib.ext import res, shape

from deskhand.backends.linux.x11.connection import Connection
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

_TYPE = "_NET_WM_WINDOW_TYPE_"
_NOT_WINDOWS = ("DESKTOP", "DOCK", "SPLASH", "NOTIFICATION")
_NOT_POPUPS = ("TOOLTIP", "NOTIFICATION", "DND", "SPLASH")
STATES = {
    "maximized": ("MAXIMIZED_VERT", "MAXIMIZED_HORZ"),
    "fullscreen": ("FULLSCREEN",),
    "modal": ("MODAL",),
}
_GTK_CHOOSER = "GtkFileChooserDialog"
_EVERY_WORKSPACE = 0xFFFFFFFF
_WATCHED = (
    "_NET_WM_NAME",
    "WM_NAME",
    "WM_CLASS",
    "WM_STATE",
    "_NET_WM_STATE",
    "_NET_WM_DESKTOP",
    "WM_TRANSIENT_FOR",
    "_NET_FRAME_EXTENTS",
    "_GTK_FRAME_EXTENTS",
)


class Clients:
    """Every method runs on the connection's thread."""

    def __init__(self, x: Connection, changed: Callable[[], None]) -> None:
        self._x = x
        self._changed = changed
        self._known: dict[int, Frame | None] = {}
        self._popups: dict[int, Rect | None] = {}
        # Those among them that took no input when they were last looked at.
        self._inert: set[int] = set()
        # The window inside each of the window manager's frames.
        self._framed: dict[int, int] = {}
        self._showings: Counter[int] = Counter()
        self._listing: tuple[list[int], int] | None = None
        self._watched = {x.atom(name) for name in _WATCHED}
        self._listed = {x.atom("_NET_CLIENT_LIST"), x.atom("_NET_ACTIVE_WINDOW")}
        # Qt answers a ping under the last of these, and other toolkits under the second.
        mask = X.PropertyChangeMask | X.SubstructureNotifyMask | X.StructureNotifyMask
        x.root.change_attributes(event_mask=mask)
        x.handlers.append(self._on_event)
        for window in x.root.query_tree().children:
            with contextlib.suppress(xerror.XError):
                attributes = window.get_attributes()
                if attributes.override_redirect and attributes.map_state == X.IsViewable:
                    self._popups[window.id] = self._popup(window)

    def frames(self) -> list[Frame]:
        # The round trip brings in every event up to now, so nothing that is kept can be stale.
        focus = self._x.display.get_input_focus().focus
        self._x.drain()
        inert, self._inert = self._inert & self._popups.keys(), set()
        for id in inert:
            # Firefox's panels take none while they open.
            with contextlib.suppress(xerror.XError):
                self._popups[id] = self._popup(self._x.window(id))
        ids, active = self._listing = self._listing or self._list()
        holder = 0 if isinstance(focus, int) else focus.id
        holders = [id for id in ids if self._x.same_client(id, holder)]
        if holders and active not in holders:
            # Another app has the focus already, and the window manager has yet to say so.
            active = 0
        for id in ids:
            if id not in self._known:
                with contextlib.suppress(xerror.XError):
                    self._known[id] = self._read(self._x.window(id))
        known = (self._known.get(id) for id in ids)
        return [self._present(frame, active) for frame in known if frame]

    def withdrawn(self) -> list[Frame]:
        found = []
        for window in self._x.root.query_tree().children:
            with contextlib.suppress(xerror.XError):
                attributes = window.get_attributes()
                hidden = attributes.map_state == X.IsUnmapped and not attributes.override_redirect
                if hidden and self._is_one_of(window, ("NORMAL",)):
                    found.append(self._read(window))
        return [frame for frame in found if frame and frame.app and not frame.is_dialog]

    def popups_of(self, id: int) -> dict[int, Rect]:
        return {
            popup: bounds
            for popup, bounds in self._popups.items()
            if bounds and self._x.same_client(popup, id)
        }

    def top_of(self, id: int) -> int:
        """The child of the root that holds a window: its decorations, where it has any."""
        window = self._x.window(id)
        while (parent := window.query_tree().parent) and parent.id != self._x.root.id:
            window = parent
        return int(window.id)

    def _list(self) -> tuple[list[int], int]:
        x = self._x
        active = x.get(x.root, "_NET_ACTIVE_WINDOW")
        return list(x.get(x.root, "_NET_CLIENT_LIST")), active[0] if active else 0

    def _present(self, frame: Frame, active: int) -> Frame:
        # X does not say which of an app's windows a menu came from; it is the active one, if any.
        outranked = frame.id != active and self._x.same_client(frame.id, active)
        popups = () if outranked else tuple(self.popups_of(frame.id).values())
        if frame.id != active and not popups:
            return frame
        states = frame.states | {"focused"} if frame.id == active else frame.states
        return dataclasses.replace(frame, states=states, popups=popups)

    def _on_event(self, event: Any) -> None:
        if event.type == X.PropertyNotify:
            if event.atom in self._listed:
                self._listing = None
            elif event.atom == self._x.atom("_NET_CURRENT_DESKTOP"):
                self._known.clear()
            elif event.atom in self._watched:
                self._known.pop(event.window.id, None)
            else:
                return
        elif event.type == X.ConfigureNotify:
            # An app is not told of each step when its frame is dragged or animated.
            self._known.pop(self._framed.get(event.window.id, event.window.id), None)
            if self._popups.get(event.window.id):
                self._popups[event.window.id] = Rect(event.x, event.y, event.width, event.height)
        elif event.type == X.MapNotify and event.override:
            self._popups[event.window.id] = self._popup(event.window)
        elif event.type == X.UnmapNotify:
            self._popups.pop(event.window.id, None)
        elif event.type == X.DestroyNotify or self._is_released(event):
            self._withdrawn(event.window.id)
        else:
            return
        self._changed()

    def _is_released(self, event: Any) -> bool:
        """Whether the window manager has let go of a window, as it does when an app hides one."""
        return bool(event.type == X.ReparentNotify and event.parent.id == self._x.root.id)

    def _withdrawn(self, id: int) -> None:
        self._known.pop(id, None)
        self._framed.pop(id, None)
        if id in self._showings:
            self._showings[id] += 1

    def _is_one_of(self, window: Any, kinds: tuple[str, ...]) -> bool:
        types = self._x.get(window, "_NET_WM_WINDOW_TYPE")
        return any(self._x.atom(_TYPE + kind) in list(types) for kind in kinds)

    def _popup(self, window: Any) -> Rect | None:
        place = window.get_geometry()
        # Toolkits keep tiny windows off the screen to hold their grabs. An empty menu is only flat.
        if max(place.width, place.height) <= 10 or self._is_one_of(window, _NOT_POPUPS):
            return None
        # GTK 4 calls its tooltips menus, and shows them with no room for input.
        if self._x.display.has_extension(shape.extname):
            if not window.shape_get_rectangles(shape.SK.Input).rectangles:
                self._inert.add(window.id)
                return None
        return Rect(place.x, place.y, place.width, place.height)

    def _read(self, window: Any) -> Frame | None:
        x = self._x
        window.change_attributes(event_mask=X.PropertyChangeMask | X.StructureNotifyMask)
        if self._is_one_of(window, _NOT_WINDOWS):
            return None
        self._framed[self.top_of(window.id)] = window.id
        size, origin = window.get_geometry(), x.root.translate_coords(window, 0, 0)
        content = Rect(origin.x, origin.y, size.width, size.height)
        if len(shadow := x.get(window, "_GTK_FRAME_EXTENTS")) == 4:
            bounds = content.grown(*(-side for side in shadow))
        else:
            border = x.get(window, "_NET_FRAME_EXTENTS")
            bounds = content.grown(*border) if len(border) == 4 else content
        flags = list(x.get(window, "_NET_WM_STATE"))
        owner = x.get(window, "WM_TRANSIENT_FOR")
        pid = self._pid(window)
        names = [name.lower() for name in self._text(window, "WM_CLASS").split("\0") if name]
        with contextlib.suppress(psutil.Error):
            names = [psutil.Process(pid).name().lower(), *names] if pid else names
        return Frame(
            id=window.id,
            title=self._text(window, "_NET_WM_NAME") or self._text(window, "WM_NAME"),
            # A toolkit that is told no class makes one up from the name of the script.
            app=next((name for name in reversed(names) if not name.endswith(".py")), ""),
            pid=pid,
            bounds=bounds,
            content=content,
            aliases=frozenset(names),
            states=frozenset(
                state
                for state, parts in STATES.items()
                if all(x.atom("_NET_WM_STATE_" + part) in flags for part in parts)
            )
            | self._absences(window, x.atom("_NET_WM_STATE_HIDDEN") in flags),
            owner=owner[0] if owner else None,
            is_dialog=bool(owner) or self._is_one_of(window, ("DIALOG",)),
            is_chooser=bool(owner) and self._text(window, "WM_WINDOW_ROLE") == _GTK_CHOOSER,
            showing=self._showings.setdefault(window.id, 0),
        )

    def _absences(self, window: Any, is_hidden: bool) -> set[str]:
        x = self._x
        own, current = x.get(window, "_NET_WM_DESKTOP"), x.get(x.root, "_NET_CURRENT_DESKTOP")
        is_everywhere = bool(own) and own[0] == _EVERY_WORKSPACE
        is_elsewhere = bool(own and current and not is_everywhere and own[0] != current[0])
        if manager_name(x) == "i3":
            # It calls a background tab hidden, and shows a workspace on each monitor. It withdraws
            # what is on none of those, and puts what is in its scratchpad on every workspace.
            is_away = list(x.get(window, "WM_STATE"))[:1] == [Xutil.WithdrawnState]
            is_hidden, is_elsewhere = is_away and is_everywhere, is_away and is_elsewhere
        found = {"minimized": is_hidden, "other-workspace": is_elsewhere}
        return {name for name, holds in found.items() if holds}

    def _text(self, window: Any, name: str) -> str:
        reply = window.get_property(self._x.atom(name), X.AnyPropertyType, 0, 4096)
        if not reply or reply.format != 8:
            return ""
        encoding = "latin-1" if reply.property_type == Xatom.STRING else "utf-8"
        return bytes(reply.value).decode(encoding, "replace")

    def _pid(self, window: Any) -> int | None:
        # The server's own record comes first: the property may be missing, or from a sandbox.
        if self._x.display.has_extension(res.extname):
            asked = [{"client": window.id, "mask": res.LocalClientPIDMask}]
            for found in self._x.display.res_query_client_ids(asked).ids:
                if found.value:
                    return None if _is_tunnel(found.value[0]) else int(found.value[0])
        # The number of a process on another machine would name a stranger on this one.
        claimed = self._x.get(window, "_NET_WM_PID")
        is_local = self._text(window, "WM_CLIENT_MACHINE") == socket.gethostname()
        return int(claimed[0]) if claimed and is_local else None


def manager_name(x: Connection) -> str:
    with contextlib.suppress(xerror.XError):
        for id in x.get(x.root, "_NET_SUPPORTING_WM_CHECK"):
            return bytes(x.get(x.window(id), "_NET_WM_NAME")).decode(errors="replace")
    return ""


def _is_tunnel(pid: int) -> bool:
    """Whether a process only carries the windows of apps on another machine."""
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).name() == "ssh"
    return False
