"""Where an element of a page is: through its frames, the page's zoom, and the window."""

from typing import NamedTuple

from deskhand.backends.devtools.document import Box, Document
from deskhand.backends.devtools.nodes import Handle, Lens, Mount
from deskhand.backends.seam.tree import Tree
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame

_BORDER = 24


class Place(NamedTuple):
    """In the CSS pixels of the main document."""

    box: Box
    # The part of the page through which it can be seen.
    pane: Box

    @property
    def seen(self) -> Box | None:
        box = _cut(self.box, self.pane)
        return box if box[2] > box[0] and box[3] > box[1] else None


async def place_of(handle: Handle) -> Place:
    document = handle.document
    place = Place(**await document.about("place", handle.number))
    while document.host:
        document, number = document.host
        inset = Lens(*await document.about("inset", number))
        around = await document.about("place", number)
        place = Place(inset.box(place.box), _cut(inset.box(place.pane), around["pane"]))
    return place


async def reaches(document: Document, number: int, x: float, y: float) -> bool:
    """Whether a click at a point of a document gets to an element, through all the frames."""
    while await document.about("reaches", number, x, y):
        if not document.host:
            return True
        document, number = document.host
        x, y = Lens(*await document.about("inset", number)).point(x, y)
    return False


async def shows(handle: Handle) -> bool:
    """Whether the documents around an element's own leave it free, where it is in view."""
    if not handle.document.host:
        return True
    place = await place_of(handle)
    left, top, right, bottom = place.seen or place.box
    outer, number = handle.document.host
    _, lens = await lens_of(outer)
    middle = lens.inverse().point((left + right) / 2, (top + bottom) / 2)
    return await reaches(outer, number, *middle)


async def lens_of(document: Document, *, within_process: bool = False) -> tuple[Document, Lens]:
    """The main document, or else the outermost of this one's process, and the way there."""
    lens = Lens(0, 0, 1)
    while document.host and not (within_process and document.host[0].session != document.session):
        document, number = document.host
        lens = Lens(*await document.about("inset", number)).through(lens)
    return document, lens


async def screen_lens(native: Tree, mount: Mount, frame: Frame, document: Document) -> Lens | None:
    """From the main document's pixels to the screen's."""
    while document.host:
        document = document.host[0]
    view = await view_of(native, mount, frame, document)
    return Lens.of_screen(view, await document.answer("lens")) if view else None


async def place_of_pane(native: Tree, frame: Frame, pane: Draft) -> Rect | None:
    node = pane.frozen()
    return await native.of(node).geometry.locate(frame, node)


async def view_of(native: Tree, mount: Mount, frame: Frame, top: Document) -> Rect | None:
    if mount.pane:
        return await place_of_pane(native, frame, mount.pane)
    if not (content := frame.content):
        return None
    # With no native document to go by, a page as wide as its window lies at the bottom of it.
    facts = await top.answer("window")
    width, height = map(round, facts["inner"])
    border = (content.width - width) // 2
    if not -1 <= border <= _BORDER or height < content.height * 0.7:
        return None
    return Rect(content.x + border, content.bottom - border - height, width, height)


def _cut(one: Box, other: Box) -> Box:
    return [*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:])]
