"""Actions that were refused without need, or missed their target."""

import pytest

from rig import WEB, documents, until


def test_a_number_is_taken_with_its_unit_and_a_label_offers_its_field(hand, open_case):
    case = open_case("qt", """
        add(QLabel("Margin")); add(box := QDoubleSpinBox(suffix=" in", accessibleName="Top"))
        box.valueChanged.connect(log)
    """)  # fmt: skip
    error = hand.fails("unsupported", "fill", "Margin", "2 in")
    assert [it["name"] for it in error["details"]["candidates"]] == ["Top"]
    assert hand("fill", "Top", "2 in")["verified"] is True
    assert case.log[-1] == 2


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


@pytest.mark.slow
def test_the_formula_bar_of_calc_is_typed_into(hand, desktop, open_file):
    open_file("soffice", documents.ledger(desktop.home, 5))
    hand("type", "s", "--into", "role=textbox name='Input line'", "--timeout", "30s")
    hand("press", "enter")
    assert hand("get", "value", "cell=A1")["value"] == "Items"
    hand("click", "cell=Locked.A1")
    hand.fails("no_effect", "fill", "role=textbox name='Input line'", "free")
    assert "Protected" in hand("dialog")["text"]


CARDS = """<div id=cards></div><button onclick="names.reverse(); draw()">Sort</button><script>
    const names = ["Alpha", "Beta", "Gamma"];
    cards.innerHTML = names.map((_, at) => `<div><h3></h3><p>Free plan</p>
        <div><button onclick="log(names[${at}])">Delete</button></div></div>`).join("");
    const draw = () => names.forEach((it, at) => cards.children[at].firstChild.textContent = it);
    draw()</script>"""


@pytest.mark.parametrize("toolkit", WEB)
def test_a_button_belongs_to_the_card_under_whose_heading_it_stands(hand, open_case, toolkit):
    case = open_case(toolkit, CARDS)
    first = hand("find", "role=button name=Delete")["elements"][0]["ref"]
    hand("click", "Sort")
    hand("click", first)
    hand("click", "Beta >> Delete")
    assert case.log == ["Alpha", "Beta"]


@pytest.mark.parametrize("toolkit", WEB)
def test_a_button_before_a_heading_belongs_to_that_heading(hand, open_case, toolkit):
    card = "<div><button onclick=\"log('{0}')\">Delete</button><h3>{0}</h3><p>Free</p></div>".format
    case = open_case(toolkit, "<h1>Plans</h1>" + card("Alpha") + card("Beta") + card("Gamma"))
    hand("click", "Alpha >> Delete")
    hand("click", "Gamma >> Delete")
    assert case.log == ["Alpha", "Gamma"]


def test_accepting_settings_closes_them_and_does_not_reset_them(hand, open_case):
    case = open_case(
        "qt",
        """
        dialog = QDialog(w, windowTitle="Settings", modal=True); rows = QVBoxLayout(dialog)
        rows.addWidget(QPushButton("Default", clicked=lambda: log("reset")))
        rows.addWidget(QPushButton("Close", clicked=dialog.close))
        add(QPushButton("Settings", clicked=dialog.show))
        """,
    )
    hand("click", "Settings", "--expect", "role=dialog")
    hand.fails("blocked_by_dialog", "menu", "File > Open")
    assert hand("dialog", "accept")["target"]["name"] == "Close"
    assert case.log == []


def test_an_option_is_chosen_by_its_first_line(hand, open_case):
    case = open_case(
        "gtk4",
        """
        def bind(_, item):
            lines = Gtk.Box(orientation=1)
            for text in (item.get_item().get_string(), "A kind of archive"):
                lines.append(Gtk.Label(label=text))
            item.set_child(lines)
        factory = Gtk.SignalListItemFactory(); factory.connect("bind", bind)
        kinds = Gtk.DropDown.new_from_strings([".zip", ".7z"]); kinds.set_list_factory(factory)
        kinds.connect("notify::selected", lambda *_: log(kinds.get_selected())); add(kinds)
        """,
    )
    hand("select", "role=combobox", ".7z")
    assert case.log == [1]


CHORES = """<ul id=list></ul><script>
    const names = ["Milk", "Eggs", "Tea"];
    list.innerHTML = names.map((_, at) => `<li><input type=checkbox onchange="take(${at})">
        <span></span> <button onclick="take(${at})">Remove</button>`).join("");
    function draw() {
        [...list.children].forEach((it, at) => {
            it.children[0].checked = false;
            at < names.length ? it.children[1].textContent = names[at] : it.remove();
        });
    }
    function take(at) { log(names.splice(at, 1)[0]); draw() }
    draw()</script>"""


@pytest.mark.parametrize("toolkit", WEB)
def test_a_tick_that_removes_its_row_is_not_read_from_the_next_row(hand, open_case, toolkit):
    case = open_case(toolkit, CHORES)
    assert "has gone" in hand("check", "Milk >> role=checkbox")["unverified"]
    hand("click", "Tea >> Remove")
    assert case.log == ["Milk", "Tea"]


