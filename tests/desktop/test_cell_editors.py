"""Cells of tables whose editors are not what they seem."""


def test_a_cell_is_filled_where_the_app_has_taken_the_key_that_selects_all(hand, open_case):
    case = open_case("gtk3", """
        rows = Gtk.ListStore(str, str); rows.append(["1", "Ann"]); rows.append(["2", "Bob"])
        add(table := Gtk.TreeView(model=rows)); cell = Gtk.CellRendererText(editable=True)
        table.append_column(Gtk.TreeViewColumn("No", Gtk.CellRendererText(), text=0))
        table.append_column(column := Gtk.TreeViewColumn("Name", cell, text=1))
        column.set_clickable(True); column.connect("clicked", lambda _: log("sorted"))
        cell.connect("edited", lambda _, row, new: (rows[row].__setitem__(1, new), log(new)))
        w.add_accel_group(keys := Gtk.AccelGroup())
        keys.connect(*Gtk.accelerator_parse("<Control>a"), 0, lambda *_: log("all") or True)
    """)  # fmt: skip
    assert hand("fill", "cell=B3", "Eve")["verified"] is True
    hand.fails("unsupported", "fill", "cell=B1", "Who")
    assert case.log == ["Eve"]


def test_the_editor_of_another_cell_is_not_typed_into(hand, open_case):
    case = open_case("qt", """
        table = QTableWidget(1, 2); add(table); w.resize(400, 200)
        for at, it in enumerate(("notes", "txt")): table.setItem(0, at, QTableWidgetItem(it))
        table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        QShortcut(QKeySequence("F2"), w, lambda: table.editItem(table.item(0, 0)))
        table.itemChanged.connect(lambda it: log(it.text()))
    """)  # fmt: skip
    hand.fails("read_only", "fill", "role=cell name=txt", "md")
    assert hand("fill", "role=cell name=notes", "plans")["verified"] is True
    assert case.log == ["plans"]


def test_a_drop_down_that_opens_at_once_is_chosen_from(hand, open_case):
    case = open_case("gtk3", """
        rows, kinds = Gtk.ListStore(str, str), Gtk.ListStore(str); rows.append(["Oak", "Work"])
        for it in ("Work", "Material"): kinds.append([it])
        cell = Gtk.CellRendererCombo(editable=True, model=kinds, text_column=0, has_entry=False)
        add(table := Gtk.TreeView(model=rows))
        table.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
        table.append_column(Gtk.TreeViewColumn("Type", cell, text=1))
        cell.connect("editing-started", lambda _, box, row: later(0, box.popup))
        cell.connect("edited", lambda _, row, new: (rows[row].__setitem__(1, new), log(new)))
    """)  # fmt: skip
    assert hand("select", "cell=B2", "Material")["verified"] is True
    assert case.log == ["Material"]


def test_only_its_own_share_is_replaced_in_the_editor_of_two_cells(hand, open_case):
    case = open_case("qt", """
        table = QTableWidget(1, 2); add(table); w.resize(400, 200)
        for at, it in enumerate(("notes", "txt")): table.setItem(0, at, QTableWidgetItem(it))
        class Both(QStyledItemDelegate):
            def setEditorData(self, editor, index):
                editor.setText(".".join(table.item(0, at).text() for at in (0, 1)))
            def setModelData(self, editor, model, index):
                log(text := editor.text())
                for at, it in enumerate(text.split(".")): table.item(0, at).setText(it)
        table.setItemDelegate(both := Both())
    """)  # fmt: skip
    hand("fill", "role=cell name=txt", "md")
    hand("fill", "role=cell name=notes", "plans")
    assert case.log == ["notes.md", "plans.md"]


def test_a_list_of_completions_does_not_keep_a_cell_open(hand, open_case):
    case = open_case("qt", """
        table = QTableWidget(1, 2); add(table); table.setItem(0, 0, QTableWidgetItem("bolt"))
        class Completing(QStyledItemDelegate):
            def createEditor(self, parent, option, index):
                (editor := QLineEdit(parent)).setCompleter(QCompleter(["bolt", "box"], editor))
                return editor
            def eventFilter(self, editor, event):
                is_enter = event.type() == event.Type.KeyPress and event.text() == "\\r"
                if is_enter and (popup := editor.completer().popup()).isVisible():
                    return popup.hide() or True
                return super().eventFilter(editor, event)
        table.setItemDelegate(Completing(table))
        table.itemChanged.connect(lambda it: log(it.text()))
    """)  # fmt: skip
    assert hand("fill", "role=cell name=bolt", "bo")["verified"] is True
    assert case.log == ["bo"]


def test_a_control_in_a_cell_is_filled_without_answering_its_dialog(hand, open_case):
    case = open_case(
        "qt",
        """
        add(opener := QPushButton("Settings")); opener.clicked.connect((box := QDialog(w)).open)
        add = QVBoxLayout(box).addWidget; add(table := QTableWidget(3, 2))
        add(ok := QPushButton("OK", default=True)); ok.clicked.connect(lambda: log("accepted"))
        table.setCellWidget(0, 0, days := QSpinBox(suffix=" days", value=5))
        table.setCellWidget(2, 0, name := QLineEdit("old"))
        on_signal(lambda: log([days.value(), name.text()]))
        """,
    )
    hand("click", "Settings", "--expect", "role=table")
    for cell, text in (("A4", "new"), ("A2", "30")):
        assert hand("fill", f"cell={cell}", text)["verified"] is True
    case.signal()
    assert case.log == [[30, "new"]]
