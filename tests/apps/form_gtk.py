"""The order form in GTK. Usage: form_gtk.py 3|4 STATE_FILE ROWS"""

import os
import sys

import gi
from account import Account

VERSION, STATE_FILE, ROWS = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
gi.require_version("Gtk", f"{VERSION}.0")
from gi.repository import GLib, Gtk  # noqa: E402

GTK4 = VERSION == 4
state = Account(STATE_FILE, clicks=0, removed=[])
report = state.report


def box(*children, vertical=False):
    result = Gtk.Box(orientation=Gtk.Orientation(int(vertical)), spacing=4)
    for child in children:
        (result.append if GTK4 else result.add)(child)
    return result


def wrap(parent, child):
    (parent.set_child if GTK4 else parent.add)(child)
    return parent


def labelled(text, widget):
    label = Gtk.Label(label=text)
    label.set_mnemonic_widget(widget)
    return box(label, widget)


def button(text, action, **properties):
    result = Gtk.Button(label=text, **properties)
    result.connect("clicked", lambda _: action())
    return result


def entry(key, **properties):
    result = Gtk.Entry(hexpand=True, **properties)
    result.connect("changed", lambda w: report(**{key: w.get_text()}))
    return result


def count():
    report(clicks=state["clicks"] + 1)
    clicks.set_text(f"Clicks: {state['clicks']}")


def ask():
    dialog = Gtk.MessageDialog(
        transient_for=window,
        modal=True,
        title="Confirm",
        text="Send the order?",
        buttons=Gtk.ButtonsType.OK_CANCEL,
    )

    def answered(_, response):
        report(answer="ok" if response == Gtk.ResponseType.OK else "cancel")
        dialog.destroy()

    if GTK4:
        dialog.connect("response", answered)
        dialog.present()
    else:
        answered(dialog, dialog.run())  # a nested main loop, as most GTK 3 apps have


def order(number):
    frame = Gtk.Frame(label=f"Order {number}")

    def remove():
        report(removed=[*state["removed"], number])
        orders.remove(frame)

    return wrap(frame, box(button("Remove", remove)))


GLib.set_prgname("order-form")
GLib.set_application_name("order-form")
if GTK4:
    Gtk.init()
window = Gtk.Window(title="Order form", default_width=520)
if os.environ.get("HEADER_BAR"):
    window.set_titlebar(Gtk.HeaderBar(**{} if GTK4 else {"title": "Order form"}))
clicks, status = Gtk.Label(label="Clicks: 0"), Gtk.Label(label="Idle")

notes = Gtk.TextView(hexpand=True, height_request=40)
notes.get_buffer().connect("changed", lambda b: report(notes=b.props.text))

subscribe = Gtk.CheckButton(label="Subscribe")
subscribe.connect("toggled", lambda w: report(subscribe=w.get_active()))

radio = Gtk.CheckButton if GTK4 else Gtk.RadioButton
small = radio(label="Small", active=True)
large = radio(label="Large", group=small)
large.connect("toggled", lambda w: report(size="large" if w.get_active() else "small"))

country = Gtk.ComboBoxText()
for name in ("Canada", "Japan", "Norway"):
    country.append_text(name)
country.set_active(0)
country.connect("changed", lambda w: report(country=w.get_active_text()))

volume = Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 100, 1)
volume.set_hexpand(True)
volume.connect("value-changed", lambda w: report(volume=round(w.get_value())))

keep = button("Keep", lambda: report(pressed=keep.get_label()))
orders = box(order(1), order(2))

if GTK4:
    items = Gtk.ListBox()
    for row in range(ROWS):
        items.append(Gtk.Label(label=f"Item {row}"))
    items.connect("row-selected", lambda _, row: row and report(item=row.get_child().get_text()))
    items.update_property([Gtk.AccessibleProperty.LABEL], ["Items"])
else:
    store = Gtk.ListStore(str)
    for row in range(ROWS):
        store.append([f"Item {row}"])
    items = Gtk.TreeView(model=store, headers_visible=False)
    items.append_column(Gtk.TreeViewColumn("Item", Gtk.CellRendererText(), text=0))
    items.get_selection().connect(
        "changed", lambda s: (row := s.get_selected()[1]) and report(item=store[row][0])
    )
    items.get_accessible().set_name("Items")

wrap(
    window,
    box(
        labelled("Name", entry("name")),
        labelled("Password", entry("password", visibility=False)),
        labelled("Serial", entry("serial", text="SN-1", editable=False)),
        labelled("Notes", notes),
        box(subscribe, small, large),
        labelled("Country", country),
        labelled("Volume", volume),
        box(
            button("Count", count),
            button("Locked", lambda: report(locked=True), sensitive=False),
            button("Nothing", lambda: None),
            button("Later", lambda: GLib.timeout_add(1500, status.set_text, "Finished")),
            button("Ask", ask),
        ),
        box(keep, button("Swap", lambda: keep.set_label("Erase")), clicks, status),
        orders,
        wrap(Gtk.ScrolledWindow(height_request=120, vexpand=True), items),
        vertical=True,
    ),
)
loop = GLib.MainLoop()
window.connect("close-request" if GTK4 else "destroy", lambda _: loop.quit())
window.present() if GTK4 else window.show_all()
GLib.idle_add(lambda: report(ready=True))
state.answer_barriers(GLib.timeout_add)
loop.run()
