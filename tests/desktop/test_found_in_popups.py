"""Menus, popovers and tooltips that were in the way, or were misread."""

import pytest

from rig.cases import Case

POPOVER = """
    group, menu = Gio.SimpleActionGroup(), Gio.Menu()
    wrap = Gio.SimpleAction.new_stateful('wrap', None, GLib.Variant('b', True))
    wrap.connect('notify::state', lambda it, _: log(it.get_state().unpack()))
    group.add_action(wrap); w.insert_action_group('win', group); menu.append('Wrap', 'win.wrap')
    add(Gtk.MenuButton(label='Options', menu_model=menu))
    plain, column = Gtk.Popover(), Gtk.Box(); column.add(Gtk.CheckButton(label='Numbers'))
    plain.add(column); column.show_all(); add(Gtk.MenuButton(label='View', popover=plain))
    w.set_default_size(300, 300)
"""
MENU_AND_FIELD = {
    "gtk3": """
        bar, top, menu = Gtk.MenuBar(), Gtk.MenuItem(label='Edit'), Gtk.Menu()
        menu.add(item := Gtk.MenuItem.new_with_mnemonic('_Delete')); top.set_submenu(menu)
        item.connect('activate', lambda _: log('deleted')); bar.add(top); add(bar)
        add(field := Gtk.Entry(text='old')); field.get_accessible().set_name('Name')
    """,
    "qt": """
        add(bar := QMenuBar()); bar.addMenu('Edit').addAction('&Delete', lambda: log('deleted'))
        add(QLineEdit('old', accessibleName='Name'))
    """,
}


def test_a_tick_that_is_only_drawn_is_not_taken_for_an_empty_box(hand, open_case):
    case = open_case("gtk3", POPOVER)
    hand("click", "Options", "--expect", "Wrap")
    assert hand.one("name=Wrap")["states"][-1] == "untold"
    for argv in (["uncheck"], ["check"], ["is", "checked"], ["expect", "--state", "unchecked"]):
        assert hand.fails("unsupported", *argv, "Wrap")["delivered"] == "no"
    assert case.log == []
    turned = hand("toggle", "Wrap")
    assert (turned["verified"], turned["changed"], case.log) == (None, True, [False])
    hand("press", "escape")
    hand("click", "View", "--expect", "Numbers")
    assert hand("check", "Numbers")["verified"]


def test_a_click_beside_an_open_popover_does_more_than_close_it(hand, open_case):
    save = "    box.pack_end(it := Gtk.Button(label='Save'), False, False, 0)\n"
    case = open_case("gtk3", POPOVER + save + "    it.connect('clicked', lambda _: log('saved'))")
    hand("click", "Options", "--expect", "Wrap")
    hand("click", "Save", "--via", "input")
    assert case.log == ["saved"]


@pytest.mark.parametrize("toolkit", MENU_AND_FIELD)
def test_keys_for_a_field_do_not_choose_from_an_open_menu(hand, open_case, toolkit):
    case = open_case(toolkit, MENU_AND_FIELD[toolkit])
    hand("click", "Edit", "--via", "input", "--expect", "Delete")
    assert hand("fill", "Name", "d", "--via", "input")["verified"]
    assert case.log == []


def test_gtk_2_tells_its_open_menu_and_its_current_tab(desktop, hand):
    (folder := desktop.home / "letters").mkdir()
    hand("launch", "pcmanfm", folder)
    assert "New Tab" in [it["name"] for it in hand("click", "File")["diff"]["added"]]
    hand("click", "role=menuitem name='New Tab'", "--expect", "role=tab")
    hand("fill", "role=textbox", "/usr")
    hand("press", "enter", "--expect", "role=tab name=usr")
    assert hand("select", "role=tablist", "letters")["verified"]
    assert desktop.window("^letters$")
    hand("quit", "pcmanfm", "--force")


