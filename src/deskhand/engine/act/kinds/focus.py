"""Giving an element the keyboard focus."""

import time
from functools import partial
from itertools import takewhile

from deskhand.engine.act import keys
from deskhand.engine.act.approach import scrolling
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals, judge
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import leaving, pointer
from deskhand.engine.act.kinds.entering import enter_document
from deskhand.engine.content import bodies
from deskhand.engine.find import texts
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import END_OF_TEXT, Chord
from deskhand.model.native import Node

_MOST_TABS, _MOST_STARTS = 150, 3
_FOCUS_LIMIT = 1.5
# A click does nothing to these but focus them.
_CLICKABLE = frozenset({"textbox", "terminal", "cell"})


def editor_of(node: Node) -> Node:
    """The text field inside an editable combo box, or else the node itself."""
    if node.role != "combobox":
        return node
    inner = (it for it in node.walk_parts() if it.role == "textbox" and not it.floating)
    return next(inner, node)


def takes_text(combobox: Node) -> bool:
    editor = editor_of(combobox)
    return combobox.editable or (editor is not combobox and "readonly" not in editor.states)


async def take_focus(act: Act, node: Node) -> bool:
    """Make sure that keys will go to the node. Says whether it had the focus already."""
    with act.delivery.preparing():
        had_it = await _ask_for_focus(act, node)
    if had_it is None and await hides_focus(act, node):
        return False
    if had_it is None or not (had_it or await _stays(act, node)):
        why = "did not take the focus" if had_it is None else "lost the focus at once"
        raise DeskhandError("no_effect", f"{act.describe(node)} {why}", "deskhand focused")
    return had_it


async def _ask_for_focus(act: Act, node: Node) -> bool | None:
    """None if it has not got the focus."""
    # Only the active window shows where its focus is.
    await act.send.device()
    if await gets_focus(act, node, 0):
        return True
    await scrolling.reveal(act, node, must=False)
    await enter_document(act, node)
    if await act.send.anyway(node, lambda it: it.focus(node)):
        if await gets_focus(act, node, _FOCUS_LIMIT):
            await _drop_stretch(act, node)
            return False
    if not _is_clickable(node):
        return False if not _never_takes_it(node) and await _tab_to(act, node) else None
    await pointer.tap(act, node)
    return False if await _follows_click(act, node) else None


async def _drop_stretch(act: Act, paragraph: Node) -> None:
    """After some steps of undo, Writer selects all the way to where a call puts the caret."""
    if (document := texts.around(paragraph)) is paragraph:
        return

    async def is_selecting() -> bool:
        span = await (await bodies.of(act.call, act.frame, document)).selection()
        return span is not None and span.start != span.end

    if await is_selecting():
        await keys.press(act, "right")
        await act.watch.settle()
        await act.send.anyway(paragraph, lambda it: it.focus(paragraph))
        if await is_selecting():
            raise act.fail("no_effect", "keeps other text selected", "click in it first")


async def _follows_click(act: Act, node: Node) -> bool:
    """Once the focus has left where it was, there is little more to wait for."""
    holder = act.watch.now.focused
    if not holder or not leaving.is_native(node):
        return await gets_focus(act, node, _FOCUS_LIMIT)

    async def has_moved() -> bool:
        return await gets_focus(act, node, 0) or not await gets_focus(act, holder, 0)

    has_left = await act.watch.activity.until(has_moved, _FOCUS_LIMIT)
    return has_left and await gets_focus(act, node, act.send.usual_pace.patience)


async def hides_focus(act: Act, clicked: Node) -> bool:
    """Some fields give the focus to a part of theirs that is in no tree, so that nothing has it."""
    if clicked.role != "textbox" or not leaving.is_native(clicked):
        return False
    await act.watch.look()
    return "focused" in act.frame.states and not act.watch.now.focused


async def _stays(act: Act, node: Node) -> bool:
    """A page's script may pass the focus on, and tells of that a moment later."""
    if not leaving.is_native(node):
        await act.watch.hold_still(act.send.usual_pace.quiet)
    return await gets_focus(act, node, 0)


def _never_takes_it(node: Node) -> bool:
    """As the buttons of a toolbar do not. Items and fields may take it without saying so."""
    is_pressed = node.role in roles.TOGGLES | {"button"}
    return is_pressed and not any(it.focusable for it in node.walk_parts())


def _is_clickable(node: Node) -> bool:
    return node.role in _CLICKABLE or (node.role == "spinbutton" and node.value is not None)


async def take_focus_to_add(act: Act, field: Node) -> None:
    # A field selects all its text when it takes the focus, and a call leaves the caret anywhere.
    was_set = just_filled(act) is field
    had_it = await take_focus(act, field)
    if field.role == "cell" and field.value:
        # Typing replaces what a spreadsheet's cell holds, unless it is opened first.
        with act.delivery.preparing():
            await keys.press(act, "f2")
    elif (not had_it or was_set) and field.value and field.role == "textbox":
        with act.delivery.preparing():
            if field.shares_text:
                await act.send.anyway(field, lambda it: it.focus(field))
                if act.call.of(field).controls.keys_to_edit(field):
                    # Behind a bullet, that has put the caret one short of the end.
                    await keys.press(act, "end")
            else:
                await keys.press(act, END_OF_TEXT)


