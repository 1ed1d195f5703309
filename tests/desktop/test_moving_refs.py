"""A ref or a name means the thing that a person would take it for."""

import pytest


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
