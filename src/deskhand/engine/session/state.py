"""What lasts from one command to the next: refs, the current window, and what was last shown."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from deskhand.backends.seam.desktop import Desktop
from deskhand.backends.seam.reading import Scope
from deskhand.engine.session import policy
from deskhand.engine.session.input_loan import InputLender
from deskhand.engine.session.last_screenshot import Shot
from deskhand.engine.tree.refs import Refs
from deskhand.engine.tree.view import View
from deskhand.model.elements import Element
from deskhand.model.native import Frame, Node
from deskhand.model.secrets import MASK, Secret, Secrets

FrameKey = tuple[int, int | None, int]


class Tracing(Struct, frozen=True):
    """The session's latest trace."""

    folder: str
    pictures: Literal["none", "failures", "all"]
    on: bool = True
    # How many steps could not be written.
    lost: int = 0


@dataclass(frozen=True)
class Edit:
    """The field that was last filled or typed in."""

    window: Hashable
    field: Hashable
    # Whether keys are owed to it: no action has come since, and the focus may be elsewhere.
    awaits_keys: bool = False


class Memory(Struct):
    """What outlasts the daemon."""

    counters: dict[str, int] = {}
    windows: list[tuple[FrameKey, str]] = []
    # The current window, and then the windows that it is a dialog of.
    current: list[FrameKey] = []
    overlay: bool = False
    trace: Tracing | None = None


class Confided(NamedTuple):
    """The secrets that have been put into a desktop's apps, and the processes of those apps."""

    secrets: frozenset[Secret] = frozenset()
    pids: frozenset[int | None] = frozenset()


# Tells the desktop's other sessions, and later daemons, of ours. Returns what all have told.
Share = Callable[[Confided], Awaitable[Confided]]


class Session:
    def __init__(
        self, name: str, desktop: Desktop, memory: Memory, share: Share | None = None
    ) -> None:
        self.name, self.desktop = name, desktop
        # Showings are counted afresh by each daemon.
        windows: dict[Hashable, str] = {(id, pid, 0): ref for (id, pid, _), ref in memory.windows}
        self.refs = Refs(dict(memory.counters), windows)
        self.current: list[FrameKey] = [(id, pid, 0) for id, pid, _ in memory.current]
        # Whether that is a dialog which came before its app had any other window.
        self.awaits_owner = False
        self.lender = InputLender(desktop)
        self.secrets = Secrets()
        self.confided, self._share = Confided(), share
        # The password field that is being typed into key by key, and what it has been sent.
        self.typed_password: tuple[Hashable, str] | None = None
        self.overlay = memory.overlay
        self.trace = memory.trace
        # What writes it, which belongs to the layer above.
        self.recorder: Any = None
        self.edit: Edit | None = None
        # By window: the fields that a call has filled, and that have not had the focus since.
        self.unfocused_edits: dict[Hashable, list[Hashable]] = {}
        # By window, for those that an answer has shown: the dialog that was drawn inside it.
        self.told: dict[Hashable, Hashable] = dict.fromkeys(self.current)
        # The windows that there were when the last action ended.
        self.known_windows: set[Hashable] | None = None
        # Those that there were when the current one was last named or acted in.
        self.chosen_among: set[Hashable] | None = None
        self.last_action_at = 0.0
        # When the last action that brought new elements was sent.
        self.last_opening_at = 0.0
        self.last_shot: Shot | None = None
        self.read_by_ocr: set[Hashable] = set()
        # The names of each app that has been met, by its pid and start time. The first is its own.
        self.met: dict[tuple[int, float], list[str]] = {}
        # The notifications that the caller has been told of.
        self.notified: set[int] = set()
        # Characters of long texts that have been read since garbage was last collected.
        self.litter = 0
        self.latest: dict[Hashable, View] = {}
        self.last_shown: dict[Hashable, list[Element]] = {}
        # One action at a time in each app, so that what was checked still holds when acted on.
        self.app_locks: defaultdict[int | None, asyncio.Lock] = defaultdict(asyncio.Lock)

    def memory(self) -> Memory:
        windows = [(key, ref) for key, ref in self.refs.windows.items() if isinstance(key, tuple)]
        counters = dict(self.refs.counters)
        return Memory(counters, windows, list(self.current), self.overlay, self.trace)

    async def confide(self, frame: Frame, *secrets: Secret) -> None:
        """Say that a window's app is being given these."""
        self.secrets.add(*secrets)
        known, pids = self.confided
        self.confided = Confided(known | set(secrets), pids | {frame.pid})
        await self.share_secrets()

    async def share_secrets(self) -> None:
        if self._share:
            secrets, pids = await self._share(self.confided)
            self.confided = Confided(secrets | self.confided.secrets, pids | self.confided.pids)
            self.secrets.add(*secrets)

    async def frames(self) -> list[Frame]:
        frames = await self.desktop.windows.frames()
        living = {frame.key for frame in frames}
        self.refs.keep_only(living)
        self.read_by_ocr &= living
        if self.desktop.ocr:
            self.desktop.ocr.keep_only(living)
        for kept in (self.latest, self.last_shown, self.unfocused_edits, self.told):
            for key in kept.keys() - living:
                del kept[key]
        return policy.current().visible([self._as_told(it) for it in frames])

    def _as_told(self, frame: Frame) -> Frame:
        """Swing tells that a dialog is modal only in its tree."""
        view = self.latest.get(frame.key)
        if frame.owner and view and "modal" in view.root.states - frame.states:
            return replace(frame, states=frame.states | {"modal"})
        return frame

    async def look(self, frame: Frame, scope: Scope) -> View:
        policy.current().check_window(frame.key)
        began = time.monotonic()
        root = await self.desktop.tree.windows.read(
            frame, scope._replace(ocr=frame.key in self.read_by_ocr)
        )
        for node in root.walk_parts() if root and self.secrets else ():
            # A misspelt secret would get past the masking of answers.
            if node.source == "ocr" and self.secrets.resembles(node.name):
                node.name = MASK
        cut = (it for it in root.walk_parts() if it.length) if root and scope.long_values else ()
        view = View(
            frame,
            root,
            scope,
            {
                it.key: await self.whole_value(it.frozen())
                for it in cut
                if "password" not in it.states
            },
            time.monotonic() - began,
        )
        self.refs.observe(view)
        self.latest[frame.key] = view
        return view

    async def whole_value(self, node: Node) -> str | None:
        if node.length and "password" not in node.states:
            self.litter += node.length
            return await self.desktop.tree.of(node).texts.whole(node)
        return node.value

    async def attach_devtools(self, port: int) -> None:
        await self.desktop.need(self.desktop.devtools, "DevTools").attach(await self.frames(), port)

    def make_current(self, frame: Frame, frames: list[Frame]) -> None:
        line = [frame, *owners(frame, frames)]
        self.current, self.awaits_owner = [it.key for it in line], line[-1].is_dialog
        self.chosen_among = {it.key for it in frames}


def owners(frame: Frame, frames: list[Frame]) -> list[Frame]:
    """The window that a dialog belongs to, the one that that belongs to, and so on."""
    by_id = {other.id: other for other in frames}
    chain = [frame]
    while chain[-1].is_dialog:
        last = chain[-1]
        # A dialog that names no owner belongs to its app as a whole.
        mains = [it for it in frames if it.pid == last.pid and it.pid and not it.is_dialog]
        owner = by_id.get(last.owner or 0) or (mains[-1] if mains else None)
        if not owner or owner in chain:
            break
        chain.append(owner)
    return chain[1:]
