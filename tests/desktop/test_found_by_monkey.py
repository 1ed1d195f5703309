"""Wrong answers and needless refusals that `scripts/real-apps` found, each cut down to a case."""

from pathlib import Path

import monkey
import pytest

from rig import browsers, documents, until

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


def test_a_field_with_no_name_is_offered_for_what_it_shows(hand, open_case):
    open_case("gtk3", "add(Gtk.Entry(text='Add a title')); add(Gtk.Entry(text='Other'))")
    error = hand.fails("not_found", "fill", "Add a title", "Plans", "--timeout", "100ms")
    assert [it["value"] for it in error["details"]["candidates"]] == ["Add a title"]


def test_a_menu_that_was_not_found_leaves_the_keys_to_the_text(hand, open_case):
    case = open_case("qt", """
        w.layout().setMenuBar(bar := QMenuBar()); add(field := QLineEdit()); field.setFocus()
        bar.addMenu("&File").addAction("&Quit", lambda: log("quit"))
        field.textEdited.connect(log)
    """)  # fmt: skip
    hand.fails("not_found", "menu", "File > Nope")
    hand("type", "fq")
    assert case.log == ["f", "fq"]


def test_a_number_is_taken_with_its_unit_and_a_label_offers_its_field(hand, open_case):
    case = open_case("qt", """
        add(QLabel("Margin")); add(box := QDoubleSpinBox(suffix=" in", accessibleName="Top"))
        box.valueChanged.connect(log)
    """)  # fmt: skip
    error = hand.fails("unsupported", "fill", "Margin", "2 in")
    assert [it["name"] for it in error["details"]["candidates"]] == ["Top"]
    assert hand("fill", "Top", "2 in")["verified"] is True
    assert case.log[-1] == 2


def test_a_link_in_a_label_has_a_name_and_takes_a_click(hand, open_case):
    case = open_case(
        "gtk3",
        """
        words = 'Für <a href="a">terms</a> or <a href="b">more help</a>'
        add(it := Gtk.Label(use_markup=True, label=words))
        it.connect('activate-link', lambda _, where: log(where) or True)
        """,
    )
    hand("click", "role=link name='more help'")
    hand("click", "role=link name=terms")
    assert case.log == ["b", "a"]


def test_the_items_of_a_disabled_list_are_disabled(hand, open_case):
    open_case(
        "gtk3",
        """
        rows = Gtk.ListStore(str); rows.append(['Cone'])
        add(view := Gtk.TreeView(model=rows, sensitive=False))
        view.append_column(Gtk.TreeViewColumn('Shape', Gtk.CellRendererText(), text=0))
        """,
    )
    hand.fails("disabled", "select", "role=list", "Cone")


def test_a_display_that_qt_only_names_is_read(hand, open_case):
    open_case(
        "qt",
        """
        add(display := QFrame(accessibleName='0', minimumHeight=30))
        add(QPushButton('Seven', clicked=lambda: display.setAccessibleName('7')))
        """,
    )
    assert [it["name"] for it in hand("click", "Seven")["diff"]["changed"]] == ["7"]


def test_qt_controls_that_hold_a_field_are_set(hand, open_case):
    case = open_case(
        "qt",
        """
        add(zoom := QComboBox(editable=True)); zoom.addItems(['50%', '200%'])
        zoom.textActivated.connect(log)
        add(page := QSpinBox(suffix=' / 3', minimum=1, maximum=3)); page.valueChanged.connect(log)
        """,
    )
    assert hand("select", "role=combobox", "200%")["verified"]
    assert hand("fill", "role=spinbutton", "2")["verified"]
    assert case.log == ["200%", 2]


def test_what_qt_has_squeezed_shut_or_scrolled_away_is_not_shown(hand, open_case):
    open_case(
        "qt",
        """
        add(panes := QSplitter()); [panes.addWidget(QTextEdit(it)) for it in ('Open', 'Shut')]
        panes.setSizes([1, 0])
        add(tree := QTreeWidget(maximumWidth=250)); tree.setHeaderLabels(list('ABCDEFGH'))
        tree.setColumnHidden(1, True)
        """,
    )
    shown = [it["value"] or it["name"] for it in hand("snapshot")["elements"]]
    assert {"Open", "A", "C"} <= set(shown)
    assert not {"Shut", "B", "H"} & set(shown)


