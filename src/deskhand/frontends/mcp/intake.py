"""Hands tool calls to the library one by one, since it starts a task for each, in any order."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any

import anyio
from mcp import types
from mcp.shared.message import SessionMessage


class Intake:
    def __init__(self) -> None:
        self._awaited: object = None
        self._arrived = anyio.Event()

    def arrived(self, id: object) -> None:
        """Lets the next message in. The caller must join the link's queue before it suspends."""
        if id == self._awaited:
            self._arrived.set()

    @contextlib.asynccontextmanager
    async def between(self, reading: Any, writing: Any) -> AsyncIterator[tuple[Any, Any]]:
        """Yields the streams for the library to use in place of these."""
        to_library, library_reads = anyio.create_memory_object_stream[SessionMessage | Exception]()
        library_writes, from_library = anyio.create_memory_object_stream[SessionMessage]()

        async def pass_in() -> None:
            async with reading, to_library:
                async for item in reading:
                    message = getattr(item, "message", None)
                    if isinstance(message, types.JSONRPCRequest) and message.method == "tools/call":
                        self._awaited, self._arrived = message.id, anyio.Event()
                        await to_library.send(item)
                        await self._arrived.wait()
                    else:
                        await to_library.send(item)

        async def pass_out() -> None:
            async with writing, from_library:
                async for item in from_library:
                    # A call that the library refuses never arrives.
                    if isinstance(item.message, types.JSONRPCError):
                        self.arrived(item.message.id)
                    await writing.send(item)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(pass_in)
            tasks.start_soon(pass_out)
            yield library_reads, library_writes
