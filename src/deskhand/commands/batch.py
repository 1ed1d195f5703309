"""For scripts and agents"""

from dataclasses import replace
from typing import Annotated, Any

from msgspec import Struct, structs

from deskhand.commands.core import argv, binding, confinement, lines
from deskhand.commands.core.answers import Answer
from deskhand.commands.core.binding import Request
from deskhand.commands.core.declare import Arg, command
from deskhand.commands.core.dispatch import execute, read_text
from deskhand.commands.steps import EXAMPLE, check_step, listed, malformed, read
from deskhand.engine.session import files
from deskhand.engine.session.call import Call
from deskhand.engine.session.options import Options
from deskhand.engine.tree.folding import fold
from deskhand.model.elements import Diff, Element, Outcome, Screenshot
from deskhand.model.errors import DeskhandError
from deskhand.model.secrets import named_secret


class Steps(Struct, omit_defaults=True):
    """Each step's envelope; or, for a caller that reads text, what the steps printed."""

    steps: list[dict[str, Any]]
    output: str = ""
    screenshot: Screenshot | None = None
    no_screenshot: str | None = None


# The policy judges each step, so that a batch of reads is a read.
@command(
    effect="changes", exempt=True, example=EXAMPLE, text=lambda result: result.output.split("\n")
)
async def batch(
    call: Call,
    steps: Annotated[
        str | None,
        Arg('such as [["check", "Bold"], ["press", "enter"]]', metavar="JSON", nested=True),
    ] = None,
    *,
    file: Annotated[str | None, Arg("read the list from this file", metavar="F")] = None,
    stdin: Annotated[bool, Arg("read the list from standard input")] = False,
    keep_going: Annotated[bool, Arg("run the steps after one that fails")] = False,
) -> Steps:
    """Run several commands in one call. All are checked first, and a failure stops the rest.

      ["fill", "Name", "Ada"]                       a step is the words of a command line,
      {"fill": {"target": "Name", "text": "Ada"}}   or has named parameters, as in a flow
      {"click": "Save", "expect": "Saved"}

    Options such as `--window` and `--timeout` hold for each step that does not give its own.
    The text has a line for each action, and one diff for them all.
    """
    if [steps is not None, file is not None, stdin].count(True) != 1:
        raise malformed("give one of JSON, --file and --stdin")
    if steps is None:
        steps = await read_text(call.caller) if file is None else files.text(call.caller, file)
    requests = [_request(call, *numbered) for numbered in enumerate(listed(steps), 1)]
    caller = replace(call.caller, read_input=None)
    answers: list[Answer] = []
    before = _last_shown(call)
    for request in requests:
        answers.append(answer := await execute(call.session, request, caller))
        call.log += answer.log
        assert answer.call
        if not (answer.error and answer.error.code == "stale_ref"):
            call.absorb(answer.call)
        if answer.error and not keep_going:
            break
    if call.options.json:
        result = Steps([it.envelope() for it in answers])
    else:
        result = Steps(
            [], _told(answers, *map(call.session.secrets.masked, (before, _last_shown(call))))
        )
    for number, answer in enumerate(answers, 1):
        if error := answer.error:
            acted = any(_has_acted(it) for it in answers if it is not answer)
            raise DeskhandError(
                error.code,
                f"step {number} of {len(requests)} ({answer.command}): {error.message}"
                + "; other steps have acted" * acted,
                error.hint,
                delivered="yes" if acted else error.delivered,
                **({"steps": result.steps} if call.options.json else {"output": result.output}),
            )
    return result


def _last_shown(call: Call) -> dict[str, Element]:
    return {it.ref: it for shown in call.session.last_shown.values() for it in shown}


def _told(answers: list[Answer], before: dict[str, Element], after: dict[str, Element]) -> str:
    """What each step says, less the diffs, and then those as one."""
    said, diffs = [], list[Diff | None]()
    for answer in answers:
        if answer.error:
            diffs.append(answer.error.details.pop("diff", None))
        elif isinstance(result := answer.result, Outcome):
            diffs += (result.earlier, result.diff)
            # Only the last step can leave the app changing.
            settled = result.settled or answer is not answers[-1]
            answer.result = structs.replace(result, diff=Diff(), earlier=None, settled=settled)
        said.append(answer.text().removesuffix("\n"))
    changes = fold((it for it in diffs if it is not None), before, after)
    return "\n".join([*filter(None, said), *lines.diff(changes)])


def _request(call: Call, number: int, line: object) -> Request:
    try:
        words = argv.as_words(line)
        request = argv.parse(words, {}) if words else binding.bind(*read(line), {})
        check_step(request.command, request.arguments, request.options)
        confinement.admit(request, call.caller)
        if request.options.screenshot:
            files.check_writable(call.caller, request.options.screenshot)
        if (secret := request.arguments.get("secret")) is not None:
            named_secret(secret, call.caller.env)
    except DeskhandError as error:
        message = f"step {number}: {error.message}; nothing was run"
        raise DeskhandError(error.code, message, error.hint) from None
    usual = vars(Options())
    own = {name: it for name, it in vars(request.options).items() if it != usual[name]}
    whole: dict[str, Any] = {"max_output": None, "content_boundary": False, "screenshot": None}
    if own.keys() & {"app", "window"}:
        whole |= {"app": None, "window": None}
    request.options = replace(call.options, **(whole | own))
    request.options.json = call.options.json
    return request


def _has_acted(answer: Answer) -> bool:
    assert answer.request
    if answer.error:
        return answer.error.delivered != "no"
    return answer.request.command.effect != "reads"
