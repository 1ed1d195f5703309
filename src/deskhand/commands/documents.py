"""Inside a text"""

from typing import Annotated

from deskhand.backends.seam.documents import Side
from deskhand.commands.core import lines as printing
from deskhand.commands.core.common import Inside, LineNumbers
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import replacing, selecting
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.find import texts
from deskhand.engine.session.call import Call
from deskhand.model.elements import Outcome
from deskhand.model.errors import DeskhandError, check_size

_LONGEST_PHRASE = 100_000
Nth = Annotated[int | None, Arg("which occurrence, from 1", metavar="N", span=(1, 10**9))]


def _phrase(text: str) -> str:
    if not text:
        raise DeskhandError("usage", "the text to look for is empty", "give a phrase")
    check_size("the text to look for", len(text), _LONGEST_PHRASE)
    return text.replace("\r\n", "\n")


@command(
    name="select-text",
    effect="action",
    example='select-text "net profit" --nth 2',
    text=printing.outcome("selected in"),
)
async def select_text(
    call: Call,
    text: Annotated[str | None, Arg("exactly as it stands", _phrase, "TEXT")] = None,
    *,
    inside: Inside = None,
    nth: Nth = None,
    to: Annotated[str | None, Arg("go on to the end of the next of these", _phrase, "TEXT")] = None,
    lines: LineNumbers = None,
    before: Annotated[bool, Arg("only put the caret before it")] = False,
    after: Annotated[bool, Arg("only put the caret after it")] = False,
) -> Outcome:
    """Select a phrase or lines in the focused text or the window's document, on screen or not."""
    if (text is None) == (lines is None) or (lines and (nth or to)) or (before and after):
        message = "give either TEXT or --lines, and at most one of --before and --after"
        raise DeskhandError("usage", message, "deskhand select-text --help")
    caret: Side | None = "before" if before else "after" if after else None

    async def run(act: Act) -> Goal:
        if lines:
            return await selecting.lines(act, lines, caret)
        return await selecting.phrase(act, text or "", nth, to, caret)

    return await perform(call, inside, Action(run, texts.FITS, places_focus=True))


@command(
    effect="action", example="replace euros pounds --all", text=printing.outcome("replaced in")
)
async def replace(
    call: Call,
    old: Annotated[str, Arg("exactly as it stands", _phrase)],
    new: Annotated[str, Arg("literal text; empty to delete")],
    *,
    inside: Inside = None,
    nth: Nth = None,
    all: Annotated[bool, Arg("every occurrence")] = False,
    word: Annotated[bool, Arg("not where it is a part of a longer word")] = False,
) -> Outcome:
    """Replace a phrase in the focused text, or in the window's document, and keep its format.

    Nothing is corrected or completed, and it is one step of undo where the app allows.
    """
    if nth and all:
        raise DeskhandError("usage", "--nth and --all exclude each other", "leave one out")
    value = new.replace("\r\n", "\n")
    if "\0" in value:
        raise DeskhandError("usage", "no text can hold a NUL character", "leave it out")
    action = Action(lambda act: replacing.replace(act, old, value, nth, all, word), texts.FITS)
    return await perform(call, inside, action)
