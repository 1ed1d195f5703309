"""Writing to a spreadsheet's cell."""

from deskhand.backends.atspi.bus import App
from deskhand.backends.atspi.raw import Raw


async def set_cell(app: App, cell: Raw, text: str) -> bool:
    return False
