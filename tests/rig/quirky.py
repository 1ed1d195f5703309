"""Windows with odd habits, and what X itself says of a window."""

import re

from rig.apps import SYSTEM_PYTHON
from rig.browsers import APPS


def quirky(desktop, habit):
    """Start one, and return its process and its window's id."""
    process = desktop.spawn(SYSTEM_PYTHON, "-B", APPS / "quirky_gtk.py", habit)
    return process, desktop.window(f"^Quirky {habit}$")


def numbers(desktop, xid, name):
    value = desktop.run("xprop", "-id", xid, name).partition("=")[2]
    return [int(number) for number in re.findall(r"\d+", value)]


def states(desktop, xid):
    return set(
        re.findall(r"_NET_WM_STATE_(\w+)", desktop.run("xprop", "-id", xid, "_NET_WM_STATE"))
    )


def bounds(desktop, xid):
    """What a person sees of a window: with its frame, and without its shadow."""
    told = desktop.run("xwininfo", "-id", xid)
    fields = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
    x, y, width, height = (int(re.search(rf"{it}:\s+(-?\d+)", told)[1]) for it in fields)
    shadow = [-side for side in numbers(desktop, xid, "_GTK_FRAME_EXTENTS")]
    left, right, top, bottom = shadow or numbers(desktop, xid, "_NET_FRAME_EXTENTS") or [0] * 4
    return {
        "x": x - left,
        "y": y - top,
        "width": width + left + right,
        "height": height + top + bottom,
    }
