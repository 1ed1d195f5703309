"""How long a backend waits for an app, and how it tells of changes."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from typing import TypeVar

Wake = Callable[[], None]
Result = TypeVar("Result")

# Seconds that an app may leave a call of the present command unanswered.
STALL_LIMIT: ContextVar[float] = ContextVar("stall_limit", default=5.0)


async def in_time(awaited: Awaitable[Result], seconds: float) -> Result:
    """Python 3.11's `wait_for` drops a cancellation that comes together with the result."""
    async with asyncio.timeout(seconds):
        return await awaited
