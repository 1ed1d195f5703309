"""Which pieces of a page's text run on from one another, and what stands between them.

A page's tree has a piece for each change of style, so `$<b>4</b>.50` is three. White space at a
seam shows that both pieces are on one line. Where there is none, only their places can tell.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.model.geometry import Rect
from deskhand.model.marks import is_power
from deskhand.model.native import Draft, Lead

_CLOSES = re.compile(r"""[.,;:!?)\]’”'"](?!\w)|['’]s\b""")
_OPENS = tuple("([“‘")
# What a page may set in a box of its own, inside a figure.
_FRAGMENT = re.compile(r"[\d$€£¥₹%]|[.,]\d*|\d+[.,]")
_OWN_SPACES = re.compile(r"\n|\t|  ")
# In pixels. A space is wider.
_TOUCHING = 2
# As parts of the height of the piece that is out of line.
_RAISED, _LOWERED = 0.25, 0.12


class Seam(NamedTuple):
    # What ends there and what begins there, each from the outermost element in to the piece.
    before: list[Draft]
    after: list[Draft]
    # The white space at the ends of the two.
    spaces: str

    def close(self, between: str) -> None:
        lead = Lead(between, tuple(it.key for it in self.before))
        for it in self.after:
            it.lead = lead

    def close_by(self, last: Rect | None, first: Rect | None, *, apart: bool = False) -> None:
        """By where the words on its two sides are. `apart` is for ones that only seem to touch."""
        if not last or not first:
            return
        shared = min(last.bottom, first.bottom) - max(last.y, first.y)
        if shared < min(last.height, first.height) / 3:
            self.close("\n")
        elif max(first.x - last.right, last.x - first.right) > _TOUCHING:
            self.close(" ")
        else:
            # Larger words are back on the line, after some that were out of it.
            rise = (last.bottom - first.bottom) / first.height * (first.height <= last.height)
            self.close(self.spaces or self._shift(rise) or " " * apart)

    def _shift(self, rise: float) -> str:
        end, start = self.before[-1].name[-1:], self.after[-1].name
        if rise >= _RAISED and is_power(end, start):
            return "^"
        is_base = end.isdigit() and start.isdigit() and len(start) <= 2
        return "_" if rise <= -_LOWERED and is_base else ""


def join(top: Draft) -> list[Seam]:
    """Close the seams that are clear, and return the others."""
    doubtful: list[Seam] = []
    for node in top.walk_parts():
        if len(node.parts) > 1:
            if any(it.is_inline is not False or it.role == "text" for it in node.parts):
                doubtful += _join_parts(node)
        elif node.role == "text" and not node.parts and _OWN_SPACES.search(node.told.strip()):
            node.verbatim = node.verbatim or node.told.strip()
    return doubtful


def _join_parts(box: Draft) -> Iterator[Seam]:
    last, blank = None, ""
    for part in box.parts:
        if part.is_inline and part.told.isspace():
            blank += part.told
            continue
        blank += part.space_before
        if last and (before := _edge(last, -1)) and (after := _edge(part, 0)):
            end, start = before[-1].told, after[-1].told
            trailing, leading = end[len(end.rstrip()) :], start[: -len(start.lstrip())]
            seam = Seam(before, after, trailing + blank + leading)
            # A box may keep the spaces at its own ends, as a line of code does.
            is_spaced = blank or (trailing and last.is_inline) or (leading and part.is_inline)
            if not (blank or last.is_inline or part.is_inline):
                yield from [seam] * (not seam.spaces and _may_be_one_figure(end, start))
            elif False in (last.is_inline, part.is_inline):
                seam.close("\n")
            elif is_spaced or _CLOSES.match(start) or end.endswith(_OPENS):
                seam.close(seam.spaces)
            else:
                yield seam
        last, blank = part, ""


def _may_be_one_figure(end: str, start: str) -> bool:
    is_figure = all(it.isdigit() or _FRAGMENT.match(it) for it in (end[-1], start[0]))
    return is_figure and bool(_FRAGMENT.fullmatch(end) or _FRAGMENT.fullmatch(start))


def _edge(node: Draft, end: int) -> list[Draft] | None:
    """Down to the piece at one end of it, unless something other than words stands there."""
    line = [node]
    while node.is_inline is not False or node.role == "text":
        if not node.parts:
            return line if node.name and node.told.strip() else None
        parts = [it for it in node.parts if not it.told.isspace()] or node.parts
        line.append(node := parts[end])
    return None
