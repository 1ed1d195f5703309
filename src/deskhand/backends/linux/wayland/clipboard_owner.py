"""Holds what is on the clipboard, for as long as it is there, in a process of its own.

It is sent the content, and reports a line at a time. Content that is only lent gives way to what
was there before as soon as the daemon hangs up, or dies.
"""

import asyncio
import contextlib
import json
import marshal
import os
import socket
import sys
from collections.abc import Callable

from deskhand.backends.linux.wayland import selection
from deskhand.backends.linux.wayland.clipboard_connection import connect
from deskhand.backends.linux.wayland.selection import Selection
from deskhand.model.errors import DeskhandError

# What X11 apps list beside their formats, some of which are orders to the owner.
_NO_CONTENT = {"TARGETS", "MULTIPLE", "TIMESTAMP", "SAVE_TARGETS", "DELETE"}
_LAST_TRANSFER_LIMIT = 30.0


class Holding:
    def __init__(self, content: dict[str, bytes], on_read: Callable[[], object]) -> None:
        self._content, self._on_read = content, on_read
        self.lost = asyncio.Event()
        self.transfers: set[asyncio.Future[None]] = set()

    async def take(self, clipboard: Selection) -> None:
        await clipboard.offer(list(self._content), self._serve, self.lost.set)
        if not self._content:
            self.lost.set()

    def _serve(self, type: str, pipe: int) -> asyncio.Future[None]:
        def write() -> None:
            os.set_blocking(pipe, True)
            with contextlib.suppress(OSError), open(pipe, "wb") as file:
                file.write(self._content.get(type, b""))

        transfer = asyncio.get_running_loop().run_in_executor(None, write)
        self.transfers.add(transfer)
        transfer.add_done_callback(self.transfers.discard)
        transfer.add_done_callback(lambda _: self._on_read())
        return transfer


async def _copy_of(clipboard: Selection) -> dict[str, bytes]:
    types = [it for it in await clipboard.types() if it not in _NO_CONTENT]
    return {it: data for it in types if (data := await selection.read(clipboard, it)) is not None}


async def _keep(kind: str, address: str) -> None:
    daemon = socket.socket(fileno=0)
    with daemon.makefile("rb") as orders:
        content, lend = marshal.load(orders)

    def report(*words: str) -> None:
        with contextlib.suppress(OSError):
            daemon.sendall(json.dumps(words).encode() + b"\n")

    try:
        clipboard = await connect(kind, address)
        before = await _copy_of(clipboard) if lend else {}
        holding = Holding(content, lambda: report("read"))
        await holding.take(clipboard)
    except DeskhandError as error:
        report("failed", error.code, error.message, error.hint)
        return
    report("owned")
    if lend:
        await asyncio.to_thread(_until_hung_up, daemon)
        # What the user has copied in the meantime stays.
        if not holding.lost.is_set():
            holding = Holding(before, lambda: None)
            await holding.take(clipboard)
    daemon.close()
    endings = map(asyncio.ensure_future, (holding.lost.wait(), clipboard.ended()))
    await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
    if holding.transfers:
        await asyncio.wait(holding.transfers, timeout=_LAST_TRANSFER_LIMIT)


def _until_hung_up(daemon: socket.socket) -> None:
    with contextlib.suppress(OSError):
        daemon.recv(1)


if __name__ == "__main__":
    try:
        asyncio.new_event_loop().run_until_complete(_keep(*sys.argv[1:]))
    finally:
        # A reader that never reads would keep its writer's thread, and so this process, alive.
        os._exit(0)
