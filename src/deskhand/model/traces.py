"""The format of a trace: a folder with `trace.jsonl`, which is a header and then a step a line.

While a step is under way, an empty file in the folder is named after it.

A field may be added, with a default. Any other change needs a new VERSION.
"""

from typing import Any, Literal

from msgspec import Struct

from deskhand.model.elements import Diff
from deskhand.model.geometry import Rect

FORMAT = "deskhand-trace"
VERSION = 1
FILE = "trace.jsonl"


class Header(Struct):
    format: str
    version: int
    deskhand: str = ""
    session: str = ""
    # Seconds since 1970.
    started: float = 0.0


class Picture(Struct):
    # A PNG file in the trace's folder.
    file: str
    when: Literal["before", "after"]
    # The part of the screen that it shows, and where on the screen the target was.
    area: Rect
    target: Rect | None = None


class Failure(Struct):
    code: str
    message: str
    hint: str
    delivered: str


class Replay(Struct):
    """A command that asks the same of a new run of the app. What is not known is null."""

    command: str
    given: dict[str, Any]


class Step(Struct, omit_defaults=True):
    command: str
    # As the caller gave it, but for secrets.
    given: dict[str, Any]
    started: float
    seconds: float
    # The answer as text, without its diff.
    output: list[str] = []
    diff: Diff | None = None
    error: Failure | None = None
    pictures: list[Picture] = []
    replay: list[Replay] = []
    # The ref of the current window before the step, and after it.
    was_in: str | None = None
    now_in: str | None = None
    # A selector for `was_in`, if the step relied on the current window.
    grab: str | None = None


class Hole(Struct):
    """A step that began and was never written, as when the daemon is killed or the disk is full."""

    # How many of the steps that were written began before it.
    after: int
    # Null if it is not known.
    command: str | None

    def __str__(self) -> str:
        where = f"after step {self.after}" if self.after else "at the start"
        return f"a step{f' ({self.command})' if self.command else ''} is missing {where}"


class Trace(Struct):
    header: Header
    steps: list[Step]
    holes: list[Hole]
