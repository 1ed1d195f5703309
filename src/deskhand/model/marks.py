"""How plain text says what is only drawn: that words are struck out, or figures raised."""

# LibreOffice's own Python imports this too, and may be older.
from __future__ import annotations

import re

# In a mark, this stands for the words that it is put around.
OWN_WORDS = "\0"
_STRUCK = re.compile(r"\[struck: ((?:[^\[\]]|\[[^\[\]]*\])*)\]")
# Not the end of an ordinal, a sign such as ®, or a note in brackets.
_POWER = re.compile(r"(?!(st|nd|rd|th|er|re|ème|TM|SM)\W*$)[-+−(]?[^\W_]")
_MARK = re.compile(rf"{_STRUCK.pattern}|(?<=\S)\^(?:\(([^()]*)\)|([-+−]?\w+))|(?<=\d)_(\d+)")
_SPELT = re.compile(r"\\u((?!d[89a-f])[0-9a-f]{4})")
_SUM = re.compile(r"(?!\().+[-+−*/].")


def struck(words: str) -> str:
    return f"[struck: {words}]"


def unstruck(text: str) -> str:
    return _STRUCK.sub(r"\1", text)


def are_in(text: str) -> bool:
    return bool(_MARK.search(text))


def as_written(text: str) -> str:
    """Words that were copied from an answer, without its marks and spelt-out characters."""
    return "".join(stretches(text))


def stretches(text: str) -> list[str]:
    """The same, cut at each mark."""
    return [unspelt(it) for it in _MARK.split(text) if it is not None]


def unspelt(text: str) -> str:
    return _SPELT.sub(lambda it: chr(int(it[1], 16)), text)


def is_power(before: str, raised: str) -> bool:
    """Whether raised words would run into the character before them."""
    return (before.isalnum() or before == ")") and bool(_POWER.match(raised))


def bracketed(power: str, shown: str | None = None) -> str:
    """`shown` is what stands for it."""
    shown = shown or power
    return f"({shown})" if _SUM.match(power) else shown
