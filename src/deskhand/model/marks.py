"""How plain text says what is only drawn: that words are struck out, or figures raised."""

import re

_STRUCK = re.compile(r"\[struck: (.*?)\]", re.DOTALL)
# Not the end of an ordinal, a sign such as ®, or a note in brackets.
_POWER = re.compile(r"(?!(st|nd|rd|th|er|re|ème|TM|SM)\W*$)[-+−(]?[^\W_]")
_SUM = re.compile(r"(?!\().+[-+−*/].")


def struck(words: str) -> str:
    return f"[struck: {words}]"


def unstruck(text: str) -> str:
    return _STRUCK.sub(r"\1", text)


def is_power(before: str, raised: str) -> bool:
    """Whether raised words would run into the character before them."""
    return (before.isalnum() or before == ")") and bool(_POWER.match(raised))


def bracketed(power: str) -> str:
    return f"({power})" if _SUM.match(power) else power
