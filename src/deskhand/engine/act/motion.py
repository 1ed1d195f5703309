"""Moving the pointer: at once, in a line, or as a hand would."""

import asyncio
import math
import random

from deskhand.backends.seam.input import Input
from deskhand.model.geometry import Point

_FRAME = 0.012


async def glide(device: Input, end: Point, seconds: float, *, curved: bool = False) -> None:
    start = await device.pointer()
    across, down = end.x - start.x, end.y - start.y
    bow = random.choice((-1, 1)) * random.uniform(0.08, 0.2) if curved else 0.0
    steps = max(round(seconds / _FRAME), 1)
    for step in range(1, steps + 1):
        share = step / steps
        along = share * share * (3 - 2 * share) if curved else share
        aside = bow * math.sin(math.pi * along)
        x, y = start.x + across * along - down * aside, start.y + down * along + across * aside
        await device.move(Point(max(round(x), 0), max(round(y), 0)))
        await asyncio.sleep(_FRAME)


async def approach(device: Input, end: Point) -> None:
    """Travel as a person does: longer for a longer way, slow at both ends."""
    start = await device.pointer()
    distance = math.hypot(end.x - start.x, end.y - start.y)
    await glide(device, end, 0.12 + 0.05 * math.log2(1 + distance / 20), curved=True)


def human_pause() -> float:
    return min(random.lognormvariate(-2.6, 0.45), 0.4)
