"""The daemon's entry point: hands the server what answers its requests."""

import gc

if __name__ == "__main__":
    # Until `serve` has frozen all that is imported, which is no garbage.
    gc.disable()

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

from deskhand import client
from deskhand.commands.core import argv as command_line
from deskhand.commands.core import binding
from deskhand.commands.core.answers import Answer, Form, Reply
from deskhand.commands.core.dispatch import execute
from deskhand.daemon.places import Place
from deskhand.daemon.server import Message, ReadInput, serve
from deskhand.engine.session.options import Caller
from deskhand.engine.session.state import Session
from deskhand.frontends.terminal import printed, refused
from deskhand.model.errors import DeskhandError


async def handle(session: Session, message: Message, read_input: ReadInput) -> Message:
    if message[0] == "call":
        return "done", *await _call(session, *message[1:])
    _, argv, cwd, env = message
    session.secrets.enter(env)
    try:
        request = command_line.parse(argv, env)
    except DeskhandError as error:
        return "done", *refused(argv, env, error, session.secrets)
    if request.command.local or client.session_name(request.options.session, env) != session.name:
        return ("not mine",)
    answer = await execute(session, request, Caller(cwd, env, read_input))
    return "done", *printed(answer, request.options.json)


async def _call(
    session: Session,
    name: str,
    given: dict[str, Any],
    form: Form,
    cwd: str,
    env: dict[str, str],
    confined: bool,
    deadline: float | None,
) -> Reply:
    """What `daemon.link` sends."""
    session.secrets.enter(env)
    try:
        request = binding.bind(binding.command_named(name), given | {"json": form != "text"}, env)
    except DeskhandError as error:
        return Answer(name, error=error).mask(session.secrets).reply(form)
    caller = Caller(cwd, env, confined=confined, deadline=deadline)
    return (await execute(session, request, caller)).reply(form)


def main() -> None:
    # Standard output is the line to whoever started us, and python-xlib prints warnings on it.
    line, sys.stdout = sys.stdout, sys.stderr

    def announce(text: str = "ready") -> None:
        print(text, file=line, flush=True)
        os.dup2(2, 1)

    try:
        asyncio.run(serve(Place(Path(sys.argv[1]), sys.argv[2]), handle, announce))
    except DeskhandError as error:
        announce(json.dumps(error.data()))


if __name__ == "__main__":
    main()
