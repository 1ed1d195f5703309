"""Text that must appear in no output, and the one place that takes it out."""

import difflib
import json
import re
import urllib.parse
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar, cast

from msgspec import Struct, structs

from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import MASKING, escape, literal

Data = TypeVar("Data")

MASK = "••••••••"
PREFIX = "DESKHAND_SECRET_"
# Text that is shorter than this is everywhere.
SHORTEST = 4
# These fields hold deskhand's own words.
_OWN_WORDS = frozenset(
    {"command", "ref", "role", "code", "delivered", "route", "states", "parent", "source", "lost"}
    | {"pictures", "secret", "was_in", "now_in", "via"}
)
# These hold what fields hold, which may stop part of the way into a secret.
_CONTENT = frozenset({"value", "text", "rows", "csv"})
# Callers open these, and a weak password may well be the name of a folder.
_PATHS = frozenset({"path", "folder", "image"})
# The share of a text that recognition from pixels is taken to get right.
_LIKENESS = 0.6


class Secret(NamedTuple):
    text: str
    # False for a password that was given as plain text. Its caller knows it, so selectors may.
    is_named: bool = True


def unblanked(text: str) -> str:
    """A piece of what `Secrets.blanked` gave, as it is shown."""
    return re.sub("\0+", MASK, text)


def without_secrets(env: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if not name.upper().startswith(PREFIX)}


def named_secret(name: str, env: Mapping[str, str]) -> str:
    if text := env.get(PREFIX + name) or env.get(PREFIX + name.upper()):
        return text
    # The name is left out, since it may be the secret itself, given by mistake.
    raise DeskhandError(
        "usage",
        f"--secret NAME takes its text from the variable {PREFIX}NAME, which is not set",
        f"export {PREFIX}NAME, with the name that you gave",
    )


class Secrets:
    def __init__(self) -> None:
        self.known: set[Secret] = set()
        self._all = self._named = _Patterns(())

    def __bool__(self) -> bool:
        return bool(self.known)

    def add(self, *secrets: Secret) -> bool:
        """Says whether any of them is new."""
        if new := {it for it in secrets if it.text} - self.known:
            self.known |= new
            self._all = _Patterns(self.known)
            self._named = _Patterns(it for it in self.known if it.is_named)
        return bool(new)

    def enter(self, env: Mapping[str, str]) -> None:
        """Put these in force for the present command, with those that its variables hold."""
        texts = (text for name, text in env.items() if name.startswith(PREFIX))
        self.add(*(Secret(text) for text in texts if len(text) >= SHORTEST))
        MASKING.set(self.mask)

    def mask(self, text: str) -> str:
        return self._all.mask(text)

    def mask_content(self, text: str, *, cut: bool = False) -> str:
        return self._all.mask_content(text, cut)

    def for_selectors(self, text: str) -> str:
        """What is left to match by, so that no secret can be spelt out by asking."""
        return self._named.mask_content(text, False) if self.known else text

    def blanked(self, text: str, *, only_named: bool = False) -> str:
        """With a NUL for each character of a secret, so that offsets hold and any cut is safe."""
        return (self._named if only_named else self._all).blank(text)

    def is_in(self, text: str) -> bool:
        return self.mask_content(text) != text

    def holds_named(self, text: str) -> bool:
        return self._named.mask(text) != text

    def keep_off_clipboard(self, text: str) -> None:
        if self.holds_named(text):
            raise DeskhandError(
                "denied",
                "the text holds a secret, and any program can read the clipboard",
                "deskhand type --secret NAME",
            )

    def resembles(self, read: str) -> bool:
        """Whether text that was read from pixels may be a secret, or a line of one, misspelt."""
        seen = "".join(read.split()).casefold()
        for secret in ("".join(it.text.split()).casefold() for it in self.known):
            blocks = difflib.SequenceMatcher(None, secret, seen, False).get_matching_blocks()
            alike = sum(it.size for it in blocks if it.size > 1)
            if alike >= max(_LIKENESS * min(len(secret), len(seen)), SHORTEST):
                return True
        return self.is_in(read)

    def masked(self, data: Data) -> Data:
        """A copy of a result, an error's details or a trace's step."""
        return cast(Data, self._masked(data, "", False)) if self.known else data

    def masked_error(self, error: DeskhandError) -> DeskhandError:
        if not self.known:
            return error
        message, hint, details = self.masked((error.message, error.hint, error.details))
        return DeskhandError(error.code, message, hint, delivered=error.delivered, **details)

    def _masked(self, data: Any, field: str, cut: bool) -> Any:
        if field in _OWN_WORDS:
            return data
        if isinstance(data, str) and field in _PATHS:
            return self._named.mask(data)
        if isinstance(data, str):
            return self.mask_content(data, cut=cut) if field in _CONTENT else self.mask(data)
        if isinstance(data, Struct):
            return structs.replace(data, **self._masked(structs.asdict(data), field, cut))
        if isinstance(data, dict):
            is_cut = bool(data.get("length"))
            return {key: self._masked(it, key, is_cut) for key, it in data.items()}
        if isinstance(data, list | tuple):
            return [self._masked(it, field, cut) for it in data]
        return data


class _Patterns:
    def __init__(self, secrets: Iterable[Secret]) -> None:
        self._secrets = list(secrets)
        everywhere = (it.text for it in self._secrets if it.is_named or len(it.text) >= SHORTEST)
        forms = {form for text in everywhere for form in _spellings(text)}
        self._forms = sorted(forms, key=len, reverse=True)

    def mask(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, MASK)
        return text

    def blank(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, "\0" * len(form))
        return text

    def mask_content(self, text: str, cut: bool) -> str:
        """Part of one is left where typing was stopped, a field is too short, or a value cut."""
        text = self.mask(text)
        for secret, is_named in self._secrets:
            if text == secret:
                return MASK
            # A user's name is often the start of a weak password.
            least = SHORTEST if is_named else max(SHORTEST, len(secret) * 3 // 4)
            if len(secret) > least and secret[:least] in text:
                text = _without_starts(text, secret, least)
            sizes = range(min(least, len(secret)), 0, -1) if cut else ()
            if size := next((it for it in sizes if text.endswith(secret[:it])), 0):
                text = text[:-size] + MASK
        return text


def _without_starts(text: str, secret: str, least: int) -> str:
    def replacement(found: re.Match[str]) -> str:
        return MASK if secret.startswith(found[0]) else found[0]

    return re.sub(re.escape(secret[:least]) + r"[^\t\n]*", replacement, text)


def _spellings(text: str) -> set[str]:
    """As apps, and deskhand's own messages, may come to hold it."""
    lines = [line for line in re.split(r"[\t\r\n]+", text) if len(line.strip()) >= SHORTEST]
    forms = {
        text,
        *lines,
        " ".join(text.split()),
        escape(text),
        literal(text)[1:-1],
        repr(text)[1:-1],
        json.dumps(text)[1:-1],
        text.replace("'", "'\"'\"'"),
        text.replace('"', '""'),
        urllib.parse.quote(text, errors="surrogateescape"),
        urllib.parse.quote_plus(text, errors="surrogateescape"),
    }
    return forms - {""}
