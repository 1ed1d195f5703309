"""Typing and pasting into a field, and reading the text back."""

from deskhand.engine.act import Act
from deskhand.engine.actions import keys
from deskhand.engine.actions.focus import (
    editor_of,
    has_focus,
    just_filled,
    return_to_filled,
    take_focus_to_add,
)
from deskhand.engine.actions.forms import lacks_part
from deskhand.engine.session import Edit
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import Chord
from deskhand.model.native import Node

EDITABLE = frozenset({"textbox", "combobox", "spinbutton", "terminal", "cell"})
_PASTE_LIMIT = 3.0


async def whole_value(act: Act, node: Node) -> str | None:
    if node.length and "password" not in node.states:
        return await act.tree.text(node)
    return node.value


def check_writable(act: Act, node: Node) -> None:
    if "readonly" in node.states:
        raise DeskhandError("read_only", f"{act.describe(node)} is read-only", "deskhand snapshot")


async def type_text(act: Act, text: str, submit: bool, delay: float | None) -> None:
    """Into the target, or with none into whatever has the window's focus."""
    if not act.may_input and not submit:
        await _insert(act, text)
        return
    if submit:
        keys.check_allowed(act, [Chord((), "enter")])
    field = await _writable_receiver(act)
    old = await whole_value(act, field) if field else None
    if text:
        await keys.send_text(act, text, delay)
        if field and old is not None and field.role != "cell":
            await _read_back(act, field, old, text)
    if submit:
        await keys.press(act, "enter")


async def paste_text(act: Act, text: str) -> None:
    field = await _writable_receiver(act)
    old = await whole_value(act, field) if field else None
    if text:
        await send_pasted(act, text)
        if field and old is not None and field.role != "cell":
            await _read_back(act, field, old, text)


async def paste_clipboard(act: Act) -> None:
    await _writable_receiver(act)
    await keys.press_clipboard_key(act, "v")
    await act.settle(patience=1.0)


async def send_pasted(act: Act, text: str) -> None:
    """Paste at the focus. What was on the clipboard goes back once the app has read ours."""
    clipboard = act.call.desktop.need(act.call.desktop.clipboard, "clipboard")
    act.call.session.secrets.keep_off_clipboard(text)
    await act.device()
    async with clipboard.lend(text) as was_read:
        await keys.press_clipboard_key(act, "v")
        if not await was_read(act.frame, _PASTE_LIMIT):
            raise DeskhandError(
                "no_effect", "the app did not ask for the pasted text", "deskhand focused"
            )
        # A browser reads more than once, and must not get the old content the second time.
        await act.settle(patience=1.0 if act.view.has_tree else 0)


async def _writable_receiver(act: Act) -> Node | None:
    targeted = act.node is not act.view.root
    if targeted and act.node.role not in EDITABLE:
        raise act.fail("unsupported", "takes no text")
    if not (field := await _receiver(act, targeted)):
        return None
    check_writable(act, field)
    act.call.session.edit = Edit(act.frame.key, field.key)
    return await act.current(field)


async def _receiver(act: Act, targeted: bool) -> Node | None:
    if targeted:
        field = editor_of(act.node)
        check_writable(act, field)
        await take_focus_to_add(act, field)
        return field
    await return_to_filled(act)
    was_active = "focused" in act.frame.states
    await act.device()
    if not was_active and act.view.has_tree:
        await act.look()
    focused = act.now.focused
    return editor_of(focused) if focused and focused.role in EDITABLE else None


async def _insert(act: Act, text: str) -> None:
    chosen = just_filled(act) or act.view.focused if act.node is act.view.root else act.node
    field = editor_of(chosen) if chosen and chosen.role in EDITABLE else None
    if field:
        check_writable(act, field)
        old = await whole_value(act, field)
        if await act.by_call(lambda: act.tree.insert_text(field, text)):
            await _read_back(act, field, old or "", text)
            return
    await act.device()


async def _read_back(act: Act, field: Node, old: str, text: str) -> None:
    # Such a key may send the form or leave the field, so its content says nothing afterwards.
    if "\t" in text or ("\n" in text and "multiline" not in field.states):
        return
    value: str | None = old
    fresh: Node | None = field

    async def arrived() -> bool:
        nonlocal value, fresh
        if not (fresh := await act.current(field)):
            return True
        if "password" in fresh.states:
            act.changed, value = fresh.length != field.length, None
            return act.changed and (fresh.length or 0) >= len(text)
        value = await whole_value(act, fresh)
        return value is not None and text in value and (value != old or bool(act.diff()))

    if await act.settle(arrived, patience=1.0):
        act.verified = True if value is not None and value != old and text in value else None
        if value is not None and value.count(text) > old.count(text):
            act.echoes.add(text)
    elif field.role == "terminal":
        # It shows nothing of a password, and a program may take keys as commands.
        return
    elif value == old and text not in old and not act.diff():
        raise _untaken(act, field, "did not take the text")
    elif fresh and _keeps_all_it_takes(act, fresh) and _is_short(fresh, old, value, text):
        raise _untaken(act, field, "took only part of the text")


def _keeps_all_it_takes(act: Act, field: Node) -> bool:
    """Editors turn marks into styles, and some fields pass text on to a next box or to a tag."""
    kept_focus = has_focus(field) or act.route != "keys"
    return kept_focus and "multiline" not in field.states and not act.diff().added


def _is_short(field: Node, old: str, value: str | None, text: str) -> bool:
    if "password" in field.states:
        return field.length is not None and field.length < len(text)
    return value is not None and lacks_part(old, value, text)


def _untaken(act: Act, field: Node, why: str) -> DeskhandError:
    return DeskhandError("no_effect", f"{act.describe(field)} {why}", "deskhand snapshot")
