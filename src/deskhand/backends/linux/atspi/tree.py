"""The `Tree` of Linux desktops."""

from deskhand.backends.linux.atspi.parts.actor import AtspiActor
from deskhand.backends.linux.atspi.parts.controls import AtspiControls
from deskhand.backends.linux.atspi.parts.places import AtspiGeometry
from deskhand.backends.linux.atspi.parts.reader import AtspiReader
from deskhand.backends.linux.atspi.parts.tables import AtspiTables
from deskhand.backends.linux.atspi.parts.texts import AtspiTexts
from deskhand.backends.seam.tree import Source, Tree


def atspi_tree(reader: AtspiReader, geometry: AtspiGeometry) -> Tree:
    parts = AtspiTexts(), AtspiControls(), AtspiTables(), AtspiActor()
    return Tree.native(reader, Source(reader, geometry, *parts))
