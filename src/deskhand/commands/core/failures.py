"""What a caller is told of a bug in deskhand."""

import sys
import traceback

from deskhand.model.errors import DeskhandError


def internal(error: Exception, *, may_have_acted: bool) -> DeskhandError:
    # The exception's own message is left out of the log, since it may quote a secret.
    trace = "".join(traceback.format_tb(error.__traceback__))
    print(f"{trace}{type(error).__name__}", file=sys.stderr, flush=True)
    return DeskhandError(
        "internal",
        f"deskhand has a bug: {type(error).__name__}",
        "deskhand daemon status (it names the log to report)",
        delivered="unknown" if may_have_acted else "no",
    )
