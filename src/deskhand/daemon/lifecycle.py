"""Starting and stopping a session's daemon, from the caller's process."""

import contextlib
import json
import subprocess
import sys
import threading
from collections.abc import Mapping
from functools import partial
from typing import Any

import psutil

from deskhand import client
from deskhand.backends.processes import start_detached
from deskhand.daemon import transport, virtual
from deskhand.daemon.places import DESKTOP_VARIABLES, Place, Record, Virtual
from deskhand.model.errors import DeskhandError
from deskhand.model.secrets import without_secrets

# The module that gives the server its request handlers.
_ENTRY_POINT = "deskhand.frontends.serve"
_START_LIMIT = 30.0
_STOP_LIMIT = 3.0
TRIES = 3


def daemon_pid(place: Place) -> int | None:
    """The system tells it, so this works on a daemon that is frozen."""
    if not (link := client.connect(str(place.folder), place.name)):
        return None
    with contextlib.closing(link):
        pid = transport.server_pid(link)
    with contextlib.suppress(psutil.Error):
        return pid if virtual.is_running(psutil.Process(pid)) else None
    return None


def virtual_desktop(place: Place) -> Virtual | None:
    """The one that the session is on, which may be another session's."""
    record = _desktop_owner(place).record()
    return record.virtual if record else None


def repair(place: Place, env: Mapping[str, str]) -> Virtual | None:
    """Restart the helpers that the session's virtual desktop has lost. Returns that desktop."""
    if (desktop := virtual_desktop(place)) and virtual.lost_helpers(desktop):
        with (owner := _desktop_owner(place)).locked():
            if record := owner.record():
                virtual.restart_helpers(owner, record, env)
        return virtual_desktop(place)
    return desktop


def _desktop_owner(place: Place) -> Place:
    record = place.record()
    return Place(place.folder, record.joined) if record and record.joined else place


def ensure(place: Place, env: Mapping[str, str]) -> None:
    repair(place, env)
    with place.locked():
        if not daemon_pid(place):
            start(place, _record_for(place, env), env)


def ask(
    place: Place, request: tuple[Any, ...], env: Mapping[str, str], last: str = "unsent"
) -> tuple[Any, ...]:
    """Get a request answered, starting or replacing the daemon as needed.

    `last` is how an earlier try ended. A request that may have been taken is never sent again.
    """
    for _ in range(TRIES):
        if last in ("lost", "frozen"):
            raise interrupted(last)
        if last == "outdated":
            with place.locked():
                stop(place)
        ensure(place, env)
        last = "unsent"
        if link := client.connect(str(place.folder), place.name):
            with contextlib.closing(link):
                reply = client.exchange(link, request)
            if (last := reply[0]) == "done":
                return reply
    raise interrupted(last)


def interrupted(how: str) -> DeskhandError:
    if how == "frozen":
        message, hint = "the daemon is not answering", "deskhand daemon restart"
    else:
        message, hint = "the daemon ended before it answered", "deskhand snapshot"
    return DeskhandError(
        "session_lost", message, hint, delivered="unknown" if how in ("lost", "frozen") else "no"
    )


def start(place: Place, record: Record, env: Mapping[str, str]) -> None:
    """Call with the place locked, and no daemon there."""
    is_new = place.record() is None
    place.save(record)
    desktop = {name: value for name, value in record.env.items() if name in DESKTOP_VARIABLES}
    own = {name: value for name, value in (without_secrets(env) | desktop).items() if value}
    with place.file("log").open("wb") as log:
        process = start_detached(
            [sys.executable, "-P", "-m", _ENTRY_POINT, str(place.folder), place.name],
            env=own,
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=log,
        )
    assert process.stdout
    limit = threading.Timer(_START_LIMIT, process.kill)
    limit.start()
    try:
        with process.stdout:
            line = process.stdout.readline()
    finally:
        limit.cancel()
    if line.strip() == b"ready":
        # It is meant to outlive this process.
        process.returncode = 0
        return
    process.kill()
    process.wait()
    if is_new and not record.virtual:
        place.file("json").unlink()
    if line.startswith(b"{"):
        place.remove("log")
        error = json.loads(line)
        raise DeskhandError(error["code"], error["message"], error["hint"])
    raise DeskhandError("internal", "the daemon did not start", f"cat {place.file('log')}")


def stop(place: Place) -> bool:
    """Call with the place locked. Says whether there was a daemon."""
    if not (pid := daemon_pid(place)):
        return False
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        ask = partial(_ask_to_stop, place) if sys.platform == "win32" else process.terminate
        for end in (ask, process.kill):
            end()
            if virtual.until(lambda: not virtual.is_running(process), _STOP_LIMIT):
                break
    place.remove("sock")
    return True


def _ask_to_stop(place: Place) -> None:
    if link := client.connect(str(place.folder), place.name):
        with contextlib.closing(link), contextlib.suppress(OSError):
            link.sendall(client.pack(transport.STOP))


def _record_for(place: Place, env: Mapping[str, str]) -> Record:
    record = place.record()
    if record and record.virtual:
        if not record.virtual.processes:
            woken = virtual.start(place, record.virtual, env)
            woken.backend = record.backend
            return woken
        if not virtual.is_alive(record.virtual):
            raise DeskhandError(
                "session_lost",
                "this session's virtual desktop has ended",
                "deskhand session open --virtual, or deskhand session close",
            )
        return record
    ours = Record.of_caller(env)
    # A session stays on the desktop that it was opened on, whoever calls it.
    elsewhere = record and client.session_name("default", record.env) != client.session_name(
        "default", env
    )
    return record if record and (elsewhere or record.backend != "native") else ours
