"""An object as the app describes it, before it is put into the common vocabulary."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi.link.protocol import NULL, Ref, Role
from deskhand.model.elements import Inference
from deskhand.model.geometry import Rect
from deskhand.model.native import GapKind

Told = tuple[int, int, int, int] | None

HEADER_ROW = -1
# Toolkits put what has no place at the smallest integer, or close to it.
_NOWHERE = -(1 << 30)


class Raw:
    # Class-level defaults keep construction cheap: a reading makes thousands of these.
    role = 0
    name = ""
    description: str | None = None
    states = 0
    # How many children the app says it has; None until asked.
    count: int | None = None
    known = False
    # Whether the cache failed to list its children.
    uncached_children = False

    extents: Rect | None = None
    # The area of the panes around it, outside of which it cannot be seen.
    clip: Rect | None = None
    away = False
    omitted = 0
    gap: GapKind | None = None
    in_page = False
    floating = False
    popover = False
    edits_item = False
    # The rows and columns of a table that is read by position, and a cell's place in one.
    grid: tuple[int, int] | None = None
    position: tuple[int, int] | None = None
    # The columns of such a table that the app has not hidden.
    columns: Sequence[int] = ()

    # The other tables that show the same sheet, when that is frozen or split.
    panes: Sequence["Raw"] = ()
    # Whether its cells are things of their own, such as files, which only happen to share a row.
    holds_tiles = False
    # The characters of its parent that it stands for, if it has no place of its own.
    span: tuple[int, int] | None = None
    label = placeholder = ""
    # A name for a control that has none, and where that was found.
    inferred: tuple[Inference, str] | None = None
    controls = False
    text: str | None = None
    length: int | None = None
    number: float | None = None
    masked = False
    # Whether it is taken to show only since what a page draws for it does.
    is_unseen = False
    toggles = False
    # In an app that mixes its own widgets with GTK's; None until asked.
    is_gtk: bool | None = None
    # Whether it is a drop-down that has said that nothing is selected in it.
    has_no_choice = False
    id: str | None = None

    def __init__(self, ref: Ref, parent: "Raw | None" = None, index: int = 0) -> None:
        self.ref = ref
        self.parent = parent
        self.index = index
        self.children: list[Raw] = []
        if parent:
            self.in_page, self.floating, self.away = parent.in_page, parent.floating, parent.away

    def is_icon_canvas(self) -> bool:
        """Caja and its kin draw their files on one, which scrolls without a viewport."""
        parent = self.parent
        return self.role == Role.LAYERED_PANE and bool(parent and parent.role == Role.SCROLL_PANE)

    def is_item(self) -> bool:
        """Whether it is a row of a list or table, or a tile of a grid."""
        is_tile = self.role == Role.TABLE_CELL and self.parent and self.parent.role == Role.TABLE
        return self.role in (Role.LIST_ITEM, Role.TABLE_ROW) or bool(is_tile)

    def item(self) -> "Raw | None":
        """Itself, or the nearest around it, that is one."""
        return self if self.is_item() else self.parent and self.parent.item()

    def ancestor(self, *roles: int) -> "Raw | None":
        raw = self.parent
        while raw and raw.role not in roles:
            raw = raw.parent
        return raw

    def line_to(self, top: "Raw") -> list["Raw"]:
        """Itself and its ancestors, short of one of them."""
        return [] if self is top or not self.parent else [self, *self.parent.line_to(top)]

    def descendants(self) -> list["Raw"]:
        return [raw for child in self.children for raw in (child, *child.descendants())]


def state_bits(words: list[int] | None) -> int:
    return words[0] | words[1] << 32 if words else 0


def rect_of(extents: Told) -> Rect | None:
    """None for what takes up no room."""
    if not extents or min(extents[2:]) <= 0 or min(extents[:2]) < _NOWHERE:
        return None
    return Rect(*extents)


def is_object(ref: Ref | None) -> bool:
    return bool(ref and ref[0] and ref[1] != NULL)
