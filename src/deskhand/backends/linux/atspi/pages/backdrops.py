"""Layers that a page lays over its controls, such as the backdrop of a drawer or of a spinner."""

from deskhand.backends.linux.atspi import extents, hits
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.model.geometry import Point, Rect

_BOXES = frozenset({Role.SECTION, Role.PANEL, Role.NOTIFICATION, Role.STATUS_BAR, Role.ALERT})
_MOST_BOXES = 60
_MOST_WORDS = 6
# Of the width and the height of what it lies over.
_NEARLY_ALL = 0.9
_RIM = 24


async def over(app: App, raw: Raw) -> str | None:
    """The first words on the one that takes the clicks for an object, if there is one."""
    line = [raw]
    while (above := line[-1].parent) and above.in_page:
        line.append(above)
    if len(line) == 1 or not (boxes := _boxes_beside(line)):
        return None
    places = await extents.as_told(app.gateway, app.toolkit, [it.ref for it in (*line, *boxes)])
    place = dict(zip((*line, *boxes), places, strict=True))
    if not (view := place[line[-1]]):
        return None
    shown = {it: part for it, box in place.items() if box and (part := box.overlap(view))}
    # What is scrolled away lies in the same layer as what holds it.
    own = next((it for it in line if it in shown and not it.away), line[-1])
    for box in boxes:
        holder = next(it for it in box.line_to(line[-1]) + line[-1:] if it in line)
        if not any(_fills(shown.get(box), shown.get(it)) for it in (holder, line[-1])):
            continue
        if holder is hits.box_with_face(raw):
            continue
        if own is not raw and not _fills(shown[box], view):
            continue
        layer = [box, *(it for it in _next_to(box) if it not in line)]
        points = [shown[raw].center] if own is raw else _sides(shown[own])
        for point in filter(shown[box].contains, points):
            if await hits.lands_in(app, line[-1], point, {it.ref for it in layer}):
                return _words(layer)
    return None


def _boxes_beside(line: list[Raw]) -> list[Raw]:
    """A layer is a child of something that holds the object, or is wrapped in such a child."""
    level = [it for holder in line[:0:-1] for it in holder.children if it not in line]
    boxes: list[Raw] = []
    while level := [it for it in level if it.role in _BOXES and not it.away]:
        boxes += level
        level = [it for box in level if len(box.children) <= 3 for it in box.children]
    return sorted(boxes, key=_from_either_end)[:_MOST_BOXES]


def _from_either_end(box: Raw) -> int:
    """Pages put their layers first or last."""
    siblings = box.parent.children if box.parent else [box]
    return min(box.index - siblings[0].index, siblings[-1].index - box.index)


def _next_to(box: Raw) -> list[Raw]:
    """What stands on a backdrop is inside it, or comes straight after it."""
    return [it for it in box.parent.children if it.index == box.index + 1] if box.parent else []


def _fills(box: Rect | None, area: Rect | None) -> bool:
    if not box or not area or not (part := box.overlap(area)):
        return False
    return min(part.width / area.width, part.height / area.height) >= _NEARLY_ALL


def _sides(area: Rect) -> list[Point]:
    return [Point(area.x + _RIM, area.center.y), Point(area.right - _RIM, area.center.y)]


def _words(layer: list[Raw]) -> str:
    inside = (it for top in layer for it in (top, *top.descendants()))
    said = (it.name or it.text or "" for it in inside if not it.states & State.EDITABLE)
    words = dict.fromkeys(it.replace(protocol.EMBEDDED, " ").strip() for it in said)
    return " ".join(list(filter(None, words))[:_MOST_WORDS])
