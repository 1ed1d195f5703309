"""Where elements are on the screen, and what a click there would reach."""

import contextlib
import math

from deskhand.backends.linux.atspi import extents, geometry, hits
from deskhand.backends.linux.atspi.geometry import Whereabouts
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import AppGoneError, while_alive
from deskhand.backends.linux.atspi.link.protocol import Role
from deskhand.backends.linux.atspi.lists import scroll_bars
from deskhand.backends.linux.atspi.pages import backdrops, faces
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.reading.nodes import handle
from deskhand.backends.seam.elements import Bearing, Geometry, Hit, PlaceUnknownError, Scrolled
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Draft, Frame, Node


class AtspiGeometry(Geometry):
    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        if not node.native:
            return None
        app, raw = handle(node)
        if app.toolkit.loses_place(raw):
            hint = "use a plain click, or keys: deskhand press down enter"
            raise PlaceUnknownError("unsupported", "the app does not tell where this item is", hint)
        where, placement = await self._where(frame, node)
        seen = where.in_view()
        return placement.to_screen(seen) if placement and seen else None

    async def box(self, frame: Frame, node: Node) -> Rect | None:
        where, placement = await self._where(frame, node)
        return placement.to_screen(where.own) if placement and where.own else None

    async def bearing(self, frame: Frame, node: Node) -> Bearing | None:
        where, placement = await self._where(frame, node)
        with while_alive():
            found = await geometry.distance(*handle(node), where)
        if not found or not placement:
            return None
        _, view, right, down = found
        return Bearing(placement.to_screen(view), right, down)

    async def pane(self, frame: Frame, node: Node) -> Rect | None:
        where, placement = await self._where(frame, node)
        seen = where._replace(own=where.top_extents).in_view() if where.panes else None
        return placement.to_screen(seen) if placement and seen else None

    async def scrolled(self, node: Node) -> Scrolled | None:
        app, raw = handle(node)
        with while_alive():
            found = await scroll_bars.vertical(app.gateway, raw)
            if found and node.is_paged and app.toolkit.hides_scroll_end:
                return found[1]._replace(slack=math.inf)
            if not found or not app.toolkit.scroll_range_has_page:
                return found[1] if found else None
            pane = raw if raw.role == Role.SCROLL_PANE else raw.ancestor(Role.SCROLL_PANE) or raw
            (page,) = await extents.as_told(app.gateway, app.toolkit, [pane.ref])
        return found[1]._replace(slack=page.height if page else 0)

    async def tops(self, nodes: list[Node]) -> list[float | None]:
        app, first = handle(nodes[0])
        if not (page := first.ancestor(Role.DOCUMENT_WEB)):
            return []
        refs = [page.ref, *(handle(it).raw.ref for it in nodes)]
        with contextlib.suppress(AppGoneError):
            whole, *places = await extents.as_told(app.gateway, app.toolkit, refs)
            if whole and app.toolkit.holds_back_places:
                at, units = whole.center, app.toolkit.coordinates
                await app.gateway.one(page.ref, protocol.AT_POINT, at.x, at.y, units)
            return [it.y if it else None for it in places]
        return []

    async def pieces(self, frame: Frame, node: Node) -> list[Rect]:
        app, raw = handle(node)
        if not raw.in_page or node.role not in ("link", "text"):
            return []
        where, placement = await self._where(frame, node)
        with while_alive():
            (told,) = await extents.as_told(app.gateway, app.toolkit, [raw.ref])
            letters = await hits.letters(app, raw, node.name)
        if not (placement and where.own and told):
            return []
        return [placement.to_screen(extents.mapped(it, told, where.own)) for it in letters]

    def may_be_in_popup(self, node: Node) -> bool:
        app, raw = handle(node)
        return raw.floating or (app.toolkit.hides_popups and not raw.in_page)

    async def hit(self, frame: Frame, node: Node, point: Point) -> Hit:
        app, raw = handle(node)
        where, placement = await self._where(frame, node)
        if not placement or not where.own or raw.floating:
            return Hit.TARGET
        at = placement.from_screen(point)
        with while_alive():
            if not raw.in_page:
                return await hits.in_window(app, raw, at)
            raw = await faces.drawn_as(app, raw)
            if not (told := (await extents.as_told(app.gateway, app.toolkit, [raw.ref]))[0]):
                return Hit.TARGET
            in_page = extents.mapped(Rect(at.x, at.y, 1, 1), where.own, told)
            scale = placement.scale if app.toolkit.hit_tests_in_pixels else 1
            return await hits.in_page(
                app, raw, Point(round(in_page.x * scale), round(in_page.y * scale))
            )

    async def backdrop(self, node: Node) -> str | None:
        app, raw = handle(node)
        with while_alive():
            return await backdrops.over(app, raw)

    async def is_switched_off(self, frame: Frame, link: Node) -> bool:
        app, raw = handle(link)
        if not raw.in_page or not raw.parent:
            return False
        with while_alive():
            calls = [(it.ref, protocol.GET_ATTRIBUTES) for it in (raw, raw.parent)]
            classes = [(it or {}).get("class", "") for it in await app.gateway.ask(calls)]
        # The word is only a reason to take the time for a hit test.
        if all("disabled" not in it for it in classes):
            return False
        place = next(iter(await self.pieces(frame, link)), None) or await self.locate(frame, link)
        return bool(place and await self.hit(frame, link, place.center) is Hit.AROUND)

    async def _where(
        self, frame: Frame, node: Node | Draft
    ) -> tuple[Whereabouts, Placement | None]:
        with while_alive():
            where = await Whereabouts.of(*handle(node))
        placement = Placement.around(where.top, where.top_extents, frame)
        app, raw = handle(node)
        if placement and (menu := raw.floating and raw.ancestor(Role.POPUP_MENU)):
            # An app that has lost track of its window's place still knows where it put a menu.
            with while_alive():
                (told,) = await extents.as_told(app.gateway, app.toolkit, [menu.ref])
            if told in frame.popups and placement.to_screen(told) not in frame.popups:
                return where, Placement(0, 0, 1, 0)
        return where, placement
