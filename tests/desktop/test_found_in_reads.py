"""What was on the screen and not read, or read and not there."""

from pathlib import Path

import monkey
import pytest

from rig import WEB, browsers, until


def test_a_field_with_no_name_is_offered_for_what_it_shows(hand, open_case):
    open_case("gtk3", "add(Gtk.Entry(text='Add a title')); add(Gtk.Entry(text='Other'))")
    error = hand.fails("not_found", "fill", "Add a title", "Plans", "--timeout", "100ms")
    assert [it["value"] for it in error["details"]["candidates"]] == ["Add a title"]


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


def test_a_page_whose_tree_has_not_come_is_not_taken_for_empty(hand, desktop):
    rows = "".join(f"<tr><td>Order {it}<td><input value={it}>" for it in range(3000))
    (page := desktop.home / "slow.html").write_text(f"<title>Slow</title><table>{rows}</table>")
    browser = browsers.chromium(desktop, page.as_uri())
    hand("wait", "--window", "Slow", "--timeout", "60s")
    hand("grab", "Slow")
    found = hand.tries("find", "role=table", "--first")
    assert found["ok"] or "has told nothing" in found["error"]["message"]
    browser.kill()


@pytest.mark.parametrize("toolkit", WEB)
def test_a_switch_and_a_toggle_button_of_a_page_are_known_while_off(hand, open_case, toolkit):
    flip = "this.{0} = this.{0} != 'true'; log(this.textContent)"
    case = open_case(
        toolkit,
        f"""<button role=switch aria-checked=false
            onclick="{flip.format("ariaChecked")}">Sound</button>
        <button aria-pressed=false onclick="{flip.format("ariaPressed")}"
            style="position: absolute; top: 5000px">Bold</button>""",
    )
    assert hand("check", "role=switch name=Sound")["verified"] is True
    assert hand("check", "Bold")["verified"] is True
    assert case.log == ["Sound", "Bold"]


def test_qt_names_an_inner_box_rightly_and_says_that_its_cells_hold_more(hand, open_case):
    open_case(
        "qt",
        """
        outer, inner = QGroupBox("Limits"), QGroupBox("Schedule", checkable=True)
        QVBoxLayout(outer).addWidget(inner); QVBoxLayout(inner).addWidget(QWidget(minimumHeight=9))
        table = QTableWidget(8, 2, minimumHeight=400)
        table.setCellWidget(0, 0, QLabel("Interval"))
        add(outer); add(table)
        """,
    )
    assert hand("get", "name", "role=checkbox")["value"] == "Schedule"
    assert not hand("table")["complete"]


@pytest.mark.parametrize("before", [1, 2000])
def test_a_text_is_read_past_its_zero_bytes(hand, open_case, before):
    case = open_case(
        "qt",
        f"""
        add(edit := QPlainTextEdit("one " * {before} + chr(0) * 2 + "two one"))
        on_signal(lambda: log(edit.toPlainText()[-9:]))
        """,
    )
    assert hand("text", "role=textbox")["text"].endswith("two one")
    hand("replace", "two", "six")
    case.signal()
    assert case.log == ["\0\0six one"]


def test_a_cell_keeps_its_spaces_and_line_breaks(hand, open_case):
    open_case(
        "qt",
        """
        add(table := QTableWidget(1, 2))
        for at, it in enumerate(["a" + chr(10) + "b", " c  d"]):
            table.setItem(0, at, QTableWidgetItem(it))
        """,
    )
    assert hand("table")["rows"][1] == ["a\nb", " c  d"]
    hand("expect", "cell=B2", "--value", " c  d")


def test_a_tab_that_is_scrolled_out_of_its_bar_can_be_chosen(hand, open_case):
    case = open_case("gtk3", """
        add(tabs := Gtk.Notebook(scrollable=True))
        for it in ("Events", "Hidden", "Sources", "Attributes", "Addresses", "Notes"):
            tabs.append_page(Gtk.Label(label="Page"), Gtk.Label(label=it))
        later(0, tabs.get_nth_page(1).hide); on_signal(lambda: log(tabs.get_current_page()))
    """)  # fmt: skip
    assert hand("select", "role=tablist", "Notes")["verified"] is True
    case.signal()
    assert case.log == [5]
    hand.fails("not_found", "select", "role=tablist", "Hidden")


def test_rows_under_a_collapsed_one_are_not_passed_over_in_silence(hand, open_case):
    open_case("gtk3", """
        rows = Gtk.TreeStore(str); rows.append(rows.append(None, ["Smith"]), ["Mary"])
        add(table := Gtk.TreeView(model=rows))
        table.append_column(Gtk.TreeViewColumn("Name", Gtk.CellRendererText(), text=0))
    """)  # fmt: skip
    assert hand("table")["folded"] == 1
    assert "collapsed row" in hand.fails("not_found", "find", "Mary")["message"]
    hand("expand", "Smith")
    assert "folded" not in hand("table")


def test_the_rows_of_a_tree_stand_as_far_in_as_they_do_on_screen(hand, open_case):
    open_case("qt", """
        add(tree := QTreeWidget(headerHidden=True)); top = QTreeWidgetItem(tree, ["Science"])
        QTreeWidgetItem(QTreeWidgetItem(top, ["Maths"]), ["Step"]); QTreeWidgetItem(tree, ["Games"])
        tree.expandAll()
    """)  # fmt: skip
    assert [it.get("level") for it in hand("find", "role=treeitem")["elements"]] == [
        None,
        1,
        2,
        None,
    ]
    lines = [it for it in hand.text("snapshot").splitlines() if "treeitem" in it]
    assert [it.index("@") for it in lines] == [4, 6, 8, 4]


def test_words_that_are_in_no_tree_make_a_read_incomplete(hand, open_case):
    case = open_case("gtk3", """
        add(frame := Gtk.Frame(label="Documents of the month"))
        frame.add(Gtk.Label(label="Nothing has been sent so far"))
        words = Gtk.Box(); words.add(Gtk.Label(label="Last statement: none so far"))
        add(more := Gtk.Expander(label_widget=words, no_show_all=True)); words.show_all()
        w.set_default_size(400, 200); on_signal(more.show)
    """)  # fmt: skip
    assert hand("text")["complete"]
    case.signal()
    assert until(lambda: not hand("text")["complete"])
    assert "is in no tree" in hand.fails("not_found", "find", "statement")["message"]


def test_the_current_tab_is_listed_among_others_that_have_no_name(hand, open_case):
    open_case("gtk3", """
        add(tabs := Gtk.Notebook()); w.set_default_size(300, 100)
        for it in ("folder", "edit-find"): tabs.append_page(Gtk.Entry(), Gtk.Image(icon_name=it))
    """)  # fmt: skip
    assert [it["states"] for it in hand("find", "role=tab")["elements"]] == [["selected"], []]


def test_the_words_of_a_row_that_tells_only_its_box_are_said_to_be_missing(hand, open_case):
    open_case("gtk4", """
        add(rows := Gtk.ListBox()); rows.append(row := Gtk.Box())
        row.append(Gtk.CheckButton())
        row.append(Gtk.Text(text="Buy milk and butter", hexpand=True))
        add(Gtk.Button(label="Add")); w.set_default_size(400, 200)
    """)  # fmt: skip
    assert "in no tree" in hand.fails("not_found", "find", "milk")["message"]
