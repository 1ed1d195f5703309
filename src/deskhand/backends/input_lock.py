"""Only one session at a time uses a desktop's pointer and keyboard."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from deskhand.backends import processes

_POLL = 0.005


class InputLock:
    def __init__(self, lock_file: Path) -> None:
        self._lock_file = lock_file
        self._within = asyncio.Lock()

    @contextlib.asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        async with self._within:
            while True:
                with processes.locked(self._lock_file, wait=False) as is_ours:
                    if is_ours:
                        yield
                        return
                await asyncio.sleep(_POLL)
