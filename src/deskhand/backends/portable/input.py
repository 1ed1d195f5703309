"""Real input, over a system's calls for single events: aim, locking, and what is held down."""

import asyncio
import contextlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Protocol

from deskhand.backends import polling
from deskhand.backends.input_lock import InputLock
from deskhand.backends.seam.input import Button, Direction
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.keys import Chord
from deskhand.model.native import Frame

_POLL = 0.005
_ARRIVAL_LIMIT = 0.2
# Lets an app keep up, so that little is queued for it if the focus moves.
_KEY_GAP = 0.002
_AS_KEYS = {"\n": "enter", "\t": "tab"}


class Device(Protocol):
    def check(self, frame: Frame) -> None:
        """Raise if the system would drop input for this window."""

    def has_keyboard(self, frame: Frame) -> bool: ...

    def takes_click(self, frame: Frame, point: Point) -> bool: ...

    def pointer(self) -> Point: ...

    def move(self, point: Point) -> None: ...

    def button(self, button: Button, down: bool, count: int) -> None:
        """`count` says which click of a double or triple one this is."""

    def notch(self, direction: Direction) -> None: ...

    def code(self, key: str) -> tuple[int, tuple[str, ...]] | None:
        """The key that has a name or gives a character, and the modifiers that it needs for it."""

    def key(self, code: int, down: bool) -> None: ...

    def character(self, character: str) -> None: ...


class DeviceInput:
    def __init__(self, device: Device, lock_file: Path) -> None:
        self._device, self._lock = device, InputLock(lock_file)
        self._keys: dict[str, int] = {}
        self._buttons: set[Button] = set()

    def exclusive(self) -> AbstractAsyncContextManager[None]:
        return self._lock.take()

    async def pointer(self) -> Point:
        return self._device.pointer()

    async def move(self, point: Point) -> None:
        self._device.move(point)
        await polling.until(lambda: self._device.pointer() == point, _ARRIVAL_LIMIT, _POLL)

    async def click(
        self, frame: Frame, point: Point, button: Button, count: int, modifiers: Sequence[str]
    ) -> None:
        await self.move(point)
        self._check_aim(frame, point)
        with self._with(modifiers):
            for number in range(1, count + 1):
                self._device.button(button, True, number)
                self._device.button(button, False, number)

    async def button(self, frame: Frame | None, button: Button, down: bool) -> None:
        if frame:
            self._check_aim(frame, self._device.pointer())
        self._device.button(button, down, 1)
        (self._buttons.add if down else self._buttons.discard)(button)

    async def wheel(self, frame: Frame, point: Point, direction: Direction, steps: int) -> None:
        await self.move(point)
        self._check_aim(frame, point)
        for _ in range(steps):
            self._device.notch(direction)

    async def type(self, frame: Frame, text: str, pause: Callable[[], float] | None) -> None:
        for sent, character in enumerate(text):
            self._check_focus(frame, sent)
            if character in _AS_KEYS:
                self._strike(Chord((), _AS_KEYS[character]))
            else:
                self._device.character(character)
            await asyncio.sleep(pause() if pause else _KEY_GAP)

    async def press(self, frame: Frame, chords: Sequence[Chord]) -> None:
        for chord in chords:
            if chord.modifiers or len(chord.key) > 1:
                self._code(chord.key)
        for sent, chord in enumerate(chords):
            self._check_focus(frame, sent)
            self._strike(chord)
            await asyncio.sleep(_KEY_GAP)

    async def key(self, frame: Frame | None, key: str, down: bool) -> None:
        if frame:
            self._check_focus(frame, 0)
        code = self._keys[key] if key in self._keys else self._code(key)[0]
        self._device.key(code, down)
        if down:
            self._keys[key] = code
        else:
            self._keys.pop(key, None)

    @property
    def held_keys(self) -> Sequence[str]:
        return list(self._keys)

    @property
    def holding(self) -> bool:
        return bool(self._keys or self._buttons)

    async def release(self) -> None:
        for key in reversed(self.held_keys):
            await self.key(None, key, False)
        for button in list(self._buttons):
            await self.button(None, button, False)

    def _strike(self, chord: Chord) -> None:
        if not chord.modifiers and len(chord.key) == 1 and not self._device.code(chord.key):
            self._device.character(chord.key)
            return
        code, needed = self._code(chord.key)
        with self._with((*chord.modifiers, *needed)):
            self._device.key(code, True)
            self._device.key(code, False)

    @contextlib.contextmanager
    def _with(self, modifiers: Sequence[str]) -> Iterator[None]:
        with contextlib.ExitStack() as held:
            for modifier in dict.fromkeys(it for it in modifiers if it not in self._keys):
                code, _ = self._code(modifier)
                self._device.key(code, True)
                held.callback(self._device.key, code, False)
            yield

    def _code(self, key: str) -> tuple[int, tuple[str, ...]]:
        if found := self._device.code(key):
            return found
        message = f"this keyboard has no key {key!r}"
        raise DeskhandError("unsupported", message, "use `deskhand menu`, or `type` for text")

    def _check_aim(self, frame: Frame, point: Point) -> None:
        self._device.check(frame)
        if self._device.pointer() != point:
            raise DeskhandError("covered", f"the pointer cannot reach {point}", "deskhand windows")
        if not self._device.takes_click(frame, point):
            message = f"another window is on top at {point}"
            raise DeskhandError("covered", message, "deskhand windows")

    def _check_focus(self, frame: Frame, sent: int) -> None:
        if not sent:
            self._device.check(frame)
        if not self._device.has_keyboard(frame):
            raise DeskhandError(
                "covered",
                f"the window lost the keyboard after {sent} keys, and the rest were not sent",
                "deskhand windows",
                delivered="yes" if sent else "no",
            )
