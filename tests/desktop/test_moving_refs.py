"""A ref or a name means the thing that a person would take it for."""

import pytest

from rig import until


def test_a_row_is_known_by_its_fields_too(hand, open_case):
    case = open_case("gtk3", """
        rows, fields = Gtk.ListBox(), [Gtk.Entry(text='Alice'), Gtk.Entry(text='Bob')]; add(rows)
        for field in fields:
            b, line = Gtk.Button(label='Delete'), Gtk.Box(); line.add(field); line.add(b)
            rows.add(line); b.connect('clicked', lambda _, field=field: log(field.get_text()))
        def sort(): fields[0].set_text('Bob'); fields[1].set_text('Alice')
        on_signal(sort)
    """)  # fmt: skip
    alice = hand("find", "Delete")["elements"][0]["ref"]
    case.signal()
    answer = hand.tries("click", alice)
    assert case.log == (["Alice"] if answer["ok"] else [])


def test_a_namesake_is_another_thing_and_another_spelling_is_not(hand, open_case):
    case = open_case("qt", """
        t = QTreeWidget(); add(t); years = [QTreeWidgetItem(t, [it]) for it in ('2023', '2024')]
        for year in years: QTreeWidgetItem(year, ['Notes'])
        t.expandAll(); t.itemClicked.connect(lambda it: log(it.parent().text(0)))
        on_signal(lambda: t.sortItems(0, Qt.SortOrder.DescendingOrder))
        for name in ('Save', 'Don\\u2019t Save', 'Cafe\\u0301'):
            add(QPushButton(name, clicked=lambda _, name=name: log(name)))
    """)  # fmt: skip
    hand("click", "Don't Save")
    hand("click", "Caf\u00e9")
    assert case.log == ["Don\u2019t Save", "Cafe\u0301"]
    first = hand("find", "name=Notes")["elements"][0]["ref"]
    case.signal()
    answer = hand.tries("click", first)
    assert case.log[2:] == (["2023"] if answer["ok"] else [])


@pytest.mark.slow
def test_a_ref_never_passes_to_the_next_file(desktop, hand):
    (folder := desktop.home / "work").mkdir()
    for name in ("a.txt", "b.txt", "c.txt", "d.txt"):
        (folder / name).write_text(name)
    hand("launch", "dolphin", "--", folder)
    hand("wait", "name=d.txt")
    hand("wait", "--stable")
    refs = {it["name"]: it["ref"] for it in hand("snapshot")["elements"]}
    trashed = set()
    for name in ("a.txt", "b.txt"):
        if hand.tries("right-click", refs[name])["ok"]:
            hand("menu", "Move to Trash")
            hand("wait", "--stable")
            hand("snapshot")
            trashed.add(name)
    assert "a.txt" in trashed
    assert {it.name for it in folder.iterdir()} == {"b.txt", "c.txt", "d.txt"} - trashed


def test_rows_that_gtk_3_has_sorted_are_read_in_their_new_places(hand, open_case):
    case = open_case("gtk3", """
        rows = Gtk.ListStore(str, str); add(table := Gtk.TreeView(model=rows))
        for it in ("Ann", "Bob", "Eve"): rows.append([it, "x"])
        for at, it in enumerate(("Name", "Kind")):
            table.append_column(Gtk.TreeViewColumn(it, Gtk.CellRendererText(), text=at))
        table.connect("cursor-changed", lambda _: log(rows[table.get_cursor()[0]][0]))
        on_signal(lambda: rows.set_sort_column_id(0, Gtk.SortType.DESCENDING))
        add(idle := Gtk.Button(label="Idle")); w.set_focus(idle)
    """)  # fmt: skip
    ref = hand.one("role=cell Ann")["ref"]
    case.signal()
    assert [it[0] for it in hand("table")["rows"][1:]] == ["Eve", "Bob", "Ann"]
    hand("click", ref)
    assert case.log[-1] == "Ann"


@pytest.mark.slow
def test_thunar_does_not_give_one_file_for_another_after_it_has_sorted_them(hand, desktop):
    (folder := desktop.home / "files").mkdir()
    for name in "abc":
        (folder / f"{name}.txt").touch()
    hand("launch", "thunar", "--", folder)
    hand("press", "ctrl+2", "--expect", "role=cell a.txt")
    hand("click", "role=columnheader Name")
    hand.fails("not_found", "click", "a.txt", "--timeout", "200ms")
    hand("press", "alt+up", "--expect", "role=cell files")
    hand("press", "alt+left", "--expect", "role=cell a.txt")
    hand("click", "a.txt")
    hand("press", "delete")
    assert until(lambda: sorted(it.name for it in folder.iterdir()) == ["b.txt", "c.txt"])


