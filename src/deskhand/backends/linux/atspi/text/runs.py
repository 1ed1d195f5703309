"""A text as runs of characters, each of one object, and the offsets that the app counts them by."""

import asyncio
import re
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import EMBEDDED, Ref, Role
from deskhand.backends.linux.atspi.raw import is_object
from deskhand.backends.seam.documents import MOST_CHARACTERS
from deskhand.model import utf16
from deskhand.model.errors import check_size

_DEEPEST = 60
_MOST_PIECES = 5000
_BLOCKS = frozenset(
    {Role.PARAGRAPH, Role.SECTION, Role.HEADING, Role.LIST, Role.LIST_ITEM, Role.TABLE_ROW}
    | {Role.TABLE_CELL, Role.COLUMN_HEADER, Role.ARTICLE, Role.LANDMARK, Role.FORM, Role.ENTRY}
)
# Firefox pads each character beyond U+FFFF, and editors hold a place for the caret, with this.
_PAD = "\ufeff"
_PADDED = re.compile(f"(?<=[\U00010000-\U0010ffff]){_PAD}")
_BREAKS = re.compile(f"([{EMBEDDED}{_PAD}])")


class Run(NamedTuple):
    text: str
    # None for the line break between two objects.
    ref: Ref | None = None
    offset: int = 0
    # Whether the object counts UTF-16 units.
    is_wide: bool = False
    is_link: bool = False

    def own_offset(self, characters: int) -> int:
        return self.offset + (utf16.units(self.text[:characters]) if self.is_wide else characters)

    def characters_to(self, offset: int) -> int:
        size = max(offset - self.offset, 0)
        return utf16.characters(self.text, size) if self.is_wide else min(size, len(self.text))


BREAK = Run("\n")


async def flat(gateway: Gateway, refs: Sequence[Ref]) -> list[Run]:
    """One run for each object."""
    # GTK 4 gives nothing for the range 0 to -1, and Firefox nothing for one that is too long.
    counts = await gateway.ask([(ref, protocol.CHARACTER_COUNT) for ref in refs])
    check_size("the text", sum(count or 0 for count in counts), MOST_CHARACTERS)
    sized = [(ref, count) for ref, count in zip(refs, counts, strict=True) if count]
    texts = await gateway.ask([(ref, protocol.GET_TEXT, 0, count) for ref, count in sized])
    runs = {
        ref: Run(text, ref, 0, len(text) != count == utf16.units(text))
        for (ref, count), text in zip(sized, texts, strict=True)
        if text
    }
    return [runs.get(ref) or Run("", ref) for ref in refs]


async def past_zeros(gateway: Gateway, ref: Ref) -> list[Run]:
    """Of a text whose app ends each answer at the first zero byte in it."""
    (first,) = await flat(gateway, [ref])
    count = await gateway.one(ref, protocol.CHARACTER_COUNT) or 0
    pieces, at = [first.text], utf16.units(first.text) + 1
    while at < count:
        check_size("the text", len(pieces), _MOST_PIECES, "zero bytes")
        pieces.append(await gateway.one(ref, protocol.GET_TEXT, at, count) or "")
        at += utf16.units(pieces[-1]) + 1
    return [Run("\0".join(pieces), ref, 0, True) if any(pieces[1:]) else first]


async def around_holes(gateway: Gateway, ref: Ref) -> list[Run]:
    """Of a text that counts pictures, controls or hidden characters, and does not give them."""
    (whole,) = await flat(gateway, [ref])
    count = await gateway.one(ref, protocol.CHARACTER_COUNT) or 0
    runs: list[Run] = []
    doubted = [(whole, count)]
    while doubted and not whole.is_wide:
        runs += (run for run, size in doubted if len(run.text) >= size)
        split = [(run, size) for run, size in doubted if 0 < len(run.text) < size]
        heads = await gateway.ask(
            [(ref, protocol.GET_TEXT, it.offset, it.offset + size // 2) for it, size in split]
        )
        doubted = []
        for (run, size), head in zip(split, heads, strict=True):
            if head is None or not run.text.startswith(head) or len(runs) > _MOST_PIECES:
                return [whole]
            tail = Run(run.text[len(head) :], ref, run.offset + size // 2)
            doubted += (run._replace(text=head), size // 2), (tail, size - size // 2)
    return _joined(sorted(runs, key=lambda it: it.offset)) or [whole]


def _joined(pieces: list[Run]) -> list[Run]:
    runs: list[Run] = []
    for piece in pieces:
        if runs and runs[-1].own_offset(len(runs[-1].text)) == piece.offset:
            runs[-1] = runs[-1]._replace(text=runs[-1].text + piece.text)
        else:
            runs.append(piece)
    return runs


async def nested(gateway: Gateway, ref: Ref, depth: int = _DEEPEST) -> list[Run]:
    """Of a part of a page, whose paragraphs and links are objects of their own."""
    (whole,) = await flat(gateway, [ref])
    text = _PADDED.sub("", whole.text)
    is_wide = whole.is_wide or text != whole.text
    children = range(text.count(EMBEDDED) if depth else 0)
    inner = iter(await asyncio.gather(*(_child(gateway, ref, it, depth - 1) for it in children)))
    runs: list[Run] = []
    offset, is_after_block, has_text = 0, False, False
    for piece in _BREAKS.split(text):
        parts, is_block = [Run(piece, ref, offset, is_wide)], False
        if piece in (EMBEDDED, _PAD):
            parts, is_block = next(inner, ([], False)) if piece == EMBEDDED else ([], False)
        offset += utf16.units(piece) if is_wide else len(piece)
        if is_block or any(it.text for it in parts):
            runs += [BREAK] * (is_after_block or (is_block and has_text)) + parts
            is_after_block, has_text = is_block, True
    return runs or [Run("", ref)]


async def _child(gateway: Gateway, ref: Ref, index: int, depth: int) -> tuple[list[Run], bool]:
    link = await gateway.one(ref, protocol.GET_LINK, index)
    child: Ref = link and await gateway.one(link, protocol.LINK_OBJECT, 0)
    role = is_object(link) and is_object(child) and await gateway.one(child, protocol.GET_ROLE)
    if not role or role == Role.PASSWORD_TEXT:
        return [], False
    runs = await nested(gateway, child, depth)
    if role == Role.LINK:
        runs = [it._replace(is_link=True) for it in runs]
    if role in _BLOCKS and runs[-1].ref:
        # An empty paragraph holds a line break, only to keep its height.
        runs[-1] = runs[-1]._replace(text=runs[-1].text.removesuffix("\n"))
    return runs, role in _BLOCKS
