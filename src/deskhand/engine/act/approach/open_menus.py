"""Closing the menus and popovers that would take the input which is meant for an element."""

from deskhand.backends.seam.input import TellsGrabs
from deskhand.engine.act import keys
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import judge
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Node

_CLOSE_LIMIT = 2.0
_MOST_MENUS = 8


async def close_for_pointer(act: Act, node: Node) -> None:
    await _close_popups(act, node, for_pointer=True)
    await _close_popover(act, node)


async def close(act: Act, node: Node) -> None:
    """As a person's click on an element would. An open menu chooses by any keys that follow."""
    if act.send.may_input:
        with act.delivery.preparing():
            if _has_menu(act) or not _may_show_suggestions(act, node):
                await _close_popups(act, node, for_pointer=False)
            await _close_popover(act, node)


async def dismiss_tooltip(act: Act, point: Point) -> None:
    """One of GTK 4 takes a click that comes together with the pointer, and goes if given time."""

    async def has_gone() -> bool:
        tips = (it for it in act.watch.now.everything if it.role == "tooltip")
        return all(any(up.role == "document" for up in it.ancestors()) for it in tips)

    if not await has_gone():
        with act.delivery.preparing():
            await act.send.by_input("pointer", lambda it: it.move(point))
        await act.watch.settle(has_gone)


async def is_only_shown(act: Act) -> bool:
    """Whether the popups are known to take no input, as a tooltip takes none."""
    return not any(it.floating for it in act.watch.now.nodes) and await _is_grabbed(act) is False


async def _is_grabbed(act: Act) -> bool | None:
    device = act.call.desktop.input
    return await device.is_grabbed() if isinstance(device, TellsGrabs) else None


def may_have_opened(node: Node) -> bool:
    """Whether a menu that is open may be its own, which a press on it closes."""
    return _is_of_open_bar(node) or (
        node.role == "button" and bool(node.states & {"checked", "expanded"})
    )


def _is_of_open_bar(node: Node) -> bool:
    """A bar goes from one of its menus to another by itself."""
    return node.role == "menu" and any(it.floating for it in (node.parent or node).walk())


async def _close_popover(act: Act, node: Node) -> None:
    """Unless the element is in it, or may be the button that has opened it."""

    async def is_clear() -> bool:
        popovers = (it for it in act.watch.now.everything if it.takes_input)
        return all(any(part.key == node.key for part in it.walk_parts()) for it in popovers)

    if node.parent and not node.floating and not may_have_opened(node) and not await is_clear():
        await keys.press(act, "escape")
        if not await act.watch.settle(is_clear, _CLOSE_LIMIT):
            raise _behind(act, node, "popover")


def _has_menu(act: Act) -> bool:
    items = (it for it in act.watch.now.nodes if it.floating and it.role == "menuitem")
    return bool(act.frame.popups) and any(items)


def _may_show_suggestions(act: Act, node: Node) -> bool:
    """Their list passes keys on to the field that is being typed in."""
    is_edited = act.edit is not None and act.edit.field == node.key
    return is_edited and "multiline" not in node.states and judge.has_focus(node)


async def _close_popups(act: Act, node: Node, *, for_pointer: bool) -> None:
    """A click beside an open menu would only close it, and one under it would choose from it."""
    if node.role == "combobox" or node.floating or _is_of_open_bar(node):
        return
    if act.frame.popups and not _has_menu(act) and await _seems_in_popup(act, node):
        return

    async def is_open() -> bool:
        if not act.frame.popups or _has_menu(act):
            return bool(act.frame.popups)
        # It may be in no tree. Without a grab it takes nothing, and Escape would go to the window.
        if (is_grabbed := await _is_grabbed(act)) is not None:
            return is_grabbed
        return for_pointer and any(it.floating for it in act.watch.now.nodes)

    if await is_open() and "focused" not in act.frame.states:
        # The focus may close it, and Escape would then go to the window.
        await act.send.device()
        await act.watch.look()
    for _ in range(_MOST_MENUS):
        if not await is_open():
            return
        popups = act.frame.popups

        async def has_closed(popups: tuple[Rect, ...] = popups) -> bool:
            return act.frame.popups != popups

        await keys.press(act, "escape")
        if not await act.watch.settle(has_closed, _CLOSE_LIMIT):
            break
    if await is_open():
        raise _behind(act, node, "menu")


async def _seems_in_popup(act: Act, node: Node) -> bool:
    if not may_be_in_popup(act, node) or node.shares_text or node.area:
        return False
    place = await act.locate(node)
    return not place or any(it.overlap(place) for it in act.frame.popups)


def may_be_in_popup(act: Act, node: Node) -> bool:
    """A window that has no tree has no object to ask about."""
    return node.parent is not None and act.call.of(node).geometry.may_be_in_popup(node)


def _behind(act: Act, node: Node, what: str) -> DeskhandError:
    message = f"{act.describe(node)} is behind a {what} that would not close"
    return DeskhandError("covered", message, "deskhand screenshot")
