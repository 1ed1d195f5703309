"""Moving the pointer with a button held: to drop one thing on another, or to draw."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Sequence
from itertools import pairwise

from deskhand.backends.seam.elements import Hit
from deskhand.backends.seam.input import Button, Input
from deskhand.engine.act import motion
from deskhand.engine.act.approach import reach
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal, NoGoal
from deskhand.engine.act.kinds import pointer
from deskhand.engine.find.finder import Finder, Found
from deskhand.engine.session import policy
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Frame, Node
from deskhand.model.selectors import Target

_ANSWER_LIMIT = 1.5
# Toolkits start a drag only after a short move, and accept a drop only after a pause over it.
_DRAG_START, _DROP_PAUSE = 0.06, 0.15
_DRAG_SLACK = 12
# Of the moves that come within one frame, toolkits pass on only the last.
_CORNER_PAUSE = 0.025
_TRAVEL, _SHORT_TRAVEL = 0.25, 0.05
# GTK 4 starts no drag sooner after the press.
_LEAST_HOLD = 0.11


async def drag(
    act: Act,
    places: Sequence[Target],
    *,
    by: Point | None,
    stays: bool,
    button: Button,
    modifiers: Sequence[str],
    seconds: float | None,
) -> Goal:
    """With `stays`, all the places are points that must be in the action's own window."""
    start, *rest = places
    finder = await Finder.begin(act.call, acting=True, activity=act.watch.activity)
    # Each end is found before anything is sent, and placed once the start has been scrolled to.
    homes = [
        None if stays or (isinstance(it, Point) and at < len(rest)) else await finder.one(it)
        for at, it in enumerate(rest, 1)
    ]
    for found in filter(None, homes):
        act.watch.include(found.view, finder.frames)
    path = [await pointer.point_for(act, start if isinstance(start, Point) else act.node)]
    for place, home in zip(rest, homes, strict=True):
        if not isinstance(place, Point):
            assert home
            place = await _middle(act, home, place)
        if stays:
            await reach.uncover(act, place)
        await _check_point(act, place, home.view.frame if home else None)
        path.append(place)
    if by:
        path.append(Point(path[0].x + by.x, path[0].y + by.y))
        await _check_point(act, path[-1], None)
    if len(set(path)) == 1 and all(isinstance(it, Point) for it in rest):
        raise DeskhandError("usage", "a drag needs two different points", "deskhand click --help")
    draws = act.node.role == "canvas" and await act.watch.paint.is_at(path[-1])
    frames = {it.key: it for it in (act.frame, *(it.view.frame for it in homes if it))}
    await pointer.wait_out_double_click(act, path[0])
    await pointer.arrive(act, path)

    async def have_answered() -> bool:
        responds = act.call.desktop.windows.responds
        return all([await responds(frame, _ANSWER_LIMIT) for frame in frames.values()])

    ends = [Found(act.view, act.node), *filter(None, homes)]
    is_plain = not (draws or stays or by or act.call.options.human or len(path) > 2)
    is_followed = is_plain and all(_is_prompt(act, it) for it in ends) and await have_answered()
    travel = seconds if seconds is not None else _SHORT_TRAVEL if is_followed else _TRAVEL

    async def linger(seconds: float) -> None:
        await have_answered()
        await asyncio.sleep(_CORNER_PAUSE if is_followed else seconds)
        if is_followed:
            await have_answered()

    async def carry(device: Input) -> None:
        await device.move(path[0])
        async with _held(act, device, button, modifiers):
            await linger(_DRAG_START)
            await asyncio.sleep(_LEAST_HOLD - _CORNER_PAUSE if is_followed else 0)
            await motion.glide(
                device,
                _towards(path[0], path[1], _DRAG_SLACK),
                _CORNER_PAUSE if is_followed else _DRAG_START,
            )
            await linger(_DRAG_START)
            length = sum(_distance(*leg) for leg in pairwise(path)) or 1
            for leg in pairwise(path):
                time = travel * _distance(*leg) / length
                await motion.glide(
                    device, leg[1], time, curved=act.call.options.human and not draws
                )
                await linger(_CORNER_PAUSE)
                if draws or len(path) > 2:
                    await _check_still_open(act)
            if not draws:
                await linger(_DROP_PAUSE / 2)
                # A target is asked at each move if it takes the drop, and answers for the next.
                await device.move(Point(path[-1].x + 1, path[-1].y))
                await device.move(path[-1])
                await linger(_DROP_PAUSE)
        if draws:
            # What follows the pointer, as a brush's outline does, is then where it was before.
            await linger(_CORNER_PAUSE)
            await device.move(path[0])

    await act.send.by_input("pointer", carry)
    return NoGoal()


