"""Names the fields of a form in a document viewer after the words that are printed beside them."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import Ref, Role
from deskhand.backends.linux.atspi.raw import Raw, rect_of
from deskhand.model.geometry import Rect

# Without the lines and dots that are printed to be written on.
_WORD = re.compile(r"(?:(?!\.\.)[^\s_…\ufffc])+")
_MOST_WORDS, _LONGEST_LABEL = 3000, 8
_TICKED = (Role.CHECK_BOX, Role.RADIO_BUTTON)


class _Word(NamedTuple):
    text: str
    place: Rect


async def infer(app: App, fields: Sequence[Raw]) -> None:
    for page, its_fields in groupby(fields, lambda it: it.parent):
        if not page or not page.text:
            continue
        own = list(its_fields)
        # Measuring takes two calls a word, and what is printed on a page does not move.
        text, labels = app.page_labels.get(page.ref, ("", {}))
        if text != page.text or any(it.ref not in labels for it in own):
            labels = await _labels(app, page)
            app.page_labels[page.ref] = page.text, labels
        for field in own:
            if label := labels.get(field.ref):
                field.inferred = "beside", label


async def _labels(app: App, page: Raw) -> dict[Ref, str]:
    found = list(_WORD.finditer(page.text or ""))[:_MOST_WORDS]
    ends = await app.gateway.ask(
        [
            (page.ref, protocol.CHARACTER_EXTENTS, offset, app.toolkit.coordinates)
            for word in found
            for offset in (word.start(), word.end() - 1)
        ]
    )
    words = []
    for word, told_first, told_last in zip(found, ends[::2], ends[1::2], strict=True):
        if (first := rect_of(told_first)) and (last := rect_of(told_last)) and word[0] != ".":
            width = max(last.right - first.x, 1)
            words.append(_Word(word[0], Rect(first.x, first.y, width, first.height)))
    refs = await app.gateway.one(page.ref, protocol.GET_CHILDREN) or []
    told = await extents.as_told(app.gateway, app.toolkit, refs)
    kinds = await app.gateway.ask([(ref, protocol.GET_ROLE) for ref in refs])
    boxes = [at for at, kind in zip(told, kinds, strict=True) if at and kind != Role.LINK]
    return {
        ref: _label(place, kind in _TICKED, words, boxes)
        for ref, place, kind in zip(refs, told, kinds, strict=True)
        if place and words
    }


def _label(field: Rect, is_ticked: bool, words: list[_Word], fields: list[Rect]) -> str:
    """The words to its left, or for a box that is ticked, those on its nearer side."""
    row = sorted((it for it in words if _is_level(it.place, field)), key=lambda it: it.place.x)
    others = [it for it in fields if _is_level(it, field) or _is_level(field, it)]
    start = max((it.right for it in others if it.x < field.x), default=-(1 << 30))
    end = min((it.x for it in others if it.x > field.x), default=1 << 30)
    left = _phrase([it for it in row if start <= it.place.center.x < field.x][::-1])[::-1]
    right = _phrase([it for it in row if field.right < it.place.center.x <= end])
    if (
        is_ticked
        and right
        and (not left or _gap(field, right[0].place) < _gap(left[-1].place, field))
    ):
        left = right
    return " ".join(it.text for it in left)


def _is_level(place: Rect, field: Rect) -> bool:
    """With the field's first line, if it has several."""
    return field.y <= place.center.y <= min(field.bottom, field.y + 2 * place.height)


def _phrase(words: list[_Word]) -> list[_Word]:
    """Up to the first gap that is wider than a space."""
    taken = words[:1]
    for word in words[1:_LONGEST_LABEL]:
        if _gap(taken[-1].place, word.place) > word.place.height:
            break
        taken.append(word)
    return taken


def _gap(one: Rect, other: Rect) -> int:
    return max(other.x - one.right, one.x - other.right)
