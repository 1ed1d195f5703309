"""Keeps out of a trace all typed text that was not seen to be echoed."""

import re
from collections.abc import Hashable, Mapping
from itertools import groupby

from deskhand.commands.core.answers import Answer
from deskhand.commands.core.declare import Text
from deskhand.engine.act import passwords, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import judge
from deskhand.engine.act.judging.goals import GainedText, HoldsText
from deskhand.engine.act.kinds.writing import EDITABLE
from deskhand.engine.act.watching.scene import Scene
from deskhand.model import roles
from deskhand.model.blocks import is_csv_name
from deskhand.model.keys import Chord
from deskhand.model.native import Node
from deskhand.model.secrets import MASK, PREFIX, SHORTEST, Secret, Secrets
from deskhand.model.traces import Replay, Step

_LONGEST_TEXT = 200_000


class Withholding:
    """The session's answers are the same with a trace as without, so its secrets are apart."""

    def __init__(self, used_names: set[str]) -> None:
        self.secrets = Secrets()
        # Whether earlier steps may hold text that has since turned out to be secret.
        self.has_news = False
        self._names: dict[str, str] = {}
        self._used = used_names
        # What is being typed into key by key, and what it has been sent.
        self._typing: tuple[Hashable, str] | None = None
        # When the latest `clipboard set` started, and its text, until that is seen on the screen.
        self._copied: tuple[float, str] | None = None

    def learn(self, env: Mapping[str, str], known: Secrets) -> None:
        named = {it: key.removeprefix(PREFIX) for key, it in env.items() if key.startswith(PREFIX)}
        self._used |= set(named.values())
        self._names |= {text: name for text, name in named.items() if len(text) >= SHORTEST}
        self.has_news |= self.secrets.add(*known.known)

    def apply(self, step: Step, answer: Answer, text: Text | None) -> None:
        assert answer.request and answer.call
        arguments, act = answer.request.arguments, answer.call.act
        if step.command in ("press", "key-down", "key-up"):
            chords = arguments.get("chords") or [Chord((), arguments["key"])]
            self._keys(step, act, [*chords] * arguments.get("repeat", 1))
            return
        if not step.replay:
            return
        self._typing, given = None, step.replay[0].given
        file = text and given.pop("file", None)
        if given.pop("stdin", False) or file:
            given["text"] = None
        if file and is_csv_name(file):
            given["csv"] = True
        if step.command == "clipboard set" and arguments.get("text"):
            self._copied = step.started, arguments["text"]
            step.given["text"], given["text"] = MASK, None
        elif text and not text.secret:
            self._text(step, act, text, answer.error is None)

    def take_echoed_copy(self, act: Act | None) -> tuple[float, str] | None:
        """The `clipboard set` whose text this action has shown to be no secret."""
        if not (copied := self._copied) or not act or not _is_echoed(act, copied[1]):
            return None
        self._copied = None
        return copied

    def _text(self, step: Step, act: Act | None, text: Text, is_done: bool) -> None:
        value, given = text.value, step.replay[0].given
        if act and text.piped and step.command == "fill" and "multiline" not in act.node.states:
            value = value.removesuffix("\n").removesuffix("\r")
        may_move = step.command == "type" and ("\t" in value or "\n" in value)
        field = _password_field(act, value, may_move=may_move) if act and value else None
        if name := self._name_for(field, value) if field else self._names.get(value):
            self._keep(value)
            given.pop("text", None)
            step.given["text"], given["secret"] = MASK, name
        elif not value.strip() or (
            act and _is_shown(act, value, step.command in ("fill", "fill-cells"), is_done)
        ):
            step.given["text"] = value[:_LONGEST_TEXT]
            given["text"] = value if len(value) <= _LONGEST_TEXT else None
        else:
            if act and act.delivery.state != "no":
                self._keep(value)
            step.given["text"], given["text"] = MASK, None

    def _keys(self, step: Step, act: Act | None, chords: list[Chord]) -> None:
        typed = "".join(it.character for it in chords)
        may_move = len(typed) < len(chords)
        field = _password_field(act, typed, may_move=may_move) if act and typed else None
        is_plain = not typed.strip() or (act and (_is_command(act) or _is_echoed(act, typed)))
        if not field and is_plain:
            self._typing = self._typing if chords == [Chord((), "shift")] else None
            return
        key = "chords" if step.command == "press" else "key"
        runs = [
            (is_text, list(run)) for is_text, run in groupby(chords, lambda it: it.character > "")
        ]
        step.given[key] = [it for text, run in runs for it in ([MASK] if text else map(str, run))]
        shared = {k: it for k, it in step.replay[0].given.items() if k not in (key, "repeat")}
        step.replay = []
        if not act or step.command == "key-up":
            return
        receiver = field.key if field else act.frame.key
        for is_text, run in runs:
            if not is_text:
                self._typing = None
                step.replay.append(Replay("press", shared | {"chords": [*map(str, run)]}))
                continue
            so_far = self._typing[1] if self._typing and self._typing[0] == receiver else ""
            self._typing = receiver, so_far + "".join(it.character for it in run)
            self._keep(self._typing[1])
            if not so_far:
                given = shared | ({"secret": self._name_for(field)} if field else {"text": None})
                given.pop("force", None)
                step.replay.append(Replay("type", given))
        for earlier in step.replay[:-1]:
            earlier.given = {k: it for k, it in earlier.given.items() if not k.startswith("expect")}

    def _keep(self, text: str) -> None:
        # Anything at all, so that no picture is kept of a window in which it cannot be found.
        self.has_news |= self.secrets.add(Secret(text if len(text) >= SHORTEST else MASK, False))

    def _name_for(self, field: Node, text: str | None = None) -> str:
        """After the field, and the same again for the same text."""
        if text in self._names:
            return self._names[text]
        stem = "_".join(re.findall("[A-Z0-9]+", self.secrets.mask(field.name).upper()))[:30]
        name = stem = stem or "PASSWORD"
        number = 1
        while name in self._used:
            number += 1
            name = f"{stem}_{number}"
        self._used.add(name)
        if text and len(text) >= SHORTEST:
            self._names[text] = name
        return name