@pytest.mark.parametrize("toolkit", WEB)
def test_a_box_that_a_page_draws_itself_is_shown_and_ticked(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """<label><input type=checkbox onchange="log(checked)"
            style="position: absolute; opacity: 0; width: 0; height: 0"><span
            style="display: inline-block; width: 16px; height: 16px"></span> Gift wrap</label>""",
    )
    assert hand("is", "visible", "role=checkbox name='Gift wrap'")["value"] is True
    diff = hand("check", "Gift wrap")["diff"]
    assert ([it["role"] for it in diff["changed"]], diff.get("added", [])) == (["checkbox"], [])
    hand("uncheck", "Gift wrap", "--via", "input")
    assert case.log == [True, False]


def test_a_mention_that_cannot_be_edited_costs_its_neighbours_nothing(hand, open_case):
    open_case(
        "firefox",
        """<div contenteditable role=textbox aria-multiline=true aria-label=Body>
        <p>Meet <span contenteditable=false>@Ada</span> on Monday</p></div>""",
    )
    hand.fails("no_effect", "replace", "Ada", "Bob", "--in", "Body")
    assert hand("get", "value", "Body")["value"] == "Meet @Ada on Monday"


def test_a_forms_complaint_and_its_files_are_read_over_devtools(hand, open_case):
    open_case(
        "devtools",
        """<form><input aria-label=Mail required><input type=file aria-label=Receipt id=receipt>
        <button>Order</button></form><script>const chosen = new DataTransfer();
        chosen.items.add(new File([], "bill.pdf")); receipt.files = chosen.files</script>""",
    )
    assert [it["role"] for it in hand("click", "Order")["diff"]["added"]] == ["alert"]
    assert [it["role"] for it in hand("fill", "Mail", "ada")["diff"]["removed"]] == ["alert"]
    assert hand("get", "value", "Receipt")["value"] == "bill.pdf"


def test_a_row_behind_a_scroll_bar_is_brought_out_before_it_is_clicked(hand, open_case):
    case = open_case(
        "qt",
        """
        add(table := QTableWidget(40, 2)); table.setColumnWidth(1, 900)
        table.horizontalHeader().setFixedHeight(20); table.setFixedSize(300, 20 + 5 * 30 + 20)
        for at in range(40):
            table.setItem(at, 0, QTableWidgetItem(f"Row {at}")); table.setRowHeight(at, 30)
        table.cellClicked.connect(lambda row, _: log(row))
        """,
    )
    hand("click", "Row 5")
    assert case.log == [5]


@pytest.mark.parametrize("bar", ["AlwaysOff", "AsNeeded"])
@pytest.mark.parametrize("rows", [8, 30])
def test_the_last_row_of_a_wide_list_is_reached_with_or_without_a_bar(hand, open_case, bar, rows):
    case = open_case(
        "qt",
        f"""
        add(table := QTableWidget({rows}, 2)); table.setColumnWidth(1, 900)
        table.horizontalHeader().hide(); table.verticalHeader().setMinimumSectionSize(14)
        table.setFixedSize(300, 8 * 14 + 2)
        table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBar{bar})
        for at in range({rows}):
            table.setItem(at, 0, QTableWidgetItem(f"Row {{at}}")); table.setRowHeight(at, 14)
        table.cellClicked.connect(lambda row, _: log(row))
        """,
    )
    hand("click", f"Row {rows - 1}")
    assert case.log == [rows - 1]


def test_the_words_of_a_row_stand_for_its_tick(hand, open_case):
    case = open_case(
        "gtk3",
        """
        rows = Gtk.TreeStore(bool, str); add(table := Gtk.TreeView(model=rows, headers_visible=0))
        for it in ([True, "Kerning"], [False, "Spacing"]): rows.append(None, it)
        def turn(_, at): rows[at][0] ^= True; log([it[0] for it in rows])
        (tick := Gtk.CellRendererToggle()).connect("toggled", turn)
        table.append_column(Gtk.TreeViewColumn("", tick, active=0))
        table.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=1))
        """,
    )
    assert [hand("is", "checked", it)["value"] for it in ("Kerning", "Spacing")] == [True, False]
    assert hand("check", "Spacing")["verified"] is True
    assert case.log == [[True, True]]


def test_tabbing_to_a_drop_down_in_qt_turns_no_page_and_types_no_tab(hand, open_case):
    case = open_case(
        "qt",
        """
        add(tabs := QTabWidget()); tabs.addTab(page := QWidget(), "One")
        tabs.addTab(QLabel("Other"), "Two"); tabs.currentChanged.connect(log)
        put = QVBoxLayout(page).addWidget; put(QLineEdit(accessibleName="Name"))
        put(kind := QComboBox()); kind.addItems(["Text", "Real"])
        put(notes := QTextEdit(accessibleName="Notes")); notes.textChanged.connect(lambda: log("!"))
        on_signal(lambda: log(kind.hasFocus()))
        """,
    )
    hand("focus", "Name")
    assert hand("focus", "role=combobox")["verified"] is True
    case.signal()
    hand("focus", "Notes")
    hand.raw("focus", "role=combobox")
    assert case.log == [True]


