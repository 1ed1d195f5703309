"""A document's window, and the app's objects in it that have been met.

The first use of an object takes twenty times as long as a later one. So objects are kept, though
nothing that they have said is.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from deskhand.backends.office.helper.common import Remote, UnoError, each
from deskhand.backends.office.helper.connection import service

Result = TypeVar("Result")


class Window:
    def __init__(self, frame: Remote, context: Remote) -> None:
        self.context = context
        self.frame, self.controller = frame, frame.Controller
        self.document = self.controller.Model
        self._objects: dict[str, Remote] = {}
        self._members: dict[str, list[Remote]] = {}

    def is_current(self) -> bool:
        """A window may close, or be given another document."""
        try:
            return bool(self.frame.Controller == self.controller)
        except UnoError:
            return False

    def dispatch(self, command: str) -> None:
        helper = self.kept("dispatcher", lambda: service(self.context, "frame.DispatchHelper"))
        helper.executeDispatch(self.frame, f".uno:{command}", "", 0, ())

    def kept(self, name: str, get: Callable[[], Remote] | None = None) -> Remote:
        """A part of the document that lasts as long as it does."""
        if name not in self._objects:
            self._objects[name] = get() if get else getattr(self.document, name)
        return self._objects[name]

    def members(self, name: str, get: Callable[[], Remote] | None = None) -> list[Remote]:
        """Each of these must be asked something, under `afresh_if_stale`."""
        container = self.kept(name, get)
        if name not in self._members or len(self._members[name]) != container.Count:
            self._members[name] = list(each(container))
        return self._members[name]

    def afresh_if_stale(self, read: Callable[[], Result]) -> Result:
        """As many may have come as have gone, and one that has gone raises."""
        try:
            return read()
        except UnoError:
            self._members.clear()
            return read()
