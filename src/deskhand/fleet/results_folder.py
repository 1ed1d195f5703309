"""Finds the folder that has a job's results. A job is a flow and a table, however they are named.

A folder's `job.json` says whose it is. One that has a journal but no such file is from a release
that put it in the working folder, and told jobs apart by their files' names alone.
"""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from deskhand.engine.session import files
from deskhand.engine.session.options import Caller
from deskhand.fleet import journal
from deskhand.fleet.summary import RESULTS
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

_OWNER = "job.json"


class _File(msgspec.Struct):
    path: str
    # From the results folder, which holds when the two are moved together.
    relative: str
    # Its inode, size and time, which hold when it alone is moved or renamed.
    stamp: tuple[int, int, int]

    @classmethod
    def of(cls, path: Path, folder: Path) -> "_File":
        path, status = path.resolve(), path.stat()
        on_one_drive = path.anchor == folder.anchor
        relative = os.path.relpath(path, folder) if on_one_drive else str(path)
        return cls(str(path), relative, (status.st_ino, status.st_size, status.st_mtime_ns))

    def is_at(self, path: Path, folder: Path) -> bool | None:
        """None if the file is gone, and `path` may be what it has become."""
        now = _File.of(path, folder)
        places = (Path(os.path.normpath(folder / self.relative)), Path(self.path))
        found = [it for it in places if it.exists()]
        if found and found[0].samefile(path):
            return True
        if any(it.samefile(path) for it in found):
            return None
        if not found and now.stamp == self.stamp:
            return True
        return None if not found and Path(now.path).name == Path(self.path).name else False


class _Owner(msgspec.Struct):
    flow: _File
    table: _File
    sheet: str | None
    folder: str


@dataclass
class Job:
    # As the user spelled them, but absolute.
    flow: Path
    table: Path
    sheet: str | None
    sheets: list[str]
    columns: list[str]
    keys: set[str]
    # The keys that the rows of another table would have.
    keys_of: Callable[[Path], set[str]]

    @property
    def flow_names(self) -> set[str]:
        return {self.flow.name, self.flow.resolve().name}

    def default_folder(self) -> Path:
        """Beside the table, under the first name that is free."""
        table = self.table.resolve()
        stem = f"{self.flow.resolve().stem}-{table.stem}"
        numbers = itertools.chain([""], (f"-{it}" for it in itertools.count(2)))
        paths = (table.with_name(f"{stem}{number}.results") for number in numbers)
        return next(it for it in paths if not _is_taken(it))


def find(job: Job, cwd: Path) -> Path:
    """The folder of the job's earlier runs, or else a new one."""
    nearby = list(dict.fromkeys(it.resolve() for it in _nearby(job, cwd) if it.is_dir()))
    owned = {it: owner for it in nearby if (owner := _owner(it))}
    verdicts = {it: _is_own(job, it, owner) for it, owner in owned.items()}
    if own := next((it for it in owned if verdicts[it]), None):
        first = Path(owned[own].folder)
        if (first / journal.FILE).exists() and not first.samefile(own):
            hint = f"remove it to run every row anew, or go on with --results {quote(str(own))}"
            message = f"{quote(str(own))} may be a copy of the results in {quote(str(first))}"
            raise DeskhandError("usage", message, hint)
        return own
    if unsure := next((it for it in owned if verdicts[it] is None), None):
        raise _unsure(job, unsure, f"has the results of {_described(owned[unsure])}")
    names = _old_names(job)
    old = [it for it in nearby if it not in owned and it.name in names and _may_be_own(job, it)]
    if not old:
        return job.default_folder()
    if len(old) > 1 or not _is_surely_own(job, old[0]):
        raise _unsure(job, old[0], "does not say which flow and table it is for")
    return old[0]


def check(job: Job, folder: Path) -> None:
    """Refuse a folder that is another job's."""
    folder, why = folder.resolve(), None
    hint = "name another folder with --results"
    if owner := _owner(folder):
        # To name the folder settles a doubt about the flow or the sheet, but not about the table.
        if _is_own(job, folder, owner) is False or not owner.table.is_at(job.table, folder):
            why = f"has the results of {_described(owner)}"
            hint += f"; if that is this job, remove {_OWNER} from this one"
    elif (folder / journal.FILE).exists():
        earlier, begun = journal.read(folder)
        if earlier.get("flow", job.flow.name) not in job.flow_names:
            why = f"has the results of the flow {quote(earlier['flow'])}"
        elif not begun <= job.keys:
            rivals = (it for it in _namesakes(job.table, folder) if begun <= job.keys_of(it))
            if rival := next(rivals, None):
                why = f"has the results of {quote(str(rival))}"
    elif (folder / RESULTS).exists():
        why = f"has a {RESULTS} that no run wrote"
    if why:
        raise DeskhandError("usage", f"{quote(str(folder))} {why}", hint)


