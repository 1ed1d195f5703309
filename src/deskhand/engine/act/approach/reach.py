"""Getting the pointer to a window: taking it, and seeing that no other window is in the way."""

import random

from deskhand.engine.act.attempt import Act
from deskhand.engine.session.activity import persist
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect

_RAISE_LIMIT = 0.5
_ACROSS = (0.5, 0.25, 0.75, 0.1, 0.9, 0.02, 0.98)


async def take_pointer(act: Act) -> None:
    if act.call.options.via != "api" and not act.call.desktop.knows_place_of(act.frame):
        act.call.desktop.need_places("way to aim the pointer")
    await act.send.device()


async def uncover(act: Act, point: Point) -> None:
    async def on_top() -> None:
        top = await act.call.desktop.windows.at(point)
        # X does not say which of an app's windows a menu is of.
        in_menu = (
            top and top.pid == act.frame.pid and any(it.contains(point) for it in act.frame.popups)
        )
        if not in_menu and (not top or top.key != act.frame.key):
            cover = f"the window {act.call.refs.of_window(top)}" if top else "something else"
            raise DeskhandError("covered", f"{cover} is on top at {point}", "deskhand windows")

    device = await act.send.device()
    try:
        await on_top()
    except DeskhandError:
        if not device.holding and not await act.call.desktop.windows.at(point):
            # A tooltip goes when the pointer leaves what it is about.
            await device.move(point)
        await act.send.bring_forward(even_if_active=True)
        await persist(act.watch.activity, on_top, _RAISE_LIMIT, "covered")


def points_in(place: Rect, avoided: list[Rect], *, off_centre: bool = False) -> list[Point]:
    """Best first."""
    middle = random.uniform(0.25, 0.75) if off_centre else 0.5
    across = (random.uniform(0.3, 0.7), *_ACROSS) if off_centre else _ACROSS
    shares = [(x, middle) for x in across]
    shares[3:3] = [(0.5, 0.15), (0.5, 0.85)]
    points = (
        Point(place.x + int(place.width * x), place.y + int(place.height * y)) for x, y in shares
    )
    return [it for it in dict.fromkeys(points) if not any(rect.contains(it) for rect in avoided)]
