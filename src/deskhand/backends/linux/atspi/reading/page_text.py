"""Finds out from a browser how the pieces of a page's text run on from one another."""

from deskhand.backends import running_text
from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Call
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.pages import on_demand
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.reading import page_styles
from deskhand.backends.linux.atspi.reading.nodes import handle, piece_of
from deskhand.backends.running_text import Seam
from deskhand.model.native import Draft

# In pixels: the box of words that are only there to be spoken.
_UNSEEN = 2


async def join(app: App, toolkit: Toolkit, top: Draft, all_styles: bool) -> None:
    if toolkit.inline_text:
        await _read_links(app, top)
    pieces = [it for it in top.walk_parts() if it.told and not it.parts and it.name]
    await page_styles.apply(app, toolkit, pieces, all_styles)
    await _close_by_places(app, toolkit, running_text.join(top))


async def _read_links(app: App, top: Draft) -> None:
    """The name of a link lacks the spaces at its ends, and may not be what it shows."""
    bare = (it for it in top.walk_parts() if it.role == "link" and not it.parts)
    links = [it for it in bare if it.is_inline is None]
    texts = await app.gateway.ask([(handle(it).raw.ref, protocol.GET_TEXT, 0, -1) for it in links])
    for link, text in zip(links, texts, strict=True):
        link.told = text or ""
        if (words := piece_of(link, (link.key, 0), link.told, 0)).name not in link.name:
            link.parts = [words]


async def _close_by_places(app: App, toolkit: Toolkit, seams: list[Seam]) -> None:
    sides = ((it.before[-1], it.after[-1]) for it in seams)
    calls = [_place(toolkit, *side) for a, b in sides for side in ((a, True), (b, False))]
    places = list(map(toolkit.place, await on_demand.ask(app, calls, toolkit.place)))
    outer = (handle(it[0]).raw for seam in seams for it in (seam.before, seam.after) if it[0].parts)
    boxes = list({it for it in outer if it.role == Role.SECTION})
    sizes = await extents.as_told(app.gateway, toolkit, [it.ref for it in boxes])
    unseen = {it for it, size in zip(boxes, sizes, strict=True) if size and size.height <= _UNSEEN}
    for seam, last, first in zip(seams, places[::2], places[1::2], strict=True):
        if any(it[0].parts and handle(it[0]).raw in unseen for it in (seam.before, seam.after)):
            seam.close(" ")
        else:
            seam.close_by(last, first, apart=_is_named_apart(seam))


def _is_named_apart(seam: Seam) -> bool:
    """Chromium leaves out the box of such words, but sets them off in the name of what has them."""
    end, start, holder = seam.before[-1].name, seam.after[-1].name, handle(seam.after[0]).raw.parent
    are_figures = end[-1].isdigit() and start[0].isdigit() and len(start) > 1
    return are_figures and holder is not None and f"{end} {start}" in holder.name


def _place(toolkit: Toolkit, piece: Draft, is_end: bool) -> Call:
    ref = handle(piece).raw.ref
    if not toolkit.inline_text:
        return ref, protocol.GET_EXTENTS, toolkit.coordinates
    offset = piece.offset + (len(piece.told.rstrip("\ufeff")) - 1 if is_end else 0)
    return ref, protocol.CHARACTER_EXTENTS, offset, toolkit.coordinates
