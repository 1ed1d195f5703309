"""Showing a watcher where an action lands."""

from deskhand.engine.act import Act
from deskhand.engine.selectors import Target
from deskhand.model.geometry import Point, Rect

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
        place = await act.tree.locate(act.frame, node) if node.native else act.frame.bounds
    if not place or "minimized" in act.frame.states:
        return False
    if not (place := place.overlap(await screen.bounds())):
        return False
    await screen.mark(place, seconds)
    return True
