"""The pixels of the screen, and those of a window that something covers."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any

from Xlib import X
from Xlib import error as xerror
from Xlib.ext import composite, damage
from Xlib.protocol.event import Expose

from deskhand.backends.linux.x11 import marks, stack
from deskhand.backends.linux.x11.connection import Connection
from deskhand.backends.linux.x11.windows import X11Windows
from deskhand.backends.seam.screen import Comparison, Layer
from deskhand.backends.seam.waiting import in_time
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

if TYPE_CHECKING:
    from PIL.Image import Image

_LAYOUTS = {16: "BGR;16", 24: "BGRX", 32: "BGRX"}
# The library copies a reply again for each piece of it that arrives, so replies are kept small.
_STRIP_PIXELS = 1 << 16
# Stands for "not drawn yet". What stays so, such as a border, passes for black.
_UNDRAWN, _UNDRAWN_PIXEL = (1, 2, 3), 0xFF010203
_UNDRAWN_SHARE = 0.03
_FRAME = 0.03
_REDRAW_LIMIT = 1.5
# How long a window that is animated is given to come to rest.
_RESTLESS_LIMIT = 0.2


class X11Screen:
    def __init__(self, x: Connection, windows: X11Windows) -> None:
        self._x, self._windows = x, windows
        self._marks = marks.Marks(x)
        self._lock = asyncio.Lock()

    async def bounds(self) -> Rect:
        size = await self._x.run(self._x.root.get_geometry)
        return Rect(0, 0, size.width, size.height)

    async def capture(self, area: Rect) -> tuple["Image", list[Layer]]:
        x, lifted = self._x, list[Any]()

        def take() -> tuple["Image", list[Layer]] | None:
            with x.frozen():
                if rings := self._marks.over(area):
                    for ring in rings:
                        ring.unmap()
                    lifted.extend(rings)
                    return None
                return self._pixels(x.root, area), stack.layers(x, self._windows.clients)

        async with self._lock:
            try:
                while not (taken := await x.run(take)):
                    await self._drawn(lambda: self._pixels(x.root, area), marks.COLOUR, 0)
                return taken
            finally:
                if lifted:
                    await x.run(lambda: [ring.map() for ring in lifted])

    async def own_pixels(self, frame: Frame, area: Rect, covered: list[Rect]) -> "Image | None":
        x, undo = self._x, contextlib.ExitStack()
        # With fewer bits, what is not drawn yet could not be told from black.
        if not x.display.has_extension(composite.extname) or x.display.screen().root_depth < 24:
            return None
        async with self._lock:
            try:
                read, is_whole = await x.run(lambda: self._redirect(frame, area, covered, undo))
                if is_whole:
                    return await x.run(read)
                answers = await self._windows.responds(frame, _REDRAW_LIMIT)
                # The bare background of a frozen app would pass for a drawing.
                if not (await self._draws(frame, undo) if answers is None else answers):
                    return None
                hidden = max(it.width * it.height for it in covered)
                return await self._drawn(read, _UNDRAWN, int(hidden * _UNDRAWN_SHARE))
            except xerror.XError:
                return None
            finally:
                await asyncio.shield(x.run(undo.close))

    @contextlib.asynccontextmanager
    async def remember(self, frame: Frame) -> AsyncIterator[Comparison]:
        """The copy stays in the server."""
        old = await self._x.run(lambda: self._copy(frame))

        def compare() -> tuple["Image", "Image"] | None:
            if not old or not (new := self._copy(frame)):
                return None
            before, after = (self._pixels(*it) for it in (old, new))
            new[0].free()
            if before.size != after.size:
                return None
            before.paste(after, mask=_where(before, _UNDRAWN))
            after.paste(before, mask=_where(after, _UNDRAWN))
            return before, after

        try:
            yield lambda: self._x.run(compare)
        finally:
            if old:
                await asyncio.shield(self._x.run(old[0].free))

    async def mark(self, place: Rect, seconds: float) -> None:
        await self._marks.show(place, seconds)

    async def unmark(self) -> None:
        await self._marks.clear()

    async def _draws(self, frame: Frame, undo: contextlib.ExitStack) -> bool:
        """Whether an app that takes no pings draws anything when it is asked to."""
        x, has_drawn = self._x, asyncio.Event()

        def ask() -> None:
            x.display.damage_query_version()
            with x.frozen():
                watched = x.window(frame.id).damage_create(damage.DamageReportRawRectangles)
                undo.callback(x.display.damage_destroy, watched)
                # A window is reported as a whole when it is first watched.
                x.display.sync()
                x.drain()
                self._ask_to_draw(x.window(frame.id))

            def notice(event: Any) -> None:
                if event.type == x.display.extension_event.DamageNotify and event.damage == watched:
                    x.loop.call_soon_threadsafe(has_drawn.set)

            x.handlers.append(notice)
            undo.callback(x.handlers.remove, notice)

        await x.run(ask)
        with contextlib.suppress(TimeoutError):
            await in_time(has_drawn.wait(), _REDRAW_LIMIT)
            await asyncio.sleep(_RESTLESS_LIMIT)
        return has_drawn.is_set()

    async def _drawn(
        self, read: Callable[[], "Image"], colour: tuple[int, int, int], allowed: int
    ) -> "Image | None":
        """Wait until apps have drawn over all but so many pixels of a colour, and have stopped."""
        began, last = time.monotonic(), None
        while True:
            await asyncio.sleep(_FRAME)
            image = await self._x.run(read)
            spent = time.monotonic() - began
            at_rest = last is not None and (image == last or spent > _RESTLESS_LIMIT)
            if at_rest and _count(image, colour) <= allowed:
                return image
            if spent > _REDRAW_LIMIT:
                return None
            last = image

    # What follows runs on the connection's thread.

    def _copy(self, frame: Frame) -> tuple[Any, Rect] | None:
        """A pixmap of a window, and the part of that which is its content."""
        window = self._x.window(frame.id)
        try:
            size = window.get_geometry()
            at = self._x.root.translate_coords(window, 0, 0)
        except xerror.XError:
            return None
        whole = Rect(0, 0, size.width, size.height)
        content = frame.content and frame.content.moved(-at.x, -at.y).overlap(whole)
        if not content or size.depth < 24:
            return None
        pixmap = self._x.root.create_pixmap(size.width, size.height, size.depth)
        brush = pixmap.create_gc(
            foreground=_UNDRAWN_PIXEL, subwindow_mode=X.IncludeInferiors, graphics_exposures=False
        )
        # What is covered is not copied.
        pixmap.fill_rectangle(brush, 0, 0, size.width, size.height)
        pixmap.copy_area(
            brush, window, 0, 0, size.width, size.height, 0, 0, onerror=xerror.CatchError()
        )
        brush.free()
        self._x.display.sync()
        return pixmap, content

    def _redirect(
        self, frame: Frame, area: Rect, covered: list[Rect], undo: contextlib.ExitStack
    ) -> tuple[Callable[[], "Image"], bool]:
        """Have a window drawn off the screen. Says how to read it, and if it is whole already."""
        x = self._x
        with x.frozen():
            top = x.window(self._windows.clients.top_of(frame.id))
            place = top.get_geometry()
            top.composite_redirect_window(composite.RedirectAutomatic)
            undo.callback(top.composite_unredirect_window, composite.RedirectAutomatic)
            pixmap = x.display.create_resource_object(
                "pixmap", top.composite_name_window_pixmap().id
            )
            undo.callback(pixmap.free)
            if not (is_whole := stack.is_composited(x)):
                # The server starts it off with a copy of the screen, other windows included.
                brush = pixmap.create_gc(foreground=_UNDRAWN_PIXEL)
                for part in covered:
                    pixmap.fill_rectangle(
                        brush, part.x - place.x, part.y - place.y, part.width, part.height
                    )
                brush.free()
                self._expose(top, 0, 0, covered)
        within = area.moved(-place.x, -place.y)
        return (lambda: self._pixels(pixmap, within)), is_whole

    def _expose(self, window: Any, left: int, top: int, parts: list[Rect]) -> None:
        size = window.get_geometry()
        left, top = left + size.x + size.border_width, top + size.y + size.border_width
        place = Rect(left, top, size.width, size.height)
        if inside := [it for part in parts if (it := part.overlap(place))]:
            for it in inside:
                window.clear_area(it.x - left, it.y - top, it.width, it.height, exposures=True)
            for child in window.query_tree().children:
                self._expose(child, left, top, inside)

    def _ask_to_draw(self, window: Any) -> None:
        """Unlike a real exposure, this clears nothing that the user sees."""
        size = window.get_geometry()
        whole = Expose(window=window, x=0, y=0, width=size.width, height=size.height, count=0)
        window.send_event(whole, X.ExposureMask)
        for child in window.query_tree().children:
            self._ask_to_draw(child)

    def _pixels(self, drawable: Any, area: Rect) -> "Image":
        from PIL import Image

        rows, strips = max(_STRIP_PIXELS // area.width, 1), []
        for y in range(area.y, area.bottom, rows):
            height = min(rows, area.bottom - y)
            strips.append(drawable.get_image(area.x, y, area.width, height, X.ZPixmap, 0xFFFFFFFF))
        if not (layout := _LAYOUTS.get(depth := strips[0].depth)):
            raise DeskhandError(
                "unsupported",
                f"a display with {depth}-bit colour cannot be captured",
                "deskhand session open --virtual",
            )
        data = b"".join(strip.data for strip in strips)
        size = area.width, area.height
        return Image.frombytes("RGB", size, data, "raw", layout, len(data) // area.height)


def _count(image: "Image", colour: tuple[int, int, int]) -> int:
    return _where(image, colour).histogram()[255]


def _where(image: "Image", colour: tuple[int, int, int]) -> "Image":
    from PIL import Image, ImageChops

    red, green, blue = ImageChops.difference(image, Image.new("RGB", image.size, colour)).split()
    return ImageChops.lighter(ImageChops.lighter(red, green), blue).point([255] + [0] * 255)
