"""Reading and answering dialogs, in whatever language they are."""

import os
import re
from collections.abc import Iterable
from itertools import takewhile

from deskhand.engine.act import goals, keys, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.goals import Goal
from deskhand.engine.act.kinds import commit, fill, pointer
from deskhand.engine.act.kinds.focus import editor_of, take_focus
from deskhand.engine.find.dialogs import buttons_of, words_of
from deskhand.model import roles
from deskhand.model.dialog_words import (
    ACCEPTING,
    CANCELLING,
    DESTROYING,
    DISCARDING,
    HELPING,
    PROCEEDING,
    REFUSING,
    TITLE_BAR,
)
from deskhand.model.errors import DeskhandError
from deskhand.model.names import folded, plain
from deskhand.model.native import Node

_CLOSE_LIMIT = 2.0
_MNEMONIC = re.compile(r"\s*[(（]_?&?\w[)）]")


def full_path(folder: str, path: str) -> str:
    if not path or "\n" in path:
        raise DeskhandError(
            "usage", "the path is empty, or has a line break", "deskhand dialog file PATH"
        )
    full = os.path.normpath(os.path.join(folder, os.path.expanduser(path)))
    if not os.path.isdir(os.path.dirname(full)):
        message = f"there is no folder {os.path.dirname(full)}"
        raise DeskhandError("not_found", message, "make the folder first", candidates=[])
    return full


async def accept(act: Act) -> Goal:
    dialog = act.node
    button = _accepting(act, dialog)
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
    return goals.Answered(dialog)


async def choose_file(act: Act, path: str) -> Goal:
    dialog = act.node
    if not any(node.role in roles.COLLECTIONS for node in dialog.walk()):
        raise act.fail("unsupported", "is not a file chooser", "deskhand dialog")
    field = _name_field(act, dialog)
    if not field:
        for chord in act.call.of(dialog).controls.path_keys(dialog, os.path.isdir(path)):
            await act.watch.finish_settling()
            await keys.press(act, chord)
        await act.watch.settle(lambda: _has_name_field(act), _CLOSE_LIMIT)
        field = _name_field(act, act.watch.now.root)
    if not field:
        raise act.fail("unsupported", "has no field for a file's name", "deskhand snapshot")
    field = editor_of(field)
    if act.send.may_input:
        await take_focus(act, field)
    if not await read_back.meets(act, goal := await fill.fill_text(act, field, path, False)):
        return goal
    # A chooser looks at the path in the background, and ignores a confirmation until it has.
    await act.watch.hold_still(0.25)
    if act.send.may_input:
        await keys.press(act, "enter")
    else:
        await pointer.activate(act, _accepting(act, act.watch.now.root))
    return goals.Answered(dialog)


def _name_field(act: Act, dialog: Node) -> Node | None:
    nodes: Iterable[Node] = dialog.walk()
    if dialog.native and act.call.of(dialog).controls.names_file_first(dialog):
        nodes = takewhile(lambda it: it.role != "table", nodes)
    fields = [
        node
        for node in nodes
        if not node.states & {"readonly", "disabled"}
        and not any(above.role in roles.COLLECTIONS for above in node.ancestors())
        and (editor_of(node).role == "textbox" or node.editable)
    ]
    focused = [node for node in fields if "focused" in node.states]
    return fields[0] if len(fields) == 1 else next(iter(focused), None)


async def _has_name_field(act: Act) -> bool:
    return _name_field(act, act.watch.now.root) is not None


def _word(button: Node) -> str:
    return plain(_MNEMONIC.sub("", button.name))


def _called(buttons: list[Node], words: frozenset[str]) -> list[Node]:
    return [button for button in buttons if _word(button) in words]


def _answers(dialog: Node) -> list[Node]:
    """The buttons, less Help, and those of a title bar that the app draws itself."""
    buttons = [it for it in buttons_of(dialog) if it.name and _word(it) not in HELPING]
    others = [button for button in buttons if _word(button) not in TITLE_BAR]
    return others or buttons[-1:]


def _starting(buttons: list[Node], words: frozenset[str]) -> list[Node]:
    return [it for it in buttons if any(f"{_word(it)} ".startswith(f"{word} ") for word in words)]


def _accepting(act: Act, dialog: Node) -> Node:
    buttons = _answers(dialog)
    named = _called(buttons, ACCEPTING)
    if len(named) > 1:
        named = [button for button in named if _word(button) == "ok"] or named
    if len(named) == 1:
        return named[0]
    if not named:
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
        if len(going_on) == 1:
            return going_on[0]
        # In a language that is not known here, the toolkit's order and its default must agree.
        if len(rest) == len(buttons) == 2 and not _starting(rest, DESTROYING):
            if by_order := act.call.of(rest[0]).controls.accepting_button(buttons):
                return by_order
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
