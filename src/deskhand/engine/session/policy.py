"""What the user allows. It is read afresh for each command, and fails closed."""

import difflib
import os
import stat
import tomllib
from collections.abc import Collection, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

import platformdirs

from deskhand.model.errors import DeskhandError
from deskhand.model.keys import Chord, parse_chord
from deskhand.model.native import Frame
from deskhand.model.quoting import quote

VERSION = 1
_KEYS = ("allow_apps", "deny_apps", "deny_keys", "read_only", "version")
_LARGEST = 1 << 20
_ENDING_THE_LOGIN = frozenset(
    parse_chord(chord)
    for chord in (
        *("ctrl+alt+delete", "ctrl+alt+shift+delete", "ctrl+alt+backspace", "ctrl+alt+end"),
        *("ctrl+alt+shift+pageup", "ctrl+alt+shift+pagedown", "alt+print"),
        *("super+l", "ctrl+alt+l", "super+shift+q", "super+shift+e"),
        *("super+alt+shift+q", "super+ctrl+q"),
        *(f"ctrl+alt+f{number}" for number in range(1, 13)),
    )
)


class Rules(NamedTuple):
    """One file."""

    path: str
    allow_apps: tuple[str, ...] | None
    deny_apps: tuple[str, ...]
    deny_keys: frozenset[Chord]
    read_only: bool


@dataclass
class Policy:
    """Something is allowed only if every file allows it, so a second file can only narrow."""

    files: tuple[Rules, ...] = ()
    # The windows that the latest listing left out.
    hidden: list[Frame] = field(default_factory=list)

    @classmethod
    def of(cls, env: Mapping[str, str], cwd: str) -> "Policy":
        """A relative path counts from `cwd`, the caller's folder."""
        files = [_read(os.path.join(cwd, path), required=False) for path in _user_files(env)]
        if named := env.get("DESKHAND_POLICY"):
            files.append(_read(os.path.join(cwd, named), required=True))
        return cls(tuple(rules for rules in files if rules))

    @property
    def restricts_apps(self) -> bool:
        return any(rules.deny_apps or rules.allow_apps is not None for rules in self.files)

    def allows_app(self, names: Collection[str]) -> bool:
        return all(
            not _any_match(names, rules.deny_apps)
            and (rules.allow_apps is None or _any_match(names, rules.allow_apps))
            for rules in self.files
        )

    def check_launch(self, names: Collection[str]) -> None:
        if not self.allows_app(names):
            raise denied("does not allow this app")

    def visible(self, frames: list[Frame]) -> list[Frame]:
        if not self.restricts_apps:
            return frames
        by_id = {frame.id: frame for frame in frames}
        pids = {it.pid for it in frames if it.pid and self._is_denied_by_name(it)}

        def is_allowed(frame: Frame, depth: int = 0) -> bool:
            # A dialog, such as a file chooser, may be another process's, and goes with its owner.
            if frame.pid in pids or self._is_denied_by_name(frame):
                return False
            if (owner := by_id.get(frame.owner or 0)) and depth < len(frames):
                return is_allowed(owner, depth + 1)
            return self.allows_app({frame.app, *frame.aliases})

        self.hidden = [frame for frame in frames if not is_allowed(frame)]
        return [frame for frame in frames if frame not in self.hidden]

    def check_window(self, key: object) -> None:
        if any(frame.key == key for frame in self.hidden):
            raise denied("does not allow this window's app")

    def check_change(self) -> None:
        if any(rules.read_only for rules in self.files):
            raise denied("allows only reading")

    def check_keys(self, chords: Iterable[Chord], *, force: bool = False) -> None:
        for chord in set(chords):
            if any(chord in rules.deny_keys for rules in self.files):
                # A single character is not named, since it may be part of a secret.
                name = str(chord) if chord.modifiers or len(chord.key) > 1 else "one of the keys"
                raise denied(f"does not allow {name}")
            if chord in _ENDING_THE_LOGIN and not force:
                raise DeskhandError(
                    "denied",
                    f"{chord} may lock the screen or end the login session",
                    f"deskhand press {chord} --force, if that is what you want",
                )

    def _is_denied_by_name(self, frame: Frame) -> bool:
        names = {frame.app, *frame.aliases}
        return any(_any_match(names, rules.deny_apps) for rules in self.files)


