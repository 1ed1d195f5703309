"""Notifications, the tray, and a desktop's own health."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Protocol

from deskhand.backends.seam.waiting import Wake
from deskhand.model.shell import Check, Notification, TrayEntry, TrayItem


class Notifications(Protocol):
    async def seen(self) -> list[Notification]:
        """The recent ones, open or closed, oldest first."""

    async def has_server(self) -> bool:
        """Whether there is anything to show them."""

    async def dismiss(self, notification: Notification) -> None: ...

    async def invoke(self, notification: Notification, key: str) -> None:
        """Ask for an action to be chosen. `seen` shows whether its app was told."""

    def watch(self, wake: Wake) -> AbstractContextManager[None]: ...


class Tray(Protocol):
    """A method that acts returns False if the item does not take that, and nothing happened."""

    async def items(self) -> list[TrayItem] | None:
        """None if the desktop has no tray just now."""

    async def activate(self, item: TrayItem) -> bool: ...

    async def menu(self, item: TrayItem) -> list[TrayEntry]: ...

    async def choose(self, item: TrayItem, entry: TrayEntry) -> bool: ...


class Health(Protocol):
    """The part of `doctor` that only a platform knows. It disturbs no window."""

    async def checks(self, env: Mapping[str, str], quick: bool) -> list[Check]: ...

    async def permission(self) -> Check:
        """Whether the system has all apps publish their trees. It is named "accessibility"."""

    async def refusals(self) -> dict[str, str]:
        """Which of "input" and "capture" the system forbids, and why."""

    async def grant(self) -> str | None:
        """Turn that on, and say what was changed, if anything was."""
