"""Files that a command writes for its caller, or reads on the caller's word."""

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from deskhand import client
from deskhand.engine.session.options import Caller
from deskhand.model.errors import Code, DeskhandError, check_size
from deskhand.model.quoting import escape, quote

MOST_KEPT = 50
_LONGEST_KEPT = 24 * 3600


def resolve(caller: Caller, path: str) -> Path:
    return Path(os.path.abspath(Path(caller.cwd, path)))


def existing(caller: Caller, path: str) -> Path:
    if path and os.path.exists(found := resolve(caller, path)):
        return found
    raise DeskhandError(
        "not_found", f"there is no file {quote(path)}", "check the path", candidates=[]
    )


def check_writable(caller: Caller, path: str) -> None:
    """What `save` would refuse, for a command that must know before it acts."""
    goal = resolve(caller, path)
    with _writing(goal):
        _check_goal(caller, goal)
        tempfile.TemporaryFile(dir=Path(os.path.realpath(goal)).parent).close()


def save(caller: Caller, path: str | None, data: bytes, suffix: str) -> Path:
    """Write all of it or nothing, for the user's eyes only. With no path, to a pruned folder."""
    goal = resolve(caller, path) if path else None
    with _writing(goal):
        if goal:
            _check_goal(caller, goal)
        real = Path(os.path.realpath(goal)) if goal else None
        folder = real.parent if real else _own_folder(caller)
        handle, name = tempfile.mkstemp(suffix, time.strftime("%H%M%S-"), folder)
        try:
            with open(handle, "wb") as file:
                file.write(data)
            if real:
                os.replace(name, real)
        except OSError:
            os.unlink(name)
            raise
    return goal or Path(name)


def _check_goal(caller: Caller, goal: Path) -> None:
    if os.path.exists(goal) and not goal.is_file():
        raise OSError(0, "it is not a file")
    if caller.confined and os.path.lexists(goal):
        message = f"{quote(str(goal))} exists, and this server overwrites no file"
        raise DeskhandError("denied", message, "give a new name, or none")


@contextlib.contextmanager
def _writing(goal: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DeskhandError(
            "permission" if isinstance(error, PermissionError) else "usage",
            f"cannot write {quote(str(goal or 'the picture'))}: {error.strerror}",
            "give a path in a folder that exists and that you may write to",
        ) from None


def _own_folder(caller: Caller) -> Path:
    parent = resolve(caller, client.runtime_folder(caller.env))
    folder = parent / "pictures"
    for each in (parent, folder):
        each.mkdir(mode=0o700, exist_ok=True)
        if not client.is_private(str(each)):
            raise PermissionError(0, f"others can enter {each}")
    # Another session may be pruning too.
    with contextlib.suppress(FileNotFoundError):
        dated = sorted(((it.stat().st_mtime, it) for it in folder.iterdir()), reverse=True)
        for number, (written, file) in enumerate(dated, 1):
            if number >= MOST_KEPT or written < time.time() - _LONGEST_KEPT:
                file.unlink(missing_ok=True)
    return folder


def text(caller: Caller, path: str, limit: int = client.MOST_INPUT) -> str:
    """A file as an editor saved it: UTF-8, or UTF-16 as Notepad and PowerShell may write."""
    found = existing(caller, path)
    try:
        if not found.is_file():
            raise OSError(0, "it is not a file")
        check_size(quote(path), found.stat().st_size, limit, "bytes")
        data = found.read_bytes()
        return data.decode(json.detect_encoding(data))
    except OSError as error:
        code: Code = "permission" if isinstance(error, PermissionError) else "usage"
        message = f"cannot read {quote(path)}: {error.strerror}"
        raise DeskhandError(code, message, "check the path") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        message = f"{escape(path)}:{line}: this line is not UTF-8"
        raise DeskhandError("usage", message, "save the file as UTF-8") from None
