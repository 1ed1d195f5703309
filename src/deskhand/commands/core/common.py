"""The parameters that many commands share, and the options that all of them take."""

import re
from functools import partial
from typing import Annotated, get_args

from deskhand.commands.core.declare import Arg, Param, Text
from deskhand.engine.pictures.screenshot import format_of
from deskhand.engine.session.options import Via
from deskhand.model.documents import parse_numbers
from deskhand.model.durations import parse_duration
from deskhand.model.selectors import Target, parse_selector, parse_target

_TARGET = Arg("a ref, a selector or X,Y", parse_target, "TARGET")
TargetArg = Annotated[Target, _TARGET]
OptionalTarget = Annotated[Target | None, _TARGET]
Inside = Annotated[
    Target | None,
    Arg("look only inside this element", parse_target, "TARGET", ("--in", "--root", "--subtree")),
]
LineNumbers = Annotated[range | None, Arg("these lines, from 1", parse_numbers, "A-B")]
PORTS = (1, 65535)
DevToolsPort = Annotated[
    int | None, Arg("use the DevTools port that the app has open", metavar="N", span=PORTS)
]
TextArg = Annotated[Text, Arg("literal text, in any script", metavar="TEXT")]

# A delay between keys is a few milliseconds, so a small bare number is no mistake there.
parse_short_duration = partial(parse_duration, least_bare=0)

GLOBAL_OPTIONS = (
    Param("json", Arg("answer with exactly one JSON envelope"), bool),
    Param("session", Arg("use a session of its own, with its own refs", metavar="NAME"), str),
    Param("host", Arg("run it on another machine, through ssh", metavar="USER@MACHINE"), str),
    Param("app", Arg("look in this app's window", metavar="NAME"), str),
    Param("window", Arg("look in this window", metavar="SEL"), str),
    Param("timeout", Arg("how long to wait: 500ms, 5s, 2m", parse_duration, "T"), str),
    Param(
        "max_output",
        Arg(
            "cut the answer at N characters; 0 for no limit (default: 20000 for text)", metavar="N"
        ),
        int,
    ),
    Param("content_boundary", Arg("put app text between markers with a random nonce"), bool),
    Param("verbose", Arg("say what was done, step by step", flags=("--verbose", "-v")), bool),
)
ACTION_OPTIONS = (
    Param("expect", Arg("wait for this to appear or change", parse_selector, "SELECTOR"), str),
    Param("expect_gone", Arg("wait for this to go", parse_selector, "SELECTOR"), str),
    Param(
        "via",
        Arg("api: never use the real pointer or keys; input: always (default: auto)"),
        str,
        choices=get_args(Via),
    ),
    Param("human", Arg("use real input, with curved motion and uneven typing"), bool),
)


def _picture_path(text: str) -> str | None:
    """Empty for a picture with no path of the caller's."""
    if text.lower() in ("true", "false"):
        return "" if text.lower() == "true" else None
    format_of(text or ".")
    return text


_PICTURE_FILE = re.compile(r"(?!--).*\.(png|jpe?g)", re.I | re.S)
MAX_SIZE = Arg("shrink the picture to this longer side", metavar="PX", span=(16, 100_000))
MAX_PIXELS = Arg("shrink the picture to this many pixels", metavar="N", span=(256, 1_000_000_000))
SCREENSHOT = Param(
    "screenshot",
    Arg(
        "add a picture of the window afterwards; PATH is a .png or .jpg file",
        _picture_path,
        "[PATH]",
        bare="true",
        shape=_PICTURE_FILE,
    ),
    str,
)
# For the commands whose result has room for a picture.
PICTURE_OPTIONS = (
    SCREENSHOT,
    Param("max_size", MAX_SIZE, int),
    Param("max_pixels", MAX_PIXELS, int),
)
# These also have a variable: DESKHAND_JSON and so on.
FROM_ENVIRONMENT = frozenset(
    {"json", "session", "timeout", "max_output", "content_boundary", "verbose", "via", "human"}
)
