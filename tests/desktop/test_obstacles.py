"""What lies between the pointer or the keyboard and a target: popups, dialogs and edges."""

import pytest

from rig import until

SAVE = "add(it := Gtk.Button(label='Save')); it.connect('clicked', lambda _: log('saved'))\n"


def test_the_empty_list_of_a_drop_down_does_not_swallow_a_click(hand, open_case):
    case = open_case("gtk3", SAVE + "add(Gtk.ComboBoxText.new_with_entry())")
    assert hand("click", "role=combobox")["changed"]
    hand("click", "Save", "--via", "input")
    assert case.log == ["saved"]


def test_a_popup_that_is_in_no_tree_does_not_swallow_a_click(hand, open_case):
    case = open_case(
        "qt",
        """
        popup = QWidget(w, Qt.WindowType.Popup); popup.setGeometry(900, 700, 120, 80)
        popup.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        add(QPushButton('Quick open', clicked=popup.show)); add(QCheckBox('Wrap', toggled=log))
        """,
    )
    hand("click", "Quick open")
    assert not hand("text")["complete"]
    assert hand("check", "Wrap")["verified"]
    assert case.log == [True]


def test_keys_for_an_editor_do_not_go_to_the_field_of_an_open_popover(hand, open_case):
    case = open_case(
        "gtk4",
        """
        search = Gtk.Entry(); search.connect('changed', lambda it: log(it.get_text()))
        add(Gtk.MenuButton(label='Open', popover=Gtk.Popover(child=search)))
        add(editor := Gtk.TextView(height_request=200)); editor.grab_focus()
        """,
    )
    editor = hand.one("role=textbox")["ref"]
    hand("type", "a", "--into", editor)
    hand("click", "Open")
    assert hand("fill", editor, "tea", "--via", "input")["verified"]
    assert case.log == []


def test_a_dialog_of_the_app_is_moved_off_a_target(hand, open_case, desktop):
    case = open_case(
        "gtk3",
        SAVE
        + """
def show():
    tool = Gtk.Dialog(title='Tool', transient_for=w, default_width=500, default_height=400)
    tool.show_all()
on_signal(show)""",
    )
    save = hand.one("Save")["ref"]
    case.signal()
    desktop.window("^Tool")
    hand("click", save, "--via", "input")
    assert case.log == ["saved"]


def test_a_window_is_pulled_onto_the_screen_for_a_target_beyond_its_edge(hand, open_case):
    case = open_case("gtk3", "w.set_default_size(600, 100); box.props.halign = 1\n" + SAVE)
    hand("window", "move", "--", "-400,100")
    hand("click", "Save", "--via", "input")
    assert case.log == ["saved"]


def test_an_option_of_which_only_a_sliver_shows_is_scrolled_to(hand, open_case):
    case = open_case(
        "chromium",
        "<label>Extras <select multiple size=3 onchange='log(value)'>"
        "<option>Soil<option>Gloves<option>Twine<option>Stakes</select></label>",
    )
    assert hand("select", "Extras", "Stakes")["verified"]
    assert case.log == ["Stakes"]


def test_cancel_closes_a_tool_window_that_has_no_button_and_keeps_escape(hand, open_case, desktop):
    case = open_case(
        "gtk3",
        """
        tool = Gtk.Window(title='Tool', transient_for=w); tool.add(Gtk.Entry())
        on_signal(tool.show_all); add(Gtk.Label(label='Drawing'))
        """,
    )
    case.signal()
    desktop.window("^Tool")
    assert hand("dialog", "cancel")["verified"]
    assert until(lambda: not desktop.ids("^Tool"))


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_slider_that_takes_no_focus_is_set_with_the_wheel(hand, open_case, toolkit):
    body = {
        "gtk3": "add(it := Gtk.Scale.new_with_range(0, 0, 10, 1)); it.set_can_focus(False)\n"
        "it.set_increments(1, 1); it.connect('value-changed', lambda it: log(it.get_value()))",
        "qt": "app.setWheelScrollLines(1); add(QSlider(Qt.Orientation.Horizontal, maximum=10, "
        "focusPolicy=Qt.FocusPolicy.NoFocus, valueChanged=log))",
    }
    case = open_case(toolkit, body[toolkit])
    assert hand("fill", "role=slider", "4", "--via", "input")["verified"]
    assert case.log[-1] == 4


def test_an_alert_blocks_its_page_in_a_window_that_is_not_active(hand, open_case, bystander):
    case = open_case(
        "chromium",
        "<button onclick='alert(\"Sent\")'>Send</button><button onclick='log(1)'>Order</button>",
    )
    hand("click", "Send", "--expect", "OK")
    bystander()
    hand("wait", "Order")
    hand.fails("blocked_by_dialog", "click", "Order")
    hand("dialog", "accept")
    assert case.log == []


def test_a_tooltip_over_a_target_is_made_to_go(hand, open_case, show_tooltip):
    case = open_case(
        "gtk3",
        "add(Gtk.Button(label='Open', tooltip_text='\\n'.join(['A long explanation'] * 9)))\n"
        + "add(Gtk.Label(label='', height_request=30))\n"
        + SAVE
        + "it.props.halign = 3; it.props.width_request = 20",
    )
    show_tooltip("Open")
    hand("click", "Save", "--via", "input")
    assert case.log == ["saved"]


