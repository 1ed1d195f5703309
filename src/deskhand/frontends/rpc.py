"""JSON-RPC 2.0 on the standard streams, a message a line. The link keeps requests in order."""

import asyncio
import contextlib
import json
import math
import select
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from deskhand import client
from deskhand.commands.core import argv, binding
from deskhand.daemon.link import Link
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import escape_json

_NOT_JSON, _NOT_A_REQUEST, _NO_METHOD, _BAD_PARAMS = -32700, -32600, -32601, -32602
_FAILED, _CANCELLED = -32000, -32800
_CANCEL = "$/cancelRequest"
_END = object()

Response = dict[str, Any]


class Server:
    def __init__(self, link: Link) -> None:
        self._link = link
        # The requests that have been read and not yet answered, with their ids.
        self._open: dict[asyncio.Task[None], object] = {}
        self._ended = asyncio.Event()
        self._is_alone = False

    async def run(self) -> None:
        """Until the input ends, and all of it has been answered."""
        loop = asyncio.get_running_loop()

        def take(message: Any) -> None:
            loop.call_soon_threadsafe(self._take, message)

        give_up = partial(loop.call_soon_threadsafe, self._give_up)
        threading.Thread(target=_read, args=(take,), daemon=True).start()
        threading.Thread(target=_await_hang_up, args=(give_up,), daemon=True).start()
        await self._ended.wait()
        if self._open:
            await asyncio.wait(self._open)

    def _give_up(self) -> None:
        """Nothing may go on acting for a client that has gone."""
        self._is_alone = True
        self._ended.set()
        for task in self._open:
            task.cancel()

    def _take(self, message: Any) -> None:
        if message is _END or self._is_alone:
            self._ended.set()
        elif _is_request(message) and message["method"] == _CANCEL and "id" not in message:
            params = message.get("params")
            wanted = params.get("id", _END) if isinstance(params, dict) else _END
            for task, id in self._open.items():
                if _is_id(wanted) and id == wanted:
                    # A task that is cancelled before its first step could not answer.
                    task.get_loop().call_soon(task.cancel)
        else:
            is_batch = isinstance(message, list) and bool(message)
            messages = message if is_batch else [message]
            line = _Line(len(messages), is_batch)
            for at, one in enumerate(messages):
                task = asyncio.create_task(self._respond(one, partial(line.give, at)))
                self._open[task] = one.get("id", _END) if _is_request(one) else _END
                task.add_done_callback(self._open.pop)

    async def _respond(self, message: Any, give: Callable[[Response | None], None]) -> None:
        id = message.get("id", _END) if _is_request(message) else None
        try:
            # A refusal takes its turn too, so that only a wait is answered out of order.
            async with self._link.order.turn():
                response = await self._carry_out(id, message)
        except asyncio.CancelledError:
            response = _cancelled(id, sent=False)
        give(None if id is _END else response)

    async def _carry_out(self, id: object, message: Any) -> Response:
        if isinstance(message, DeskhandError):
            return _error(None, _NOT_JSON, message.data())
        if not _is_request(message):
            id = message.get("id") if isinstance(message, dict) else None
            why = 'a request has "jsonrpc": "2.0", a method, and params that are an object or list'
            return _error(id if _is_id(id) else None, _NOT_A_REQUEST, _misuse(why).data())
        code, params = _NO_METHOD, message.get("params") or {}
        try:
            command = binding.command_named(message["method"])
            code = _BAD_PARAMS
            if isinstance(params, list):
                if (words := argv.as_words(params)) is None:
                    raise _misuse("params in a list are the words of a command line")
                params = argv.arguments(command, words)
        except DeskhandError as error:
            return _error(id, code, error.data())
        try:
            ok, envelope, _ = await self._link.acall(command.name, params)
        except asyncio.CancelledError:
            return _cancelled(id, sent=command.effect != "reads")
        if ok:
            return {"jsonrpc": "2.0", "id": id, "result": envelope["data"]}
        failure = envelope["error"]
        return _error(id, _BAD_PARAMS if failure["code"] == "usage" else _FAILED, failure)


class _Line:
    """The answer to one line, which is written when each of its requests has ended."""

    def __init__(self, size: int, is_batch: bool) -> None:
        self._size, self._is_batch = size, is_batch
        self._given: dict[int, Response | None] = {}

    def give(self, at: int, response: Response | None) -> None:
        self._given[at] = response
        if len(self._given) < self._size:
            return
        if responses := [it for at in range(self._size) if (it := self._given[at])]:
            answer = responses if self._is_batch else responses[0]
            text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
            client.finish(0, escape_json(text).encode() + b"\n", b"")


def _read(deliver: Callable[[Any], object]) -> None:
    # A stream of its own, since the interpreter cannot exit while a thread holds sys.stdin's lock.
    with open(sys.stdin.fileno(), "rb", closefd=False) as stream:
        while line := stream.readline(client.MOST_INPUT):
            if len(line) == client.MOST_INPUT and not line.endswith(b"\n"):
                while line and not line.endswith(b"\n"):
                    line = stream.readline(client.MOST_INPUT)
                why = f"the line is longer than {client.MOST_INPUT:,} bytes"
                deliver(DeskhandError("too_large", why, "send less at a time"))
            elif line.strip():
                deliver(_parsed(line))
    deliver(_END)


def _await_hang_up(then: Callable[[], object]) -> None:
    if sys.platform == "win32":
        # A pipe cannot be watched there, so only the end of the input tells.
        return
    watch = select.poll()
    watch.register(sys.stdout, 0)
    watch.poll()
    # The server may have ended first.
    with contextlib.suppress(RuntimeError):
        then()


def _parsed(line: bytes) -> Any:
    def refuse(word: str) -> NoReturn:
        raise ValueError(f"{word} is not a number")

    try:
        return json.loads(line.decode("utf-8-sig"), parse_constant=refuse)
    except (ValueError, RecursionError) as error:
        return _misuse(f"the line is not JSON: {error}")


def _is_id(id: object) -> bool:
    return id is None or type(id) in (str, int) or (isinstance(id, float) and math.isfinite(id))


def _is_request(message: Any) -> bool:
    return (
        isinstance(message, dict)
        and message.get("jsonrpc") == "2.0"
        and isinstance(message.get("method"), str)
        and isinstance(message.get("params"), dict | list | None)
        and _is_id(message.get("id"))
    )


def _misuse(why: str) -> DeskhandError:
    return DeskhandError("usage", why, "deskhand serve --help")


def _cancelled(id: object, *, sent: bool) -> Response:
    error = DeskhandError(
        "timeout", "it was cancelled", "deskhand diff", delivered="unknown" if sent else "no"
    )
    return _error(id, _CANCELLED, error.data())


def _error(id: object, code: int, data: dict[str, Any]) -> Response:
    error = {"code": code, "message": data["message"], "data": data}
    return {"jsonrpc": "2.0", "id": id, "error": error}