def test_a_button_that_never_takes_the_focus_is_refused_before_any_key(hand, open_case):
    case = open_case(
        "gtk3",
        """
        add(Gtk.Entry()); add(Gtk.Button(label='Tool', can_focus=False))
        w.connect('key-press-event', lambda *_: log('key'))
        """,
    )
    hand.fails("unsupported", "focus", "Tool")
    assert case.log == []


def test_what_happens_to_windows_is_a_change(hand, open_case, desktop):
    open_case(
        "gtk3",
        """
        other = Gtk.Window(title='Effects'); other.add(Gtk.Label(label='None'))
        for label, do in ('Show', other.show_all), ('Hide', other.hide), ('Grow', w.maximize):
            add(it := Gtk.Button(label=label)); it.connect('clicked', lambda _, do=do: do())
        """,
    )
    hand("click", "Show")
    desktop.window("^Effects$")
    removed = hand("click", "Hide", "--window", "Case")["diff"]["removed"]
    assert [it["name"] for it in removed] == ["Effects"]
    assert 'window "Case" [maximized]' in hand.text("click", "Grow")


def test_a_sorted_column_is_a_change_though_no_row_moves(hand, open_case):
    case = open_case(
        "qt",
        """
        add(tree := QTreeWidget()); tree.setHeaderLabels(['Name', 'Size'])
        tree.setSortingEnabled(True)
        tree.header().sortIndicatorChanged.connect(lambda at, _: log(at))
        """,
    )
    assert hand("click", "Size")["painted"]
    assert case.log == [1]


def test_cancel_closes_a_dialog_whose_field_keeps_escape(hand, open_case, desktop):
    open_case(
        "gtk3",
        """
        def ask(_):
            it = Gtk.Dialog(title='Categories', transient_for=w, modal=True)
            it.add_button('Close', 1)
            it.connect('key-press-event', lambda _, key: key.keyval == 0xFF1B)
            it.connect('response', lambda *_: it.destroy()); it.show_all()
        add(button := Gtk.Button(label='Manage')); button.connect('clicked', ask)
        """,
    )
    hand("click", "Manage", "--expect", "Close")
    assert hand("dialog", "cancel")["verified"]
    assert until(lambda: not desktop.ids("^Categories$"))


def test_scrolling_to_an_end_is_read_back(hand, open_case):
    case = open_case(
        "gtk3",
        """
        add(pane := Gtk.ScrolledWindow(height_request=150)); pane.add(text := Gtk.TextView())
        text.get_buffer().set_text('line\\n' * 200); bar = pane.get_vadjustment()
        on_signal(lambda: log(bar.get_value() + bar.get_page_size() == bar.get_upper()))
        """,
    )
    assert hand("scroll", "bottom")["verified"]
    case.signal()
    assert case.log == [True]
    assert hand("scroll", "top")["verified"]


def test_a_change_that_only_pixels_show_is_a_change(hand, open_case):
    open_case(
        "gtk3",
        """
        add(text := Gtk.TextView(width_request=300, height_request=200))
        dark = Gtk.CssProvider(); dark.load_from_data(b'text { background: black }')
        add(it := Gtk.Button(label='Dark')); add(Gtk.Button(label='Nothing'))
        it.connect('clicked', lambda _: text.get_style_context().add_provider(dark, 800))
        """,
    )
    for via in ("api", "input"):
        assert not hand("click", "Nothing", "--via", via)["changed"]
    done = hand("click", "Dark")
    assert done["changed"]
    assert done["painted"]["width"] >= 290


def test_a_mark_that_moves_to_the_target_is_a_change(hand, open_case):
    case = open_case("qt", """
        days = [QToolButton(text=str(it), clicked=lambda _, it=it: mark(it)) for it in range(3)]
        def mark(chosen):
            log(chosen)
            for at, day in enumerate(days):
                day.setStyleSheet("border: 0; background:" + ("blue" if at == chosen else "white"))
        for day in days: day.setFixedSize(24, 24); add(day); add(QLabel())
        mark(0)
    """)  # fmt: skip
    assert hand("click", "name=2")["changed"] is True
    assert hand("click", "name=2")["changed"] is False
    assert case.log == [0, 2, 2]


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


