"""The real pointer and keyboard."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Literal, Protocol, runtime_checkable

from deskhand.model.geometry import Point
from deskhand.model.keys import Chord
from deskhand.model.native import Frame

Button = Literal["left", "middle", "right"]
Direction = Literal["up", "down", "left", "right"]


class Input(Protocol):
    """The real pointer and keyboard. What is aimed at a frame goes there or nowhere."""

    def exclusive(self) -> AbstractAsyncContextManager[None]:
        """Keep every other session of this desktop from using them."""

    async def pointer(self) -> Point: ...

    async def move(self, point: Point) -> None: ...

    async def click(
        self, frame: Frame, point: Point, button: Button, count: int, modifiers: Sequence[str]
    ) -> None: ...

    async def button(self, frame: Frame | None, button: Button, down: bool) -> None: ...

    async def wheel(self, frame: Frame, point: Point, direction: Direction, steps: int) -> None: ...

    async def check_typable(self, frame: Frame, text: str) -> None:
        """Raise what `type` would for the whole of a text that is about to be typed in pieces."""
        return

    async def type(self, frame: Frame, text: str, pause: Callable[[], float] | None) -> None:
        """Type text, waiting `pause()` seconds after each character."""

    async def press(self, frame: Frame, chords: Sequence[Chord]) -> None: ...

    async def key(self, frame: Frame | None, key: str, down: bool) -> None: ...

    @property
    def held_keys(self) -> Sequence[str]:
        """The keys that were left down on purpose."""

    @property
    def holding(self) -> bool:
        """Whether a key or button was left down on purpose."""

    async def release(self) -> None:
        """Let go of every key and button."""


@runtime_checkable
class TellsGrabs(Protocol):
    async def is_grabbed(self) -> bool:
        """Whether a popup has the keyboard or the pointer, whichever window has the focus."""
