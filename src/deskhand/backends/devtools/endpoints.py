"""The ways into an app's DevTools: how one is opened at launch, and found again from a pid."""

import contextlib
import ipaddress
import os
import re
import socket
import subprocess
import sys
import threading
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from deskhand.backends.seam.apps import Debugging
from deskhand.model.errors import DeskhandError

PIPE_FLAG = "--remote-debugging-pipe"
PORT_FLAG = "--remote-debugging-port"
# Chromium reads from descriptor 3 and writes to 4, which `Popen` has no way to fill.
ONTO_PIPE = ("/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh")
# Chromium rewrites its arguments as one string, with spaces between them.
_PORT = re.compile(rf"[\0 ]-{{1,2}}{PORT_FLAG[2:]}=(\d{{1,5}})(?=[\0 ]|$)")
_PROFILE = re.compile(r"[\0 ]--user-data-dir=([^\0]+?)(?=\0| --| \w+:|$)")


class Port(NamedTuple):
    host: str
    number: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.number}" if ":" in self.host else f"{self.host}:{self.number}"


Endpoint = Path | Port


@contextlib.contextmanager
def relayed_pipe(folder: Path) -> Iterator[tuple[int, int]]:
    """Start a relay, and yield the ends of its pipe that the app reads and writes."""
    (app_reads, relay_writes), (relay_reads, app_writes) = os.pipe(), os.pipe()
    path = _socket_of(folder, os.fstat(app_reads).st_ino)
    try:
        with socket.socket(socket.AF_UNIX) as listener:
            path.unlink(missing_ok=True)
            listener.bind(str(path))
            path.chmod(0o600)
            listener.listen()
            relay = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    f"{__package__}.pipe_relay",
                    str(listener.fileno()),
                    path,
                ],
                stdin=relay_reads,
                stdout=relay_writes,
                stderr=subprocess.DEVNULL,
                pass_fds=[listener.fileno()],
                cwd="/",
                start_new_session=True,
            )
        threading.Thread(target=relay.wait, daemon=True).start()
        yield app_reads, app_writes
    finally:
        for end in (app_reads, app_writes, relay_reads, relay_writes):
            os.close(end)


def flags(debugging: Debugging | None) -> list[str]:
    pipe, port = debugging or Debugging()
    if port:
        _check_free(port)
    return [PIPE_FLAG] * pipe + [f"{PORT_FLAG}={port}"] * bool(port)


def _check_free(port: int) -> None:
    try:
        with socket.socket() as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind(("127.0.0.1", port))
    except OSError as error:
        raise DeskhandError(
            "usage",
            f"port {port} cannot be opened ({error.strerror}); nothing was started",
            f"give another port, or to attach to the app that has it: "
            f"deskhand snapshot --app NAME --devtools-port {port}",
        ) from None


def held_endpoint(pid: int, folder: Path) -> Path | None:
    """The socket of the relay at the other end of a process's pipe."""
    with contextlib.suppress(OSError):
        pipe = re.fullmatch(r"pipe:\[(\d+)\]", os.readlink(f"/proc/{pid}/fd/3"))
        if pipe and (path := _socket_of(folder, int(pipe[1]))).is_socket():
            return path
    return None


def asked_port(pid: int) -> int | None:
    """The port in a process's arguments. It is 0 while one that it picks itself is not known."""
    try:
        arguments = Path(f"/proc/{pid}/cmdline").read_text(errors="replace")
    except OSError:
        return None
    if not (asked := _PORT.findall(arguments)):
        return None
    if not int(asked[-1]) and (profile := _PROFILE.search(arguments)):
        with contextlib.suppress(OSError, ValueError):
            picked = Path(f"/proc/{pid}/cwd", profile[1], "DevToolsActivePort")
            return int(picked.read_text().partition("\n")[0])
    return int(asked[-1])


def own_port(pid: int, numbers: Collection[int]) -> Port | None:
    """One of these ports, if this very process listens on it, and on loopback."""
    with contextlib.suppress(psutil.Error):
        for it in psutil.Process(pid).net_connections("tcp"):
            if it.status == psutil.CONN_LISTEN and it.laddr and it.laddr.port in numbers:
                if ipaddress.ip_address(it.laddr.ip).is_loopback:
                    return Port(it.laddr.ip, it.laddr.port)
    return None


def _socket_of(folder: Path, inode: int) -> Path:
    return folder / f"devtools+{inode}"
