"""Finding out why a desktop cannot be used, even when no daemon can start."""

import json

import msgspec

from deskhand import client
from deskhand.daemon import lifecycle, virtual
from deskhand.daemon.places import Place
from deskhand.model.errors import DeskhandError
from deskhand.model.shell import Check


def checks(place: Place, env: dict[str, str], *, fix: bool, quick: bool) -> list[Check]:
    argv = ["check-desktop", "--json", "--max-output=0", "--session", place.name]
    request = client.command_line(argv + ["--fix"] * fix + ["--quick"] * quick, env)
    try:
        envelope = json.loads(lifecycle.ask(place, request, env)[2])
        if error := envelope.get("error"):
            raise DeskhandError(error["code"], error["message"], error["hint"])
        found = msgspec.convert(envelope["data"]["checks"], list[Check])
    except DeskhandError as error:
        name = "display" if error.code == "no_desktop" else "session"
        found = [Check(name, False, error.message, error.hint)]
    return [*found, _virtual(env, optional=found[0].ok)]


def _virtual(env: dict[str, str], *, optional: bool) -> Check:
    try:
        programs = virtual.programs(env)
    except DeskhandError as error:
        return Check("virtual desktop", False, error.message, error.hint, optional)
    return Check("virtual desktop", True, f"{', '.join(programs)} are installed", None, optional)