def test_a_branch_is_opened_without_a_click_on_its_row(hand, open_case):
    case = open_case("qt", """
        add(tree := QTreeWidget(headerHidden=True, focusPolicy=Qt.FocusPolicy.NoFocus))
        QTreeWidgetItem(QTreeWidgetItem(tree, ["Authors"]), ["Ann"])
        tree.itemClicked.connect(lambda *_: log("searched"))
        tree.itemExpanded.connect(lambda _: log("opened"))
    """)  # fmt: skip
    assert hand("expand", "Authors")["verified"] is True
    assert case.log == ["opened"]


def test_a_cell_under_another_inner_window_is_not_clicked(hand, open_case):
    case = open_case("qt", """
        add(area := QMdiArea()); w.resize(500, 400)
        for name in ("Under", "Over"):
            table = QTableWidget(1, 1); table.setItem(0, 0, QTableWidgetItem(name))
            table.setCurrentCell(0, 0); table.cellClicked.connect(lambda *_, name=name: log(name))
            inner = area.addSubWindow(table); inner.show(); inner.setGeometry(0, 0, 300, 200)
        later(0, lambda: area.setActiveSubWindow(inner))
    """)  # fmt: skip
    hand.fails("covered", "click", "Under", "--via", "input", "--timeout", "300ms")
    assert case.log == []


def test_a_key_for_editing_that_opens_a_dialog_is_owned_up_to(hand, open_case):
    open_case("qt", """
        add(items := QListWidget()); items.addItem("General")
        QShortcut(QKeySequence("F2"), w).activated.connect(lambda: QInputDialog(w).open())
    """)  # fmt: skip
    assert hand.fails("read_only", "fill", "General", "Hints")["delivered"] == "yes"


def test_what_enter_brings_a_little_later_is_in_the_answer(hand, open_case):
    open_case("gtk3", """
        add(field := Gtk.Entry())
        field.connect("activate", lambda _: later(60, lambda: field.set_text("15")))
    """)  # fmt: skip
    assert '"15"' in hand.text("type", "7+8", "--into", "role=textbox", "--submit")


def test_a_point_beyond_what_x_can_count_is_refused(hand, open_case):
    open_case("gtk3", 'add(Gtk.Button(label="Go"))')
    hand.fails("not_found", "drag", "Go", "1714,108361", "--timeout", "200ms")
    hand.fails("not_found", "click", "1714,108361", "--timeout", "200ms")


def test_a_save_button_in_the_body_does_not_answer_a_dialog(hand, open_case):
    case = open_case("qt", """
        dialog = QDialog(w, windowTitle="New image"); rows = QVBoxLayout(dialog)
        rows.addWidget(save := QPushButton("Save")); save.clicked.connect(lambda: log("preset"))
        rows.addWidget(answers := QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel))
        answers.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        answers.accepted.connect(lambda: (log("created"), dialog.accept()))
        add(new := QPushButton("New")); new.clicked.connect(dialog.open)
    """)  # fmt: skip
    hand("click", "New")
    hand("dialog", "accept")
    assert case.log == ["created"]


def test_a_column_of_icons_is_not_named_after_its_rows(hand, open_case):
    case = open_case("qt", """
        model = QStandardItemModel(); add(view := QTreeView(headerHidden=True))
        for name in ("Sky", "Ground"):
            model.appendRow(cells := [QStandardItem(name), QStandardItem(name)])
            cells[1].setSelectable(False)
        view.setModel(model); view.header().setStretchLastSection(False)
        view.header().setMinimumSectionSize(9); view.setColumnWidth(1, 12)
        view.clicked.connect(lambda at: log([at.row(), at.column()]))
    """)  # fmt: skip
    hand("click", "Ground")
    assert case.log == [[1, 0]]


@pytest.mark.slow
def test_math_hears_of_a_formula_that_is_filled_in(hand):
    hand("launch", "soffice", "--", "--nologo", "--norestore", "--math")
    hand("fill", "role=textbox", "F = m a")
    hand.fails("blocked_by_dialog", "window", "close")


@pytest.mark.slow
def test_a_thumbnail_of_libreoffice_is_clicked_where_it_is_drawn(desktop, hand, open_file):
    open_file("soffice", documents.report(desktop.home, 2))
    hand("menu", "File > Templates > Manage Templates", "--expect", "role=listitem index=6")
    ref = hand.one("role=listitem index=6")["ref"]
    hand("click", ref, "--via", "input")
    assert [it["ref"] for it in hand("find", "role=listitem state=selected")["elements"]] == [ref]
