"""Reading a window, or one element of it again."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace

from deskhand.backends.linux.atspi.bus import App, Bus
from deskhand.backends.linux.atspi.link.gateway import AppGoneError
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.lists import grids
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.quirks.base import Visibility
from deskhand.backends.linux.atspi.quirks.gtk3 import Gtk3
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading import (
    details,
    drop_downs,
    nameless,
    owners,
    page_text,
    redrawn,
    strays,
    toplevels,
)
from deskhand.backends.linux.atspi.reading.cell_pixels import CellPixels
from deskhand.backends.linux.atspi.reading.nodes import Maker, handle
from deskhand.backends.linux.atspi.reading.walk import Walk
from deskhand.backends.linux.atspi.rows import fold_cell
from deskhand.backends.seam.reading import Pace, Reader, Scope, WindowReader
from deskhand.backends.seam.screen import Screen
from deskhand.backends.seam.waiting import Wake
from deskhand.model.native import Draft, Frame, Node

Frames = Callable[[], Awaitable[list[Frame]]]


class AtspiReader(WindowReader, Reader):
    # Whether `Frame.popups` is the window system's own word.
    is_told_of_popups = True

    def __init__(
        self,
        find_bus: Callable[[], Awaitable[str | None]],
        frames: Frames,
        screen: Screen | None = None,
    ) -> None:
        """`screen` is for where pixels can be had at once, and without asking anyone."""
        self._find_bus, self._frames, self._screen = find_bus, frames, screen
        self._bus: Bus | None = None

    async def connect(self) -> Bus | None:
        """The bus may start after us, or start again."""
        if not self._bus or self._bus.wire.closed.is_set():
            self._bus = None
            with contextlib.suppress(OSError, AppGoneError):
                if address := await self._find_bus():
                    bus = await Bus.open(address)
                    self._bus = self._bus or bus
        return self._bus

    async def is_available(self) -> bool:
        return await self.connect() is not None

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        if not (bus := await self.connect()):
            return None
        tried: set[str] = set()
        for fresh in (False, True):
            if fresh:
                await bus.refresh()
            for name in await owners.names_for(bus, frame, self._frames):
                if name not in tried:
                    tried.add(name)
                    with contextlib.suppress(AppGoneError):
                        if root := await self._read(await bus.app(name, frame.app), frame, scope):
                            return root
        return None

    async def reread(self, node: Node, scope: Scope) -> Draft | None:
        app, old = handle(node)
        walk = Walk(app, scope.reach)
        with contextlib.suppress(AppGoneError):
            if old.position and old.parent:
                row, column = old.position
                raws = await grids.at(app.gateway, old.parent, [row], [column])
            else:
                top = app.toolkit.context_of(old)
                raws = [Raw(top.ref, top.parent, top.index)]
            await walk.describe(raws)
            for raw in raws:
                if raw.states & State.DEFUNCT:
                    continue
                if raw.position or app.toolkit.visibility(raw) is not Visibility.HIDDEN:
                    raw.away, raw.floating, raw.controls = False, old.floating, old.controls
                    fresh = await finish(app, walk, raw, scope)
                    fresh = fold_cell(fresh) if raw.position else fresh
                    return next((it for it in fresh.walk_parts() if it.key == node.key), None)
        return None

    def pace(self, node: Node) -> Pace:
        if not node.native:
            return Pace(0.05, 0.3)
        app, raw = handle(node)
        return app.toolkit.pace_of(raw, node.role)

    @contextlib.contextmanager
    def follow(self, frame: Frame, wake: Wake) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if bus := self._bus:
                for name in bus.names_of(frame.pid):
                    stack.enter_context(bus.watch(name, wake))
            yield

    async def _read(self, app: App, frame: Frame, scope: Scope) -> Draft | None:
        walk = Walk(app, scope.reach, frame.popups if self.is_told_of_popups else None)
        walk.reads_pages, walk.reads_sheets = scope.pages, scope.sheets
        walk.passed_over = scope.passed_over
        calls_before = app.gateway.calls
        await walk.load_cache()
        root = Raw(app.gateway.root)
        tops = [
            top
            for top in await walk.children_of([root])
            if top.states & (State.SHOWING | State.VISIBLE) and not top.states & State.DEFUNCT
        ]
        listed = len(tops)
        if app.toolkit.omits_gtk_dialogs and frame.is_dialog and self._bus:
            tops += await strays.windows(app, walk, self._bus.windows_of(app.gateway.name), tops)
        for each in tops:
            each.parent = None
        top = next((top for top in tops if top.ref == app.tops.get(frame.key)), None)
        popups: list[Raw] = []
        if not top or frame.popups or scope.bounds:
            await details.measure(app.gateway, app.toolkit, tops)
        if not top or frame.popups:
            frames = [other for other in await self._frames() if other.pid == frame.pid]
            app.tops = {it.key: app.tops[it.key] for it in frames if it.key in app.tops}
            paired = toplevels.pair(frames, tops)
            top = top or paired.get(frame.id)
            if not top:
                return None
            if toplevels.is_sure(frame, frames, top):
                app.tops[frame.key] = top.ref
            if frame.popups:
                popups = [it for it in tops if _is_popup(it) and it not in (top, *paired.values())]
                walk.scale = fit.scale if (fit := Placement.around(top, top.extents, frame)) else 1
        may_have_popups = frame.popups if self.is_told_of_popups else "focused" in frame.states
        if may_have_popups and app.toolkit.orphans_popups:
            lately = [Raw(ref) for ref in dict.fromkeys(app.shown)]
            await walk.describe(lately)
            popups += (it for it in lately if it.role == Role.POPUP_MENU and _is_popup(it))
        if app.toolkit.varies_by_window or (app.toolkit.borrows_gtk_dialogs and frame.is_dialog):
            children = await walk.children_of([top])
            walk.toolkit = app.toolkit.for_window(children)
            # No browser gives this role to anything of its own.
            if any(child.role == Role.FILLER for child in children):
                app = replace(app, toolkit=Gtk3((3,)))
                walk.toolkit = app.toolkit
        if frame.is_dialog and self._bus:
            # GTK 4 has a connection of its own, beside that of the app which uses it.
            kin = filter(None, map(self._bus.met, self._bus.names_of(frame.pid)))
            app.checks_paths = not any(it.toolkit.bypasses_chooser for it in kin)
        await _read_below(app, walk, top, scope, popups, "focused" in frame.states)
        if self._screen and walk.toolkit.keeps_old_cells:
            await redrawn.check(app, CellPixels(app, self._screen, frame, walk.kept))
            redrawn.take_back(app, walk.kept)
        node = await _draft(app, walk, top, scope, frame if scope.bounds else None)
        if frame.popups and self.is_told_of_popups and not walk.toolkit.hides_popups:
            node.gap = node.gap if any(it.floating for it in walk.kept) else "popup"
        walk.note_cost()
        node.calls = app.gateway.calls - calls_before
        # A browser's bubble is listed as a window, and also inside the one that it is drawn in.
        apart = (it for it in tops[:listed] if it is top or walk.is_new(it))
        node.siblings = toplevels.count(app.toolkit, apart)
        return node


async def finish(app: App, walk: Walk, top: Raw, scope: Scope) -> Draft:
    """Read all that is below an object that has been described."""
    await _read_below(app, walk, top, scope)
    redrawn.take_back(app, walk.kept)
    return await _draft(app, walk, top, scope)


async def _draft(app: App, walk: Walk, top: Raw, scope: Scope, frame: Frame | None = None) -> Draft:
    node = Maker(app, walk.toolkit, frame).node(top)
    if any(it.in_page for it in walk.kept):
        await page_text.join(app, walk.toolkit, node, scope.styles)
    return node


async def _read_below(
    app: App,
    walk: Walk,
    top: Raw,
    scope: Scope,
    popups: Sequence[Raw] = (),
    is_active: bool = False,
) -> None:
    await walk.descend([top])
    if walk.toolkit.tells_only_active_part and not top.parent:
        await strays.add_content(app, walk, top)
    for popup in popups:
        # What is also in the window's own tree has been seen, and is not read twice.
        popup.floating, popup.parent = True, top
        if walk.is_new(popup):
            await walk.descend([popup])
            top.children.append(popup)
    if is_active:
        await strays.add_editor(app, walk)
    await details.complete(app.gateway, walk.toolkit, walk.kept, scope)
    if walk.toolkit.hides_choice:
        await drop_downs.mark_unchosen(app, walk.kept)
    await nameless.infer(app, walk.toolkit, walk.kept)


def _is_popup(top: Raw) -> bool:
    return top.role != Role.TOOL_TIP and bool(top.states & State.SHOWING)
