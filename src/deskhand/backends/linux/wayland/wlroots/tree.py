"""The tree on sway, which does not tell where an app's menus are, nor that any is open."""

from collections.abc import Awaitable, Callable

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.geometry import Whereabouts
from deskhand.backends.linux.atspi.parts.reader import Frames
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.reading.nodes import handle
from deskhand.backends.linux.wayland.outputs import Outputs
from deskhand.backends.linux.wayland.tops import Tops
from deskhand.backends.linux.wayland.tree import WaylandGeometry, WaylandReader, popups_in
from deskhand.backends.linux.wayland.wlroots.app_reports import AppReports, with_placed_popups
from deskhand.backends.seam.reading import Scope
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame, Node


class SwayReader(WaylandReader):
    is_told_of_popups = False

    def __init__(
        self, find_bus: Callable[[], Awaitable[str | None]], frames: Frames, outputs: Outputs
    ) -> None:
        super().__init__(find_bus, frames)
        self.reports = AppReports(Tops(self))
        self.geometry = _SwayGeometry(self.reports, outputs)

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        # GTK 3's menus are looked for only if one is open. GTK 4's would be put in the stand-in.
        told = frame if self.reports.loses_menus(frame) else with_placed_popups(frame)
        if root := await super().read(told, scope):
            raws = (handle(it).raw for it in root.walk_parts() if it.floating and it.native)
            popovers = [raw for raw in raws if raw.popover]
            self.reports.saw(
                frame, [*dict.fromkeys(it[0] for it in popups_in(root).values()), *popovers]
            )
        return root


class _SwayGeometry(WaylandGeometry):
    def __init__(self, reports: AppReports, outputs: Outputs) -> None:
        self._reports, self._outputs = reports, outputs

    async def _where(
        self, frame: Frame, node: Node | Draft
    ) -> tuple[Whereabouts, Placement | None]:
        return await super()._where(with_placed_popups(frame), node)

    async def _true(self, app: App, frame: Frame, popup: Rect, told: Placement) -> Placement | None:
        """A popup is moved only if it does not fit on its monitor."""
        if self._reports.loses_menus(frame):
            return None
        at, monitors = told.to_screen(popup), await self._outputs.all()
        return told if any(it.display.bounds.overlap(at) == at for it in monitors) else None
