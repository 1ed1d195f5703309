"""Completes sway's windows with what only their apps know: dialogs, shadows and open menus."""

import asyncio
import contextlib
from dataclasses import replace
from typing import NamedTuple

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link.gateway import AppGoneError
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading import details, toplevels
from deskhand.backends.linux.atspi.reading.walk import Walk
from deskhand.backends.linux.wayland.bare import likely_owner
from deskhand.backends.linux.wayland.tops import DIALOGS, Tops
from deskhand.backends.seam.reading import Reach
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

_POPUPS = (Role.WINDOW, Role.POPUP_MENU, Role.MENU)
_DEEPEST_BODY = 3


class _Facts(NamedTuple):
    # The size and states that the window had when they were learnt.
    shape: object = None
    is_dialog: bool = False
    modal: bool = False
    owner: int | None = None
    # Left, right, top and bottom.
    shadow: tuple[int, int, int, int] = (0, 0, 0, 0)
    loses_menus: bool = False


class AppReports:
    def __init__(self, tops: Tops) -> None:
        self._tops = tops
        self._facts: dict[int, _Facts] = {}
        self._last: list[Frame] = []
        self._seen: dict[int, list[Raw]] = {}

    def saw(self, frame: Frame, popups: list[Raw]) -> None:
        """Some toolkits have a popup only deep in its window's tree, which is not read here."""
        self._seen[frame.id] = popups

    def loses_menus(self, frame: Frame) -> bool:
        return self._facts.get(frame.id, _Facts()).loses_menus

    async def amended(self, frames: list[Frame]) -> list[Frame]:
        # Only the window with the focus can have a menu open.
        asked = {it.pid for it in frames if "focused" in it.states or not self._is_known(it)}
        popups: dict[int, tuple[Rect, ...]] = {}
        for found in await asyncio.gather(*(self._ask(pid, frames) for pid in asked)):
            popups |= found
        self._facts = {it.id: self._facts[it.id] for it in frames if it.id in self._facts}
        self._seen = {it.id: self._seen.get(it.id, []) for it in frames}
        self._last = frames
        return [replace(self._with_facts(it), popups=popups.get(it.id, ())) for it in frames]

    async def with_popups(self, frames: list[Frame]) -> list[Frame]:
        """For windows that come from their apps' own lists, of which only some have a place."""
        placed = {it.id: it for it in await self.amended([it for it in frames if it.bounds])}
        return [replace(it, popups=placed.get(it.id, it).popups) for it in frames]

    def _is_known(self, frame: Frame) -> bool:
        return self._facts.get(frame.id, _Facts()).shape == _shape(frame)

    def _with_facts(self, frame: Frame) -> Frame:
        facts = self._facts.get(frame.id, _Facts())
        return replace(
            frame,
            content=frame.content and frame.content.grown(*facts.shadow),
            states=frame.states | {"modal"} if facts.modal else frame.states,
            owner=facts.owner,
            is_dialog=facts.is_dialog,
        )

    async def _ask(self, pid: int | None, frames: list[Frame]) -> dict[int, tuple[Rect, ...]]:
        own = [it for it in frames if it.pid == pid]
        apps = {top: app for app, top in await self._tops.of(pid) or ()}
        paired = toplevels.pair(own, [top for top in apps if top.role not in _POPUPS])
        found: dict[int, tuple[Rect, ...]] = {}
        for frame in own:
            if not (top := paired.get(frame.id)):
                continue
            if not self._is_known(frame):
                with contextlib.suppress(AppGoneError, DeskhandError):
                    await self._learn(frame, own, apps[top], top)
            place = top.extents and Placement.of(top.extents, self._with_facts(frame))
            if place and "focused" in frame.states:
                holders = [it for it in apps if it.role in _POPUPS and it.states & State.SHOWING]
                if self.loses_menus(frame):
                    found[frame.id] = (frame.bounds,) if holders and frame.bounds else ()
                    continue
                menus = await self._tops.popups(apps[top], holders, self._seen.get(frame.id, []))
                found[frame.id] = tuple(filter(None, (_place(it, place, frame) for it in menus)))
        return found

    async def _learn(self, frame: Frame, own: list[Frame], app: App, top: Raw) -> None:
        old, modal = self._facts.get(frame.id), bool(top.states & State.MODAL)
        is_dialog = modal or top.role in DIALOGS
        elders = [it for it in self._last if it.pid == frame.pid and it.id < frame.id]
        elders = elders or [it for it in own if it.id < frame.id]
        owner = old.owner if old else likely_owner(elders) if is_dialog else None
        shadow = await _shadow(app, top, frame.content)
        shape = _shape(frame) if shadow else None
        # Only through XWayland does an app know where on the screen it is.
        lost = app.toolkit.loses_menus and not (top.extents and (top.extents.x or top.extents.y))
        shadow = shadow or (0, 0, 0, 0)
        self._facts[frame.id] = _Facts(shape, is_dialog, modal, owner, shadow, lost)


def with_placed_popups(frame: Frame) -> Frame:
    """Without those that are only known to be open, and stand in with their window's bounds."""
    return replace(frame, popups=tuple(it for it in frame.popups if it != frame.bounds))


def _place(popup: Raw, window: Placement, frame: Frame) -> Rect | None:
    if popup.popover:
        return frame.bounds if popup.states & State.VISIBLE else None
    is_open = popup.states & State.SHOWING
    return window.to_screen(popup.extents) if popup.extents and is_open else None


def _shape(frame: Frame) -> object:
    size = frame.content and (frame.content.width, frame.content.height)
    return size, frame.bounds == frame.content, frame.states - {"focused"}


async def _shadow(app: App, top: Raw, content: Rect | None) -> tuple[int, int, int, int] | None:
    """GTK 3 and Chromium count their shadow as part of a window, and sway does not.

    What is in the window then makes up a rectangle of the size that sway gives. None if it does
    not, as while the window is being resized.
    """
    if not (whole := top.extents) or not content:
        return None
    level = [top]
    for _ in range(_DEEPEST_BODY + 1):
        if not (places := [it.extents for it in level if it.extents]):
            break
        body = places[0].joined(*places[1:])
        scale = max(round(body.width / content.width * 4) / 4, 1)
        if abs(body.width / scale - content.width) + abs(body.height / scale - content.height) < 2:
            across = (body.x - whole.x, whole.right - body.right)
            down = (body.y - whole.y, whole.bottom - body.bottom)
            left, right, above, below = (round(side / scale) for side in (*across, *down))
            return left, right, above, below
        children = await Walk(app, Reach.SCREEN).children_of(level)
        level = [it for it in children if it.states & State.SHOWING]
        await details.measure(app.gateway, app.toolkit, level)
    return None