def just_filled(act: Act) -> Node | None:
    """Keys that follow a fill go to its field, as they would had a person typed in it."""
    edit = act.edit
    if not (edit and edit.awaits_keys and edit.window == act.frame.key):
        return None
    field = act.view.by_key.get(edit.field)
    if not field or (act.view.frame.popups and not field.floating):
        return None
    return None if "disabled" in field.states else field


async def return_to_filled(act: Act) -> None:
    if act.send.may_input and (field := just_filled(act)):
        await take_focus_to_add(act, field)
        await act.watch.look()


async def focus(act: Act) -> Goal:
    node = editor_of(act.node)
    if node.role not in roles.CONTROLS | {"terminal"} or _never_takes_it(node):
        raise act.fail("unsupported", "cannot take the focus")
    act.watch.moves_focus = True
    if "focused" not in act.watch.now.by_key.get(node.key, node).states:
        if act.send.may_input:
            if await _ask_for_focus(act, node):
                # Making its window the active one was all that it took.
                act.delivery.record("api", act.send.usual_pace)
        elif not await act.send.by_call(node, lambda it: it.focus(node)):
            await act.send.device()
    return goals.HasState(node, "focused")


async def gets_focus(act: Act, node: Node, seconds: float) -> bool:
    async def has_it() -> bool:
        fresh = await act.watch.current(node)
        return fresh is not None and judge.has_focus(fresh) and not await _is_outdone(act, node)

    return await act.watch.activity.until(has_it, seconds)


async def _is_outdone(act: Act, node: Node) -> bool:
    """A page's field goes on claiming the focus while Chromium's bar for searching has it."""
    rival = act.watch.now.focused
    is_own_field = rival and rival.role == "textbox" and leaving.is_native(rival)
    if not rival or not is_own_field or leaving.is_native(node):
        return False
    return bool((fresh := await act.watch.current(rival)) and judge.has_focus(fresh))


async def _tab_to(act: Act, node: Node) -> bool:
    """For toolkits that refuse to move the focus on request."""
    view = (await act.watch.look()).views.get(act.frame.key, act.view)
    goal = view.by_key.get(node.key)
    if not goal or goal not in view.nodes or not leaving.is_native(node):
        return False
    for start, is_forward in _ways_to(view.nodes, view.focused, goal, act.send.may_point):
        if not start or await _start_at(act, start):
            return await _tab_on(act, node, is_forward)
    message = "it takes the focus only by the Tab key, which would select a row on the way"
    raise DeskhandError("unsupported", message, "deskhand click TARGET")


async def _start_at(act: Act, start: Node) -> bool:
    """Some buttons do not take the focus when they are pressed."""
    await (pointer.tap if _is_clickable(start) else pointer.press_and_slide_off)(act, start)
    return await gets_focus(act, start, _FOCUS_LIMIT) or await hides_focus(act, start)


async def _tab_on(act: Act, node: Node, is_forward: bool) -> bool:
    with_ctrl = act.call.of(node).controls.tabs_with_ctrl(node)
    chord = Chord(("ctrl",) * with_ctrl + ("shift",) * (not is_forward), "tab")

    async def has_left(holder: Node | None) -> bool:
        if not holder:
            await act.watch.look()
            return act.watch.now.focused is not None
        return not await gets_focus(act, holder, 0)

    deadline = time.monotonic() + act.call.options.timeout_or()
    for _ in range(_MOST_TABS):
        await act.watch.look()
        holder = act.watch.now.focused
        if await gets_focus(act, node, 0):
            return True
        if time.monotonic() > deadline or not (with_ctrl or _passes_tab_on(holder)):
            break
        await keys.press(act, chord)
        # An app may answer calls while the key is still in its queue. One more would go too far.
        await act.watch.activity.until(partial(has_left, holder), act.delivery.pace.patience)
    return False


def _passes_tab_on(holder: Node | None) -> bool:
    """A text area would have it typed into it, and so may whatever is in no tree."""
    return holder is not None and holder.role in roles.CONTROLS and "multiline" not in holder.states


def _ways_to(
    order: list[Node], focused: Node | None, goal: Node, may_point: bool
) -> list[tuple[Node | None, bool]]:
    """What may be given the focus first, and whether to tab forward from there.

    A list may select a row as the focus passes through it, so none may be on the way.
    """
    at, around = order.index(goal), set(goal.ancestors())
    ring = order[at:] + order[:at]
    ways: list[tuple[Node | None, bool]] = []
    for is_forward, path in ((True, [goal, *ring[:0:-1]]), (False, ring)):
        clear = list(takewhile(lambda it: it in around or not _is_in_list(it, goal), path))
        if len(clear) == len(path) or focused in clear:
            return [(None, is_forward)]
        ways += [(it, is_forward) for it in clear if may_point and _can_start_at(it)][:_MOST_STARTS]
    return ways


def _is_in_list(node: Node, goal: Node) -> bool:
    return node is not goal and node.role in roles.ROWS


def _can_start_at(node: Node) -> bool:
    is_plain = node.role in ("button", "checkbox", "radio") and not node.has_popup
    is_usable = not node.states & {"disabled", "offscreen"}
    return is_usable and (is_plain or node.role == "textbox")
