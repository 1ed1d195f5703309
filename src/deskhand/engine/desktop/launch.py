"""Starting an app, and finding its window once that is ready for use."""

import contextlib
import os
import time
from collections.abc import Mapping, Sequence

from deskhand.backends.seam.apps import Debugging, Started
from deskhand.engine.desktop import arrange
from deskhand.engine.desktop.apps import remember
from deskhand.engine.find import windows
from deskhand.engine.session import policy
from deskhand.engine.session.activity import POLL, Activity
from deskhand.engine.session.call import Call
from deskhand.engine.session.state import FrameKey
from deskhand.engine.tree import diff
from deskhand.engine.tree.view import View
from deskhand.model import roles
from deskhand.model.durations import format_duration
from deskhand.model.elements import Element
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame
from deskhand.model.secrets import without_secrets

LAUNCH_TIMEOUT = 60.0
# How long a window may take to appear after a launcher has handed over to a running app.
_HANDOVER_LIMIT = 3.0
# How long a window is given to publish a tree, and a tree to come to rest.
_TREE_LIMIT, _LATE_TREE_LIMIT = 1.5, 15.0
_READY_LIMIT = 5.0
# How long an app that has put an icon in the tray is given to show a window as well.
_TRAY_LIMIT = 5.0
_REST = 0.15


def environment(call: Call) -> dict[str, str]:
    """The caller's variables, changed to put a program on the session's desktop."""
    env = without_secrets(call.caller.env) | call.desktop.env
    return {name: value for name, value in env.items() if value or name not in call.desktop.env}


async def launch(
    call: Call,
    app: str,
    arguments: Sequence[str],
    extra: Mapping[str, str],
    cwd: str,
    *,
    installed: bool = False,
    background: bool = False,
    debugging: Debugging | None = None,
) -> View:
    """With `installed`, only an app of the desktop's menu starts, with at most a file or URL."""
    apps = call.desktop.need(call.desktop.apps, "way to launch apps")
    if installed and (extra or len(arguments) > 1):
        message = "an installed app takes one file or URL, and no options or variables"
        raise DeskhandError("usage", message, "deskhand launch --help")
    if installed and debugging:
        message = "--installed starts an app as it is, without DevTools"
        raise DeskhandError("usage", message, "deskhand launch --help")
    devtools = debugging and call.desktop.need(call.desktop.devtools, "DevTools")
    env = environment(call)
    deadline = time.monotonic() + call.options.timeout_or(LAUNCH_TIMEOUT)
    with Activity(call.desktop) as activity:
        before = {frame.key: frame for frame in await call.session.frames()}
        vet = policy.current().check_launch
        if installed:
            started = await apps.open(app, next(iter(arguments), None), env, cwd, vet)
        else:
            started = await apps.start(app, arguments, env | dict(extra), cwd, vet, debugging)
        while True:
            frame = await _window_of(call, activity, started, arguments, before, deadline)
            call.note("its window is there")
            if background:
                await _hand_back(call, frame, before)
            # A window that closes again was a splash screen.
            if view := await _when_ready(
                call, activity, frame, deadline, _tree_limit(started, frame)
            ):
                break
    remember(call, frame.pid, frame.app, os.path.basename(app).lower())
    if background and await _hand_back(call, frame, before):
        view = await call.session.look(await arrange.current(call, view.frame), view.scope)
    call.session.known_windows = {*before, view.frame.key}
    if debugging and devtools and not await devtools.is_on(frame, debugging.port):
        raise _without_devtools(call, frame, bool(frame.pid and started.owns(frame.pid)))
    return view


def _without_devtools(call: Call, frame: Frame, is_new: bool) -> DeskhandError:
    window = call.window(frame)
    if is_new:
        why = "it has not turned DevTools on (Chrome does so only with a --user-data-dir)"
        hint = "deskhand snapshot"
    else:
        why = "the app was already running without that, and is not restarted for it"
        hint = f"deskhand quit pid={frame.pid}, and launch it again"
    message = f"{window.ref} is open, but {why}"
    return DeskhandError("unsupported", message, hint, delivered="yes", window=window)


async def _hand_back(call: Call, launched: Frame, before: Mapping[FrameKey, Frame]) -> bool:
    """Return the focus to the window that had it, if the new app has taken it."""
    frames = await call.session.frames()
    had = next(
        (it for it in frames if it.key in before and "focused" in before[it.key].states), None
    )
    has = next((it for it in frames if "focused" in it.states), None)
    if not had or has is had or (has and has.pid != launched.pid):
        return False
    await arrange.focus(call, had)
    return True


