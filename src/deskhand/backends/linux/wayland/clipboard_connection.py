"""Reaching the clipboard by whichever protocol the compositor has."""

from deskhand.backends.linux.wayland.gnome.selection import MutterSelection
from deskhand.backends.linux.wayland.selection import Selection
from deskhand.backends.linux.wayland.wlroots.selection import DataControl


async def connect(kind: str, address: str) -> Selection:
    if kind == "mutter":
        return await MutterSelection.open(address)
    return await DataControl.open(address)
