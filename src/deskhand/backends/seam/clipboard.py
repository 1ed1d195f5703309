"""The clipboard."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from deskhand.model.native import Frame

# The clipboard's format for text, which is always in UTF-8.
TEXT = "text/plain"


class Clipboard(Protocol):
    """Formats are named by their MIME types."""

    async def formats(self) -> list[str]: ...

    async def read(self, format: str) -> bytes | None: ...

    async def write(self, content: Mapping[str, bytes]) -> None:
        """Replace what is there, with content that outlasts this process. It may be empty."""

    def watch(self) -> AbstractAsyncContextManager[asyncio.Event]:
        """Yields an event that is set when anything is copied."""

    def lend(
        self, text: str
    ) -> AbstractAsyncContextManager[Callable[[Frame, float], Awaitable[bool]]]:
        """Offer text for a while, and then put back whatever was there.

        Yields a function that waits, for so many seconds, until a window's app has read the text.
        """
