"""The keyboard of an X11 desktop, as its user has it."""

import contextlib

from Xlib import X
from Xlib.display import Display

from deskhand.backends.linux.x11.xkb import Xkb

ESCAPE, KEY_F, SCROLL_LOCK = 9, 41, 78


def strike(desktop, code):
    """Press a key as a person does. xdotool would switch the layout to suit itself."""
    with contextlib.closing(Display(desktop.env["DISPLAY"])) as display:
        for kind in (X.KeyPress, X.KeyRelease):
            display.xtest_fake_input(kind, code)
        display.sync()


def layout_in_use(desktop):
    with contextlib.closing(Display(desktop.env["DISPLAY"])) as display:
        return Xkb(display).state().locks.group
