"""A program that deskhand has started, and which processes belong to it."""

import contextlib
import os
import secrets
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

import psutil

from deskhand.backends.processes import start_detached

# Tells a program's descendants from others, even once they have left its process session.
_MARK = "DESKHAND_LAUNCH"
_LAST_OUTPUT = 2000


class Process(Protocol):
    pid: int

    def poll(self) -> int | None: ...


class Launched:
    def __init__(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        cwd: str,
        names: Iterable[str],
        pipe: tuple[int, int] | None = None,
    ) -> None:
        """`pipe` becomes its standard input and output. Raises OSError if it cannot start."""
        self.names = frozenset(names)
        self._mark, self._began = secrets.token_hex(8), time.time()
        # A pipe would kill the app when the daemon ends; this file has no name, and goes with it.
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = self._start(
            argv,
            env={**env, _MARK: self._mark},
            cwd=cwd,
            stdin=pipe[0] if pipe else subprocess.DEVNULL,
            stdout=pipe[1] if pipe else self._output,
            stderr=self._output,
        )

    def owns(self, pid: int) -> bool:
        with contextlib.suppress(OSError, psutil.Error):
            process = psutil.Process(pid)
            if _leader_of(pid) == self._process.pid:
                return True
            # Start times are counted from a boot time that is known to the second.
            return process.create_time() > self._began - 2 and (
                any(parent.pid == self._process.pid for parent in process.parents())
                or process.environ().get(_MARK) == self._mark
            )
        return False

    def lacks_tree(self, pid: int) -> bool:
        return False

    def publishes_late(self, pid: int) -> bool:
        return False

    def exit_status(self) -> int | None:
        status = self._process.poll()
        if status == 0 and any(self.owns(pid) and is_running(pid) for pid in psutil.pids()):
            return None
        return status

    def last_output(self) -> str:
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - _LAST_OUTPUT, 0))
        return self._output.read().decode(errors="replace").strip()

    def _start(self, argv: Sequence[str], **options: Any) -> Process:
        return start_detached(argv, **options)


def started_at(pid: int) -> float | None:
    """Tells a process from a later one with its number. None once it has ended."""
    with contextlib.suppress(psutil.Error):
        if (process := psutil.Process(pid)).status() != psutil.STATUS_ZOMBIE:
            return process.create_time()
    return None


def is_running(pid: int) -> bool:
    return started_at(pid) is not None


def _leader_of(pid: int) -> int:
    """The first process of its process session, where the system has those."""
    if sys.platform == "win32":
        return pid
    return os.getsid(pid)
