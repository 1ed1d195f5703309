"""Apps"""

import os
from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct
from msgspec.structs import astuple

from deskhand.backends.seam.apps import Debugging
from deskhand.commands.core import lines
from deskhand.commands.core.common import PORTS
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.desktop import apps, arrange, closing, launch
from deskhand.engine.find import snapshot
from deskhand.engine.pictures import coverage
from deskhand.engine.session.call import Call
from deskhand.model.elements import Snapshot, Window
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote
from deskhand.model.shell import App

AppName = Annotated[str, Arg("its whole name, pid=N, or one of its windows", metavar="APP")]


class Apps(Struct):
    apps: list[App]


class Launched(Snapshot, omit_defaults=True):
    devtools_url: str | None = None


class Switched(Apps):
    window: Window


class Quit(Apps):
    """`apps` are those that still run."""

    name: str
    pid: int | None


def _text(result: Apps) -> list[str]:
    return [lines.app(it) for it in result.apps] or ["no apps"]


def _variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise DeskhandError("usage", "--env takes NAME=VALUE", "deskhand launch --help")
    return name, value


@command(name="launch", effect="changes", example="launch mousepad notes.txt", text=lines.snapshot)
async def launch_(
    call: Call,
    program: Annotated[
        str, Arg("a program, a desktop entry, or an app's name in the menu", metavar="APP")
    ],
    arguments: Annotated[
        Sequence[str], Arg("files to open; the app's own options go after --", metavar="ARG")
    ] = (),
    *,
    env: Annotated[Sequence[tuple[str, str]], Arg("set a variable", _variable, "K=V")] = (),
    cwd: Annotated[str, Arg("start in this folder", metavar="DIR")] = ".",
    background: Annotated[bool, Arg("leave the focus where it is")] = False,
    installed: Annotated[
        bool, Arg("only an app from the menu, with at most one file or URL")
    ] = False,
    devtools: Annotated[
        bool, Arg("for Chromium and Electron: read and fill pages over DevTools, and allow css=")
    ] = False,
    devtools_port: Annotated[
        int | None,
        Arg("the same over a port of loopback, open to any local program", metavar="N", span=PORTS),
    ] = None,
) -> Launched:
    """Start an app with its accessibility on, make its window current, and show it."""
    folder = os.path.normpath(os.path.join(call.caller.cwd, cwd))
    if not os.path.isdir(folder):
        raise DeskhandError(
            "not_found", f"there is no folder {quote(folder)}", "give --cwd one that exists"
        )
    debugging = Debugging(devtools, devtools_port) if devtools or devtools_port else None
    view = await launch.launch(
        call,
        program,
        arguments,
        dict(env),
        folder,
        installed=installed,
        background=background,
        debugging=debugging,
    )
    result = Launched(*astuple(snapshot.describe(call, view, view.root, snapshot.Shape())))
    result.notes += await coverage.notes(call, view)
    if devtools_port:
        result.devtools_url = url = f"http://127.0.0.1:{devtools_port}"
        result.notes.append(f"DevTools listens at {url}, where any local program can use it")
    return result


@command(name="apps", aliases=["list-apps"], example="apps", text=_text)
async def apps_(call: Call) -> Apps:
    """List the running apps, those with no window too."""
    return Apps([apps.describe(call, it) for it in await apps.running(call)])


@command(
    aliases=["switch-app"],
    effect="changes",
    example="switch mousepad",
    text=lambda result: [lines.window(result.window)],
)
async def switch(call: Call, name: AppName) -> Switched:
    """Bring an app to the front, and make its window current."""
    app = await apps.named(call, name)
    apps.need_windows(app)
    frame = await arrange.focus(call, apps.foremost(call, app, name))
    call.session.make_current(frame, await call.session.frames())
    return Switched((await _afterwards(call, app)).apps, call.window(frame))


@command(effect="changes", example="hide mousepad", text=_text)
async def hide(call: Call, name: AppName) -> Apps:
    """Minimize all of an app's windows."""
    return await _minimized(call, await apps.named(call, name), True)


@command(effect="changes", example="unhide mousepad", text=_text)
async def unhide(call: Call, name: AppName) -> Apps:
    """Bring back all of an app's minimized windows."""
    app = await apps.named(call, name)
    apps.need_windows(app)
    return await _minimized(call, app, False)


async def _minimized(call: Call, app: apps.Running, on: bool) -> Apps:
    # Dialogs follow their windows.
    for frame in app.mains:
        await arrange.pose(call, await arrange.current(call, frame), "minimized", on)
    return await _afterwards(call, app)


async def _afterwards(call: Call, app: apps.Running) -> Apps:
    now = await apps.again(call, app)
    return Apps([apps.describe(call, now)] if now else [])


@command(
    aliases=["quit-app", "close-app"],
    effect="changes",
    example="quit mousepad",
    text=lambda result: [f"{lines.word(result.name)} has quit"],
)
async def quit_(
    call: Call,
    name: AppName,
    *,
    force: Annotated[bool, Arg("end its process, and lose what is unsaved")] = False,
) -> Quit:
    """Close an app's windows, and see it end. A question about unsaved work stops it."""
    app = await apps.named(call, name)
    await apps.quit(call, app, force)
    return Quit((await apps_(call)).apps, app.name, app.pid)


@command(effect="changes", example="relaunch mousepad", text=lines.snapshot)
async def relaunch(
    call: Call,
    program: Annotated[str, Arg("as it was given to `launch`", metavar="APP")],
    arguments: Annotated[Sequence[str], Arg("as for `launch`", metavar="ARG")] = (),
) -> Snapshot:
    """Quit an app, and launch it again. A question about unsaved work stops it."""
    if apps.is_selector(program):
        message = "relaunch takes the app's name, since it must be started by that"
        raise DeskhandError("usage", message, "deskhand apps")
    await quit_(call, os.path.basename(program))
    try:
        return await launch_(call, program, arguments)
    except DeskhandError as error:
        error.message, error.delivered = f"it has quit, but {error.message}", "yes"
        raise


@command(effect="changes", hidden=True, exempt=True, example="quit-all", text=lambda _: [])
async def quit_all(call: Call) -> dict[str, str]:
    """Ask every window of a virtual desktop to close. `session close` uses this."""
    if not call.desktop.virtual:
        raise DeskhandError(
            "unsupported", "this is not a virtual desktop", "deskhand session close"
        )
    await closing.close_all(call, await call.session.frames())
    return {}
