"""GTK 3 goes on telling a cell's old text when its app only draws it anew."""

import pytest

from rig.desktop import until

LEDGER = """
    rows = Gtk.ListStore(str, int); table = Gtk.TreeView(model=rows)
    state = {"start": 0}
    def load(*_):
        rows.clear()
        for it in range(60): rows.append([f"Item {it}", it])
    def draw(column, cell, model, at, _):
        number = model[at][1]
        total = 1000 + 10 * number + state["start"] * (number > 0)
        cell.set_properties(text=f"{total}.00", xalign=1)
    def change(**new): state.update(new); table.queue_draw()
    table.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
    table.append_column(column := Gtk.TreeViewColumn("Balance", cell := Gtk.CellRendererText()))
    column.set_cell_data_func(cell, draw)
    add(pane := Gtk.ScrolledWindow(height_request=200, width_request=300)); pane.add(table)
    for name, do in {
        "Pay": lambda _: change(start=8),
        "Edit": lambda _: rows.set_value(rows[1].iter, 1, 5),
        "Reload": load,
    }.items():
        add(button := Gtk.Button(label=name)); button.connect("clicked", do)
    load()
"""


@pytest.fixture
def ledger(hand, open_case):
    open_case("gtk3", LEDGER)
    assert hand("table")["rows"][-1] == ["Item 59", "1590.00"]
    hand("wait", "--stable")


def balances(hand):
    told = hand("table")
    return [row[1] for row in told["rows"][1:]], told["complete"]


@pytest.mark.usefixtures("ledger")
def test_a_figure_that_was_drawn_anew_is_not_given_with_its_old_text(hand):
    hand("click", "Pay")
    assert until(lambda: balances(hand) == (["1000.00"] + ["?"] * 59, False))
    assert "only its old text" in hand.text("snapshot")
    hand.fails("unsupported", "get", "value", "cell=B3")
    hand.fails("unsupported", "expect", "cell=B3", "--value", "1010.00", "--timeout", "200ms")
    hand("click", "Reload")
    assert until(lambda: balances(hand)[0][:2] == ["1000.00", "1018.00"])
    assert balances(hand) == (["1000.00"] + [f"{1008 + 10 * it}.00" for it in range(1, 60)], True)


@pytest.mark.usefixtures("ledger")
def test_a_figure_is_believed_through_all_that_only_changes_its_looks(hand):
    expected = [f"{1000 + 10 * it}.00" for it in range(60)]
    for step in (
        ("click", "Item 2", "--via", "input"),
        ("scroll", "down"),
        ("scroll", "top"),
        ("window", "maximize"),
    ):
        hand(*step)
        assert balances(hand) == (expected, True), step
    hand("click", "Edit")
    assert balances(hand) == (["1000.00", "1050.00", *expected[2:]], True)


@pytest.mark.slow
def test_thunar_gives_no_file_the_name_of_one_that_another_program_has_moved(hand, desktop):
    (folder := desktop.home / "files").mkdir()
    for size, name in enumerate(("ant", "bee", "cat", "dog"), 1):
        (folder / f"{name}.txt").write_text("x" * 100 * size)
    hand("launch", "thunar", "--", folder)
    hand("press", "ctrl+2", "--expect", "role=cell ant.txt")
    hand("click", "role=columnheader Size")
    hand("press", "alt+up", "--expect", "role=cell files")
    hand("press", "alt+left", "--expect", "role=cell ant.txt")
    hand("wait", "--stable")
    (folder / "ant.txt").write_text("x" * 350)
    hand("wait", "350 bytes")
    (folder / "bee.txt").unlink()
    assert until(lambda: "bee.txt" not in hand.text("snapshot"))
