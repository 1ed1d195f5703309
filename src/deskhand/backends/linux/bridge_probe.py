"""Starts a toolkit with no window on show, so that `doctor` can see it join the accessibility bus.

Run as a program, with the toolkit's library as its argument. It ends when its input does.
"""

import ctypes
import os
import sys
import threading

# The exit status when the library is not installed.
ABSENT = 3


def _gtk(library: ctypes.CDLL) -> None:
    library.gtk_init(None, None)
    if library.gtk_get_major_version() > 3:
        _show_unseen(library)
    while True:
        library.g_main_context_iteration(None, True)


def _show_unseen(library: ctypes.CDLL) -> None:
    """GTK 4 joins the bus only once it shows a window, so it gets one inside a hidden one."""

    def call(name: str, *arguments: int) -> int:
        function = library[name]
        function.restype = ctypes.c_void_p
        return function(*map(ctypes.c_void_p, arguments)) or 0

    window = call("gtk_window_new")
    call("gtk_widget_realize", window)
    id = call("gdk_x11_surface_get_xid", call("gtk_native_get_surface", window))
    display = call("gdk_x11_display_get_xdisplay", call("gdk_display_get_default"))
    root = call("XDefaultRootWindow", display)
    hidden = call("XCreateSimpleWindow", display, root, 0, 0, 1, 1, 0, 0, 0)
    call("XReparentWindow", display, id, hidden, 0, 0)
    call("gtk_widget_set_visible", window, True)


def _qt(library: ctypes.CDLL) -> None:
    """Calls `QGuiApplication(argc, argv).exec()` by its linker names, in ample room."""
    app, argc = ctypes.create_string_buffer(4096), ctypes.c_int(1)
    argv = (ctypes.c_char_p * 2)(b"deskhand-doctor", None)
    library["_ZN15QGuiApplicationC1ERiPPci"](app, ctypes.byref(argc), argv, 0x050000)
    library["_ZN15QGuiApplication4execEv"]()


def _end_with_input() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def main(name: str) -> None:
    try:
        library = ctypes.CDLL(name, ctypes.RTLD_GLOBAL)
    except OSError:
        sys.exit(ABSENT)
    threading.Thread(target=_end_with_input, daemon=True).start()
    (_qt if "Qt" in name else _gtk)(library)


if __name__ == "__main__":
    main(sys.argv[1])
