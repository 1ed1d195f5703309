"""Moving a window so that the pointer can reach an element, as a person would."""

from deskhand.engine.act.attempt import Act
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame

_MARGIN = 16
# So much of a window's title bar stays on the screen.
_HANDLE = 80
_MOVE_LIMIT = 1.5


async def on_screen(act: Act, place: Rect | None) -> Rect | None:
    """The largest part of a place that one display shows."""
    displays = await act.call.desktop.windows.displays()
    parts = [part for it in displays if place and (part := it.bounds.overlap(place))]
    return max(parts, key=lambda it: it.width * it.height, default=None)


async def pull_in(act: Act, place: Rect) -> bool:
    """Move the action's window, which reaches beyond the screen, until a place in it shows."""
    if not (bounds := act.frame.bounds) or not (area := await _work_area(act, bounds)):
        return False
    inner = area.grown(*[-_MARGIN] * 4)
    right = max(inner.x - place.x, min(inner.right - place.right, 0))
    down = max(inner.y - place.y, min(inner.bottom - place.bottom, 0))
    return await _move(act, act.frame, bounds.moved(right, down))


async def push_aside(act: Act, point: Point) -> bool:
    """Move a dialog or a toolbox of the same app, which always stays on top, off a point."""
    top = await act.call.desktop.windows.at(point)
    if not top or top.key == act.frame.key or "modal" in top.states:
        return False
    if not top.pid or top.pid != act.frame.pid or not (bounds := top.bounds):
        return False
    if not (area := await _work_area(act, bounds)):
        return False
    shifts = (
        (point.x + _MARGIN - bounds.x, 0),
        (point.x - _MARGIN - bounds.right, 0),
        (0, point.y + _MARGIN - bounds.y),
        (0, point.y - _MARGIN - bounds.bottom),
    )
    for shift in sorted(shifts, key=lambda it: abs(sum(it))):
        goal = bounds.moved(*shift)
        handle = area.overlap(Rect(goal.x, goal.y, goal.width, _MARGIN))
        if handle and handle.height == _MARGIN and handle.width >= min(_HANDLE, goal.width):
            return await _move(act, top, goal)
    return False


async def _work_area(act: Act, bounds: Rect) -> Rect | None:
    displays = await act.call.desktop.windows.displays()
    return next((it.work_area for it in displays if it.bounds.overlap(bounds)), None)


async def _move(act: Act, frame: Frame, goal: Rect) -> bool:
    windows = act.call.desktop.windows
    if frame.states & {"maximized", "fullscreen"} or frame.popups:
        return False

    async def has_moved() -> bool:
        return any(
            it.key == frame.key and it.bounds != frame.bounds for it in await windows.frames()
        )

    try:
        await windows.place(frame, goal)
    except DeskhandError as error:
        if error.code != "unsupported":
            raise
        return False
    if not await act.watch.activity.until(has_moved, _MOVE_LIMIT):
        return False
    act.watch.has_unlisted_change = True
    act.call.note(f"moved {act.call.refs.of_window(frame)} out of the way")
    await windows.responds(frame, _MOVE_LIMIT)
    await act.watch.look()
    return True
