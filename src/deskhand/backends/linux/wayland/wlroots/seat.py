"""A virtual pointer, and a virtual keyboard with a keymap of our own that has any character."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from deskhand.backends.linux.i3_ipc import Ipc
from deskhand.backends.linux.libraries import loaded_by
from deskhand.backends.linux.wayland import layout
from deskhand.backends.linux.wayland.devices import PLUG_IN_TIME
from deskhand.backends.linux.wayland.input import AXES, BUTTONS, NOTCH
from deskhand.backends.linux.wayland.outputs import Outputs
from deskhand.backends.linux.wayland.overlays import LAYER_SHELL, OVERLAY, TOP, Overlay
from deskhand.backends.linux.wayland.wire import Events, Wire, shared_memory
from deskhand.backends.linux.x11.keymap import keysym
from deskhand.backends.seam.input import Button, Direction
from deskhand.model.geometry import Point
from deskhand.model.keys import Chord
from deskhand.model.native import Frame

KEYBOARDS, POINTERS = "zwp_virtual_keyboard_manager_v1", "zwlr_virtual_pointer_manager_v1"
_CREATE = _GET_POINTER = 0
_MOTION, _MOTION_ABSOLUTE, _BUTTON, _FRAME, _AXIS_SOURCE, _AXIS_DISCRETE = 0, 1, 2, 4, 5, 7
_KEYMAP, _KEY, _MODIFIERS = 0, 1, 2
_XKB_TEXT, _WHEEL = 1, 0
_MASKS = {"shift": 1, "ctrl": 4, "alt": 8, "super": 64}
_LOCKS = {"capslock": 2, "numlock": 16}
# The keys that are lent to other characters, by code. Chromium goes by a key's place as well as by
# its meaning, so they are those of letters.
_LENDABLE = {
    first + index: f"{row}{index + 1:02}"
    for row, first, count in (("AD", 16, 10), ("AC", 30, 9), ("AB", 44, 7))
    for index in range(count)
}
_KEYMAP_TEXT = """xkb_keymap {
xkb_keycodes { include "evdev" }; xkb_types { include "complete" };
xkb_compat { include "complete" }; xkb_symbols { include "pc+us" %s };
};\0"""


class VirtualSeat:
    def __init__(
        self,
        wire: Wire,
        outputs: Outputs,
        ipc: Ipc | None,
        is_x11: Callable[[Frame], Awaitable[bool]],
    ) -> None:
        self._wire, self._outputs, self._ipc, self._is_x11 = wire, outputs, ipc, is_x11
        self._pointer = self._keyboard = 0
        self._plugging = asyncio.Lock()
        self._last: Point | None = None
        self._entered: list[tuple[int, float, float]] = []
        self._under = 0
        self._old_probes: list[Overlay] = []
        self._buttons = 0
        self._locked = 0
        self._down: dict[str, int] = {}
        self._lent: dict[str, int] = {}
        self._coming: list[str] = []

    @contextlib.asynccontextmanager
    async def plugged_in(self) -> AsyncIterator[None]:
        await self._plug_in()
        yield

    async def pointer(self) -> Point:
        """Only a surface under the pointer is told where it is, so one is laid over everything."""
        await self._plug_in()
        # While a menu or a drag holds the pointer, no other surface hears of it.
        self._last = (None if self._buttons else await self._found()) or self._last
        if not self._last:
            # Keys must work all the same, so it is put in a place that is known.
            corner = (await self._outputs.all())[0].display.bounds
            self._last = Point(corner.x, corner.bottom - 1)
            await self.move(self._last)
        return self._last

    async def move(self, point: Point) -> None:
        await self._plug_in()
        start, self._last = self._last, point
        if not self._ipc:
            await self._warp(point)
            return
        if not self._buttons or not start:
            # Moved by a device, it would take the focus along, as sway is usually set up. The
            # last pixel is left to the device, since menus ignore a pointer that has not moved.
            monitors = (it.display.bounds for it in await self._outputs.all())
            start = Point(point.x - 1, point.y)
            if not any(it.contains(start) for it in monitors):
                start = Point(point.x + 1, point.y)
            await self._warp(start)
        await self._point(_MOTION, "ff", point.x - start.x, point.y - start.y)

    async def is_under_panel(self, frame: Frame, point: Point) -> bool:
        """Whether a notification, panel or launcher would take the pointer there.

        No protocol tells. So a clear surface is laid between those and the windows, and the
        pointer is tried on that. The window below sees only that it leaves and comes back.
        """
        if self._buttons or frame.popups or not self._wire.numbers(LAYER_SHELL):
            return False
        await self._plug_in()
        start = self._last or point
        # A fullscreen window lies over the lower level.
        level = OVERLAY if "fullscreen" in frame.states else TOP
        async with self._new_probes(level) as probes:
            is_covered = await self._misses(point, probes, start)
        monitors = [it.bounds for it in probes]
        # sway 1.7 puts a new surface under the others of its level, and 1.10 over them.
        if not is_covered and level == TOP and self._old_probes:
            if monitors != [it.bounds for it in self._old_probes]:
                await self.keep_place_in_stack()
            is_covered = await self._misses(point, self._old_probes, start)
        await self._hand_back()
        return is_covered

    async def keep_place_in_stack(self) -> None:
        """Make probes now, so that they are older than the notifications to come."""
        for probe in self._old_probes:
            probe.close()
        outputs = await self._outputs.all()
        self._old_probes = [Overlay(self._wire, it, TOP, "pointer") for it in outputs]

    async def button(self, button: Button, down: bool) -> None:
        self._buttons += 1 if down else -1
        await self._point(_BUTTON, "uu", BUTTONS[button], down)

    async def notch(self, direction: Direction) -> None:
        axis, sign = AXES[direction]
        self._wire.send(self._pointer, _AXIS_SOURCE, "u", _WHEEL)
        await self._point(_AXIS_DISCRETE, "ufi", axis, sign * NOTCH, sign)

    async def can_type(self, frame: Frame, text: str) -> bool:
        if set(text) <= layout.strokes("us").keys():
            return True
        # An X11 app fetches a keymap in its own time, and may read keys with a later one.
        if await self._is_x11(frame):
            return False
        # Chromium keeps only the low 16 bits of a key's character, so an emoji comes out wrong.
        return max(text) <= "\uffff" or not _is_chromium(frame.pid)

    @contextlib.asynccontextmanager
    async def keys(self, chords: Sequence[Chord]) -> AsyncIterator[None]:
        usual = layout.strokes("us")
        self._coming = list(dict.fromkeys(it.key for it in chords if it.key not in usual))
        try:
            yield
        finally:
            self._coming = []

    def needs_shift(self, key: str) -> bool:
        stroke = layout.strokes("us").get(key)
        return bool(stroke and stroke.shifted)

    async def key(self, key: str, down: bool) -> None:
        if down:
            self._down[key] = self._code(key)
            self._locked ^= _LOCKS.get(key, 0)
        elif key not in self._down:
            return
        code = self._down[key] if down else self._down.pop(key)
        self._wire.send(self._keyboard, _KEY, "uuu", _now(), code, down)
        if key in _MASKS or key in _LOCKS:
            self._tell_modifiers()
        await self._wire.sync()

    def _tell_modifiers(self) -> None:
        depressed = sum(_MASKS.get(key, 0) for key in self._down)
        self._wire.send(self._keyboard, _MODIFIERS, "uuuu", depressed, 0, self._locked, 0)

    def _code(self, key: str) -> int:
        usual = layout.strokes("us")
        if stroke := usual.get(key):
            if stroke.code in self._lent.values():
                self._load({})
            return stroke.code
        if key not in self._lent:
            later = self._coming[self._coming.index(key) :] if key in self._coming else [key]
            free = [code for code in _LENDABLE if code not in self._down.values()]
            self._load(dict(zip(later, free, strict=False)))
        return self._lent[key]

    def _load(self, lent: dict[str, int]) -> None:
        """Apps get a keymap in its place among the keys, so none is read with the wrong one."""
        self._lent = lent
        changes = (
            f"replace key <{_LENDABLE[code]}> {{ [ {keysym(key):#x} ] }};"
            for key, code in lent.items()
        )
        text = (_KEYMAP_TEXT % " ".join(changes)).encode()
        with shared_memory(len(text), text) as memory:
            self._wire.send(self._keyboard, _KEYMAP, "uhu", _XKB_TEXT, memory, len(text))
        self._tell_modifiers()

    async def _point(self, request: int, spelling: str, *values: object) -> None:
        self._wire.the(POINTERS)
        self._wire.send(self._pointer, request, "u" + spelling, _now(), *values)
        self._wire.send(self._pointer, _FRAME)
        await self._wire.sync()

    async def _found(self) -> Point | None:
        self._entered.clear()
        async with self._new_probes(OVERLAY) as probes, self._showing(probes):
            if not self._entered:
                await self._point(_MOTION, "ff", 0, 0)
        places = {it.surface: it.bounds for it in probes}
        for surface, x, y in self._entered:
            if place := places.get(surface):
                await self._hand_back()
                return Point(place.x + int(x), place.y + int(y))
        return None

    @contextlib.asynccontextmanager
    async def _new_probes(self, level: int) -> AsyncIterator[list[Overlay]]:
        """A clear surface for each monitor."""
        with contextlib.ExitStack() as made:
            probes = (Overlay(self._wire, it, level, "pointer") for it in await self._outputs.all())
            yield [made.enter_context(contextlib.closing(it)) for it in probes]

    @contextlib.asynccontextmanager
    async def _showing(self, probes: list[Overlay]) -> AsyncIterator[None]:
        self._under = 0
        async with contextlib.AsyncExitStack() as shown:
            for probe in probes:
                await shown.enter_async_context(probe.shown())
            await self._wire.sync()
            yield
        await self._wire.sync()

    async def _misses(self, point: Point, probes: list[Overlay], back: Point) -> bool:
        async def enters(at: Point) -> bool:
            await self._warp(at)
            await self._wire.sync()
            return any(it.surface == self._under for it in probes)

        async with self._showing(probes):
            misses = False
            if not await enters(point):
                # While a menu holds the pointer, no other surface hears of it anywhere.
                for it in (probe.bounds for probe in probes):
                    for at in (it.center, Point(it.x, it.y), Point(it.right - 1, it.bottom - 1)):
                        misses = misses or await enters(at)
            await self._warp(back)
        return misses

    async def _hand_back(self) -> None:
        """Only this gives the pointer back to the window that is under it."""
        if self._ipc:
            await self._ipc.run("seat - cursor move 0 0")
        await self._point(_MOTION, "ff", 0, 0)

    async def _warp(self, point: Point) -> None:
        if self._ipc:
            await self._ipc.run(f"seat - cursor set {point.x} {point.y}")
            return
        # To the middle of the pixel, so that no rounding puts it in the one before.
        whole = await self._outputs.bounds()
        x, y = max(point.x - whole.x, 0), max(point.y - whole.y, 0)
        halves = 2 * x + 1, 2 * y + 1, 2 * whole.width, 2 * whole.height
        await self._point(_MOTION_ABSOLUTE, "uuuu", *halves)

    def _on_enter(self, _serial: int, surface: int, x: float, y: float) -> None:
        self._under = surface
        self._entered.append((surface, x, y))

    def _on_leave(self, _serial: int, _surface: int) -> None:
        self._under = 0

    async def _plug_in(self) -> None:
        async with self._plugging:
            if self._keyboard:
                return
            wire, seat = self._wire, self._wire.the("wl_seat")
            keyboards = wire.the(KEYBOARDS)
            self._keyboard = wire.new()
            wire.send(keyboards, _CREATE, "uu", seat, self._keyboard)
            self._load({})
            if wire.numbers(POINTERS):
                pointers = wire.the(POINTERS)
                self._pointer = wire.new()
                wire.send(pointers, _CREATE, "uu", seat, self._pointer)
                events: Events = {0: ("uuff", self._on_enter), 1: ("uu", self._on_leave)}
                wire.make(seat, _GET_POINTER, on=events)
            await wire.sync()
            await asyncio.sleep(PLUG_IN_TIME)


def _is_chromium(pid: int | None) -> bool:
    """Electron apps too, and whether or not they publish a tree."""
    return "/resources.pak" in loaded_by(pid)


def _now() -> int:
    return time.monotonic_ns() // 1_000_000 & 0xFFFFFFFF
