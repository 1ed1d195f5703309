"""What the library gets wrong over AT-SPI, put right with a few calls of our own."""

import contextlib
import re
from collections.abc import Awaitable, Callable

from deskhand.backends.linux.atspi.bus import Bus
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import AppGoneError, Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.quirks.qt import Qt
from deskhand.backends.seam.reading import Reach
from deskhand.backends.workers.messages import Item
from deskhand.backends.workers.reader import Platform
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

_WIDGET_CLASS = re.compile(r"(?:Gtk|Adw)[A-Z]\w+")
_LINE = 3


class AtspiPlatform(Platform):
    program = "deskhand.backends.xa11y.worker"
    path_keys = ("ctrl+l",)

    def __init__(self, find_bus: Callable[[], Awaitable[str | None]]) -> None:
        self._find_bus = find_bus
        self._bus: Bus | None = None

    async def is_available(self) -> bool:
        with contextlib.suppress(OSError, AppGoneError):
            if not self._bus and (address := await self._find_bus()):
                self._bus = await Bus.open(address)
        return self._bus is not None

    async def reach(self, frame: Frame, top: Item, wanted: Reach) -> Reach:
        assert self._bus
        with contextlib.suppress(AppGoneError):
            app = await self._bus.app(top.raw["bus_name"], frame.app)
            if app.toolkit.coordinates != protocol.WINDOW_COORDINATES:
                return wanted
        # The library does not know where GTK 4's elements are, and so what is in view.
        return max(wanted, Reach.SCROLLED)

    async def amend(self, frame: Frame, top: Item) -> None:
        assert self._bus
        try:
            app = await self._bus.app(top.raw["bus_name"], frame.app)
            items = list(top.walk())
            await _fields(app.gateway, app.toolkit, items)
            if app.toolkit.coordinates == protocol.WINDOW_COORDINATES:
                await _place(app.gateway, frame, items)
        except AppGoneError:
            top.children = []
            return
        for item in items:
            _correct(app.toolkit, item)


def _ref(item: Item) -> Ref:
    return item.raw["bus_name"], item.raw["object_path"]


async def _fields(gateway: Gateway, toolkit: Toolkit, items: list[Item]) -> None:
    fields = [it for it in items if it.role == "textbox"]
    kinds = await gateway.ask([(_ref(it), protocol.GET_ROLE) for it in fields])
    states = await gateway.ask([(_ref(it), protocol.GET_STATE) for it in fields])
    counts = await gateway.ask([(_ref(it), protocol.CHARACTER_COUNT) for it in fields])
    for field, kind, words, count in zip(fields, kinds, states, counts, strict=True):
        if kind == Role.PASSWORD_TEXT:
            field.mask(count or 0)
        # Qt calls such a field editable as well, and lets a write through.
        if words and words[-1] << 32 & State.READ_ONLY:
            field.states = (field.states | {"readonly"}) - {"disabled"}
    if toolkit.leaks_masked_text:
        # The library gives a GTK 4 entry's secret. Only this call gives the dots that are drawn.
        filled = [it for it in fields if it.value and "multiline" not in it.states]
        lines = await gateway.ask([(_ref(it), protocol.GET_STRING, 0, _LINE) for it in filled])
        for field, line in zip(filled, lines, strict=True):
            drawn = line[0] if line else ""
            if len(set(drawn)) <= 1 and drawn != field.value:
                field.mask(len(field.value or ""))


async def _place(gateway: Gateway, frame: Frame, items: list[Item]) -> None:
    """GTK 4 has no screen coordinates, and those in a popover count from the popover."""
    asked = [(_ref(it), protocol.GET_EXTENTS, protocol.WINDOW_COORDINATES) for it in items]
    boxes = [
        Rect(*it) if it and it[2] > 0 and it[3] > 0 else None for it in await gateway.ask(asked)
    ]
    placement = Placement.of(boxes[0], frame) if boxes[0] else None
    for item, box in zip(items, boxes, strict=True):
        item.bounds = placement.to_screen(box) if placement and box else None
        if frame.popups:
            item.flags.add("unplaced")


def _correct(toolkit: Toolkit, item: Item) -> None:
    if toolkit.acts_within_call and item.role in ("button", "menuitem"):
        # Pressed over the shared bus, which is all that the library knows, a button that opens a
        # modal dialog leaves a GTK 3 app deaf until the dialog is closed. So these are clicked.
        item.flags.add("unpressable")
    if item.role == "combobox" and toolkit.names_combo_by_value and not item.value:
        item.name, item.value = "", item.name
    if isinstance(toolkit, Qt) and item.role == "tab" and "focused" in item.states:
        # That is how the current tab is marked.
        item.states.add("selected")
    if toolkit.leaks_masked_text and _WIDGET_CLASS.fullmatch(item.name):
        item.name = ""
    elif toolkit.leaks_masked_text and item.role == "button":
        # GTK 4.8 names many buttons twice over, as in "_OK OK".
        label = " ".join(it.name for it in item.walk() if it.role == "text")
        if item.name.replace("_", "") == f"{label} {label}":
            item.name = label
