"""A process that remembers, in memory only, the secrets that a desktop's apps have been given.

An app can show one long after the daemon that typed it has gone, and to any session. So this lives
until those apps have ended and the sessions that know of them are closed.
"""

import asyncio
import contextlib
import marshal
import os
import sys
from pathlib import Path

import psutil

from deskhand import client
from deskhand.backends.seam.waiting import in_time
from deskhand.daemon.transport import is_own_user, listen

_CHECK_EVERY = 0.5
_FIRST_WORD_LIMIT = 30.0


class Store:
    def __init__(self) -> None:
        self._secrets: set[tuple[str, bool]] = set()
        self._apps: dict[int | None, psutil.Process | None] = {}
        self._session_files: set[str] = set()
        self.was_told = asyncio.Event()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError):
            if not is_own_user(writer.transport):
                return
            size = int.from_bytes(await reader.readexactly(4))
            secrets, pids, session_file = marshal.loads(await reader.readexactly(size))
            self._secrets.update(secrets)
            self._session_files.add(session_file)
            self._apps |= {pid: _process(pid) for pid in pids if pid not in self._apps}
            self.was_told.set()
            writer.write(client.pack(("known", list(self._secrets), list(self._apps))))
            await writer.drain()

    def is_needed(self) -> bool:
        apps = (it.is_running() for it in self._apps.values() if it)
        return any(map(os.path.exists, self._session_files)) or any(apps)


def _process(pid: int | None) -> psutil.Process | None:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid) if pid else None
    return None


async def _run(socket: Path) -> None:
    store = Store()
    stop_listening = await listen(
        socket, lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader(), store.serve)
    )
    print("ready", flush=True)
    try:
        await in_time(store.was_told.wait(), _FIRST_WORD_LIMIT)
        while socket.exists() and store.is_needed():
            await asyncio.sleep(_CHECK_EVERY)
    finally:
        socket.unlink(missing_ok=True)
        stop_listening()


if __name__ == "__main__":
    if sys.platform != "win32":
        import resource

        # A crash must not write its memory to a file.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    asyncio.run(_run(Path(sys.argv[1])))
