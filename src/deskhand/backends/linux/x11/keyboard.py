"""Real keys through XTEST: any character under any layout, into one window or none."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Sequence
from functools import partial

from Xlib import X

from deskhand.backends.linux.threads import is_working
from deskhand.backends.linux.x11.connection import Connection
from deskhand.backends.linux.x11.devices import unused_by_all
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
# What an app that cannot be asked is given to read a burst, if it is idle by then.
_BLIND_PAUSE = 0.05
# How long a grab or a modifier that is somebody else's is waited for.
_BUSY_LIMIT = 1.0
# Qt takes a key that comes again within 10 ms for one that is held down, which apps may drop.
_REPEAT_GAP = 0.012
_LOCK_KEYS = {"capslock", "numlock", "scrolllock"}


class Keyboard:
    def __init__(self, x: Connection, windows: X11Windows, guard: Guard) -> None:
        self._x, self._windows, self._guard = x, windows, guard
        self._xkb = Xkb(x.display)
        self._probe = x.root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        self._held: dict[str, int] = {}
        self._last_place: int | str | None = None
        self._last_at = 0.0

    async def send(
        self, frame: Frame, chords: Sequence[Chord], pause: Callable[[], float] | None = None
    ) -> None:
        sent = 0
        try:
            async with self._plain_keyboard(frame, chords) as keymap:
                while sent < len(chords):
                    burst = self._next_burst(keymap, chords, sent, 1 if pause else _BURST)
                    if _place(keymap, burst[0]) == self._last_place:
                        await asyncio.sleep(self._last_at + _REPEAT_GAP - time.monotonic())
                    await self._when_ours(frame, partial(self._strike, frame, keymap, burst))
                    self._last_place, self._last_at = _place(keymap, burst[-1]), time.monotonic()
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
        def change(group: int = 0) -> None:
            keymap, symbol = Keymap(self._x.display), keysym(key)
            stroke = keymap.strokes.get(symbol)
            # A held key repeats in the layout that is in use, so that layout's own key is best.
            own = keymap.in_second_layout(symbol) if group == 1 and len(key) == 1 else None
            if not (code := self._held.get(key) or own or (stroke and stroke.code)):
                raise DeskhandError(
                    "unsupported", f"this keyboard layout has no key {key!r}", "deskhand press KEY"
                )
            if down:
                self._held[key] = code
                self._note_held()
            with self._xkb.first_layout(0 if own else group):
                self._x.display.xtest_fake_input(X.KeyPress if down else X.KeyRelease, code)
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
    async def _plain_keyboard(self, frame: Frame, chords: Sequence[Chord]) -> AsyncIterator[Keymap]:
        """Turn Caps Lock off, and put the locks and the lent keys back afterwards."""
        leftovers = self._guard.leftovers

        def prepare() -> Keymap:
            locks = self._xkb.state().locks
            plain = Locks(locks.modifiers & ~(X.LockMask | X.ShiftMask), locks.group)
            is_plain = locks == plain and not locks.group
            if not is_plain and not all(chord.key in _LOCK_KEYS for chord in chords):
                leftovers.locks = locks
                self._guard.note()
                self._xkb.lock(plain)
            keymap = Keymap(self._x.display)
            if any(keysym(key) not in keymap.strokes for key in {it.key for it in chords}):
                # The server lends a key, and takes it back, on every keyboard at once.
                keymap.spare = unused_by_all(self._x.display, keymap.spare)
            return keymap

        def restore() -> None:
            ping = self._windows.pinger(frame) if leftovers.lent else None
            for code in leftovers.lent:
                self._lend(code, X.NoSymbol, ping)
            undo(self._x.display, Leftovers(locks=leftovers.locks))
            leftovers.lent, leftovers.locks = [], None
            self._guard.note()

        async def put_back(interrupted: bool) -> None:
            if interrupted and leftovers.lent:
                await self._windows.responds(frame, _BUSY_LIMIT)
            had_lent = bool(leftovers.lent)
            if had_lent or leftovers.locks:
                await self._x.run(restore)
            if had_lent and not interrupted:
                # Whoever asked the app about the text now would take it for hung.
                await self._windows.works_off(frame, STALL_LIMIT.get())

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
            is_again = burst and _place(keymap, chord) == _place(keymap, burst[-1])
            if is_again or len(foreign) > len(keymap.spare):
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

    def _lend(self, code: int, symbol: int, ping: Callable[[], None] | None) -> None:
        self._x.display.change_keyboard_mapping(code, [(symbol, symbol)])
        if ping:
            ping()

    def _strike(self, frame: Frame, keymap: Keymap, burst: Sequence[Chord], group: int) -> None:
        display = self._x.display
        symbols = [keysym(chord.key) for chord in burst]
        foreign = dict.fromkeys(symbol for symbol in symbols if symbol not in keymap.strokes)
        lent = dict(zip(foreign, keymap.spare, strict=False))
        if len(lent) > len(self._guard.leftovers.lent):
            self._guard.leftovers.lent = list(lent.values())
            self._guard.note()
        # A change of the map, and a key after one, are slow for apps. Pings show their progress.
        ping = self._windows.pinger(frame) if lent else None
        for symbol, code in lent.items():
            self._lend(code, symbol, ping)
        with self._xkb.first_layout(group):
            for chord, symbol in zip(burst, symbols, strict=True):
                stroke = keymap.strokes.get(symbol) or Stroke(lent[symbol], False)
                shift = ("shift",) if stroke.shifted and "shift" not in chord.modifiers else ()
                codes = [*self._codes(keymap, chord.modifiers + shift), stroke.code]
                for code in codes:
                    display.xtest_fake_input(X.KeyPress, code)
                for code in reversed(codes):
                    display.xtest_fake_input(X.KeyRelease, code)
                if ping:
                    ping()

    async def _when_ours(self, frame: Frame, send: Callable[[int], None]) -> None:
        """Send keys in the same instant as finding that they will reach the window unchanged.

        `send` is told which layout is in use.
        """
        obstacle: str | None = None

        def attempt() -> bool:
            nonlocal obstacle
            with self._x.frozen():
                # An open menu takes the keys by a grab, wherever the focus is.
                is_drawn = frame.draws_menu and self._windows.has_focus(frame)
                by_menu = (is_drawn or self._windows.has_popup(frame)) and self.is_grabbed()
                if not by_menu and not self._windows.has_focus(frame):
                    raise DeskhandError(
                        "covered", "the window has lost the keyboard focus", "deskhand windows"
                    )
                state = self._xkb.state()
                if not (obstacle := self._obstacle(by_menu, state.held_modifiers)):
                    send(state.locks.group)
            return not obstacle

        if not await self._windows.until(attempt, _BUSY_LIMIT):
            raise DeskhandError("covered", str(obstacle), "try again when the keyboard is free")

    def _obstacle(self, by_menu: bool, held_modifiers: int) -> str | None:
        if self._held:
            return None
        if held_modifiers:
            return "somebody is holding a modifier key down"
        if not by_menu and self.is_grabbed():
            return "another program's menu or password prompt, or a screen lock, has the keyboard"
        return None

    def is_grabbed(self) -> bool:
        # Grabbing for a window that is not shown always fails, but says whether there is a grab.
        status = self._probe.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        return bool(status == X.AlreadyGrabbed)

    def is_pointer_grabbed(self) -> bool:
        free = X.GrabModeAsync
        status = self._probe.grab_pointer(False, 0, free, free, X.NONE, X.NONE, X.CurrentTime)
        return bool(status == X.AlreadyGrabbed)

    async def _caught_up(self, frame: Frame, last: bool) -> None:
        """Wait until the app has read its keys: only then may a lent key change its meaning."""
        if last and not self._guard.leftovers.lent:
            return
        answer = await self._windows.works_off(frame, STALL_LIMIT.get())
        if answer is None and self._guard.leftovers.lent:
            await asyncio.sleep(_BLIND_PAUSE)
            deadline = time.monotonic() + STALL_LIMIT.get()
            while frame.pid and is_working(frame.pid) and time.monotonic() < deadline:
                await asyncio.sleep(_BLIND_PAUSE / 5)
        elif answer is False:
            raise DeskhandError(
                "app_unresponsive", f"{frame.app} stopped reading keys", "deskhand snapshot"
            )


def _place(keymap: Keymap, chord: Chord) -> int | str:
    """The same for two chords that end in one key of the keyboard."""
    stroke = keymap.strokes.get(keysym(chord.key))
    return stroke.code if stroke else chord.key