_POLICY: ContextVar[Policy | None] = ContextVar("policy", default=None)


def enter(env: Mapping[str, str], cwd: str) -> Policy:
    """Put the caller's policy in force for the present command."""
    _POLICY.set(policy := Policy.of(env, cwd))
    return policy


def current() -> Policy:
    return _POLICY.get() or Policy()


def denied(why: str) -> DeskhandError:
    return DeskhandError(
        "denied", f"the policy {why}", "ask the user; the policy is theirs to change"
    )


@lru_cache
def _own_file() -> str:
    return str(platformdirs.user_config_path("deskhand", appauthor=False) / "policy.toml")


def _user_files(env: Mapping[str, str]) -> set[str]:
    """The daemon's idea of the config folder and the caller's, should they differ."""
    folder = env.get("XDG_CONFIG_HOME") or (env.get("HOME") and env["HOME"] + "/.config")
    return {_own_file(), *([f"{folder}/deskhand/policy.toml"] if folder else [])}


def _any_match(names: Collection[str], patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in patterns for name in names)


def _read(path: str, *, required: bool) -> Rules | None:
    try:
        # Opening a FIFO, or reading a terminal, would wait for ever.
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise _unreadable(path, "it is not a regular file")
        with open(path, "rb") as file:
            return _parse(path, file.read(_LARGEST + 1))
    except OSError as error:
        # A link to nowhere is a policy that cannot be read, not the lack of one.
        absent = isinstance(error, FileNotFoundError | NotADirectoryError)
        if absent and not required and not os.path.islink(path):
            return None
        raise _unreadable(path, error.strerror or "") from None


@lru_cache(maxsize=16)
def _parse(path: str, data: bytes) -> Rules:
    if len(data) > _LARGEST:
        raise _unreadable(path, "it is larger than 1 MiB")
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise _unreadable(path, "it is not saved as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise _unreadable(path, str(error)) from None
    table = {key.lower().replace("-", "_"): value for key, value in document.items()}
    if len(table) < len(document):
        raise _unreadable(path, "a key is there twice, spelt in two ways")
    for key in table.keys() - set(_KEYS):
        near = difflib.get_close_matches(key, _KEYS, 1)
        advice = f"the nearest is {near[0]}" if near else f"the keys are {', '.join(_KEYS)}"
        raise _unreadable(path, f"there is no key {quote(key)}; {advice}")
    if table.get("version", VERSION) != VERSION:
        raise _unreadable(path, f"this deskhand reads version {VERSION} only")
    if not isinstance(read_only := table.get("read_only", False), bool):
        raise _unreadable(path, "read_only is true or false, without quotes")
    try:
        chords = frozenset(map(parse_chord, _names(path, table, "deny_keys")))
    except DeskhandError as error:
        raise error if error.code == "denied" else _unreadable(path, error.message) from None
    allowed = _names(path, table, "allow_apps") if "allow_apps" in table else None
    return Rules(path, allowed, _names(path, table, "deny_apps"), chords, read_only)


def _names(path: str, table: dict[str, Any], key: str) -> tuple[str, ...]:
    names = table.get(key, [])
    if not isinstance(names, list) or not all(isinstance(it, str) and it.strip() for it in names):
        raise _unreadable(path, f'{key} is a list of names, such as ["one", "two"]')
    return tuple(name.strip().lower() for name in names)


def _unreadable(path: str, why: str) -> DeskhandError:
    return DeskhandError(
        "denied",
        f"the policy {path} cannot be read, so nothing is allowed: {why}",
        "correct that file",
    )
