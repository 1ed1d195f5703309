"""Lists that make their rows as they are shown, several options at once, and blocks in tables."""

import re

import pytest

from rig import until
from rig.apps import WEB

slow = pytest.mark.slow
# Each fifth row reads like the one before it.
NAMES = [f"Row {it - (it % 5 == 4)}" for it in range(260)]
LIST_VIEW = f"""
    names, maker = Gtk.StringList.new({NAMES}), Gtk.SignalListItemFactory()
    maker.connect("setup", lambda _, it: it.set_child(Gtk.Label()))
    maker.connect("bind", lambda _, it: it.get_child().set_text(it.get_item().get_string()))
    pane = Gtk.ScrolledWindow(height_request=900, width_request=200); add(pane)
    pane.set_child(Gtk.ListView(model=Gtk.SingleSelection(model=names), factory=maker))
    on_signal(lambda: log(pane.get_vadjustment().get_value()))
"""
LAZY_PAGE = f"""<div id=pane style="height: 500px; overflow: auto"><div role=list id=list
style="height: {len(NAMES) * 20}px; position: relative"></div></div><script>
const names = {NAMES}, made = new Map();
(pane.onscroll = () => {{
  const first = Math.max(Math.floor(pane.scrollTop / 20) - 2, 0);
  for (const [at, row] of made) if (at < first || at >= first + 30) row.remove(), made.delete(at);
  names.slice(first, first + 30).forEach((name, index) => {{
    if (made.has(first + index)) return;
    const row = document.createElement("div");
    row.role = "listitem", row.textContent = name;
    row.style = `position: absolute; height: 20px; top: ${{(first + index) * 20}}px`;
    list.insertBefore(row, list.children[index]), made.set(first + index, row);
  }});
  report({{top: pane.scrollTop}});
}})();
</script>"""


@pytest.mark.parametrize("toolkit", ["gtk4", *(pytest.param(it, marks=slow) for it in WEB)])
def test_a_lazy_list_is_read_in_order_and_put_back(hand, open_case, toolkit):
    open_case(toolkit, LIST_VIEW if toolkit == "gtk4" else LAZY_PAGE)
    hand("scroll", "bottom", "--on", "role=list")
    shown = hand("table", "role=list")
    assert shown["complete"] is False
    assert [it for (it,) in shown["rows"]] == NAMES[-len(shown["rows"]) :]
    whole = hand("table", "role=list", "--all")
    assert (whole["complete"], [it for (it,) in whole["rows"]]) == (True, NAMES)
    assert hand("table", "role=list")["rows"][-1] == [NAMES[-1]]
    found = hand("find", "Row 3")
    assert [it["name"] for it in found["elements"]] == [it for it in NAMES if "Row 3" in it]
    assert found["complete"] is True


STALLED = {
    # Its pane goes no further than the rows that are made, and keeps room for more.
    "gtk4": LIST_VIEW
    + """
    names.splice(0, 0, [f"More {it}" for it in range(300)])
    (bar := pane.get_vadjustment()).connect("value-changed", lambda _: bar.get_value() > 9000
        and bar.set_value(9000))
    """,
    "roomy": LAZY_PAGE.replace("const first =", "if (made.size) return; const first ="),
    "counted": "<div role=list style='height: 200px; overflow: auto'>"
    + "".join(f"<div role=listitem aria-setsize=500>Row {it}</div>" for it in range(30))
    + "</div>",
}


@pytest.mark.parametrize(
    ("toolkit", "shape"),
    [
        ("gtk4", "gtk4"),
        *(pytest.param(it, shape, marks=slow) for it in WEB for shape in ("roomy", "counted")),
    ],
)
def test_a_lazy_list_that_stalls_does_not_pass_for_whole(hand, open_case, toolkit, shape):
    open_case(toolkit, STALLED[shape])
    hand.fails("no_effect", "table", "role=list", "--tail", "2")
    assert hand("find", "Row 1")["complete"] is False


BOX = """
    inner = Gtk.Box(orientation=1)
    for it in range(2000):
        inner.pack_start(button := Gtk.Button(label=f"Step {it}"), False, False, 4)
        button.connect("clicked", lambda it: log(it.get_label()))
    pane = Gtk.ScrolledWindow(height_request=200, width_request=200); pane.add(inner); add(pane)
    store = Gtk.ListStore(str); [store.append([f"Row {it}"]) for it in range(5000)]
    rows = Gtk.TreeView(model=store)
    rows.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
    pane = Gtk.ScrolledWindow(height_request=200); pane.add(rows); add(pane)
"""


def test_a_box_taller_than_x_can_count_shows_what_is_in_view(hand, open_case):
    case = open_case("gtk3", BOX)
    for name in ("Step 900", "Step 1999"):
        said = hand.raw("click", name, "--verbose").stderr
        assert max(map(int, re.findall(r"read (\d+) objects", said))) < 5000, "it read the list"
        assert case.log[-1] == name
        assert name in [it["name"] for it in hand("snapshot")["elements"]]
    assert hand("find", "Row 4999")["complete"] is True


@slow
def test_a_crowded_box_is_never_listed_in_one_call(hand, open_case):
    open_case("gtk3", BOX.replace("2000", "5200"))
    said = hand.raw("find", "name=Step 5199", "--verbose", "--timeout", "120s")
    assert '"Step 5199"' in said.stdout
    assert max(map(int, re.findall(r"in (\d+) calls", said.stderr))) > 5200