def claim(job: Job, folder: Path, *, is_default: bool) -> None:
    """Call with the folder's journal locked."""
    folder = folder.resolve()
    earlier = _owner(folder)
    if earlier:
        # Another job may have taken it since it was checked.
        check(job, folder)
    owner = _Owner(_File.of(job.flow, folder), _File.of(job.table, folder), job.sheet, str(folder))
    files.save(Caller(str(folder)), _OWNER, msgspec.json.encode(owner), ".new")
    beside = job.table.resolve().parent
    if folder.parent != beside and not earlier and (is_default or folder.name in _old_names(job)):
        # So that it is found from any working folder. Where the table is, we may only read.
        with contextlib.suppress(OSError, ValueError):
            job.default_folder().symlink_to(os.path.relpath(folder, beside), True)


def _is_taken(folder: Path) -> bool:
    if not folder.is_dir():
        return os.path.lexists(folder)
    return any((folder / name).exists() for name in (journal.FILE, RESULTS))


def _nearby(job: Job, cwd: Path) -> Iterator[Path]:
    table = job.table.resolve()
    yield from sorted(it for it in table.parent.glob("*.results") if _is_readable(it, job))
    starts = (cwd, job.table.parent, table.parent, job.flow.parent)
    for start in starts:
        for folder, name in itertools.product((start, *start.parents), _old_names(job)):
            if _is_readable(folder / name, job) and os.path.exists(folder / name / journal.FILE):
                yield folder / name


def _is_readable(folder: Path, job: Job) -> bool:
    if os.access(folder, os.R_OK | os.X_OK) or not os.path.isdir(folder):
        return True
    if folder.name in _old_names(job) and folder.parent == job.table.resolve().parent:
        raise _unsure(job, folder, "is another user's")
    return False


def _old_names(job: Job) -> list[str]:
    flows, tables = ({it.stem, it.resolve().stem} for it in (job.flow, job.table))
    return sorted(f"{flow}-{table}.results" for flow in flows for table in tables)


def _owner(folder: Path) -> _Owner | None:
    try:
        return msgspec.json.decode((folder / _OWNER).read_bytes(), type=_Owner)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except msgspec.DecodeError:
        message = f"{quote(str(folder / _OWNER))} is damaged"
        raise DeskhandError("usage", message, "remove that file, and run this again") from None


def _is_own(job: Job, folder: Path, owner: _Owner) -> bool | None:
    # A sheet that is gone may have been renamed.
    sheet = owner.sheet == job.sheet or (False if owner.sheet in job.sheets else None)
    parts = [owner.flow.is_at(job.flow, folder), owner.table.is_at(job.table, folder), sheet]
    return False if False in parts else None if None in parts else True


def _may_be_own(job: Job, folder: Path) -> bool:
    """Whether a row would be repeated, if the folder were this job's and were passed over."""
    earlier, begun = journal.read(folder)
    if earlier.get("flow") not in job.flow_names:
        return False
    return earlier["columns"] != job.columns or not begun or bool(begun & job.keys)


def _is_surely_own(job: Job, folder: Path) -> bool:
    if any(it.suffix == job.flow.suffix for it in _namesakes(job.flow, folder)):
        return False
    begun = journal.read(folder)[1]
    rivals = [job.keys_of(it) for it in _namesakes(job.table, folder)]
    if begun <= job.keys:
        return not any(begun <= keys for keys in rivals)
    # Rows have been changed or removed since, or they are another table's.
    return job.table.resolve().parent == folder.parent and not any(begun & it for it in rivals)


def _namesakes(path: Path, folder: Path) -> Iterator[Path]:
    """The other files nearby that would have given the folder its name."""
    above = path.resolve().parent.parent
    near = [(folder.parent, "*"), (folder.parent, "*/*"), (folder.parent, "*/*/*")]
    if path.resolve().parent != folder.parent:
        near.append((above, "*/*"))
    for start, pattern in near:
        for it in start.glob(pattern):
            if it.stem == path.stem and os.path.isfile(it) and not it.samefile(path):
                yield it


def _described(owner: _Owner) -> str:
    sheet = f", sheet {quote(owner.sheet)}" if owner.sheet else ""
    return f"{quote(owner.flow.path)} with {quote(owner.table.path)}{sheet}"


def _unsure(job: Job, folder: Path, why: str) -> DeskhandError:
    return DeskhandError(
        "usage",
        f"{quote(str(folder))} {why}, and may be this job's; nothing was run",
        f"--results {quote(str(folder))} goes on with it, and"
        f" --results {quote(str(job.default_folder()))} runs every row anew",
    )
