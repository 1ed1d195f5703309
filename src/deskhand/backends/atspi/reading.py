"""Reading windows and elements over AT-SPI. `actions` adds the calls that act."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from itertools import product

from deskhand.backends.atspi import details, grids, hiding, protocol, texts, toplevels
from deskhand.backends.atspi.bus import App, Bus
from deskhand.backends.atspi.gateway import AppGoneError
from deskhand.backends.atspi.nodes import Handle, Maker
from deskhand.backends.atspi.protocol import Role, State
from deskhand.backends.atspi.quirks.base import Sight
from deskhand.backends.atspi.raw import Raw
from deskhand.backends.atspi.reader import Reader
from deskhand.backends.atspi.rows import fold_cell
from deskhand.backends.base import Grid, Pace, Reach, Scope, Wake
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame, Node

Frames = Callable[[], Awaitable[list[Frame]]]

_LISTS = (Role.MENU, Role.POPUP_MENU, Role.LIST, Role.LIST_BOX)


@contextlib.contextmanager
def while_alive() -> Iterator[None]:
    try:
        yield
    except AppGoneError:
        raise DeskhandError("window_gone", "the app has ended", "deskhand windows") from None


class Reading:
    # Whether `Frame.popups` is the window system's own word.
    is_told_of_popups = True

    def __init__(self, find_bus: Callable[[], Awaitable[str | None]], frames: Frames) -> None:
        self._find_bus, self._frames = find_bus, frames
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

    async def read(self, frame: Frame, scope: Scope) -> Node | None:
        if not (bus := await self.connect()):
            return None
        tried: set[str] = set()
        for fresh in (False, True):
            if fresh:
                await bus.refresh()
            for name in bus.names_of(frame.pid):
                if name not in tried:
                    tried.add(name)
                    with contextlib.suppress(AppGoneError):
                        if root := await self._read(await bus.app(name, frame.app), frame, scope):
                            return root
        return None

    async def reread(self, node: Node, scope: Scope) -> Node | None:
        app, old = handle(node)
        reader = Reader(app, scope.reach)
        with contextlib.suppress(AppGoneError):
            if old.position and old.parent:
                row, column = old.position
                raws = await grids.at(app.gateway, old.parent, [row], range(column, column + 1))
            else:
                raws = [Raw(old.ref, old.parent, old.index)]
            await reader.describe(raws)
            for raw in raws:
                if raw.states & State.DEFUNCT:
                    continue
                if raw.position or app.toolkit.sight(raw) is not Sight.HIDDEN:
                    raw.away, raw.floating, raw.controls = False, old.floating, old.controls
                    fresh = await self._finish(app, reader, raw, scope, None)
                    return next((it for it in fresh.walk_parts() if it.key == node.key), None)
        return None

    async def editor(self, cell: Node) -> Node | None:
        """A cell's editor is nobody's child, and is known only from its taking the focus."""
        app, old = handle(cell)
        if not app.focus or app.focus == old.ref:
            return None
        raw, reader = Raw(app.focus, old), Reader(app, Reach.SCREEN)
        with while_alive():
            await reader.describe([raw])
            node = await self._finish(app, reader, raw, Scope(), None)
        return node if node.role in roles.FIELDS and "focused" in node.states else None

    async def text(self, node: Node) -> str | None:
        app, old = handle(node)
        raw = Raw(old.ref, old.parent)
        raw.states = old.states
        if not old.masked:
            with while_alive():
                await texts.read_fields(app.gateway, app.toolkit, [raw], None)
        return raw.text

    async def limits(self, node: Node) -> tuple[float, float] | None:
        app, raw = handle(node)
        with while_alive():
            least, most = await app.gateway.ask(
                [(raw.ref, protocol.MINIMUM), (raw.ref, protocol.MAXIMUM)]
            )
        return (least, most) if least is not None and most is not None and least < most else None

    async def options(self, node: Node) -> list[Node]:
        app, raw = handle(node)
        if node.role != "combobox" and not app.toolkit.presses_closed_menus:
            return []
        reader = Reader(app, Reach.EVERYTHING)
        with while_alive():
            children = await reader.children_of([_unread(raw)])
            # A drop-down, and a menu in Qt, holds one list, and that holds the options.
            lists = [child for child in children if child.role in _LISTS]
            if lists and raw.role != Role.MENU:
                children = await reader.children_of(lists[:1])
            elif node.role == "combobox":
                return []
            await reader.count([child for child in children if child.count is None])
        maker = Maker(app, app.toolkit)
        nodes = (maker.node(child) for child in children if app.toolkit.offers(child))
        return [option for option in nodes if option.name and option.role != "separator"]

    async def grid(self, table: Node) -> Grid | None:
        _, raw = handle(table)
        return Grid(raw.grid[0], len(raw.columns), grids.is_sheet(raw)) if raw.grid else None

    async def cells(self, table: Node, rows: range, columns: range) -> list[Node]:
        app, raw = handle(table)
        reader = Reader(app, Reach.EVERYTHING)
        with while_alive():
            own_rows = await hiding.shown_rows(app.gateway, app.toolkit, raw, rows)
            own_columns = raw.columns[columns.start : columns.stop]
            cells = await grids.at(app.gateway, raw, own_rows, own_columns)
            await reader.describe(cells)
            for cell in cells:
                cell.away = not cell.states & State.SHOWING
            await reader.descend(cells)
            await details.complete(app.gateway, app.toolkit, reader.kept, Scope())
        asked = dict(zip(product(own_rows, own_columns), product(rows, columns), strict=False))
        nodes = [fold_cell(Maker(app, app.toolkit).node(cell)) for cell in cells]
        for node in nodes:
            node.position = node.position and asked[node.position]
        return nodes

    async def spans(self, cells: list[Node]) -> list[tuple[int, int]]:
        app, first = handle(cells[0])
        if not first.in_page:
            return [(1, 1)] * len(cells)
        facts = protocol.ROW_SPAN, protocol.COLUMN_SPAN
        with while_alive():
            told = await app.gateway.ask(
                [(handle(it).raw.ref, fact) for it in cells for fact in facts]
            )
        sizes = [max(size or 1, 1) for size in told]
        return list(zip(sizes[::2], sizes[1::2], strict=True))

    async def accepting_button(self, buttons: Sequence[Node]) -> Node | None:
        app, _ = handle(buttons[0])
        index = app.toolkit.accepting_button
        if index is None or handle(buttons[index]).raw.in_page:
            return None
        return buttons[index] if handle(buttons[index]).raw.states & State.IS_DEFAULT else None

    async def names_file_first(self, chooser: Node) -> bool:
        # Only GTK 3 gives this role to the window itself.
        return handle(chooser).raw.role == Role.FILE_CHOOSER

    def pace(self, node: Node | None) -> Pace:
        return handle(node).app.toolkit.pace_of(node) if node and node.native else Pace(0.05, 0.3)

    @contextlib.contextmanager
    def follow(self, frame: Frame, wake: Wake) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            if bus := self._bus:
                for name in bus.names_of(frame.pid):
                    stack.enter_context(bus.watch(name, wake))
            yield

    async def _read(self, app: App, frame: Frame, scope: Scope) -> Node | None:
        reader = Reader(app, scope.reach, frame.popups if self.is_told_of_popups else None)
        reader.reads_pages = scope.pages
        calls_before = app.gateway.calls
        await reader.load_cache()
        root = Raw(app.gateway.root)
        tops = [
            top
            for top in await reader.children_of([root])
            if top.states & (State.SHOWING | State.VISIBLE) and not top.states & State.DEFUNCT
        ]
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
        may_have_popups = frame.popups if self.is_told_of_popups else "focused" in frame.states
        if may_have_popups and app.toolkit.orphans_popups:
            lately = [Raw(ref) for ref in dict.fromkeys(app.shown)]
            await reader.describe(lately)
            popups += (it for it in lately if it.role == Role.POPUP_MENU and _is_popup(it))
        if app.toolkit.varies_by_window:
            reader.toolkit = app.toolkit.for_window(await reader.children_of([top]))
        node = await self._finish(app, reader, top, scope, frame if scope.bounds else None, popups)
        reader.note_cost()
        node.calls = app.gateway.calls - calls_before
        node.siblings = sum(toplevels.is_window(it) for it in tops)
        return node

    async def _finish(
        self,
        app: App,
        reader: Reader,
        top: Raw,
        scope: Scope,
        frame: Frame | None,
        popups: Sequence[Raw] = (),
    ) -> Node:
        await reader.descend([top])
        for popup in popups:
            # What is also in the window's own tree has been seen, and is not read twice.
            popup.floating, popup.parent = True, top
            if reader.is_new(popup):
                await reader.descend([popup])
                top.children.append(popup)
        await details.complete(app.gateway, reader.toolkit, reader.kept, scope)
        return Maker(app, reader.toolkit, frame).node(top)


def handle(node: Node) -> Handle:
    found: Handle = node.native
    return found


def _unread(raw: Raw) -> Raw:
    copy = Raw(raw.ref, raw.parent, raw.index)
    copy.role, copy.states = raw.role, raw.states
    return copy


def _is_popup(top: Raw) -> bool:
    return top.role != Role.TOOL_TIP and bool(top.states & State.SHOWING)
