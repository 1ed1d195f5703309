"""Which typed text is a secret, and keeping it out of all that a trace holds."""

import re
from collections.abc import Mapping
from typing import Any

from deskhand.engine.act import Act
from deskhand.engine.actions.focus import editor_of, just_filled
from deskhand.engine.secrets import PREFIX, Secrets
from deskhand.engine.view import View
from deskhand.model.keys import Chord
from deskhand.model.native import Node
from deskhand.model.quoting import escape, quote

# Text shorter than this is everywhere, so it is withheld only where it was typed.
_SHORTEST = 4
# These hold deskhand's own words.
_FIXED = frozenset(
    {"command", "ref", "role", "code", "delivered", "route", "states", "parent", "source"}
    | {"pictures", "secret", "was_in", "now_in", "via"}
)


class Withheld(Secrets):
    """A trace's own secrets. The session's answers are the same with a trace as without."""

    def __init__(self, used: set[str]) -> None:
        super().__init__()
        self.names: dict[str, str] = {}
        self._used = used

    def keep(self, text: str) -> bool:
        """Says whether that is news."""
        known = len(self._texts)
        for part in {text, *re.split(r"[\t\r\n]+", text)}:
            if len(part.strip()) >= _SHORTEST:
                for form in (part, escape(part), quote(part)[1:-1]):
                    self._add(form)
        return len(self._texts) > known

    def keep_named(self, env: Mapping[str, str]) -> bool:
        named = {it: key.removeprefix(PREFIX) for key, it in env.items() if key.startswith(PREFIX)}
        self._used |= set(named.values())
        self.names |= {text: name for text, name in named.items() if len(text) >= _SHORTEST}
        return sum(map(self.keep, named)) > 0

    def name_for(self, field: Node, text: str | None = None) -> str:
        """After the field, and the same again for the same text."""
        if text in self.names:
            return self.names[text]
        stem = "_".join(re.findall("[A-Z0-9]+", self.mask(field.name).upper()))[:30]
        name = stem = stem or "PASSWORD"
        number = 1
        while name in self._used:
            number += 1
            name = f"{stem}_{number}"
        self._used.add(name)
        if text and len(text) >= _SHORTEST:
            self.names[text] = name
        return name


def masked(secrets: Secrets, data: Any, key: str = "", cut: bool = False) -> Any:
    if key in _FIXED:
        return data
    if isinstance(data, str):
        return secrets.mask_value(data, cut=cut) if key == "value" else secrets.mask(data)
    if isinstance(data, dict):
        return {key: masked(secrets, it, key, bool(data.get("length"))) for key, it in data.items()}
    return [masked(secrets, it) for it in data] if isinstance(data, list | tuple) else data


def character(chord: Chord) -> str:
    """What a chord types, if anything."""
    if len(chord.key) > 1 or set(chord.modifiers) - {"shift"}:
        return ""
    return chord.key.upper() if chord.modifiers else chord.key


def receiver(act: Act, *, may_move: bool) -> Node | None:
    """The password field that the text may have gone into. In doubt, it did.

    `may_move` says that the keys can have moved the focus on their way, as Tab does.
    """
    targeted = act.node is not act.view.root
    first = editor_of(act.node) if targeted else just_filled(act) or act.view.focused
    # Some toolkits show that a field is masked only once there is something in it.
    filled = first and act.now.by_key.get(first.key)
    if field := next((it for it in (first, filled) if it and "password" in it.states), None):
        return field
    if act.verified or (targeted and not may_move):
        return None
    before, after = _fields(act.view), _fields(act.now)
    if act.frame.key not in act.scene.views:
        after = {}
    for key, other in (before | after).items():
        lengths = [it[key].length or 0 if key in it else None for it in (before, after)]
        if lengths[0] != lengths[1] or "focused" in other.states:
            return other
    # The field may have been filled, sent and emptied again.
    is_known = first is not None and not may_move
    return None if is_known else next(iter(before.values()), None)


def _fields(view: View) -> dict[object, Node]:
    return {node.key: node for node in view.nodes if "password" in node.states}
