"""What a session of its own must not leave behind."""

import contextlib
import glob

import psutil


def leftovers(env):
    """The files and processes of the private sessions that were opened with this environment."""
    # Unlike `Path.rglob`, this passes over a folder that is removed while it looks.
    found = glob.glob("**/own-*", root_dir=env["HOME"], recursive=True, include_hidden=True)
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            marks = " ".join([*process.cmdline(), process.environ().get("XDG_RUNTIME_DIR", "")])
            if env["HOME"] in marks and "own-" in marks:
                found.append(marks)
    return found
