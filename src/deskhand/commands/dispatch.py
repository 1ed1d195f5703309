"""Runs a request in a session. Every front end comes through here."""

import contextlib
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from deskhand.backends.base import STALL_LIMIT
from deskhand.client import MOST_INPUT
from deskhand.commands import confinement
from deskhand.commands.answers import Answer
from deskhand.commands.binding import Request, check_text
from deskhand.commands.declare import SECRET, Command, Text
from deskhand.engine import policy
from deskhand.engine.call import Call
from deskhand.engine.options import Caller
from deskhand.engine.session import Session
from deskhand.model.errors import DeskhandError, check_size

# An app is not called frozen sooner than this, however short the timeout.
_LEAST_STALL = 1.5
_USUAL_STALL = 5.0
# The steps of a batch come through here one by one.
_UNRECORDED = ("trace", "batch")


async def execute(session: Session, request: Request, caller: Caller) -> Answer:
    command, options = request.command, request.options
    call = Call(session, options, caller)
    answer = Answer(command.name, request=request, call=call, log=call.log)
    STALL_LIMIT.set(max(options.timeout_or(_USUAL_STALL), _LEAST_STALL))
    session.secrets.learn(caller.env)
    if session.desktop.consent:
        session.desktop.consent.refresh()
    with _failure_into(answer):
        enforce_policy(command, caller)
        arguments = confinement.admit(request, caller)
        if SECRET in command.params:
            arguments["text"] = await _text(call, arguments)
        if session.trace and session.trace.on and command.name.split()[0] not in _UNRECORDED:
            from deskhand.commands.recording.recorder import Recorder

            session.recorder = session.recorder or Recorder(session)
            text = arguments["text"] if SECRET in command.params else None
            async with session.recorder.step(answer, text):
                with _failure_into(answer):
                    answer.result = await command.run(call, **arguments)
        else:
            answer.result = await command.run(call, **arguments)
    return answer


@contextlib.contextmanager
def _failure_into(answer: Answer) -> Iterator[None]:
    assert answer.request
    try:
        yield
    except DeskhandError as error:
        answer.error = error
    except Exception as error:
        answer.error = internal(error, may_have_acted=answer.request.command.effect != "reads")


def enforce_policy(command: Command, caller: Caller) -> None:
    """Put the caller's policy in force, and see that it allows a command of this kind."""
    if not command.exempt:
        rules = policy.enter(caller.env, caller.cwd)
        # A local command changes a session, not the desktop.
        if command.effect != "reads" and not command.local:
            rules.check_change()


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


async def read_input(caller: Caller) -> bytes:
    if not caller.read_input:
        raise DeskhandError("usage", "there is no standard input here", "pass the text itself")
    data = await caller.read_input()
    check_size("standard input", len(data), MOST_INPUT, "bytes or more")
    return data


async def read_text(caller: Caller) -> str:
    try:
        return check_text("standard input", (await read_input(caller)).decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise DeskhandError(
            "usage",
            f"standard input is not UTF-8 (byte {error.start + 1})",
            "convert it first, as with `iconv -t utf-8`",
        ) from None


async def _text(call: Call, arguments: dict[str, Any]) -> Text:
    piped, secret = arguments.pop("stdin", False), arguments.pop("secret", None)
    if secret is not None:
        text = call.session.secrets.take(secret, call.caller.env)
        return Text(check_text("the secret", text), secret=True)
    return Text(await read_text(call.caller), piped=True) if piped else Text(arguments["text"])
