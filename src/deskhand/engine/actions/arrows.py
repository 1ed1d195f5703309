"""Choosing in a popup with the arrow keys, for where nothing can tell its place."""

from deskhand.backends.base import PlaceUnknownError, Reach
from deskhand.engine.act import Act
from deskhand.engine.actions import keys
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import Chord
from deskhand.model.native import Node

_MOVE_LIMIT = 1.5
_MOST_MOVES = 50


async def are_needed(act: Act, item: Node) -> bool:
    if not item.floating or not item.parent:
        return False
    if not act.call.desktop.knows_places:
        return True
    shown = (it for it in (item, *item.parent.children) if "offscreen" not in it.states)
    try:
        await act.tree.locate(act.frame, next(shown, item))
    except PlaceUnknownError:
        return True
    return False


async def choose(act: Act, item: Node) -> bool:
    """Enter is pressed only once the app says that the item is the highlighted one."""
    keys.check_allowed(act, [Chord((), "enter")])
    await act.device()
    passed: set[int | None] = set()
    for _ in range(_MOST_MOVES):
        entries, goal = await _entries(act, item)
        at = _highlighted(entries)
        if goal is None or at in passed:
            break
        if at == goal:
            return await keys.press(act, "enter")
        passed.add(at)
        await _move(act, item, at, _way(entries, at, goal))
    message = f"{act.describe(item)} has no known place, and the arrow keys did not reach it"
    raise DeskhandError("no_effect", message, "deskhand snapshot, then deskhand press down")


async def _entries(act: Act, item: Node) -> tuple[list[Node], int | None]:
    """What the keys stop at in the item's popup, and which of those it is."""
    view = await act.call.session.look(act.frame, act.call.scope(Reach.SCROLLED))
    fresh = view.by_key.get(item.key)
    if not fresh or not fresh.parent or fresh.name != item.name:
        return [], None
    usable = (it for it in fresh.parent.children if "disabled" not in it.states)
    entries = [it for it in usable if it.role not in ("separator", "text")]
    return entries, entries.index(fresh) if fresh in entries else None


def _highlighted(entries: list[Node]) -> int | None:
    return next((index for index, it in enumerate(entries) if "focused" in it.states), None)


def _way(entries: list[Node], at: int | None, goal: int) -> list[str]:
    if at is not None:
        return ["down" if goal > at else "up"] * abs(goal - at)
    # A submenu that has opened by itself has yet to be entered.
    opener = entries[0].parent
    return ["right" if opener and opener.floating and "focused" in opener.states else "down"]


async def _move(act: Act, item: Node, start: int | None, way: list[str]) -> None:
    async def has_moved() -> bool:
        return _highlighted((await _entries(act, item))[0]) != start

    await keys.press(act, *way)
    await act.settle(has_moved, _MOVE_LIMIT)
