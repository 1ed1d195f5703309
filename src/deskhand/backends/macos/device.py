"""Single events of the pointer and keyboard, through Quartz."""

from typing import Any

import HIServices
import Quartz

from deskhand.backends.macos.windows import MacWindows
from deskhand.backends.seam.input import Button, Direction
from deskhand.model import utf16
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Frame

# Each button's number, and its events: up, down, and a move while it is down.
_BUTTONS = {
    "left": (
        Quartz.kCGMouseButtonLeft,
        (Quartz.kCGEventLeftMouseUp, Quartz.kCGEventLeftMouseDown, Quartz.kCGEventLeftMouseDragged),
    ),
    "right": (
        Quartz.kCGMouseButtonRight,
        (
            Quartz.kCGEventRightMouseUp,
            Quartz.kCGEventRightMouseDown,
            Quartz.kCGEventRightMouseDragged,
        ),
    ),
    "middle": (
        Quartz.kCGMouseButtonCenter,
        (
            Quartz.kCGEventOtherMouseUp,
            Quartz.kCGEventOtherMouseDown,
            Quartz.kCGEventOtherMouseDragged,
        ),
    ),
}
_FUNCTION_KEYS = (122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111, 105, 107, 113, 106)
# The kVK_ codes of HIToolbox's Events.h that are the same in every layout.
_KEYS = {
    "enter": 36,
    "tab": 48,
    " ": 49,
    "backspace": 51,
    "escape": 53,
    "capslock": 57,
    "super": 55,
    "shift": 56,
    "alt": 58,
    "ctrl": 59,
    "home": 115,
    "pageup": 116,
    "delete": 117,
    "end": 119,
    "pagedown": 121,
    "left": 123,
    "right": 124,
    "down": 125,
    "up": 126,
    **{f"f{number}": code for number, code in enumerate((*_FUNCTION_KEYS, 64, 79, 80, 90), 1)},
}
_MASKS = {
    _KEYS["super"]: Quartz.kCGEventFlagMaskCommand,
    _KEYS["shift"]: Quartz.kCGEventFlagMaskShift,
    _KEYS["alt"]: Quartz.kCGEventFlagMaskAlternate,
    _KEYS["ctrl"]: Quartz.kCGEventFlagMaskControl,
}
_LAYOUT_CODES = range(51)
_LINES_A_NOTCH = 3


class MacDevice:
    character_gap = 0.0

    def __init__(self, windows: MacWindows) -> None:
        self.has_keyboard, self.takes_click = windows.has_keyboard, windows.takes_click
        # An event does not take its modifiers or its button from the events before it.
        self._flags = 0
        self._dragging: Button | None = None

    def check(self, frame: Frame) -> None:
        if not HIServices.AXIsProcessTrusted():
            message = "macOS drops input from a program without the Accessibility permission"
            raise DeskhandError("permission", message, "deskhand permissions grant")

    def pointer(self) -> Point:
        place = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        return Point(round(place.x), round(place.y))

    def move(self, point: Point) -> None:
        number, kinds = _BUTTONS[self._dragging or "left"]
        kind = kinds[2] if self._dragging else Quartz.kCGEventMouseMoved
        self._post(Quartz.CGEventCreateMouseEvent(None, kind, (point.x, point.y), number))

    def button(self, button: Button, down: bool, count: int) -> None:
        (number, kinds), point = _BUTTONS[button], self.pointer()
        event = Quartz.CGEventCreateMouseEvent(None, kinds[down], (point.x, point.y), number)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, count)
        self._dragging = button if down else None
        self._post(event)

    def notch(self, direction: Direction) -> None:
        lines = _LINES_A_NOTCH if direction in ("up", "left") else -_LINES_A_NOTCH
        down, across = (lines, 0) if direction in ("up", "down") else (0, lines)
        unit = Quartz.kCGScrollEventUnitLine
        self._post(Quartz.CGEventCreateScrollWheelEvent(None, unit, 2, down, across))

    def code(self, key: str) -> tuple[int, tuple[str, ...]] | None:
        if key in _KEYS or len(key) > 1:
            return (_KEYS[key], ()) if key in _KEYS else None
        # Codes are places on the keyboard: where one layout has A, another has Q. A layout with no
        # Latin letters gives them while Command is held.
        shift, command = Quartz.kCGEventFlagMaskShift, Quartz.kCGEventFlagMaskCommand
        for flags, needed in ((0, ()), (shift, ("shift",)), (command, ())):
            for code in _LAYOUT_CODES:
                event = Quartz.CGEventCreateKeyboardEvent(None, code, True)
                Quartz.CGEventSetFlags(event, flags)
                if Quartz.CGEventKeyboardGetUnicodeString(event, 4, None, None)[1] == key:
                    return code, needed
        return None

    def key(self, code: int, down: bool) -> None:
        mask = _MASKS.get(code, 0)
        self._flags = self._flags | mask if down else self._flags & ~mask
        self._post(Quartz.CGEventCreateKeyboardEvent(None, code, down))

    def character(self, character: str) -> None:
        units = utf16.units(character)
        for down in (True, False):
            event = Quartz.CGEventCreateKeyboardEvent(None, 0, down)
            Quartz.CGEventKeyboardSetUnicodeString(event, units, character)
            # With Command held, its code would make it a shortcut.
            Quartz.CGEventSetFlags(event, 0)
            Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)

    def _post(self, event: Any) -> None:
        Quartz.CGEventSetFlags(event, self._flags)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
