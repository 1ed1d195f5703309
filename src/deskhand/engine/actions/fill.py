"""Replacing the value of a field, slider or cell."""

import math
import re
from functools import partial

from deskhand.engine.act import Act
from deskhand.engine.actions import aim, choose, edits, keys, pointer, writing
from deskhand.engine.actions.focus import editor_of, take_focus
from deskhand.engine.actions.forms import is_reformatted, number_in, same_text
from deskhand.engine.session import Edit
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.quoting import quote

FILLABLE = roles.FIELDS | {"cell"}
_MOST_STEPS = 2000
_MOST_LISTED = 12
_SYNC_PATIENCE = 0.0
_LAST_PATIENCE = 2.0


async def fill(act: Act, text: str, secret: bool = False) -> None:
    node = act.node
    if node.role not in roles.FIELDS and node.value is None:
        _check_has_no_fields(act)
    if node.role not in FILLABLE and not node.position:
        raise act.fail("unsupported", "has no value to fill")
    if node.role == "slider" or (node.role == "spinbutton" and number_in(text) is not None):
        writing.check_writable(act, node)
        await _fill_number(act, text)
    elif node.role == "combobox" and editor_of(node) is node and not node.editable:
        await choose.select(act, text)
    elif node.role in roles.ITEMS:
        await _fill_cell(act, text, secret)
    else:
        await fill_text(act, editor_of(node), text, secret)
    if node.role in roles.FIELDS:
        # A number is entered by leaving its field.
        is_left = act.route == "api" or node.role == "spinbutton"
        act.call.session.edit = Edit(act.frame.key, editor_of(node).key, awaits_keys=is_left)


def _check_has_no_fields(act: Act) -> None:
    """Such as the parts of a date, or the paragraphs of a cell in a document."""
    if fields := [it for it in act.node.walk() if it.role in roles.FIELDS]:
        candidates = act.call.shown(act.view, fields[:_MOST_LISTED])
        hint = f"deskhand fill {candidates[0].ref} TEXT"
        raise act.fail("unsupported", "is filled by its fields", hint, candidates=candidates)


async def fill_text(act: Act, field: Node, text: str, secret: bool) -> None:
    writing.check_writable(act, field)
    if "\n" in text and "multiline" not in field.states:
        raise act.fail(
            "usage", "holds one line, and the text has more", "to send it, use `type --submit`"
        )
    old = await writing.whole_value(act, field)
    await aim.reveal(act, field, must=False)
    await edits.move_focus(act, field)
    if await act.by_call(lambda: act.tree.set_text(field, text)):
        last = not act.may_input or field.shares_text
        if await _judge(act, field, old, text, _LAST_PATIENCE if last else _SYNC_PATIENCE, last):
            return
    if field.shares_text:
        why = "is one paragraph of a document, all of which keys would replace"
        raise act.fail("unsupported", why, "try again with --via api")
    await take_focus(act, field)
    await replace_by_keys(act, text, secret or "password" in field.states)
    if text and field.role == "spinbutton" and not secret:
        await _paste_if_garbled(act, field, text)
    elif text and "password" not in field.states:
        await _drop_completion(act, field, text)
    await _judge(act, field, old, text, _LAST_PATIENCE, True)


async def _paste_if_garbled(act: Act, field: Node, text: str) -> None:
    """A date field refuses keys that make no date so far, and takes the same text as a whole."""

    def has_it(fresh: Node) -> bool:
        return same_text(fresh.value or "", text) or is_reformatted(fresh.value or "", text)

    if not await act.reaches(has_it, field, patience=0) and act.call.desktop.clipboard:
        await keys.press(act, "mod+a")
        await writing.send_pasted(act, text)


async def _drop_completion(act: Act, field: Node, text: str) -> None:
    """A field may complete what is typed, or close its brackets, behind the caret."""
    value = ""

    async def has_arrived() -> bool:
        nonlocal value
        fresh = await act.current(field)
        value = (await writing.whole_value(act, fresh) if fresh else text) or ""
        return value.startswith(text)

    if await act.settle(has_arrived) and not same_text(value, text):
        await keys.press(act, "mod+shift+end", "delete")


async def replace_by_keys(act: Act, text: str, secret: bool) -> None:
    # Enter may send what is there and Tab may leave the field, so text with either is pasted.
    pastes = bool(re.search(r"[\0-\x1f\x7f-\x9f]", text)) or (len(text) > 2000 and not secret)
    if pastes and secret:
        raise act.fail(
            "unsupported",
            "takes text only as keys, and a secret with a tab or line break cannot be typed",
        )
    await keys.press(act, "mod+a")
    if not text:
        await keys.press(act, "backspace")
    elif pastes:
        await writing.send_pasted(act, text)
    else:
        await keys.send_text(act, text)


