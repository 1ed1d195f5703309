"""The calls that act."""

import asyncio
from collections.abc import Sequence
from typing import Any

from dbus_fast import Variant

from deskhand.backends.linux.atspi import extents, geometry
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.geometry import Whereabouts
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import while_alive
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.link.wire import Method
from deskhand.backends.linux.atspi.lists import calc, grids, scroll_bars
from deskhand.backends.linux.atspi.pages import faces
from deskhand.backends.linux.atspi.parts import own_actions
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading import details
from deskhand.backends.linux.atspi.reading.nodes import handle
from deskhand.backends.seam.elements import Actor
from deskhand.model.native import Node

_TOP, _BOTTOM, _ANYWHERE = 2, 3, 6
_MOST_ACTIONS = 6


class AtspiActor(Actor):
    async def press(self, node: Node) -> bool:
        app, raw = handle(node)
        if raw.floating and not app.toolkit.presses_open_menus:
            return False
        await _wait_out_guard(app, raw)
        with while_alive():
            face = await faces.drawn_as(app, raw)
        # A script that takes the face's clicks may lose track of a box that is pressed itself.
        if face is not raw and face.role == Role.SECTION and await _do(app, face.ref, ("click",)):
            return True
        return await _do(app, raw.ref, app.toolkit.presses_of(raw, node.role))

    async def perform(self, node: Node, action: str) -> bool:
        app, raw = handle(node)
        if not _may_act(app) or not (found := (await own_actions.of(node)).get(action)):
            return False
        await _wait_out_guard(app, raw)
        return await _deliver(app, found[0], protocol.DO_ACTION, found[1])

    async def set_text(self, node: Node, text: str) -> bool:
        app, raw = handle(node)
        if raw.position and raw.parent and grids.is_sheet(raw.parent):
            with while_alive():
                # The formula bar would put the lines in another order.
                return "\n" not in text and await calc.set_cell(app.gateway, raw, text)
        takes_text = app.toolkit.takes_text(raw) and raw.states & State.EDITABLE
        return bool(takes_text) and await _deliver(app, raw.ref, protocol.SET_TEXT, text)

    async def insert_text(self, node: Node, text: str) -> bool:
        app, raw = handle(node)
        if not app.toolkit.takes_text(raw):
            return False
        place = protocol.CARET if "focused" in node.states else protocol.CHARACTER_COUNT
        with while_alive():
            offset = await app.gateway.one(raw.ref, place)
        length = app.toolkit.text_length(text)
        return offset is not None and await _deliver(
            app, raw.ref, protocol.INSERT_TEXT, offset, text, length
        )

    async def set_number(self, node: Node, number: float) -> bool:
        app, raw = handle(node)
        if not app.toolkit.sets_numbers or details.is_date_part(raw, app.toolkit):
            return False
        return await _deliver(app, raw.ref, protocol.SET_VALUE, Variant("d", number))

    async def set_expanded(self, node: Node, expanded: bool) -> bool:
        app, raw = handle(node)
        # The arrow of a tree's row may be on one of the pieces that the row is drawn in.
        for part in (raw, *raw.children):
            if part.states & State.EXPANDABLE and await _do(app, part.ref, app.toolkit.expands):
                return True
        return False

    async def select(self, node: Node) -> bool:
        app, raw = handle(node)
        combo = raw.ancestor(Role.COMBO_BOX)
        if not app.toolkit.selects or not raw.parent:
            return combo is not None and await _do(app, raw.ref, app.toolkit.picks)
        if combo:
            return await _deliver(app, combo.ref, protocol.SELECT_CHILD, raw.index)
        if app.toolkit.is_gallery(raw.parent):
            return False
        holder = raw.parent.ref
        if raw.position and not app.toolkit.selects_rows:
            return await _deliver(app, raw.ref, protocol.GRAB_FOCUS)
        if raw.position:
            return await _deliver(app, holder, protocol.ADD_ROW_SELECTION, raw.position[0])
        if not await _deliver(app, holder, protocol.SELECT_CHILD, raw.index):
            return False
        with while_alive():
            if (await app.gateway.one(holder, protocol.SELECTED_COUNT) or 0) > 1:
                await _deliver(app, holder, protocol.CLEAR_SELECTION)
                await _deliver(app, holder, protocol.SELECT_CHILD, raw.index)
        return True

    async def select_too(self, node: Node) -> bool:
        app, raw = handle(node)
        if not app.toolkit.selects or not raw.parent or raw.position:
            return False
        return await _deliver(app, raw.parent.ref, protocol.SELECT_CHILD, raw.index)

    async def scroll_to_position(self, node: Node, position: float) -> bool:
        app, raw = handle(node)
        with while_alive():
            found = app.toolkit.sets_numbers and await scroll_bars.vertical(app.gateway, raw)
        if not found:
            return False
        bar, scrolled = found
        value = min(max(position, scrolled.least), scrolled.most)
        return await _deliver(app, bar, protocol.SET_VALUE, Variant("d", value))

    async def scroll_to_edge(self, row: Node, top: bool) -> bool:
        app, raw = handle(row)
        if app.toolkit.scrolls_to:
            return await _deliver(app, raw.ref, protocol.SCROLL_TO, _TOP if top else _BOTTOM)
        with while_alive():
            where = await Whereabouts.of(app, raw)
            if not where.own or not where.panes:
                return await self.reveal(row)
            pane, view = where.panes[0]
            down = where.own.y - view.y if top else where.own.bottom - view.bottom
            return await _move_scroll_bars(app, pane, 0, down)

    async def select_all(self, node: Node) -> bool:
        app, raw = handle(node)
        return app.toolkit.selects and await _deliver(app, raw.ref, protocol.SELECT_ALL)

    async def focus(self, node: Node) -> bool:
        app, raw = handle(node)
        if node.shares_text:
            with while_alive():
                end = await app.gateway.one(raw.ref, protocol.CHARACTER_COUNT)
            return await _deliver(app, raw.ref, protocol.SET_CARET, end or 0)
        if raw.role == Role.SPIN_BUTTON:
            raw = next((it for it in raw.descendants() if it.role == Role.TEXT), raw)
        return app.toolkit.takes_focus(raw) and await _deliver(app, raw.ref, protocol.GRAB_FOCUS)

    async def reveal(self, node: Node) -> bool:
        app, raw = handle(node)
        if app.toolkit.scrolls_to:
            return await _deliver(app, raw.ref, protocol.SCROLL_TO, _ANYWHERE)
        with while_alive():
            if raw.position and raw.parent and grids.is_sheet(raw.parent):
                return await _deliver(app, raw.ref, protocol.GRAB_FOCUS)
            found = await geometry.distance(app, raw, await Whereabouts.of(app, raw))
            return found is not None and await _move_scroll_bars(app, found[0], *found[2:])


