"""The real pointer and keyboard, through XTEST."""

import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path

from Xlib import X

from deskhand.backends.input_lock import InputLock
from deskhand.backends.linux.x11.backlog import Backlog
from deskhand.backends.linux.x11.connection import COORDINATES, Connection
from deskhand.backends.linux.x11.guard import Guard, Leftovers, undo
from deskhand.backends.linux.x11.keyboard import Keyboard
from deskhand.backends.linux.x11.windows import X11Windows
from deskhand.backends.seam.input import Button, Direction, Input
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.keys import Chord
from deskhand.model.native import Frame

_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_WHEEL = {"up": 4, "down": 5, "left": 6, "right": 7}
_CLICK_GAP_MS = 10


class X11Input(Input):
    """Made on the connection's thread."""

    def __init__(self, x: Connection, windows: X11Windows, lock_file: Path) -> None:
        self._x, self._windows = x, windows
        self._guard = Guard(x.name)
        self._backlog = Backlog(x)
        self._keyboard = Keyboard(x, windows, self._guard)
        self._lock = InputLock(lock_file)

    @contextlib.asynccontextmanager
    async def exclusive(self) -> AsyncIterator[None]:
        async with self._lock.take():
            yield

    async def pointer(self) -> Point:
        return await self._x.run(self._pointer)

    async def move(self, point: Point) -> None:
        def move() -> None:
            self._move(point)
            self._x.display.sync()

        await self._x.run(move)

    async def click(
        self, frame: Frame, point: Point, button: Button, count: int, modifiers: Sequence[str]
    ) -> None:
        before = {it.key for it in await self._windows.frames()}

        def click() -> None:
            self._tap(frame, point, self._physical(_BUTTONS[button]), count, modifiers)
            self._backlog.wait()

        await self._x.run(click)
        top = await self._windows.at(point)
        if top and top.key not in before and top.pid != frame.pid:
            message = f"another window appeared at {point} in the instant of the click"
            raise DeskhandError("covered", message, "deskhand diff", delivered="unknown")

    async def wheel(self, frame: Frame, point: Point, direction: Direction, steps: int) -> None:
        await self._x.run(
            lambda: self._tap(frame, point, self._physical(_WHEEL[direction]), steps, ())
        )

    async def button(self, frame: Frame | None, button: Button, down: bool) -> None:
        def change() -> None:
            number, leftovers = self._physical(_BUTTONS[button]), self._guard.leftovers
            others = [held for held in leftovers.buttons if held != number]
            if frame:
                self._backlog.wait()
            with self._x.frozen():
                if frame:
                    self._check_aim(frame, self._pointer())
                if down:
                    leftovers.buttons = [*others, number]
                    self._guard.note()
                self._x.display.xtest_fake_input(X.ButtonPress if down else X.ButtonRelease, number)
            if not down:
                leftovers.buttons = others
                self._guard.note()

        await self._x.run(change)

    async def type(self, frame: Frame, text: str, pause: Callable[[], float] | None) -> None:
        await self._keyboard.send(frame, [Chord((), char) for char in text], pause)

    async def is_grabbed(self) -> bool:
        probes = self._keyboard.is_grabbed, self._keyboard.is_pointer_grabbed
        return await self._x.run(lambda: any(probe() for probe in probes))

    async def press(self, frame: Frame, chords: Sequence[Chord]) -> None:
        await self._keyboard.send(frame, chords)

    async def key(self, frame: Frame | None, key: str, down: bool) -> None:
        await self._keyboard.hold(frame, key, down)

    @property
    def held_keys(self) -> Sequence[str]:
        return self._keyboard.held

    @property
    def holding(self) -> bool:
        return bool(self._guard.leftovers.keys or self._guard.leftovers.buttons)

    async def release(self) -> None:
        def release() -> None:
            leftovers = self._guard.leftovers
            undo(self._x.display, Leftovers(leftovers.keys, leftovers.buttons))
            leftovers.keys, leftovers.buttons = [], []
            self._keyboard.forget_held()
            self._guard.note()

        if self.holding:
            await self._x.run(release)

    # What follows runs on the connection's thread.

    def _pointer(self) -> Point:
        reply = self._x.root.query_pointer()
        return Point(reply.root_x, reply.root_y)

    def _move(self, point: Point) -> None:
        if not COORDINATES.contains(point):
            raise DeskhandError("covered", f"{point} is off the screen", "deskhand screenshot")
        self._x.display.xtest_fake_input(X.MotionNotify, x=point.x, y=point.y)

    def _physical(self, logical: int) -> int:
        """XTEST presses buttons before the swap that left-handed users set."""
        mapping = list(self._x.display.get_pointer_mapping())
        return mapping.index(logical) + 1 if logical in mapping else logical

    def _check_aim(self, frame: Frame, point: Point) -> None:
        if not self._windows.takes_click(frame, point):
            raise DeskhandError(
                "covered", f"another window is on top at {point}", "deskhand windows"
            )

    def _tap(
        self, frame: Frame, point: Point, button: int, count: int, modifiers: Sequence[str]
    ) -> None:
        fake = self._x.display.xtest_fake_input
        is_click = button not in _WHEEL.values()
        codes = self._keyboard.modifier_codes(modifiers)
        self._backlog.wait()
        with self._x.frozen():
            self._check_aim(frame, point)
            self._move(point)
            if self._pointer() != point:
                raise DeskhandError(
                    "covered", f"the pointer cannot reach {point}", "deskhand windows"
                )
            for code in codes:
                fake(X.KeyPress, code)
            for number in range(count):
                # Chromium takes two presses with one timestamp for the same press.
                fake(X.ButtonPress, button, time=_CLICK_GAP_MS if number and is_click else 0)
                fake(X.ButtonRelease, button)
            for code in reversed(codes):
                fake(X.KeyRelease, code)
