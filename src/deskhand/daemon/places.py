"""A session's files, in a folder that only its user can enter."""

import contextlib
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from deskhand import client
from deskhand.backends import processes
from deskhand.engine.session.state import Memory
from deskhand.model.errors import DeskhandError

Stored = TypeVar("Stored")

# The variables that say which desktop a program is on.
DESKTOP_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS")

_SHARING_LIMIT = 3.0
# Owns what is kept of all closed sessions. No session can have this name.
_CLOSED = "+closed"


class Virtual(msgspec.Struct):
    size: str
    home: str
    # Each process's id and start time, in the order of `virtual.PARTS`. Empty while the desktop is
    # put away for being idle.
    processes: list[tuple[int, float]] = []


class Record(msgspec.Struct):
    """Which desktop a session is on. A variable that is empty must be unset."""

    backend: str
    env: dict[str, str]
    virtual: Virtual | None = None
    # The session whose virtual desktop this one has joined.
    joined: str | None = None

    @classmethod
    def of_caller(cls, env: Mapping[str, str], backend: str = "native") -> "Record":
        return cls(backend, {name: env.get(name, "") for name in DESKTOP_VARIABLES})


@dataclass(frozen=True)
class Place:
    folder: Path
    name: str

    @classmethod
    def of(cls, session: str | None, env: Mapping[str, str]) -> "Place":
        name = client.session_name(session, env)
        if not client.is_session_name(name):
            raise DeskhandError(
                "usage",
                "a session's name is up to 40 letters, digits, dots, dashes and underscores",
                "deskhand session list",
            )
        return cls(Path(client.runtime_folder(env)), name)

    def file(self, ending: str) -> Path:
        return self.folder / f"{self.name}.{ending}"

    @property
    def socket(self) -> Path:
        return self.file("sock")

    def record(self) -> Record | None:
        return self._load("json", Record)

    def memory(self) -> Memory:
        return self._load("memory", Memory) or self._closed().get(self.name) or Memory()

    def save(self, stored: Record | Memory) -> None:
        self._write("json" if isinstance(stored, Record) else "memory", stored)

    def clear(self, kept: Memory | None = None) -> None:
        """Remove the session's files. Call with the place locked, and nothing of it running.

        `kept` is what `memory` gives from then on.
        """
        shared = Place(self.folder, _CLOSED)
        with shared.locked():
            try:
                before = self._closed()
            except DeskhandError:
                before = {}
                shared.remove("sessions")
            after = {name: it for name, it in before.items() if name != self.name}
            if kept and kept != Memory():
                after[self.name] = kept
            if after != before:
                shared._write("sessions", after)
            shared._remove_drafts()
        for ending in ("json", "sock", "log", "memory"):
            self.remove(ending)
        self._remove_drafts()
        for path in self.folder.glob("*.lock"):
            # This removes a lock whose holder was killed, and no other.
            with processes.locked(path, wait=False):
                pass

    def remove(self, ending: str) -> None:
        _patiently(lambda: self.file(ending).unlink(missing_ok=True))

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Held while the daemon or its desktop is started or stopped, so that racers get one."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            private = client.is_private(str(self.folder))
        except OSError:
            private = False
        if not private:
            raise DeskhandError(
                "permission",
                f"{self.folder} must be a folder of your own that nobody else can enter",
                "remove it, or set DESKHAND_RUNTIME_DIR to another folder",
            )
        with processes.locked(self.file("lock")):
            yield

    def _closed(self) -> dict[str, Memory]:
        return Place(self.folder, _CLOSED)._load("sessions", dict[str, Memory]) or {}

    def _write(self, ending: str, stored: object) -> None:
        draft = self.file(f"{os.getpid()}.new")
        try:
            draft.write_bytes(msgspec.json.encode(stored))
            _patiently(lambda: draft.replace(self.file(ending)))
        except BaseException:
            draft.unlink(missing_ok=True)
            raise

    def _remove_drafts(self) -> None:
        for path in self.folder.glob(f"{self.name}.*.new"):
            # Another session's name may start with this one's.
            if re.fullmatch(r"[0-9]+\.new", ending := path.name.removeprefix(f"{self.name}.")):
                self.remove(ending)

    def _load(self, ending: str, kind: type[Stored]) -> Stored | None:
        try:
            if not client.is_private(str(self.folder)):
                return None
            return msgspec.json.decode(self.file(ending).read_bytes(), type=kind)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError:
            raise DeskhandError(
                "session_lost", f"{self.file(ending)} is damaged", "deskhand session close --force"
            ) from None


def _patiently(change: Callable[[], object]) -> None:
    """Windows does not replace or remove a file while a reader, or a dying process, has it open."""
    deadline = time.monotonic() + _SHARING_LIMIT
    while True:
        try:
            change()
            return
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
