"""Undoes what input has left behind if the daemon dies: the X server itself never does.

The daemon sends a line whenever the list of things to undo changes. When the pipe closes, for
whatever reason, the last line is carried out.
"""

import contextlib
import json
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass
class Leftovers:
    keys: list[int] = field(default_factory=list)
    buttons: list[int] = field(default_factory=list)
    lent: list[int] = field(default_factory=list)
    locks: tuple[int, int] | None = None


class Guard:
    def __init__(self, display_name: str) -> None:
        self.leftovers = Leftovers()
        self._display_name = display_name
        self._process: subprocess.Popen[bytes] | None = None

    def note(self) -> None:
        """Call before making a change that `leftovers` lists, and after undoing it."""
        if not self._process or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, self._display_name],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
        assert self._process.stdin
        self._process.stdin.write(json.dumps(asdict(self.leftovers)).encode() + b"\n")


def undo(display: Any, leftovers: Leftovers) -> None:
    from Xlib import X

    from deskhand.backends.linux.x11.xkb import Locks, Xkb

    for code in reversed(leftovers.keys):
        display.xtest_fake_input(X.KeyRelease, code)
    for button in leftovers.buttons:
        display.xtest_fake_input(X.ButtonRelease, button)
    for code in leftovers.lent:
        display.change_keyboard_mapping(code, [(X.NoSymbol, X.NoSymbol)])
    if leftovers.locks:
        Xkb(display).lock(Locks(*leftovers.locks))
    display.sync()


def _stand_by(display_name: str) -> None:
    from Xlib.display import Display
    from Xlib.error import ConnectionClosedError

    # By the end, its name may be that of another server.
    display, leftovers = Display(display_name), Leftovers()
    for line in sys.stdin:
        leftovers = Leftovers(**json.loads(line))
    if leftovers != Leftovers():
        with contextlib.suppress(ConnectionClosedError):
            undo(display, leftovers)


if __name__ == "__main__":
    _stand_by(sys.argv[1])