async def _judge(
    act: Act, field: Node, old: str | None, text: str, patience: float, last: bool
) -> bool:
    """Read the field back. False if it is untouched, and another route may be tried."""
    value = old
    hidden = False

    async def arrived() -> bool:
        nonlocal value, hidden
        if not (fresh := await act.current(field)):
            hidden = True
            return True
        if hidden := "password" in fresh.states:
            act.changed = act.changed or fresh.length != field.length
            return (fresh.length or 0) in (len(text), len(text.encode("utf-16-le")) // 2)
        value = await writing.whole_value(act, fresh)
        return same_text(value or "", text)

    if await act.settle(arrived, patience):
        act.verified = None if hidden else True
    elif value != old and not hidden and is_reformatted(value or "", text):
        act.verified = None
    elif not last and text and (value or "").startswith(text):
        # The field has completed it, which only keys can undo.
        return False
    elif last or value != old:
        shown = act.call.session.secrets.mask_content(value or "")
        now = "" if hidden else f"; it holds {quote(shown, 200)}"
        raise act.fail("no_effect", f"did not take the text{now}")
    else:
        return False
    return True


def _shown_number(node: Node) -> float | None:
    """The number in a value that may have a unit, or a decimal comma."""
    found = re.search(r"-?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?", (node.value or "").replace("\u2212", "-"))
    return float(found[0].replace(",", ".")) if found else None


async def _fill_number(act: Act, text: str) -> None:
    node, wanted = act.node, number_in(text)
    limits = await act.tree.limits(node)
    if wanted is None or (limits and not limits[0] <= wanted <= limits[1]):
        span = f" from {limits[0]:g} to {limits[1]:g}" if limits else ""
        details = {"minimum": limits[0], "maximum": limits[1]} if limits else {}
        raise act.fail("usage", f"takes a number{span}", "give a number in that range", **details)
    old = _shown_number(node)

    def goal(fresh: Node) -> bool:
        now = _shown_number(fresh)
        return now is not None and math.isclose(now, wanted, rel_tol=1e-6, abs_tol=1e-9)

    async def by_keys() -> bool:
        await take_focus(act, node)
        if node.role == "slider":
            return await _step_to(act, wanted)
        await replace_by_keys(act, text, False)
        # The number is taken when the field is left.
        return await keys.press(act, "tab")

    if goal(node):
        act.verified = True
        return
    await aim.reveal(act, node, must=False)
    await edits.move_focus(act, node)
    routes = (lambda: act.by_call(lambda: act.tree.set_number(node, wanted)), by_keys)
    if await act.pursue(goal, *routes, repeatable=True):
        return
    fresh = await act.current()
    now = _shown_number(fresh) if fresh else None
    # The app may round, to whole numbers or to the pixels of a slider.
    rounding = max((limits[1] - limits[0]) / 100 if limits and node.role == "slider" else 0, 0.5)
    if now is None or old is None or abs(now - wanted) > min(abs(old - wanted) / 2, rounding):
        raise act.fail("no_effect", f"did not take {wanted:g}; it is at {fresh and fresh.value}")


async def _step_to(act: Act, wanted: float) -> bool:
    """Work a slider with the arrow keys, learning from one step how many it takes."""

    async def position() -> float:
        fresh = await act.current()
        return (_shown_number(fresh) if fresh else None) or 0.0

    start = await position()
    for key in ("right", "up") if wanted > start else ("left", "down"):
        await keys.press(act, key)
        await act.reaches(lambda fresh: _shown_number(fresh) != start, patience=0)
        if step := await position() - start:
            count = round((wanted - start - step) / step)
            back = {"right": "left", "left": "right", "up": "down", "down": "up"}[key]
            if 0 < abs(count) <= _MOST_STEPS:
                await keys.press(act, *[key if count > 0 else back] * abs(count))
            break
    return True


async def _fill_cell(act: Act, text: str, secret: bool) -> None:
    cell = act.node
    if cell.value is not None:
        await _fill_sheet_cell(act, text, secret)
        return
    # Keys that missed an editor would be taken as commands, so none is sent until one is seen.
    if not await _open_editor(act):
        raise act.fail("read_only", "cannot be edited")
    await replace_by_keys(act, text, secret)
    await keys.press(act, "enter")
    if not await act.reaches(lambda fresh: fresh.name == " ".join(text.split())):
        fresh = await act.current()
        if not fresh or not is_reformatted(fresh.name, text):
            raise act.fail("no_effect", "did not take the text")
    else:
        act.verified = True if await act.current() else None


async def _open_editor(act: Act) -> bool:
    async def is_open() -> bool:
        focused = act.now.focused
        if focused and focused.role in roles.FIELDS and focused.key not in act.view.by_key:
            return True
        return await act.tree.editor(act.node) is not None

    # Qt opens an editor on F2, and GTK on a click in a row that is already selected.
    tap = partial(pointer.tap, act, act.node)
    for attempt in (tap, partial(keys.press, act, "f2"), tap):
        await attempt()
        if await act.settle(is_open):
            return True
    return False


async def _fill_sheet_cell(act: Act, text: str, secret: bool) -> None:
    cell = act.node
    writing.check_writable(act, cell)
    if not text or not await act.by_call(lambda: act.tree.set_text(cell, text)):
        # A click drops the selection too, which keys would otherwise act on in the cell's place.
        await pointer.tap(act, cell)
        await take_focus(act, cell)
        if not text:
            await keys.press(act, "delete")
        elif text.isprintable() and not secret and act.call.desktop.clipboard:
            # Typed text would be corrected.
            await writing.send_pasted(act, text)
        else:
            await keys.send_text(act, text)
            # Delete drops whatever the app has offered to complete the text with.
            await keys.press(act, "delete", "enter")
    await act.reaches(lambda fresh: fresh.value == text or fresh.value != cell.value, patience=1.0)
    fresh = await act.current()
    value = fresh.value if fresh else None
    # A number may be shown in another form, but a cell that shows what it did is no proof of it.
    took = value != cell.value or is_reformatted(value or "", text)
    computed = text.startswith(("=", "'")) or (took and bool(re.search(r"\d", text)))
    if value == text:
        act.verified = True
    elif not value or not computed or act.scene.opened_since(act.before):
        raise DeskhandError(
            "no_effect",
            f"{act.describe()} did not take the text; it shows {quote(value or '')}",
            "deskhand snapshot",
        )
