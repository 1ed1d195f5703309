"""LibreOffice's own grids of choices, such as of colours, layouts and transitions.

Once one is scrolled, it lists as many items as show, but from its first on, and has no hit
test. Those that do not show have no size.
"""

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.lists import scroll_bars
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw


async def shown(gateway: Gateway, toolkit: Toolkit, gallery: Raw) -> list[Raw]:
    refs = await gateway.one(gallery.ref, protocol.GET_CHILDREN) or []
    places = await extents.as_told(gateway, toolkit, refs)
    may_scroll = gallery.parent and gallery.parent.role == Role.VIEWPORT
    bar = await scroll_bars.vertical(gateway, gallery) if may_scroll else None
    if not all(places) or (bar and bar[1].most > bar[1].least):
        gallery.gap = "lost"
    return [Raw(ref, gallery, at) for at, ref in enumerate(refs) if places[at]]
