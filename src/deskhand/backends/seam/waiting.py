"""How long a backend waits for an app, and how it tells of changes."""

from collections.abc import Callable
from contextvars import ContextVar

Wake = Callable[[], None]

# Seconds that an app may leave a call of the present command unanswered.
STALL_LIMIT: ContextVar[float] = ContextVar("stall_limit", default=5.0)
