"""Checks what a caller gave against a command's declaration, whichever way it came in."""

import difflib
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from deskhand.commands.core.common import (
    ACTION_OPTIONS,
    FROM_ENVIRONMENT,
    GLOBAL_OPTIONS,
    PICTURE_OPTIONS,
)
from deskhand.commands.core.declare import COMMANDS, SECRET, Command, Param
from deskhand.engine.session.options import Options
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.quoting import quote

LONGEST_TEXT = 16_000_000
_YES, _NO = ("1", "true", "yes", "on"), ("", "0", "false", "no", "off")
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")


@dataclass
class Request:
    """A command with arguments that are known to be well formed."""

    command: Command
    arguments: dict[str, Any]
    options: Options
    # The command line that asks the same, without --max-output.
    line: str = ""
    # What the arguments were read from.
    given: Mapping[str, Any] = field(default_factory=dict)


@cache
def spellings() -> dict[str, Command]:
    return {name: it for it in COMMANDS.values() for name in (it.name, *it.aliases)}


def command_named(name: str) -> Command:
    name = name.replace(".", " ").replace("_", "-").lower()
    if found := spellings().get(name):
        return found
    if family := [
        it.name.split()[1] for it in visible() if it.name.startswith(name.split(" ")[0] + " ")
    ]:
        head, _, word = name.partition(" ")
        near = nearest(word, family)
        message = f"{head} takes one of: {', '.join(family)}"
        raise DeskhandError("usage", message, f"deskhand {head} {near or family[0]} --help")
    near = nearest(name, [spelling for spelling, it in spellings().items() if not it.hidden])
    near = near and spellings()[near].name
    raise DeskhandError(
        "usage",
        f"there is no command {quote(name, 40)}" + (f"; the nearest is {near}" if near else ""),
        f"deskhand {near} --help" if near else "deskhand --help",
    )


def visible() -> list[Command]:
    return [command for command in COMMANDS.values() if not command.hidden]


def nearest(word: str, known: Collection[str]) -> str | None:
    return next(iter(difflib.get_close_matches(word[:40], list(known), 1)), None)


def options_of(command: Command) -> tuple[Param, ...]:
    """The shared options that a command takes. One of its own hides one of the same name."""
    own = {param.name for param in command.params}
    shared = GLOBAL_OPTIONS + (ACTION_OPTIONS if command.effect == "action" else ())
    shared += PICTURE_OPTIONS if command.can_add_picture else ()
    return tuple(param for param in shared if param.name not in own)


def bind(command: Command, given: Mapping[str, Any], env: Mapping[str, str]) -> Request:
    """Values may be text, as on a command line, or already numbers, booleans and lists."""
    shared = options_of(command)
    known = [param.name for param in (*command.params, *shared)]
    for name in given.keys() - set(known):
        near = nearest(name, known)
        raise misuse(
            command,
            f"there is no {quote(name, 40)}" + (f"; the nearest is {near}" if near else ""),
        )
    arguments = {}
    for param in command.params:
        if given.get(param.name) not in (None, []):
            arguments[param.name] = _value(command, param, given[param.name])
        elif param.required:
            raise misuse(command, f"{param.metavar} is missing")
    if SECRET in command.params:
        ways = ("text", "stdin", "secret", "file")
        sources = [name for name in ways if arguments.get(name) not in (None, False)]
        if len(sources) != 1:
            file = " --file F," * ("file" in known)
            raise misuse(command, f"give one of TEXT,{file} --stdin and --secret NAME")
    options = Options()
    for param in shared:
        value = given.get(param.name)
        if value is None and param.name in FROM_ENVIRONMENT:
            value = env.get(variable(param)) or None
        if value is not None:
            setattr(options, param.name, _value(command, param, value))
    return Request(command, arguments, options, given=given)


def variable(param: Param) -> str:
    return "DESKHAND_" + param.name.upper()


def misuse(command: Command, why: str) -> DeskhandError:
    return DeskhandError("usage", f"{command.name}: {why}", f"deskhand {command.name} --help")


def check_text(what: str, text: str) -> str:
    check_size(what, len(text), LONGEST_TEXT)
    if found := _UNWRITABLE.search(text):
        raise DeskhandError(
            "usage",
            f"{what} is not valid text at character {found.start() + 1}",
            "send it as UTF-8, without NUL characters",
        )
    return text


def _value(command: Command, param: Param, given: Any) -> Any:
    if param.many:
        return [
            _single(command, param, it) for it in (given if isinstance(given, list) else [given])
        ]
    return _single(command, param, given)


def _single(command: Command, param: Param, given: Any) -> Any:
    label = param.metavar if param.positional and not param.choices else param.name
    label = label if param.positional else param.flags[0]
    if param.arg.nested and isinstance(given, list):
        given = json.dumps(given)
    if not isinstance(given, str | int | float):
        raise misuse(command, f"{label} takes a single value")
    if given is True and param.arg.bare:
        given = param.arg.bare
    if type(given) in (int, float) and param.takes_time:
        # A program's number is milliseconds. Only a number that is typed as text is doubtful.
        given = f"{given:.6f}ms" if isinstance(given, float) else f"{given}ms"
    text = check_text(label, str(given).lower() if isinstance(given, bool) else str(given))
    if param.kind is bool:
        if text.lower() not in _YES + _NO:
            raise misuse(command, f"{label} is true or false")
        return text.lower() in _YES
    if param.kind is int:
        least, most = param.arg.span
        if not re.fullmatch(r"-?[0-9]{1,18}", text) or not least <= int(text) <= most:
            raise misuse(command, f"{label} takes a whole number from {least:,} to {most:,}")
        return int(text)
    if param.choices:
        if text.lower() not in param.choices:
            raise misuse(command, f"{label} is one of: {', '.join(param.choices)}")
        return text.lower()
    return param.arg.parse(text) if param.arg.parse else text
