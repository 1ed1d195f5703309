"""Apps"""

import os
from collections.abc import Sequence
from typing import Annotated

from deskhand.commands import lines
from deskhand.commands.declare import Arg, command
from deskhand.engine import closing, launch, snapshot
from deskhand.engine.call import Call
from deskhand.model.elements import Snapshot
from deskhand.model.errors import DeskhandError


def _variable(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise DeskhandError("usage", "--env takes NAME=VALUE", "deskhand launch --help")
    return name, value


@command(name="launch", effect="changes", example="launch mousepad notes.txt", text=lines.snapshot)
async def launch_(
    call: Call,
    program: Annotated[str, Arg("a program's name or path", metavar="APP")],
    arguments: Annotated[
        Sequence[str], Arg("files to open; the app's own options go after --", metavar="ARG")
    ] = (),
    *,
    env: Annotated[Sequence[tuple[str, str]], Arg("set a variable", _variable, "K=V")] = (),
    cwd: Annotated[str, Arg("start in this folder", metavar="DIR")] = ".",
) -> Snapshot:
    """Start an app with its accessibility on, make its window current, and show it."""
    folder = os.path.normpath(os.path.join(call.caller.cwd, cwd))
    if not os.path.isdir(folder):
        raise DeskhandError(
            "not_found", f"there is no folder {folder}", "give --cwd one that exists"
        )
    view = await launch.launch(call, program, arguments, dict(env), folder)
    return snapshot.describe(call, view, view.root, snapshot.Shape())


@command(effect="changes", hidden=True, example="quit-all", text=lambda _: [])
async def quit_all(call: Call) -> dict[str, str]:
    """Ask every window of a virtual desktop to close. `session close` uses this."""
    if not call.desktop.virtual:
        raise DeskhandError(
            "unsupported", "this is not a virtual desktop", "deskhand session close"
        )
    await closing.close_all(call, await call.session.frames())
    return {}
