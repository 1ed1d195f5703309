"""Typing and pasting into a field."""

import contextlib
import re
from collections.abc import Sequence

from deskhand.engine.act import keys, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals, judge
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import moving_rows
from deskhand.engine.act.kinds.focus import (
    editor_of,
    hides_focus,
    just_filled,
    return_to_filled,
    take_focus_to_add,
)
from deskhand.engine.content import bodies
from deskhand.engine.find import texts
from deskhand.engine.session.state import Edit
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import Chord
from deskhand.model.names import folded
from deskhand.model.native import Node

EDITABLE = frozenset({"textbox", "combobox", "spinbutton", "terminal", "cell"})
_PASTE_LIMIT = 3.0
# How long an app is left to work where it cannot be seen to have taken the pasted text.
_READING_LIMIT = 10.0
_ECHO_POLL = 0.01
# Keys that are sent to a named field between two checks that it still has the focus.
_RUN = 200
# Of `type`, so many go one at a time, and the rest in shorter runs. A check takes 3 to 15 ms.
_SINGLE_KEYS, _SHORT_RUN = 64, 32
_LONGEST_TYPED = 2000


def check_writable(act: Act, node: Node) -> None:
    if "readonly" in node.states:
        raise DeskhandError("read_only", f"{act.describe(node)} is read-only", "deskhand snapshot")


def check_fits(act: Act, field: Node, text: str) -> None:
    if "\n" in text and "multiline" not in field.states:
        why = "holds one line, and the text has more"
        raise act.fail("usage", why, "to send it, use `type --submit`")


async def type_text(act: Act, text: str, secret: bool, submit: bool, delay: float | None) -> Goal:
    """Into the target, or with none into whatever has the window's focus."""
    if not act.send.may_input and not submit:
        return await _insert(act, text)
    if submit:
        keys.check_allowed(act, [Chord((), "enter")])
    field = await _writable_receiver(act)
    goal = await _goal(act, field, text)
    if text and field and (act.has_target or secret):
        await type_into(act, field, text, secret, delay, closely=True)
    elif text:
        await keys.send_text(act, text, delay)
    if isinstance(goal, goals.GainedText):
        await _drop_completion(act, goal)
        if submit and not await read_back.meets(act, goal):
            return goal
        goal = goals.Earlier(goal, read_back.last_seen(act)) if submit else goal
    if submit:
        typed = act.watch.scene

        async def has_answered() -> bool:
            return bool(act.watch.scene.since(typed))

        await keys.press(act, "enter")
        await act.watch.settle(has_answered)
    return goal


async def type_into(
    act: Act,
    field: Node,
    text: str,
    secret: bool,
    delay: float | None = None,
    *,
    closely: bool = False,
) -> None:
    """Stops if the app moves the focus. A secret goes a key at a time, and other text in runs."""
    keys.check_text(act, text)
    await (await act.send.device()).check_typable(act.frame, text)
    # Tab and Enter are meant to move on.
    own = re.split(
        r"\t" if "multiline" in field.states and not field.shares_text else r"[\t\n]", text
    )[0]
    is_checked = field.role not in ("terminal", "cell")
    is_secret, checked = secret or "password" in field.states, len(own) if is_checked else 0
    closely = closely or moving_rows.may_move(act, field)
    singles, size = (_SINGLE_KEYS, _SHORT_RUN) if closely else (1, _RUN)
    singles = checked if is_secret else min(singles, checked)
    starts = [0, *range(1, singles), *range(max(singles, 1), checked, size)]
    last = await act.watch.current(field) if starts[1:] else None
    if last and not judge.has_focus(last) and await hides_focus(act, last):
        await _type_unseen(act, field, text, is_secret, delay)
        return
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        if start:
            last = await _echo(act, field, last)
            # If the whole window has lost the focus, the keyboard itself will refuse.
            has_lost = not (last and judge.has_focus(last)) and await _is_active(act)
            if has_lost and (is_secret or not await _still_gets_keys(act, last or field)):
                raise _has_lost_focus(act, field, start)
            if last and await moving_rows.has_moved(act, field, last.value or "", text[:start]):
                raise moving_rows.refusal(act, field, start)
        await keys.send_text(act, text[start:end], delay, start)


