"""Help, made from the declarations."""

from collections.abc import Iterable
from itertools import groupby

from deskhand.commands.core import binding
from deskhand.commands.core.common import ACTION_OPTIONS, GLOBAL_OPTIONS, PICTURE_OPTIONS
from deskhand.commands.core.declare import Command, Param

_INTRODUCTION = """\
deskhand: use desktop apps through their accessibility trees.

  deskhand session open --virtual     only without a desktop, or to keep off your own
  deskhand launch mousepad            start an app (or `grab` a window); it prints refs
  deskhand fill @t1 "hello"           act on a ref or a name; it prints what changed"""

TOPICS = {
    "selectors": """\
A TARGET is a ref, a selector or a point.

  @b3 or b3               a ref from any earlier answer; it lasts as long as its element
  Save                    bare words: the whole name for actions, any part for find and wait
  role=button name=Save   conditions, which must all hold
  name~=sav               a part, in any case; also value=, value~=, id=, id~=
  state=checked           also enabled, disabled, focused, selected, expanded, visible, ...
  index=0                 the first match; -1 is the last
  cell=B2                 a cell of a table or spreadsheet
  css=form button.send    a CSS selector, in an app launched with --devtools
  "Order 2" >> Remove     the second inside the first
  400,300                 a point, in screen pixels
  40,30 or 50%,25%        with --on TARGET, a point of that element, such as a canvas

Pass a selector as one argument: deskhand click 'role=button name="Save As"'.
Case and a trailing ":" or "..." are ignored in names. Several matches are an error.""",
    "windows": """\
Commands go to the current window, or to its modal dialog. `launch`, `grab`, `snapshot --app`
and acting in a window make it current. `--window SEL` or `--app NAME` names one for one command.

  @w1                     a window's ref
  title=Settings          a part of its title
  app=mousepad            its app (or class=)
  pid=1234, id=0x1a00003  its process, or the system's number for it
  focused                 the active one
  mouse                   bare words: a part of a title or of an app's name

Several matches are an error.""",
    "errors": """\
The exit status is 0, 2 for `timeout`, and 1 for any other error. Each error has a next step, and
says whether anything was delivered to the app; if nothing was, it is safe to try again.

  usage              the command line is wrong
  no_desktop         there is no display: open a virtual one
  session_lost       the desktop has gone: close the session
  permission         the system does not allow it
  denied             the policy does not allow it
  not_found          nothing matches; near misses are listed
  ambiguous          several things match; they are listed
  stale_ref          the element is gone, or is no longer what you were shown
  window_gone        the window has closed
  disabled           the control is disabled
  read_only          the field cannot be changed
  covered            something else would get the click or the keys
  blocked_by_dialog  a dialog must be answered first
  needs_input        it cannot be done with --via api
  no_effect          it was tried, and the app did not end up as asked
  launch_failed      the program ended; its last output is shown
  app_unresponsive   the app is frozen
  timeout            what was waited for did not happen
  unsupported        the element or the platform cannot do that
  too_large          the input is past a limit
  internal           a bug in deskhand""",
}


def about(topic: str) -> str:
    if not topic:
        return _overview()
    members = [it for it in binding.visible() if it.name.startswith(topic + " ")]
    parts = [TOPICS[topic]] if topic in TOPICS else []
    if topic in binding.spellings() or not (parts or members):
        parts.insert(0, _page(binding.command_named(topic)))
    if members:
        parts.append("\n".join(_summaries(members)))
    return "\n\n".join(parts)


def usage(command: Command) -> str:
    words = [command.name]
    for param in command.params:
        if param.positional:
            word = param.metavar + "..." * param.many
            words.append(word if param.required else f"[{word}]")
    return " ".join(words)


def spelling(param: Param) -> str:
    if param.positional:
        return param.metavar
    flags = ", ".join(param.flags[:2] if len(param.flags[0]) == 2 else param.flags[:1])
    return flags if param.kind is bool else f"{flags} {param.metavar}"


def families() -> list[tuple[str, list[Command]]]:
    return [
        (name, list(members)) for name, members in groupby(binding.visible(), lambda it: it.family)
    ]


def _overview() -> str:
    lines = [_INTRODUCTION]
    for family, members in families():
        lines += ["", f"{family}:", *_summaries(members)]
    lines += ["", "Options, before or after any command:", *_params(GLOBAL_OPTIONS)]
    lines += ["", "More: deskhand COMMAND --help, deskhand help selectors|windows|errors"]
    return "\n".join(lines)


def _page(command: Command) -> str:
    lines = [f"deskhand {usage(command)}", "", command.doc]
    if command.params:
        lines += ["", *_params(command.params)]
    if command.effect == "action":
        lines += ["", "As for every action:", *_params(ACTION_OPTIONS)]
    if command.can_add_picture:
        lines += _params(PICTURE_OPTIONS)
    lines += ["", f"Example: deskhand {command.example}"]
    if command.aliases:
        lines.append(f"Also spelt: {', '.join(command.aliases)}")
    return "\n".join(lines)


def _summaries(commands: Iterable[Command]) -> list[str]:
    return [f"  {it.name:21} {it.summary.partition('. ')[0].removesuffix('.')}" for it in commands]


def _params(params: Iterable[Param]) -> list[str]:
    return [f"  {spelling(param):24} {param.arg.help}" for param in params]
