"""Replacing the value of a field, slider or cell."""

from deskhand.engine.act import keys, read_back
from deskhand.engine.act.approach import scrolling
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import (
    cells,
    choose,
    commit,
    dates,
    form_fields,
    moving_rows,
    number_fields,
    writing,
)
from deskhand.engine.act.kinds.focus import editor_of, take_focus, takes_text
from deskhand.engine.session.state import Edit
from deskhand.model import numbers, roles
from deskhand.model.keys import END_OF_TEXT, START_OF_TEXT
from deskhand.model.names import folded
from deskhand.model.native import Node

FILLABLE = roles.FIELDS | {"cell"}
_MOST_LISTED = 12


async def fill(act: Act, text: str, secret: bool = False) -> Goal:
    node = act.node
    if node.gap == "field" and node.role != "combobox":
        return await form_fields.fill(act, text, secret)
    if text and not secret and (parts := dates.parts_of(node)):
        return await dates.fill(act, parts, text)
    if node.role not in roles.FIELDS and node.value is None:
        _check_has_no_fields(act)
    if (node.role not in FILLABLE and not node.position) or node.role == "columnheader":
        raise act.fail("unsupported", "has no value to fill")
    if node.role in roles.ITEMS:
        return await cells.fill(act, text, secret)
    if node.role == "spinbutton":
        text = numbers.without_unit(text, node.value or "")
        _check_has_digits(act, text)
    if node.role == "slider" or (node.role == "spinbutton" and numbers.readings(text)):
        goal = await number_fields.fill(act, text)
    elif node.role == "combobox" and not takes_text(node):
        goal = await choose.select(act, text)
    else:
        goal = await fill_text(act, editor_of(node), text, secret)
    # A number is entered by leaving its field.
    is_left = act.delivery.route == "api" or node.role == "spinbutton"
    takes_keys = node.focusable or node.role != "slider"
    act.call.session.edit = Edit(act.frame.key, editor_of(node).key, is_left and takes_keys)
    return goal


def _check_has_digits(act: Act, text: str) -> None:
    """A field for a measure shows any words, and takes them for nought when it is left."""
    node = act.node
    is_measure = node.editable and node.number is not None and (node.value or "")[:1].isdigit()
    if text and is_measure and not any(map(str.isdigit, text)):
        raise act.fail("usage", "takes a number", "give it in digits")


def _check_has_no_fields(act: Act) -> None:
    """Such as the parts of a date, or the paragraphs of a cell in a document."""
    if fields := [it for it in act.node.walk() if it.role in roles.FIELDS]:
        candidates = act.call.shown(act.view, fields[:_MOST_LISTED])
        hint = f"deskhand fill {candidates[0].ref} TEXT"
        raise act.fail("unsupported", "is filled by its fields", hint, candidates=candidates)


async def fill_text(act: Act, field: Node, text: str, secret: bool) -> Goal:
    writing.check_writable(act, field)
    writing.check_fits(act, field, text)
    if field.gap == "relay":
        return await _through_relay(act, field, text, secret)
    old = await act.call.session.whole_value(field)
    if old and "\r\n" in old and "\r" not in text and not secret:
        # The editor would save a file with other line ends than it says.
        text = text.replace("\n", "\r\n")
    goal = goals.HoldsText(field, text, old)
    await scrolling.reveal(act, field, must=False)
    await commit.enter(act, field)
    if await act.send.by_call(field, lambda it: it.set_text(field, text)):
        if not act.send.may_input or field.shares_text or await read_back.meets(act, goal, 0):
            return goal
        # Only keys can undo a completion, or enter a number. Any other change is the app's answer.
        value = read_back.last_seen(act).text or ""
        if value != (goal.old or "") and not (text and value.startswith(text)):
            return goal
    if field.shares_text:
        why = "is one paragraph of a document, all of which keys would replace"
        hint = "deskhand select-text OLD --in TARGET, and then deskhand type NEW"
        raise act.fail(
            "unsupported", why, hint if act.send.may_call else "try again with --via api"
        )
    await take_focus(act, field)
    if not await _is_empty(act, goal):
        await writing.replace_all(act, field, text, secret)
    elif text:
        # In an empty field, the keys that select and delete may reach the tags before it.
        await writing.replace_all(act, field, text, secret, ())
    if goal.old is None and (now := await act.watch.current(field)):
        if now.value is None and "password" not in now.states:
            return goals.Untellable("the app does not tell what the field holds")
    if field.role == "spinbutton":
        await _enter_date_or_measure(act, goal, secret)
    elif not await read_back.meets(act, goal, 0):
        if await moving_rows.has_moved(act, field, read_back.last_seen(act).text or "", text):
            return goals.Untellable("the page has moved its rows, and the field is another's")
        await _remove_leftovers(act, goal, secret)
    return goal


async def _through_relay(act: Act, field: Node, text: str, secret: bool) -> Goal:
    """An editor for code would indent and complete what is typed."""
    await take_focus(act, field)
    if text and not secret and act.call.desktop.clipboard:
        await keys.press(act, "mod+a")
        await writing.send_pasted(act, text)
    else:
        await writing.replace_all(act, None, text, secret)
    return goals.Untellable("the field tells little of its editor's text")


async def _is_empty(act: Act, goal: goals.HoldsText) -> bool:
    """An editor that has no text may still hold a picture, and the focus may bring up a mask."""
    if goal.old != "" or "multiline" in goal.node.states:
        return False
    now = await act.watch.current(goal.node)
    return now is not None and now.value == ""


async def _enter_date_or_measure(act: Act, goal: goals.HoldsText, secret: bool) -> None:
    """A date field refuses keys that make no date so far, and takes the same text as a whole."""
    if goal.text and not secret and not await read_back.meets(act, goal, 0):
        if read_back.last_seen(act).text == goal.text:
            await keys.press(act, "tab")
        elif act.call.desktop.clipboard:
            await keys.press(act, "mod+a")
            await writing.send_pasted(act, goal.text)


async def _remove_leftovers(act: Act, goal: goals.HoldsText, secret: bool) -> None:
    """A field may complete the text, close its brackets, or have kept its old text unselected."""
    field, text = goal.node, goal.text
    to_end, to_start = (
        (END_OF_TEXT, START_OF_TEXT) if "multiline" in field.states else ("end", "home")
    )

    def has_more() -> bool:
        seen = read_back.last_seen(act)
        if seen.node and "password" in seen.node.states:
            return (seen.node.length or 0) > len(text)
        return seen.text != text and folded(text) in folded(seen.text or "")

    if text and has_more() and (read_back.last_seen(act).text or "").startswith(text):
        is_selected = await writing.has_completion(act, field, text)
        await keys.press(act, *([] if is_selected else [f"shift+{to_end}"]), "delete")
        if await read_back.meets(act, goal, 0):
            return
    if has_more():
        await writing.replace_all(act, field, text, secret, (to_end, f"shift+{to_start}"))
