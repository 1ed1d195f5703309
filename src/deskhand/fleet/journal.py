"""What has become of each row, on disk before the row starts and again when it has ended."""

import hashlib
import json
import sqlite3
import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec

from deskhand.fleet.rows import Row
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

VERSION = 1
FILE = "journal.sqlite"
_START_OVER = "to run every row anew, name another folder with --results"


class Result(msgspec.Struct):
    """`unknown` is a row that began, and whose end nobody saw."""

    row: int
    status: Literal["done", "failed", "unknown", "waiting"]
    # Whether anything reached an app.
    delivered: str = "no"
    code: str | None = None
    message: str | None = None
    seconds: float | None = None
    # What the flow's reading steps printed.
    output: str = ""
    trace: str | None = None


def keys(rows: Sequence[Row]) -> list[str]:
    """A row is known by its values, so that the table may be sorted or added to between runs."""
    seen: Counter[str] = Counter()
    found = []
    for row in rows:
        digest = hashlib.sha256(json.dumps(row.variables, sort_keys=True).encode()).hexdigest()
        seen[digest] += 1
        found.append(f"{digest}-{seen[digest]}")
    return found


def read(folder: Path) -> tuple[dict[str, Any], set[str]]:
    """The job that a journal was begun with, and the keys of the rows that have begun."""
    db, entries = _open(folder / FILE)
    db.close()
    return json.loads(entries.pop("job", "{}")), set(entries)


def _open(path: Path) -> tuple[sqlite3.Connection, dict[str, bytes]]:
    db = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)
    try:
        db.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE;"
            "CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB); COMMIT;"
        )
        return db, dict(db.execute("SELECT key, value FROM entries"))
    except sqlite3.Error as error:
        db.close()
        busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        why = "is in use by another run" if busy else f"cannot be read: {error}"
        hint = "let that run end" if busy else _START_OVER
        raise DeskhandError("usage", f"{quote(str(path))} {why}", hint) from None


class Journal:
    """Holds its file's lock until it is closed, so that two runs cannot share out the same rows."""

    def __init__(self, folder: Path, job: dict[str, object]) -> None:
        """`job` is what must be the same for a run to be the rest of an earlier one."""
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / FILE).touch(mode=0o600)
        except OSError as error:
            message = f"cannot keep the results in {quote(str(folder))}: {error.strerror}"
            raise DeskhandError("permission", message, "name a folder with --results") from None
        self._folder, self._lock = folder, threading.Lock()
        self._db, self._entries = _open(folder / FILE)
        job = {"version": VERSION, **job}
        earlier = json.loads(self._entries.get("job") or json.dumps(job))
        if differs := next((key for key in job if earlier.get(key) != job[key]), None):
            self.close()
            message = f"{quote(str(folder))} has the results of a run that differs in its {differs}"
            raise DeskhandError("usage", message, _START_OVER)
        self._put("job", json.dumps(earlier).encode())

    def get(self, key: str, row: int) -> Result:
        if key not in self._entries:
            return Result(row, "waiting")
        result = msgspec.json.decode(self._entries[key], type=Result)
        result.row = row
        # The folder may have been moved, and a row may have ended before its trace began.
        trace = self._folder / Path(result.trace or "").name
        result.trace = str(trace) if result.trace and trace.is_dir() else None
        return result

    def put(self, key: str, result: Result) -> None:
        self._put(key, msgspec.json.encode(result))

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _put(self, key: str, value: bytes) -> None:
        with self._lock:
            try:
                self._db.execute("INSERT OR REPLACE INTO entries VALUES (?, ?)", (key, value))
            except sqlite3.Error as error:
                raise OSError(f"cannot write the journal: {error}") from None
            self._entries[key] = value
