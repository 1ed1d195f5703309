"""Starting and ending programs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

# Is given all the names of an app that is about to be started, and raises if it must not be.
Vet = Callable[[Collection[str]], None]


class Started(Protocol):
    """A program that was just launched."""

    @property
    def names(self) -> frozenset[str]:
        """What its windows may call their app, in lower case."""

    def owns(self, pid: int) -> bool: ...

    def lacks_tree(self, pid: int) -> bool:
        """Whether it is known that a process of it will publish no tree, however long one waits."""

    def publishes_late(self, pid: int) -> bool:
        """Whether a process of it will publish a tree, perhaps seconds after its window."""

    def exit_status(self) -> int | None:
        """Set once it and all that it started have ended."""

    def last_output(self) -> str: ...


class Debugging(NamedTuple):
    """How an app that is built on Chromium is to offer DevTools."""

    pipe: bool = False
    port: int | None = None


class Apps(Protocol):
    async def start(
        self,
        app: str,
        arguments: Sequence[str],
        env: Mapping[str, str],
        cwd: str,
        vet: Vet,
        debugging: Debugging | None = None,
    ) -> Started:
        """Run a program or an installed app, with its accessibility turned on."""

    async def open(
        self, app: str, document: str | None, env: Mapping[str, str], cwd: str, vet: Vet
    ) -> Started:
        """Start only an app of the desktop's own menu, with at most a file or URL to open."""

    def started_at(self, pid: int) -> float | None:
        """Tells a process from a later one with its number. None once it has ended."""

    async def ask_to_quit(self, pid: int) -> bool:
        """Where apps outlive their windows, ask one to quit. False if there is no such request."""

    async def end(self, pid: int) -> None:
        """End a process without asking it."""
