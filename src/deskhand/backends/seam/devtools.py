"""Web pages over the DevTools protocol."""

from collections.abc import Sequence
from typing import Protocol

from deskhand.model.native import Frame, Node


class DevTools(Protocol):
    """The side of a tree that reads web pages over the DevTools protocol."""

    async def attach(self, frames: Sequence[Frame], port: int) -> None:
        """Use a port from now on, if the app of one of these windows has it open on loopback."""

    async def is_on(self, frame: Frame, port: int | None) -> bool:
        """Whether a window's app can be reached, and listens on the port if one is given."""

    async def query(
        self, frame: Frame, nodes: Sequence[Node], css: str, *, has_secrets: bool
    ) -> list[Node]:
        """Which of all the nodes of a reading match a CSS selector."""

    def notes(self, frame: Frame, nodes: Sequence[Node]) -> list[str]:
        """Why a reading lacks its pages, and the remedy."""