def test_a_menu_that_was_not_found_leaves_the_keys_to_the_text(hand, open_case):
    case = open_case("qt", """
        w.layout().setMenuBar(bar := QMenuBar()); add(field := QLineEdit()); field.setFocus()
        bar.addMenu("&File").addAction("&Quit", lambda: log("quit"))
        field.textEdited.connect(log)
    """)  # fmt: skip
    hand.fails("not_found", "menu", "File > Nope")
    hand("type", "fq")
    assert case.log == ["f", "fq"]


def test_a_tooltip_does_not_keep_a_window_from_the_focus(hand, open_case, show_tooltip, bystander):
    case = open_case(
        "gtk4",
        """
        add(Gtk.Button(label='Folder', tooltip_text='The current folder'))
        add(it := Gtk.Entry()); it.connect('changed', lambda it: log(it.get_text()))
        """,
    )
    show_tooltip("Folder")
    bystander()
    assert hand("type", "x", "--into", "role=textbox")["verified"]
    assert case.log == ["x"]


def test_a_press_beside_an_open_menu_closes_it(hand, open_case):
    open_case("qt", MENU_AND_FIELD["qt"] + "    add(QPushButton('Other'))")
    hand("click", "Edit", "--expect", "Delete")
    assert "Delete" in [it["name"] for it in hand("click", "Other")["diff"]["removed"]]


def test_a_popover_that_a_call_has_opened_does_not_keep_keys_away(hand, open_case, bystander):
    case = open_case(
        "gtk4",
        """
        menu = Gio.Menu(); menu.append('About', 'app.about')
        add(Gtk.MenuButton(label='More', menu_model=menu))
        add(it := Gtk.Entry()); it.connect('changed', lambda it: log(it.get_text()))
        """,
    )
    typed = bystander()
    hand("click", "More", "--via", "api", "--expect", "About")
    assert hand("type", "x", "--into", "role=textbox")["verified"]
    assert (case.log, typed()) == (["x"], "")


def test_a_popup_that_is_in_no_tree_is_a_change(hand, open_case):
    open_case(
        "qt",
        """
        popup = QWidget(w, Qt.WindowType.Popup); popup.setGeometry(900, 700, 120, 80)
        add(QPushButton('Quick open', clicked=popup.show))
        """,
    )
    assert hand("click", "Quick open")["changed"]


def test_a_menu_whose_items_qt_has_lost_says_so(hand, open_case):
    case = open_case(
        "qt",
        """
        rename = QAction('Rename', triggered=lambda: log('renamed'))
        def show():
            menu = QMenu(w); menu.addAction('Open'); menu.addAction(rename)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose); menu.popup(w.pos())
        add(QPushButton('More', clicked=show))
        """,
    )
    hand("click", "More", "--via", "input", "--expect", "Rename")
    assert hand("menu", "list")["notes"] == []
    hand("press", "escape", "--expect-gone", "Rename")
    hand("click", "More", "--via", "input", "--expect", "Open")
    listed = hand("menu", "list")
    # A Qt that no longer loses the item may list it.
    assert ("Rename" in [it["name"] for it in listed["items"]]) != bool(listed["notes"])
    assert hand("text")["complete"] != bool(listed["notes"])
    assert case.log == []


def test_a_menu_item_that_is_chosen_by_hand_is_given_time_to_work(hand, open_case):
    open_case(
        "qt",
        """
        add(bar := QMenuBar()); add(label := QLabel('Upright'))
        bar.addMenu('View').addAction('Turn', lambda: later(150, lambda: label.setText('Turned')))
        """,
    )
    diff = hand("menu", "View > Turn", "--via", "input")["diff"]
    assert "Turned" in [it["name"] for it in diff["added"] + diff["changed"]]


def test_a_radio_item_is_chosen_by_hand(hand, open_case):
    case = open_case(
        "gtk3",
        """
        bar, top, menu = Gtk.MenuBar(), Gtk.MenuItem(label='View'), Gtk.Menu()
        menu.add(basic := Gtk.RadioMenuItem(label='Basic')); top.set_submenu(menu); bar.add(top)
        menu.add(paper := Gtk.RadioMenuItem(label='Paper', group=basic)); add(bar)
        menu.add(Gtk.CheckMenuItem(label='Toolbar'))
        paper.connect('toggled', lambda it: log(it.get_active()))
        """,
    )
    hand("menu", "View > Paper", "--via", "input")
    assert case.log == [True]


