"""Reads text, and keeps the content of a masked field from going any further."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import EMBEDDED, Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.text import cell_terminal, runs
from deskhand.backends.seam.reading import IN_PASSING
from deskhand.model import utf16

_LINE = 3
_DOTS = frozenset("●•∙⦁")


async def read_prose(gateway: Gateway, _: Toolkit, raws: Sequence[Raw]) -> None:
    answers = await gateway.ask([(raw.ref, protocol.GET_TEXT, 0, -1) for raw in raws])
    for raw, text in zip(raws, answers, strict=True):
        raw.text = text


async def read_fields(
    gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw], most: int | None = IN_PASSING
) -> None:
    # GTK 4 gives nothing for the range 0 to -1, and Firefox nothing for one that is too long.
    counts = await gateway.ask([(raw.ref, protocol.CHARACTER_COUNT) for raw in raws])
    filled = []
    for raw, count in zip(raws, counts, strict=True):
        if raw.role == Role.PASSWORD_TEXT:
            raw.masked, raw.length = True, count
            continue
        if raw.role == Role.TERMINAL and toolkit.counts_terminal_cells:
            raw.text = await cell_terminal.read(gateway, raw, whole=False) if count else ""
            continue
        raw.text = None if count is None else ""
        raw.length = count if count and most and count > most else None
        if count:
            size = min(count, most or count)
            # What is new in a terminal is at its end.
            filled.append((raw, (count - size, count) if raw.role == Role.TERMINAL else (0, size)))
    answers = await gateway.ask([(raw.ref, protocol.GET_TEXT, a, b) for raw, (a, b) in filled])
    for (raw, (_, end)), text in zip(filled, answers, strict=True):
        text = text or ""
        if toolkit.stops_at_zero(raw) and utf16.units(text) < end - 1:
            raw.length = raw.length or end
        if toolkit.leaves_holes and raw.role == Role.TEXT and len(text) < end:
            raw.gap = "embedded"
        if EMBEDDED in text and raw.in_page:
            text = "".join(run.text for run in await runs.nested(gateway, raw.ref))
        # Firefox pads each character beyond U+FFFF.
        raw.text = text.replace("\ufeff", "") if toolkit.inline_text else text
    if toolkit.leaks_masked_text:
        await _hide_masked(gateway, [raw for raw, _ in filled if not raw.states & State.MULTI_LINE])


async def _hide_masked(gateway: Gateway, raws: Sequence[Raw]) -> None:
    """A field is masked if what it draws is one character over and over, and its text is not."""
    answers = await gateway.ask([(raw.ref, protocol.GET_STRING, 0, _LINE) for raw in raws])
    for raw, answer in zip(raws, answers, strict=True):
        drawn = answer[0] if answer else ""
        is_hidden = len(set(drawn)) <= 1 and not drawn.startswith(raw.text or "")
        # Later versions give the dots in place of the text.
        if is_hidden or (raw.text and set(raw.text) <= _DOTS):
            raw.masked, raw.text, raw.length = True, None, raw.length or len(raw.text or "")
