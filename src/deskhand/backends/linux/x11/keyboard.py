"""Real keys through XTEST: any character under any layout, into one window or none."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial

from Xlib import X

from deskhand.backends.linux.x11.connection import Connection
from deskhand.backends.linux.x11.guard import Guard, Leftovers, undo
from deskhand.backends.linux.x11.keymap import Keymap, Stroke, keysym
from deskhand.backends.linux.x11.windows import X11Windows
from deskhand.backends.linux.x11.xkb import Locks, Xkb
from deskhand.backends.seam.waiting import STALL_LIMIT
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import Chord
from deskhand.model.native import Frame

# Keys sent between two checks of the focus, and of whether the app keeps up.
_BURST = 24
# What an app that cannot be asked is given to read a burst.
_BLIND_PAUSE = 0.05
# How long a grab or a modifier that is somebody else's is waited for.
_BUSY_LIMIT = 1.0
_LOCK_KEYS = {"capslock", "numlock", "scrolllock"}


class Keyboard:
    def __init__(self, x: Connection, windows: X11Windows, guard: Guard) -> None:
        self._x, self._windows, self._guard = x, windows, guard
        self._xkb = Xkb(x.display)
        self._probe = x.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        self._held: dict[str, int] = {}

    async def send(
        self, frame: Frame, chords: Sequence[Chord], pause: Callable[[], float] | None = None
    ) -> None:
        sent = 0
        try:
            async with self._plain_layout(frame, chords) as keymap:
                while sent < len(chords):
                    burst = self._next_burst(keymap, chords, sent, 1 if pause else _BURST)
                    await self._when_ours(frame, partial(self._strike, keymap, burst))
                    sent += len(burst)
                    await self._caught_up(frame, last=sent == len(chords))
                    if pause and sent < len(chords):
                        await asyncio.sleep(pause())
        except DeskhandError as error:
            if sent:
                error.delivered = "yes" if error.code == "covered" else "unknown"
            error.details["typed"] = sent
            raise

    async def hold(self, frame: Frame | None, key: str, down: bool) -> None:
        def change() -> None:
            stroke = Keymap(self._x.display).strokes.get(keysym(key))
            if not stroke:
                raise DeskhandError(
                    "unsupported", f"this keyboard layout has no key {key!r}", "deskhand press KEY"
                )
            if down:
                self._held[key] = stroke.code
                self._note_held()
            self._x.display.xtest_fake_input(X.KeyPress if down else X.KeyRelease, stroke.code)
            if not down:
                self._held.pop(key, None)
                self._x.display.sync()
                self._note_held()

        await (self._when_ours(frame, change) if frame else self._x.run(change))

    def modifier_codes(self, modifiers: Sequence[str]) -> list[int]:
        """Runs on the connection's thread."""
        return self._codes(Keymap(self._x.display), modifiers) if modifiers else []

    @property
    def held(self) -> list[str]:
        return list(self._held)

    def forget_held(self) -> None:
        self._held.clear()

    def _note_held(self) -> None:
        self._guard.leftovers.keys = list(self._held.values())
        self._guard.note()

    def _codes(self, keymap: Keymap, modifiers: Sequence[str]) -> list[int]:
        return [keymap.strokes[keysym(key)].code for key in modifiers if key not in self._held]

    @contextlib.asynccontextmanager
    async def _plain_layout(self, frame: Frame, chords: Sequence[Chord]) -> AsyncIterator[Keymap]:
        """Switch to the first layout with Caps Lock off, and put everything back afterwards."""
        leftovers = self._guard.leftovers

        def prepare() -> Keymap:
            locks = self._xkb.locks()
            plain = Locks(locks.modifiers & ~(X.LockMask | X.ShiftMask), 0)
            if locks != plain and not all(chord.key in _LOCK_KEYS for chord in chords):
                leftovers.locks = locks
                self._guard.note()
                self._xkb.lock(plain)
            return Keymap(self._x.display)

        def restore() -> None:
            undo(self._x.display, Leftovers(lent=leftovers.lent, locks=leftovers.locks))
            leftovers.lent, leftovers.locks = [], None
            self._guard.note()

        async def put_back(interrupted: bool) -> None:
            if interrupted and leftovers.lent:
                await self._windows.responds(frame, _BUSY_LIMIT)
            if leftovers.lent or leftovers.locks:
                await self._x.run(restore)

        interrupted = True
        try:
            yield await self._x.run(prepare)
            interrupted = False
        finally:
            await asyncio.shield(put_back(interrupted))

    def _next_burst(
        self, keymap: Keymap, chords: Sequence[Chord], start: int, most: int
    ) -> list[Chord]:
        burst: list[Chord] = []
        foreign: set[str] = set()
        for chord in chords[start : start + most]:
            if keysym(chord.key) not in keymap.strokes:
                foreign.add(chord.key)
            if len(foreign) > len(keymap.spare):
                break
            burst.append(chord)
            # Such a key may open or close a window, so the focus is checked again after it.
            if chord.modifiers or len(chord.key) > 1 or chord.key == "\n":
                break
        if not burst:
            raise DeskhandError(
                "unsupported",
                "the keyboard has no spare key for a character that its layout lacks",
                "deskhand paste TEXT",
            )
        return burst

    def _strike(self, keymap: Keymap, burst: Sequence[Chord]) -> None:
        display = self._x.display
        symbols = [keysym(chord.key) for chord in burst]
        foreign = dict.fromkeys(symbol for symbol in symbols if symbol not in keymap.strokes)
        lent = dict(zip(foreign, keymap.spare, strict=False))
        if len(lent) > len(self._guard.leftovers.lent):
            self._guard.leftovers.lent = list(lent.values())
            self._guard.note()
        for symbol, code in lent.items():
            display.change_keyboard_mapping(code, [(symbol, symbol)])
        for chord, symbol in zip(burst, symbols, strict=True):
            stroke = keymap.strokes.get(symbol) or Stroke(lent[symbol], False)
            shift = ("shift",) if stroke.shifted and "shift" not in chord.modifiers else ()
            codes = [*self._codes(keymap, chord.modifiers + shift), stroke.code]
            for code in codes:
                display.xtest_fake_input(X.KeyPress, code)
            for code in reversed(codes):
                display.xtest_fake_input(X.KeyRelease, code)

    async def _when_ours(self, frame: Frame, send: Callable[[], None]) -> None:
        """Send keys in the same instant as finding that they will reach the window unchanged."""
        obstacle: str | None = None

        def attempt() -> bool:
            nonlocal obstacle
            with self._x.frozen():
                # An open menu takes the keys by a grab, wherever the focus is.
                by_menu = self._windows.has_popup(frame) and self._is_grabbed()
                if not by_menu and not self._windows.has_focus(frame):
                    raise DeskhandError(
                        "covered", "the window has lost the keyboard focus", "deskhand windows"
                    )
                if not (obstacle := self._obstacle(by_menu)):
                    send()
            return not obstacle

        if not await self._windows.until(attempt, _BUSY_LIMIT):
            raise DeskhandError("covered", str(obstacle), "try again when the keyboard is free")

    def _obstacle(self, by_menu: bool) -> str | None:
        if self._held:
            return None
        if self._xkb.held_modifiers():
            return "somebody is holding a modifier key down"
        if not by_menu and self._is_grabbed():
            return "another program's menu or a screen lock has the keyboard"
        return None

    def _is_grabbed(self) -> bool:
        # Grabbing for a window that is not shown always fails, but says whether there is a grab.
        status = self._probe.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        return bool(status == X.AlreadyGrabbed)

    async def _caught_up(self, frame: Frame, last: bool) -> None:
        """Wait until the app has read its keys: only then may a lent key change its meaning."""
        if last and not self._guard.leftovers.lent:
            return
        answer = await self._windows.responds(frame, STALL_LIMIT.get())
        if answer is None and self._guard.leftovers.lent:
            await asyncio.sleep(_BLIND_PAUSE)
        elif answer is False:
            raise DeskhandError(
                "app_unresponsive", f"{frame.app} stopped reading keys", "deskhand snapshot"
            )
