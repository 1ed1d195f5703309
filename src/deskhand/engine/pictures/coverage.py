"""Whether a window shows much that its tree does not tell of."""

import contextlib

from deskhand.engine.pictures import capture, changes
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node

# Only a large window with a small tree is worth a picture.
_MOST_NODES = 12
_LEAST_SIDE = 200
_MOST_COVERED = 0.3
_FILLED = roles.COLLECTIONS | {"canvas", "document", "terminal"}
_CONTRAST = 40
# Borders and shadows reach beyond what they belong to.
_MARGIN = 12
_CELL = 16
_LEAST_INKED = 0.08


async def notes(call: Call, view: View) -> list[str]:
    # Of a browser, it is the page that counts.
    pages = (it for it in view.nodes if it.role == "document" and not it.is_paged)
    top = next(pages, view.root)
    nodes = [it for it in top.walk() if it is not top]
    if not view.has_tree or len(view.nodes) == 1 or view.frame.popups:
        return []
    if sum(it.role not in ("menu", "menubar") for it in nodes) > _MOST_NODES:
        return []
    if any(it.role in _FILLED or "multiline" in it.states or it.source == "ocr" for it in nodes):
        return []
    with contextlib.suppress(DeskhandError):
        if await _shows_more(call, view, top, nodes):
            return [
                f"the tree of {call.ref(view, top)} covers little of what it shows: `deskhand "
                "screenshot` shows the rest, and `deskhand snapshot --ocr` reads its text"
            ]
    return []


async def _shows_more(call: Call, view: View, top: Node, nodes: list[Node]) -> bool:
    from PIL import Image

    content = (
        await call.of(top).geometry.locate(view.frame, top) if top.parent else view.frame.content
    )
    if not content or min(content.width, content.height) < _LEAST_SIDE:
        return False
    places = [
        place
        for it in nodes
        if it.native and not it.children
        if (place := it.bounds or await call.of(it).geometry.locate(view.frame, it))
    ]
    if sum(it.width * it.height for it in places) > _MOST_COVERED * content.width * content.height:
        return False
    picture = await capture.of_window(call.session, view.frame, content)
    area, grey = picture.area, picture.image.convert("L")
    counts = grey.histogram()
    paper = Image.new("L", grey.size, counts.index(max(counts)))
    ink = changes.between(grey.convert("RGB"), paper.convert("RGB"), _CONTRAST)
    told = [it.grown(*[_MARGIN] * 4) for it in places] + [it.bounds for it in picture.covers]
    told += area.without(area.grown(*[-_MARGIN] * 4))
    changes.erase(ink, (it.moved(-area.x, -area.y) for it in told))
    cells = ink.reduce(_CELL)
    return 1 - cells.histogram()[0] / (cells.width * cells.height) >= _LEAST_INKED
