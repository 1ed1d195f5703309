"""Wraps a tree, and grafts into it the pages of the apps that have DevTools on."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import psutil

from deskhand.backends.devtools import endpoints, graft
from deskhand.backends.devtools.actor import PageActor
from deskhand.backends.devtools.browser import Browser
from deskhand.backends.devtools.elements import PageFacts, PageGeometry, handle
from deskhand.backends.devtools.link import Link, RefusedError, lost
from deskhand.backends.devtools.nodes import SOURCE
from deskhand.backends.devtools.texts import PageTexts
from deskhand.backends.listeners import Listeners
from deskhand.backends.seam.reading import Scope, WindowReader
from deskhand.backends.seam.tree import Source, Tree
from deskhand.backends.seam.waiting import Wake
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Draft, Frame, Node
from deskhand.model.quoting import quote

_RELAUNCH = "quit the app, and start it with `deskhand launch APP --devtools`"
_UNPAIRED = (
    "this page is read natively, without css=: it is still loading, or DevTools cannot tell it "
    "from another"
)
_MOST_REMEMBERED = 2000
# How long an app that could not be reached is left alone.
_RETRY_AFTER = 5.0


class DevToolsTree(WindowReader):
    def __init__(self, inner: Tree, folder: Path, *, knows_places: bool = True) -> None:
        """`knows_places` is whether an app can tell where on the screen its windows are."""
        self._tree, self._inner = inner, inner.windows
        self._folder, self._knows_places = folder, knows_places
        # The windows that are known to have no DevTools, and so cost nothing more.
        self._plain: set[Hashable] = set()
        # These are all by the app's pid.
        self._browsers: dict[int | None, Browser] = {}
        self._ports: dict[int | None, int] = {}
        self._failed_at: dict[int | None, float] = {}
        self._listeners: defaultdict[int | None, Listeners] = defaultdict(Listeners)
        self._connecting: defaultdict[int | None, asyncio.Lock] = defaultdict(asyncio.Lock)

    def as_tree(self) -> Tree:
        native, facts = self._tree, PageFacts(self._tree)
        actor = PageActor(native)
        source = Source(facts, PageGeometry(native), PageTexts(actor), facts, facts, actor)
        return native.grafted(self, SOURCE, source)

    async def is_available(self) -> bool:
        return await self._inner.is_available()

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        if frame.key in self._plain or not (browser := await self._browser(frame)):
            return await self._inner.read(frame, scope)
        return await graft.read(self._tree, browser, frame, scope)

    @contextlib.contextmanager
    def follow(self, frame: Frame, wake: Wake) -> Iterator[None]:
        with self._inner.follow(frame, wake), contextlib.ExitStack() as stack:
            if frame.key not in self._plain:
                stack.enter_context(self._listeners[frame.pid].add(wake))
            yield

    async def attach(self, frames: Sequence[Frame], port: int) -> None:
        pids = {it.pid for it in frames if it.pid and endpoints.own_port(it.pid, [port])}
        frame = next((it for it in frames if it.pid in pids), None)
        # No other program is sent a request that it may take for something else.
        if not frame or not _is_chromium(frame):
            raise DeskhandError(
                "not_found",
                f"no Chromium-based app with a window here listens on port {port} of loopback",
                f"start the app with {endpoints.PORT_FLAG}={port}, or {_RELAUNCH}",
                candidates=[],
            )
        self._ports[frame.pid] = port
        self._failed_at.pop(frame.pid, None)
        self._plain -= {it.key for it in frames if it.pid == frame.pid}
        if not await self._browser(frame):
            del self._ports[frame.pid]
            raise DeskhandError(
                "unsupported", f"port {port} of {frame.app} does not speak DevTools", _RELAUNCH
            )

    async def is_on(self, frame: Frame, port: int | None) -> bool:
        if port and not (frame.pid and endpoints.own_port(frame.pid, [port])):
            return False
        self._plain.discard(frame.key)
        self._failed_at.pop(frame.pid, None)
        return await self._browser(frame) is not None

    async def query(
        self, frame: Frame, nodes: Sequence[Node], css: str, *, has_secrets: bool
    ) -> list[Node]:
        ours = [it for it in nodes if it.source == SOURCE and it.role == "document"]
        if not ours:
            if trouble := self._trouble(frame):
                raise trouble
            if frame.pid not in self._browsers:
                raise DeskhandError(
                    "unsupported", "css= needs DevTools, which is off in this window", _RELAUNCH
                )
        keys: set[Hashable] = set()
        for document in (handle(it).document for it in ours):
            with contextlib.suppress(RefusedError):
                found = await document.answer("query", css, has_secrets)
                if found == "malformed":
                    message = f"{quote(css, 200)} is not a CSS selector"
                    raise DeskhandError("usage", message, "deskhand help selectors")
                if found == "secret":
                    message = "css= may not test `value` on a page that may hold a secret in one"
                    raise DeskhandError("denied", message, "use value= in its place")
                keys |= {(SOURCE, document.serial, it * sign) for it in found for sign in (1, -1)}
        return [it for it in nodes if it.key in keys]

    def notes(self, frame: Frame, nodes: Sequence[Node]) -> list[str]:
        if trouble := self._trouble(frame):
            return [] if trouble.code == "blocked_by_dialog" else [trouble.message]
        if frame.pid in self._browsers:
            native = any(it.role == "document" and it.source != SOURCE for it in nodes)
            return [_UNPAIRED] if native and not any(it.source == SOURCE for it in nodes) else []
        thin = not any(it.role == "dialog" or (it.role == "document" and it.parts) for it in nodes)
        if thin and not frame.is_dialog and _is_chromium(frame):
            return [
                "this app is built on Chromium, and shows its content only if it is started for "
                "that: unless a page is still loading, quit it, and use `deskhand launch APP`, "
                "with --devtools for css= as well"
            ]
        return []

    def _trouble(self, frame: Frame) -> DeskhandError | None:
        browser = self._browsers.get(frame.pid)
        if not browser or not browser.link.is_open:
            return lost() if browser or frame.pid in self._failed_at else None
        obstacles = (page.obstacle() for page in browser.shown.get(frame.key, ()))
        return next(filter(None, obstacles), None)

    async def _browser(self, frame: Frame) -> Browser | None:
        pid = frame.pid
        async with self._connecting[pid]:
            browser = self._browsers.get(pid)
            if browser and browser.link.is_open:
                return browser
            if time.monotonic() < self._failed_at.get(pid, -_RETRY_AFTER) + _RETRY_AFTER:
                return None
            if not (endpoint := self._endpoint(frame)):
                return None
            try:
                link = await Link.open(endpoint)
            except DeskhandError:
                self._failed_at[pid] = time.monotonic()
                return None
            self._failed_at.pop(pid, None)
            self._browsers = {key: it for key, it in self._browsers.items() if it.link.is_open}
            browser = self._browsers[pid] = Browser(link, self._listeners[pid], self._knows_places)
            return browser

    def _endpoint(self, frame: Frame) -> endpoints.Endpoint | None:
        if pid := frame.pid:
            if held := endpoints.held_endpoint(pid, self._folder):
                return held
            port = self._ports.get(pid) or endpoints.asked_port(pid)
            if port is not None and _is_chromium(frame):
                return endpoints.own_port(pid, [port])
        if len(self._plain) > _MOST_REMEMBERED:
            self._plain.clear()
        self._plain.add(frame.key)
        return None


def _is_chromium(frame: Frame) -> bool:
    return _runs_chromium(frame.pid, frame.key)


@lru_cache(_MOST_REMEMBERED)
def _runs_chromium(pid: int | None, _window: Hashable) -> bool:
    """A pid may pass to another program, but not with the same window."""
    try:
        return bool(pid) and endpoints.is_chromium(Path(psutil.Process(pid).exe()))
    except (OSError, psutil.Error):
        return False
