"""Which key gives which character, in the first layout of XTEST's keyboard as it is now."""

from typing import Any, NamedTuple

from Xlib import XK, X

_NAMES = {
    "ctrl": "Control_L",
    "alt": "Alt_L",
    "shift": "Shift_L",
    "super": "Super_L",
    "enter": "Return",
    "\n": "Return",
    "\t": "Tab",
    "backspace": "BackSpace",
    "pageup": "Prior",
    "pagedown": "Next",
    "capslock": "Caps_Lock",
    "numlock": "Num_Lock",
    "scrolllock": "Scroll_Lock",
}
_UNICODE = 0x01000000


class Stroke(NamedTuple):
    code: int
    shifted: bool


def keysym(key: str) -> int:
    """The X name of a character, or of a key of `model.keys`."""
    if key in _NAMES or len(key) > 1:
        return int(XK.string_to_keysym(_NAMES.get(key, key.capitalize())))
    return ord(key) if ord(key) < 0x100 else _UNICODE + ord(key)


class Keymap:
    def __init__(self, display: Any) -> None:
        first, last = display.display.info.min_keycode, display.display.info.max_keycode
        # Each keyboard may have its own map, and the server shows that of the one used last.
        # Letting go of a key that is not down counts as a use, and reaches no window.
        display.xtest_fake_input(X.KeyRelease, first)
        rows = dict(enumerate(display.get_keyboard_mapping(first, last - first + 1), first))
        self._rows = rows
        self.strokes: dict[int, Stroke] = {}
        for level in (0, 1):
            for code, symbols in rows.items():
                # Codes above the main block repeat its characters on keys that few apps know.
                if symbols[level] != X.NoSymbol and (code < 136 or symbols[level] > 0xFF):
                    self.strokes.setdefault(symbols[level], Stroke(code, bool(level)))
        # Keys with no meaning, which can be lent to characters that the layout lacks. The lowest
        # code is left out, since Chromium takes it for no key at all.
        self.spare = [code for code, symbols in rows.items() if not any(symbols) and code > first]

    def in_second_layout(self, symbol: int) -> int | None:
        """The code of the key that gives a symbol there, unshifted."""
        return next((code for code, it in self._rows.items() if symbol in it[2:3]), None)
