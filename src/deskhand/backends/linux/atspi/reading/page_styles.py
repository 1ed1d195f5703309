"""The styles of a page's words that change what they say."""

import re
from itertools import pairwise
from typing import NamedTuple

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.pages import on_demand
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.quirks.web import BULLETS, CURRENCY
from deskhand.backends.linux.atspi.reading.nodes import handle, piece_of
from deskhand.model import marks
from deskhand.model.native import Draft

# Firefox gives one text for words of several styles, such as a count and its badge.
_MAY_BE_TWO = re.compile(r"[^\W_]\d")


class Run(NamedTuple):
    start: int
    end: int
    is_struck: bool


async def apply(app: App, toolkit: Toolkit, pieces: list[Draft], everywhere: bool) -> None:
    """A style costs a call, so most readings ask only where it would change a figure."""
    figures = {
        it
        for it in pieces
        if CURRENCY.search(it.told) or (toolkit.inline_text and _MAY_BE_TWO.search(it.told))
    }
    asked = (it for it in pieces if (everywhere or it in figures) and "struck" not in it.states)
    for piece, runs in (await _runs_of(app, list(asked))).items():
        if len(runs) > 1 or runs[0].is_struck:
            (_cut if piece in figures else _mark)(piece, runs)


async def _runs_of(app: App, pieces: list[Draft]) -> dict[Draft, list[Run]]:
    runs: dict[Draft, list[Run]] = {it: [] for it in pieces}
    pending = [(it, 0) for it in pieces]
    while pending:
        asked, pending = pending, []
        places = ((handle(it).raw.ref, it.offset + at) for it, at in asked)
        calls = [(ref, protocol.ATTRIBUTE_RUN, offset, True) for ref, offset in places]
        answers = await on_demand.ask(app, calls, lambda run: run and run[0])
        for (piece, at), answer in zip(asked, answers, strict=True):
            size, end = len(piece.told), answer[2] - piece.offset if answer else 0
            end = end if at < end < size else size
            runs[piece].append(Run(at, end, bool(answer) and _is_struck(answer[0])))
            pending += [(piece, end)] * (end < size)
    return runs


def _is_struck(style: dict[str, str]) -> bool:
    told = style.get("strikethrough") or style.get("text-line-through-style")
    return told not in (None, "false", "none")


def _mark(piece: Draft, runs: list[Run]) -> None:
    """Only `verbatim` tells of it, so that names and states are the same in every reading."""
    if any(it.is_struck for it in runs):
        stretches = []
        for start, end, is_struck in runs:
            words = piece.told[start:end]
            bare = words.strip().lstrip(BULLETS) if is_struck else ""
            stretches.append(words.replace(bare, marks.struck(bare)) if bare else words)
        piece.verbatim = " ".join("".join(stretches).split()).lstrip(BULLETS)


def _cut(piece: Draft, runs: list[Run]) -> None:
    """Where a strike begins or ends, and where a figure goes on in another style."""
    # A bullet is no part of what is struck out, or of any name.
    first = len(piece.told) - len(piece.told.lstrip(BULLETS)) if piece.role != "text" else 0
    starts = {first: next((it.is_struck for it in runs if first < it.end), False)}
    for last, run in pairwise(runs):
        is_in_figure = _MAY_BE_TWO.match(piece.told, run.start - 1)
        if run.start > first and (run.is_struck != last.is_struck or is_in_figure):
            starts[run.start] = run.is_struck
    if len(starts) == 1 and piece.role == "text":
        piece.states |= {"struck"} if starts[first] else set()
    elif len(starts) > 1 or starts[first]:
        for start, end in pairwise([*starts, len(piece.told)]):
            part = piece_of(piece, (piece.key, start), piece.told[start:end], piece.offset + start)
            part.states |= {"struck"} if starts[start] else set()
            piece.parts.append(part)
        if piece.role == "text":
            piece.role, piece.name = "generic", ""
