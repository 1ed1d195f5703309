"""The clipboard as a compositor hands it over: a list of types, and a pipe for each reading."""

import asyncio
import os
from collections.abc import Callable, Sequence
from typing import Protocol

from deskhand.backends.listeners import Listeners
from deskhand.backends.seam.waiting import in_time
from deskhand.model.errors import DeskhandError, check_size

_MOST_BYTES = 256 << 20
_SILENCE_LIMIT = 5.0

# Writes the content of a type to a pipe, and closes that.
Serve = Callable[[str, int], "asyncio.Future[None]"]


class Selection(Protocol):
    # Woken when anything is copied.
    changes: Listeners

    @property
    def is_open(self) -> bool: ...

    async def types(self) -> list[str]: ...

    async def pipe(self, type: str) -> int | None: ...

    async def offer(self, types: Sequence[str], serve: Serve, lost: Callable[[], object]) -> None:
        """Take the clipboard. With no types, empty it."""

    async def ended(self) -> object: ...


async def read(selection: Selection, type: str) -> bytes | None:
    if (pipe := await selection.pipe(type)) is None:
        return None
    reader, content = asyncio.StreamReader(1 << 20), bytearray()
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(pipe, "rb", 0)
    )
    try:
        while chunk := await in_time(reader.read(1 << 20), _SILENCE_LIMIT):
            content += chunk
            check_size("the clipboard", len(content), _MOST_BYTES, "bytes")
    except TimeoutError:
        message = "the app that holds the clipboard is not answering"
        raise DeskhandError("app_unresponsive", message, "deskhand clipboard clear") from None
    finally:
        transport.close()
    return bytes(content)
