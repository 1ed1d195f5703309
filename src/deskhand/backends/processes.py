"""Locks between processes, and processes that outlive their starter, on every system."""

import subprocess
import sys
import time
from collections.abc import Sequence
from typing import IO, Any

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

_LOCK_POLL = 0.01


def start_detached(argv: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """Start a process that the end of the caller's terminal does not end."""
    if sys.platform == "win32":
        # With no console at all, each Python that it starts would open a window for one.
        flags = options.pop("creationflags", subprocess.CREATE_NO_WINDOW)
        try:
            apart = flags | subprocess.CREATE_BREAKAWAY_FROM_JOB
            return subprocess.Popen(argv, creationflags=apart, **options)
        except PermissionError:
            # The caller is in a job that lets nothing leave.
            return subprocess.Popen(argv, creationflags=flags, **options)
    else:
        return subprocess.Popen(argv, start_new_session=True, **options)


def lock(file: IO[Any], *, wait: bool = True) -> bool:
    """Take a lock that lasts until the file is closed. False if it is taken, without `wait`."""
    while True:
        try:
            if sys.platform == "win32":
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except (BlockingIOError, PermissionError):
            if not wait:
                return False
            time.sleep(_LOCK_POLL)
        else:
            return True
