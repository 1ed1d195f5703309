"""What a backend tells the engine about a desktop."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from deskhand.model.geometry import Rect


@dataclass(frozen=True, slots=True)
class Frame:
    """A top-level window."""

    id: int
    title: str
    app: str
    pid: int | None
    bounds: Rect | None
    # The part that the app draws, without the window manager's decorations.
    content: Rect | None = None
    # Other names that the app goes by, in lower case.
    aliases: frozenset[str] = frozenset()
    states: frozenset[str] = frozenset()
    # The window that this one is a dialog of.
    owner: int | None = None
    is_dialog: bool = False
    # Menus and drop-downs that the app has open.
    popups: tuple[Rect, ...] = ()
    # Tells apart the showings of a window that an app hides and uses again.
    showing: int = 0

    @property
    def key(self) -> tuple[int, int | None, int]:
        """Never the same for two windows, though the system hands an id out again."""
        return self.id, self.pid, self.showing


@dataclass(slots=True, eq=False)
class Node:
    """One element of one reading of a window, in the vocabulary of `roles`."""

    # The same in every reading, for as long as the element lives.
    key: Hashable
    role: str
    name: str = ""
    value: str | None = None
    states: set[str] = field(default_factory=set)
    parts: list["Node"] = field(default_factory=list)
    # Parts that exist, and were not read because they are scrolled away.
    omitted: int = 0
    # The whole length of a value that was cut, or of a password.
    length: int | None = None
    description: str = ""
    bounds: Rect | None = None
    id: str | None = None
    # Row and column, from 0, in the table that holds it.
    position: tuple[int, int] | None = None
    # Whether it is one paragraph of a text, all of which the keys for "select all" would take.
    shares_text: bool = False
    # Whether it has an on and an off state, as a toggle button has.
    checkable: bool = False
    # Whether a combo box takes text of the user's own.
    editable: bool = False
    # Whether a click on it opens a menu.
    has_popup: bool = False
    # Whether it floats above its window, as an open menu does.
    floating: bool = False
    # On a window: how many its app has by its own count, which runs ahead of the system's.
    siblings: int = 0
    # On a window: how many calls to its app this reading took.
    calls: int = 0
    source: str = "native"
    # The backend's own record; nothing else looks inside.
    native: Any = None

    # Set by the engine: `whole` undoes `parts`; `parent` and `children` are the pruned tree.
    whole: "Node | None" = field(default=None, repr=False)
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)
    # The rows and columns that a cell covers, once they have been asked for.
    span: tuple[int, int] = (1, 1)

    def walk(self) -> Iterator["Node"]:
        """This node and all below it in the pruned tree, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)

    def walk_parts(self) -> Iterator["Node"]:
        """This node and all below it as the backend gave them, in reading order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.parts)

    def ancestors(self) -> Iterator["Node"]:
        node = self.parent
        while node:
            yield node
            node = node.parent
