"""The daemon's side of `script.js`, which it loads into KWin."""

import asyncio
import contextlib
import itertools
import json
import os
import tempfile
from importlib import resources
from pathlib import Path
from typing import Any

import msgspec
import psutil
from dbus_fast import Message, MessageType
from dbus_fast.aio import MessageBus

from deskhand.backends.linux.freedesktop.bus import DBUS, Remote, SessionBus
from deskhand.backends.linux.wayland.outputs import Outputs
from deskhand.backends.linux.wayland.shell import State, Surface
from deskhand.backends.linux.wayland.tops import PORTALS, program_name
from deskhand.backends.linux.wayland.wire import Wire
from deskhand.backends.linux.wayland.xwayland import Xwayland
from deskhand.backends.listeners import Listeners
from deskhand.backends.seam.waiting import STALL_LIMIT, in_time
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect

KWIN = "org.kde.KWin"
_SCRIPTING = Remote(KWIN, "/Scripting", "org.kde.kwin.Scripting")
_EFFECTS = Remote(KWIN, "/Effects", "org.kde.kwin.Effects")
_LOCKER = Remote(KWIN, "/ScreenSaver", "org.freedesktop.ScreenSaver")
_INTERFACE = "org.deskhand.KWin"
# They show windows in places that are not their own, and take all input.
_OVERVIEWS = {"overview", "windowview", "desktopgrid", "cube", "tileseditor"}
# How far into its shadow a window takes clicks, to be resized by them.
_GRIP = 12


class Script:
    def __init__(
        self, bus: SessionBus, link: MessageBus, kwin: str, outputs: Outputs, xwayland: Xwayland
    ) -> None:
        self.changes = Listeners()
        self._bus, self._link, self._kwin = bus, link, kwin
        self._outputs, self._xwayland = outputs, xwayland
        # The script's call that a request is the reply to.
        self._held: Message | None = None
        self._is_held = asyncio.Event()
        self._numbers = itertools.count()
        self._answers: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._hides_portals = False
        link.add_message_handler(self._on_message)

    @classmethod
    async def of(
        cls, bus: SessionBus, wire: Wire, outputs: Outputs, folder: Path, xwayland: Xwayland
    ) -> "Script | None":
        """None unless the compositor is a KWin that runs the script."""
        with contextlib.suppress(DeskhandError, psutil.Error, TimeoutError):
            # The session bus may be another desktop's. Plasma has KWin's parent make its socket.
            if (pid := await bus.pid_of(KWIN)) and wire.pid in (pid, psutil.Process(pid).ppid()):
                kwin = await bus.one(DBUS, "GetNameOwner", "s", KWIN)
                self = cls(bus, await bus.link(), kwin, outputs, xwayland)
                await self._load(folder)
                return self
        return None

    def hide_portals(self, on: bool) -> None:
        self._hides_portals = on

    async def state(self) -> State:
        told, effects, is_locked = await asyncio.gather(
            self._request("State"),
            self._bus.get(_EFFECTS, "activeEffects"),
            self._bus.one(_LOCKER, "GetActive"),
        )
        if is_locked:
            raise DeskhandError("permission", "the screen is locked", "unlock it")
        state = msgspec.convert(told, State)
        state.windows = [it for it in state.windows if it.pid != os.getpid()]
        state.windows = await self._xwayland.amended(state.windows)
        for it in state.windows if self._hides_portals else ():
            if program_name(it.pid).startswith(PORTALS):
                it.kind = "DOCK"
        if _OVERVIEWS.intersection(effects or ()):
            state.overview, state.focus = True, 0
        displays = (it.display for it in await self._outputs.all())
        scales = {(it.bounds.x, it.bounds.y): it.scale for it in displays}
        for monitor in state.monitors:
            monitor.scale = scales.get(monitor.bounds[:2], 1.0)
        return state

    async def call(self, member: str, signature: str = "", *body: Any) -> list[Any]:
        if member == "At":
            state, point = await self.state(), Point(*body)
            under = (it.id for it in reversed(state.windows) if _takes_click(it, point))
            return [0 if state.overview else next(under, 0)]
        if member == "Close" and body[1]:
            raise DeskhandError("unsupported", "KWin cannot cut an app off", "end its process")
        return [await self._request(member, *body)]

    async def _load(self, folder: Path) -> None:
        daemon = self._link.unique_name
        name = f"deskhand{daemon}"
        body = resources.files(__package__).joinpath("script.js").read_text()
        with tempfile.NamedTemporaryFile("w", suffix=".js", dir=folder) as file:
            file.write(f"const [DAEMON, NAME] = {json.dumps([daemon, name])};\n{body}")
            file.flush()
            await self._bus.call(_SCRIPTING, "loadScript", "ss", file.name, name)
            # The number that a script is given may be another's too, so it is not run by that.
            await self._bus.call(_SCRIPTING, "start")
            await in_time(self._is_held.wait(), STALL_LIMIT.get())

    async def _request(self, name: str, *values: Any) -> Any:
        number = next(self._numbers)
        self._answers[number] = coming = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(STALL_LIMIT.get()):
                while not self._held:
                    await self._is_held.wait()
                self._reply(json.dumps([number, name, values]))
                answer = await coming
        except TimeoutError:
            why = "KWin is not answering"
            raise DeskhandError("app_unresponsive", why, "try again", delivered="unknown") from None
        finally:
            del self._answers[number]
        if "error" in answer:
            message = f"deskhand's KWin script failed at {name}: {answer['error']}"
            raise DeskhandError("unsupported", message, "deskhand session open --virtual")
        return answer.get("result")

    def _reply(self, request: str) -> None:
        if self._held:
            self._link.send(Message.new_method_return(self._held, "s", [request]))
        self._held = None
        self._is_held.clear()

    def _on_message(self, message: Message) -> Message | bool:
        is_call = message.message_type is MessageType.METHOD_CALL
        if not is_call or (message.sender, message.interface) != (self._kwin, _INTERFACE):
            return False
        if message.member == "Changed":
            self.changes.wake()
            return Message.new_method_return(message)
        self._reply("")
        self._held = message
        self._is_held.set()
        answer = json.loads(message.body[0] or "{}")
        if (coming := self._answers.get(answer.get("number"))) and not coming.done():
            coming.set_result(answer)
        return True


def _takes_click(surface: Surface, point: Point) -> bool:
    frame = Rect(*surface.frame)
    is_on_grip = frame.grown(*[_GRIP] * 4).contains(point) and Rect(*surface.buffer).contains(point)
    return surface.shown and (frame.contains(point) or is_on_grip)