def test_a_tick_in_a_popover_of_one_box_is_untold(hand, open_case):
    open_case(
        "gtk3",
        """
        popover, rows = Gtk.Popover(), Gtk.Box(orientation=1); w.set_default_size(300, 300)
        rows.add(Gtk.ModelButton(text='Copy'))
        rows.add(Gtk.ModelButton(text='Size', role=1, active=True))
        popover.add(rows); rows.show_all(); add(Gtk.MenuButton(label='Options', popover=popover))
        """,
    )
    hand("click", "Options", "--expect", "Size")
    hand.fails("unsupported", "check", "Size")


def test_a_menu_is_hit_in_a_window_whose_place_qt_has_lost(hand, open_case, desktop):
    case = open_case(
        "qt",
        """
        add(bar := QMenuBar()); menu = bar.addMenu('Edit'); w.resize(300, 200)
        for it in range(6): menu.addAction(f'Item {it}', lambda it=it: log(it))
        on_signal(lambda: (w.setWindowFlag(Qt.WindowType.FramelessWindowHint), w.show()))
        """,
    )
    hand("window", "move", "20,30")
    case.signal()
    hand("grab", "Case")
    hand("menu", "Edit > Item 1", "--via", "input")
    assert case.log == [1]


def test_a_menu_that_is_filled_as_it_opens_is_opened_each_time(hand, open_case):
    case = open_case(
        "gtk3",
        """
        add(bar := Gtk.MenuBar()); openings = []
        def fill(top):
            menu = top.get_submenu(); menu.foreach(menu.remove); openings.append(top)
            menu.add(item := Gtk.MenuItem(label='All', visible=True))
            item.connect('activate', lambda _, number=len(openings): log(number))
        for name in 'File', 'Edit', 'View':
            bar.add(top := Gtk.MenuItem(label=name, submenu=Gtk.Menu()))
            top.connect('select', fill)
        """,
    )
    for _ in range(2):
        hand("menu", "Edit > All")
    assert case.log == [1, 2]


def test_an_option_that_opens_its_list_again_is_chosen_once(hand, open_case):
    case = open_case(
        "gtk3",
        """
        add(box_ := Gtk.ComboBoxText())
        for it in ("Usual", "More"): box_.append_text(it)
        def changed(_):
            if box_.get_active_text() == "More":
                log("More"); box_.set_active(0); box_.append_text("Rare"); box_.popup()
        box_.set_active(0); box_.connect("changed", changed)
        """,
    )
    assert not hand("select", "role=combobox", "More")["verified"]
    assert case.log == ["More"]
    assert hand("select", "role=combobox", "Rare")["verified"]
    assert "menuitem" not in hand.text("snapshot")


def test_the_window_that_follows_a_first_dialog_becomes_current(hand, desktop):
    case = Case(desktop, "gtk3", """
        w.set_type_hint(1); add(start := Gtk.Button(label="Start"))
        start.connect("clicked", lambda _: w.hide())
        main = Gtk.Window(title="Main"); main.add(save := Gtk.Button(label="Save"))
        save.connect("clicked", lambda _: log("saved")); on_signal(main.show_all)
    """)  # fmt: skip
    hand("grab", "title=Case", "--timeout", "30s")
    hand("click", "Start")
    hand.fails("window_gone", "snapshot")
    case.signal()
    hand("wait", "--window", "title=Main")
    hand("click", "Save")
    assert case.log == ["saved"]


