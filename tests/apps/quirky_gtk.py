"""A GTK 3 window with one odd habit. Usage: quirky_gtk.py shadow|fixed|asks|stays|lingers|panel"""

import sys

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

HABIT = sys.argv[1]
GLib.set_prgname(HABIT)
Gdk.set_program_class(HABIT)
window = Gtk.Window(title=f"Quirky {HABIT}", default_width=400, default_height=300)
box = Gtk.Box(orientation=Gtk.Orientation.VERTICAL)
box.add(Gtk.Entry())
window.add(box)
if HABIT != "lingers":
    window.connect("destroy", Gtk.main_quit)


def ask(*_):
    bar = Gtk.InfoBar()
    bar.get_content_area().add(Gtk.Label(label="There are unsaved changes"))
    bar.add_button("Discard", Gtk.ResponseType.OK)
    bar.connect("response", Gtk.main_quit)
    box.add(bar)
    bar.show_all()
    return True


if HABIT == "shadow":
    window.set_titlebar(Gtk.HeaderBar(title="Quirky shadow", show_close_button=True))
elif HABIT == "fixed":
    window.set_resizable(False)
elif HABIT == "asks":
    window.connect("delete-event", ask)
elif HABIT == "stays":
    window.connect("delete-event", lambda *_: window.hide_on_delete())
elif HABIT == "panel":
    window.set_type_hint(Gdk.WindowTypeHint.DOCK)
window.show_all()
Gtk.main()
