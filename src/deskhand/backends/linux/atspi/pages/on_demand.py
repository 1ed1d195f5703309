"""Firefox gathers each kind of fact about characters only once it has been asked for one."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link.gateway import Call

_PAUSES = (0.02, 0.04, 0.08, 0.16, 0.3)


async def ask(app: App, calls: Sequence[Call], tells: Callable[[Any], object]) -> list[Any]:
    """Calls of one kind. The first time, they are made again until an answer `tells` something."""
    answers = await app.gateway.ask(calls)
    if calls and app.toolkit.gathers_on_demand and calls[0][1] not in app.gathered:
        for pause in _PAUSES:
            if any(map(tells, answers)):
                break
            await asyncio.sleep(pause)
            answers = await app.gateway.ask(calls)
        app.gathered.add(calls[0][1])
    return answers
