"""One exchange with deskhand on another machine."""

import contextlib
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from typing import IO

import msgspec

from deskhand.daemon.places import Place
from deskhand.model.errors import DeskhandError
from deskhand.model.secrets import without_secrets
from deskhand.remote.messages import GREETING, LARGEST, Ask, Told

# The only line that the remote shell is ever given. A login without a terminal lacks this folder.
_FAR_END = "sh -c 'PATH=\"$PATH:$HOME/.local/bin\" exec deskhand --host-end'"
# With X forwarding, the display over there would be the one here.
_OPTIONS = ("-T", "-x", "-o", "ClearAllForwardings=yes", "-o", "RemoteCommand=none")
_SHARING = ("-o", "ControlMaster=auto", "-o", "ControlPersist=10m")
_PATIENCE = ("-o", "ConnectTimeout=20", "-o", "ServerAliveInterval=15")
_HOST = re.compile(r"(ssh://)?(\w[\w.@+-]*@)?[\w\[][\w.:\[\]-]*", re.ASCII)
_MOST_NOISE = 1 << 20


def exchange(host: str, ask: Ask, env: Mapping[str, str]) -> Told:
    with _started(host, ask, env) as (_, reader, log):
        try:
            return msgspec.json.decode(reader.readline(LARGEST), type=Told)
        except (msgspec.DecodeError, UnicodeDecodeError):
            raise DeskhandError(
                "session_lost",
                f"the connection to {host} ended before the answer came",
                f"deskhand --host {host} snapshot",
                delivered="unknown",
                output=_tail(log),
            ) from None


def relay(host: str, ask: Ask, env: Mapping[str, str]) -> None:
    """Join this process's streams to those of a server over there, until the input ends."""
    with _started(host, ask, env) as (writer, reader, log):

        def send() -> None:
            with contextlib.suppress(OSError, ValueError), writer:
                while data := os.read(0, 1 << 16):
                    writer.write(data)
                    writer.flush()
                has_ended.set()

        has_ended = threading.Event()
        threading.Thread(target=send, daemon=True).start()
        while line := reader.readline(LARGEST):
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
        if not has_ended.is_set():
            message = f"the server on {host} has ended"
            hint = f"deskhand --host {host} status"
            raise DeskhandError(
                "session_lost", message, hint, delivered="unknown", output=_tail(log)
            )


@contextlib.contextmanager
def _started(
    host: str, ask: Ask, env: Mapping[str, str]
) -> Iterator[tuple[IO[bytes], IO[bytes], IO[bytes]]]:
    """The far end cancels its command when its input ends, so that stays open to the last."""
    line, own = _command_line(host, env), without_secrets(env)
    # A file, since the shared connection's process would hold a pipe open.
    with tempfile.TemporaryFile() as log:
        pipe = subprocess.PIPE
        process = subprocess.Popen(line, env=own, stdin=pipe, stdout=pipe, stderr=log)
        assert process.stdin and process.stdout
        try:
            if not _is_greeted(process.stdout):
                raise _unreached(host, process, log)
            with contextlib.suppress(OSError):
                process.stdin.write(msgspec.json.encode(ask) + b"\n")
                process.stdin.flush()
            yield process.stdin, process.stdout, log
        finally:
            for stream in (process.stdin, process.stdout):
                with contextlib.suppress(OSError):
                    stream.close()
            try:
                process.wait(2)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


def _command_line(host: str, env: Mapping[str, str]) -> list[str]:
    if len(host) > 255 or not _HOST.fullmatch(host):
        message = "--host takes USER@MACHINE or a name from your ssh config, with no dash in front"
        raise DeskhandError("usage", message, "deskhand --host ada@lab windows")
    if not (ssh := shutil.which("ssh", path=env.get("PATH"))):
        raise DeskhandError("unsupported", "--host needs ssh", "install an OpenSSH client")
    sharing: tuple[str, ...] = ()
    # OpenSSH for Windows cannot share a connection.
    if sys.platform != "win32":
        # Named after what the host stands for today. ssh's own %C is too long for a socket here.
        settings = subprocess.run(
            [ssh, "-G", "--", host],
            env=without_secrets(env),
            stdin=subprocess.DEVNULL,
            capture_output=True,
        ).stdout
        place = Place.of("ssh", env)
        with place.locked():
            path = place.folder / f"ssh-{hashlib.sha256(host.encode() + settings).hexdigest()[:16]}"
        sharing = (*_SHARING, "-S", str(path).replace("%", "%%"))
    return [ssh, *_OPTIONS, *_PATIENCE, *sharing, "--", host, _FAR_END]


def _is_greeted(reader: IO[bytes]) -> bool:
    left = _MOST_NOISE
    while left > 0 and (line := reader.readline(left)):
        if line == GREETING[1:]:
            return True
        left -= len(line)
    return False


def _unreached(host: str, process: subprocess.Popen[bytes], log: IO[bytes]) -> DeskhandError:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(2)
    if process.returncode == 255:
        message, hint = f"ssh could not log in to {host}", f"ssh {host} true"
    else:
        message = f"deskhand did not start on {host}"
        hint = "install it there, in ~/.local/bin or on the PATH of an ssh login"
    return DeskhandError("no_desktop", message, hint, output=_tail(log))


def _tail(log: IO[bytes]) -> str:
    log.seek(max(log.seek(0, os.SEEK_END) - 1500, 0))
    return log.read().decode(errors="replace").strip()
