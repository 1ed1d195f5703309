"""The order in which a reading's cells are held against their pixels, and corrected."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.old_cells import moved_rows, redrawn
from deskhand.backends.linux.atspi.old_cells.cell_pixels import CellPixels
from deskhand.backends.linux.atspi.raw import Raw


async def by_pixels(app: App, pixels: CellPixels, raws: Sequence[Raw]) -> None:
    await moved_rows.recognize(app, pixels, raws)
    await redrawn.check(app, pixels)
    from_memory(app, raws)
    await moved_rows.learn(app, pixels)


def from_memory(app: App, raws: Sequence[Raw]) -> set[Raw]:
    """By what their pixels last showed. Returns those that are left out."""
    if not app.toolkit.keeps_old_order:
        return set()
    redrawn.take_back(app, raws)
    return moved_rows.correct(app, raws)
