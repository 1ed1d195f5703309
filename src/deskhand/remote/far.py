"""The far end: runs the one command that comes on standard input."""

import contextlib
import io
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from deskhand.remote.messages import GREETING, HEARTBEAT, LARGEST, VERSION, Ask, Told

Run = Callable[[list[str], dict[str, str]], tuple[int, bytes, bytes]]


def serve(run: Run) -> int:
    out = sys.stdout.buffer
    out.write(GREETING)
    out.flush()
    try:
        with _heartbeat():
            ask = msgspec.json.decode(_first_line(), type=Ask)
    except msgspec.DecodeError:
        ask = Ask(0, [], {})
    if ask.version != VERSION:
        print("the two machines need the same version of deskhand", file=sys.stderr)
        return 1
    os.environ.update({key: it for key, it in ask.env.items() if key.startswith("DESKHAND_")})
    if ask.streams:
        status, said, complaint = run(ask.argv, dict(os.environ))
        sys.stderr.buffer.write(said + complaint)
        return status
    sys.stdin = io.TextIOWrapper(io.BytesIO(ask.stdin))
    threading.Thread(target=_leave_with_the_caller, daemon=True).start()
    with _heartbeat(), tempfile.TemporaryDirectory() as folder:
        told = msgspec.json.encode(_answer(run, ask, Path(folder)))
    out.write(told + b"\n")
    out.flush()
    os._exit(0)


@contextlib.contextmanager
def _heartbeat() -> Iterator[None]:
    """Lets the near end tell a slow command from a machine that has stopped answering."""
    done = threading.Event()

    def beat() -> None:
        with contextlib.suppress(OSError):
            while not done.wait(HEARTBEAT):
                os.write(1, b"\n")

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _answer(run: Run, ask: Ask, folder: Path) -> Told:
    at = ask.argv.index("--")
    options, words, made = ask.argv[:at], ask.argv[at:], None
    if ask.upload:
        flag, data = ask.upload
        (folder / "given").write_bytes(data)
        options.append(f"{flag}={folder / 'given'}")
    if ask.download:
        ending, flag = ask.download
        made = (folder / "made").with_suffix(ending)
        (options if flag else words).append(f"{flag}={made}" if flag else str(made))
    status, out, err = run(options + words, dict(os.environ))
    return Told(status, out, err, made.read_bytes() if made and made.exists() else None)


def _first_line() -> bytes:
    """Read past no buffer, since a server goes on from here. Its client may speak early."""
    line = bytearray(os.read(0, 1))
    size = 1
    while line and not line.endswith(b"\n") and len(line) < LARGEST:
        if not (more := os.read(0, size)):
            break
        line += more
        # Nothing follows a request that has this much in it.
        size = 1 << 20 if len(line) > 1 << 16 else 1
    return bytes(line)


def _leave_with_the_caller() -> None:
    """The daemon cancels a request whose client has gone."""
    while os.read(0, 1 << 16):
        pass
    os.kill(os.getpid(), signal.SIGINT)
