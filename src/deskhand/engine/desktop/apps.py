"""Running apps: which there are, which one a name means, and ending one."""

import contextlib
import time
from dataclasses import dataclass, field

from deskhand.engine.desktop import closing
from deskhand.engine.find import windows
from deskhand.engine.find.finder import blocked
from deskhand.engine.session import policy
from deskhand.engine.session.activity import POLL, Activity
from deskhand.engine.session.call import Call
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame
from deskhand.model.quoting import quote
from deskhand.model.selectors import parse_ref
from deskhand.model.shell import App

# An app with a tray icon that is still there after this long means to stay.
_TRAY_GRACE = 2.0


@dataclass
class Running:
    name: str
    pid: int | None
    # All that it goes by, in lower case.
    names: set[str] = field(default_factory=set)
    frames: list[Frame] = field(default_factory=list)
    in_tray: bool = False

    @property
    def mains(self) -> list[Frame]:
        return [it for it in self.frames if not it.is_dialog] or self.frames


def remember(call: Call, pid: int | None, *names: str) -> None:
    system = call.desktop.apps
    if pid and system and (started := system.started_at(pid)):
        known = call.session.met.setdefault((pid, started), [])
        known += [name for name in dict.fromkeys(names) if name not in known]


async def running(call: Call) -> list[Running]:
    desktop = call.desktop
    found: dict[int | str, Running] = {}

    def app(name: str, pid: int | None) -> Running:
        it = found.setdefault(pid or name, Running(name, pid))
        it.names.add(name.lower())
        return it

    for frame in await call.session.frames():
        app(frame.app, frame.pid).frames.append(frame)
        app(frame.app, frame.pid).names |= frame.aliases
    # An app whose windows the session may not see must not come back as one that has none.
    unseen = {it.pid for it in await desktop.windows.frames()} - found.keys()
    for frame in await desktop.windows.withdrawn():
        if frame.pid and frame.pid not in unseen:
            app(frame.app, frame.pid).names |= frame.aliases
    with contextlib.suppress(DeskhandError):
        for item in (await desktop.tray.items() if desktop.tray else None) or ():
            if item.pid and item.pid not in unseen:
                owner = app(item.app, item.pid)
                owner.in_tray = True
                owner.names.add(item.title.lower())
    for it in found.values():
        remember(call, it.pid, it.name)
    # An app that has destroyed its last window leaves no other trace of itself.
    for (pid, started), names in list(call.session.met.items()):
        if not desktop.apps or desktop.apps.started_at(pid) != started:
            del call.session.met[pid, started]
        elif pid not in unseen:
            app(names[0], pid).names.update(names)
    return [it for it in found.values() if it.frames or policy.current().allows_app(it.names)]


def describe(call: Call, app: Running) -> App:
    states = {
        "focused": any("focused" in it.states for it in app.frames),
        "hidden": bool(app.frames) and all("minimized" in it.states for it in app.mains),
        "windowless": not app.frames,
        "tray": app.in_tray,
    }
    shown = [call.window(frame) for frame in app.frames]
    return App(app.name, app.pid, shown, [state for state, holds in states.items() if holds])


async def named(call: Call, name: str) -> Running:
    """Only a whole name counts, so that `quit code` never means `barcode`."""
    apps = await running(call)
    found = [it for it in apps if name and name.lower() in it.names]
    # The name that one was launched by fits its twins as well.
    found = [it for it in apps if it.name in {twin.name for twin in found}]
    # One that lingers with no window is not what a name means while another has some.
    found = [it for it in found if it.frames or it.in_tray] or found
    if not found and is_selector(name):
        frames = windows.matching(call, name, [frame for it in apps for frame in it.frames])
        found = [it for it in apps if name == f"pid={it.pid}" or set(it.frames) & set(frames)]
    if len(found) == 1:
        return found[0]
    if not found and any(name.lower() in it.aliases for it in policy.current().hidden):
        raise policy.denied("does not allow this app")
    candidates = [describe(call, it) for it in found or apps]
    if found:
        message = f"{len(found)} running apps are called {quote(name)}"
        hint = f"name one by a window's ref, or as pid={found[0].pid}"
        raise DeskhandError("ambiguous", message, hint, candidates=candidates)
    message = f"no running app is called {quote(name, 80)}"
    raise DeskhandError("not_found", message, "deskhand apps", candidates=candidates)


async def again(call: Call, app: Running) -> Running | None:
    """The app as it is now."""
    same = (it for it in await running(call) if (it.pid or it.name) == (app.pid or app.name))
    return next(same, None)


def foremost(call: Call, app: Running, name: str) -> Frame:
    """The window that was named, or the one in use, or else the newest that is on show."""
    meant = windows.matching(call, name, app.frames) if is_selector(name) else []
    return max(
        reversed(meant or app.mains),
        key=lambda it: (
            "focused" in it.states,
            it.key in call.session.current,
            not it.states & {"minimized", "other-workspace"},
        ),
    )


def is_selector(name: str) -> bool:
    return bool(parse_ref(name)) or "=" in name


def need_windows(app: Running) -> None:
    if not app.frames:
        hint = f"deskhand tray click pid={app.pid}" if app.in_tray else "launch it again"
        message = f"{quote(app.name)} is running, but has no window"
        raise DeskhandError("not_found", message, hint, candidates=[])


async def quit(call: Call, app: Running, force: bool) -> None:
    system = call.desktop.apps
    if not force:
        await closing.close_all(call, app.frames)
        asked = system and app.pid and await system.ask_to_quit(app.pid)
        if not asked and not app.frames:
            raise _stays(app, "has no window that could be asked to close", closed=False)
    elif system and app.pid:
        await system.end(app.pid)
    else:
        for frame in app.frames:
            await call.desktop.windows.close(frame, force=True)
    deadline = time.monotonic() + call.options.timeout_or()
    if app.in_tray and not force and call.options.timeout is None:
        deadline = time.monotonic() + _TRAY_GRACE
    with Activity(call.desktop) as activity:
        while True:
            events = activity.events
            frames = await call.session.frames()
            left = [it for it in frames if (it.pid or it.app) == (app.pid or app.name)]
            if not left and not (system and app.pid and system.started_at(app.pid)):
                return
            if left and not force:
                call.session.make_current(left[-1], frames)
                error = blocked(call, left[-1])
                error.delivered = "yes"
                raise error
            if time.monotonic() > deadline:
                why = "could not be ended" if force else "closed its windows, but is still running"
                raise _stays(app, why, closed=True)
            await activity.after(events, POLL / 5)


def _stays(app: Running, why: str, *, closed: bool) -> DeskhandError:
    hint = f"deskhand quit pid={app.pid} --force to lose what is unsaved"
    return DeskhandError(
        "no_effect",
        f"{quote(app.name)} {why}",
        f"deskhand tray menu pid={app.pid}, or {hint}" if app.in_tray else hint,
        delivered="yes" if closed else "no",
    )
