"""What `doctor` tries on an X server. Everything here runs on the connection's thread."""

import contextlib

from Xlib import X
from Xlib import error as xerror

from deskhand.backends.linux.x11 import monitors
from deskhand.backends.linux.x11.connection import Connection
from deskhand.model.errors import DeskhandError
from deskhand.model.shell import Check


def checks(x: Connection) -> list[Check]:
    return [_manager(x), _keyboard(x)]


def _manager(x: Connection) -> Check:
    # A window manager that has died leaves the property behind, but not the window that it names.
    with contextlib.suppress(xerror.XError):
        for id in x.get(x.root, "_NET_SUPPORTING_WM_CHECK"):
            name = bytes(x.get(x.window(id), "_NET_WM_NAME")).decode(errors="replace")
            return Check("window manager", True, name or "one is running")
    fix = "start one, such as openbox, or deskhand session open --virtual"
    return Check("window manager", False, "there is none, so no window can be found", fix)


def _keyboard(x: Connection) -> Check:
    """Presses a key that has no meaning, so that the window with the focus has nothing to do."""
    display, fix = x.display, "start the X server with its XTEST extension"
    if not display.has_extension("XTEST"):
        return Check("keyboard", False, "the X server takes no input from programs", fix)
    first, last = display.display.info.min_keycode, display.display.info.max_keycode
    meanings = display.get_keyboard_mapping(first, last - first + 1)
    code = next((code for code, it in enumerate(meanings, first) if not any(it)), None)
    if code is None:
        why = "every key has a meaning, so characters off the layout cannot be typed"
        return Check("keyboard", False, why, "load the layout again with setxkbmap", True)
    with x.frozen():
        display.xtest_fake_input(X.KeyPress, code)
        went_down = display.query_keymap()[code // 8] >> code % 8 & 1
        display.xtest_fake_input(X.KeyRelease, code)
    if went_down:
        return Check("keyboard", True, "an unused key went down when pressed")
    return Check("keyboard", False, "a key that was pressed did not go down", fix)


def refuse_xwayland(x: Connection) -> None:
    """It knows of only some of the windows, and of none that covers them."""
    # Before 23.1 it has no extension to its name, but names the monitors after itself.
    named = any(it.name.startswith("XWAYLAND") for it in monitors.displays(x))
    if named or x.display.query_extension("XWAYLAND"):
        raise DeskhandError(
            "no_desktop",
            f"DISPLAY {x.name} is part of a Wayland session, and WAYLAND_DISPLAY is not set",
            "export WAYLAND_DISPLAY=wayland-0, or whichever socket is in $XDG_RUNTIME_DIR",
        )
