"""Which key gives which character in a keyboard layout, as libxkbcommon compiles it."""

import ctypes
import functools
import itertools
from ctypes import POINTER, byref, c_char_p, c_uint32, c_void_p
from typing import NamedTuple

from deskhand.backends.linux.x11.keymap import keysym
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import NAMED_KEYS

# XKB's codes are the kernel's, plus this.
_OFFSET = 8
# Beyond the main block, characters are repeated on keys that few apps know.
_MAIN_BLOCK = range(9, 136)
_KEYPAD = range(0xFF80, 0xFFBE)
_NO_ENVIRONMENT, _TEXT = 2, 1


class Stroke(NamedTuple):
    # As the kernel numbers keys.
    code: int
    symbol: int
    shifted: bool


@functools.cache
def strokes(layout: str, variant: str = "") -> dict[str, Stroke]:
    """By character, or by the name in `model.keys`. Empty for a layout that is not installed."""
    names = (c_char_p * 5)(b"evdev", b"pc105", layout.encode(), variant.encode(), b"")
    return next(iter(_compiled("xkb_keymap_new_from_names", names)), {})


@functools.lru_cache(maxsize=4)
def all_in(keymap: bytes) -> list[dict[str, Stroke]]:
    """The strokes of each layout in a keymap as a compositor sends it."""
    return _compiled("xkb_keymap_new_from_string", keymap, _TEXT)


def _compiled(maker: str, *source: object) -> list[dict[str, Stroke]]:
    xkb = _library()
    xkb.xkb_context_new.restype = getattr(xkb, maker).restype = c_void_p
    context = c_void_p(xkb.xkb_context_new(_NO_ENVIRONMENT))
    keymap = c_void_p(getattr(xkb, maker)(context, *source, 0))
    count = xkb.xkb_keymap_num_layouts(keymap) if keymap else 0
    layouts = [_strokes(xkb, keymap, index) for index in range(count)]
    xkb.xkb_keymap_unref(keymap)
    xkb.xkb_context_unref(context)
    return layouts


def _strokes(xkb: ctypes.CDLL, keymap: c_void_p, index: int) -> dict[str, Stroke]:
    named = {key: keysym(key) for key in (*NAMED_KEYS, "\n", "\t")}
    found: dict[str, Stroke] = {}
    symbols = POINTER(c_uint32)()
    for level, code in itertools.product((0, 1), _MAIN_BLOCK):
        count = xkb.xkb_keymap_key_get_syms_by_level(keymap, code, index, level, byref(symbols))
        if count == 1 and (symbol := symbols[0]) not in _KEYPAD:
            char = chr(xkb.xkb_keysym_to_utf32(symbol))
            keys = [key for key, it in named.items() if it == symbol]
            for key in keys + [char] * char.isprintable():
                found.setdefault(key, Stroke(code - _OFFSET, symbol, bool(level)))
    return found


def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL("libxkbcommon.so.0")
    except OSError:
        message, hint = "keys need libxkbcommon", "sudo apt-get install libxkbcommon0"
        raise DeskhandError("unsupported", message, hint) from None
