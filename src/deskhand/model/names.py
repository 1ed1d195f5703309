"""Names and phrases as they are compared: as a person reads them."""

import re
import unicodedata
from collections.abc import Iterator

_QUOTES = str.maketrans(dict.fromkeys("‘’‚‛ʼ′´‹›", "'") | dict.fromkeys("“”„‟″«»", '"'))
# Marks of direction, joiners, soft hyphens, fillers and variation selectors.
_UNSEEN = re.compile(
    "[\u00ad\u034f\u061c\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]"
)
_BROKEN = re.compile(r"-\n(?<=[^\W\d]-\n)")


def folded(text: str) -> str:
    """Without case, the style of quotes and spaces, Unicode form, and what does not show."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _UNSEEN.sub("", text)).translate(_QUOTES)
        text = text.replace("…", "...").replace("\u2011", "-").replace("\u2010", "-")
    return " ".join(text.split()).casefold()


def occurrences(text: str, phrase: str) -> Iterator[re.Match[str]]:
    """In a text as it is, about what `folded` takes for the same, many times faster."""
    # Only where a word may be broken is it worth allowing for that after each letter.
    joint = "(?:\u00ad|-\n)?" if "\u00ad" in text or _BROKEN.search(text) else ""
    # A search that ignores case is slow, and only a few letters grow when they are lowered.
    if len(lowered := text.lower()) == len(text) and "σ" not in phrase.casefold():
        return re.finditer(_pattern(phrase.lower(), joint), lowered)
    return re.finditer(_pattern(phrase, joint), text, re.IGNORECASE)


def _pattern(phrase: str, joint: str) -> str:
    kinds = {" ": r"\s+", "-": "[-\u2010\u2011]\n?"} | {
        plain: f"[{plain}{''.join(chr(it) for it, to in _QUOTES.items() if to == plain)}]"
        for plain in "'\""
    }
    words = " ".join(_UNSEEN.sub("", phrase).translate(_QUOTES).split())
    forms = dict.fromkeys(unicodedata.normalize(it, words) for it in ("NFC", "NFD"))
    spelt = (joint.join(kinds.get(char) or re.escape(char) for char in form) for form in forms)
    return "|".join(spelt)


def plain(name: str) -> str:
    """The same, and without a trailing colon or dots."""
    words = folded(name)
    return words.removesuffix("...").removesuffix(":").rstrip() or words


def action_name(name: str) -> str:
    """The name of an element's own action as one word, however its toolkit spells it."""
    return "-".join(name.lower().replace("_", " ").split())
