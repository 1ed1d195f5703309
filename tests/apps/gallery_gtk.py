"""A window with every kind of control, in GTK. Usage: gallery_gtk.py 3|4 STATE_FILE ROWS"""

import sys

import gi
from account import Account

GTK4, ROWS = sys.argv[1] == "4", int(sys.argv[3])
gi.require_version("Gtk", f"{sys.argv[1]}.0")
gi.require_version("Gdk", f"{sys.argv[1]}.0")
from gi.repository import Gdk, Gio, GLib, Gtk  # noqa: E402

state = Account(sys.argv[2])
report = state.report


def box(*children, vertical=False):
    result = Gtk.Box(orientation=Gtk.Orientation(int(vertical)), spacing=6)
    for child in children:
        (result.append if GTK4 else result.add)(child)
    return result


def wrap(parent, child):
    (parent.set_child if GTK4 else parent.add)(child)
    return parent


def on(widget, signal, action):
    widget.connect(signal, lambda *arguments: action(*arguments) and None)
    return widget


def named(widget, name):
    if GTK4:
        widget.update_property([Gtk.AccessibleProperty.LABEL], [name])
    else:
        widget.get_accessible().set_name(name)
    return widget


def scrolled(child, height=110):
    return wrap(Gtk.ScrolledWindow(height_request=height, hexpand=True), child)


def button(text, action):
    return on(Gtk.Button(label=text), "clicked", lambda _: action())


def menu(*entries):
    model = Gio.Menu()
    for entry in entries:
        if isinstance(entry, tuple):
            model.append_submenu(entry[0], menu(*entry[1:]))
        else:
            model.append(entry, f"do.{entry.rstrip('.')}")
    return model


def actions():
    group = Gio.SimpleActionGroup()
    for name in ("New", "PDF", "Print", "Rename", "Delete", "About"):
        action = Gio.SimpleAction(name=name, enabled=name != "Print")
        group.add_action(on(action, "activate", lambda it, _: report(chosen=it.get_name())))
    grid = Gio.SimpleAction.new_stateful("Grid", None, GLib.Variant("b", False))
    group.add_action(on(grid, "notify::state", lambda it, _: report(grid=it.get_state().unpack())))
    return group


def menus():
    model = menu(("File", "New", ("Export", "PDF..."), "Print"), ("View", "Grid"))
    bar = (Gtk.PopoverMenuBar if GTK4 else Gtk.MenuBar).new_from_model(model)
    return box(bar, Gtk.MenuButton(label="More", menu_model=menu("About")))


def tabs():
    notebook = Gtk.Notebook()
    for name in ("First", "Second"):
        notebook.append_page(Gtk.Label(label=f"{name} page"), Gtk.Label(label=name))
    return on(notebook, "switch-page", lambda _, __, number: report(tab=number))


def small_controls():
    quantity = named(Gtk.SpinButton.new_with_range(0, 10, 1), "Quantity")
    font = named(Gtk.ComboBoxText.new_with_entry(), "Font")
    font.append_text("Sans")
    wifi = named(Gtk.Switch(valign=Gtk.Align.CENTER), "Wifi")
    icon = Gtk.Button.new_from_icon_name("x-unnamed", *([] if GTK4 else [Gtk.IconSize.BUTTON]))
    icon.set_tooltip_text("Synchronise")
    return box(
        on(quantity, "value-changed", lambda it: report(quantity=it.get_value_as_int())),
        on(font, "changed", lambda it: report(font=it.get_active_text())),
        on(wifi, "notify::active", lambda it, _: report(wifi=it.get_active())),
        on(Gtk.ToggleButton(label="Bold"), "toggled", lambda it: report(bold=it.get_active())),
        on(icon, "clicked", lambda _: report(chosen="Synchronise")),
    )


