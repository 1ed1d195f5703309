"""Reading and answering dialogs, in whatever language they are."""

import re
from functools import partial

from deskhand.engine.act import keys, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import commit, pointer
from deskhand.engine.find.dialogs import buttons_of, words_of
from deskhand.model.dialog_words import (
    ACCEPTING,
    CANCELLING,
    DESTROYING,
    DISCARDING,
    HELPING,
    OPENING,
    PROCEEDING,
    REFUSING,
    RESETTING,
    TITLE_BAR,
)
from deskhand.model.errors import DeskhandError
from deskhand.model.names import folded, plain
from deskhand.model.native import Node

_ESCAPE_LIMIT = 1.0
_AGREEING = frozenset({"ok", "yes"})
_MNEMONIC = re.compile(r"\s*[(（]_?&?\w[)）]")


async def accept(act: Act) -> Goal:
    dialog = act.node
    button = accepting(act, dialog)
    if "disabled" in button.states:
        raise act.fail("disabled", f"has its {act.describe(button)} disabled")
    act.retarget(button)
    await commit.focus_edited_fields(act)
    await pointer.activate(act, button)
    return goals.Answered(dialog)


async def cancel(act: Act) -> Goal:
    dialog = act.node
    buttons = _answers(dialog)
    named = _called(buttons, CANCELLING)
    if len(named) == 1:
        act.retarget(named[0])
        await pointer.activate(act, named[0])
    elif named or _called(buttons, REFUSING) or _starting(buttons, DISCARDING):
        # Escape may press No, which answers the question.
        raise _unclear(act, "cancels", named or buttons)
    else:
        # Escape presses whichever button the app itself has marked as the one that cancels.
        await keys.press(act, "escape")
        closing = [it for it in buttons_of(dialog) if _word(it) == "close"][-1:]
        # A search field or a menu may have kept the key for itself.
        if not await read_back.meets(act, goals.Answered(dialog), _ESCAPE_LIMIT):
            if closing:
                act.retarget(closing[0])
                await pointer.activate(act, closing[0])
            elif dialog is act.view.root:
                await act.send.by_route("api", dialog, partial(_close_window, act))
    return goals.Answered(dialog)


async def _close_window(act: Act) -> bool:
    """As the button in its title bar does, which is the only one that a tool window has."""
    await act.call.desktop.windows.close(act.frame)
    return True


def is_for_opening(dialog: Node) -> bool:
    buttons = _called(_answers(dialog), ACCEPTING)
    return bool(buttons) and buttons == _called(buttons, OPENING)


def _word(button: Node) -> str:
    return plain(_MNEMONIC.sub("", button.name))


def _called(buttons: list[Node], words: frozenset[str]) -> list[Node]:
    return [button for button in buttons if _word(button) in words]


def _answers(dialog: Node) -> list[Node]:
    """The buttons, less Help, and those of a title bar that the app draws itself."""
    buttons = [it for it in buttons_of(dialog) if it.name and _word(it) not in HELPING]
    others = [button for button in buttons if _word(button) not in TITLE_BAR]
    return _beside_cancel(others) or others or buttons[-1:]


def _beside_cancel(buttons: list[Node]) -> list[Node]:
    """If those are the dialog's own, then a Save or an Open elsewhere is about something else."""
    cancelling = _called(buttons, CANCELLING)
    box = cancelling[0].whole if len(cancelling) == 1 else None
    while box and len(row := [it for it in box.walk_parts() if it in buttons]) == 1:
        box = box.whole
    if not box or _called([it for it in buttons if it not in row], _AGREEING):
        return []
    going_on = _starting(row, PROCEEDING | ACCEPTING)
    is_own = buttons[-1] in row or any(it.is_default for it in going_on)
    return row if going_on and is_own else []


def _starting(buttons: list[Node], words: frozenset[str]) -> list[Node]:
    return [it for it in buttons if any(f"{_word(it)} ".startswith(f"{word} ") for word in words)]


def plain_accepting(dialog: Node) -> Node | None:
    """The one button that has a usual word for it."""
    named = _called(_answers(dialog), ACCEPTING)
    if len(named) > 1:
        named = [button for button in named if _word(button) == "ok"]
    return named[0] if len(named) == 1 else None


def accepting(act: Act, dialog: Node) -> Node:
    if button := plain_accepting(dialog):
        return button
    if not _called(buttons := _answers(dialog), ACCEPTING):
        declining = _called(buttons, CANCELLING | REFUSING) + _starting(buttons, DISCARDING)
        rest = [button for button in buttons if button not in declining]
        # A notice has one button. A question has one for going on, beside one for not doing so.
        if len(buttons) == 1 and (rest or _word(buttons[0]) in TITLE_BAR):
            if not _starting(rest, DESTROYING):
                return buttons[0]
        is_english = any(_word(it) in ("cancel", "no") for it in declining)
        going_on = [it for it in rest if declining and _goes_on(dialog, it, is_english)]
        if len(rest) > 1:
            # A toolkit makes the first of several the default, where the app has named none.
            going_on = [it for it in going_on if it.is_default and _is_asked_for(dialog, it)]
            titled = _starting(_called(rest, frozenset({plain(dialog.name)})), PROCEEDING)
            going_on = going_on or titled
        if len(going_on) == 1:
            return going_on[0]
        # In a language that is not known here, the toolkit's order and its default must agree.
        if len(rest) == len(buttons) == 2 and not _starting(rest, DESTROYING):
            if by_order := act.call.of(rest[0]).controls.accepting_button(buttons):
                return by_order
        closing = [it for it in buttons_of(dialog) if _word(it) == "close"]
        if closing and not declining and _starting(buttons, RESETTING) == buttons:
            # Such settings hold as soon as they are made.
            return closing[-1]
    raise _unclear(act, "accepts", buttons)


def _goes_on(dialog: Node, button: Node, is_english: bool) -> bool:
    """Whether a button does what the dialog is about, and is not one more thing that it offers."""
    # Only in English are the usual words for going on known here.
    is_likely = (button.is_default or not is_english) and not _starting([button], DESTROYING)
    return is_likely or _is_asked_for(dialog, button)


def _is_asked_for(dialog: Node, button: Node) -> bool:
    about = re.findall(r"\w+", folded(f"{dialog.name} {words_of(dialog)}"))
    is_usual = _starting([button], PROCEEDING | ACCEPTING) and not _starting([button], DESTROYING)
    return bool(is_usual) or _word(button).partition(" ")[0] in about


def _unclear(act: Act, verb: str, buttons: list[Node]) -> DeskhandError:
    candidates = act.call.shown(act.view, buttons[:12])
    return DeskhandError(
        "ambiguous",
        f"it is not clear which button {verb} this dialog; nothing was pressed",
        "deskhand click BUTTON",
        candidates=candidates,
    )
