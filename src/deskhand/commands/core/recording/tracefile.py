"""Writes and reads a trace's folder. All in it is for its user's eyes only."""

import math
import os
import re
import secrets
import time
from bisect import bisect_left
from pathlib import Path

import msgspec

from deskhand import __version__
from deskhand.engine.session import files
from deskhand.engine.session.options import Caller
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.quoting import quote
from deskhand.model.traces import FILE, FORMAT, VERSION, Header, Hole, Step, Trace

LARGEST = 256 << 20
_BEGUN = "unwritten_"
_MARK = re.compile(_BEGUN + r"(\d+\.\d+)_([a-z.-]*)")
_PICTURE = re.compile(r"[0-9a-f]{16}\.png")


def create(folder: Path, session: str) -> None:
    header = Header(FORMAT, VERSION, __version__, session, time.time())
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700)
        _write_new(folder / FILE, _line(header))
    except OSError as error:
        raise DeskhandError(
            "permission" if isinstance(error, PermissionError) else "usage",
            f"cannot make the folder {quote(str(folder))}: {error.strerror}",
            "name a folder that does not exist yet, or none",
        ) from None


def begin(folder: Path, step: Step) -> None:
    """Mark a step as missing, until it is appended. An empty file fits on a full disk."""
    _mark(folder, step.started, step.command).touch(0o600)


def append(folder: Path, step: Step) -> None:
    own = _mark(folder, step.started, step.command)
    with (folder / FILE).open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        if file.read(1) != b"\n":
            # A crash or a full disk has left a part of a step.
            if set(folder.glob(f"{_BEGUN}*")) <= {own}:
                _mark(folder, math.nextafter(step.started, 0), "").touch(0o600)
            file.seek(0)
            file.seek(file.read().rfind(b"\n") + 1)
            file.truncate()
        file.write(_line(step))
    own.unlink(missing_ok=True)


def rewrite(folder: Path, header: Header, steps: list[Step]) -> None:
    data = _line(header) + b"".join(map(_line, steps))
    files.save(Caller(str(folder)), FILE, data, ".new")


def add_picture(folder: Path, data: bytes) -> str:
    name = f"{secrets.token_hex(8)}.png"
    _write_new(folder / name, data)
    return name


def picture(folder: Path, name: str) -> Path | None:
    """A trace may come from somebody else, and must not bring other files into a report."""
    path = folder / name
    return path if _PICTURE.fullmatch(name) and path.is_file() and not path.is_symlink() else None


def read(folder: Path) -> Trace:
    path = folder / FILE
    if not path.is_file():
        raise _unreadable(folder, f"there is no {FILE} in it")
    check_size("the trace", path.stat().st_size, LARGEST, "bytes")
    *lines, rest = path.read_bytes().split(b"\n")
    try:
        header = msgspec.json.decode(b"".join(lines[:1]), type=Header)
    except (msgspec.DecodeError, UnicodeDecodeError):
        header = Header("", 0)
    if header.format != FORMAT:
        raise _unreadable(folder, "it does not start as a trace does")
    if header.version != VERSION:
        raise _unreadable(folder, f"it is of version {header.version}, and this reads {VERSION}")
    steps = []
    for number, line in enumerate(lines[1:], 2):
        try:
            steps.append(msgspec.json.decode(line, type=Step))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            if number < len(lines):
                raise _unreadable(folder, f"line {number} is damaged") from None
            rest = line
    holes = _holes(folder, steps)
    return Trace(header, steps, holes or [Hole(len(steps), None)] * bool(rest))


def _mark(folder: Path, started: float, command: str) -> Path:
    return folder / f"{_BEGUN}{started!r}_{command.replace(' ', '.')}"


def _holes(folder: Path, steps: list[Step]) -> list[Hole]:
    starts = sorted(step.started for step in steps)
    marks = (_MARK.fullmatch(name) for name in os.listdir(folder))
    begun = sorted((float(it[1]), it[2].replace(".", " ")) for it in marks if it)
    # A crash may have come between writing a step and removing its mark.
    return [Hole(bisect_left(starts, at), name or None) for at, name in begun if at not in starts]


def _line(record: Header | Step) -> bytes:
    return msgspec.json.encode(record) + b"\n"


def _write_new(path: Path, data: bytes) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)


def _unreadable(folder: Path, why: str) -> DeskhandError:
    message = f"cannot read the trace {quote(str(folder))}: {why}"
    return DeskhandError("usage", message, "deskhand trace start --help")
