"""Reading order, for toolkits that list a box's children in the order that they were made."""

from deskhand.backends.atspi.protocol import Role
from deskhand.backends.atspi.raw import Raw

_FREE_LAYOUT = frozenset(
    {Role.FILLER, Role.PANEL, Role.FRAME, Role.DIALOG, Role.ALERT, Role.FILE_CHOOSER}
)


def is_free(raw: Raw) -> bool:
    """Whether its children may be anywhere in it."""
    return raw.role in _FREE_LAYOUT and len(raw.children) > 1


def by_place(children: list[Raw]) -> list[Raw]:
    """Line by line, and from left to right in each. What has no place goes last."""
    placed = [(raw.extents, raw) for raw in children if raw.extents and not raw.floating]
    keys: dict[Raw, tuple[int, int]] = {}
    line, floor = -1, None
    for place, raw in sorted(placed, key=lambda pair: pair[0].y):
        if floor is None or place.y + min(place.height // 2, 8) >= floor:
            line, floor = line + 1, place.bottom
        floor = min(floor, place.bottom)
        keys[raw] = line, place.x
    return sorted(children, key=lambda raw: keys.get(raw, (line + 1, 0)))
