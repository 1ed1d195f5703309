"""The monitors of an X screen, through RandR. Everything here runs on the connection's thread."""

import contextlib
import re

from Xlib import error as xerror

from deskhand.backends.linux.x11.connection import Connection
from deskhand.model.elements import Display
from deskhand.model.geometry import Rect

_DPI = re.compile(rb"^Xft\.dpi:\s*(\d+(?:\.\d+)?)", re.M)
_USUAL_DPI = 96


def displays(x: Connection) -> list[Display]:
    size = x.root.get_geometry()
    screen = Rect(0, 0, size.width, size.height)
    found = sorted(_monitors(x), key=lambda it: (not it[0], it[2].x, it[2].y))
    scale, panels = _scale(x), _reserved(x, screen)
    return [
        Display(number, name, bounds, _work_area(x, bounds, screen, panels), number == 1, scale)
        for number, (_, name, bounds) in enumerate(found or [(True, "screen", screen)], 1)
    ]


def _monitors(x: Connection) -> list[tuple[bool, str, Rect]]:
    if not hasattr(x.root, "xrandr_get_monitors"):
        return []
    return [
        (
            bool(it.primary),
            x.display.get_atom_name(it.name),
            Rect(it.x, it.y, it.width_in_pixels, it.height_in_pixels),
        )
        for it in x.root.xrandr_get_monitors().monitors
    ]


def _scale(x: Connection) -> float:
    """X has one scale for all monitors, which desktops publish as the size of fonts."""
    found = _DPI.search(bytes(x.get(x.root, "RESOURCE_MANAGER")))
    return (round(float(found[1]) / _USUAL_DPI, 2) if found else 0) or 1.0


def _reserved(x: Connection, screen: Rect) -> list[tuple[str, Rect]]:
    """The strips that panels keep for themselves, each with the edge that it lies along."""
    strips = []
    for id in x.get(x.root, "_NET_CLIENT_LIST"):
        with contextlib.suppress(xerror.XError):
            window = x.window(id)
            strut = list(x.get(window, "_NET_WM_STRUT_PARTIAL") or x.get(window, "_NET_WM_STRUT"))
            if len(strut) == 4:
                strut += [0, screen.height - 1] * 2 + [0, screen.width - 1] * 2
            if len(strut) == 12:
                left, right, top, bottom = strut[:4]
                spans = [(strut[at], strut[at + 1] - strut[at] + 1) for at in (4, 6, 8, 10)]
                strips += [
                    ("left", Rect(0, spans[0][0], left, spans[0][1])),
                    ("right", Rect(screen.width - right, spans[1][0], right, spans[1][1])),
                    ("top", Rect(spans[2][0], 0, spans[2][1], top)),
                    ("bottom", Rect(spans[3][0], screen.height - bottom, spans[3][1], bottom)),
                ]
    return strips


def _work_area(x: Connection, bounds: Rect, screen: Rect, panels: list[tuple[str, Rect]]) -> Rect:
    workspace = 4 * next(iter(x.get(x.root, "_NET_CURRENT_DESKTOP")), 0)
    # GNOME's bar is no window, so it publishes an area for each monitor.
    own = list(x.get(x.root, f"_GTK_WORKAREAS_D{workspace // 4}"))
    # The standard property is one rectangle for all monitors, and says little of each.
    whole = list(x.get(x.root, "_NET_WORKAREA"))[workspace : workspace + 4]
    stated = own or (whole if bounds == screen else [])
    for at in range(0, len(stated) - 3, 4):
        if area := Rect(*stated[at : at + 4]).overlap(bounds):
            return area
    taken = dict.fromkeys(("left", "right", "top", "bottom"), 0)
    for edge, strip in panels:
        if (part := strip.overlap(bounds)) and part != bounds:
            taken[edge] = max(taken[edge], part.width if edge in ("left", "right") else part.height)
    return bounds.grown(*(-depth for depth in taken.values()))
