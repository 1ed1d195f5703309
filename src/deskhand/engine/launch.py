"""Starting an app, and finding its window once that is ready for use."""

import time
from collections.abc import Mapping, Sequence

from deskhand.backends.base import Started
from deskhand.engine import diff, windows
from deskhand.engine.call import Call
from deskhand.engine.pulse import POLL, Pulse
from deskhand.engine.secrets import without_secrets
from deskhand.engine.session import FrameKey
from deskhand.engine.view import View
from deskhand.model import roles
from deskhand.model.durations import format_duration
from deskhand.model.elements import Element
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame

LAUNCH_TIMEOUT = 60.0
# How long a window may take to appear after a launcher has handed over to a running app.
_HANDOVER_LIMIT = 3.0
# How long a window is given to publish a tree, and a tree to come to rest.
_TREE_LIMIT = 1.5
_READY_LIMIT = 5.0
_REST = 0.15


async def launch(
    call: Call, app: str, arguments: Sequence[str], extra: Mapping[str, str], cwd: str
) -> View:
    apps = call.desktop.need(call.desktop.apps, "way to launch apps")
    env = without_secrets(call.caller.env) | call.desktop.env
    env = {name: value for name, value in env.items() if value or name not in call.desktop.env}
    deadline = time.monotonic() + call.options.timeout_or(LAUNCH_TIMEOUT)
    with Pulse(call.desktop) as pulse:
        before = {frame.key: frame for frame in await call.session.frames()}
        started = await apps.start(app, arguments, env | dict(extra), cwd)
        while True:
            frame = await _window_of(call, pulse, started, before, deadline)
            # A window that closes again was a splash screen.
            if view := await _when_ready(call, pulse, frame, deadline):
                return view


async def _window_of(
    call: Call, pulse: Pulse, started: Started, before: Mapping[FrameKey, Frame], deadline: float
) -> Frame:
    ended_at: float | None = None
    while True:
        beats = pulse.beats
        frames = await call.session.frames()
        status, now = started.exit_status(), time.monotonic()
        new = [frame for frame in frames if frame.key not in before]
        if own := [frame for frame in new if frame.pid and started.owns(frame.pid)]:
            return min(own, key=lambda frame: frame.is_dialog)
        # A single-instance app shows the window from the process that was there first.
        namesakes = [frame for frame in frames if frame.aliases & started.names]
        if status is not None and status != 0:
            raise _failed(started, f"it ended with status {status}")
        if fresh := [frame for frame in namesakes if frame in new]:
            return fresh[-1]
        if status == 0:
            ended_at = ended_at or now
            stirred = [it for it in namesakes if _was_stirred(before[it.key], it)]
            if stirred or (namesakes and now > ended_at + _HANDOVER_LIMIT):
                return (stirred or namesakes)[-1]
            if now > ended_at + _HANDOVER_LIMIT:
                raise _failed(started, "it ended without showing a window")
        if now > deadline:
            seconds = format_duration(call.options.timeout_or(LAUNCH_TIMEOUT))
            raise DeskhandError(
                "timeout",
                f"it is running, but has shown no window in {seconds}",
                "deskhand windows",
                delivered="yes",
                output=started.last_output(),
            )
        await pulse.after(beats, POLL)


def _was_stirred(old: Frame, new: Frame) -> bool:
    return old.title != new.title or "focused" in new.states - old.states


def _failed(started: Started, why: str) -> DeskhandError:
    return DeskhandError(
        "launch_failed",
        f"the program did not start: {why}",
        "run it in a terminal to see more",
        delivered="yes",
        output=started.last_output(),
    )


async def _when_ready(call: Call, pulse: Pulse, frame: Frame, deadline: float) -> View | None:
    began = since = time.monotonic()
    last: list[Element] = []
    while True:
        beats = pulse.beats
        frames = await call.session.frames()
        if not (current := next((it for it in frames if it.key == frame.key), None)):
            return None
        call.session.make_current(current, frames)
        try:
            view = await call.session.look(windows.front(current, frames), call.scope())
        except DeskhandError as error:
            if error.code != "app_unresponsive" or time.monotonic() > deadline:
                error.delivered = "yes"
                raise
            continue
        elements, now = call.on_screen(view), time.monotonic()
        if view.has_tree:
            pulse.follow(current)
        if diff.compare(last, elements):
            since = now
        last = elements
        limit = _READY_LIMIT if view.has_tree else _TREE_LIMIT
        if now > min(began + limit, deadline) or (_is_ready(call, view) and now >= since + _REST):
            return view
        if await pulse.after(beats, _REST / 3):
            await pulse.rest(_REST / 6, now + _REST)


def _is_ready(call: Call, view: View) -> bool:
    if not any(node.role in roles.CONTROLS or node.role == "text" for node in view.nodes):
        return False
    # A slow app fills its window in stages, and drops keys until something has the focus.
    slow = call.desktop.tree.pace(view.root).starts_slowly
    return not slow or any(
        node.role == "document" or "focused" in node.states for node in view.nodes
    )
