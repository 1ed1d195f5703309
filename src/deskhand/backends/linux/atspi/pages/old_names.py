"""Chromium does not name a control anew when a page rewrites the label that is around it."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw

_MOST_TOUCHED = 60


async def renew(gateway: Gateway, toolkit: Toolkit, raws: Sequence[Raw]) -> None:
    named = [it for it in raws if it.in_page and it.name and it.states & State.FOCUSABLE]
    labels = {it: it.ancestor(Role.LABEL) for it in named}
    words = {it: said for it, label in labels.items() if label and (said := _words(label, it))}
    if doubted := [it for it in words if _packed(words[it]) != _packed(it.name)]:
        facts = (protocol.GET_ATTRIBUTES, protocol.GET_RELATIONS)
        answers = await gateway.ask([(it.ref, fact) for it in doubted for fact in facts])
        for raw, told, relations in zip(doubted, answers[::2], answers[1::2], strict=True):
            label, sources = labels[raw], dict(relations or ()).get(protocol.LABELLED_BY, ())
            is_its_label = label is not None and list(sources) == [label.ref]
            if is_its_label and (told or {}).get("name-from") == "related-element":
                raw.name = words[raw]
    bare = [it for it in named if it.states & State.CHECKABLE and not labels[it] and not it.away]
    if len(bare) > 1:
        await _touch(gateway, toolkit, bare[:_MOST_TOUCHED])


def _words(label: Raw, control: Raw) -> str:
    """None if some of the label is unread, or other controls have a part in the name."""
    inside = [it for it in (label, *label.descendants()) if it is not control]
    if any(it.omitted or it.states & State.FOCUSABLE for it in inside) or control.children:
        return ""
    return "".join(it.name for it in inside[1:] if not it.children)


def _packed(text: str) -> str:
    return "".join(text.split())


async def _touch(gateway: Gateway, toolkit: Toolkit, boxes: list[Raw]) -> None:
    """A label that is only words and a box is in no tree, so nothing shows that it has changed.

    A hit test makes the page tell of the box again, in time for the next reading.
    """
    places = await extents.as_told(gateway, toolkit, [it.ref for it in boxes])
    await gateway.ask(
        [
            (page.ref, protocol.AT_POINT, place.center.x, place.center.y, toolkit.coordinates)
            for raw, place in zip(boxes, places, strict=True)
            if place and (page := raw.ancestor(Role.DOCUMENT_WEB))
        ]
    )
