"""Finding a way through menus: without opening them where the toolkit allows, else by hand."""

import contextlib
import re
from collections.abc import Sequence

from msgspec import Struct

from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal, NoGoal
from deskhand.engine.act.kinds import pointer, popups
from deskhand.engine.act.kinds.choose import one_named
from deskhand.model.errors import DeskhandError
from deskhand.model.names import plain
from deskhand.model.native import Node
from deskhand.model.quoting import quote


class MenuItem(Struct):
    name: str
    states: list[str]
    submenu: bool


def parse_path(text: str) -> tuple[str, ...]:
    # With spaces around it, only that ">" divides, so that a name may hold one.
    names = tuple(name.strip() for name in re.split(r"\s>\s" if " > " in text else ">", text))
    if not all(names) or len(names) > 20:
        raise DeskhandError(
            "usage", "a menu path is names with > between them", "deskhand menu list"
        )
    return names


async def choose(act: Act, path: Sequence[str]) -> Goal:
    # Where closed menus lag, a call on one of their items may do nothing.
    must_open = act.send.usual_pace.menus_lag and act.send.may_point
    item = await _while_closed(act, path) if act.send.may_call and not must_open else None
    if item and item.role == "menuitem" and "disabled" not in item.states:
        closed = item
        if await act.send.by_call(closed, lambda it: it.press(closed), presses=True):
            act.retarget(closed)
            await _read_tick(act, path, closed)
            return NoGoal()
    try:
        item = await _by_opening(act, path)
        if item.role == "menu":
            inner = await popups.open_popup(act, item)
            raise _not_an_item(path, inner)
        _check_enabled(item)
        act.retarget(item)
        opened = act.watch.scene
        await pointer.activate(act, item)
        await act.watch.settle(lambda: popups.differs(act, opened))
    except DeskhandError as error:
        if error.code == "not_found" and unread(act):
            error.message += "; it has more items than its app tells of"
            error.hint = "deskhand screenshot"
        await _back_out(act)
        raise
    # The menu goes first, and only then does the app begin on what was chosen.
    if not await act.watch.has_changed() or (item.checkable and act.send.usual_pace.menus_lag):
        await _read_tick(act, path, item)
    return NoGoal()


async def _read_tick(act: Act, path: Sequence[str], item: Node) -> None:
    """No diff shows what is in a closed menu, and Qt does not say which items can be ticked."""

    async def has_effect() -> bool:
        # The item may have been one that ends the app, or changes its menus.
        with contextlib.suppress(DeskhandError):
            now = await _while_closed(act, path)
            if now and ("checked" in now.states) != ("checked" in item.states):
                act.retarget(now)
                act.watch.has_unlisted_change = True
        return act.watch.has_unlisted_change or await act.watch.has_changed()

    await act.watch.settle(has_effect)
    lags = item.checkable and act.call.of(item).reader.pace(item).menus_lag and act.node is item
    if lags and act.send.may_point and not act.watch.scene.opened_since(act.watch.before):
        await _open_for_tick(act, path)
        act.watch.has_unlisted_change |= ("checked" in act.node.states) != (
            "checked" in item.states
        )


async def _open_for_tick(act: Act, path: Sequence[str]) -> None:
    """Where a closed menu keeps its old ticks."""
    with contextlib.suppress(DeskhandError), act.delivery.preparing():
        try:
            act.retarget(await _by_opening(act, path))
        finally:
            await popups.close_popups(act)


async def items(act: Act, path: Sequence[str]) -> list[MenuItem]:
    if not path:
        return list(map(_item, await _tops(act, listing=True)))
    menu = await _while_closed(act, path)
    must_open = menu and act.call.of(menu).reader.pace(menu).menus_lag and act.send.may_input
    if menu and not must_open and (inside := await popups.options_of(act, menu)):
        return list(map(_item, inside))
    try:
        menu = await _by_opening(act, path)
        if not _opens(menu, len(path) == 1):
            raise DeskhandError(
                "unsupported", f"{quote(menu.name)} is an item, not a menu", "deskhand menu PATH"
            )
        return [_item(node) for node in await popups.open_popup(act, menu) if node.name]
    finally:
        await _back_out(act)


