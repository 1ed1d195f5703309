"""Words that a window shows where its tree has nothing that could tell of them."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from deskhand.backends.seam.screen import Remembering, covers_over
from deskhand.engine.pictures import capture, changes
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Node

if TYPE_CHECKING:
    from PIL.Image import Image

# These answer for all that is drawn in them.
_FILLED = roles.FIELDS | roles.COLLECTIONS | {"canvas", "document", "terminal", "image"}
_FILLED |= {"progressbar", "scrollbar", "separator"}
_NAMED = roles.CONTROLS | {"heading", "text"}
_WIDEST_ICON, _TITLE = 72, 28
_MARGIN = 6
# A line of words has many upright edges side by side, which a border or an icon has not.
_CONTRAST = 60
_BLOCK = 16, 6
_LEAST_EDGES = 36
_LEAST_BLOCKS = 3
_MOST_NAMED = 3
_DRAWN = 0.15


def can_be_sought(call: Call) -> bool:
    """Only where a picture costs next to nothing, and nobody is asked for it."""
    return isinstance(call.desktop.screen, Remembering)


async def notes(call: Call, view: View) -> list[str]:
    """The view must have been read with bounds."""
    frame = view.frame
    if not can_be_sought(call) or not view.has_tree or frame.popups or not frame.content:
        return []
    if any(it.sheet for it in view.nodes):
        # Its frozen rows lie outside its box.
        return []
    places = []
    with contextlib.suppress(DeskhandError):
        if area := frame.content.overlap(await capture.screen_of(call.session).bounds()):
            if first := await _untold_in(call, view, area):
                # They may be what the app has yet to wipe away.
                await asyncio.sleep(_DRAWN)
                places = [it for it in await _untold_in(call, view, area) if it in first]
    where = " and ".join(map(str, places[:_MOST_NAMED]))
    return [f"what is shown at {where} is in no tree: deskhand snapshot --ocr"] if places else []


async def _untold_in(call: Call, view: View, area: Rect) -> list[Rect]:
    told = [_told_by(it) for it in view.everything[1:] if "offscreen" not in it.states]
    picture = await capture.of_screen(call.session, area)
    if (covers := covers_over(view.frame, picture.layers)) is None:
        return []
    edges = _upright_edges(picture.image.convert("L"))
    known = (it.grown(*[_MARGIN] * 4) for it in (*told, *covers) if it)
    changes.erase(edges, (it.moved(-area.x, -area.y) for it in known))
    return [it.moved(area.x, area.y) for it in _lines(edges)]


def _told_by(node: Node) -> Rect | None:
    """The part of its box that it answers for."""
    if node.role in roles.COLLECTIONS and any(map(_is_wordless_row, node.children)):
        return None
    if not (place := node.bounds) or node.role in _FILLED or node.value:
        return place
    if not node.name:
        return place if node.role in _NAMED and place.width < _WIDEST_ICON else None
    is_box = node.parts and node.role not in _NAMED
    return Rect(place.x, place.y, place.width, min(place.height, _TITLE)) if is_box else place


def _is_wordless_row(row: Node) -> bool:
    """It has a control, and nothing to say what that is for."""
    return bool(row.children) and not any(it.name or it.value for it in row.walk())


def _upright_edges(grey: "Image") -> "Image":
    from PIL import ImageChops

    steps = ImageChops.difference(grey, ImageChops.offset(grey, 1, 0))
    return steps.point([255 * (it > _CONTRAST) for it in range(256)])


def _lines(edges: "Image") -> Iterator[Rect]:
    busy = edges.reduce(_BLOCK).point([255 * (it >= _LEAST_EDGES) for it in range(256)])
    if busy.getbbox():
        for patch in changes.patches(busy.resize(edges.size, 0)):
            if patch.width >= _LEAST_BLOCKS * _BLOCK[0]:
                yield patch
