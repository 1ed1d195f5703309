"""The one kind of failure that callers see."""

from typing import Any, Literal

Code = Literal[
    "usage",
    "no_desktop",
    "session_lost",
    "permission",
    "denied",
    "not_found",
    "ambiguous",
    "stale_ref",
    "window_gone",
    "disabled",
    "read_only",
    "covered",
    "blocked_by_dialog",
    "needs_input",
    "no_effect",
    "launch_failed",
    "app_unresponsive",
    "timeout",
    "unsupported",
    "too_large",
    "internal",
]
Delivered = Literal["no", "yes", "unknown"]


class DeskhandError(Exception):
    """A failure, with the next command to try and whether anything reached the app."""

    def __init__(
        self,
        code: Code,
        message: str,
        hint: str,
        *,
        delivered: Delivered = "no",
        **details: Any,
    ) -> None:
        super().__init__(message)
        self.code: Code = code
        self.message = message
        self.hint = hint
        self.delivered: Delivered = delivered
        self.details = details

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.code, self.message, self.hint), vars(self)

    @property
    def exit_status(self) -> int:
        return 2 if self.code == "timeout" else 1

    def data(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "message": self.message,
            "hint": self.hint,
            "delivered": self.delivered,
            "details": self.details,
        }


def check_size(what: str, size: int, limit: int, unit: str = "characters") -> None:
    """Refuse input that is past one of the stated limits."""
    if size > limit:
        raise DeskhandError(
            "too_large",
            f"{what} has {size:,} {unit}; the limit is {limit:,}",
            "send less at a time",
        )
