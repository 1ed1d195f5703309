"""Showing a virtual desktop live, through x11vnc."""

import contextlib
import re
import secrets
import shutil
import string
import subprocess
from collections.abc import Mapping
from pathlib import Path

import psutil

from deskhand.daemon import virtual
from deskhand.daemon.places import Place, Record
from deskhand.model.errors import DeskhandError

HOST = "127.0.0.1"
# Seconds for which the password is good.
UNUSED_LIMIT = 600
_START_LIMIT = 20.0
_END_LIMIT = 3.0
# The protocol reads no more of a password than this.
_PASSWORD_LENGTH = 8


def start(
    place: Place, record: Record, caller: Mapping[str, str], control: bool
) -> tuple[int, str]:
    """Serve one viewer, in place of any earlier one. Returns the port and the password."""
    if not (program := shutil.which("x11vnc", path=caller.get("PATH"))):
        raise DeskhandError("unsupported", "x11vnc cannot be found", "sudo apt-get install x11vnc")
    stop(place)
    run = place.file("run")
    letters = string.ascii_letters + string.digits
    password = "".join(secrets.choice(letters) for _ in range(_PASSWORD_LENGTH))
    key, log = _key(place), run / "view.log"
    key.touch(mode=0o600)
    key.write_text(password + "\n")
    argv = [
        # It reads the password once, and removes the file.
        *(program, "-norc", "-passwdfile", f"rm:{key}", "-once", "-timeout", str(UNUSED_LIMIT)),
        *(
            "-localhost",
            "-listen",
            HOST,
            "-no6",
            "-noipv6",
            "-rfbportv6",
            "-1",
            "-autoport",
            "5900",
        ),
        *("-nevershared", "-dontdisconnect", "-noremote", "-nocmds", "-nolookup", "-quiet"),
        # Its own changes to the keyboard would get in the way of typing.
        *("-repeat", "-noadd_keysyms", "-noscr", "-nowf"),
        *(() if control else ("-viewonly", "-nosel")),
    ]
    with log.open("wb") as output:
        process = subprocess.Popen(
            argv,
            env={name: value for name, value in record.env.items() if value},
            cwd=run,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )

    def port() -> int | None:
        found = re.search(rb"^PORT=(\d+)\n", log.read_bytes(), re.M)
        return int(found[1]) if found else None

    virtual.until(lambda: port() or process.poll() is not None, _START_LIMIT)
    key.unlink(missing_ok=True)
    if process.poll() is None and (number := port()):
        # It is meant to outlive this process.
        process.returncode = 0
        return number, password
    process.kill()
    process.wait()
    said = log.read_text(errors="replace")[-1500:].strip()
    raise DeskhandError("launch_failed", "x11vnc did not start", "deskhand doctor", output=said)


def stop(place: Place) -> bool:
    """Says whether there was one. It is known by the password file that it was given."""
    mark = f"rm:{_key(place)}"
    user = psutil.Process().username()
    found = [
        it
        for it in psutil.process_iter(["cmdline", "username"])
        if mark in (it.info["cmdline"] or ()) and it.info["username"] == user
    ]
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in found:
            with contextlib.suppress(psutil.Error):
                end(process)
        if virtual.until(lambda: not any(map(virtual.is_running, found)), _END_LIMIT):
            break
    return bool(found)


def _key(place: Place) -> Path:
    return place.file("run") / "view.password"
