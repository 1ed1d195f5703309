"""A private desktop, test apps on it, and the deskhand command, all seen from outside."""

from rig.apps import TOOLKITS, WEB, App
from rig.desktop import Desktop, until
from rig.hand import Hand
from rig.wayland import Desktops

__all__ = ["TOOLKITS", "WEB", "App", "Desktop", "Desktops", "Hand", "until"]