def test_a_tab_beyond_the_end_of_its_bar_is_selected(hand, open_case):
    case = open_case(
        "qt",
        """
        add(tabs := QTabWidget(maximumWidth=200))
        [tabs.addTab(QTextEdit(), f'Shell number {it}') for it in range(8)]
        tabs.currentChanged.connect(log); tabs.setTabEnabled(1, False)
        """,
    )
    assert hand("select", "role=tablist", "Shell number 7")["verified"]
    hand.fails("no_effect", "select", "role=tablist", "Shell number 1")
    assert case.log == [7]


def test_a_tile_in_a_sidebar_of_libreoffice_is_hit(hand, desktop, open_file):
    open_file("soffice", documents.deck(desktop.home))
    hand("wait", tile := "role=listitem name='Title Only'", "--timeout", "30s")
    hand("wait", "--stable")
    changed = hand("click", tile)["diff"]["changed"]
    assert [it["name"] for it in changed if "selected" in it["states"]] == ["Title Only"]


@pytest.mark.slow
def test_swing_takes_the_pointer_in_its_menus_and_dialogs(hand, desktop):
    (note := desktop.home / "note.txt").write_text("one two")
    (settings := desktop.home / ".jedit").mkdir()
    (settings / "properties").write_text("firstTime=false\ntip.show=false\n")
    arguments = ("-nosplash", "-noserver", f"-settings={settings}", note)
    hand("launch", "jedit", "--timeout", "120s", "--", *arguments)
    hand("wait", "--window", "note.txt", "--timeout", "60s")
    hand("window", "move", "200,150")
    assert not hand("text")["complete"]
    hand("menu", "Edit > Word Count", "--via", "input", "--expect", "OK", "--timeout", "30s")
    hand.fails("blocked_by_dialog", "click", "role=menu name=File", "--window", "note.txt")
    hand("click", "OK", "--via", "input")
    assert until(lambda: not desktop.ids("Word Count"))
    hand("click", "role=menu name=Edit", "--expect", "Go to Line")
    hand("press", "escape", "--expect-gone", "Go to Line")
    hand("quit", "jedit", "--force")


@pytest.mark.slow
def test_a_page_in_qtwebengine_is_read_whole_or_said_not_to_be(hand, desktop):
    page = Path(monkey.__file__).with_name("page.html")
    flags = "QTWEBENGINE_CHROMIUM_FLAGS=--no-sandbox --host-resolver-rules='MAP * ~NOTFOUND'"
    hand("launch", "falkon", "--env", flags, page)
    hand("wait", "name=Customer", "--timeout", "60s")
    assert hand.one("role=combobox name=Delivery")["value"] == "Standard"
    assert "fail to sprout" in hand("text")["text"]
    assert hand("select", "role=combobox name=Delivery", "North gate")["verified"]
    assert hand("select", "Extras", "Stakes")["verified"]
    hand("quit", "falkon", "--force")
    desktop.spawn("falkon", page, QTWEBENGINE_CHROMIUM_FLAGS=flags.partition("=")[2])
    hand("wait", "--window", "Garden shop", "--timeout", "60s")
    assert not hand("text", "--window", "Garden shop")["complete"]
    hand("quit", "falkon", "--force")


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


def test_a_field_that_gtk_4_no_longer_draws_is_not_listed(hand, open_case):
    open_case(
        "gtk4",
        """
        add(stack := Gtk.Stack()); stack.add_named(Gtk.Entry(text='/home', margin_start=9), 'path')
        stack.add_named(Gtk.Label(label='Home'), 'crumbs'); add(it := Gtk.Button(label='Done'))
        it.connect('clicked', lambda _: stack.set_visible_child_name('crumbs'))
        """,
    )
    hand("click", "Done", "--expect-gone", "role=textbox")