async def _tops(act: Act, *, listing: bool = False) -> list[Node]:
    """Where a path can start: in the menu that is open, or else at a menu bar or menu button."""
    nodes = [node for node in act.view.nodes if node.name]
    if shown := [
        it for it in nodes if it.role == "menuitem" or (it.floating and it.role == "menu")
    ]:
        if any(it.floating for it in shown) or not any(it.role == "menu" for it in nodes):
            closed = (it for it in nodes if it.role == "menu" and not it.floating)
            return shown if listing else [*shown, *closed]
    return [
        it
        for it in nodes
        if it.role in ("menu", "menuitem")
        or (it.role == "button" and await act.call.of(it).controls.opens_menu(it))
    ]


async def _first(act: Act, path: Sequence[str]) -> Node:
    if entry := act.call.refs.entry(path[0]):
        node = act.call.refs.node_of(entry, act.view)
        if node and act.call.refs.still_means(entry, act.view, node):
            return node
        message = f"{entry.ref} has changed, or is not in this window"
        raise DeskhandError("stale_ref", message, "deskhand snapshot")
    try:
        return one_named(await _tops(act), path[0], "the window", "menu")
    except DeskhandError as error:
        if "modal" in act.frame.states and not await _tops(act):
            error.message = "a dialog is open, and has no menus"
            error.code, error.hint = "blocked_by_dialog", "deskhand dialog"
        # GTK 3 shows a menu button as a plain toggle button, which `popups` turns off again.
        toggles = [it for it in act.view.nodes if it.role == "button" and it.checkable]
        named = [it for it in toggles if plain(it.name) == plain(path[0])]
        if error.code == "not_found" and len(named) == 1:
            return named[0]
        if error.code == "not_found" and named:
            shown = act.call.shown(act.view, named)
            message = f"{len(named)} buttons are named {quote(path[0])}"
            hint = f"begin the path with a ref, such as {shown[0].ref}"
            raise DeskhandError("ambiguous", message, hint, candidates=shown) from None
        # And the items of a popover as plain buttons.
        for it in act.view.nodes:
            if (
                error.code == "not_found"
                and it.role == "button"
                and plain(it.name) == plain(path[0])
            ):
                error.hint = f"deskhand click {act.call.shown(act.view, [it])[0].ref}"
        raise


def _opens(node: Node, is_top: bool) -> bool:
    return node.role == "menu" or node.has_popup or (is_top and node.role == "button")


async def _while_closed(act: Act, path: Sequence[str]) -> Node | None:
    """None where opening is needed to be sure: apps fill and enable items when a menu opens."""
    if act.frame.popups:
        return None
    node = await _first(act, path)
    for name in path[1:]:
        if node.role != "menu" or "disabled" in node.states:
            return None
        try:
            node = one_named(await popups.options_of(act, node), name, "")
        except DeskhandError as error:
            if error.code not in ("not_found", "ambiguous"):
                raise
            return None
    return node


async def _by_opening(act: Act, path: Sequence[str]) -> Node:
    node = await _first(act, path)
    for depth, name in enumerate(path[1:], 1):
        _check_enabled(node)
        if not _opens(node, depth == 1):
            raise DeskhandError(
                "not_found",
                f"{quote(node.name)} is an item, with nothing in it",
                "deskhand menu list",
                candidates=[],
            )
        shown = [child for child in node.children if child.floating]
        inside = shown or await popups.open_popup(act, node)
        if not inside and not act.frame.popups and not act.watch.diff():
            message = f"{quote(node.name)} did not open; a dialog of the app may hold the pointer"
            raise DeskhandError("no_effect", message, "deskhand windows")
        node = one_named(inside, name, quote(" > ".join(path[:depth])), "item")
    return node


def unread(act: Act) -> list[str]:
    """The notes on open menus whose items are not all told of."""
    view = act.watch.now
    return act.call.notes_on(view, (it for it in view.gaps if it.kind in ("lost", "popup")))


async def _back_out(act: Act) -> None:
    """Opening a menu and closing it again has done nothing."""
    if act.delivery.count and not act.delivery.route:
        await popups.close_popups(act)


def _check_enabled(item: Node) -> None:
    if "disabled" in item.states:
        raise DeskhandError("disabled", f"{quote(item.name)} is disabled", "deskhand menu list")


def _not_an_item(path: Sequence[str], inside: Sequence[Node]) -> DeskhandError:
    names = [node.name for node in inside if node.name]
    return DeskhandError(
        "ambiguous",
        f"{quote(' > '.join(path))} is a menu; it has {', '.join(map(quote, names))}",
        "add one of those to the path",
        candidates=[{"name": name} for name in names],
    )


def _item(node: Node) -> MenuItem:
    states: list[str] = [state for state in ("disabled", "checked") if state in node.states]
    return MenuItem(node.name, states, node.role == "menu" or node.has_popup)
