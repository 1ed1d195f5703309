"""The clipboard. Whatever is put on it is held by a process of its own: see `clipboard_owner`."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping

from deskhand.backends.linux.clipboard_process import PASSING, start_owner, with_files
from deskhand.backends.linux.wayland import selection
from deskhand.backends.linux.wayland.clipboard_connection import connect
from deskhand.backends.linux.wayland.selection import Selection
from deskhand.backends.seam.clipboard import TEXT
from deskhand.backends.seam.waiting import in_time
from deskhand.model.native import Frame

_OWNER_MODULE = "deskhand.backends.linux.wayland.clipboard_owner"
# Best first.
_TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", TEXT)
# Who reads cannot be seen. A clipboard manager does so at once, and is let to finish first.
_MANAGERS_DONE = 0.06


class WaylandClipboard:
    def __init__(self, kind: str, address: str) -> None:
        self._command = _OWNER_MODULE, kind, address
        self._way = kind, address
        self._selection: Selection | None = None
        self._lock = asyncio.Lock()

    async def formats(self) -> list[str]:
        async with self._connected() as clipboard:
            types = await clipboard.types()
        text = [TEXT] if set(types) & set(_TEXT_TYPES) else []
        return text + [it for it in types if "/" in it and not it.startswith(TEXT)]

    async def read(self, format: str) -> bytes | None:
        async with self._connected() as clipboard:
            types = await clipboard.types()
            wanted = _TEXT_TYPES if format == TEXT else (format,)
            type = next((it for it in wanted if it in types), None)
            content = await selection.read(clipboard, type) if type else None
        return content.decode(errors="replace").encode() if content and format == TEXT else content

    async def write(self, content: Mapping[str, bytes]) -> None:
        offer = with_files(content)
        if TEXT in offer:
            offer |= dict.fromkeys(_TEXT_TYPES, offer[TEXT])
        async with start_owner(self._command, offer, lend=False):
            pass

    @contextlib.asynccontextmanager
    async def watch(self) -> AsyncIterator[asyncio.Event]:
        async with self._connected() as clipboard:
            await clipboard.types()
        copied = asyncio.Event()
        with clipboard.changes.add(copied.set):
            yield copied

    @contextlib.asynccontextmanager
    async def lend(self, text: str) -> AsyncIterator[Callable[[Frame, float], Awaitable[bool]]]:
        offer = dict.fromkeys(_TEXT_TYPES, text.encode()) | PASSING
        async with start_owner(self._command, offer, lend=True) as reports:

            async def is_read(seconds: float) -> bool:
                with contextlib.suppress(TimeoutError):
                    return bool(await in_time(reports.readline(), seconds))
                return False

            for _ in range(2 * len(offer)):
                if not await is_read(_MANAGERS_DONE):
                    break
            yield lambda _, seconds: is_read(seconds)

    @contextlib.asynccontextmanager
    async def _connected(self) -> AsyncIterator[Selection]:
        # Mutter allows one reading at a time.
        async with self._lock:
            if not self._selection or not self._selection.is_open:
                self._selection = await connect(*self._way)
            yield self._selection
