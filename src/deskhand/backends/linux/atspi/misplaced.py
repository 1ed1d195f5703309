"""The true places of items that their toolkits put elsewhere in a menu, a table or a gallery."""

from collections.abc import Awaitable, Callable, Sequence

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw, is_object
from deskhand.model.geometry import Rect

Places = list[Rect | None]


class Corrector:
    def __init__(
        self,
        gateway: Gateway,
        toolkit: Toolkit,
        as_told: Callable[[Sequence[Ref]], Awaitable[Places]],
    ) -> None:
        self._gateway, self._toolkit, self._as_told = gateway, toolkit, as_told
        # How far down all the items of a table or a gallery must be moved.
        self._drops: dict[Raw, int] = {}

    async def of(self, raws: Sequence[Raw], places: Places) -> Places:
        return [
            await self._one(raw, raw.parent, place) if place and raw.parent else place
            for raw, place in zip(raws, places, strict=True)
        ]

    async def _one(self, raw: Raw, holder: Raw, told: Rect) -> Rect | None:
        toolkit = self._toolkit
        if holder.role == Role.POPUP_MENU and toolkit.misplaces_menus:
            return await self._from_heading(raw, holder, told)
        if toolkit.borrows_place(raw):
            return await self._stacked(raw, holder, told)
        if not (is_cell := toolkit.omits_header(raw)) and not toolkit.is_gallery(holder):
            return told
        if holder not in self._drops:
            drop = self._header_height(holder) if is_cell else self._slip_in(raw, holder, told)
            self._drops[holder] = await drop
        return told.moved(0, self._drops[holder])

    async def _from_heading(self, item: Raw, popup: Raw, told: Rect) -> Rect | None:
        heading = await self._gateway.one(item.ref, protocol.PARENT) or popup.ref
        wrong, true = await self._as_told([heading, popup.ref])
        return wrong and true and told.moved(true.x - wrong.x, true.y - wrong.y)

    async def _stacked(self, item: Raw, popup: Raw, told: Rect) -> Rect | None:
        """It stands below the items before it, in a menu with equal margins."""
        refs = await self._gateway.one(popup.ref, protocol.GET_CHILDREN) or []
        if item.ref not in refs or not all(map(is_object, refs)):
            return None
        outer, *places = await self._as_told([popup.ref, *refs])
        heights = [it.height if it else 0 for it in places]
        if not outer or not 0 <= (room := outer.height - sum(heights)) < told.height:
            return None
        top = outer.y + room // 2 + sum(heights[: refs.index(item.ref)])
        return Rect(outer.x, top, outer.width, told.height)

    async def _header_height(self, table: Raw) -> int:
        """Only its label is told of, which stands in its middle."""
        label = await self._gateway.one(table.ref, protocol.COLUMN_HEADER, 0)
        if not is_object(label):
            return 0
        inner, outer = await self._as_told([label, table.ref])
        return 2 * (inner.center.y - outer.y) if inner and outer else 0

    async def _slip_in(self, item: Raw, gallery: Raw, told: Rect) -> int:
        """A view of thumbnails adds its left edge to how far down they are, and not its top."""
        (outer,) = await self._as_told([gallery.ref])
        own = await self._gateway.one(item.ref, protocol.GET_EXTENTS, protocol.PARENT_COORDINATES)
        inside = self._toolkit.place(own)
        return outer.y - outer.x if outer and inside and told.y == outer.x + inside.y else 0
