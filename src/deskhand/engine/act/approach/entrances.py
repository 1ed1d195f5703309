"""Waiting for what a page has just opened to end its entrance.

While a menu grows or a dialog slides in, the browser tells the places of its first frame, and its
hit test agrees with them. Only the pixels show that it still moves.
"""

import asyncio
import time

from deskhand.engine.act.attempt import Act
from deskhand.engine.pictures import capture
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Node

# Entrances mostly take up to 0.4 s. What moves for longer than this is a spinner or a film.
_USUAL, _LONGEST = 0.4, 0.8
# It covers a frame that is dropped, and the time that the browser takes to tell of the last.
_STILL = 0.15
_FRAME = 0.025
_AROUND = 24


async def wait_out(act: Act, node: Node, place: Rect) -> None:
    is_new = node.key not in act.view.by_key and act.watch.scene is not act.watch.before
    began = act.delivery.sent_at if is_new else act.call.session.last_opening_at
    if time.monotonic() > began + _LONGEST:
        return
    area = place.grown(*[_AROUND] * 4).overlap(act.frame.content or place) or place
    last, moved_at = None, time.monotonic()
    while time.monotonic() < min(moved_at + _STILL, began + _LONGEST):
        try:
            pixels = (await capture.of_screen(act.call.session, area)).image.tobytes()
        except DeskhandError:
            await asyncio.sleep(began + _USUAL + _STILL - time.monotonic())
            return
        if pixels != last:
            last, moved_at = pixels, time.monotonic()
        # Chromium tells of new places sooner when it is asked for these.
        await act.call.of(node).geometry.tops([node])
        await asyncio.sleep(_FRAME)
    act.call.note("waited for the page to show it")