def test_a_context_menu_is_closed_before_a_menu_of_the_bar_opens(hand, open_case):
    open_case(
        "gtk3",
        """
        bar, top, menu = Gtk.MenuBar(), Gtk.MenuItem(label='Go'), Gtk.Menu()
        menu.add(Gtk.MenuItem(label='Home')); top.set_submenu(menu); bar.add(top); add(bar)
        add(Gtk.Entry())
        """,
    )
    hand("right-click", "role=textbox", "--expect", "Paste")
    hand("click", "Go", "--expect", "Home", "--expect-gone", "Paste")


def test_a_target_that_is_rebuilt_as_its_window_comes_forward_is_found_again(
    hand, open_case, bystander
):
    case = open_case(
        "gtk3",
        SAVE
        + """
def rebuild(*_):
    it.destroy(); add(new := Gtk.Button(label='Save', visible=True))
    new.connect('clicked', lambda _: log('saved by the new one')); w.disconnect_by_func(rebuild)
on_signal(lambda: w.connect('focus-in-event', rebuild))""",
    )
    bystander()
    case.signal()
    hand("click", "Save", "--via", "input", "--window", f"id={case.xid}")
    assert case.log == ["saved by the new one"]


def test_scrolling_to_a_row_is_not_taken_for_the_effect_of_choosing_it(hand, open_case):
    case = open_case(
        "gtk3",
        """
        rows, said = Gtk.ListBox(selection_mode=0), Gtk.Label(label='Nothing')
        [rows.add(Gtk.Label(label=f'Row {it}')) for it in range(60)]
        def chosen(_, row):
            log(row.get_index())
            if row.get_index() == 3: said.set_text('Opened')
        rows.connect('row-activated', chosen)
        add(Gtk.ScrolledWindow(child=rows, height_request=150)); add(said)
        """,
    )
    assert hand("select", "role=list", "Row 3")["verified"] is None
    hand.fails("no_effect", "select", "role=list", "Row 50")
    assert case.log == [3, 50]


def test_a_suggestion_may_fill_its_field_with_other_text_than_its_name(hand, open_case):
    open_case(
        "qt",
        """
        add(it := QComboBox(editable=True)); it.addItems(['Start', 'News', 'Mail'])
        it.activated.connect(lambda at: it.setEditText(['', 'news.example', 'Start'][at]))
        """,
    )
    hand.fails("no_effect", "select", "role=combobox", "Mail")
    chosen = hand("select", "role=combobox", "News")
    assert (chosen["verified"], chosen["target"]["value"]) == (None, "news.example")


def test_an_option_under_the_arrow_of_a_scrolling_menu_is_chosen(hand, open_case):
    case = open_case(
        "gtk3",
        """
        add(it := Gtk.ComboBoxText()); [it.append_text(f'Tool {at}') for at in range(80)]
        it.set_active(0); it.connect('changed', lambda it: log(it.get_active_text()))
        """,
    )
    hand("click", "role=combobox", "--via", "input")
    items = hand("find", "role=menuitem", "--limit", 80)["elements"]
    middles = {it["name"]: it["bounds"]["y"] + it["bounds"]["height"] // 2 for it in items}
    last = max((name for name, y in middles.items() if y < 1200), key=middles.get)
    hand("click", f"name={last}", "--via", "input")
    assert case.log == [last]


def test_the_highlight_that_follows_the_pointer_in_a_list_is_a_change(hand, open_case):
    open_case(
        "gtk3",
        "add(it := Gtk.ComboBoxText()); it.append_text('All'); it.append_text('Odd')"
        "; it.set_active(0)",
    )
    hand("click", "role=combobox", "--via", "input")
    assert [it["name"] for it in hand("hover", "Odd")["diff"]["changed"]] == ["Odd"]


def test_a_row_under_its_tables_header_is_scrolled_clear(hand, open_case):
    case = open_case("qt", """
        add(table := QTreeWidget(rootIsDecorated=False)); table.setHeaderLabels(["Name", "Size"])
        for it in range(60): QTreeWidgetItem(table, [f"m{it}.txt", "1"])
        table.header().setSectionsClickable(True); w.resize(300, 300)
        table.header().sectionClicked.connect(lambda _: log("sorted"))
        table.itemClicked.connect(lambda it: log(it.text(0)))
        later(0, lambda: table.verticalScrollBar().setValue(20))
    """)  # fmt: skip
    hand("click", "name=m19.txt", "--via", "input")
    assert case.log == ["m19.txt"]


def test_a_tab_that_is_scrolled_out_of_its_bar_is_not_clicked_beside_it(hand, open_case):
    case = open_case("qt", """
        add(row := QWidget()); line = QHBoxLayout(row); tabs = QTabBar(); tabs.setFixedWidth(300)
        line.addWidget(QPushButton("Back to the very start", clicked=lambda: log("back")))
        line.addWidget(tabs)
        for it in range(8): tabs.addTab(f"letter {it}.txt")
        tabs.setCurrentIndex(7); tabs.currentChanged.connect(log)
    """)  # fmt: skip
    hand("click", "name='letter 0.txt'")
    assert case.log == [0]
