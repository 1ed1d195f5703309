"""The real pointer and keyboard. What is aimed at a window is checked just before it is sent."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Protocol

from deskhand.backends.input_lock import InputLock
from deskhand.backends.seam.input import Button, Direction
from deskhand.model.errors import Delivered, DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.keys import Chord
from deskhand.model.native import Frame

# As the kernel numbers them.
BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}
# An app that falls too far behind with its input is cut off by the compositor.
_BURST = 40
_CATCH_UP_LIMIT = 10.0


class Aim(Protocol):
    async def at(self, point: Point) -> Frame | None: ...

    async def has_keyboard(self, frame: Frame) -> bool: ...

    async def responds(self, frame: Frame, within: float) -> bool | None: ...


class Seat(Protocol):
    """A compositor's devices. Each call returns once the compositor has taken it."""

    def plugged_in(self) -> contextlib.AbstractAsyncContextManager[None]: ...

    async def pointer(self) -> Point: ...

    async def move(self, point: Point) -> None: ...

    async def button(self, button: Button, down: bool) -> None: ...

    async def notch(self, direction: Direction) -> None: ...

    async def key(self, key: str, down: bool) -> None: ...

    async def can_type(self, frame: Frame, text: str) -> bool: ...

    def keys(self, chords: Sequence[Chord]) -> contextlib.AbstractAsyncContextManager[None]:
        """Get ready to send these, or raise if one of them cannot be sent."""

    def needs_shift(self, key: str) -> bool: ...


class WaylandInput:
    def __init__(self, seat: Seat, aim: Aim, lock_file: Path) -> None:
        self._seat, self._aim = seat, aim
        self._lock = InputLock(lock_file)
        self._keys: list[str] = []
        self._buttons: set[Button] = set()

    @contextlib.asynccontextmanager
    async def exclusive(self) -> AsyncIterator[None]:
        async with self._lock.take(), self._seat.plugged_in():
            yield

    async def pointer(self) -> Point:
        return await self._seat.pointer()

    async def move(self, point: Point) -> None:
        await self._seat.move(point)

    async def click(
        self, frame: Frame, point: Point, button: Button, count: int, modifiers: Sequence[str]
    ) -> None:
        await self._seat.move(point)
        await self._check_aim(frame, point)
        async with self._down(modifiers):
            for _ in range(count):
                try:
                    await self._seat.button(button, True)
                finally:
                    await asyncio.shield(self._seat.button(button, False))

    async def wheel(self, frame: Frame, point: Point, direction: Direction, steps: int) -> None:
        await self._seat.move(point)
        for step in range(steps):
            if step % _BURST == 0:
                await self._catch_up(frame, step)
                await self._check_aim(frame, point, "yes" if step else "no")
            await self._seat.notch(direction)

    async def button(self, frame: Frame | None, button: Button, down: bool) -> None:
        if frame:
            await self._check_aim(frame, await self.pointer())
        # Compositors count presses, and an odd one leaves the button stuck.
        if down != (button in self._buttons):
            self._buttons ^= {button}
            await self._seat.button(button, down)

    async def type(self, frame: Frame, text: str, pause: Callable[[], float] | None) -> None:
        await self._send(frame, [Chord((), char) for char in text], pause)
        # Each new keymap costs the app time, and the field is read back next.
        if not text.isascii():
            await self._aim.responds(frame, _CATCH_UP_LIMIT)

    async def press(self, frame: Frame, chords: Sequence[Chord]) -> None:
        await self._send(frame, chords, None)

    async def key(self, frame: Frame | None, key: str, down: bool) -> None:
        if down and key not in self._keys:
            async with self._seat.keys([Chord((), key)]):
                if frame:
                    await self._check_focus(frame, 0)
                self._keys.append(key)
                await self._seat.key(key, True)
        elif not down and key in self._keys:
            self._keys.remove(key)
            await self._seat.key(key, False)

    @property
    def held_keys(self) -> Sequence[str]:
        return tuple(self._keys)

    @property
    def holding(self) -> bool:
        return bool(self._keys or self._buttons)

    async def release(self) -> None:
        for key in self._keys[::-1]:
            await self.key(None, key, False)
        for button in tuple(self._buttons):
            await self.button(None, button, False)

    async def _send(
        self, frame: Frame, chords: Sequence[Chord], pause: Callable[[], float] | None
    ) -> None:
        async with self._seat.keys(chords):
            for sent, (modifiers, key) in enumerate(chords):
                if sent % _BURST == 0:
                    await self._catch_up(frame, sent)
                await self._check_focus(frame, sent)
                shift = ["shift"] * self._seat.needs_shift(key)
                async with self._down([*modifiers, *shift, key]):
                    pass
                if pause:
                    await asyncio.sleep(pause())

    @contextlib.asynccontextmanager
    async def _down(self, keys: Sequence[str]) -> AsyncIterator[None]:
        async with contextlib.AsyncExitStack() as held:
            for key in dict.fromkeys(keys):
                if key not in self._keys:
                    held.push_async_callback(self._let_go, key)
                    await self._seat.key(key, True)
            yield

    async def _let_go(self, key: str) -> None:
        await asyncio.shield(self._seat.key(key, False))

    async def _catch_up(self, frame: Frame, sent: int) -> None:
        if sent and await self._aim.responds(frame, _CATCH_UP_LIMIT) is False:
            message = f"{frame.app} stopped answering part of the way through"
            raise DeskhandError(
                "app_unresponsive", message, "deskhand wait --stable", delivered="unknown"
            )

    async def _check_focus(self, frame: Frame, sent: int) -> None:
        if not await self._aim.has_keyboard(frame):
            raise DeskhandError(
                "covered",
                f"the window lost the keyboard after {sent} keys; the rest were not sent",
                "deskhand windows",
                delivered="yes" if sent else "no",
            )

    async def _check_aim(self, frame: Frame, point: Point, delivered: Delivered = "no") -> None:
        top = await self._aim.at(point)
        if not top or top.key != frame.key:
            message = f"another window is on top at {point}"
            raise DeskhandError("covered", message, "deskhand windows", delivered=delivered)
