"""Rings that show a watcher a place on the screen. Clicks pass through them."""

import asyncio
import contextlib
from typing import Any

from Xlib import X, Xatom
from Xlib import error as xerror
from Xlib.ext import shape

from deskhand.backends.linux.x11 import stack
from deskhand.backends.linux.x11.connection import Connection
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect

COLOUR = (255, 0, 132)
_THICKNESS = 4
_CLASS = b"deskhand-mark\0Deskhand\0"


class Marks:
    def __init__(self, x: Connection) -> None:
        self._x = x
        self._ring: Any = None
        self._pixel: int | None = None
        self._shown = 0
        self._endings: set[asyncio.Task[None]] = set()

    async def show(self, place: Rect, seconds: float) -> None:
        """There is one ring at a time: a new one replaces the last."""
        self._shown += 1
        number = self._shown
        await self._x.run(lambda: self._draw(place.grown(*[_THICKNESS] * 4)))

        async def end() -> None:
            await asyncio.sleep(seconds)
            if self._shown == number:
                with contextlib.suppress(DeskhandError):
                    await self.clear()

        self._endings.add(ending := asyncio.create_task(end()))
        ending.add_done_callback(self._endings.discard)

    async def clear(self) -> None:
        await self._x.run(self._remove)

    # What follows runs on the connection's thread.

    def over(self, area: Rect) -> list[Any]:
        """The rings of every session."""
        found = []
        for window, bounds, attributes in stack.visible(self._x):
            if attributes.override_redirect and bounds.overlap(area):
                with contextlib.suppress(xerror.XError):
                    if self._x.get(window, "WM_CLASS") == _CLASS:
                        found.append(window)
        return found

    def _remove(self) -> None:
        if self._ring:
            self._ring.destroy()
            self._ring = None
            self._x.display.sync()

    def _draw(self, outer: Rect) -> None:
        x, width, height, edge = self._x, outer.width, outer.height, _THICKNESS
        if not x.display.has_extension(shape.extname):
            raise DeskhandError(
                "unsupported", "this X server has no SHAPE extension", "deskhand overlay off"
            )
        self._remove()
        if self._pixel is None:
            colours = x.display.screen().default_colormap
            self._pixel = colours.alloc_color(*(part * 257 for part in COLOUR)).pixel
        self._ring = ring = x.root.create_window(
            *(outer.x, outer.y, width, height, 0, X.CopyFromParent),
            background_pixel=self._pixel,
            override_redirect=True,
        )
        ring.change_property(Xatom.WM_CLASS, Xatom.STRING, 8, _CLASS)
        # Compositors give this type no shadow, and nobody takes it for a menu.
        kind = [x.atom("_NET_WM_WINDOW_TYPE_DND")]
        ring.change_property(x.atom("_NET_WM_WINDOW_TYPE"), Xatom.ATOM, 32, kind)
        hole = (edge, edge, width - 2 * edge, height - 2 * edge)
        ring.shape_rectangles(shape.SO.Set, shape.SK.Bounding, 0, 0, 0, [(0, 0, width, height)])
        ring.shape_rectangles(shape.SO.Subtract, shape.SK.Bounding, 0, 0, 0, [hole])
        ring.shape_rectangles(shape.SO.Set, shape.SK.Input, 0, 0, 0, [])
        ring.map()
        if ring.get_attributes().map_state != X.IsViewable:
            raise DeskhandError("no_effect", "the ring could not be shown", "deskhand doctor")
