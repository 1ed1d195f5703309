"""Finds out from a browser how the pieces of a page's text run on, and which are struck out."""

import asyncio
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from deskhand.backends import running_text
from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Call
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.quirks.web import BULLETS, CURRENCY
from deskhand.backends.linux.atspi.reading.nodes import handle, piece_of
from deskhand.backends.running_text import Seam
from deskhand.model import marks
from deskhand.model.native import Draft

# A style costs a call, so most readings ask only where it would change a figure.
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_PAUSES = (0.02, 0.04, 0.08, 0.16, 0.3)
# In pixels: the box of words that are only there to be spoken.
_UNSEEN = 2

Style = dict[str, str]
_NO_RUN = Style(), 0, 0


async def join(app: App, toolkit: Toolkit, top: Draft, all_styles: bool) -> None:
    drafts = list(top.walk_parts())
    if toolkit.inline_text:
        await _read_links(app, drafts)
    await _style_figures(app, toolkit, [it for it in drafts if it.told and not it.parts])
    await _close_by_places(app, toolkit, running_text.join(top))
    if all_styles:
        await _style_words(app, [it for it in top.walk_parts() if it.told.strip() and not it.parts])


async def _read_links(app: App, drafts: list[Draft]) -> None:
    """The name of a link lacks the spaces at its ends, and may not be what it shows."""
    links = [it for it in drafts if it.role == "link" and not it.parts and it.is_inline is None]
    texts = await app.gateway.ask([(handle(it).raw.ref, protocol.GET_TEXT, 0, -1) for it in links])
    for link, text in zip(links, texts, strict=True):
        link.told = text or ""
        if (words := piece_of(link, (link.key, 0), link.told, 0)).name not in link.name:
            link.parts = [words]


async def _style_figures(app: App, toolkit: Toolkit, pieces: list[Draft]) -> None:
    """Firefox gives one text for words of several styles, such as a count and its badge."""
    figures = [
        (piece, found)
        for piece in pieces
        for is_priced in [CURRENCY.search(piece.told)]
        if is_priced or toolkit.inline_text
        for found in _FIGURE.finditer(piece.told)
        if is_priced or len(found[0]) > 1 or piece.told[: found.start()][-1:].isalpha()
    ]
    runs = await _runs(app, [(it, found.start()) for it, found in figures])
    cuts: dict[Draft, set[int]] = {}
    struck: dict[Draft, list[range]] = {}
    for (piece, found), (style, run) in zip(figures, runs, strict=True):
        if _is_struck(style) and (CURRENCY.search(piece.told) or len(run) < len(piece.told)):
            struck.setdefault(piece, []).append(run)
            cuts.setdefault(piece, set()).update((run.start, run.stop))
        for at in (run.start, run.stop):
            is_inside = at > 0 and found.start() <= at < found.end()
            if is_inside and piece.told[at].isdigit() and piece.told[at - 1].isalnum():
                cuts.setdefault(piece, set()).add(at)
    for piece, places in cuts.items():
        _cut(piece, sorted({0, *places, len(piece.told)}), struck.get(piece, []))


async def _style_words(app: App, pieces: list[Draft]) -> None:
    """Only `verbatim` tells of these, so that names and states are the same in every reading."""
    words = {it: "" for it in pieces if "struck" not in it.states and not it.verbatim}
    pending, found = [(it, 0) for it in words], set()
    while pending:
        asked, pending = pending, []
        for (piece, at), (style, run) in zip(asked, await _runs(app, asked), strict=True):
            end = run.stop if run.stop > at else len(piece.told)
            stretch = piece.told[at:end]
            if _is_struck(style) and (bare := stretch.strip().lstrip(BULLETS)):
                stretch = stretch.replace(bare, marks.struck(bare))
                found.add(piece)
            words[piece] += stretch
            pending += [(piece, end)] * (end < len(piece.told))
    for piece in found:
        piece.verbatim = " ".join(words[piece].split()).lstrip(BULLETS)


async def _runs(app: App, places: list[tuple[Draft, int]]) -> list[tuple[Style, range]]:
    """The style at each, and the characters of the piece that have it."""
    calls = [
        (handle(it).raw.ref, protocol.ATTRIBUTE_RUN, it.offset + at, True) for it, at in places
    ]
    answers = (it or _NO_RUN for it in await _ask(app, calls, lambda run: run and run[0]))
    return [
        (style, range(max(start - it.offset, 0), min(end - it.offset, len(it.told))))
        for (it, _), (style, start, end) in zip(places, answers, strict=True)
    ]


def _is_struck(style: Style) -> bool:
    told = style.get("strikethrough") or style.get("text-line-through-style")
    return told not in (None, "false", "none")


def _cut(piece: Draft, places: list[int], struck: list[range]) -> None:
    for start, end in pairwise(places):
        part = piece_of(piece, (piece.key, start), piece.told[start:end], piece.offset + start)
        if any(start in it for it in struck):
            part.states.add("struck")
        piece.parts.append(part)
    if piece.role == "text" and len(piece.parts) == 1:
        piece.states = piece.parts.pop().states
    elif piece.role == "text":
        piece.role, piece.name = "generic", ""


async def _close_by_places(app: App, toolkit: Toolkit, seams: list[Seam]) -> None:
    sides = ((it.before[-1], it.after[-1]) for it in seams)
    calls = [_place(toolkit, *side) for a, b in sides for side in ((a, True), (b, False))]
    places = list(map(toolkit.place, await _ask(app, calls, toolkit.place)))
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


async def _ask(app: App, calls: Sequence[Call], tells: Callable[[Any], object]) -> list[Any]:
    """Firefox gathers each kind of fact only once it has been asked for one."""
    answers = await app.gateway.ask(calls)
    if calls and app.toolkit.gathers_on_demand and calls[0][1] not in app.gathered:
        for pause in _PAUSES:
            if any(map(tells, answers)):
                break
            await asyncio.sleep(pause)
            answers = await app.gateway.ask(calls)
        app.gathered.add(calls[0][1])
    return answers
