"""The daemon's entry point: hands the server what answers its requests."""

import asyncio
import json
import os
import sys
from pathlib import Path

from deskhand import client
from deskhand.commands import argv as command_line
from deskhand.commands.dispatch import execute
from deskhand.daemon.places import Place
from deskhand.daemon.server import Message, ReadInput, serve
from deskhand.engine.options import Caller
from deskhand.engine.session import Session
from deskhand.frontends.terminal import printed, refused
from deskhand.model.errors import DeskhandError


async def handle(session: Session, message: Message, read_input: ReadInput) -> Message:
    _, argv, cwd, env = message
    try:
        request = command_line.parse(argv, env)
    except DeskhandError as error:
        return "done", *refused(argv, env, error)
    if request.command.local or client.session_name(request.options.session, env) != session.name:
        return ("not mine",)
    answer = await execute(session, request, Caller(cwd, env, read_input))
    return "done", *printed(answer, request.options.json)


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