def colour():
    names = ["Red", "Green", *(f"Grey {number}" for number in range(60))]
    if GTK4:
        choice = Gtk.DropDown.new_from_strings(names)
        on(choice, "notify::selected", lambda it, _: report(colour=names[it.get_selected()]))
    else:
        choice = Gtk.ComboBoxText()
        for name in names:
            choice.append_text(name)
        choice.set_active(0)
        on(choice, "changed", lambda it: report(colour=it.get_active_text()))
    label = Gtk.Label(label="Colour")
    label.set_mnemonic_widget(choice)
    return box(label, choice)


def details():
    expander = wrap(Gtk.Expander(label="Details"), Gtk.Label(label="Fine print"))
    return on(expander, "notify::expanded", lambda it, _: report(details=it.get_expanded()))


def factory(make):
    return on(Gtk.SignalListItemFactory(), "bind", lambda _, item: item.set_child(make(item)))


def tree():
    if GTK4:

        def branch(item):
            return Gtk.StringList.new(["Apple"]) if item.get_string() == "Fruit" else None

        def row(item):
            label = Gtk.Label(label=item.get_item().get_item().get_string())
            return Gtk.TreeExpander(list_row=item.get_item(), child=label)

        model = Gtk.TreeListModel.new(Gtk.StringList.new(["Fruit", "Nuts"]), False, False, branch)
        on(model, "items-changed", lambda it, *_: report(fruit_open=it.get_n_items() > 2))
        return Gtk.ListView(model=Gtk.SingleSelection(model=model), factory=factory(row))
    store = Gtk.TreeStore(str)
    store.append(store.append(None, ["Fruit"]), ["Apple"])
    store.append(None, ["Nuts"])
    view = Gtk.TreeView(model=store, headers_visible=False)
    view.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
    on(view, "row-expanded", lambda *_: report(fruit_open=True))
    return on(view, "row-collapsed", lambda *_: report(fruit_open=False))


def prices():
    rows = [("Tea", "3"), ("=cmd()", "-4")]
    if GTK4:
        view = Gtk.ColumnView(model=Gtk.NoSelection(model=Gtk.StringList.new(["0", "1"])))
        for number, title in enumerate(("Product", "Price")):
            cell = factory(lambda item, at=number: Gtk.Label(label=rows[item.get_position()][at]))
            view.append_column(Gtk.ColumnViewColumn(title=title, factory=cell))
        return view
    store = Gtk.ListStore(str, str)
    for row in rows:
        store.append(row)

    def edited(_, path, text):
        store[path][1] = text
        report(price=text)

    view = Gtk.TreeView(model=store)
    view.append_column(Gtk.TreeViewColumn("Product", Gtk.CellRendererText(), text=0))
    price = on(Gtk.CellRendererText(editable=True), "edited", edited)
    view.append_column(Gtk.TreeViewColumn("Price", price, text=1))
    return view


def guests():
    names = ["Ann", "Bo", "Cy"]
    people = Gtk.ListBox(selection_mode=Gtk.SelectionMode.MULTIPLE, activate_on_single_click=False)
    for name in names:
        people.insert(Gtk.Label(label=name), -1)

    def selected(_):
        report(guests=sorted(names[row.get_index()] for row in people.get_selected_rows()))

    on(people, "row-activated", lambda _, row: report(opened=names[row.get_index()]))
    return on(people, "selected-rows-changed", selected)


def songs():
    """A list that makes its rows only when they are shown."""
    names = [f"Song {number}" for number in range(ROWS * 20)]
    if GTK4:
        model = Gtk.SingleSelection(model=Gtk.StringList.new(names))
        on(model, "selection-changed", lambda it, *_: report(song=names[it.get_selected()]))
        row = factory(lambda item: Gtk.Label(label=item.get_item().get_string()))
        return Gtk.ListView(model=model, factory=row)
    store = Gtk.ListStore(str)
    for name in names:
        store.append([name])
    view = Gtk.TreeView(model=store, headers_visible=False)
    view.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
    on(view, "cursor-changed", lambda it: (at := it.get_cursor()[0]) and report(song=names[at[0]]))
    return view


