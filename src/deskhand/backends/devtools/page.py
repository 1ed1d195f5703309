"""One tab, or the content of one window: its sessions, and what keeps it from answering."""

import asyncio
import contextlib
import time
from collections.abc import Coroutine
from functools import partial
from typing import Any

from deskhand.backends.devtools.document import Document
from deskhand.backends.devtools.link import Json, Link, RefusedError
from deskhand.backends.listeners import Listeners
from deskhand.backends.seam.waiting import STALL_LIMIT
from deskhand.model.errors import DeskhandError

_WATCH_MILLISECONDS = 500
# Leaves a page that never rests some time for its own work.
_WATCH_PAUSE = 0.005
_RECOVERY_LIMIT = 3600.0


class Page:
    def __init__(self, link: Link, target: str, listeners: Listeners) -> None:
        self.link, self.target = link, target
        self.document: Document | None = None
        # The `alert`, `confirm` or `prompt` that its script is waiting in.
        self.dialog: Json | None = None
        self.crashed = False
        self.stalled = self.stall_is_known = False
        self._listeners = listeners
        self._sessions: dict[str, str] = {}
        self._attaching, self._entering = asyncio.Lock(), asyncio.Lock()
        self._watched: set[Document] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    def obstacle(self) -> DeskhandError | None:
        """Why a call would get no answer."""
        if self.dialog:
            message = f"the page's {self.dialog['type']} dialog must be answered first"
            return DeskhandError("blocked_by_dialog", message, "deskhand dialog")
        if self.crashed:
            message = "the page has crashed; the rest of its window still works"
            return DeskhandError("app_unresponsive", message, "deskhand press f5")
        if self.stalled:
            message = "the page is not answering"
            return DeskhandError("app_unresponsive", message, "deskhand wait --stable")
        return None

    async def call(self, session: str, method: str, /, **params: Any) -> Json:
        try:
            return await self._send(session, method, params)
        except DeskhandError as error:
            error.delivered = "no"
            raise

    async def send_input(self, session: str, *events: tuple[str, Json]) -> None:
        """They go out together, so that no dialog can leave a key or button down."""
        if obstacle := self.obstacle():
            raise obstacle
        sent = (self._send(session, f"Input.{method}", params) for method, params in events)
        for result in await asyncio.gather(*sent, return_exceptions=True):
            # A dialog that opens, or a page that goes, has been the event's own doing.
            if isinstance(result, DeskhandError) and result.code != "blocked_by_dialog":
                result.delivered = "unknown"
                raise result

    def tell(self, session: str, method: str, /, **params: Any) -> None:
        self._spawn(self.link.call(session, method, **params))

    async def attach(self, target: str) -> str:
        async with self._attaching:
            if target not in self._sessions:
                found = await self.link.call(
                    None, "Target.attachToTarget", targetId=target, flatten=True
                )
                session = self._sessions[target] = found["sessionId"]
                self.link.hearers[session] = partial(self._hear, target)
                # Without the last, the accessibility tree would be built anew for each call.
                for domain in ("Inspector", "Page", "Accessibility"):
                    self.tell(session, f"{domain}.enable")
            return self._sessions[target]

    async def top(self, left: Document | None = None) -> Document:
        """The main document. `left` is one that has been found to be gone."""
        async with self._entering:
            if not self.document or self.document is left:
                self.document = None
                session = await self.attach(self.target)
                found = await self.call(session, "Page.getFrameTree")
                frame = found["frameTree"]["frame"]["id"]
                self.document = await Document.enter(self, session, frame)
            return self.document

    async def window(self) -> Json:
        """What the page knows of the window that shows it."""
        document = await self.top()
        try:
            facts: Json = await document.answer("window")
        except RefusedError:
            facts = await (await self.top(document)).answer("window")
        return facts

    def watch(self) -> None:
        """Wake the listeners at each change, for as long as there are any."""
        if self._listeners and self.document:
            for document in set(self.document.family()) - self._watched:
                self._watched.add(document)
                self._spawn(self._watch(document))

    async def _watch(self, document: Document) -> None:
        try:
            while self._listeners:
                if await document.answer("changed", _WATCH_MILLISECONDS):
                    self._listeners.wake()
                    await asyncio.sleep(_WATCH_PAUSE)
        except RefusedError:
            if document.host and document.host[0].frames.get(document.host[1]) is document:
                del document.host[0].frames[document.host[1]]
        finally:
            self._watched.discard(document)

    async def _send(self, session: str, method: str, params: Json) -> Json:
        if obstacle := self.obstacle():
            raise obstacle
        try:
            return await self.link.deliver(session, method, **params)
        except DeskhandError:
            # The timers of a hidden page are slowed down, so a late promise says nothing.
            if self.link.is_open and not self.obstacle() and not params.get("awaitPromise"):
                self.stalled = True
                self._spawn(self._recover(session))
            raise

    async def _recover(self, session: str) -> None:
        STALL_LIMIT.set(_RECOVERY_LIMIT)
        try:
            await self.link.call(session, "Runtime.evaluate", expression="0")
        finally:
            self.stalled = self.stall_is_known = False
            self._listeners.wake()

    def _hear(self, target: str, event: str, params: Json) -> None:
        session, is_main = self._sessions[target], target == self.target
        if event == "Page.javascriptDialogOpening":
            self.dialog = params | {"since": time.monotonic()}
            self._abandon_all()
        elif event == "Page.javascriptDialogClosed":
            self.dialog = None
        elif event == "Inspector.targetCrashed" and is_main:
            self.crashed, self.dialog, self.document = True, None, None
            self._abandon_all()
        elif event == "Inspector.targetReloadedAfterCrash" and is_main:
            self.crashed = False
        elif event in ("Target.detachedFromTarget", "Inspector.targetCrashed"):
            del self._sessions[target], self.link.hearers[session]
            self.link.abandon(session, RefusedError)
        elif event not in ("Page.frameNavigated", "Page.loadEventFired"):
            return
        self._listeners.wake()

    def _abandon_all(self) -> None:
        for session in self._sessions.values():
            self.link.abandon(session, lambda: self.obstacle() or RefusedError())

    def _spawn(self, work: Coroutine[Any, Any, object]) -> None:
        async def quietly() -> None:
            with contextlib.suppress(RefusedError, DeskhandError):
                await work

        task = asyncio.create_task(quietly())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
