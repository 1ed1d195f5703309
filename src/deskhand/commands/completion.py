"""About deskhand"""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Struct

from deskhand.commands.core import binding, helptext
from deskhand.commands.core.common import GLOBAL_OPTIONS
from deskhand.commands.core.declare import Arg, Command, Param, command

# Each script asks `deskhand complete`, so that it is never behind the installed version.
_SCRIPTS = {
    "bash": """\
_deskhand() {
  mapfile -t COMPREPLY < <("$1" complete --json=false -- "${COMP_WORDS[@]:1:COMP_CWORD}" | cut -f1)
}
complete -o default -F _deskhand deskhand""",
    "zsh": """\
#compdef deskhand
_deskhand() {
  local -a found
  found=(${(f)"$($words[1] complete --json=false -- "${(@)words[2,CURRENT]}")"})
  if (( $#found )); then
    found=("${(@)found/$'\\t'/:}")
    _describe deskhand found
  else
    _files
  fi
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _deskhand
else
  compdef _deskhand deskhand
fi""",
    "fish": """\
function __deskhand
    set -l word (commandline -ct)
    deskhand complete --json=false -- (commandline -opc)[2..] "$word"
    or true
end
complete -c deskhand -f -n 'count (__deskhand) >/dev/null' -a '(__deskhand)'""",
}


class Script(Struct):
    text: str


class Completions(Struct):
    # Each word, and what it is for.
    words: dict[str, str]


@command(
    local=True,
    aliases=["completions"],
    example="completion bash",
    text=lambda result: result.text.split("\n"),
)
async def completion(
    _: object, shell: Annotated[Literal["bash", "zsh", "fish"], Arg("your shell")]
) -> Script:
    """Print a script that completes commands and options.

    bash and zsh: source <(deskhand completion SHELL). fish: deskhand completion fish | source
    """
    return Script(_SCRIPTS[shell])


@command(
    local=True,
    hidden=True,
    example="complete -- window sn",
    text=lambda result: [f"{word}\t{about}" for word, about in result.words.items()],
)
async def complete(
    _: object, words: Annotated[Sequence[str], Arg("up to and with the one being typed")] = ("",)
) -> Completions:
    """List the words that could come next. The completion scripts use this."""
    *before, typed = words
    found = {} if "--" in before else _next(before, typed.startswith("-"))
    return Completions({word: about for word, about in found.items() if word.startswith(typed)})


def _next(before: list[str], wants_option: bool) -> dict[str, str]:
    plain: list[str] = []
    pending: Param | None = None
    for word in before:
        # bash makes three words of --flag=value.
        if pending:
            pending = pending if word == "=" else None
        elif word.startswith("-"):
            option = _options(_command(plain)[0]).get(word)
            pending = option if option and option.kind is not bool else None
        else:
            plain.append(word)
    chosen, arguments = _command(plain)
    if pending:
        return dict.fromkeys(pending.choices, "")
    if wants_option:
        return {flag: it.arg.help for flag, it in _options(chosen).items()} | {"--help": ""}
    if chosen and chosen.name == "help":
        return _names(arguments) | dict.fromkeys(() if arguments else helptext.TOPICS, "")
    places = [it for it in chosen.params if it.positional][len(arguments) :] if chosen else []
    return _names(plain) | dict.fromkeys(places[0].choices if places else (), "")


def _command(words: list[str]) -> tuple[Command | None, list[str]]:
    for count in (2, 1):
        if found := binding.spellings().get(" ".join(words[:count])):
            return found, words[count:]
    return None, []


def _options(chosen: Command | None) -> dict[str, Param]:
    params = (*binding.options_of(chosen), *chosen.params) if chosen else GLOBAL_OPTIONS
    return {flag: it for it in params if not it.positional for flag in it.flags}


def _names(start: list[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for it in binding.visible():
        parts = it.name.split()
        if parts[: len(start)] == start and (rest := parts[len(start) :]):
            found.setdefault(
                rest[0], it.summary.partition(". ")[0] if len(rest) == 1 else it.family
            )
    return found
