"""Changing a window's place, size and state, and reading back what became of it."""

import time
from collections.abc import Callable
from typing import Literal

from deskhand.backends.seam.windows import Pose
from deskhand.engine.act.judging import judge
from deskhand.engine.act.judging.goals import Goal, Seen, WindowAt, WindowIs
from deskhand.engine.act.judging.judge import Missed, Verdict, Verified
from deskhand.engine.find import windows
from deskhand.engine.session.activity import POLL, Activity
from deskhand.engine.session.call import Call
from deskhand.model.elements import Display
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame
from deskhand.model.quoting import quote

Side = Literal["left-half", "right-half", "top-half", "bottom-half", "fill", "center"]

_POSES: tuple[Pose, ...] = ("minimized", "fullscreen", "maximized")
# A request that is refused gets no answer, so only time tells.
_REFUSAL = 2.0
# A window that draws its own frame adjusts it a moment after each change.
_QUIET = 0.06
_COMPROMISE = 0.3


async def current(call: Call, frame: Frame) -> Frame:
    """The window as it is now."""
    for other in await call.session.frames():
        if other.key == frame.key:
            return other
    message = f"{quote(frame.title)} has closed"
    raise DeskhandError("window_gone", message, "deskhand windows", delivered="unknown")


async def focus(call: Call, frame: Frame) -> Frame:
    """Give a window the keyboard, or its modal dialog if it has one, and return which got it."""
    if "minimized" in frame.states:
        frame = await pose(call, frame, "minimized", False)
    frames = await call.session.frames()
    front = windows.front(await current(call, frame), frames)
    if not await call.desktop.windows.activate(front):
        raise _refused(call, await current(call, front), "did not take the focus")
    goal = WindowIs("focused")
    return _judged(call, await _settled(call, front, goal), goal)


async def lift(call: Call, frame: Frame) -> Frame:
    frame = await pose(call, frame, "minimized", False)
    if "other-workspace" in frame.states:
        raise DeskhandError(
            "covered",
            f"{_label(call, frame)} is on another workspace",
            f"deskhand window focus {call.refs.of_window(frame)}",
        )
    if not await call.desktop.windows.lift(frame):
        raise _refused(call, await current(call, frame), "is still under another window")
    return await current(call, frame)


async def pose(call: Call, frame: Frame, state: Pose, on: bool) -> Frame:
    if (state in frame.states) == on:
        return frame
    await call.desktop.windows.pose(frame, state, on)
    goal = WindowIs(state, on)
    return _judged(call, await _settled(call, frame, goal), goal)


async def enlarge(call: Call, frame: Frame, state: Pose) -> Frame:
    """Maximize a window or make it fullscreen, and nothing else."""
    # Openbox forgets where a window was if it is made both at once.
    for other in _POSES:
        if other != state:
            frame = await pose(call, frame, other, False)
    return await pose(call, frame, state, True)


async def restore(call: Call, frame: Frame) -> Frame:
    for state in _POSES:
        frame = await pose(call, frame, state, False)
    return frame


async def place(call: Call, frame: Frame, wanted: Callable[[Rect], Rect]) -> tuple[Frame, Verdict]:
    """Give a window the bounds that follow from its ordinary ones."""
    displays = await call.desktop.windows.displays()
    goal = wanted(bounds_of(call, frame))
    if not any(it.bounds.overlap(goal) for it in displays):
        message = f"at {goal} the window would be off every display"
        raise DeskhandError("usage", message, "deskhand displays")
    start = frame.bounds
    frame = await restore(call, frame)
    before = bounds_of(call, frame)
    if (goal := wanted(before)) != before:
        await call.desktop.windows.place(frame, goal)
        frame = await _settled(call, frame, WindowAt(goal, before), before)
        got = bounds_of(call, frame)
        kept = Rect(goal.x, goal.y, got.width, got.height)
        # A window manager may move a window to make room for a size that it then does not give.
        if got != before and got != kept != goal:
            await call.desktop.windows.place(frame, kept)
            frame = await _settled(call, frame, WindowAt(kept, got), got)
    verdict = judge.verdict(asked := WindowAt(goal, start), Seen(window=frame))
    return _judged(call, frame, asked), verdict


async def snap(call: Call, frame: Frame, side: Side, number: int | None) -> tuple[Frame, Verdict]:
    displays = await call.desktop.windows.displays()
    if number and number > len(displays):
        raise DeskhandError("not_found", f"there is no display {number}", "deskhand displays")
    area = (displays[number - 1] if number else _home(bounds_of(call, frame), displays)).work_area
    return await place(call, frame, lambda now: _part(area, side, now))


def bounds_of(call: Call, frame: Frame) -> Rect:
    return call.desktop.need(frame.bounds, "way to tell where a window is")


def _home(bounds: Rect, displays: list[Display]) -> Display:
    def share(display: Display) -> int:
        part = display.bounds.overlap(bounds)
        return part.width * part.height if part else 0

    return max(displays, key=share)


def _part(area: Rect, side: Side, now: Rect) -> Rect:
    across, down = area.width // 2, area.height // 2
    left, top = max(area.width - now.width, 0) // 2, max(area.height - now.height, 0) // 2
    return {
        "left-half": Rect(area.x, area.y, across, area.height),
        "right-half": area.grown(-across, 0, 0, 0),
        "top-half": Rect(area.x, area.y, area.width, down),
        "bottom-half": area.grown(0, 0, -down, 0),
        "fill": area,
        "center": Rect(area.x + left, area.y + top, now.width, now.height),
    }[side]


async def _settled(call: Call, frame: Frame, goal: Goal, away_from: Rect | None = None) -> Frame:
    """Wait until a window rests at its goal, or anywhere `away_from` its old bounds."""
    since = time.monotonic()
    deadline = since + call.options.timeout_or(_REFUSAL)
    asked = False
    with Activity(call.desktop) as activity:
        while True:
            events = activity.events
            last, frame = frame, await current(call, frame)
            is_met = judge.verdict(goal, Seen(window=frame)) == Verified()
            if is_met and not asked:
                asked = True
                await call.desktop.windows.responds(frame, _COMPROMISE)
                since = time.monotonic()
                continue
            now = time.monotonic()
            if (last.bounds, last.states) != (frame.bounds, frame.states):
                since = now
            moved = away_from is not None and frame.bounds != away_from
            until = since + _QUIET if is_met else since + _COMPROMISE if moved else deadline
            if (left := min(until, deadline) - now) <= 0:
                return frame
            await activity.after(events, min(left, POLL))


def _judged(call: Call, frame: Frame, goal: Goal) -> Frame:
    if isinstance(verdict := judge.verdict(goal, Seen(window=frame)), Missed):
        raise _refused(call, frame, verdict.seen)
    return frame


def _label(call: Call, frame: Frame) -> str:
    return f"{call.refs.of_window(frame)} {quote(frame.title)}"


def _refused(call: Call, frame: Frame, what: str) -> DeskhandError:
    window = call.window(frame)
    return DeskhandError(
        "no_effect",
        f"{_label(call, frame)} {what}",
        f"deskhand window get {window.ref}",
        delivered="yes",
        window=window,
    )
