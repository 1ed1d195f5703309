"""Giving an element the keyboard focus."""

from deskhand.engine.act import Act
from deskhand.engine.actions import aim, keys, pointer
from deskhand.engine.pulse import persist
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import END_OF_TEXT, Chord
from deskhand.model.native import Node

_MOST_TABS = 150
_FOCUS_LIMIT = 1.5
# A click does nothing to these but focus them.
_CLICKABLE = frozenset({"textbox", "terminal", "cell"})


def editor_of(node: Node) -> Node:
    """The text field inside an editable combo box, or else the node itself."""
    if node.role != "combobox":
        return node
    inner = (it for it in node.walk_parts() if it.role == "textbox" and not it.floating)
    return next(inner, node)


async def take_focus(act: Act, node: Node) -> bool:
    """Make sure that keys will go to the node. Says whether it had the focus already."""
    # Only the active window shows where its focus is.
    await act.device()
    if await gets_focus(act, node, 0):
        return True
    await aim.reveal(act, node, must=False)
    if await act.tree.focus(node) and await gets_focus(act, node, _FOCUS_LIMIT):
        return False
    if node.role in _CLICKABLE or (node.role == "spinbutton" and node.value is not None):
        await pointer.tap(act, node)
        if await gets_focus(act, node, _FOCUS_LIMIT):
            return False
    elif await _tab_to(act, node):
        return False
    raise DeskhandError(
        "no_effect", f"{act.describe(node)} did not take the focus", "deskhand focused"
    )


async def take_focus_to_add(act: Act, field: Node) -> None:
    # A field selects all its text when it takes the focus, and a call leaves the caret anywhere.
    was_set = just_filled(act) is field
    if (not await take_focus(act, field) or was_set) and field.value and field.role == "textbox":
        await (act.tree.focus(field) if field.shares_text else keys.press(act, END_OF_TEXT))


def just_filled(act: Act) -> Node | None:
    """Keys that follow a fill go to its field, as they would had a person typed in it."""
    edit = act.edit
    if not (edit and edit.awaits_keys and edit.window == act.frame.key) or act.view.frame.popups:
        return None
    field = act.view.by_key.get(edit.field)
    return field if field and "disabled" not in field.states else None


async def return_to_filled(act: Act) -> None:
    if act.may_input and (field := just_filled(act)):
        await take_focus_to_add(act, field)
        await act.look()


async def focus(act: Act) -> None:
    node = editor_of(act.node)
    if node.role not in roles.CONTROLS | {"terminal"}:
        raise act.fail("unsupported", "cannot take the focus")
    act.moves_focus = True
    if "focused" not in node.states:
        if act.may_input:
            await take_focus(act, node)
            act.mark_sent(act.route or act.route_of_calls())
        elif not await act.by_call(lambda: act.tree.focus(node)):
            await act.device()
        elif not await gets_focus(act, node, _FOCUS_LIMIT):
            raise act.fail("no_effect", "did not take the focus", "try again without --via api")
        await act.reaches(has_focus, node)
    act.verified = True


def has_focus(node: Node) -> bool:
    return any("focused" in part.states for part in node.walk_parts())


async def gets_focus(act: Act, node: Node, seconds: float) -> bool:
    async def attempt() -> None:
        fresh = await act.current(node)
        if not fresh or not has_focus(fresh):
            raise DeskhandError("no_effect", "", "")

    try:
        await persist(act.pulse, attempt, seconds, "no_effect")
    except DeskhandError as error:
        if error.code != "no_effect":
            raise
        return False
    return True


def _is_safer_backwards(act: Act, node: Node) -> bool:
    """A list in which nothing is selected may select a row as the focus passes through it."""
    order = list(act.now.root.walk())
    keys = [it.key for it in order]
    focused = act.now.focused
    if node.key not in keys:
        return False
    start = keys.index(focused.key) if focused and focused.key in keys else 0
    distance = (keys.index(node.key) - start) % len(order)
    ring = order[start:] + order[:start]
    return sum(map(_would_select, ring[distance + 1 :])) < sum(map(_would_select, ring[1:distance]))


def _would_select(node: Node) -> bool:
    rows = [child for child in node.children if child.role in roles.ROWS]
    return bool(rows) and not any("selected" in row.states for row in rows)


async def _tab_to(act: Act, node: Node) -> bool:
    """For toolkits that refuse to move the focus on request."""
    # With ctrl, the key leaves a text area in place of typing a tab into it.
    chord = Chord(("ctrl", "shift") if _is_safer_backwards(act, node) else ("ctrl",), "tab")
    if any(it.role == "document" for it in node.ancestors()):
        return False
    for _ in range(_MOST_TABS):
        await keys.press(act, chord)
        await act.call.desktop.windows.responds(act.frame, _FOCUS_LIMIT)
        if await gets_focus(act, node, 0):
            return True
    return False
