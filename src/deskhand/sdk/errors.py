"""An exception class for each error code."""

from collections.abc import Mapping
from typing import Any

from deskhand.model.errors import DeskhandError


class Error(DeskhandError):
    """Has `code`, `message`, `hint`, `delivered` and `details`, as the JSON envelope does."""

    def __init__(self, data: Mapping[str, Any], text: str) -> None:
        super().__init__(data["code"], data["message"], data["hint"], delivered=data["delivered"])
        self.details, self.text = data["details"], text

    def __str__(self) -> str:
        return self.text

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.data(), self.text)


class Usage(Error):
    """The call itself is wrong."""


class NoDesktop(Error):
    """There is no display."""


class SessionLost(Error):
    """The desktop or its daemon has gone."""


class Permission(Error):
    """The system does not allow it."""


class Denied(Error):
    """The policy does not allow it."""


class NotFound(Error):
    """Nothing matches. `details["candidates"]` has the near misses."""


class Ambiguous(Error):
    """Several things match. `details["candidates"]` has them."""


class StaleRef(Error):
    """The element is gone, or is no longer what was shown."""


class WindowGone(Error):
    """The window has closed."""


class Disabled(Error):
    """The control is disabled."""


class ReadOnly(Error):
    """The field cannot be changed."""


class Covered(Error):
    """Something else would get the click or the keys."""


class BlockedByDialog(Error):
    """A dialog must be answered first."""


class NeedsInput(Error):
    """It cannot be done with `via="api"`."""


class NoEffect(Error):
    """It was tried, and the app did not end up as asked."""


class LaunchFailed(Error):
    """The program ended before it showed a window."""


class AppUnresponsive(Error):
    """The app is frozen."""


class Timeout(Error):
    """What was waited for did not happen."""


class Unsupported(Error):
    """The element or the platform cannot do that."""


class TooLarge(Error):
    """The input is past a limit."""


class Internal(Error):
    """A bug in deskhand."""


class ExpectationFailed(Timeout, AssertionError):
    """What `expect` waited for did not come true."""


def class_of(code: str) -> type[Error]:
    found: type[Error] = globals().get(code.title().replace("_", ""), Error)
    return found
