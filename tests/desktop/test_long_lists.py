"""Lists that make their rows as they are shown, several options at once, and blocks in tables."""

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
    const row = Object.assign(document.createElement("div"), {{role: "listitem", textContent: name}});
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


MANY = {
    "qt": """
        rows = QListWidget(accessibleName="Rows"); add(rows)
        rows.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        rows.addItems(f"Row {it}" for it in range(300)); rows.item(7).setSelected(True)
        rows.itemSelectionChanged.connect(lambda: log(sorted(it.text() for it in rows.selectedItems())))
    """,
    "gtk3": """
        store = Gtk.ListStore(str); [store.append([f"Row {it}"]) for it in range(300)]
        rows = Gtk.TreeView(model=store, headers_visible=False); rows.get_accessible().set_name("Rows")
        rows.append_column(Gtk.TreeViewColumn("", Gtk.CellRendererText(), text=0))
        chosen = rows.get_selection(); chosen.set_mode(Gtk.SelectionMode.MULTIPLE)
        chosen.connect("changed", lambda it: log([store[at][0] for at in it.get_selected_rows()[1]]))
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
