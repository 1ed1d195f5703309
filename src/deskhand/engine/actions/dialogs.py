"""Reading and answering dialogs, in whatever language they are."""

import os
import re
from collections.abc import Awaitable, Callable, Iterable
from itertools import takewhile

from deskhand.engine import windows
from deskhand.engine.act import Act
from deskhand.engine.actions import fill, keys, pointer
from deskhand.engine.actions.focus import editor_of, take_focus
from deskhand.engine.call import Call
from deskhand.engine.finder import Finder
from deskhand.engine.options import TARGET_WAIT
from deskhand.engine.outline import plain
from deskhand.engine.perform import Action, perform
from deskhand.engine.pulse import Pulse, persist
from deskhand.engine.selectors import parse_selector
from deskhand.engine.view import View
from deskhand.model import roles
from deskhand.model.dialog_words import ACCEPTING, CANCELLING, HELPING, REFUSING, TITLE_BAR
from deskhand.model.elements import Outcome
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame, Node

_CLOSE_LIMIT = 2.0
_MNEMONIC = re.compile(r"\s*[(（]_?&?\w[)）]")


def frame_of(finder: Finder) -> Frame:
    """The front window, or if that is no dialog, the one dialog that it has open."""
    front = finder.front()
    if front.is_dialog:
        return front
    others = [it for it in windows.family(front, finder.frames) if it.is_dialog]
    return others[0] if len(others) == 1 else front


def inside(view: View) -> Node | None:
    drawn = [node for node in view.nodes[1:] if node.role == "dialog"]
    return view.modal or (view.root if view.root.role == "dialog" else drawn[-1] if drawn else None)


def buttons_of(dialog: Node) -> list[Node]:
    return [
        node
        for node in dialog.walk()
        if node.role == "button"
        and not node.checkable
        and not any(above.role in roles.ITEMS | {"toolbar"} for above in node.ancestors())
    ]


def words_of(dialog: Node) -> str:
    said = (
        node.value if node.role == "textbox" and "readonly" in node.states else node.name
        for node in dialog.walk()
        if node.role in ("text", "heading")
        or (node.role == "textbox" and "readonly" in node.states)
    )
    return "\n".join(filter(None, said))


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


async def answer(call: Call, how: Callable[[Act, Node], Awaitable[None]]) -> Outcome:
    with Pulse(call.desktop) as pulse:

        async def find() -> str:
            finder = await Finder.begin(call, acting=True, pulse=pulse)
            view = await finder.look(frame_of(finder), call.scope())
            top = inside(view)
            if not top or not top.children:
                why = "the dialog has no tree" if top else "no dialog is open"
                raise DeskhandError("not_found", why, "deskhand snapshot", candidates=[])
            return call.shown(view, [top])[0].ref

        ref = await persist(pulse, find, call.options.timeout_or(TARGET_WAIT), "not_found")
    return await perform(
        call, parse_selector(ref), Action(lambda act: how(act, act.node), presses=True)
    )


async def accept(act: Act, dialog: Node) -> None:
    button = await _accepting(act, dialog)
    if "disabled" in button.states:
        raise act.fail("disabled", f"has its {act.describe(button)} disabled")
    act.node = button
    await pointer.activate(act, button)
    await _see_it_answered(act, dialog)


async def cancel(act: Act, dialog: Node) -> None:
    buttons = _answers(dialog)
    named = _called(buttons, CANCELLING) or (
        _called(buttons, REFUSING) if len(buttons) == 2 else []
    )
    if len(named) == 1:
        act.node = named[0]
        await pointer.activate(act, named[0])
    elif len(named) > 1:
        raise _unclear(act, "cancels", named)
    else:
        # Escape presses whichever button the app itself has marked as the one that cancels.
        await keys.press(act, "escape")
    await _see_it_answered(act, dialog)


