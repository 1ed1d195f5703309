"""A request in words that will still mean the same when the app has been started anew."""

import contextlib
import re
from typing import Any

from deskhand.commands.core.binding import Request, options_of
from deskhand.commands.core.declare import Command
from deskhand.engine.find import naming, windows
from deskhand.engine.find.finder import Finder
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Frame
from deskhand.model.selectors import Selector, Target, parse_ref, parse_target

_OPTIONS = ("app", "window", "timeout", "via", "human", "expect", "expect_gone")
# What in a window's selector holds for one run only.
_FLEETING = re.compile(r"(^|\s)(ref|pid|id)=", re.I)
# Reads that a flow needs. The others only informed whoever was at work.
_KEPT_READS = ("wait", "expect", "grab", "ungrab")


def as_given(request: Request) -> dict[str, Any]:
    """A batch's step has options that it was not given itself, so those come as they are held."""
    command = request.command
    given = {
        param.name: value if isinstance(value, int) else request.given[param.name]
        for param in command.params
        if (value := request.arguments.get(param.name, False)) is not False
    }
    for param in options_of(command):
        value = getattr(request.options, param.name)
        if param.name in _OPTIONS and value and (param.name, value) != ("via", "auto"):
            text = f"{value * 1000:.0f}ms" if param.name == "timeout" else str(value)
            given[param.name] = True if value is True else text
    return given


def is_replayed(command: Command) -> bool:
    return not command.hidden and (command.effect != "reads" or command.name in _KEPT_READS)


def target_of(request: Request) -> Target | None:
    values = request.arguments.get("on"), *request.arguments.values()
    return next((it for it in values if isinstance(it, Selector | Point)), None)


async def lasting(finder: Finder, request: Request) -> dict[str, Any]:
    """The parameters without refs. One that could not be put in other words is None."""
    given, name = as_given(request), request.command.name
    for key in ("window", "selector") if _is_about_windows(name) else ("window",):
        if key in given and (parse_ref(given[key]) or _FLEETING.search(given[key])):
            text, given[key] = given[key], None
            with contextlib.suppress(DeskhandError):
                frame = windows.select(finder.call, text, finder.frames)
                given[key] = naming.of_window(finder.call, frame, finder.frames)
    homes: dict[str, Frame] = {}
    given |= _apart(given.pop("then", []))
    for key, selector in _with_refs(request).items():
        assert selector.ref
        given[key] = None
        with contextlib.suppress(DeskhandError):
            alone = not selector.is_ref or name in _KEPT_READS or key.startswith("expect")
            frame, text = await naming.of_element(finder, selector.ref, alone=alone)
            _, inside, rest = selector.text.partition(">>")
            given[key] = text and f"{text} {inside}{rest}".strip()
            if not key.startswith("expect"):
                homes[key] = frame
    _name_window(finder, given, homes)
    if given.pop("in_image", False):
        _to_screen(finder, request, given)
    if path := [given.pop(key) for key in list(given) if key.startswith("then ")]:
        given["then"] = None if None in path else path
    return given


def relies_on_current(request: Request, given: dict[str, Any]) -> bool:
    command = request.command
    if given.keys() & {"app", "window", "selector"}:
        return False
    return command.effect == "action" or command.name.split()[0] in ("wait", "expect", "window")


def _apart(path: Any) -> dict[str, Any]:
    """The further places of a drag, each as if it were a parameter of its own."""
    return {f"then {at}": it for at, it in enumerate(path if isinstance(path, list) else [path])}


def _to_screen(finder: Finder, request: Request, given: dict[str, Any]) -> None:
    """A flow has no screenshot to point in."""
    values = request.arguments | _apart(request.arguments.get("then", []))
    if (by := values.pop("by", None)) and isinstance(start := values["source"], Point):
        values["destination"] = Point(start.x + by.x, start.y + by.y)
        del given["by"]
    for key, point in values.items():
        if isinstance(point, Point):
            given[key] = None
            if shot := finder.call.session.last_shot:
                with contextlib.suppress(DeskhandError):
                    given[key] = str(shot.spot(point).now(finder.frames)[1])


def _is_about_windows(name: str) -> bool:
    return name == "grab" or name.startswith("window ")


def _with_refs(request: Request) -> dict[str, Selector]:
    options = request.options
    values = request.arguments | _apart(request.arguments.get("then", []))
    values |= {"expect": options.expect, "expect_gone": options.expect_gone}
    if request.command.name == "wait" and values.get("target"):
        with contextlib.suppress(DeskhandError):
            values["target"] = parse_target(request.arguments["target"])
    return {key: it for key, it in values.items() if isinstance(it, Selector) and it.ref}


def _name_window(finder: Finder, given: dict[str, Any], homes: dict[str, Frame]) -> None:
    """A ref knows its window, and a selector has to be told."""
    if not homes:
        return
    home = next(iter(homes.values()))
    given.update({key: None for key, frame in homes.items() if frame.key != home.key})
    with contextlib.suppress(DeskhandError):
        if finder.front().key == home.key:
            return
    given.pop("app", None)
    given["window"] = naming.of_window(finder.call, home, finder.frames)
