"""Finds the user's graphical session from an SSH login, which has no display of its own."""

import contextlib
import os
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping

import psutil

from deskhand import client
from deskhand.daemon import virtual
from deskhand.daemon.places import DESKTOP_VARIABLES, Place
from deskhand.model.errors import DeskhandError

_VARIABLES = (*DESKTOP_VARIABLES, "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "SWAYSOCK")


def desktop_for(session: str | None, env: Mapping[str, str]) -> dict[str, str]:
    """The variables to add, if any.

    The desktop is then used under its own session's name, and never under "default", where a
    local call without a display would find it.
    """
    has_display = env.get("DISPLAY") or env.get("WAYLAND_DISPLAY")
    if has_display or not env.get("SSH_CONNECTION") or sys.platform != "linux":
        return {}
    place = Place.of(session, env)
    if place.file("json").exists() or not (found := _desktops(env)):
        return {}
    if place.name in found:
        return found[place.name]
    # A logout takes the session's record away, but not its virtual desktop's home.
    was_virtual = os.path.exists(virtual.plan(place, virtual.DEFAULT_SIZE).home)
    if len(found) == 1 and not was_virtual and not place.name.startswith("default-"):
        return next(iter(found.values()))
    why = "this session had a virtual desktop" if was_virtual else "it is not clear which to use"
    raise DeskhandError(
        "ambiguous" if len(found) > 1 and not was_virtual else "no_desktop",
        f"this login has no display, and {why}; your desktops are: {', '.join(found)}",
        f"add --session {next(iter(found))}, or deskhand session open --virtual",
        candidates=list(found),
    )


def _desktops(env: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """By what the user's programs were started with. A virtual desktop has another home."""
    if sys.platform != "linux":
        return {}
    seen: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    bridges = set()
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if process.uids().real != os.getuid():
                continue
            theirs = process.environ()
            if theirs.get("HOME") == env.get("HOME") and _has_living_display(theirs):
                values = tuple(theirs.get(name, "") for name in _VARIABLES)
                seen[client.session_name("default", theirs)][values] += 1
                if theirs.get("WAYLAND_DISPLAY"):
                    xwayland = {"DISPLAY": theirs.get("DISPLAY", "")}
                    bridges.add(client.session_name("default", xwayland))
    found = {}
    for name in sorted(seen.keys() - bridges):
        # The first programs of a login were started before its bus was.
        values = max(seen[name], key=lambda it: (sum(map(bool, it)), seen[name][it]))
        found[name] = {key: it for key, it in zip(_VARIABLES, values, strict=True) if it}
    return found


def _has_living_display(env: Mapping[str, str]) -> bool:
    if wayland := env.get("WAYLAND_DISPLAY"):
        return os.path.exists(os.path.join(env.get("XDG_RUNTIME_DIR", "/"), wayland))
    # One with a host in it is forwarded from somewhere else.
    local = re.fullmatch(r":([0-9]+)(\.[0-9]+)?", env.get("DISPLAY", ""))
    return bool(local and os.path.exists(f"/tmp/.X11-unix/X{local[1]}"))