@pytest.mark.slow
def test_thunar_keeps_its_rows_unless_a_new_name_has_moved_one(hand, desktop):
    (folder := desktop.home / "files").mkdir()
    for name in "ace":
        (folder / f"{name}.txt").touch()
    hand("launch", "thunar", "--", folder)
    hand("press", "ctrl+2", "--expect", "role=cell a.txt")
    for old, new in (("a.txt", "b.txt"), ("b.txt", "z.txt")):
        hand("click", old)
        hand("press", "f2", "--expect", "role=button Rename")
        hand("fill", "role=textbox", new)
        hand("dialog", "accept")
        assert until((folder / new).exists)
    hand("wait", "--stable")
    assert "changed places" in hand.fails("not_found", "click", "c.txt")["message"]


def test_a_long_list_is_read_after_a_sort(hand, open_case):
    case = open_case("gtk3", """
        rows = Gtk.ListStore(str); table = Gtk.TreeView(model=rows)
        for it in range(300): rows.append([f"Item {it:03}"])
        table.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
        add(pane := Gtk.ScrolledWindow(height_request=200)); pane.add(table)
        on_signal(lambda: rows.set_sort_column_id(0, Gtk.SortType.DESCENDING))
    """)  # fmt: skip
    assert "Item 000" in hand.text("snapshot")
    case.signal()
    said = hand.text("snapshot")
    assert "Item 299" in said and "Item 000" not in said


def test_a_chooser_keeps_its_rows_when_a_file_changes(hand, open_case, desktop):
    (folder := desktop.home / "files").mkdir()
    for name in "ab":
        (folder / f"{name}.txt").touch()
    open_case("gtk3", f"""
        add(Gtk.Label(label="Idle")); chooser = Gtk.FileChooserDialog(title="Pick", transient_for=w)
        chooser.set_current_folder("{folder}"); on_signal(chooser.show)
    """).signal()  # fmt: skip
    hand("grab", "title=Pick", "--timeout", "30s")
    hand("wait", "role=cell b.txt")
    (folder / "c.txt").touch()
    hand("wait", "role=cell c.txt")
    assert [it[0] for it in hand("table", "role=table")["rows"][1:]] == ["a.txt", "b.txt", "c.txt"]
    hand("click", "role=columnheader Name")
    assert [it[0] for it in hand("table", "role=table")["rows"][1:]] == ["c.txt", "b.txt", "a.txt"]


def test_a_ref_does_not_pass_to_a_namesake_in_another_folder(hand, open_case):
    case = open_case("gtk3", """
        rows = Gtk.ListStore(str); rows.append(["draft.txt"])
        add(files := Gtk.TreeView(model=rows))
        files.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
        def show(title): w.set_title(title); rows.clear(); rows.append(["draft.txt"])
        titles = iter(["Case *", "Case of taxes"]); on_signal(lambda: show(next(titles)))
    """)  # fmt: skip
    ref = hand.one("draft.txt")["ref"]
    case.signal()
    assert hand("get", "name", ref)["value"] == "draft.txt"
    case.signal()
    hand("wait", "--window", "title~=taxes")
    hand.fails("stale_ref", "click", ref, "--timeout", "200ms")


def test_a_ref_does_not_pass_to_its_namesake_on_another_page(hand, open_case):
    case = open_case("qt", """
        add(turn := QPushButton("Turn")); add(pages := QStackedWidget())
        turn.clicked.connect(lambda: pages.setCurrentIndex(1 - pages.currentIndex()))
        for names in (["Shell", "Folder", "Edit"], ["New", "Edit", "Remove"]):
            pages.addWidget(page := QWidget()); box = QVBoxLayout(page)
            for name in names:
                box.addWidget(it := QPushButton(name))
                it.clicked.connect(lambda _, first=names[0]: log(first))
    """)  # fmt: skip
    (edit,) = hand("find", "role=button name=Edit")["elements"]
    hand("click", "Turn")
    hand.fails("stale_ref", "click", edit["ref"])
    hand("click", "Turn")
    hand("click", edit["ref"])
    assert case.log == ["Shell"]


def test_a_ref_does_not_pass_to_the_nameless_list_of_another_page(hand, open_case):
    open_case("qt", """
        add(pages := QStackedWidget()); add(turn := QPushButton("Next"))
        turn.clicked.connect(lambda: pages.setCurrentIndex(1))
        for words in ("Choose a currency.", "Choose your accounts."):
            pages.addWidget(page := QWidget()); box = QVBoxLayout(page)
            box.addWidget(QLabel(words)); box.addWidget(items := QListWidget())
            items.addItem(words.split()[-1])
    """)  # fmt: skip
    ref = hand.one("role=list")["ref"]
    hand("click", "Next")
    hand.fails("stale_ref", "table", ref, "--timeout", "200ms")


def test_a_ref_does_not_pass_from_one_cells_editor_to_the_next(hand, open_case):
    case = open_case("qt", """
        add(table := QTableWidget(1, 2))
        for at in range(2): table.setItem(0, at, QTableWidgetItem(f"Old {at}"))
        table.itemChanged.connect(lambda it: log(it.text()))
    """)  # fmt: skip
    hand("dblclick", "Old 0")
    ref = hand.one("role=textbox")["ref"]
    hand("dblclick", "Old 1")
    hand.fails("stale_ref", "fill", ref, "New", "--timeout", "200ms")
    assert case.log == []
