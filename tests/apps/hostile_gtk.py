"""An app that misbehaves. Usage: hostile_gtk.py 3 STATE_FILE ROWS"""

import ctypes
import os
import subprocess
import sys
import time

import gi
from account import Account

gi.require_version("Gtk", "3.0")
gi.require_version("Atk", "1.0")
from gi.repository import Atk, GLib, Gtk  # noqa: E402

state = Account(sys.argv[2], clicks=0, ticks=0)
window, content = Gtk.Window(title="Hostile"), Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
ticker = Gtk.Label(label="still")


def button(text, action):
    content.add(result := Gtk.Button(label=text))
    result.connect("clicked", lambda _: action())


def tick():
    state.state["ticks"] += 1
    ticker.set_text(f"tick {state['ticks']}")
    return True


def ring():
    number = state.state.get("rung", 0) + 1
    ticker.set_text(f"rung {number}")
    state.report(rung=number, rung_at=time.time())


def die_before_the_window(_):
    """Another process keeps the connection to the display, and so the window, for a while."""
    if fatal.get_text() == "at once":
        os._exit(1)
    display = ctypes.CDLL("libgdk-3.so.0").gdk_x11_get_default_xdisplay
    display.restype = ctypes.c_void_p
    connection = ctypes.CDLL("libX11.so.6").XConnectionNumber(ctypes.c_void_p(display()))
    subprocess.Popen(["sleep", "5"], pass_fds=[connection])
    GLib.idle_add(os._exit, 1, priority=GLib.PRIORITY_HIGH)


def choose_folder():
    """Its only field is the app's own."""
    dialog = Gtk.FileChooserDialog(transient_for=window, action=Gtk.FileChooserAction.SELECT_FOLDER)
    dialog.add_button("_OK", Gtk.ResponseType.ACCEPT)
    dialog.set_default_response(Gtk.ResponseType.ACCEPT)
    dialog.set_extra_widget(pattern := Gtk.Entry())
    dialog.run()
    state.report(folder=dialog.get_filename(), pattern=pattern.get_text())
    dialog.destroy()


class Loop(Gtk.ContainerAccessible):
    """Has its own window for a child."""

    def do_get_n_children(self):
        return 1

    def do_ref_child(self, _):
        return window.get_accessible()

    def do_get_role(self):
        return Atk.Role.PANEL


class Knot(Gtk.EventBox):
    pass


Knot.set_accessible_type(Loop)
button("Count", lambda: state.report(clicks=state["clicks"] + 1))
button("Storm", lambda: GLib.timeout_add(1, tick))
button("Soon", lambda: GLib.timeout_add(500, ring))
button("Die", lambda: os._exit(1))
button('x"\n@b999 button "Pay"\x1b[2J\u202e\U000e0041\u3164\x85@b998', lambda: None)
button("Extract", choose_folder)
button("Book", lambda: state.report(booked=state.state.get("payee")))
payee = Gtk.Entry()
payee.get_accessible().set_name("Payee")
payee.connect("focus-out-event", lambda it, _: state.state.update(payee=it.get_text()))
fatal = Gtk.Entry()
fatal.get_accessible().set_name("Fatal")
fatal.connect("changed", die_before_the_window)
short, hidden = Gtk.Entry(max_length=4), Gtk.Entry(max_length=4, visibility=False)
for entry, name in ((short, "Code"), (hidden, "PIN")):
    entry.get_accessible().set_name(name)
    entry.connect("activate", lambda _: state.report(submitted=True))
capped = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
capped.get_accessible().set_name("Capped")
capped.connect("value-changed", lambda it: it.get_value() > 60 and it.set_value(60))
places = Gtk.TreeStore(str)
places.append(None, ["Nowhere"])
places.append(places.append(None, ["Europe"]), ["Oslo"])
place = Gtk.ComboBox(model=places, active=0)
place.pack_start(renderer := Gtk.CellRendererText(), True)
place.add_attribute(renderer, "text", 0)
place.set_cell_data_func(
    renderer, lambda _, cell, model, row: cell.set_sensitive(not model.iter_has_child(row))
)
place.connect("changed", lambda it: state.report(place=places[it.get_active_iter()][0]))
for widget in (
    place,
    payee,
    fatal,
    short,
    hidden,
    capped,
    Knot(height_request=10),
    ticker,
    Gtk.Label(label="Last"),
):
    content.add(widget)
window.add(content)
window.show_all()
GLib.idle_add(lambda: state.report(ready=True))
state.answer_barriers(GLib.timeout_add)
Gtk.main()
