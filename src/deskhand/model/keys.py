"""Keys and chords, as users spell them."""

import difflib
import re
import sys
from typing import NamedTuple

from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

MODIFIERS = ("ctrl", "alt", "shift", "super")
END_OF_TEXT = "super+down" if sys.platform == "darwin" else "ctrl+end"
START_OF_TEXT = "super+up" if sys.platform == "darwin" else "ctrl+home"
NAMED_KEYS = frozenset(
    {
        *MODIFIERS,
        *("enter", "tab", "escape", "backspace", "delete", "insert", "menu", "print", "pause"),
        *("up", "down", "left", "right", "home", "end", "pageup", "pagedown"),
        *("capslock", "numlock", "scrolllock"),
        *(f"f{number}" for number in range(1, 25)),
    }
)
_SYNONYMS = {
    "control": "ctrl",
    "option": "alt",
    "opt": "alt",
    "cmd": "super",
    "command": "super",
    "meta": "super",
    "win": "super",
    "mod": "super" if sys.platform == "darwin" else "ctrl",
    "return": "enter",
    "esc": "escape",
    "del": "delete",
    "ins": "insert",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "arrowup": "up",
    "arrowdown": "down",
    "arrowleft": "left",
    "arrowright": "right",
    "contextmenu": "menu",
    "printscreen": "print",
    "space": " ",
    "plus": "+",
    "minus": "-",
    "equal": "=",
    "comma": ",",
    "period": ".",
    "slash": "/",
    "backslash": "\\",
}


class Chord(NamedTuple):
    """Modifiers, in the order of MODIFIERS, and one key: a name or a single character."""

    modifiers: tuple[str, ...]
    key: str

    @property
    def character(self) -> str:
        """What it types, if anything."""
        if len(self.key) > 1 or set(self.modifiers) - {"shift"}:
            return ""
        return self.key.upper() if self.modifiers else self.key

    def __str__(self) -> str:
        return "+".join((*self.modifiers, {" ": "space", "+": "plus"}.get(self.key, self.key)))


def parse_key(word: str) -> str:
    if len(word) == 1 and word.isprintable():
        return word
    plain = re.sub(r"[-_ ]", "", word.lower())
    key = _SYNONYMS.get(plain, plain)
    if key in NAMED_KEYS or plain in _SYNONYMS:
        return key
    near = difflib.get_close_matches(plain[:40], [*sorted(NAMED_KEYS), *_SYNONYMS], 1)
    raise DeskhandError(
        "usage",
        f"there is no key named {quote(word, 40)}"
        + (f"; the nearest is {near[0]}" if near else ""),
        "deskhand press --help (text goes to `deskhand type`)",
    )


def parse_modifiers(text: str) -> tuple[str, ...]:
    keys = {parse_key(word) for word in re.split("[+,]", text)}
    if strangers := keys - set(MODIFIERS):
        raise DeskhandError(
            "usage",
            f"{min(strangers)!r} is not a modifier; those are {', '.join(MODIFIERS)}",
            "deskhand press --help",
        )
    return tuple(modifier for modifier in MODIFIERS if modifier in keys)


def parse_chord(text: str) -> Chord:
    """Read `ctrl+s`. With modifiers a letter's case does not count: `Ctrl+S` has no shift."""
    held, plus, last = text[:-1].rpartition("+")
    key = parse_key(last + text[-1:])
    if not plus:
        return Chord((), key)
    return Chord(parse_modifiers(held), key.lower() if len(key.lower()) == len(key) else key)
