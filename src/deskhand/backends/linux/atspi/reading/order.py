"""Reading order, for toolkits that list a box's children in the order that they were made."""

from itertools import pairwise

from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.raw import Raw

_FREE_LAYOUT = frozenset(
    {Role.FILLER, Role.PANEL, Role.FRAME, Role.DIALOG, Role.ALERT, Role.FILE_CHOOSER}
)
_FIELDS = frozenset(
    {Role.TEXT, Role.ENTRY, Role.PASSWORD_TEXT, Role.COMBO_BOX, Role.SPIN_BUTTON, Role.SLIDER}
)


def is_free(raw: Raw) -> bool:
    """Whether its children may be anywhere in it."""
    return raw.role in _FREE_LAYOUT and len(raw.children) > 1


def arrange(box: Raw) -> None:
    """Sort line by line, and give each field that names no label the one to its left."""
    lines = _lines(box.children)
    placed = [raw for line in lines for raw in line]
    known = set(placed)
    box.children = placed + [raw for raw in box.children if raw not in known]
    for line in lines:
        for label, field in pairwise(line):
            # Any other word between two fields may be the unit of the first.
            leads = label is line[0] or label.name.rstrip().endswith(":")
            if leads and label.role == Role.LABEL and (field.role in _FIELDS or field.toggles):
                if not field.label:
                    field.label, field.inferred = label.name, ("beside", label.name)


def _lines(children: list[Raw]) -> list[list[Raw]]:
    placed = [(raw.extents, raw) for raw in children if raw.extents and not raw.floating]
    lines: list[list[tuple[int, Raw]]] = []
    floor = 0
    for place, raw in sorted(placed, key=lambda pair: pair[0].y):
        if not lines or place.y + min(place.height // 2, 8) >= floor:
            lines.append([])
            floor = place.bottom
        floor = min(floor, place.bottom)
        lines[-1].append((place.x, raw))
    return [[raw for _, raw in sorted(line, key=lambda pair: pair[0])] for line in lines]
