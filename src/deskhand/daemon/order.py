"""The order of one program's calls: each runs when those sent before it are done.

A wait is the exception. Once it has looked and not found, it lets the later calls by, since one of
them may be what it waits for.
"""

import asyncio
import contextlib
import functools
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from contextvars import ContextVar
from typing import Any

from deskhand.commands.core import binding
from deskhand.model.durations import parse_duration
from deskhand.model.errors import DeskhandError

_WAITS = ("wait", "expect")
_HELD: ContextVar[tuple["Order", Callable[[], None]] | None] = ContextVar("held", default=None)


class Order:
    def __init__(self) -> None:
        # asyncio's lock is fair, and forgets a task that is cancelled while it waits.
        self._locks: defaultdict[asyncio.AbstractEventLoop, asyncio.Lock] = defaultdict(
            asyncio.Lock
        )

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[Callable[[], None]]:
        """Joins the queue before it first suspends, and yields what lets the later calls by.

        The calls that are made inside a turn share it.
        """
        if (held := _HELD.get()) and held[0] is self:
            yield held[1]
            return
        lock = self._locks[asyncio.get_running_loop()]
        await lock.acquire()
        release = functools.cache(lock.release)
        _HELD.set((self, release))
        try:
            yield release
        finally:
            _HELD.set(held)
            release()


def is_wait(name: str, given: Mapping[str, Any]) -> bool:
    """`wait 2s` is not one: a pause is sent in order to delay what follows it."""
    try:
        command = binding.command_named(name)
    except DeskhandError:
        return False
    if command.name == "wait":
        if isinstance(target := given.get("target"), int | float):
            return False
        with contextlib.suppress(DeskhandError):
            parse_duration(str(target), least_bare=0)
            return False
    return command.name in _WAITS
