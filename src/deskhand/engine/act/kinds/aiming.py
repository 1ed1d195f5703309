"""Points that a caller gives: of the screen, of an element, or of the last screenshot."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from deskhand.backends.seam.elements import Hit
from deskhand.engine.act.approach import gate, reach
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.kinds import pointer
from deskhand.engine.find import windows
from deskhand.engine.pictures import staleness
from deskhand.engine.session.activity import persist
from deskhand.engine.session.call import Call
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Offset, Point, Rect
from deskhand.model.selectors import Target

_FRAME = 0.02
_MOVING_LIMIT = 2.0
_REDRAW_LIMIT = 0.5


class Aim(NamedTuple):
    # What the action is performed on.
    target: Target
    # The places that were given, with each point as one of the screen at this moment.
    places: Callable[[Act], Awaitable[Sequence[Target]]]


async def of(
    call: Call, given: Sequence[Target], on: Target | None, in_image: bool, *, drags: bool = False
) -> Aim:
    """`drags` says that the action may be the middle or the end of a drag."""
    if on and in_image:
        raise DeskhandError("usage", "give --on or --in-image, not both", "leave one out")
    if on:
        return _on_element(given, on, drags)
    if in_image:
        return await _in_image(call, given, drags)
    for it in given:
        if not isinstance(it, Point) and "%" in it.text and Offset.parse(it.text):
            message = "a point in percent needs --on, to say of what"
            raise DeskhandError("usage", message, "add --on role=canvas")

    async def as_given(_: Act) -> Sequence[Target]:
        return given

    return Aim(given[0], as_given)


def _on_element(given: Sequence[Target], on: Target, drags: bool) -> Aim:
    offsets = [offset for it in given if (offset := Offset.parse(str(it)))]
    if len(offsets) < len(given) or isinstance(on, Point):
        message = "--on takes an element, and points in it such as 120,80 or 50%,25%"
        raise DeskhandError("usage", message, "deskhand click 50%,25% --on role=canvas")

    async def places(act: Act) -> Sequence[Target]:
        if box := await _box(act):
            _within(act, offsets, box)
        if act.node.role in ("document", "image"):
            # Chromium's tree leaves out a canvas that has no id, name or content.
            act.watch.paint.include(act.frame, act.node)
        await gate.clear_way(act, act.node)
        await _scroll_to_points(act, offsets)
        deadline, box = time.monotonic() + _MOVING_LIMIT, await _box(act)
        while box and time.monotonic() < deadline:
            looked_at, points = time.monotonic(), _within(act, offsets, box)
            await _check_reach(act, offsets, points, box)
            if not drags and not act.call.options.human:
                # A canvas answers the pointer's coming in the time that shows it to be at rest.
                await pointer.arrive(act, points)
            await asyncio.sleep(looked_at + _FRAME - time.monotonic())
            last, box = box, await _box(act)
            if box == last:
                return points
        raise act.fail("covered", "keeps moving" if box else "is not on the screen")

    return Aim(on, places)


async def _scroll_to_points(act: Act, offsets: Sequence[Offset]) -> None:
    """Only by a call, since on a canvas the wheel may zoom."""

    async def are_in_view() -> bool:
        box, seen = await _box(act), await act.locate(act.node)
        return bool(box and seen and all(map(seen.contains, _within(act, offsets, box))))

    if act.has_target and act.node.native and not await are_in_view():
        with act.delivery.preparing():
            if await act.send.anyway(act.node, lambda it: it.reveal(act.node)):
                await act.watch.settle(are_in_view)


async def _check_reach(
    act: Act, offsets: Sequence[Offset], points: Sequence[Point], box: Rect
) -> None:
    seen = await act.locate(act.node) if act.has_target else box
    displays = await act.call.desktop.windows.displays()
    for offset, point in zip(offsets, points, strict=True):
        if not any(it.bounds.contains(point) for it in displays):
            raise act.fail("covered", f"is off the screen at {offset}", "deskhand window snap fill")
        if not seen or not seen.contains(point):
            why = f"is out of view at {offset}"
            if part := seen and seen.moved(-box.x, -box.y):
                why += f": it shows from {part.x},{part.y} to {part.right - 1},{part.bottom - 1}"
            raise act.fail("covered", why, "scroll it, or `deskhand window maximize`")
    await reach.uncover(act, points[0])
    if act.has_target and act.node.native:
        if await act.call.of(act.node).geometry.hit(act.frame, act.node, points[0]) is Hit.OTHER:
            why = f"is covered at {offsets[0]} by something else in its window"
            raise act.fail("covered", why, "deskhand screenshot")


async def _box(act: Act) -> Rect | None:
    node = act.node
    if not act.has_target:
        return act.frame.bounds
    return await act.call.of(node).geometry.box(act.frame, node) if node.native else node.bounds


def _within(act: Act, offsets: Sequence[Offset], box: Rect) -> list[Point]:
    points = []
    for offset in offsets:
        if not (point := offset.within(box)):
            why = f"is {box.width}x{box.height}, so {offset} is outside it"
            hint = f"give a point from 0,0 to {box.width - 1},{box.height - 1}, or in percent"
            raise act.fail("usage", why, hint)
        points.append(point)
    return points


async def _in_image(call: Call, given: Sequence[Target], drags: bool) -> Aim:
    pixels = [it for it in given if isinstance(it, Point)]
    if len(pixels) < len(given):
        raise DeskhandError("usage", "--in-image takes X,Y", "deskhand click 120,80 --in-image")
    if not (shot := call.session.last_shot):
        raise DeskhandError("usage", "there is no screenshot to point in", "deskhand screenshot")
    spots, frames = [shot.spot(it) for it in pixels], await call.session.frames()
    frame, point = spots[0].now(frames)
    if (named := windows.named(call, frames)) and frame not in (
        named,
        *windows.family(named, frames),
    ):
        raise DeskhandError(
            "usage",
            f"{pixels[0]} of the screenshot is not in the window that was named",
            "leave out --app and --window",
        )
    # The action is for the window in the picture, whatever has come on top of it since.
    call.options = replace(call.options, app=None, window=call.refs.of_window(frame))

    async def places(act: Act) -> Sequence[Target]:
        # A row may be blank at the point, and differ from the next one only far from it.
        rows = (it for it in (act.node, *act.node.ancestors()) if it.role in roles.ROWS)
        row = next((it.bounds for it in rows if not it.children or it.role == "row"), None)

        async def check() -> None:
            await staleness.check(call.session, shot, spots, row)

        device, is_checked = call.desktop.input, False
        # While a button is held, the pixels change by what is being drawn.
        if not (drags and device and device.holding):
            with contextlib.suppress(DeskhandError):
                await check()
                is_checked = True
            await act.send.device()
            if not is_checked:
                # A window that is covered, or has lost the focus, looks different until it is back.
                await reach.uncover(act, spots[0].now(await call.session.frames())[1])
                await persist(act.watch.activity, check, _REDRAW_LIMIT, "stale_ref", "covered")
        now = await call.session.frames()
        for home, point in (spot.now(now) for spot in spots[1:]):
            if home.key == act.frame.key:
                await reach.uncover(act, point)
            elif not (top := await call.desktop.windows.at(point)) or top.key != home.key:
                message = f"another window is on top at {point}"
                raise DeskhandError("covered", message, "deskhand windows")
        return [spot.now(now)[1] for spot in spots]

    return Aim(point, places)
