"""A daemon's line to the process that remembers the secrets of its desktop."""

import asyncio
import contextlib
import os
import subprocess
import sys
import threading
import zlib

from deskhand import client
from deskhand.backends.processes import start_detached
from deskhand.daemon.places import Place, Record
from deskhand.engine.session.state import Confided
from deskhand.model.errors import DeskhandError
from deskhand.model.secrets import Secret


class SharedSecrets:
    def __init__(self, session: Place, record: Record) -> None:
        is_mock = record.backend == "mock"
        desktop = session.name if is_mock else client.session_name("default", record.env)
        self._place = Place(session.folder, f"secrets-{zlib.crc32(desktop.encode()):08x}")
        self._socket = str(self._place.socket)
        self._session_file = str(session.file("json"))

    async def exchange(self, ours: Confided) -> Confided:
        if not ours.secrets and not os.path.exists(self._socket):
            return ours
        return await asyncio.to_thread(self._exchange, ours)

    def _exchange(self, ours: Confided) -> Confided:
        if (theirs := self._ask(ours)) or not ours.secrets:
            return theirs or ours
        with self._place.locked():
            if not (theirs := self._ask(ours)):
                self._start()
                theirs = self._ask(ours)
        if not theirs:
            message = "the process that keeps secrets masked did not start"
            raise DeskhandError("internal", message, "deskhand daemon restart")
        return theirs

    def _ask(self, ours: Confided) -> Confided | None:
        if not (link := client.connect(str(self._place.folder), self._place.name)):
            return None
        secrets = [tuple(it) for it in ours.secrets]
        with contextlib.closing(link), contextlib.suppress(OSError):
            link.sendall(client.pack((secrets, list(ours.pids), self._session_file)))
            match client.receive(link):
                case ("known", secrets, pids):
                    return Confided(frozenset(Secret(*it) for it in secrets), frozenset(pids))
        return None

    def _start(self) -> None:
        process = start_detached(
            [sys.executable, "-P", "-m", "deskhand.daemon.secret_store", self._socket],
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdout
        with process.stdout:
            process.stdout.readline()
        threading.Thread(target=process.wait, daemon=True).start()
