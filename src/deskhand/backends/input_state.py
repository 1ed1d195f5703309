"""Real input over single events: the lock, the checks of aim and focus, and what is held down.

X11 does not use this: it checks and sends a whole burst in one instant, with the server stopped.
"""

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from deskhand.backends.input_lock import InputLock
from deskhand.backends.seam.input import Button, Direction, Input
from deskhand.model.errors import Delivered, DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Frame

# An app that falls too far behind with its input is cut off by a Wayland compositor.
_BURST = 40


class StatefulInput(Input, ABC):
    """A system adds its single events, and how text and chords become those."""

    def __init__(self, lock_file: Path) -> None:
        self._lock = InputLock(lock_file)
        self._keys: list[str] = []
        self._buttons: set[Button] = set()

    @contextlib.asynccontextmanager
    async def exclusive(self) -> AsyncIterator[None]:
        async with self._lock.take():
            yield

    @abstractmethod
    async def pointer(self) -> Point: ...

    @abstractmethod
    async def move(self, point: Point) -> None: ...

    async def click(
        self, frame: Frame, point: Point, button: Button, count: int, modifiers: Sequence[str]
    ) -> None:
        await self.move(point)
        await self._check_aim(frame, point)
        async with self._down(modifiers):
            for number in range(1, count + 1):
                try:
                    await self._send_button(button, True, number)
                finally:
                    await asyncio.shield(self._send_button(button, False, number))

    async def wheel(self, frame: Frame, point: Point, direction: Direction, steps: int) -> None:
        await self.move(point)
        for step in range(steps):
            # On KDE, GTK 4 drops all the notches that come together with the first.
            if step % _BURST == 0 or step == 1:
                if step:
                    await self._catch_up(frame)
                await self._check_aim(frame, point, "yes" if step else "no")
            await self._send_notch(direction)

    async def button(self, frame: Frame | None, button: Button, down: bool) -> None:
        if frame:
            await self._check_aim(frame, await self.pointer())
        if down == (button in self._buttons) and self._counts_presses:
            return
        (self._buttons.add if down else self._buttons.discard)(button)
        await self._send_button(button, down, 1)

    async def key(self, frame: Frame | None, key: str, down: bool) -> None:
        if down == (key in self._keys) and self._counts_presses:
            return
        async with self._ready_for(key) if down else contextlib.nullcontext():
            if frame:
                await self._check_focus(frame, 0)
            self._keys = [it for it in self._keys if it != key] + [key] * down
            await self._send_key(key, down)

    @property
    def held_keys(self) -> Sequence[str]:
        return tuple(self._keys)

    @property
    def holding(self) -> bool:
        return bool(self._keys or self._buttons)

    async def release(self) -> None:
        for key in reversed(self.held_keys):
            await self.key(None, key, False)
        for button in tuple(self._buttons):
            await self.button(None, button, False)

    @contextlib.asynccontextmanager
    async def _down(self, keys: Sequence[str]) -> AsyncIterator[None]:
        """Those that were left down on purpose stay so."""
        async with contextlib.AsyncExitStack() as held:
            for key in dict.fromkeys(keys):
                if key not in self._keys:
                    held.push_async_callback(self._let_go, key)
                    await self._send_key(key, True)
            yield

    async def _let_go(self, key: str) -> None:
        await asyncio.shield(self._send_key(key, False))

    async def _before_key(self, frame: Frame, sent: int) -> None:
        """`sent` is how many keys have gone ahead."""
        try:
            if sent and sent % _BURST == 0:
                await self._catch_up(frame)
            await self._check_focus(frame, sent)
        except DeskhandError as error:
            error.details["typed"] = sent
            raise

    async def _check_focus(self, frame: Frame, sent: int) -> None:
        if not sent:
            self._check_allowed(frame)
        if not await self._has_keyboard(frame):
            raise DeskhandError(
                "covered",
                "the window has lost the keyboard focus",
                "deskhand windows",
                delivered="yes" if sent else "no",
            )

    async def _check_aim(self, frame: Frame, point: Point, delivered: Delivered = "no") -> None:
        self._check_allowed(frame)
        if not await self._has_reached(point):
            message = f"the pointer cannot reach {point}"
        elif not await self._takes_click(frame, point):
            message = f"another window is on top at {point}"
        else:
            return
        raise DeskhandError("covered", message, "deskhand windows", delivered=delivered)

    # What follows differs from system to system.

    # Whether a second press, or a release with no press, would leave a key or button stuck.
    _counts_presses: bool

    @abstractmethod
    async def _send_button(self, button: Button, down: bool, count: int) -> None:
        """`count` says which click of a double or triple one this is."""

    @abstractmethod
    async def _send_notch(self, direction: Direction) -> None: ...

    @abstractmethod
    async def _send_key(self, key: str, down: bool) -> None: ...

    @abstractmethod
    def _ready_for(self, key: str) -> contextlib.AbstractAsyncContextManager[None]:
        """Get ready to press a key, or raise if the keyboard has none such."""

    @abstractmethod
    async def _has_keyboard(self, frame: Frame) -> bool: ...

    @abstractmethod
    async def _takes_click(self, frame: Frame, point: Point) -> bool: ...

    async def _has_reached(self, point: Point) -> bool:
        """For a system whose `move` does not raise when the pointer stops short."""
        return True

    def _check_allowed(self, frame: Frame) -> None:
        """Raise if the system would drop input for this window."""

    async def _catch_up(self, frame: Frame) -> None:
        """Wait until the app has read what it was sent, where too much would harm it."""
