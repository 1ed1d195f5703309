"""Scrolling to the top or the bottom."""

import math
import time

from deskhand.backends.seam.elements import Actor
from deskhand.backends.seam.reading import Reach
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals, judge
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import pointer
from deskhand.engine.find import listing
from deskhand.engine.find.paging import Pager
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point

_NOTCHES = 300
_UNTOLD = "it scrolls no further, and does not tell how far it is"


async def scroll(act: Act, point: Point | None, *, down: bool) -> Goal:
    """A list may grow, or correct its height, as its end comes near. So this goes on to rest."""
    node, position = await pointer.scrolled_by_default(act), math.inf if down else -math.inf
    geometry, deadline = (
        act.call.of(node).geometry,
        time.monotonic() + act.call.options.timeout_or(),
    )

    async def jump(actor: Actor) -> bool:
        if not listing.is_needed(node) or node.role not in roles.COLLECTIONS:
            return await actor.scroll_to_position(node, position)
        return (
            await Pager(act.call, act.watch.activity, act.frame, node, Reach.SCREEN).jump(position)
            is not None
        )

    may_jump = not point
    while time.monotonic() < deadline:
        last, was = act.watch.scene, None if point else await geometry.scrolled(node)
        if was and judge.is_at_end(was._replace(slack=0), down):
            return goals.AtEnd(node, down)
        if has_jumped := may_jump and await act.send.by_call(node, jump):
            await act.watch.settle()
        else:
            await pointer.scroll(act, point, "down" if down else "up", _NOTCHES, False)
        has_moved = was is not None and was != await geometry.scrolled(node)
        act.watch.has_unlisted_change |= has_moved
        if has_moved or act.watch.scene.since(last):
            continue
        if not was:
            return goals.Untellable(_UNTOLD)
        if judge.is_at_end(was, down) or not (has_jumped and act.send.may_point):
            return goals.AtEnd(node, down)
        may_jump = False
    raise DeskhandError("timeout", "it was still scrolling", "try again to go on from here")
