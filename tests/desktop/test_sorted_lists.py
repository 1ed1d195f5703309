"""GTK 3's cells keep their old text when rows move, so rows are known again by their looks."""

import random

import pytest

from rig import until

LIST = """
    rows = Gtk.ListStore(str, int, bool); add(table := Gtk.TreeView(model=rows))
    for it in (["Ann", 30, True], ["Bob", 10, False], ["Eve", 20, False]): rows.append(it)
    name = Gtk.TreeViewColumn("Name", Gtk.CellRendererPixbuf(icon_name="folder"))
    name.pack_start(words := Gtk.CellRendererText(), True); name.add_attribute(words, "text", 0)
    age = Gtk.TreeViewColumn("Age", Gtk.CellRendererText(), text=1)
    paid = Gtk.TreeViewColumn("Paid", tick := Gtk.CellRendererToggle(), active=2)
    tick.connect("toggled", lambda _, at: rows.set_value(rows[at].iter, 2, not rows[at][2]))
    for at, it in enumerate((name, age, paid)): table.append_column(it); it.set_sort_column_id(at)
    table.set_size_request(400, 400)
    more = iter(["Cleo", "Abe", "Dora", "Bea", "Zed", "Carl", "Fay", "Al"] * 2)
    def append(_): rows.set(rows.append(), {0: next(more), 1: 7 * len(rows)})
    add(button := Gtk.Button(label="Add")); button.connect("clicked", append)
    def chosen(): return [rows[it][0] for it in table.get_selection().get_selected_rows()[1]]
    on_signal(lambda: log({"rows": [list(it) for it in rows], "chosen": chosen()}))
"""


@pytest.fixture
def people(open_case):
    case = open_case("gtk3", LIST)

    def state():
        case.signal()
        return case.log[-1]

    return state


def names_and_ages(hand):
    return [row[:2] for row in hand("table")["rows"][1:]]


def test_sorted_rows_are_read_and_a_ref_follows_its_row(hand, people):
    ref = hand.one("role=cell Ann")["ref"]
    hand("click", "role=columnheader Age")
    assert names_and_ages(hand) == [["Bob", "10"], ["Eve", "20"], ["Ann", "30"]]
    hand("click", ref)
    assert people()["chosen"] == ["Ann"]
    assert [hand("is", "checked", f"cell=C{it}")["value"] for it in (2, 4)] == [False, True]
    assert hand("check", "cell=C2")["verified"] is True
    assert people()["rows"] == [["Bob", 10, True], ["Eve", 20, False], ["Ann", 30, True]]


def test_a_row_that_is_added_to_a_sorted_list_is_read_among_the_others(hand, people):
    hand("click", "role=columnheader Name")
    for _ in range(2):
        hand("wait", "--stable")
        hand("click", "Add")
    assert [it[0] for it in names_and_ages(hand)] == ["Abe", "Ann", "Bob", "Cleo", "Eve"]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_no_cell_has_the_text_of_another(hand, people, seed):
    chance, unknown = random.Random(seed), 0
    steps = ["role=columnheader Name", "role=columnheader Age", "role=columnheader Paid", "Add"]
    hand("wait", "--stable")
    for _ in range(25):
        hand("click", chance.choice([*steps, "cell=B3", "cell=C2", "cell=C4"]))
        if chance.random() < 0.7:
            hand("wait", "--stable")
        told = [cell for row in names_and_ages(hand) for cell in row]
        true = [str(cell) for row in people()["rows"] for cell in row[:2]]
        assert [it if it != "?" else real for it, real in zip(told, true, strict=True)] == true
        unknown += told.count("?")
    assert unknown < 25


@pytest.mark.slow
def test_no_cell_has_the_text_of_another_in_a_list_that_scrolls_and_sorts_itself(hand, open_case):
    case = open_case("gtk3", """
        import random
        rows = Gtk.ListStore(str, int, int); table = Gtk.TreeView(model=rows)
        for it in range(100, 140): rows.append([f"Job {it}", it, 0])
        for at, it in enumerate(("Name", "Id")):
            table.append_column(Gtk.TreeViewColumn(it, Gtk.CellRendererText(), text=at))
        add(pane := Gtk.ScrolledWindow(height_request=300, width_request=400)); pane.add(table)
        chance = random.Random(1)
        on_signal(lambda: rows.reorder(chance.sample(range(40), 40)) or log([it[1] for it in rows]))
    """)  # fmt: skip
    for _ in range(4):
        hand("wait", "--stable")
        hand("scroll", "down")
    for way in ("up", "down", "top", "bottom", "up", "up", "down", "top"):
        case.signal()
        hand("scroll", way)
        order = [f"Job {it}" for it in case.log[-1]]
        cells = hand("find", "role=cell name~=Job")["elements"]
        told = [order.index(it["name"]) for it in cells]
        assert told and told == sorted(set(told)), way


@pytest.mark.slow
def test_thunar_is_seen_to_move_a_file_that_another_program_has_changed(hand, desktop):
    (folder := desktop.home / "files").mkdir()
    for size, name in enumerate(("ant", "bee", "cat", "dog"), 1):
        (folder / f"{name}.txt").write_text("x" * 100 * size)
    hand("launch", "thunar", "--", folder)
    hand("press", "ctrl+2", "--expect", "role=cell ant.txt")
    hand("click", "role=columnheader Size")
    (folder / "ant.txt").write_text("x" * 350)
    hand("wait", "350 bytes")
    (folder / "bee.txt").unlink()
    hand("wait", "role=cell bee.txt", "--gone")
    hand("click", "cat.txt")
    hand("press", "delete")
    assert until(lambda: sorted(it.name for it in folder.iterdir()) == ["ant.txt", "dog.txt"])
