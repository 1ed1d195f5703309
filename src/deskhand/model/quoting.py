"""Text from apps, made safe to print."""

import json
import re
from collections.abc import Callable
from contextvars import ContextVar

# Takes the present command's secrets out of a text, which `quote` does before it cuts or escapes.
MASKING: ContextVar[Callable[[str], str]] = ContextVar("masking", default=str)

_SHORT = {"\n": "\\n", "\t": "\\t", "\r": "\\r"}
# Characters that Python calls printable, but that draw nothing: fillers and variation selectors.
# U+FE0E and U+FE0F stay, since emoji are spelt with them.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0d\uffa0"
    "\U000e0100-\U000e01ef]"
)


def escape(text: str) -> str:
    """Spell out whatever could end the line, steer a terminal or hide from a reader."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else _spelt(char) for char in text)
    return text if text.isascii() else _BLANK.sub(lambda match: _spelt(match[0]), text)


def quote(text: str, most: int | None = None) -> str:
    """For a message: without secrets, and cut to `most` characters."""
    return literal(MASKING.get()(text)[:most])


def literal(text: str) -> str:
    """Exactly this text, in quotes that a selector reads back."""
    return '"' + escape(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def escape_lines(text: str) -> list[str]:
    """The lines of a document, with their tabs kept."""
    return ["\t".join(map(escape, line.split("\t"))) for line in re.split(r"\r?\n", text)]


def _spelt(char: str) -> str:
    code = ord(char)
    return _SHORT.get(char) or (f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}")


def escape_json(text: str) -> str:
    """Spell out, in JSON's own way, what an encoder leaves raw and `escape` would not."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)
    return text if text.isascii() else _BLANK.sub(lambda match: json.dumps(match[0])[1:-1], text)