def test_the_menu_of_a_button_has_submenus_and_is_told_from_its_namesake(hand, open_case):
    case = open_case("gtk3", """
        for owner in ("first", "second"):
            menu, inner = Gtk.Menu(), Gtk.Menu()
            menu.append(Gtk.MenuItem(label="Open"))
            menu.append(Gtk.MenuItem(label="Select", submenu=inner))
            inner.append(item := Gtk.MenuItem(label="All")); menu.show_all()
            item.connect("activate", lambda _, owner=owner: log(owner))
            add(Gtk.MenuButton(popup=menu))
    """)  # fmt: skip
    ref = hand.fails("ambiguous", "menu", "Menu > Open")["details"]["candidates"][1]["ref"]
    assert [it["name"] for it in hand("menu", "list", ref)["items"]] == ["Open", "Select"]
    hand("menu", f"{ref} > Select > All")
    assert case.log == ["second"]


def test_a_menu_is_not_begun_at_a_ref_that_has_another_name_by_now(hand, open_case):
    case = open_case("gtk3", """
        menu = Gtk.Menu(); menu.append(item := Gtk.MenuItem(label="Delete")); menu.show_all()
        item.connect("activate", lambda _: log("deleted"))
        add(button := Gtk.MenuButton(popup=menu, label="Draft"))
        on_signal(lambda: button.set_label("Final"))
    """)  # fmt: skip
    ref = hand.one("Draft")["ref"]
    case.signal()
    hand.fails("stale_ref", "menu", f"{ref} > Delete")
    assert case.log == []


def test_a_second_menu_has_the_actions_of_the_first_and_waits_out_a_guard(hand, open_case):
    case = open_case("qt", """
        import time
        class Guarded(QMenu):
            def mouseReleaseEvent(self, event):
                if time.monotonic() > self.born + 0.45: super().mouseReleaseEvent(event)
        shared, menus = [QAction(it) for it in ("Edit", "Revert", "Hidden")], []
        shared[2].setVisible(False)
        def show(_):
            menus.append(menu := Guarded(w)); menu.born = time.monotonic()
            for number in range(len(menus)): menu.addAction(f"Own {number}")
            menu.addSeparator(); menu.addActions(shared)
            menu.triggered.connect(lambda it: menu is menus[-1] and log(it.text()))
            menu.popup(QCursor.pos())
        add(label := QLabel("File", contextMenuPolicy=Qt.ContextMenuPolicy.CustomContextMenu))
        label.customContextMenuRequested.connect(show)
    """)  # fmt: skip
    hand("right-click", "File")
    hand("menu", "Edit")
    added = hand("right-click", "File")["diff"]["added"]
    assert [it["name"] for it in added[1:]] == ["Own 0", "Own 1", "Edit", "Revert"]
    hand("menu", "Revert")
    assert case.log == ["Edit", "Revert"]


def test_enter_after_a_fill_in_a_popover_goes_to_the_field(hand, open_case):
    case = open_case("gtk4", """
        inside = Gtk.Box(); inside.append(cancel := Gtk.Button(label="Cancel"))
        inside.append(entry := Gtk.Entry())
        cancel.connect("clicked", lambda _: log("cancelled"))
        entry.connect("activate", lambda _: log(entry.get_text()))
        add(Gtk.MenuButton(label="New", popover=Gtk.Popover(child=inside)))
    """)  # fmt: skip
    hand("click", "role=button name=New")
    hand("fill", "role=textbox", "Milk")
    hand("press", "enter")
    assert case.log == ["Milk"]


def test_an_item_that_keeps_its_menu_open_is_clicked_once(hand, open_case):
    case = open_case("qt", """
        class Staying(QMenu):
            def mouseReleaseEvent(self, event):
                if item := self.actionAt(event.pos()): log(item.text()); item.setText("Unmute")
        menu = Staying(w); menu.addAction("Mute")
        add(label := QLabel("File", contextMenuPolicy=Qt.ContextMenuPolicy.CustomContextMenu))
        label.customContextMenuRequested.connect(lambda _: menu.popup(QCursor.pos() + QPoint(9, 9)))
    """)  # fmt: skip
    hand("right-click", "File")
    hand("menu", "Mute")
    assert case.log == ["Mute"]
