"""Traces"""

import time
from pathlib import Path
from secrets import token_hex
from typing import Annotated, Literal

import platformdirs
from msgspec import Struct, structs

from deskhand.commands.core.declare import Arg, command
from deskhand.commands.core.recording import tracefile
from deskhand.daemon.commands import Local
from deskhand.engine.session import files
from deskhand.engine.session.call import Call
from deskhand.engine.session.state import Tracing
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import escape, quote
from deskhand.model.secrets import PREFIX

Source = Annotated[
    str | None,
    Arg("a trace's folder (default: the session's latest)", metavar="FOLDER", flags=("--from",)),
]


class Recording(Struct):
    folder: str
    recording: bool
    steps: int
    # Where steps are missing.
    notes: list[str] = []


class Written(Struct):
    path: str
    steps: int
    # The NAME of each variable DESKHAND_SECRET_NAME that a flow needs.
    secrets: list[str] = []
    notes: list[str] = []


def _count(steps: int) -> str:
    return f"{steps} step{'s' * (steps != 1)}"


def _written_text(it: Written) -> list[str]:
    needs = [f"it needs {PREFIX}{escape(name)}" for name in it.secrets]
    return [f"{escape(it.path)}: {_count(it.steps)}", *(f"note: {x}" for x in needs + it.notes)]


@command(
    name="trace start",
    example="trace start --screenshots",
    text=lambda it: [f"recording into {escape(it.folder)}"],
)
async def start(
    call: Call,
    folder: Annotated[str | None, Arg("a new folder (default: one in your data folder)")] = None,
    *,
    screenshots: Annotated[bool, Arg("with pictures of each step")] = False,
    failure_screenshots: Annotated[bool, Arg("with a picture of each step that fails")] = False,
) -> Recording:
    """Record this session's commands, with their outcomes and times.

    Secrets, and typed text that the app was not seen to show, are left out.
    """
    session = call.session
    if session.trace and session.trace.on:
        message = f"this session is already recording, into {quote(session.trace.folder)}"
        raise DeskhandError("usage", message, "deskhand trace stop")
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{token_hex(2)}"
    usual = platformdirs.user_data_path("deskhand") / "traces" / name
    path = files.resolve(call.caller, folder) if folder else usual
    tracefile.create(path, session.name)
    pictures: Literal["none", "failures", "all"] = "failures" if failure_screenshots else "none"
    session.trace, session.recorder = Tracing(str(path), "all" if screenshots else pictures), None
    return Recording(str(path), True, 0)


@command(
    name="trace stop",
    exempt=True,
    example="trace stop",
    text=lambda it: [
        f"recorded {_count(it.steps)} in {escape(it.folder)}",
        *(f"note: {note}" for note in it.notes),
    ],
)
async def stop(call: Call) -> Recording:
    """Stop recording."""
    session = call.session
    if not (trace := session.trace) or not trace.on:
        raise DeskhandError("usage", "this session is not recording", "deskhand trace start")
    if session.recorder:
        session.recorder.mark_missing()
    session.trace, session.recorder = structs.replace(trace, on=False), None
    if trace.lost:
        message = f"stopped, but {_count(trace.lost)} could not be written to {quote(trace.folder)}"
        raise DeskhandError("permission", message, "check that it exists, and the disk has room")
    written = tracefile.read(Path(trace.folder))
    return Recording(trace.folder, False, len(written.steps), [*map(str, written.holes)])


@command(name="trace report", local=True, example="trace report out.html", text=_written_text)
async def report(
    local: Local,
    path: Annotated[str, Arg("the page to write", metavar="OUT.html")],
    *,
    source: Source = None,
) -> Written:
    """Write a trace as one web page, with its timeline, pictures, diffs and errors."""
    from deskhand.traces.report import page

    trace = tracefile.read(folder := _folder(local, source))
    saved = _save(local, path, page(trace, folder), ".html", ".htm")
    return Written(saved, len(trace.steps), notes=[*map(str, trace.holes)])


@command(name="trace export", local=True, example="trace export flow.yaml", text=_written_text)
async def export(
    local: Local,
    path: Annotated[str, Arg("the flow to write", metavar="OUT.yaml")],
    *,
    source: Source = None,
    mark_holes: Annotated[
        bool, Arg("where a step was lost, write one that stops the flow")
    ] = False,
) -> Written:
    """Write a trace as a flow for `run`, with selectors in place of refs."""
    from deskhand.traces import exporting

    trace = tracefile.read(_folder(local, source))
    text, steps, secrets, notes = exporting.export(trace, mark_holes=mark_holes)
    return Written(_save(local, path, text, ".yaml", ".yml"), steps, secrets, notes)


def _folder(local: Local, source: str | None) -> Path:
    if source is not None:
        found = files.existing(local.caller, source)
        return found.parent if found.is_file() else found
    if trace := local.place().memory().trace:
        return Path(trace.folder)
    hint = "deskhand trace start, or name one with --from FOLDER"
    raise DeskhandError("not_found", "this session has no trace", hint, candidates=[])


def _save(local: Local, path: str, text: str, *endings: str) -> str:
    if not path.lower().endswith(endings):
        message = f"the path must end in {' or '.join(endings)}"
        raise DeskhandError("usage", message, "a trace's own folder goes after --from")
    return str(files.save(local.caller, path, text.encode(), endings[0]))
