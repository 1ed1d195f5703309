"""The thin client: all that a warm command-line call imports.

It forwards the arguments, folder and environment to the session's daemon, and prints what comes
back. Anything else, such as there being no daemon yet, is left to `frontends.cli`. Importing
`socket`, `json` or `re` here would double the time of every call.
"""

import _socket
import marshal
import os
import sys

from deskhand import __version__

if sys.platform == "win32":
    from deskhand import pipes

    Line = pipes.Pipe
else:
    Line = _socket.socket

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

# The daemon speaks at least this often while it works, so a longer silence means it is frozen.
HEARTBEAT = 2.0
_SILENCE_LIMIT = 6 * HEARTBEAT
_MARSHAL_VERSION = 4
_LONGEST_FOLDER = 57
_NAME_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-")
MOST_INPUT = 64 << 20


def stamp() -> str:
    """Differs between any two installations, so that a daemon of another one is replaced."""
    return f"{__version__}+{os.stat(__file__).st_mtime_ns}"


def runtime_folder(env: "Mapping[str, str]") -> str:
    if folder := env.get("DESKHAND_RUNTIME_DIR"):
        return folder
    if sys.platform == "win32":
        return os.path.join(env.get("LOCALAPPDATA") or os.path.expanduser("~"), "deskhand", "run")
    base = env.get("XDG_RUNTIME_DIR", "")
    if not os.path.isdir(base):
        return f"/tmp/deskhand-{os.getuid()}"
    if len(os.fsencode(folder := f"{base}/deskhand")) <= _LONGEST_FOLDER:
        return folder
    # A socket's path has room for about a hundred bytes.
    digest = int.from_bytes(os.fsencode(folder)) % (2**61 - 1)
    return f"/tmp/deskhand-{os.getuid()}-{digest:x}"


def is_private(folder: str) -> bool:
    if sys.platform == "win32":
        return pipes.is_private(folder)
    status = os.lstat(folder)
    return status.st_uid == os.getuid() and status.st_mode & 0o170077 == 0o040000


def is_session_name(name: str) -> bool:
    return 0 < len(name) <= 40 and _NAME_CHARACTERS.issuperset(name) and name[0] not in ".-"


def session_name(given: "str | None", env: "Mapping[str, str]") -> str:
    """The unnamed session is one per desktop."""
    name = env.get("DESKHAND_SESSION") if given is None else given
    if name and name != "default":
        return name
    host, colon, number = env.get("DISPLAY", "").rpartition(":")
    desktop = env.get("WAYLAND_DISPLAY") or host + colon + number.partition(".")[0]
    if not desktop:
        return "default"
    if is_session_name(name := "default-" + desktop.removeprefix(":")):
        return name
    return f"default-{int.from_bytes(os.fsencode(desktop)) % (2**61 - 1):x}"


def connect(folder: str, name: str) -> "Line | None":
    if sys.platform == "win32":
        link = Line()
    else:
        link = Line(_socket.AF_UNIX)
    try:
        if is_private(folder) and is_session_name(name):
            link.settimeout(_SILENCE_LIMIT)
            link.connect(f"{folder}/{name}.sock")
            return link
    except OSError:
        pass
    link.close()
    return None


def pack(message: "tuple[Any, ...]") -> bytes:
    body = marshal.dumps(message, _MARSHAL_VERSION)
    return len(body).to_bytes(4) + body


def receive(link: Line, on_reset: str = "lost") -> "tuple[Any, ...]":
    """The next message, or ("lost",) or ("frozen",)."""
    try:
        size = int.from_bytes(_read(link, 4))
        message: tuple[Any, ...] = marshal.loads(_read(link, size))
    except TimeoutError:
        return ("frozen",)
    except ConnectionResetError:
        return (on_reset,)
    except (OSError, EOFError):
        return ("lost",)
    return message


def exchange(
    link: Line, request: "tuple[Any, ...]", on_working: "Callable[[], object] | None" = None
) -> "tuple[Any, ...]":
    """Send a request, serve the daemon's needs, and return its last word."""
    try:
        link.sendall(pack((stamp(), *request)))
    except OSError:
        return ("unsent",)
    # Linux resets a connection only if its other end went without having read all that was sent.
    on_reset = "unsent" if sys.platform == "linux" else "lost"
    while True:
        message, on_reset = receive(link, on_reset), "lost"
        if message[0] == "stdin":
            data = sys.stdin.buffer.read(MOST_INPUT + 1) if sys.stdin else b""
            try:
                link.sendall(pack((data,)))
            except OSError:
                return ("lost",)
        elif message[0] != "working":
            return message
        elif on_working:
            on_working()


def command_line(argv: "list[str]", env: "Mapping[str, str]") -> "tuple[Any, ...]":
    try:
        folder = os.getcwd()
    except OSError:
        folder = "/"
    return "argv", argv, folder, dict(env)


def finish(status: int, out: bytes, err: bytes) -> int:
    for stream, data in ((2, err), (1, out)):
        try:
            if sys.platform == "win32":
                # This writes UTF-8 to a console whatever its code page is, which os.write does not.
                with open(stream, "wb", closefd=False) as file:
                    file.write(data)
                continue
            while data:
                data = data[os.write(stream, data) :]
        except OSError:
            # The reader has seen enough, as `head` has.
            pass
    return status


def main() -> int:
    argv = sys.argv[1:]
    try:
        outcome: tuple[Any, ...] = ("unsent",)
        name = session_name(_named_session(argv), os.environ)
        is_remote = any(word.startswith("--host") for word in argv)
        if not is_remote and (link := connect(runtime_folder(os.environ), name)):
            outcome = exchange(link, command_line(argv, os.environ))
            if outcome[0] == "done":
                # Nothing is buffered, and tearing the interpreter down takes a millisecond or two.
                os._exit(finish(*outcome[1:]))
            link.close()
        import gc

        # Imports make no garbage, and looking for some would add a fifth to their time.
        gc.disable()
        from deskhand.frontends.cli import run

        gc.freeze()
        gc.enable()
        return run(argv, outcome[0])
    except KeyboardInterrupt:
        return 130


def _named_session(argv: "list[str]") -> "str | None":
    """A guess: the daemon parses the line properly, and hands back one that is not for it."""
    name = None
    for index, word in enumerate(argv):
        if word == "--":
            break
        if word == "--session" and index + 1 < len(argv):
            name = argv[index + 1]
        elif word.startswith("--session="):
            name = word.partition("=")[2]
    return name


def _read(link: Line, size: int) -> bytes:
    pieces = []
    while size:
        if not (piece := link.recv(min(size, 1 << 20))):
            raise EOFError
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)
