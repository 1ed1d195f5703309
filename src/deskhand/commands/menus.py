"""Menus and dialogs"""

from collections.abc import Awaitable, Callable, Sequence
from typing import Annotated

from msgspec import Struct

from deskhand.commands.core import lines
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal, NoGoal
from deskhand.engine.act.kinds import choosers, menus
from deskhand.engine.act.kinds import dialogs as answering
from deskhand.engine.act.kinds.menus import MenuItem, parse_path
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.find import dialogs
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.call import Call
from deskhand.model.elements import Element, Outcome, Window
from deskhand.model.quoting import escape_lines, quote

_PATH = Arg('names with ">" between them; the first may be a ref', parse_path, "PATH")


class Items(Struct):
    items: list[MenuItem]
    notes: list[str] = []


class Dialog(Struct):
    # For a dialog that is drawn inside a page, the window that holds it.
    dialog: Window | None
    title: str = ""
    text: str = ""
    buttons: list[Element] = []


@command(effect="action", example='menu "File > Save As"', text=lines.outcome("chose"))
async def menu(call: Call, path: Annotated[tuple[str, ...], _PATH]) -> Outcome:
    """Choose from a menu bar, a menu button or an open context menu."""
    return await perform(call, None, Action(lambda act: menus.choose(act, path), presses=True))


def _items_text(result: Items) -> list[str]:
    listed = [
        quote(item.name)
        + " >" * item.submenu
        + (f" [{' '.join(item.states)}]" if item.states else "")
        for item in result.items
    ] or ["it is empty"]
    return listed + [f"note: {note}" for note in result.notes]


@command(
    name="menu list",
    effect="action",
    aliases=["menubar"],
    example="menu list File",
    text=_items_text,
)
async def menu_list(call: Call, path: Annotated[tuple[str, ...], _PATH] = ()) -> Items:
    """List a window's menus, or what is in one. A menu that had to be opened is closed again."""
    result = Items([])

    async def run(act: Act) -> Goal:
        result.items = await menus.items(act, path)
        result.notes = menus.unread(act)
        return NoGoal()

    await perform(call, None, Action(run, reports=False))
    return result


def _dialog_text(result: Dialog) -> list[str]:
    if not result.dialog:
        return ["no dialog is open"]
    said = (f"  | {line}" for line in escape_lines(result.text) if line)
    buttons = (f"  {lines.element(button)}" for button in result.buttons)
    return [f"{result.dialog.ref} dialog {quote(result.title)}", *said, *buttons]


@command(aliases=["alert"], example="dialog", text=_dialog_text)
async def dialog(call: Call) -> Dialog:
    """Show the open dialog's words and buttons."""
    finder = await Finder.begin(call)
    view = await finder.look(dialogs.frame_of(finder), call.scope())
    if not (top := dialogs.inside(view)):
        return Dialog(None)
    call.tell(view)
    buttons = call.shown(view, dialogs.buttons_of(top))
    return Dialog(call.window(view.frame), top.name, dialogs.words_of(top), buttons)


async def _answer(
    call: Call, how: Callable[[Act], Awaitable[Goal]], *, chooses: bool = False
) -> Outcome:
    dialog = await dialogs.awaited(call, or_bare_chooser=chooses)
    return await perform(call, dialog, Action(how, presses=True, commits=False))


@command(
    name="dialog accept", effect="action", example="dialog accept", text=lines.outcome("clicked")
)
async def dialog_accept(call: Call) -> Outcome:
    """Press the dialog's OK button, in any language. It never guesses which that is."""
    return await _answer(call, answering.accept)


@command(
    name="dialog cancel",
    effect="action",
    aliases=["dialog dismiss"],
    example="dialog cancel",
    text=lines.outcome("cancelled"),
)
async def dialog_cancel(call: Call) -> Outcome:
    """Cancel the dialog."""
    return await _answer(call, answering.cancel)


@command(
    name="dialog file",
    effect="action",
    example="dialog file notes.txt",
    text=lines.outcome("entered the path in"),
)
async def dialog_file(
    call: Call, path: Annotated[Sequence[str], Arg("from the folder that you are in", or_one=True)]
) -> Outcome:
    """Enter a path in a file chooser, and confirm. An overwrite question is left to you.

    Several paths must be files of one folder, and the chooser one that takes several.
    """
    full = choosers.full_paths(call.caller.cwd, path)
    return await _answer(call, lambda act: choosers.choose(act, full), chooses=True)
