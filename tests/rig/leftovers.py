"""What a session of its own must not leave behind."""

import contextlib
from pathlib import Path

import psutil


def leftovers(env):
    """The files and processes of the private sessions that were opened with this environment."""
    found = [str(path) for path in Path(env["HOME"]).rglob("own-*")]
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            marks = " ".join([*process.cmdline(), process.environ().get("XDG_RUNTIME_DIR", "")])
            if env["HOME"] in marks and "own-" in marks:
                found.append(marks)
    return found