async def _type_unseen(
    act: Act, field: Node, text: str, is_secret: bool, delay: float | None
) -> None:
    """Into a field that has the focus for as long as nothing else claims it."""
    if is_secret:
        why = "does not tell whether it has the focus, so a secret could go astray"
        raise act.fail("unsupported", why, "deskhand screenshot, and then type with no --into")
    for start in range(0, len(text), _SHORT_RUN):
        if start and not await hides_focus(act, field):
            raise _has_lost_focus(act, field, start)
        await keys.send_text(act, text[start : start + _SHORT_RUN], delay, start)


def _has_lost_focus(act: Act, field: Node, typed: int) -> DeskhandError:
    message = f"the app moved the focus out of {act.describe(field)} after {typed} keys"
    hint = "to type across several fields, use `focus` and then `type`"
    return DeskhandError("no_effect", message, hint, typed=typed)


async def _still_gets_keys(act: Act, field: Node) -> bool:
    """The focus is said to be on a field's current suggestion, or on a document's paragraph."""
    await act.watch.look()
    if not (focused := act.watch.now.focused):
        return False
    suggests = focused.floating or field.role == "combobox" or field.has_popup
    return (suggests and focused.role in roles.ITEMS) or (field.shares_text and focused.shares_text)


async def _is_active(act: Act) -> bool:
    frames = await act.call.session.frames()
    return any(it.key == act.frame.key and "focused" in it.states for it in frames)


async def replace_all(
    act: Act, field: Node | None, text: str, secret: bool, selecting: Sequence[str] = ("mod+a",)
) -> None:
    """Of the field that has the focus. Without `field`, it is one that cannot be read meanwhile."""
    secret = secret or (field is not None and "password" in field.states)
    # Enter may send what is there and Tab may leave the field, so text with either is pasted.
    pastes = bool(re.search(r"[\0-\x1f\x7f-\x9f]", text)) or (
        len(text) > _LONGEST_TYPED and not secret
    )
    if pastes and secret:
        why = "takes text only as keys, and a secret with a tab or line break cannot be typed"
        raise act.fail("unsupported", why)
    if selecting:
        await keys.press(act, *selecting)
    if not text:
        await keys.press(act, "backspace")
    elif pastes:
        await send_pasted(act, text)
    elif field:
        await type_into(act, field, text, secret)
    else:
        await keys.send_text(act, text)


async def _echo(act: Act, field: Node, last: Node | None) -> Node | None:
    """The field, once it shows something of the keys that were last sent."""
    fresh = last

    async def has_changed() -> bool:
        nonlocal fresh
        fresh = await act.watch.current(field)
        return not fresh or not last or _content(fresh) != _content(last)

    await act.watch.activity.until(has_changed, act.delivery.pace.patience, _ECHO_POLL)
    # Its states are asked before its text, and so may be from before the key arrived.
    return await act.watch.current(field) if fresh and judge.has_focus(fresh) else fresh


def _content(field: Node) -> object:
    return field.value, field.length, judge.has_focus(field)


async def _drop_completion(act: Act, goal: goals.GainedText) -> None:
    """A field may put a selected guess behind what was typed, which Enter would send with it."""
    if "multiline" in goal.node.states or goal.node.role in ("terminal", "document"):
        return
    if isinstance(await read_back.settled(act, goal, 0), judge.Missed):
        if await has_completion(act, goal.node, goal.text):
            await keys.press(act, "delete")


async def has_completion(act: Act, field: Node, text: str) -> bool:
    value = read_back.last_seen(act).text or ""
    body = await act.call.of(field).texts.body(field)
    span = body and await body.selection()
    typed = value.removesuffix(body.text[span.start : span.end] if body and span else "")
    return typed != value and folded(typed).endswith(folded(text))


async def paste_text(act: Act, text: str) -> Goal:
    goal = await _goal(act, await _writable_receiver(act), text)
    if text:
        await send_pasted(act, text)
    return goal


