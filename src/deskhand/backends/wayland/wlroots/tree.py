"""The tree on sway, which does not tell where an app's menus are, nor that any is open."""

from collections.abc import Awaitable, Callable

from deskhand.backends.atspi.geometry import Whereabouts
from deskhand.backends.atspi.placement import Placement
from deskhand.backends.atspi.reading import Frames, handle
from deskhand.backends.base import Scope
from deskhand.backends.wayland.outputs import Outputs
from deskhand.backends.wayland.tops import Tops
from deskhand.backends.wayland.tree import WaylandTree, popups_in
from deskhand.backends.wayland.wlroots.hearsay import Hearsay, with_placed_popups
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame, Node


class SwayTree(WaylandTree):
    is_told_of_popups = False

    def __init__(
        self, find_bus: Callable[[], Awaitable[str | None]], frames: Frames, outputs: Outputs
    ) -> None:
        super().__init__(find_bus, frames)
        self.hearsay = Hearsay(Tops(self))
        self._outputs = outputs

    async def read(self, frame: Frame, scope: Scope) -> Node | None:
        if root := await super().read(with_placed_popups(frame), scope):
            raws = (handle(it).raw for it in root.walk_parts() if it.floating and it.native)
            popovers = [raw for raw in raws if raw.popover]
            self.hearsay.saw(frame, [*dict.fromkeys(popups_in(root).values()), *popovers])
        return root

    async def _where(self, frame: Frame, node: Node) -> tuple[Whereabouts, Placement | None]:
        return await super()._where(with_placed_popups(frame), node)

    async def _true(self, frame: Frame, popup: Rect | None, told: Placement) -> Placement | None:
        """A popup is moved only if it does not fit on its monitor."""
        at = popup and told.to_screen(popup)
        monitors = (it.display.bounds for it in await self._outputs.all())
        return told if at and any(it.overlap(at) == at for it in monitors) else None