SIFTED = """
    rows = Gtk.ListBox(); [rows.insert(Gtk.Label(label=f"Row {it}"), -1) for it in range(1200)]
    rows.set_filter_func(lambda row: row.get_index() in (3, 4, 90, 700))
    add(pane := Gtk.ScrolledWindow(height_request=300, width_request=200))
    (getattr(pane, "set_child", None) or pane.add)(rows)
"""
COLUMNS = """
    grid = QGridLayout(inner := QWidget())
    for it in range(400): grid.addWidget(QLabel(f"Row {it}", minimumHeight=90), it % 200, it // 200)
    add(pane := QScrollArea()); pane.setWidget(inner); pane.setFixedSize(300, 150)
"""


@pytest.mark.parametrize(
    ("toolkit", "body", "shown"),
    [
        ("gtk3", SIFTED, [3, 4, 90, 700]),
        ("gtk4", SIFTED, [3, 4, 90, 700]),
        ("qt", COLUMNS, [0, 1, 200, 201]),
    ],
    ids=["gtk3", "gtk4", "qt"],
)
def test_children_in_view_are_found_though_they_are_far_apart(
    hand, open_case, toolkit, body, shown
):
    open_case(toolkit, body)
    assert sorted(map(int, re.findall(r'"Row (\d+)"', hand.text("snapshot")))) == shown


MANY = {
    "qt": """
        rows = QListWidget(accessibleName="Rows"); add(rows)
        rows.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        rows.addItems(f"Row {it}" for it in range(300)); rows.item(7).setSelected(True)
        def tell(): log(sorted(it.text() for it in rows.selectedItems()))
        rows.itemSelectionChanged.connect(tell)
    """,
    "gtk3": """
        store = Gtk.ListStore(str); [store.append([f"Row {it}"]) for it in range(300)]
        rows = Gtk.TreeView(model=store, headers_visible=False)
        rows.get_accessible().set_name("Rows")
        rows.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
        chosen = rows.get_selection(); chosen.set_mode(Gtk.SelectionMode.MULTIPLE)
        def tell(_): log([store[it][0] for it in chosen.get_selected_rows()[1]])
        chosen.connect("changed", tell)
        pane = Gtk.ScrolledWindow(height_request=300, width_request=200); pane.add(rows); add(pane)
    """,
}


@pytest.mark.parametrize("toolkit", MANY)
def test_several_rows_are_selected(hand, open_case, toolkit):
    case = open_case(toolkit, MANY[toolkit])
    assert hand.fails("not_found", "select", "Rows", "Row 1", "Row 300")["delivered"] == "no"
    assert hand("select", "Rows", "Row 1", "Row 150", "Row 299")["verified"] is True
    assert case.log[-1] == ["Row 1", "Row 150", "Row 299"]
    hand("scroll", "top")
    assert hand("is", "visible", "Row 0")["value"] is True
    assert hand("table", "--tail", 2)["rows"] == [["Row 298"], ["Row 299"]]


def test_a_block_goes_into_a_plain_table(hand, open_case):
    case = open_case(
        "qt",
        """
        table = QTableWidget(3, 2); add(table)
        table.itemChanged.connect(lambda it: log([it.row(), it.column(), it.text()]))
        """,
    )
    assert hand.fails("not_found", "fill-cells", "cell=B2", "a\tb")["delivered"] == "no"
    assert hand("fill-cells", "cell=A3", "a\tb\nc\td")["verified"] is True
    assert until(lambda: len(case.log) == 4)
    assert case.log == [[1, 0, "a"], [1, 1, "b"], [2, 0, "c"], [2, 1, "d"]]


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_a_very_long_table_on_a_page_shows_its_rows_in_view_and_its_sticky_header(
    hand, open_case, browser
):
    rows = "".join(f"<tr><td><button>Row {it}</button>" for it in range(1200))
    head = "<thead style='position: sticky; top: 0'><tr><th>Order</thead>"
    open_case(browser, f"<table>{head}{rows}</table>")
    hand("scroll-to", "name=Row 700", "--timeout", "60s")
    shown = hand("snapshot", "--in", "role=table")
    names = [it["name"] for it in shown["elements"] if it["name"]]
    numbers = [int(it.split()[1]) for it in names if it != "Order"]
    # Firefox tells of the header as if it had scrolled away.
    assert names[0] == "Order" or browser == "firefox"
    assert 700 in numbers
    assert numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    assert len(numbers) > 10
    assert len(names) + shown["omitted"] == 1201


@pytest.mark.slow
def test_icons_on_a_canvas_are_found_and_selected_wherever_they_are(desktop, hand):
    (folder := desktop.home / "many").mkdir()
    for number in range(120):
        (folder / f"f{number}").touch()
    hand("launch", "--", "caja", "--no-desktop", folder)
    hand("click", "name=f99")
    hand("wait", "--text", '"f99" selected')
    assert [it["name"] for it in hand("find", "state=selected")["elements"]] == ["f99"]
    hand("quit", "caja", "--force")


def test_a_block_goes_on_past_a_rounded_cell_and_says_where_it_stops(hand, open_case):
    open_case("qt", """
        add(table := QTableWidget(4, 2))
        def tidy(it): it.setText(f"{float(it.text()):g}" if it.text()[0].isdigit() else "-")
        table.itemChanged.connect(lambda it: it.text() and tidy(it))
    """)  # fmt: skip
    error = hand.fails("no_effect", "fill-cells", "cell=A2", "1234567.891\nnone\n3\n4")
    assert "the 2 cells after A3 were not written" in error["message"]


@slow
def test_a_lazy_list_inside_another_table_is_searched_once(hand, open_case):
    rows = LAZY_PAGE.replace("role=list id", "role=grid id").replace('"listitem"', '"row"')
    rows = rows.replace("row.textContent = name", "row.innerHTML = `<p role=gridcell>${name}`")
    nested = rows.replace("<div role=grid", "<div role=table aria-rowcount=260><div role=grid")
    open_case("firefox", nested.replace("</div></div>", "</div></div></div>"))
    assert hand("find", "Row 201")["count"] == 1
