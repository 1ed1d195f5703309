"""Whether points of the last screenshot still show what they showed."""

from collections.abc import Sequence

from deskhand.engine.pictures import capture, changes
from deskhand.engine.pictures.capture import Picture
from deskhand.engine.session.last_screenshot import Shot, Spot, outdated
from deskhand.engine.session.state import Session
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect

_AROUND = 32
# The tint of what the pointer is over is fainter than this.
_TOLERANCE = 24


async def check(session: Session, shot: Shot, spots: Sequence[Spot], row: Rect | None) -> None:
    """`row` is where the row of a list is that the first point lies on."""
    frames, pictures = await session.frames(), dict[object, Picture]()
    for spot in spots:
        frame, point = spot.now(frames)
        if frame.key not in pictures:
            pictures[frame.key] = await capture.of_window(session, frame)
        around = Rect(point.x, point.y, 1, 1).grown(*[_AROUND] * 4)
        for place in filter(None, (around, row if spot is spots[0] else None)):
            if _differs(shot, spot, pictures[frame.key], point, place):
                raise outdated(f"what is shown around {spot.pixel} has changed")


def _differs(shot: Shot, spot: Spot, now: Picture, point: Point, around: Rect) -> bool:
    right, down = point.x - spot.point.x, point.y - spot.point.y
    home = spot.popup or spot.frame.bounds or shot.area
    place: Rect | None = around
    for limit in (shot.area.moved(right, down), home.moved(right, down), now.area):
        place = place and place.overlap(limit)
    if not place:
        return False
    if any(it.bounds.overlap(place) for it in now.covers):
        raise DeskhandError("covered", f"another window lies over {point}", "deskhand windows")
    old = changes.cut(shot.image, place.moved(-right - shot.area.x, -down - shot.area.y))
    new = changes.cut(now.image, place.moved(-now.area.x, -now.area.y))
    mask = changes.between(old, new, _TOLERANCE)
    hidden = [it.moved(right, down) for it in spot.above]
    hidden += [] if spot.popup else [it.bounds for it in now.layers[1:]]
    changes.erase(mask, (it.moved(-place.x, -place.y) for it in hidden))
    box = changes.box_of(mask)
    return box is not None and not changes.is_bar(box)
