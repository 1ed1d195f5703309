"""Showing a watcher where an action lands."""

from deskhand.engine.act.attempt import Act
from deskhand.model.geometry import Point, Rect
from deskhand.model.selectors import Target

_SECONDS = 1.2
_RADIUS = 12


async def ring(act: Act, target: Target | None, seconds: float = _SECONDS) -> bool:
    """Draw a ring around what is acted on. False if that is not in view."""
    screen = act.call.desktop.need(act.call.desktop.screen, "overlay")
    node = act.node if target else act.view.focused or act.node
    place: Rect | None
    if isinstance(target, Point):
        place = Rect(target.x, target.y, 0, 0).grown(*[_RADIUS] * 4)
    else:
        place = await act.locate(node)
    if not place or "minimized" in act.frame.states:
        return False
    if not (place := place.overlap(await screen.bounds())):
        return False
    await screen.mark(place, seconds)
    return True