def test_a_popup_that_is_in_no_tree_is_a_change(hand, open_case):
    open_case(
        "qt",
        """
        popup = QWidget(w, Qt.WindowType.Popup); popup.setGeometry(900, 700, 120, 80)
        add(QPushButton('Quick open', clicked=popup.show))
        """,
    )
    assert hand("click", "Quick open")["changed"]


def test_what_does_not_fit_in_a_toolbar_can_be_reached(hand, open_case):
    case = open_case(
        "qt",
        """
        add(main := QMainWindow(maximumWidth=220, minimumHeight=200))
        bar = main.addToolBar('Tools')
        for it in range(9): bar.addAction(f'Tool {it}', lambda it=it: log(it))
        """,
    )
    hand("check", "role=checkbox", "--expect", "Tool 8")
    hand("wait", "--stable", "--idle", "1s")
    hand("click", "Tool 8", "--via", "input")
    assert case.log == [8]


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


def test_a_selection_in_a_window_that_is_not_active_is_a_change(hand, open_case, bystander):
    open_case("gtk3", "add(it := Gtk.TextView()); it.get_buffer().set_text('one two')")
    bystander()
    assert hand("press", "ctrl+a")["diff"]["caret"]["selected"] == "one two"


def test_an_option_of_another_drop_down_is_not_taken_for_this_ones(hand, open_case):
    case = open_case(
        "qt",
        """
        for options in ['Home', 'Computer'], ['Text', 'All files']:
            add(it := QComboBox()); it.addItems(options); it.textActivated.connect(log)
        """,
    )
    assert hand("select", "role=combobox index=1", "All files")["verified"]
    error = hand.fails("not_found", "select", "role=combobox index=0", "Text")
    assert [it["name"] for it in error["details"]["candidates"]] == ["Home", "Computer"]
    assert case.log == ["All files"]


def test_a_field_that_drops_its_text_with_the_focus_keeps_the_focus(hand, open_case, bystander):
    case = open_case(
        "gtk3",
        """
        add(zoom := Gtk.Entry(text='100%'))
        zoom.connect('focus-out-event', lambda *_: zoom.set_text('100%'))
        zoom.connect('activate', lambda _: log(zoom.get_text()))
        """,
    )
    bystander()
    assert hand("fill", "role=textbox", "50%", "--via", "input")["verified"]
    hand("press", "enter")
    assert case.log == ["50%"]


def test_pixels_are_compared_in_a_window_that_is_only_lent_the_focus(hand, open_case, bystander):
    open_case(
        "gtk3",
        """
        add(label := Gtk.Label(label='\\n'.join(['many words in a row'] * 12)))
        def on_key(_, key):
            if key.string == 'i':
                label.set_markup(f'<span background="black">{label.get_text()}</span>')
        w.connect('key-press-event', on_key)
        """,
    )
    bystander()
    assert not hand("press", "a")["changed"]
    assert hand("press", "i")["changed"]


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


def test_a_branch_of_a_gtk_tree_is_opened_and_closed_with_keys(hand, open_case):
    case = open_case(
        "gtk3",
        """
        rows = Gtk.TreeStore(str); rows.append(rows.append(None, ['Fruit']), ['Pear'])
        add(tree := Gtk.TreeView(model=rows, height_request=100))
        tree.append_column(Gtk.TreeViewColumn('Kind', Gtk.CellRendererText(), text=0))
        for it in 'expanded', 'collapsed': tree.connect(f'row-{it}', lambda *_, it=it: log(it))
        """,
    )
    for verb in ("expand", "collapse"):
        assert hand(verb, "Fruit", "--via", "input")["verified"]
    assert case.log == ["expanded", "collapsed"]


def test_a_row_of_a_list_without_a_selection_is_clicked_by_select(hand, open_case):
    case = open_case(
        "gtk3",
        """
        add(places := Gtk.ListBox(selection_mode=0)); add(said := Gtk.Label(label='Nowhere'))
        places.add(Gtk.Label(label='Computer'))
        places.connect('row-activated', lambda *_: (log('opened'), said.set_text('Opened')))
        """,
    )
    done = hand("select", "role=list", "Computer")
    assert (done["changed"], done["verified"], case.log) == (True, None, ["opened"])


