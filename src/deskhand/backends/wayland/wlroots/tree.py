"""The tree on sway, which does not tell where an app's menus are, nor that any is open."""

from collections.abc import Awaitable, Callable

from deskhand.backends.atspi.bus import App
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
        # GTK 3's menus are looked for only if one is open. GTK 4's would be put in the stand-in.
        told = frame if self.hearsay.loses_menus(frame) else with_placed_popups(frame)
        if root := await super().read(told, scope):
            raws = (handle(it).raw for it in root.walk_parts() if it.floating and it.native)
            popovers = [raw for raw in raws if raw.popover]
            self.hearsay.saw(
                frame, [*dict.fromkeys(it[0] for it in popups_in(root).values()), *popovers]
            )
        return root

    async def _where(self, frame: Frame, node: Node) -> tuple[Whereabouts, Placement | None]:
        return await super()._where(with_placed_popups(frame), node)

    async def _true(self, app: App, frame: Frame, popup: Rect, told: Placement) -> Placement | None:
        """A popup is moved only if it does not fit on its monitor."""
        if self.hearsay.loses_menus(frame):
            return None
        at, monitors = told.to_screen(popup), await self._outputs.all()
        return told if any(it.display.bounds.overlap(at) == at for it in monitors) else None
