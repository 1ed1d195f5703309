"""The daemon's end of the helper process that talks to one running LibreOffice."""

import asyncio
import contextlib
from pathlib import Path
from typing import Any

import msgspec
import psutil

from deskhand.backends.office import bindings
from deskhand.backends.seam.waiting import STALL_LIMIT, in_time
from deskhand.model.errors import Delivered, DeskhandError

# The helper's own Python must find this package, and none of the daemon's others before its own.
_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from deskhand.backends.office.helper.serving import serve; serve()"
)
_PACKAGE_ROOT = Path(__file__).parents[3]
_LONGEST_LINE = 512 << 20
_END_OF_REPLY = b"}\n"


def start_of(pid: int) -> tuple[Path, dict[str, object]] | None:
    """The Python for a process's bindings, and how to start its program with the same profile."""
    try:
        app = psutil.Process(pid)
        program = Path(app.exe())
        if program.name != "soffice.bin" or not (python := bindings.python_for(program.parent)):
            return None
        profile = [it for it in app.cmdline() if it.startswith("-env:")]
        return python, {"argv": [str(program), *profile], "env": app.environ(), "cwd": app.cwd()}
    except psutil.Error:
        return None


class Link:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process, self._lock = process, asyncio.Lock()
        self._is_ended = False

    @classmethod
    async def open(cls, pid: int) -> "Link | None":
        """None if the process is not a LibreOffice that this user can reach."""
        if not (start := start_of(pid)):
            return None
        python, how = start
        link = cls(
            await asyncio.create_subprocess_exec(
                *(python, "-s", "-B", "-c", _START, _PACKAGE_ROOT),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                cwd="/",
                env={"LC_ALL": "C.UTF-8", "PATH": "/usr/bin:/bin"},
                limit=_LONGEST_LINE,
            )
        )
        if await link.ask("connect", **how):
            return link
        link.end()
        return None

    @property
    def is_open(self) -> bool:
        return not self._is_ended and self._process.returncode is None

    async def ask(self, operation: str, /, **arguments: Any) -> Any:
        return await self._exchange(operation, arguments, "no")

    async def do(self, operation: str, /, **arguments: Any) -> Any:
        """A call that changes the document. The helper refuses one before it changes anything."""
        return await self._exchange(operation, arguments, "unknown")

    def end(self) -> None:
        """The helper first finishes what it has begun, so that no document stays locked."""
        assert self._process.stdin
        self._is_ended = True
        self._process.stdin.close()

    async def close(self) -> None:
        async with self._lock:
            self.end()
        with contextlib.suppress(TimeoutError):
            await in_time(self._process.wait(), STALL_LIMIT.get())

    async def _exchange(self, operation: str, arguments: object, if_silent: Delivered) -> Any:
        assert self._process.stdin and self._process.stdout
        async with self._lock:
            if not self.is_open:
                raise _unresponsive("no")
            line = b""
            try:
                self._process.stdin.write(msgspec.json.encode([operation, arguments]) + b"\n")
                # An empty line says that a long job is getting on.
                while (line := await _next_line(self._process.stdout)) == b"\n":
                    pass
            finally:
                if not line.endswith(_END_OF_REPLY):
                    self.end()
        if not line.endswith(_END_OF_REPLY):
            raise _unresponsive(if_silent)
        reply = msgspec.json.decode(line)
        if "code" in reply:
            delivered = "no" if reply["refused"] else if_silent
            raise DeskhandError(reply["code"], reply["message"], reply["hint"], delivered=delivered)
        return reply["value"]


async def _next_line(lines: asyncio.StreamReader) -> bytes:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(STALL_LIMIT.get()):
            return await lines.readline()
    return b""


def _unresponsive(delivered: Delivered) -> DeskhandError:
    message = "LibreOffice is not answering"
    return DeskhandError("app_unresponsive", message, "deskhand wait --stable", delivered=delivered)
