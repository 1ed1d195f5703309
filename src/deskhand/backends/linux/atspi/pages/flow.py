"""Finds out from a browser how the pieces of a page's text run on, and which are struck out."""

import asyncio
import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from deskhand.backends import running_text
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Call, Gateway
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.reading.nodes import handle, piece_of
from deskhand.model.native import Draft

# Styles cost a call for each piece, so they are asked for only where they change a figure.
_PRICE = re.compile(r"[$€£¥₹]\s?(\d)[\d.,]*|(?<![\d.,])(\d)[\d.,]*\s?[$€£¥₹]")
_PAUSES = (0.02, 0.04, 0.08, 0.16, 0.3)
_SIGNS = re.compile("[$€£¥₹]")


async def join(app: App, toolkit: Toolkit, top: Draft) -> None:
    drafts = list(top.walk_parts())
    if toolkit.inline_text:
        await _read_links(app.gateway, drafts)
    await _style_prices(app, [it for it in drafts if _SIGNS.search(it.told)])
    seams = running_text.join(top)
    sides = ((it.before[-1], it.after[-1]) for it in seams)
    calls = [_place(toolkit, *side) for a, b in sides for side in ((a, True), (b, False))]
    places = list(map(toolkit.place, await _ask(app, calls, toolkit.place)))
    for seam, last, first in zip(seams, places[::2], places[1::2], strict=True):
        seam.close_by(last, first)


async def _read_links(gateway: Gateway, drafts: list[Draft]) -> None:
    """The name of a link lacks the spaces at its ends."""
    links = [
        link
        for box in drafts
        for link in box.parts
        if link.role == "link" and not link.parts and link.is_inline is None
        if any(it.is_inline for it in box.parts) or box.is_inline or _SIGNS.search(link.name)
    ]
    texts = await gateway.ask([(handle(it).raw.ref, protocol.GET_TEXT, 0, -1) for it in links])
    for link, text in zip(links, texts, strict=True):
        link.told = text or ""


async def _style_prices(app: App, pieces: list[Draft]) -> None:
    prices = [(it, found) for it in pieces if not it.parts for found in _PRICE.finditer(it.told)]
    starts = [it.offset + found.start(found.lastindex or 0) for it, found in prices]
    refs = (handle(it).raw.ref for it, _ in prices)
    calls = [(ref, protocol.ATTRIBUTE_RUN, at, True) for ref, at in zip(refs, starts, strict=True)]
    runs = await _ask(app, calls, lambda run: run and run[0])
    cuts: dict[Draft, set[int]] = {}
    struck: dict[Draft, list[range]] = {}
    for (piece, found), run in zip(prices, runs, strict=True):
        style, start, end = run or ({}, 0, 0)
        start, end = max(start - piece.offset, 0), min(end - piece.offset, len(piece.told))
        if _is_struck(style):
            struck.setdefault(piece, []).append(range(start, end))
            cuts.setdefault(piece, set()).update((start, end))
        elif found.start() < end < found.end() and piece.told[end].isdigit():
            cuts.setdefault(piece, set()).add(end)
    for piece, places in cuts.items():
        _cut(piece, sorted({0, *places, len(piece.told)}), struck.get(piece, []))


def _is_struck(style: dict[str, str]) -> bool:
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
