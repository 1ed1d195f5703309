"""What passes between the daemon and a worker, as JSON, a message a line."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from deskhand.model.geometry import Rect

# With more children than this, those that are out of view are not looked into.
MANY = 200


class Item(Struct, omit_defaults=True, eq=False):
    """An element as the library gave it."""

    handle: int
    role: str
    name: str = ""
    value: str | None = None
    description: str = ""
    # Often missing, and often shared by several elements.
    id: str | None = None
    bounds: Rect | None = None
    # The library's flags that are set, by its names, and what a platform's probe has added.
    flags: set[str] = set()
    actions: list[str] = []
    number: float | None = None
    limits: tuple[float, float] | None = None
    # Of a password, whose value is dropped.
    length: int = 0
    # The platform's own words for it.
    raw: dict[str, str] = {}
    children: list["Item"] = []
    # Set in the daemon: the same in every reading that can be shown to be of the same element.
    key: int = 0

    def walk(self) -> Iterator["Item"]:
        pending = [self]
        while pending:
            item = pending.pop()
            yield item
            pending += reversed(item.children)

    def mask(self) -> None:
        self.flags.add("password")
        self.length, self.value, self.children = len(self.value or ""), None, []


class Request(Struct):
    # `below` gives the whole tree under each handle.
    verb: Literal["windows", "surfaces", "below", "act"]
    handles: list[int] = []
    # The library's name for the action or the kind of surface.
    name: str = ""
    arguments: list[str | float] = []
    # The system's id of the window that is read.
    window: int = 0
    number: int = 0


class Reply(Struct, omit_defaults=True):
    # `refused` means that nothing was done; after `failed`, that is not known.
    kind: Literal["done", "refused", "failed", "denied", "working", "event"]
    number: int = 0
    items: list[Item] = []
    text: str = ""
