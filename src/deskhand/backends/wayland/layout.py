"""Which key gives which character in a keyboard layout, as libxkbcommon compiles it."""

import ctypes
import functools
from ctypes import POINTER, byref, c_char_p, c_uint32, c_void_p
from typing import NamedTuple

from deskhand.backends.x11.keymap import keysym
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import NAMED_KEYS

# XKB's codes are the kernel's, plus this.
_OFFSET = 8
# Beyond the main block, characters are repeated on keys that few apps know.
_MAIN_BLOCK = range(9, 136)
_KEYPAD = range(0xFF80, 0xFFBE)
_NO_ENVIRONMENT = 2


class Stroke(NamedTuple):
    # As the kernel numbers keys.
    code: int
    symbol: int
    shifted: bool


@functools.cache
def strokes(layout: str, variant: str = "") -> dict[str, Stroke]:
    """By character, or by the name in `model.keys`. Empty for a layout that is not installed."""
    xkb = _library()
    context = c_void_p(xkb.xkb_context_new(_NO_ENVIRONMENT))
    names = (c_char_p * 5)(b"evdev", b"pc105", layout.encode(), variant.encode(), b"")
    keymap = c_void_p(xkb.xkb_keymap_new_from_names(context, names, 0))
    named = {key: keysym(key) for key in (*NAMED_KEYS, "\n", "\t")}
    found: dict[str, Stroke] = {}
    symbols = POINTER(c_uint32)()
    for level in (0, 1) if keymap else ():
        for code in _MAIN_BLOCK:
            count = xkb.xkb_keymap_key_get_syms_by_level(keymap, code, 0, level, byref(symbols))
            if count == 1 and (symbol := symbols[0]) not in _KEYPAD:
                char = chr(xkb.xkb_keysym_to_utf32(symbol))
                keys = [key for key, it in named.items() if it == symbol]
                for key in keys + [char] * char.isprintable():
                    found.setdefault(key, Stroke(code - _OFFSET, symbol, bool(level)))
    xkb.xkb_keymap_unref(keymap)
    xkb.xkb_context_unref(context)
    return found


def _library() -> ctypes.CDLL:
    try:
        xkb = ctypes.CDLL("libxkbcommon.so.0")
    except OSError:
        message, hint = "keys need libxkbcommon", "sudo apt-get install libxkbcommon0"
        raise DeskhandError("unsupported", message, hint) from None
    xkb.xkb_context_new.restype = xkb.xkb_keymap_new_from_names.restype = c_void_p
    return xkb
