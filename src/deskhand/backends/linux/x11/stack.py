"""What lies on the screen, bottom first. All of it runs on the connection's thread."""

import contextlib
from collections.abc import Iterator
from typing import Any

from Xlib import X
from Xlib import error as xerror
from Xlib.ext import res, shape

from deskhand.backends.linux.x11.clients import Clients
from deskhand.backends.linux.x11.connection import Connection
from deskhand.backends.seam.screen import Layer
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

_OPAQUE = 0xFFFFFFFF


def is_composited(x: Connection) -> bool:
    screen = x.display.get_default_screen()
    return bool(x.display.get_selection_owner(x.atom(f"_NET_WM_CM_S{screen}")))


def visible(x: Connection) -> Iterator[tuple[Any, Rect, Any]]:
    """Each child of the root that draws, with its place and attributes."""
    for window in x.root.query_tree().children:
        with contextlib.suppress(xerror.XError):
            attributes = window.get_attributes()
            if attributes.map_state == X.IsViewable and attributes.win_class != X.InputOnly:
                size = window.get_geometry()
                edges = 2 * size.border_width
                bounds = Rect(size.x, size.y, size.width + edges, size.height + edges)
                yield window, bounds, attributes


def layers(x: Connection, clients: Clients) -> list[Layer]:
    frames, tops = clients.frames(), dict[int, Frame]()
    for frame in frames:
        with contextlib.suppress(xerror.XError):
            tops[clients.top_of(frame.id)] = frame
    composited, found = is_composited(x), []
    for window, bounds, attributes in visible(x):
        own = tops.get(window.id)
        with contextlib.suppress(xerror.XError):
            solid = _solid(x, window, bounds, own, composited)
            if own:
                found.append(Layer(bounds, solid, own))
            else:
                makers = _makers(x, window.id, frames)
                found.append(Layer(bounds, solid, None, makers, bool(attributes.override_redirect)))
    return found


def _makers(x: Connection, id: int, frames: list[Frame]) -> tuple[Frame, ...]:
    pids = []
    if x.display.has_extension(res.extname):
        asked = [{"client": id, "mask": res.LocalClientPIDMask}]
        pids = [it.value[0] for it in x.display.res_query_client_ids(asked).ids if it.value]
    return tuple(it for it in frames if x.same_client(id, it.id) or it.pid in pids)


def _solid(
    x: Connection, top: Any, bounds: Rect, frame: Frame | None, composited: bool
) -> tuple[Rect, ...]:
    inner = x.window(frame.id) if frame else top
    if composited:
        if any(
            it != _OPAQUE for one in (top, inner) for it in x.get(one, "_NET_WM_WINDOW_OPACITY")
        ):
            return ()
        if inner.get_geometry().depth == 32:
            origin = (frame.content if frame else None) or bounds
            numbers = list(x.get(inner, "_NET_WM_OPAQUE_REGION"))
            parts = (numbers[at : at + 4] for at in range(0, len(numbers) - 3, 4))
            return tuple(Rect(origin.x + left, origin.y + up, *size) for left, up, *size in parts)
    if not x.display.has_extension(shape.extname):
        return (bounds,)
    if not top.shape_query_extents().bounding_shaped:
        return (bounds,)
    pieces = top.shape_get_rectangles(shape.SK.Bounding).rectangles
    return tuple(Rect(bounds.x + it.x, bounds.y + it.y, it.width, it.height) for it in pieces)