async def choose_file(act: Act, dialog: Node, path: str) -> None:
    if not any(node.role in roles.COLLECTIONS for node in dialog.walk()):
        raise act.fail("unsupported", "is not a file chooser", "deskhand dialog")
    field = await _name_field(act, dialog)
    if not field:
        if os.path.isdir(path):
            # While it shows recent files, GTK's chooser takes no folder's path.
            await keys.press(act, "alt+home")
            await act.settle()
        # GTK's chooser for opening files has no field until this is pressed.
        await keys.press(act, "mod+l")
        await act.settle(lambda: _has_name_field(act), _CLOSE_LIMIT)
        field = await _name_field(act, act.now.root)
    if not field:
        raise act.fail("unsupported", "has no field for a file's name", "deskhand snapshot")
    field = editor_of(field)
    if act.may_input:
        await take_focus(act, field)
    await fill.fill_text(act, field, path, False)
    # A chooser looks at the path in the background, and ignores a confirmation until it has.
    await act.hold_still(0.25)
    if act.may_input:
        await keys.press(act, "enter")
    else:
        await pointer.activate(act, await _accepting(act, act.now.root))
    await _see_it_answered(act, dialog)


async def _name_field(act: Act, dialog: Node) -> Node | None:
    nodes: Iterable[Node] = dialog.walk()
    if dialog.native and await act.tree.names_file_first(dialog):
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
    return await _name_field(act, act.now.root) is not None


def _word(button: Node) -> str:
    return plain(_MNEMONIC.sub("", button.name))


def _called(buttons: list[Node], words: frozenset[str]) -> list[Node]:
    return [button for button in buttons if _word(button) in words]


def _answers(dialog: Node) -> list[Node]:
    """The buttons, less Help, and those of a title bar that the app draws itself."""
    buttons = [it for it in buttons_of(dialog) if it.name and _word(it) not in HELPING]
    others = [button for button in buttons if _word(button) not in TITLE_BAR]
    return others or buttons[-1:]


async def _accepting(act: Act, dialog: Node) -> Node:
    buttons = _answers(dialog)
    named = _called(buttons, ACCEPTING)
    if len(named) > 1:
        named = [button for button in named if _word(button) == "ok"] or named
    if len(named) == 1:
        return named[0]
    if not named:
        declining = _called(buttons, CANCELLING | REFUSING)
        rest = [button for button in buttons if button not in declining]
        # A notice has one button. A question has one for going on, beside one for not doing so.
        if len(buttons) == 1 and (rest or _word(buttons[0]) in TITLE_BAR):
            return buttons[0]
        if len(buttons) == 2 and len(rest) == 1:
            return rest[0]
        # In a language that is not known here, the toolkit's order and its default must agree.
        if len(rest) == len(buttons) == 2 and (
            by_order := await act.tree.accepting_button(buttons)
        ):
            return by_order
    raise _unclear(act, "accepts", buttons)


def _unclear(act: Act, verb: str, buttons: list[Node]) -> DeskhandError:
    candidates = act.call.shown(act.view, buttons[:12])
    return DeskhandError(
        "ambiguous",
        f"it is not clear which button {verb} this dialog; nothing was pressed",
        "deskhand click BUTTON",
        candidates=candidates,
    )


async def _see_it_answered(act: Act, dialog: Node) -> None:
    """The dialog must close, or lead on to another."""

    def is_closed() -> bool:
        view = act.scene.views.get(act.frame.key)
        return not view or dialog.key not in view.by_key

    async def moved_on() -> bool:
        return is_closed() or bool(act.scene.opened_since(act.before))

    if not await act.settle(moved_on, _CLOSE_LIMIT):
        raise DeskhandError("no_effect", "the dialog is still open", "deskhand dialog")
    act.verified = True if is_closed() and not _led_to_another(act) else None


def _led_to_another(act: Act) -> bool:
    """The next dialog may ask for more, or say that the app could not do what was answered."""
    return any(frame.is_dialog for frame in act.scene.opened_since(act.before)) or any(
        element.role == "dialog" for element in act.diff().added
    )
