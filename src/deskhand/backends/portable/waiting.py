"""Waiting for the system to carry out a request, which it refuses only by doing nothing."""

import asyncio
import time
from collections.abc import Callable

_REFUSAL = 1.5
_POLL = 0.02


async def soon(holds: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + _REFUSAL
    while not (held := holds()) and time.monotonic() < deadline:
        await asyncio.sleep(_POLL)
    return held
