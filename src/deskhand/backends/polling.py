"""Waiting for something that sends no word when it happens."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable


async def until(
    holds: Callable[[], bool | Awaitable[bool]], seconds: float, interval: float = 0.02
) -> bool:
    """Whether a check holds now, or comes to in time. It is made at least once."""
    deadline = time.monotonic() + seconds
    while not (await held if inspect.isawaitable(held := holds()) else held):
        if time.monotonic() >= deadline:
            return False
        await asyncio.sleep(interval)
    return True


def block_until(holds: Callable[[], bool], seconds: float, pause: Callable[[], object]) -> bool:
    """The same for a thread with no event loop. `pause` is called between two checks."""
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() >= deadline:
            return False
        pause()
    return True