def parcel_and_van():
    parcel, van = Gtk.Label(label="Parcel"), Gtk.Label(label="Van", hexpand=True)
    context = menu("Rename", "Delete")
    if GTK4:
        holder = box(parcel)
        popover = Gtk.PopoverMenu.new_from_model(context)
        popover.set_parent(holder)
        content = Gdk.ContentProvider.new_for_value("parcel")
        drop = Gtk.DropTarget.new(str, Gdk.DragAction.COPY)
        drop.connect("drop", lambda _, text, *__: report(dropped=text) or True)
        parcel.add_controller(Gtk.DragSource(content=content))
        parcel.add_controller(on(Gtk.GestureClick(button=3), "pressed", lambda *_: popover.popup()))
        van.add_controller(drop)
        van.add_controller(
            on(Gtk.EventControllerMotion(), "enter", lambda *_: report(hovered=True))
        )
        return box(holder, van)
    parcel, van = wrap(Gtk.EventBox(), parcel), wrap(Gtk.EventBox(), van)
    popup = Gtk.Menu.new_from_model(context)
    popup.attach_to_widget(parcel)
    on(parcel, "button-press-event", lambda _, it: it.button == 3 and popup.popup_at_pointer(it))
    parcel.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
    parcel.drag_source_add_text_targets()
    on(parcel, "drag-data-get", lambda _, __, data, *___: data.set_text("parcel", -1))
    van.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
    van.drag_dest_add_text_targets()
    on(van, "drag-data-received", lambda *it: report(dropped=it[4].get_text()))
    return box(parcel, on(van, "enter-notify-event", lambda *_: report(hovered=True)))


def choose_file(action):
    dialog = Gtk.FileChooserDialog(title="Choose", transient_for=window, modal=True, action=action)
    dialog.add_button("_Cancel", Gtk.ResponseType.CANCEL)
    dialog.add_button("_OK", Gtk.ResponseType.ACCEPT)
    dialog.set_default_response(Gtk.ResponseType.ACCEPT)

    def answered(_, response):
        accepted = response == Gtk.ResponseType.ACCEPT
        path = dialog.get_file().get_path() if accepted else "cancelled"
        ask("Cancel", "Retry") if path.endswith(".refused") else report(file=path)
        dialog.destroy()

    on(dialog, "response", answered).present()


def ask(*labels):
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, title="?", text="...?")
    dialog.add_button(labels[0], Gtk.ResponseType.CANCEL)
    for number, label in enumerate(labels[1:], 1):
        dialog.add_button(label, number)

    def answered(_, response):
        report(answer=labels[max(response, 0)])
        dialog.destroy()

    on(dialog, "response", answered).present()


GLib.set_prgname("gallery")
if GTK4:
    Gtk.init()
window = Gtk.Window(title="Gallery", default_width=640)
window.insert_action_group("do", actions())
steps = (button(f"Step {it}", lambda it=it: report(step=it)) for it in range(ROWS))
content = box(
    menus(),
    tabs(),
    small_controls(),
    colour(),
    details(),
    box(scrolled(named(tree(), "Folders")), scrolled(named(prices(), "Prices"))),
    box(scrolled(named(guests(), "Guests")), scrolled(named(songs(), "Songs"))),
    scrolled(box(*steps, vertical=True)),
    parcel_and_van(),
    box(
        button("Load", lambda: choose_file(Gtk.FileChooserAction.OPEN)),
        button("Store", lambda: choose_file(Gtk.FileChooserAction.SAVE)),
        button("German", lambda: ask("Hilfe", "Abbrechen", "Senden")),
        button("Japanese", lambda: ask("キャンセル(_C)", "保存(_S)")),
        button("Unclear", lambda: ask("Cancel", "Archive", "Erase")),
    ),
    Gtk.Label(label="Last"),
    vertical=True,
)
wrap(window, content).present() if GTK4 else wrap(window, content).show_all()
GLib.idle_add(lambda: report(ready=True))
state.answer_barriers(GLib.timeout_add)
GLib.MainLoop().run()
