"""The questions about one element of a page."""

import contextlib
import functools
import math
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

from deskhand.backends.devtools import geometry, vocabulary
from deskhand.backends.devtools.alerts import Choice
from deskhand.backends.devtools.link import RefusedError
from deskhand.backends.devtools.nodes import SOURCE, Handle, Lens, Maker, Mount
from deskhand.backends.seam.elements import Bearing, Controls, Geometry, Hit, Scrolled, Tables
from deskhand.backends.seam.reading import Pace, Reader, Scope
from deskhand.backends.seam.tree import Tree
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Draft, Frame, Node

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def while_there(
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


class PageFacts(Reader, Controls, Tables):
    def __init__(self, native: Tree) -> None:
        self._native = native

    async def actions(self, node: Node) -> list[str]:
        """A page has no list of them, so these follow from its role and states."""
        if isinstance(node.native, Choice):
            return ["click"]
        if node.role not in roles.CONTROLS:
            return []
        turns = (("collapsed", "expand"), ("expanded", "collapse"))
        focuses = ["focus"] * (node.role not in roles.ITEMS)
        return ["click", *focuses, *(action for state, action in turns if state in node.states)]

    async def reread(self, node: Node, scope: Scope) -> Draft | None:
        if isinstance(node.native, Choice):
            return None
        mount, document, number = handle(node)
        try:
            survey = await document.survey(number, scope)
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

    def pace(self, node: Node) -> Pace:
        # An input event is answered only once the page has handled it.
        return Pace(quiet=0.03, patience=0.4, starts_slowly=True)

    @while_there
    async def limits(self, node: Node) -> tuple[float, float] | None:
        least, most = await about("limits", node)
        if least is None and most is None:
            return None
        return -math.inf if least is None else least, math.inf if most is None else most

    @while_there
    async def options(self, node: Node) -> list[Draft]:
        mount, document, _ = handle(node)
        return [
            Draft(
                (SOURCE, document.serial, number),
                "listitem",
                vocabulary.tidy(label),
                states={"disabled"} if disabled else set(),
                source=SOURCE,
                native=Handle(mount, document, number),
            )
            for number, label, disabled in await about("options", node)
        ]

    @while_there
    async def is_html_option(self, option: Node) -> bool:
        return bool(await about("isOption", option))

    @while_there
    async def rows_claimed(self, holder: Node, row: Node) -> int | None:
        return int(await about("rowsClaimed", holder) or await about("rowsClaimed", row)) or None

    @while_there
    async def spans(self, cells: list[Node]) -> list[tuple[int, int]]:
        document, numbers = handle(cells[0]).document, [handle(it).number for it in cells]
        return [(rows, columns) for rows, columns in await document.answer("spans", numbers)]

    async def _has_keyboard(self, focused: Handle) -> bool:
        document = focused.document
        while document.host:
            document, number = document.host
            if not await document.about("hasFocus", number):
                return False
        return not await keyboard_is_outside(self._native, focused.mount)


class PageGeometry(Geometry):
    def __init__(self, native: Tree) -> None:
        self._native = native

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        if isinstance(node.native, Choice):
            return None
        mount, document, _ = handle(node)
        with contextlib.suppress(RefusedError):
            seen = (await geometry.place_of(handle(node))).seen
            lens = await geometry.screen_lens(self._native, mount, frame, document)
            return lens.rect(seen) if lens and seen else None
        return None

    @while_there
    async def box(self, frame: Frame, node: Node) -> Rect | None:
        mount, document, _ = handle(node)
        place = await geometry.place_of(handle(node))
        lens = await geometry.screen_lens(self._native, mount, frame, document)
        return lens.rect(place.box) if lens else None

    @while_there
    async def bearing(self, frame: Frame, node: Node) -> Bearing | None:
        mount, document, _ = handle(node)
        place = await geometry.place_of(handle(node))
        lens = await geometry.screen_lens(self._native, mount, frame, document)
        if place.seen or not lens or not (pane := lens.rect(place.pane) or frame.content):
            return None
        left, top, right, bottom = map(round, lens.box(place.box))
        across = max(right - pane.right, 0) or min(left - pane.x, 0)
        return Bearing(pane, across, max(bottom - pane.bottom, 0) or min(top - pane.y, 0))

    @while_there
    async def scrolled(self, node: Node) -> Scrolled | None:
        return Scrolled(*await about("scrolled", node))

    @while_there
    async def pieces(self, frame: Frame, node: Node) -> list[Rect]:
        boxes, lens = await about("pieces", node), await self._lens(frame, node)
        return [place for box in boxes if lens and (place := lens.rect(box))]

    @while_there
    async def hit(self, frame: Frame, node: Node, point: Point) -> Hit:
        _, document, number = handle(node)
        lens = await self._lens(frame, node)
        at = lens and lens.inverse().point(point.x, point.y)
        return Hit.TARGET if at and await geometry.reaches(document, number, *at) else Hit.OTHER

    async def _lens(self, frame: Frame, node: Node) -> Lens | None:
        """From the pixels of the element's own document to the screen's."""
        mount, document, _ = handle(node)
        lens = await geometry.screen_lens(self._native, mount, frame, document)
        return lens and lens.through((await geometry.lens_of(document))[1])


async def keyboard_is_outside(native: Tree, mount: Mount) -> bool:
    # A page that has been sent input believes that it has the focus, wherever that is.
    root = mount.has_rivals and await native.windows.read(mount.frame, Scope(pages=False))
    return bool(root and any("focused" in it.states for it in root.walk_parts()))


def handle(node: Node) -> Handle:
    if not isinstance(node.native, Handle):
        raise DeskhandError("unsupported", "this dialog can only be answered", "deskhand dialog")
    return node.native


async def about(question: str, node: Node, *arguments: Any) -> Any:
    _, document, number = handle(node)
    return await document.about(question, number, *arguments)