async def press(act: Act, point: Point, button: Button) -> Goal:
    await pointer.arrive(act, [await pointer.point_for(act, point)])

    async def send(device: Input) -> None:
        await device.move(point)
        await device.button(act.frame, button, True)

    await act.send.by_input("pointer", send)
    return NoGoal()


async def release(act: Act, point: Point | None, button: Button) -> Goal:
    await act.send.device(activate=False)

    async def send(device: Input) -> None:
        if point:
            await motion.glide(device, point, _DRAG_START)
            await act.call.desktop.windows.responds(act.frame, _ANSWER_LIMIT)
            await asyncio.sleep(_CORNER_PAUSE)
        await device.button(None, button, False)

    await act.send.by_input("pointer", send)
    assert act.send.loan
    act.send.loan.keep_pointer = True
    return NoGoal()


@contextlib.asynccontextmanager
async def _held(
    act: Act, device: Input, button: Button, modifiers: Sequence[str]
) -> AsyncIterator[None]:
    """However it ends, the button comes up, and then the keys that were not down before."""
    async with contextlib.AsyncExitStack() as letting_go:
        for key in [it for it in modifiers if it not in device.held_keys]:
            await device.key(act.frame, key, True)
            letting_go.push_async_callback(
                lambda key: asyncio.shield(device.key(None, key, False)), key
            )
        await device.button(act.frame, button, True)
        letting_go.push_async_callback(lambda: asyncio.shield(device.button(None, button, False)))
        act.delivery.advance("yes")
        yield


async def _middle(act: Act, home: Found, named: Target) -> Point:
    view, node = home.view, _cell_headed_by(home.node) or home.node
    geometry = act.call.of(node).geometry
    is_window = not node.native and "offscreen" not in node.states
    place = view.frame.content if is_window else await geometry.locate(view.frame, node)
    if not place:
        message = "the place to drop on is not on the screen"
        raise DeskhandError("covered", message, f"deskhand scroll-to {named}")
    pieces = await geometry.pieces(view.frame, node) if node.native else []
    point = next((it.center for it in pieces if place.contains(it.center)), place.center)
    if node.native and await geometry.hit(view.frame, node, point) is Hit.OTHER:
        message = "something else in its window covers the place to drop on"
        raise DeskhandError("covered", message, "deskhand screenshot")
    return point


def _cell_headed_by(node: Node) -> Node | None:
    """The name of a day in a calendar is in its corner, from where a drop may slip to the next."""
    cell = node.whole
    while cell and cell.role != "cell":
        cell = cell.whole
    if not cell or node.role in roles.CONTROLS - {"link"}:
        return None
    own = set(node.walk_parts())
    return cell if all(it in own for it in cell.walk_parts() if it.name) else None


async def _check_point(act: Act, point: Point, meant: Frame | None) -> None:
    windows = act.call.desktop.windows
    if not any(it.bounds.contains(point) for it in await windows.displays()):
        raise DeskhandError("usage", f"{point} is off the screen", "deskhand displays")
    top = await windows.at(point)
    if meant and (not top or top.key != meant.key):
        raise DeskhandError("covered", f"another window is on top at {point}", "deskhand windows")
    if top:
        policy.current().check_window(top.key)


async def _check_still_open(act: Act) -> None:
    if all(it.key != act.frame.key for it in await act.call.desktop.windows.frames()):
        message = "the window closed during the drag"
        raise DeskhandError("window_gone", message, "deskhand windows", delivered="yes")


def _is_prompt(act: Act, end: Found) -> bool:
    """Whether an answer to a ping shows that the app has dealt with each move so far."""
    is_painted = not end.view.has_tree or end.node.role == "canvas"
    is_page = any(it.role == "document" for it in (end.node, *end.node.ancestors()))
    pace = act.call.of(end.view.root).reader.pace(end.view.root)
    return not (is_painted or is_page or pace.quiet > _CORNER_PAUSE)


def _distance(start: Point, end: Point) -> float:
    return math.hypot(end.x - start.x, end.y - start.y)


def _towards(start: Point, end: Point, pixels: int) -> Point:
    share = pixels / max(_distance(start, end), pixels)
    return Point(
        start.x + round((end.x - start.x) * share), start.y + round((end.y - start.y) * share)
    )
