"""What a confined caller may ask for: an MCP server that was started without --allow-programs.

This is an allow-list. A command, parameter or option that is not named here is denied, so a new
one stays out until somebody has seen that it runs no program, overwrites no file, reaches no
other host, changes no setting and discards no work.
"""

from typing import Any

from deskhand.commands.core.binding import Request
from deskhand.commands.core.declare import Command
from deskhand.engine.session.options import Caller, Options
from deskhand.model.errors import DeskhandError

_OPTIONS = (
    "json session app window timeout max_output content_boundary verbose "
    "via human expect expect_gone "
    # `engine.files` refuses a path that exists.
    "screenshot max_size max_pixels"
)
# Commands, and the parameters that they may be given.
_TABLE = {
    "snapshot": "interactive compact all depth skeleton inside settle ocr",
    "find": "selector role exact inside first limit count",
    "get, get-value, is, box, children, title": "what state target",
    "text": "target lines page all",
    "select-text": "text inside nth to lines before after",
    "replace": "old new inside nth all",
    "table": "target range all tail sheet formulas csv",
    "fill-cells": "target text csv",
    "element-at": "point",
    "wait": "target text notification gone state value value_contains focused stable idle",
    "expect": "target state value text text_contains count negate",
    "click": "target right middle count modifiers on in_image",
    "double-click, triple-click, right-click, hover": "target on in_image",
    "scroll-to, clear, focus, check, uncheck, toggle": "target",
    "select-all, expand, collapse": "target",
    "select": "target option",
    "perform": "target action",
    "drag": "source destination then by on in_image right middle modifiers duration",
    "scroll": "direction amount on smooth",
    "mouse down, mouse up": "button point on in_image",
    "mouse wheel": "direction amount point on in_image",
    "fill, type, paste, clipboard paste": "target text secret into submit delay",
    "press": "chords repeat",
    "key-down, key-up": "key",
    # `engine.files` refuses these a path that exists.
    "screenshot": "path screen of region annotate zoom max_size max_pixels",
    "clipboard get": "image",
    "clipboard set": "text image file",
    "highlight": "target duration",
    "overlay": "state",
    "menu, menu list, dialog file": "path",
    "windows": "first_other",
    "grab, window get, window focus, window raise, window close": "selector",
    "window minimize, window maximize, window fullscreen, window restore": "selector",
    "window move, window resize, window snap": "selector to size side display",
    "launch": "program arguments background installed",
    "switch, hide, unhide, quit": "name",
    "notifications list, notifications dismiss, notifications act": "which all action",
    "tray click, tray menu": "item path",
    "batch": "steps keep_going",
    "help": "topic",
    "focused, diff, changed, mouse position, clipboard clear, clipboard copy": "",
    "dialog, dialog accept, dialog cancel, ungrab, displays, apps, tray list": "",
    "status, version, permissions, skill": "",
}
ALLOWED = {name: params.split() for names, params in _TABLE.items() for name in names.split(", ")}
_FORCED = {"launch": {"installed": True}}


def admit(request: Request, caller: Caller) -> dict[str, Any]:
    """The arguments to run a request with, unless its caller may not ask for it."""
    command = request.command
    if not caller.confined:
        return dict(request.arguments)
    if command.name not in ALLOWED:
        raise _denied(command, "")
    for param in command.params:
        value = request.arguments.get(param.name, False)
        if value is not False and param.name not in ALLOWED[command.name]:
            raise _denied(command, param.metavar if param.positional else param.flags[0])
    for name, usual in vars(Options()).items():
        if name not in _OPTIONS.split() and getattr(request.options, name) != usual:
            raise _denied(command, "--" + name.replace("_", "-"))
    return request.arguments | _FORCED.get(command.name, {})


def _denied(command: Command, part: str) -> DeskhandError:
    return DeskhandError(
        "denied",
        f"{command.name} {part}".strip() + " is not allowed through this server",
        "do without it, or ask the user to start the server with --allow-programs",
    )