def test_a_list_that_qt_has_squeezed_shut_is_not_listed(hand, open_case):
    open_case(
        "qt", "add(QLabel('Open')); add(it := QListWidget(maximumHeight=0)); it.addItem('Shut')"
    )
    assert hand("text")["text"] == "Open"


def test_a_page_is_still_read_while_the_bar_for_searching_has_the_focus(hand, open_case):
    case = open_case("chromium", "<button onclick='log(1)'>Order</button>")
    assert hand("press", "ctrl+f", "--expect", "role=textbox name=Find")["diff"]["removed"] == []
    hand("click", "Order")
    assert case.log == [1]


def test_the_name_of_a_drop_down_with_no_choice_is_not_its_value(hand, open_case):
    open_case(
        "qt",
        """
        for name, options, at in ('Size', [], -1), ('Kind', ['a'], -1), ('Colour', ['red'], 0):
            add(it := QComboBox(accessibleName=name)); it.addItems(options); it.setCurrentIndex(at)
        """,
    )
    found = [(it["name"], it["value"]) for it in hand("find", "role=combobox")["elements"]]
    assert found[:2] == [("Size", ""), ("Kind", "")]
    assert found[2][1] == "red"


def test_words_that_a_style_sheet_adds_are_read_over_devtools(hand, open_case):
    open_case(
        "devtools",
        r"""<style>p.due::before {content: "Overdue: \"" attr(data-days) "\" "}
        p.due::after {content: "\f101"} b::after {content: " €" / "euros"}</style>
        <p class=due data-days=3>Rent</p><b>12</b>""",
    )
    assert hand("text", "role=document")["text"].split() == [
        *("Overdue:", '"3"', "Rent", "12", "€", "Loaded")
    ]


def test_numbers_that_a_style_sheet_counts_are_said_to_be_unread(hand, open_case):
    style = "<style>h2 {counter-increment: part} h2::before {content: counter(part)}</style>"
    open_case("devtools", style + "<h2>Scope</h2><p>Terms</p>")
    assert not hand("text", "role=document")["complete"]
    assert hand("text", "Terms")["complete"]


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4"])
def test_a_place_in_a_sidebar_is_opened_and_not_only_marked(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """
        add(places := Gtk.ListBox())
        for it in 'Recent', 'Home': places.insert(Gtk.Label(label=it), -1)
        places.connect('row-activated', lambda _, row: log(row.get_index()))
        """,
    )
    assert hand("select", "role=list", "Home")["verified"]
    assert case.log == [1]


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


def test_a_fill_outlasts_the_return_of_a_focus_that_was_owed(hand, open_case, bystander):
    open_case(
        "gtk3",
        """
        add(zoom := Gtk.Entry(text='100%')); add(Gtk.Button(label='Menu'))
        zoom.connect('focus-out-event', lambda *_: zoom.set_text('100%'))
        """,
    )
    bystander()
    hand("hover", "Menu")
    assert hand("fill", "role=textbox", "50%")["verified"]
    hand("wait", "--stable")
    assert hand.one("role=textbox")["value"] == "50%"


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


def test_the_formula_bar_of_calc_is_typed_into(hand, desktop, open_file):
    open_file("soffice", documents.ledger(desktop.home, 5))
    hand("type", "s", "--into", "role=textbox name='Input line'", "--timeout", "30s")
    hand("press", "enter")
    assert hand("get", "value", "cell=A1")["value"] == "Items"
    hand("click", "cell=Locked.A1")
    hand.fails("no_effect", "fill", "role=textbox name='Input line'", "free")
    assert "Protected" in hand("dialog")["text"]


def test_a_page_whose_tree_has_not_come_is_not_taken_for_empty(hand, desktop):
    rows = "".join(f"<tr><td>Order {it}<td><input value={it}>" for it in range(3000))
    (page := desktop.home / "slow.html").write_text(f"<title>Slow</title><table>{rows}</table>")
    browser = browsers.chromium(desktop, page.as_uri())
    hand("wait", "--window", "Slow", "--timeout", "60s")
    hand("grab", "Slow")
    found = hand.tries("find", "role=table", "--first")
    assert found["ok"] or "has told nothing" in found["error"]["message"]
    browser.kill()
