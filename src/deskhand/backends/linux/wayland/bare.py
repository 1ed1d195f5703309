"""Windows as their apps list them, where the compositor says nothing. They have no place."""

import asyncio
import contextlib
import itertools
from contextlib import AbstractContextManager
from dataclasses import replace

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import AppGoneError
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.vocabulary import tidy
from deskhand.backends.linux.wayland.outputs import Outputs
from deskhand.backends.linux.wayland.tops import DIALOGS, PORTALS, Tops, program_name
from deskhand.backends.seam.desktop import Lack
from deskhand.backends.seam.waiting import Wake
from deskhand.backends.seam.windows import Pose
from deskhand.model.elements import Display
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame

# Qt gives a top-level widget the role of a filler.
_WINDOWS = (Role.FRAME, Role.FILLER, *DIALOGS)
# From GNOME 44 on, it draws the title bars of XWayland windows, each as a window of its own.
_DECORATOR = "mutter-x11-frames"
_STATES = {State.ACTIVE: "focused", State.MODAL: "modal"}


class BareWindows:
    def __init__(self, tops: Tops, outputs: Outputs, lack: Lack) -> None:
        self._tops, self._outputs, self.lack = tops, outputs, lack
        self._hidden: tuple[str, ...] = ()
        self._numbers = itertools.count(1)
        self._known: dict[int, dict[Ref, Frame]] = {}
        # The extents that each window gives itself, by its id.
        self._sizes: dict[int, Rect | None] = {}

    def hide_portals(self, on: bool) -> None:
        self._hidden = (PORTALS,) * on

    async def frames(self) -> list[Frame]:
        pids = await self._tops.pids()
        hidden = (_DECORATOR, *self._hidden)
        pids = [pid for pid in pids if not program_name(pid).startswith(hidden)]
        self._known = {pid: self._known.get(pid, {}) for pid in pids}
        await asyncio.gather(*map(self._list, pids))
        frames = [frame for own in self._known.values() for frame in own.values()]
        self._sizes = {it.id: self._sizes.get(it.id) for it in frames}
        return sorted(frames, key=lambda frame: frame.id)

    async def displays(self) -> list[Display]:
        return [output.display for output in await self._outputs.all()]

    async def at(self, point: Point) -> Frame | None:
        raise self.lack.error("way to tell where a window is")

    async def has_keyboard(self, frame: Frame) -> bool:
        """By its app's word, which follows the compositor's by a moment."""
        if not frame.pid or not await self._list(frame.pid):
            return False
        own = self._known.get(frame.pid, {}).values()
        return any(it.id == frame.id and "focused" in it.states for it in own)

    async def activate(self, frame: Frame) -> bool:
        if "focused" in frame.states:
            return True
        raise self.lack.error("way to give a window the focus")

    async def responds(self, frame: Frame, within: float) -> bool | None:
        return await self._tops.responds(frame.pid, within)

    async def lift(self, frame: Frame) -> bool:
        raise self.lack.error("way to raise a window")

    async def pose(self, frame: Frame, state: Pose, on: bool) -> None:
        raise self.lack.error("way to change a window's state")

    async def place(self, frame: Frame, bounds: Rect) -> None:
        raise self.lack.error("way to move a window")

    async def close(self, frame: Frame, *, force: bool = False) -> None:
        raise self.lack.error("way to close a window")

    async def withdrawn(self) -> list[Frame]:
        return []

    def watch(self, wake: Wake) -> AbstractContextManager[None]:
        # An app's own events wake whoever follows its tree, and other windows are polled for.
        return contextlib.nullcontext()

    async def _list(self, pid: int) -> bool:
        """An app that is not answering keeps the windows that it had, and the result is False."""
        if (tops := await self._tops.of(pid)) is None:
            return False
        windows = [(app, top) for app, top in tops if top.role in _WINDOWS]
        name = next((it.app for it in self._known.get(pid, {}).values()), None)
        name = name or (await _name(windows[0][0], pid) if windows else "")
        old, new = self._known.get(pid, {}), dict[Ref, Frame]()
        for app, top in windows:
            first = old.get(top.ref) or self._met(top, name, pid, [*old.values(), *new.values()])
            states = frozenset(word for bit, word in _STATES.items() if top.states & bit)
            new[top.ref] = frame = replace(first, title=tidy(top.name), states=states)
            # With no size to go by, the tree could not tell windows of one title apart.
            app.tops[frame.key] = top.ref
            self._sizes[frame.id] = top.extents
        self._known[pid] = new
        return True

    def _met(self, top: Raw, app: str, pid: int, others: list[Frame]) -> Frame:
        is_dialog = top.role in DIALOGS or bool(top.states & State.MODAL)
        return Frame(
            next(self._numbers),
            "",
            app,
            pid,
            None,
            aliases=frozenset({app, program_name(pid)}),
            owner=likely_owner(others) if is_dialog else None,
            is_dialog=is_dialog,
        )


def likely_owner(others: list[Frame]) -> int | None:
    """Of an app's windows as they were before a dialog came: the active one, or else the newest."""
    owner = max(others, key=lambda it: ("focused" in it.states, it.id), default=None)
    return owner.id if owner else None


async def _name(app: App, pid: int) -> str:
    with contextlib.suppress(AppGoneError, DeskhandError):
        if name := await app.gateway.one(app.gateway.root, protocol.NAME):
            return tidy(name).lower()
    return program_name(pid)
