"""The two ways to an app: accessibility calls, and real input. Both record what they send."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

from deskhand.backends.seam.elements import Actor
from deskhand.backends.seam.input import Input, TellsGrabs
from deskhand.backends.seam.reading import Pace
from deskhand.backends.seam.waiting import STALL_LIMIT
from deskhand.engine.act.delivery import Delivery
from deskhand.engine.act.watching.observer import Observer
from deskhand.engine.session.call import Call
from deskhand.engine.session.input_loan import Loan
from deskhand.model.elements import Route
from deskhand.model.errors import DeskhandError
from deskhand.model.native import NATIVE, Node

_OWN_ROUTES: dict[str, Route] = {"devtools": "devtools", "office": "office"}
_READ_LIMIT = 0.3
_REDRAW = 0.08
# Input travels by way of the display, and the app may be slow to draw its answer.
_INPUT_QUIET, _INPUT_DELAY = 0.03, 0.05


class Sender:
    def __init__(
        self, call: Call, watch: Observer, delivery: Delivery, cleanup: contextlib.AsyncExitStack
    ) -> None:
        self.loan: Loan | None = None
        self._call, self._watch, self._delivery, self._cleanup = call, watch, delivery, cleanup
        self._device: Input | None = None

    @property
    def may_call(self) -> bool:
        return self._call.options.via != "input" and not self._call.options.human

    @property
    def may_input(self) -> bool:
        desktop = self._call.desktop
        # A desktop that does not tell of its windows cannot give one the focus.
        is_in_reach = desktop.gives_focus or "focused" in self._watch.frame.states
        return self._call.options.via != "api" and desktop.input is not None and is_in_reach

    @property
    def may_point(self) -> bool:
        return self.may_input and self._call.desktop.knows_place_of(self._watch.frame)

    async def by_call(
        self, node: Node, send: Callable[[Actor], Awaitable[bool]], *, presses: bool = False
    ) -> bool:
        """Make an accessibility call about a node, if that is allowed."""
        return self.may_call and await self.anyway(node, send, presses=presses)

    async def anyway(
        self, node: Node, send: Callable[[Actor], Awaitable[bool]], *, presses: bool = False
    ) -> bool:
        """Make a call that real input needs as well, such as to scroll or to move the focus."""
        source = self._call.of(node)
        route = _OWN_ROUTES.get(node.source, "api")
        return await self.by_route(route, node, lambda: send(source.actor), presses=presses)

    async def by_route(
        self,
        route: Route,
        node: Node,
        send: Callable[[], Awaitable[bool]],
        *,
        presses: bool = False,
    ) -> bool:
        is_own_pace = presses or node.source != NATIVE
        pace = self._call.of(node).reader.pace(node) if is_own_pace else self.usual_pace
        await self._watch.before_sending()
        try:
            taken = await send()
        except DeskhandError as error:
            if error.delivered != "no":
                self._delivery.record(route, pace, "unknown")
            raise
        if taken:
            self._delivery.record(route, pace)
            self._call.note(f"sent by {route}")
        return taken

    async def by_input(self, route: Route, send: Callable[[Input], Awaitable[None]]) -> bool:
        device, usual = await self.device(), self.usual_pace
        pace = Pace(max(usual.quiet, _INPUT_QUIET), usual.patience + _INPUT_DELAY)
        await self._watch.before_sending()
        try:
            await send(device)
            # Time is counted from when the app has read the input, however busy the machine is.
            await self._call.desktop.windows.responds(self._watch.frame, _READ_LIMIT)
        except BaseException as error:
            state = error.delivered if isinstance(error, DeskhandError) else "unknown"
            if state != "no":
                self._delivery.record(route, pace, state)
            raise
        self._delivery.record(route, pace)
        self._call.note(f"sent by {route}")
        return True

    @property
    def usual_pace(self) -> Pace:
        root = self._watch.now.root
        return self._call.of(root).reader.pace(root)

    async def device(self, *, activate: bool = True) -> Input:
        """The real pointer and keyboard, with the window in front."""
        if self._call.options.via == "api":
            message = "this can only be done with real input"
            raise DeskhandError("needs_input", message, "try again without --via api")
        if not self._device:
            borrowing = self._call.session.lender.borrowed(self._call.options.timeout_or())
            self._device, self.loan = await self._cleanup.enter_async_context(borrowing)
            await self._watch.window.begin(self._watch.frame)
            if activate:
                await self.bring_forward(even_if_active=False)
        return self._device

    async def bring_forward(self, *, even_if_active: bool) -> None:
        windows, key = self._call.desktop.windows, self._watch.frame.key
        frame = next((it for it in await windows.frames() if it.key == key), None)
        if not frame:
            raise DeskhandError("window_gone", "the window has closed", "deskhand windows")
        assert self.loan
        self.loan.used = self._watch.frame = frame
        # Activating would close an open menu, which has the keyboard and pointer anyway.
        has_menu = bool(frame.popups)
        if has_menu and "focused" not in frame.states and isinstance(self._device, TellsGrabs):
            # A popover that a call has opened in a window that is not active has neither.
            has_menu = await self._device.is_grabbed()
        activates = not has_menu and (even_if_active or "focused" not in frame.states)
        if activates:
            self._watch.paint.has_new_focus |= "focused" not in frame.states
            if not await windows.activate(frame):
                raise DeskhandError(
                    "covered", "the window could not be given the focus", "deskhand windows"
                )
        # Input that is sent to a frozen app would be acted on at some later time.
        if (answers := await windows.responds(frame, STALL_LIMIT.get())) is False:
            raise DeskhandError(
                "app_unresponsive", f"{frame.app} is not answering", "deskhand wait --stable"
            )
        if activates and answers is None and not self._watch.now.has_tree:
            # Its pixels are all that is known of it, and it cannot be asked if it has drawn them.
            await asyncio.sleep(_REDRAW)
