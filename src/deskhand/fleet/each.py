"""Runs a flow once for each row of a table, and can go on where it was stopped."""

import contextlib
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Future, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from deskhand.engine.session import files
from deskhand.engine.session.options import Caller
from deskhand.fleet import job, journal, rows, summary
from deskhand.fleet.journal import Journal, Result
from deskhand.fleet.summary import RESULTS
from deskhand.fleet.workers import Workers
from deskhand.flows.parsing import Flow
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import escape, quote
from deskhand.model.secrets import PREFIX

_COLUMNS = ("row", "status", "delivered", "code", "message", "seconds", "output", "trace")


@dataclass
class Plan:
    """A flow and a table, of which every row has been checked."""

    flow: Flow
    table: rows.Table
    fixed: dict[str, str]
    secrets: dict[str, str]

    @classmethod
    def of(cls, flow: Flow, path: str, fixed: Mapping[str, str], caller: Caller) -> "Plan":
        fixed = {name.lower(): it for name, it in fixed.items()}
        free = [name for name in flow.variables if name not in fixed]
        needed = [name for name in free if flow.variables[name] is None]
        table = rows.parse(files.text(caller, path, rows.LARGEST), path, free, needed)
        names = set()
        for row in table.rows:
            try:
                steps = flow.prepare(fixed | row.variables, caller.env)
            except DeskhandError as error:
                message = f"{escape(path)}, row {row.number}: {error.message}; nothing was run"
                raise DeskhandError(error.code, message, error.hint, row=row.number) from None
            names |= {it.given["secret"] for it in steps if "secret" in it.given}
        wanted = {PREFIX + form for name in names for form in (name, name.upper())}
        return cls(flow, table, fixed, {key: caller.env[key] for key in wanted & caller.env.keys()})

    @property
    def notes(self) -> list[str]:
        unused = ", ".join(map(quote, self.table.unused))
        return [f"note: the flow takes nothing from the columns {unused}"] if unused else []

    def listed(self) -> tuple[list[dict[str, Any]], list[str]]:
        """For a dry run: as data, and as text."""
        table = self.table.rows
        lines = [
            f"row {it.number}: " + " ".join(f"{k}={quote(v)}" for k, v in it.variables.items())
            for it in table
        ]
        data = [{"row": it.number, "variables": it.variables} for it in table]
        return data, [*lines, *self.notes, f"rows: {len(table)} checked; nothing was run"]


def run(
    plan: Plan,
    folder: Path,
    parallel: int,
    ray: str | None,
    options: Mapping[str, Any],
    again: Collection[int],
    show_progress: bool,
) -> tuple[list[dict[str, Any]], list[str]]:
    """The results as data, and as text. Raises unless every row is done."""
    table = plan.table
    if strangers := set(again) - {row.number for row in table.rows}:
        message = f"--again {min(strangers)}: the table has no such row of data"
        raise DeskhandError("usage", message, f"see the first column of {RESULTS}")
    fixed = journal.keys([rows.Row(0, [], plan.fixed)])[0]
    same = {"flow": Path(plan.flow.path).name, "columns": sorted(table.rows[0].variables)}
    keyed = list(zip(journal.keys(table.rows), table.rows, strict=True))
    with contextlib.closing(Journal(folder, {**same, "--var values": fixed})) as book:

        def save() -> list[Result]:
            results = [book.get(key, row.number) for key, row in keyed]
            _write_results(folder, table, results)
            return results

        due = [
            (key, row)
            for key, row in keyed
            if row.number in again or _is_safe_to_run(book.get(key, row.number))
        ]
        pool, futures = Workers(parallel, ray if due else None), {}
        try:
            for key, row in due:
                variables = plan.fixed | row.variables
                work = partial(job.run, plan.flow, row.number, variables, options, plan.secrets)
                begun = Result(
                    row.number, "unknown", "unknown", "session_lost", "the run was ended"
                )
                futures[pool.submit(work, partial(book.put, key, begun))] = key, row.number
            with _progress(len(keyed), len(due), show_progress) as advance, _stops(futures, save):
                for future in as_completed(futures):
                    if not future.cancelled():
                        key, number = futures[future]
                        book.put(key, result := _result(future, number, folder))
                        advance(result)
        finally:
            pool.close(cancel=True)
            results = save()
    started = sum(not it.cancelled() for it in futures)
    return msgspec.to_builtins(results), [*plan.notes, *summary.lines(results, started, folder)]


def _is_safe_to_run(result: Result) -> bool:
    return result.status != "done" and result.delivered == "no"


def _result(future: Future[job.Ended], row: int, folder: Path) -> Result:
    try:
        result, trace = future.result()
    except DeskhandError as error:
        return Result(row, "unknown", "unknown", error.code, error.message)
    except Exception as error:
        return Result(row, "unknown", "unknown", "internal", type(error).__name__)
    if trace:
        result.trace = tempfile.mkdtemp(prefix=f"row-{row}-", dir=folder)
        for name, data in trace.items():
            files.save(Caller(result.trace), Path(name).name, data, ".new")
    return result


def _write_results(folder: Path, table: rows.Table, results: list[Result]) -> None:
    def cells(result: Result) -> list[object]:
        return ["" if (it := getattr(result, name)) is None else it for name in _COLUMNS]

    lines = [[*cells(it), *row.cells] for it, row in zip(results, table.rows, strict=True)]
    data = rows.written([[*_COLUMNS, *table.header], *lines], table.delimiter)
    files.save(Caller(str(folder)), RESULTS, data, ".new")


@contextlib.contextmanager
def _stops(futures: Collection[Future[Any]], save: Callable[[], object]) -> Iterator[None]:
    """The first Ctrl-C lets the rows under way end, so that none is left in doubt."""

    def at_once(*_: object) -> None:
        save()
        os._exit(130)

    def gently(*_: object) -> None:
        signal.signal(signal.SIGINT, at_once)
        for future in futures:
            future.cancel()
        print("ending after the rows under way; Ctrl-C again ends them too", file=sys.stderr)

    earlier = signal.signal(signal.SIGINT, gently)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)


@contextlib.contextmanager
def _progress(total: int, due: int, shown: bool) -> Iterator[Callable[[Result], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), disable=not shown, transient=True) as bar:
        task, failed = bar.add_task("rows", total=total, completed=total - due), 0

        def advance(result: Result) -> None:
            nonlocal failed
            failed += result.status != "done"
            bar.update(task, advance=1, description=f"rows ({failed} failed)" if failed else "rows")

        yield advance
