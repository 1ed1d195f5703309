"""What an action has sent to its app. It only moves forward, from "no" to "unknown" to "yes"."""

import contextlib
import time
from collections.abc import Iterator

from deskhand.backends.seam.reading import Pace
from deskhand.model.elements import Route
from deskhand.model.errors import Delivered

_ORDER: tuple[Delivered, ...] = ("no", "unknown", "yes")


class Delivery:
    def __init__(self) -> None:
        self.route: Route | None = None
        # Of the latest thing that was sent: its number, when, and how fast the app answers it.
        self.count, self.sent_at, self.pace = 0, 0.0, Pace()
        self._state: Delivered = "no"
        self._is_preparing = False

    @property
    def state(self) -> Delivered:
        return self._state

    def record(self, route: Route, pace: Pace, state: Delivered = "yes") -> None:
        self.count, self.sent_at, self.pace = self.count + 1, time.monotonic(), pace
        if not self._is_preparing:
            self.route = route
            self.advance(state)

    def advance(self, state: Delivered) -> None:
        self._state = max(self._state, state, key=_ORDER.index)

    @contextlib.contextmanager
    def preparing(self) -> Iterator[None]:
        """Around what only leads up to the action and can be done again, as opening a menu can."""
        was, self._is_preparing = self._is_preparing, True
        try:
            yield
        finally:
            self._is_preparing = was
