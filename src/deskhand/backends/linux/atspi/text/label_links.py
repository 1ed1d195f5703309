"""Links in a label, which tell only which part of its text they are."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw


def is_one(raw: Raw, toolkit: Toolkit) -> bool:
    is_in_label = raw.parent is not None and raw.parent.role == Role.LABEL
    return raw.role == Role.LINK and is_in_label and toolkit.has_bare_links


async def describe(gateway: Gateway, raws: Sequence[Raw]) -> None:
    for raw in raws:
        assert raw.parent
        start, end, text = await gateway.ask(
            [
                (raw.ref, protocol.LINK_START),
                (raw.ref, protocol.LINK_END),
                (raw.parent.ref, protocol.GET_TEXT, 0, -1),
            ]
        )
        if text and start is not None and end is not None:
            # They count bytes.
            before, raw.name = (it.decode(errors="ignore") for it in _cut(text, start, end))
            # The place of one word is never broken across lines.
            raw.span = len(before), len(before) + len(raw.name.partition(" ")[0])


def _cut(text: str, start: int, end: int) -> tuple[bytes, bytes]:
    return text.encode()[:start], text.encode()[start:end]
