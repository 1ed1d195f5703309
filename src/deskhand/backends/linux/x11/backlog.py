"""Waiting for the window manager to work off what it has been sent.

It takes every click first, and passes it on to whatever is on top by then. So a window that it has
yet to map or raise would get a click that was aimed, rightly, at the one below.
"""

import select

from Xlib import X

from deskhand.backends import polling
from deskhand.backends.linux.x11.connection import Connection

_REQUEST, _ANSWER = "_NET_REQUEST_FRAME_EXTENTS", "_NET_FRAME_EXTENTS"
_LIMIT = 2.0


class Backlog:
    """Runs on the connection's thread."""

    def __init__(self, x: Connection) -> None:
        self._x = x
        self._probe = x.root.create_window(0, 0, 1, 1, 0, 0, event_mask=X.PropertyChangeMask)

    def wait(self) -> None:
        """Ask a harmless question, which is answered after all that came before it."""
        x = self._x
        if x.atom(_REQUEST) not in list(x.get(x.root, "_NET_SUPPORTED")):
            return
        self._probe.delete_property(x.atom(_ANSWER))
        x.tell_manager(self._probe.id, _REQUEST)
        polling.block_until(
            lambda: bool(x.get(self._probe, _ANSWER)),
            _LIMIT,
            lambda: select.select([x.display], [], [], 0.005),
        )
