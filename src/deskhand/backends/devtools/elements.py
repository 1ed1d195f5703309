"""The calls about one element of a page. Those that act do so with trusted input events."""

import asyncio
import contextlib
import functools
import math
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AbstractContextManager
from typing import Any, ParamSpec, TypeVar

from deskhand.backends.base import Bearing, Pace, Scope, Tree, Wake
from deskhand.backends.devtools import geometry, vocabulary
from deskhand.backends.devtools.alerts import Choice
from deskhand.backends.devtools.link import Json, RefusedError
from deskhand.backends.devtools.nodes import SOURCE, Handle, Maker, Mount
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame, Node
from deskhand.model.quoting import quote

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_KEY_CODES = {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Backspace": 8}
_KEY_CODES |= {"Enter": 13, "Space": 32}
_TYPED = {"Enter": "\r", "Space": " "}
_SELECT_ALL = {"key": "a", "code": "KeyA", "windowsVirtualKeyCode": 65, "modifiers": 2}


def _while_there(
    method: Callable[Arguments, Awaitable[Result]],
) -> Callable[Arguments, Coroutine[Any, Any, Result]]:
    @functools.wraps(method)
    async def guarded(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        try:
            return await method(*arguments, **named)
        except RefusedError:
            raise DeskhandError(
                "stale_ref", "the element has left the page", "deskhand snapshot", candidates=[]
            ) from None

    return guarded


class Elements(Tree):
    def __init__(self, native: Tree) -> None:
        self._native = native

    async def read(self, frame: Frame, scope: Scope) -> Node | None:
        return None

    async def reread(self, node: Node, scope: Scope) -> Node | None:
        if isinstance(node.native, Choice):
            return None
        mount, document, number = handle(node)
        try:
            survey = await document.survey(number, scope.reach)
            if not survey.record or survey.record.get("mute"):
                return None
            maker = Maker(mount, document, survey, scope, None)
            fresh = await (maker.whole() if node.role == "document" else maker.part(node.role))
        except RefusedError:
            return None
        except DeskhandError as error:
            if error.code != "blocked_by_dialog":
                raise
            return None
        fresh.floating = node.floating
        focused = [it for it in fresh.walk_parts() if "focused" in it.states]
        if focused and not await self._has_keyboard(handle(node)):
            for it in focused:
                it.states.discard("focused")
        return fresh

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        if isinstance(node.native, Choice):
            return None
        mount, document, _ = handle(node)
        with contextlib.suppress(RefusedError):
            seen = (await geometry.place_of(handle(node))).seen
            lens = await geometry.screen_lens(self._native, mount, frame, document)
            return lens.rect(seen) if lens and seen else None
        return None

    @_while_there
    async def bearing(self, frame: Frame, node: Node) -> Bearing | None:
        mount, document, _ = handle(node)
        place = await geometry.place_of(handle(node))
        lens = await geometry.screen_lens(self._native, mount, frame, document)
        if place.seen or not lens or not (pane := lens.rect(place.pane) or frame.content):
            return None
        left, top, right, bottom = map(round, lens.box(place.box))
        across = max(right - pane.right, 0) or min(left - pane.x, 0)
        return Bearing(pane, across, max(bottom - pane.bottom, 0) or min(top - pane.y, 0))

    @_while_there
    async def covered(self, frame: Frame, node: Node, point: Point) -> bool:
        mount, document, number = handle(node)
        if not (lens := await geometry.screen_lens(self._native, mount, frame, document)):
            return True
        _, inner = await geometry.lens_of(document)
        x, y = lens.through(inner).inverse().point(point.x, point.y)
        return not await geometry.reaches(document, number, x, y)

    @_while_there
    async def text(self, node: Node) -> str | None:
        text: str | None = await _about("text", node)
        return text

    @_while_there
    async def limits(self, node: Node) -> tuple[float, float] | None:
        least, most = await _about("limits", node)
        if least is None and most is None:
            return None
        return -math.inf if least is None else least, math.inf if most is None else most

    @_while_there
    async def options(self, node: Node) -> list[Node]:
        mount, document, _ = handle(node)
        return [
            Node(
                (SOURCE, document.serial, number),
                "listitem",
                vocabulary.tidy(label),
                states={"disabled"} if disabled else set(),
                source=SOURCE,
                native=Handle(mount, document, number),
            )
            for number, label, disabled in await _about("options", node)
        ]

    @_while_there
    async def spans(self, cells: list[Node]) -> list[tuple[int, int]]:
        document, numbers = handle(cells[0]).document, [handle(it).number for it in cells]
        return [(rows, columns) for rows, columns in await document.answer("spans", numbers)]

    async def is_lazy(self, holder: Node) -> bool | None:
        return None

    @_while_there
    async def press(self, node: Node) -> bool:
        if isinstance(node.native, Choice):
            return await node.native.make()
        mount, document, number = handle(node)
        if "focused" not in mount.frame.states and (key := await _prepare("keyFor", node)):
            return await _last_step(node, key)
        spot = await _prepare("aim", node)
        try:
            if document.host and not await geometry.reaches(document, number, *spot):
                raise _covered(node)
            # The frame's own process is told, since the browser's map of frames lags a scroll.
            outer, lens = await geometry.lens_of(document, within_process=True)
            x, y = lens.point(*spot)
            left, top, *_ = await outer.answer("lens")
            at = {"x": x - left, "y": y - top}
            button = {**at, "button": "left", "clickCount": 1}
            await document.page.send_input(
                document.session,
                ("dispatchMouseEvent", {"type": "mouseMoved", **at}),
                ("dispatchMouseEvent", {"type": "mousePressed", "buttons": 1, **button}),
                ("dispatchMouseEvent", {"type": "mouseReleased", **button}),
            )
        finally:
            outcome = await _conclude(node)
        return _went_well(node, outcome)

    @_while_there
    async def set_text(self, node: Node, text: str) -> bool:
        return await _write(node, text, replace=True)

    @_while_there
    async def insert_text(self, node: Node, text: str) -> bool:
        return await _write(node, text, replace=False)

    @_while_there
    async def set_number(self, node: Node, number: float) -> bool:
        text = f"{number:.15g}"
        step = await _prepare("slide", node, number)
        if step == "assign":
            return await _assign(node, text)
        if step != "write":
            return await _last_step(node, step)
        if not await self.set_text(node, text):
            return False
        # The number is taken when the field is left.
        with contextlib.suppress(RefusedError, DeskhandError):
            await _about("leave", node)
        return True

    @_while_there
    async def select(self, node: Node) -> bool:
        step = await _prepare("choose", node)
        return await (self.press(node) if step == "click" else _last_step(node, step))

    @_while_there
    async def set_expanded(self, node: Node, expanded: bool) -> bool:
        if node.role not in roles.ITEMS or not await _prepare("unfold", node):
            return False
        await _send(node, *_named("ArrowRight" if expanded else "ArrowLeft"))
        return True

    @_while_there
    async def focus(self, node: Node) -> bool:
        mount, document, _ = handle(node)
        if await self._keyboard_is_outside(mount):
            page = document.page
            await page.call(await page.attach(page.target), "Page.bringToFront")
        return bool(await _about("focus", node))

    @_while_there
    async def reveal(self, node: Node) -> bool:
        return bool(await _about("scroll", node, "center"))

    @_while_there
    async def scroll_to_edge(self, row: Node, top: bool) -> bool:
        return bool(await _about("scroll", row, "start" if top else "end"))

    def pace(self, node: Node | None) -> Pace:
        # An input event is answered only once the page has handled it.
        return Pace(quiet=0.03, patience=0.4, starts_slowly=True)

    def follow(self, frame: Frame, wake: Wake) -> AbstractContextManager[None]:
        return contextlib.nullcontext()

    async def _has_keyboard(self, focused: Handle) -> bool:
        document = focused.document
        while document.host:
            document, number = document.host
            if not await document.about("hasFocus", number):
                return False
        return not await self._keyboard_is_outside(focused.mount)

    async def _keyboard_is_outside(self, mount: Mount) -> bool:
        # A page that has been sent input believes that it has the focus, wherever that is.
        root = mount.has_rivals and await self._native.read(mount.frame, Scope(pages=False))
        return bool(root and any("focused" in it.states for it in root.walk_parts()))


def handle(node: Node) -> Handle:
    if not isinstance(node.native, Handle):
        raise DeskhandError("unsupported", "this dialog can only be answered", "deskhand dialog")
    return node.native


async def _about(question: str, node: Node, *arguments: Any) -> Any:
    _, document, number = handle(node)
    return await document.about(question, number, *arguments)


async def _prepare(action: str, node: Node, *arguments: Any) -> Any:
    """Have the script get an element ready, and name the next step."""
    if not await geometry.shows(handle(node)):
        # What covers its frame may be only a bar at the edge of the page.
        await _about("scroll", node, "center")
        if not await geometry.shows(handle(node)):
            raise _covered(node)
    if (step := await _about(action, node, *arguments)) == "covered":
        raise _covered(node)
    return step


async def _write(node: Node, text: str, *, replace: bool) -> bool:
    try:
        step = await _prepare("write", node, text, replace)
    except DeskhandError as error:
        if error.code == "blocked_by_dialog":
            return True
        error.delivered = "unknown" if error.code == "app_unresponsive" else "no"
        raise
    if step == "assign":
        return await _assign(node, text)
    if step in ("SelectAll", "ready"):
        step = await _write_in_editor(node, text, step == "SelectAll")
    if step == "unfocused":
        message = f"the page moved the focus away from the {_named_role(node)}; nothing was written"
        raise DeskhandError("no_effect", message, "deskhand focused")
    return bool(step)


async def _write_in_editor(node: Node, text: str, replace: bool) -> str:
    own = handle(node).document
    others = [it for it in (await own.page.top()).family() if it is not own]

    async def tell_others(what: str) -> list[object]:
        return [*await asyncio.gather(*(it.answer(what) for it in others), return_exceptions=True)]

    await tell_others("refuseText")
    try:
        if replace:
            # An editor keeps its own idea of the selection, and may draw only part of its text.
            await _send(node, *_key(_SELECT_ALL, commands=["selectAll"]))
        await _send(node, *([("insertText", {"text": text})] if text else _named("Backspace")))
    finally:
        outcomes = [await _conclude(node), *await tell_others("conclude")]
    return "unfocused" if "unfocused" in outcomes else "done"


async def _conclude(node: Node) -> str | None:
    """None if the page can no longer say, as after a click on a link."""
    with contextlib.suppress(RefusedError, DeskhandError):
        outcome: str | None = await handle(node).document.answer("conclude")
        return outcome
    return None


async def _last_step(node: Node, key: str | None) -> bool:
    if not key:
        return False
    try:
        await _send(node, *_named(key))
    finally:
        outcome = await _conclude(node)
    return _went_well(node, outcome)


def _went_well(node: Node, outcome: str | None) -> bool:
    if outcome == "missed":
        raise _covered(node)
    if outcome == "unheard":
        # The engine then believes it only if it sees an effect, and never sends it again.
        message = "the input was sent, but the page was not seen to get it"
        raise DeskhandError("app_unresponsive", message, "deskhand snapshot", delivered="unknown")
    return True


async def _assign(node: Node, text: str) -> bool:
    try:
        answer = await _about("assign", node, text)
    except DeskhandError as error:
        if error.code == "blocked_by_dialog":
            return True
        error.delivered = "unknown"
        raise
    if isinstance(answer, str):
        message = f"this field takes only a valid value of the form {answer}"
        raise DeskhandError("usage", message, "give the value in that form")
    return bool(answer)


async def _send(node: Node, *events: tuple[str, Json]) -> None:
    document = handle(node).document
    await document.page.send_input(document.session, *events)


def _named(key: str) -> list[tuple[str, Json]]:
    named = {"key": " " if key == "Space" else key, "code": key}
    typed = {"type": "keyDown", "text": _TYPED[key]} if key in _TYPED else {}
    return _key({**named, "windowsVirtualKeyCode": _KEY_CODES[key]}, **typed)


def _key(key: Json, **going_down: Any) -> list[tuple[str, Json]]:
    return [
        ("dispatchKeyEvent", {"type": "rawKeyDown", **key, **going_down}),
        ("dispatchKeyEvent", {"type": "keyUp", **key}),
    ]


def _covered(node: Node) -> DeskhandError:
    message = f"something else on the page covers the {_named_role(node)}"
    return DeskhandError("covered", message, "deskhand screenshot")


def _named_role(node: Node) -> str:
    return f"{node.role} {quote(node.name, 80)}".removesuffix(' ""')
