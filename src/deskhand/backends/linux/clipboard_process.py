"""Handing content to a process that holds the clipboard, as X11 and Wayland both need."""

import asyncio
import contextlib
import json
import marshal
import select
import socket
import subprocess
import sys
import threading
from collections.abc import AsyncIterator, Mapping, Sequence

from deskhand.backends.seam.waiting import in_time
from deskhand.model.errors import DeskhandError

# Asks clipboard managers to leave something out of their history.
PASSING = {"x-kde-passwordManagerHint": b"secret"}
# File managers of the GNOME family paste only this, which is a list of URIs under a verb.
_GNOME_FILES = "x-special/gnome-copied-files"
_OWNER_LIMIT = 30.0


def with_files(content: Mapping[str, bytes]) -> dict[str, bytes]:
    if uris := content.get("text/uri-list"):
        return {**content, _GNOME_FILES: b"\n".join([b"copy", *uris.split()])}
    return dict(content)


def spawn_owner(command: Sequence[str]) -> socket.socket:
    """Start one, given its module and arguments. It waits for its order, or for a hang-up."""
    ours, theirs = socket.socketpair()
    with theirs:
        # Not one of asyncio's, which are killed when the daemon ends.
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", *command],
            stdin=theirs.fileno(),
            stdout=subprocess.DEVNULL,
            cwd="/",
            start_new_session=True,
        )
    threading.Thread(target=process.wait, daemon=True).start()
    return ours


@contextlib.asynccontextmanager
async def start_owner(
    command: Sequence[str],
    offer: dict[str, bytes],
    *,
    lend: bool,
    spare: socket.socket | None = None,
) -> AsyncIterator[asyncio.StreamReader]:
    """Yield an owner's reports once it holds the offer. `spare` was spawned ahead of time."""
    if spare and select.select([spare], [], [], 0)[0]:
        # It has ended meanwhile.
        spare.close()
        spare = None
    ours = spare or spawn_owner(command)
    reports, orders = await asyncio.open_connection(sock=ours)
    try:
        orders.write(marshal.dumps((offer, lend)))
        await _until_owned(reports, lend)
        yield reports
    finally:
        with contextlib.closing(orders), contextlib.suppress(OSError):
            orders.write_eof()
            # It hangs up once the old content is back.
            await in_time(reports.read(), _OWNER_LIMIT)


async def _until_owned(reports: asyncio.StreamReader, lend: bool) -> None:
    with contextlib.suppress(OSError):
        async with asyncio.timeout(_OWNER_LIMIT):
            async for line in reports:
                match json.loads(line):
                    case ["owned"]:
                        return
                    case ["failed", code, message, hint]:
                        why = ", so it could not be put back after a paste" * lend
                        raise DeskhandError(code, message + why, hint)
    raise DeskhandError("no_effect", "the clipboard could not be taken", "deskhand doctor")