async def paste_clipboard(act: Act) -> Goal:
    await _writable_receiver(act)
    await keys.press_clipboard_key(act, "v")
    await act.watch.settle(patience=1.0)
    return goals.NoGoal()


async def send_pasted(act: Act, text: str) -> None:
    """Paste at the focus. What was on the clipboard goes back once the app has read ours."""
    clipboard = act.call.desktop.need(act.call.desktop.clipboard, "clipboard")
    act.call.session.secrets.keep_off_clipboard(text)
    await act.send.device()
    receiver = act.node if act.has_target else act.watch.now.focused
    old = await _contents(act, receiver)

    async def has_arrived() -> bool:
        return old is not None and await _contents(act, receiver) != old

    async with clipboard.lend(text) as was_read:
        await keys.press_clipboard_key(act, "v")
        if not await was_read(act.frame, _PASTE_LIMIT):
            raise DeskhandError(
                "no_effect", "the app did not ask for the pasted text", "deskhand focused"
            )
        # An app may read more than once, and must not get the old content the second time.
        patience = 1.0 if act.view.has_tree else 0
        await act.watch.settle(has_arrived if old is not None else None, patience)
        if not await has_arrived():
            await act.watch.until_idle(_READING_LIMIT)


async def _contents(act: Act, receiver: Node | None) -> object:
    """What a paste changes, and a move of the caret or the focus does not. None if unknown."""
    if not receiver or receiver.role not in ("textbox", "terminal", "combobox", "document"):
        return None
    with contextlib.suppress(DeskhandError):
        if (whole := texts.around(receiver)).is_paged:
            return (await bodies.of(act.call, act.frame, whole)).text
        if (now := await act.watch.current(receiver)) and (now.value, now.length) != (None, None):
            return now.length, await act.call.session.whole_value(now)
    return None


async def _goal(act: Act, field: Node | None, text: str) -> Goal:
    if not text:
        return goals.NoGoal()
    if (
        not field
        or field.role == "cell"
        or (old := await act.call.session.whole_value(field)) is None
    ):
        return goals.Untellable("no field that can be read had the focus when the typing began")
    is_one_line = "multiline" not in field.states
    if "\t" in text or ("\n" in text and is_one_line):
        return goals.Untellable("a tab or a line break may leave the field, or send it")
    if "\n" in text and (document := texts.around(field)) is not field:
        # The lines become paragraphs of their own.
        if not (body := (await act.watch.texts.before(act.view, document)).body).lack:
            field, old = document, body.text
    return goals.GainedText(field, text, old, act.has_target)


async def _writable_receiver(act: Act) -> Node | None:
    if act.has_target and act.node.role not in EDITABLE:
        if act.node.role == "canvas":
            hint = "click where the text is to go, and then deskhand type TEXT"
            raise act.fail("unsupported", "tells of no text or caret", hint)
        raise act.fail("unsupported", "takes no text")
    if not (field := await _receiver(act)):
        return None
    check_writable(act, field)
    act.call.session.edit = Edit(act.frame.key, field.key)
    return await act.watch.current(field)


async def _receiver(act: Act) -> Node | None:
    if act.has_target:
        field = editor_of(act.node)
        check_writable(act, field)
        await take_focus_to_add(act, field)
        return field
    await return_to_filled(act)
    was_active = "focused" in act.frame.states
    await act.send.device()
    if not was_active and act.view.has_tree:
        await act.watch.look()
    focused = act.watch.now.focused
    return editor_of(focused) if focused and focused.role in EDITABLE else None


async def _insert(act: Act, text: str) -> Goal:
    chosen = act.node if act.has_target else just_filled(act) or act.view.focused
    if chosen and chosen.role in EDITABLE:
        check_writable(act, field := editor_of(chosen))
        goal = goals.GainedText(field, text, await act.call.session.whole_value(field) or "")
        if await act.send.by_call(field, lambda it: it.insert_text(field, text)):
            return goal
    await act.send.device()
    raise act.fail("covered", "cannot be given the keyboard", "deskhand fill TARGET TEXT")
