"""The tree on sway, which does not tell where an app's menus are, nor that any is open."""

from collections.abc import Awaitable, Callable

from deskhand.backends.atspi.geometry import Whereabouts
from deskhand.backends.atspi.placement import Placement
from deskhand.backends.atspi.reading import Frames, handle, while_alive
from deskhand.backends.atspi.tree import AtspiTree
from deskhand.backends.base import Scope
from deskhand.backends.wayland.hearsay import Hearsay, popup_of
from deskhand.backends.wayland.outputs import Outputs
from deskhand.backends.wayland.tops import Tops
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame, Node


class SwayTree(AtspiTree):
    """What is in a popup has a place only if its app can be believed about that."""

    is_told_of_popups = False

    def __init__(
        self, find_bus: Callable[[], Awaitable[str | None]], frames: Frames, outputs: Outputs
    ) -> None:
        super().__init__(find_bus, frames)
        self.hearsay = Hearsay(Tops(self))
        self._outputs = outputs

    async def read(self, frame: Frame, scope: Scope) -> Node | None:
        if not (root := await super().read(frame, scope)):
            return None
        floating = [it for it in root.walk_parts() if it.floating and it.native]
        popups = {it: popup for it in floating if (popup := popup_of(handle(it).raw))}
        self.hearsay.saw(frame, list(dict.fromkeys(popups.values())))
        place = (extents := handle(root).raw.extents) and Placement.of(extents, frame)
        if place and handle(root).app.toolkit.misplaces_popups:
            moved = {it for it in set(popups.values()) if not await self._fits(it.extents, place)}
            for node in (it for it in popups if popups[it] in moved):
                node.bounds = None
        return root

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        where, place = await self._where(frame, node)
        if (seen := where.in_view()) and not place and node.floating:
            raise DeskhandError(
                "unsupported",
                "sway does not tell where this popup is, and its app does not know",
                "work it with keys, as in deskhand press down enter",
            )
        return place.to_screen(seen) if place and seen else None

    async def _where(self, frame: Frame, node: Node) -> tuple[Whereabouts, Placement | None]:
        where, place = await super()._where(frame, node)
        app, raw = handle(node)
        if place and app.toolkit.misplaces_popups and (popup := popup_of(raw)):
            with while_alive():
                if not await self._fits((await Whereabouts.of(app, popup)).own, place):
                    return where, None
        return where, place

    async def _fits(self, popup: Rect | None, place: Placement) -> bool:
        at = popup and place.to_screen(popup)
        return any(at and it.display.bounds.overlap(at) == at for it in await self._outputs.all())
