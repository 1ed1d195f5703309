"""Chromium, and so Electron."""

from deskhand.backends.atspi.protocol import Role
from deskhand.backends.atspi.quirks.web import Web
from deskhand.backends.atspi.raw import Raw


class Chromium(Web):
    picks = ("select",)
    # On Wayland, on a scaled monitor.
    scales_pages = True

    def is_leaf(self, raw: Raw) -> bool:
        return (raw.role == Role.STATIC and bool(raw.name)) or super().is_leaf(raw)
