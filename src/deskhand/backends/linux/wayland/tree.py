"""The tree on Wayland, where a popup is not always in the place that its app asked for."""

from collections.abc import Awaitable, Callable

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.geometry import Whereabouts
from deskhand.backends.linux.atspi.link.gateway import while_alive
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.parts.places import AtspiGeometry
from deskhand.backends.linux.atspi.parts.reader import AtspiReader, Frames
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading.nodes import handle
from deskhand.backends.seam.elements import PlaceUnknownError
from deskhand.backends.seam.reading import Scope
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame, Node

# The objects that together fill a popup.
Popup = tuple[Raw, ...]

_HOLDERS = (Role.POPUP_MENU, Role.LIST)
_MENUS = (Role.MENU, Role.MENU_BAR)


class WaylandGeometry(AtspiGeometry):
    """What is in a popup has its true place, or none."""

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        where, place = await self._where(frame, node)
        if (seen := where.in_view()) and not place and node.floating and frame.bounds:
            raise PlaceUnknownError(
                "unsupported",
                "neither the compositor nor the app can tell where this popup is",
                "use a plain click, or keys: deskhand press down enter",
            )
        return place.to_screen(seen) if place and seen else None

    async def _where(
        self, frame: Frame, node: Node | Draft
    ) -> tuple[Whereabouts, Placement | None]:
        where, place = await super()._where(frame, node)
        app, raw = handle(node)
        if place and app.toolkit.misplaces_popups and (popup := _popup_of(app, raw)):
            return where, await self.place(app, frame, popup, place)
        return where, place

    async def place(
        self, app: App, frame: Frame, popup: Popup, told: Placement
    ) -> Placement | None:
        with while_alive():
            parts = [it for it in await extents.of(app.gateway, app.toolkit, popup) if it]
        return await self._true(app, frame, parts[0].joined(*parts), told) if parts else None

    async def _true(self, app: App, frame: Frame, popup: Rect, told: Placement) -> Placement | None:
        """The placement for what is in a popup, given the one that its app believes in."""
        at = told.to_screen(popup)
        fits = {it: fit for it in frame.popups if (fit := Placement.of_popup(popup, [it], 0))}
        if any(it.overlap(at) == at for it in fits):
            return told
        best = min((fit.misfit for fit in fits.values()), default=0)
        # A submenu of the same size as its menu cannot be told from it.
        closest = [fit for fit in fits.values() if fit.misfit == best]
        if closest:
            return closest[0] if len(closest) == 1 else None
        inside = any(it.overlap(at) == at for it in frame.popups)
        return told if inside and not app.toolkit.loses_menus else None


class WaylandReader(AtspiReader):
    def __init__(self, find_bus: Callable[[], Awaitable[str | None]], frames: Frames) -> None:
        super().__init__(find_bus, frames)
        self.geometry = WaylandGeometry()

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        if not (root := await super().read(frame, scope)) or not scope.bounds:
            return root
        app, top = handle(root)
        place = top.extents and Placement.of(top.extents, frame)
        if place and app.toolkit.misplaces_popups:
            popups = popups_in(root)
            true = {
                it: await self.geometry.place(app, frame, it, place) for it in {*popups.values()}
            }
            for node, popup in popups.items():
                told, moved = handle(node).raw.extents, true[popup]
                if node.bounds:
                    node.bounds = moved.to_screen(told) if moved and told else None
        return root


def popups_in(root: Draft) -> dict[Draft, Popup]:
    floating = (it for it in root.walk_parts() if it.floating and it.native)
    return {it: popup for it in floating if (popup := _popup_of(*handle(it)))}


def _popup_of(app: App, raw: Raw) -> Popup:
    """The menu or list that something floats in, unless that is placed as a popover."""
    line, above = [], raw
    while above.floating and above.parent:
        line.append((above, above.parent))
        above = above.parent
    if any(it.popover for it, _ in line):
        return ()
    if not app.toolkit.loses_menus:
        return next(((it,) for it, _ in line if it.role in _HOLDERS), ())
    for it, parent in line:
        if it.role == Role.WINDOW:
            return tuple(it.children)
        if parent.role == Role.MENU:
            # A submenu is no object of its own: its items are children of the item that opens it.
            is_item = parent.parent and parent.parent.role in _MENUS
            return tuple(parent.children) if is_item else (parent,)
        if it.role == Role.MENU:
            return (it,)
    return ()