async def _window_of(
    call: Call,
    activity: Activity,
    started: Started,
    arguments: Sequence[str],
    before: Mapping[FrameKey, Frame],
    deadline: float,
) -> Frame:
    ended_at: float | None = None
    next_tray_look = time.monotonic() + _TRAY_LIMIT
    while True:
        events = activity.events
        status = started.exit_status()
        frames, now = await call.session.frames(), time.monotonic()
        new = [frame for frame in frames if frame.key not in before]
        if own := [frame for frame in new if frame.pid and started.owns(frame.pid)]:
            return min(own, key=lambda frame: frame.is_dialog)
        if any(it.pid and started.owns(it.pid) for it in policy.current().hidden):
            error = policy.denied("does not allow the app that this program has started")
            error.delivered = "yes"
            raise error
        if status:
            how = f"with status {status}" if status > 0 else f"on signal {-status}"
            raise _failed(started, f"it ended {how}")
        if status == 0:
            ended_at = ended_at or now
        waited = None if ended_at is None else now - ended_at
        if frame := _handed_over(started, arguments, before, frames, waited):
            return frame
        if waited and waited > _HANDOVER_LIMIT:
            raise _failed(started, "it ended without showing a window")
        if now > next_tray_look and call.options.timeout is None:
            next_tray_look = now + 1
            await _check_tray(call, started)
        if now > deadline:
            seconds = format_duration(call.options.timeout_or(LAUNCH_TIMEOUT))
            raise DeskhandError(
                "timeout",
                f"it was started, but has shown no window in {seconds}",
                "deskhand apps",
                delivered="yes",
                output=started.last_output(),
            )
        await activity.after(events, POLL / 2)


def _handed_over(
    started: Started,
    arguments: Sequence[str],
    before: Mapping[FrameKey, Frame],
    frames: list[Frame],
    waited: float | None,
) -> Frame | None:
    """The window that another process shows for it, as a single-instance app's first one does.

    `waited` is how long ago the program itself ended, if it has.
    """
    files = [os.path.basename(it.rstrip("/")) for it in arguments if not it.startswith("-")]
    old_pids = {None, *(it.pid for it in before.values())}

    def shows_file(frame: Frame) -> bool:
        return any(name and name in frame.title for name in files)

    # LibreOffice's `soffice` runs `soffice.bin`.
    namesakes = [
        it for it in frames if {a.removesuffix(".bin") for a in it.aliases} & started.names
    ]
    fresh = [it for it in namesakes if it.key not in before]
    if waited is None:
        return next((it for it in reversed(fresh) if it.pid in old_pids), None)
    known = [it for it in namesakes if it.key in before]
    renamed = [it for it in known if it.title != before[it.key].title]
    raised = [it for it in known if "focused" in it.states - before[it.key].states]
    # An opener such as `xdg-open` has nothing in common with the app but the file.
    opened = [it for it in frames if it.key not in before and shows_file(it)]
    found = fresh or opened or [it for it in renamed if shows_file(it)]
    if not found and waited > 2 * _REST:
        found = [it for it in known if shows_file(it) and "focused" in it.states]
        found = found or ([] if files else raised or renamed)
    # An app that is already in front shows no sign. With options, it may only have printed a line.
    if not found and waited > _HANDOVER_LIMIT:
        found = raised or renamed or ([] if arguments else known)
    return found[-1] if found else None


async def _check_tray(call: Call, started: Started) -> None:
    items = None
    with contextlib.suppress(DeskhandError):
        items = await call.desktop.tray.items() if call.desktop.tray else None
    if own := [it for it in items or () if it.pid and started.owns(it.pid)]:
        raise DeskhandError(
            "not_found",
            "it is running in the tray, and has shown no window",
            f"deskhand tray click pid={own[0].pid}",
            delivered="yes",
            candidates=own,
        )


def _failed(started: Started, why: str) -> DeskhandError:
    return DeskhandError(
        "launch_failed",
        f"the program did not start: {why}",
        "run it in a terminal to see more",
        delivered="yes",
        output=started.last_output(),
    )


def _tree_limit(started: Started, frame: Frame) -> float:
    if frame.pid and started.lacks_tree(frame.pid):
        return _REST
    return _LATE_TREE_LIMIT if frame.pid and started.publishes_late(frame.pid) else _TREE_LIMIT


async def _when_ready(
    call: Call, activity: Activity, frame: Frame, deadline: float, tree_limit: float
) -> View | None:
    began = since = time.monotonic()
    last: list[Element] = []
    while True:
        events, asked_at = activity.events, time.monotonic()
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
            activity.follow(current)
        if diff.compare(last, elements):
            since = now
        last = elements
        limit = _READY_LIMIT if view.has_tree else tree_limit
        # An app may load all through one reading, which then has the window's old title.
        is_late = asked_at > began + limit or now > deadline
        if is_late or (_is_ready(call, view) and now >= since + _REST):
            return view
        if await activity.after(events, _REST / 3):
            await activity.rest(_REST / 6, now + _REST)


def _is_ready(call: Call, view: View) -> bool:
    if not any(node.role in roles.CONTROLS or node.role == "text" for node in view.nodes):
        return False
    # A slow app fills its window in stages, and drops keys until something has the focus.
    slow = call.of(view.root).reader.pace(view.root).starts_slowly
    return not slow or any(
        node.role == "document" or "focused" in node.states for node in view.nodes
    )