def _is_shown(act: Act, text: str, is_fill: bool, is_done: bool) -> bool:
    """A fill that succeeds has read its text back, in some form, unless its field has gone."""
    seen = read_back.last_seen(act)
    if is_fill and is_done and seen.node and "password" not in seen.node.states:
        return True
    return _was_read_back(act, text) or _is_echoed(act, text)


def _was_read_back(act: Act, text: str) -> bool:
    return any(
        isinstance(goal, HoldsText | GainedText)
        and goal.text == text
        and judge.verdict(goal, seen) == judge.Verified()
        for goal, seen, _ in act.read_backs
    )


def _is_echoed(act: Act, text: str) -> bool:
    def count(scene: Scene, part: str) -> int:
        nodes = (node for view in scene.views.values() for node in view.nodes)
        return sum(node.name.count(part) + (node.value or "").count(part) for node in nodes)

    parts = [part.strip() for part in re.split(r"[\t\r\n]", text) if part.strip()]
    return all(count(act.watch.scene, part) > count(act.watch.before, part) for part in parts)


def _is_command(act: Act) -> bool:
    """Whether the keys went to a control that takes no text."""
    focused = act.view.focused
    return focused is not None and focused.role in roles.CONTROLS - EDITABLE


def _password_field(act: Act, text: str, *, may_move: bool) -> Node | None:
    """The one that the text may have gone into. In doubt, it did.

    `may_move` says that the keys can have moved the focus on their way, as Tab does.
    """
    first = passwords.first_receiver(act)
    # Some toolkits show that a field is masked only once there is something in it.
    filled = first and act.watch.now.by_key.get(first.key)
    if field := next((it for it in (first, filled) if it and "password" in it.states), None):
        return field
    if _was_read_back(act, text) or (act.has_target and not may_move):
        return None
    before, after = passwords.fields_of(act.view), passwords.fields_of(act.watch.now)
    if act.frame.key not in act.watch.scene.views:
        after = {}
    for key, other in (before | after).items():
        lengths = [it[key].length or 0 if key in it else None for it in (before, after)]
        if lengths[0] != lengths[1] or "focused" in other.states:
            return other
    # The field may have been filled, sent and emptied again.
    is_known = first is not None and not may_move
    return None if is_known else next(iter(before.values()), None)
