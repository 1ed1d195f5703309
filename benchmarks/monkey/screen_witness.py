"""What the X server knows: the input that it was given, its windows and its pixels."""

import contextlib
import io
import subprocess
import threading
from typing import NamedTuple

from PIL import Image, ImageChops, ImageGrab
from Xlib import X, error
from Xlib.display import Display
from Xlib.ext import record
from Xlib.protocol import rq

_BUTTONS = X.Button1Mask | X.Button2Mask | X.Button3Mask
_LEAST_CONTRAST = 48


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def holds(self, x, y, margin=0):
        is_across = self.x - margin <= x < self.x + self.width + margin
        return is_across and self.y - margin <= y < self.y + self.height + margin

    def corners(self, margin=0):
        right, bottom = self.x + self.width + margin, self.y + self.height + margin
        return self.x - margin, self.y - margin, right, bottom


class Window(NamedTuple):
    id: int
    title: str
    # Without the window manager's frame and the toolkit's shadow.
    box: Box
    states: frozenset
    # With that frame.
    outline: Box


class Press(NamedTuple):
    is_key: bool
    detail: int
    x: int
    y: int


class Screen:
    def __init__(self, name):
        self._name, self._display = name, Display(name)
        self._root = self._display.screen().root
        self._presses = []
        self._unmapped = self._root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
        recording = threading.Event()
        threading.Thread(target=self._record, args=(recording,), daemon=True).start()
        recording.wait()
        self._bystander = self._open_bystander()

    def _record(self, recording):
        display = Display(self._name)
        nothing = dict.fromkeys(("core_requests", "core_replies", "delivered_events"), (0, 0))
        nothing |= dict.fromkeys(("ext_requests", "ext_replies"), (0, 0, 0, 0))
        nothing |= {"errors": (0, 0), "client_started": False, "client_died": False}
        wanted = nothing | {"device_events": (X.KeyPress, X.ButtonPress)}

        def received(reply):
            recording.set()
            data = reply.data if reply.category == record.FromServer else b""
            while data:
                event, data = rq.EventField(None).parse_binary_value(
                    data, display.display, None, None
                )
                if event.type != X.KeyRelease:
                    is_key = event.type == X.KeyPress
                    self._presses.append(Press(is_key, event.detail, event.root_x, event.root_y))

        context = display.record_create_context(0, [record.AllClients], [wanted])
        with contextlib.suppress(error.ConnectionClosedError):
            display.record_enable_context(context, received)

    def _open_bystander(self):
        """It stands for the user's own window, which no input is meant for."""
        screen, mask = self._display.screen(), X.KeyPressMask | X.ButtonPressMask
        x, y = screen.width_in_pixels - 70, screen.height_in_pixels - 50
        window = self._root.create_window(
            x, y, 60, 20, 0, screen.root_depth, background_pixel=screen.white_pixel, event_mask=mask
        )
        window.set_wm_name("Bystander")
        window.set_wm_normal_hints(flags=1)
        window.map()
        self._display.sync()
        return window

    @property
    def bystander(self):
        return self._bystander.id

    def presses(self):
        """Of keys and buttons, since this was last asked."""
        self._display.sync()
        taken, self._presses = self._presses, []
        return taken

    def strays(self):
        """How many presses the bystander has got since this was last asked."""
        self._display.sync()
        events = [self._display.next_event() for _ in range(self._display.pending_events())]
        return sum(it.type in (X.KeyPress, X.ButtonPress) for it in events)

    def is_anything_down(self):
        return any(self._display.query_keymap()) or bool(self._root.query_pointer().mask & _BUTTONS)

    def _property(self, window, name):
        found = window.get_full_property(self._display.get_atom(name), X.AnyPropertyType)
        return found.value if found else ()

    def windows(self):
        found = []
        for number in self._property(self._root, "_NET_CLIENT_LIST"):
            try:
                found.append(self._describe(self._display.create_resource_object("window", number)))
            except error.XError:
                continue
        return [it for it in found if it.id != self.bystander]

    def _describe(self, window):
        size, at = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        left, right, top, bottom = self._property(window, "_GTK_FRAME_EXTENTS") or (0, 0, 0, 0)
        box = Box(at.x + left, at.y + top, size.width - left - right, size.height - top - bottom)
        title = bytes(self._property(window, "_NET_WM_NAME")).decode(errors="replace")
        states = map(self._display.get_atom_name, self._property(window, "_NET_WM_STATE"))
        short = frozenset(it.removeprefix("_NET_WM_STATE_").lower() for it in states)
        left, right, top, bottom = self._property(window, "_NET_FRAME_EXTENTS") or (0, 0, 0, 0)
        outline = Box(
            box.x - left, box.y - top, box.width + left + right, box.height + top + bottom
        )
        return Window(window.id, title, box, short, outline)

    def tooltips(self):
        """Many do not say what they are. Unlike a menu, they do not hold the pointer."""
        found, kind = [], self._display.get_atom("_NET_WM_WINDOW_TYPE_TOOLTIP")
        free = X.GrabModeAsync
        status = self._unmapped.grab_pointer(False, 0, free, free, X.NONE, X.NONE, X.CurrentTime)
        for window in self._root.query_tree().children:
            with contextlib.suppress(error.XError):
                if (told := window.get_attributes()).map_state == X.IsViewable:
                    floats_freely = told.override_redirect and status != X.AlreadyGrabbed
                    if floats_freely or kind in self._property(window, "_NET_WM_WINDOW_TYPE"):
                        size = window.get_geometry()
                        found.append(Box(size.x, size.y, size.width, size.height))
        return found

    def active(self):
        return next(iter(self._property(self._root, "_NET_ACTIVE_WINDOW")), 0)

    def stacking(self):
        return list(self._property(self._root, "_NET_CLIENT_LIST_STACKING"))

    def picture(self):
        return ImageGrab.grab(xdisplay=self._name)


def differing_pixels(before, after, windows, besides=()):
    """Inside windows, since the window manager paints their frames when it likes.

    The windows are given from the bottom up.
    """
    mask = ImageChops.difference(before, after).convert("L").point(lambda it: it > _LEAST_CONTRAST)
    for box in besides:
        mask.paste(0, box.corners(8))
    inside = Image.new("L", mask.size)
    for window in windows:
        inside.paste(0, window.outline.corners())
        inside.paste(1, window.box.corners())
    return ImageChops.darker(mask, inside).histogram()[1]


def words_in(picture):
    """Those that Tesseract is sure of."""
    larger = picture.convert("L").resize((picture.width * 2, picture.height * 2))
    larger.save(data := io.BytesIO(), "PPM")
    done = subprocess.run(
        ["/usr/bin/tesseract", "-", "-", "--psm", "11", "tsv"],
        input=data.getvalue(),
        capture_output=True,
        env={"OMP_THREAD_LIMIT": "1"},
        check=True,
    )
    rows = [line.split("\t") for line in done.stdout.decode().splitlines()[1:]]
    return [row[11] for row in rows if float(row[10]) > 92 and row[11].isalpha()]
