"""JSON-RPC 2.0 on the standard streams, a message a line. Requests are carried out in order."""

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
        self._queue: asyncio.Queue[Any] = asyncio.Queue()
        # The requests that have been read and not yet answered, and whether each is still wanted.
        self._wanted: dict[object, bool] = {}
        self._running: dict[object, asyncio.Task[Any]] = {}
        self._is_alone = False

    async def run(self) -> None:
        """Until the input ends, and all of it has been answered."""
        loop = asyncio.get_running_loop()

        def take(message: Any) -> None:
            loop.call_soon_threadsafe(self._take, message)

        give_up = partial(loop.call_soon_threadsafe, self._give_up)
        threading.Thread(target=_read, args=(take,), daemon=True).start()
        threading.Thread(target=_await_hang_up, args=(give_up,), daemon=True).start()
        while (message := await self._queue.get()) is not _END and not self._is_alone:
            response: object
            if isinstance(message, DeskhandError):
                response = _error(None, _NOT_JSON, message.data())
            elif isinstance(message, list) and message:
                response = [it for one in message if (it := await self._respond(one))]
            else:
                response = await self._respond(message)
            if response:
                text = json.dumps(response, ensure_ascii=False, separators=(",", ":"))
                client.finish(0, escape_json(text).encode() + b"\n", b"")

    def _give_up(self) -> None:
        """Nothing may go on acting for a client that has gone."""
        self._is_alone = True
        self._queue.put_nowait(_END)
        for task in self._running.values():
            task.cancel()

    def _take(self, message: Any) -> None:
        if _is_request(message) and message["method"] == _CANCEL and "id" not in message:
            params = message.get("params")
            id = params.get("id") if isinstance(params, dict) else None
            if _is_id(id) and id in self._wanted:
                self._wanted[id] = False
                if task := self._running.get(id):
                    task.cancel()
            return
        for one in message if isinstance(message, list) else [message]:
            if _is_request(one) and "id" in one:
                self._wanted[one["id"]] = True
        self._queue.put_nowait(message)

    async def _respond(self, message: Any) -> Response | None:
        if not _is_request(message):
            id = message.get("id") if isinstance(message, dict) else None
            why = 'a request has "jsonrpc": "2.0", a method, and params that are an object or list'
            return _error(id if _is_id(id) else None, _NOT_A_REQUEST, _misuse(why).data())
        id = message.get("id", _END)
        try:
            response = await self._carry_out(id, message["method"], message.get("params") or {})
        finally:
            self._wanted.pop(id, None)
            self._running.pop(id, None)
        return None if id is _END else response

    async def _carry_out(self, id: object, method: str, params: Any) -> Response:
        code = _NO_METHOD
        try:
            command = binding.command_named(method)
            code = _BAD_PARAMS
            if isinstance(params, list):
                if (words := argv.as_words(params)) is None:
                    raise _misuse("params in a list are the words of a command line")
                params = argv.arguments(command, words)
        except DeskhandError as error:
            return _error(id, code, error.data())
        if self._is_alone or not self._wanted.get(id, True):
            return _cancelled(id, sent=False)
        task = self._running[id] = asyncio.create_task(self._link.acall(command.name, params))
        await asyncio.wait([task])
        if task.cancelled():
            return _cancelled(id, sent=command.effect != "reads")
        ok, envelope, _ = task.result()
        if ok:
            return {"jsonrpc": "2.0", "id": id, "result": envelope["data"]}
        failure = envelope["error"]
        return _error(id, _BAD_PARAMS if failure["code"] == "usage" else _FAILED, failure)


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
