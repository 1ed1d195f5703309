"""Pages hide their check boxes, radio buttons and switches, and draw faces of their own."""

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.raw import Raw

# The box, a track and a knob.
MOST_PIECES = 3


def holder(box: Raw) -> Raw | None:
    """The label around it, or a plain element that holds nothing else but shapes."""
    if not box.in_page or not box.states & State.CHECKABLE or not (parent := box.parent):
        return None
    if label := box.ancestor(Role.LABEL):
        return label
    shapes = (it for it in parent.descendants() if it.ref != box.ref)
    is_bare = all(it.role == Role.SECTION and not it.name and not it.text for it in shapes)
    is_small = parent.role == Role.SECTION and (parent.count or 0) <= MOST_PIECES
    return parent if is_small and is_bare else None


async def drawn_as(app: App, raw: Raw) -> Raw:
    """What takes the clicks for an object. Mostly that is the object itself."""
    if not (face := holder(raw)):
        return raw
    if raw.is_unseen:
        return face
    (place,) = await extents.as_told(app.gateway, app.toolkit, [raw.ref])
    return raw if place and place.height > 1 else face
