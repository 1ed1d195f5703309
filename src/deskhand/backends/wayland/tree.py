"""The tree on Wayland, where a popup is not always in the place that its app asked for."""

from deskhand.backends.atspi.geometry import Whereabouts
from deskhand.backends.atspi.placement import Placement
from deskhand.backends.atspi.protocol import Role
from deskhand.backends.atspi.raw import Raw
from deskhand.backends.atspi.reading import handle, while_alive
from deskhand.backends.atspi.tree import AtspiTree
from deskhand.backends.base import Scope
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame, Node

_HOLDERS = (Role.POPUP_MENU, Role.LIST)


class WaylandTree(AtspiTree):
    """What is in a popup has its true place, or none."""

    async def read(self, frame: Frame, scope: Scope) -> Node | None:
        if not (root := await super().read(frame, scope)) or not scope.bounds:
            return root
        app, top = handle(root)
        place = top.extents and Placement.of(top.extents, frame)
        if place and app.toolkit.misplaces_popups:
            popups = popups_in(root)
            true = {it: await self._true(frame, it.extents, place) for it in {*popups.values()}}
            for node, popup in popups.items():
                extents, moved = handle(node).raw.extents, true[popup]
                if node.bounds:
                    node.bounds = moved.to_screen(extents) if moved and extents else None
        return root

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        where, place = await self._where(frame, node)
        if (seen := where.in_view()) and not place and node.floating and frame.bounds:
            raise DeskhandError(
                "unsupported",
                "neither the compositor nor the app can tell where this popup is",
                "work it with keys, as in deskhand press down enter",
            )
        return place.to_screen(seen) if place and seen else None

    async def _where(self, frame: Frame, node: Node) -> tuple[Whereabouts, Placement | None]:
        where, place = await super()._where(frame, node)
        app, raw = handle(node)
        if place and app.toolkit.misplaces_popups and (popup := _popup_of(raw)):
            with while_alive():
                return where, await self._true(frame, (await Whereabouts.of(app, popup)).own, place)
        return where, place

    async def _true(self, frame: Frame, popup: Rect | None, told: Placement) -> Placement | None:
        """The placement for what is in a popup, given the one that its app believes in."""
        if not popup:
            return None
        at = told.to_screen(popup)
        if any(it.overlap(at) == at for it in frame.popups):
            return told
        # A submenu of the same size as its menu could not be told from it.
        fits = {Placement.of_popup(popup, [it], 0) for it in frame.popups} - {None}
        return fits.pop() if len(fits) == 1 else None


def popups_in(root: Node) -> dict[Node, Raw]:
    floating = (it for it in root.walk_parts() if it.floating and it.native)
    return {it: popup for it in floating if (popup := _popup_of(handle(it).raw))}


def _popup_of(raw: Raw) -> Raw | None:
    """The menu or list that something floats in, unless that is placed as a popover."""
    line, above = [], raw
    while above.floating and above.parent:
        line.append(above)
        above = above.parent
    if any(it.popover for it in line):
        return None
    return next((it for it in line if it.role in _HOLDERS), None)
