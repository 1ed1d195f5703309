"""Acting on the elements of a page, with trusted input events."""

import asyncio
import contextlib
from typing import Any

from deskhand.backends.devtools import geometry
from deskhand.backends.devtools.alerts import Choice
from deskhand.backends.devtools.elements import about, handle, keyboard_is_outside, while_there
from deskhand.backends.devtools.link import Json, RefusedError
from deskhand.backends.seam.elements import Actor
from deskhand.backends.seam.tree import Tree
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.quoting import quote

_KEY_CODES = {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Backspace": 8}
_KEY_CODES |= {"Enter": 13, "Space": 32}
_FARTHEST = 1e9
_TYPED = {"Enter": "\r", "Space": " "}
_SELECT_ALL = {"key": "a", "code": "KeyA", "windowsVirtualKeyCode": 65, "modifiers": 2}


class PageActor(Actor):
    def __init__(self, native: Tree) -> None:
        self._native = native

    @while_there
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

    async def perform(self, node: Node, action: str) -> bool:
        if action in ("expand", "collapse"):
            return await self.set_expanded(node, action == "expand") or await self.press(node)
        return await (self.focus if action == "focus" else self.press)(node)

    @while_there
    async def set_text(self, node: Node, text: str) -> bool:
        return await _write(node, text, replace=True)

    @while_there
    async def insert_text(self, node: Node, text: str) -> bool:
        return await _write(node, text, replace=False)

    @while_there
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
            await about("leave", node)
        return True

    @while_there
    async def select(self, node: Node) -> bool:
        step = await _prepare("choose", node)
        return await (self.press(node) if step == "click" else _last_step(node, step))

    @while_there
    async def set_expanded(self, node: Node, expanded: bool) -> bool:
        if node.role not in roles.ITEMS or not await _prepare("unfold", node):
            return False
        await _send(node, *_named("ArrowRight" if expanded else "ArrowLeft"))
        return True

    @while_there
    async def focus(self, node: Node) -> bool:
        mount, document, _ = handle(node)
        if await keyboard_is_outside(self._native, mount):
            page = document.page
            await page.call(await page.attach(page.target), "Page.bringToFront")
        return bool(await about("focus", node))

    @while_there
    async def reveal(self, node: Node) -> bool:
        return bool(await about("scroll", node, "center"))

    @while_there
    async def scroll_to_position(self, node: Node, position: float) -> bool:
        return bool(await about("scrollToPosition", node, min(max(position, 0), _FARTHEST)))

    @while_there
    async def scroll_to_edge(self, row: Node, top: bool) -> bool:
        return bool(await about("scroll", row, "start" if top else "end"))


async def _prepare(action: str, node: Node, *arguments: Any) -> Any:
    """Have the script get an element ready, and name the next step."""
    if not await geometry.shows(handle(node)):
        # What covers its frame may be only a bar at the edge of the page.
        await about("scroll", node, "center")
        if not await geometry.shows(handle(node)):
            raise _covered(node)
    if (step := await about(action, node, *arguments)) == "covered":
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
        answer = await about("assign", node, text)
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