async def _wait_out_guard(app: App, raw: Raw) -> None:
    if app.toolkit.dialog_guard and not raw.in_page and raw.ancestor(Role.DIALOG, Role.ALERT):
        await asyncio.sleep(app.toolkit.dialog_guard)


def _may_act(app: App) -> bool:
    return app.gateway.is_direct or not app.toolkit.acts_within_call


async def _deliver(app: App, ref: Ref, method: Method, *args: Any) -> bool:
    with while_alive():
        return await app.gateway.deliver(ref, method, *args)


async def _do(app: App, ref: Ref, wanted: Sequence[str]) -> bool:
    if not wanted or not _may_act(app):
        return False
    with while_alive():
        count = min(await app.gateway.one(ref, protocol.ACTION_COUNT) or 0, _MOST_ACTIONS)
        answers = await app.gateway.ask([(ref, protocol.ACTION_NAME, i) for i in range(count)])
    names = [(name or "").lower() for name in answers]
    index = next((names.index(name) for name in wanted if name in names), None)
    return index is not None and await _deliver(app, ref, protocol.DO_ACTION, index)


async def _move_scroll_bars(app: App, pane: Raw, right: int, down: int) -> bool:
    """Scroll by setting the value of a pane's scroll bar, which counts pixels."""
    if not app.toolkit.sets_numbers:
        return False
    scroller = pane if pane.role == Role.SCROLL_PANE else pane.ancestor(Role.SCROLL_PANE)
    bars = [raw for raw in scroller.children if raw.role == Role.SCROLL_BAR] if scroller else []
    for bar in bars:
        (place,) = await extents.as_told(app.gateway, app.toolkit, [bar.ref])
        if not place or not (shift := down if place.height > place.width else right):
            continue
        # In GTK 4 the value is on the bar's only child.
        for ref in (bar.ref, *(await app.gateway.one(bar.ref, protocol.GET_CHILDREN) or ())):
            value = await app.gateway.one(ref, protocol.VALUE)
            if value is not None:
                return await _deliver(app, ref, protocol.SET_VALUE, Variant("d", value + shift))
    return False
