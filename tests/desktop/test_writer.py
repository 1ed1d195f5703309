"""Writer documents, through LibreOffice's own interface and without it."""

import glob
import os
import shutil
from itertools import chain

import psutil
import pytest

from rig import documents, until


def test_every_part_of_a_document_is_read_and_nothing_moves(desktop, hand):
    path = documents.report(desktop.home)
    profile = f"-env:UserInstallation=file://{desktop.home}/own"
    desktop.spawn("soffice", profile, "--nologo", "--norestore", path, SAL_USE_VCLPLUGIN="gtk3")
    hand("grab", "title=report", "--timeout", "60s")
    hand("wait", "role=heading", "--timeout", "30s")
    hand("select-text", "Title")
    whole = hand("text", "role=document")
    assert whole["complete"] is True
    lines = whole["text"].splitlines()
    assert lines[:5] == [
        "To\tcell zebra",
        "Title here",
        "Main 😀 zebra^1 after",
        "Key\tValue",
        "twin\tsame",
    ]
    assert f"Item mark0059 here. {documents.FILLER}End 59." in lines
    places = {(it.get("part"), it.get("page")) for it in hand("find", "zebra")["matches"]}
    assert places == {(None, 1), ("footnote", 1), ("frame", 1), ("comment", 1), ("header", None)}
    (match,) = hand("find", "mark0050")["matches"]
    assert "mark0050" in hand("text", "--page", match["page"])["text"]
    first = hand("text", "--page", 1)["text"]
    assert "[footnote] note zebra" in first and "mark0050" not in first
    assert hand("get", "selection")["value"] == "Title"

    office = psutil.Process(hand("window", "get")["window"]["pid"])
    assert office.net_connections("inet") == []
    pipes = [it.laddr for it in office.net_connections("unix") if "deskhand" in it.laddr]
    assert pipes and not any(map(os.path.exists, [*pipes, *map(os.path.dirname, pipes)]))


def test_phrases_are_changed_and_nothing_else(desktop, hand, open_file, save):
    path = open_file("soffice", documents.report(desktop.home))
    before = documents.paragraphs(path)
    hand.fails("ambiguous", "replace", "zebra", "horse")
    hand.fails("read_only", "replace", "Locked", "Open")
    hand("select-text", "mark0050")
    looks = hand("get", "format")["value"]
    assert [looks[it] for it in ("font", "size", "bold", "color")] == [
        "DejaVu Serif",
        15,
        True,
        "#c00000",
    ]
    hand("select-text", "Item mark0050")
    assert hand("get", "format")["value"]["bold"] is None

    new = 'teh "1/2" (c)'
    assert hand("replace", "mark0050", new)["route"] == "office"
    hand("replace", "zebra", "horse", "--all")
    hand("replace", "committee", "board", "--all")
    hand("press", "ctrl+z")
    assert hand("select-text", "twin", "--nth", 2)["verified"] is True
    hand("press", "ctrl+b")
    hand("select-text", "Title")
    hand("fill", "role=heading", "New title")
    changes = {"mark0050": new, "zebra": "horse", "Title here": "New title"}
    expected = []
    for text, bold in before:
        for old, instead in changes.items():
            text, bold = text.replace(old, instead), bold.replace(old, instead)
        expected.append((text, bold))
    after = documents.paragraphs(save(path))
    assert sorted(text for text, _ in after) == sorted(text for text, _ in expected)
    assert (f"Item {new} here. {documents.FILLER}End 50.", new) in after
    assert [bold for text, bold in after if text == "twin"] == ["", "twin"]


@pytest.mark.slow
def test_a_paragraph_that_crosses_a_page_is_filled_whole(desktop, hand, open_file, save):
    body = f"<text:p>Start {documents.FILLER * 14}finish</text:p><text:p>Next</text:p>"
    path = open_file("soffice", documents.flat(desktop.home / "long.fodt", "text", body))
    hand("fill", "role=textbox value~=Start", "Short")
    assert documents.paragraphs(save(path)) == [("Short", ""), ("Next", "")]


@pytest.mark.slow
def test_a_docx_file_with_tracked_changes_and_a_second_document(desktop, hand, open_file, save):
    other = open_file("soffice", documents.report(desktop.home, 55))
    path = open_file(
        "soffice", documents.converted(documents.report(desktop.home, 60, False), "docx")
    )
    assert hand("find", "zebra")["occurrences"] == 6
    hand("replace", "zebra", "horse", "--all")
    hand("menu", "Edit > Track Changes > Record")
    assert hand("replace", "mark0058", "last")["verified"] is True
    texts = [text for text, _ in documents.paragraphs(documents.converted(save(path), "fodt"))]
    assert sum("horse" in it for it in texts) == 6 and any("last" in it for it in texts)
    hand("grab", f"title={other.name}")
    assert hand("find", "zebra")["occurrences"] == 6


def launch_without_bindings(desktop, hand, path):
    """From an installation of links, which has its own program."""
    installed = os.path.dirname(os.path.dirname(os.path.realpath(shutil.which("soffice"))))
    shutil.copytree(installed, copy := desktop.home / "office", copy_function=os.symlink)
    for name in glob.glob(f"{copy}/program/*pyuno*"):
        os.unlink(name)
    for name in ("soffice", "soffice.bin", "oosplash"):
        os.unlink(copy / "program" / name)
        shutil.copy(f"{installed}/program/{name}", copy / "program")
    hand("launch", copy / "program/soffice", "--", "--nologo", "--norestore", path)


@pytest.mark.slow
def test_without_the_bindings_a_blank_cell_is_in_doubt(desktop, hand):
    cells = '<table:table-cell table:formula="of:=1+1"/><table:table-cell table:formula="of:=1/0"/>'
    sheet = f"<table:table><table:table-row>{cells}</table:table-row></table:table>"
    path = documents.flat(desktop.home / "sums.fods", "spreadsheet", sheet)
    launch_without_bindings(desktop, hand, path)
    assert hand("get", "value", "cell=A1") == {"value": "2"}
    assert "error" in hand("get", "value", "cell=B1")["notes"][0]
    assert hand("table", "--range", "A1")["complete"] is True
    assert hand("table", "--range", "A1:B1")["complete"] is False


@pytest.mark.slow
def test_without_the_bindings_the_tree_does_what_it_can(desktop, hand, open_file, save):
    launch_without_bindings(desktop, hand, path := documents.report(desktop.home))
    read = until(lambda: "mark0059" in (it := hand("text", "role=document"))["text"] and it)
    assert read["complete"] is False and "doctor" in read["notes"][0]
    hand.fails("unsupported", "replace", "zebra", "horse", "--all")
    hand("replace", "mark0050", "kept")
    assert (f"Item kept here. {documents.FILLER}End 50.", "kept") in documents.paragraphs(
        save(path)
    )


@pytest.mark.slow
def test_a_comment_keeps_its_formats(desktop, hand, open_file, save):
    comment = "<office:annotation><text:p>{}</text:p></office:annotation>".format
    marked = comment('a zebra is <text:span text:style-name="B">bold</text:span>')
    body = f"<text:p>Main zebra{comment('plain zebra')}</text:p>"
    body += f"<text:p>{documents.FILLER}</text:p>" * 15 + f"<text:p>Last{marked}</text:p>"
    path = documents.flat(desktop.home / "notes.fodt", "text", body, documents.BOLD)
    open_file("soffice", path)
    assert hand("replace", "zebra", "horse", "--all")["verified"] is True
    assert hand("replace", "bold", "teh (c)")["verified"] is True
    hand("replace", "is", "was", "--in", 'role=textbox value~="a horse"')
    found = [
        it for it in documents.paragraphs(save(path)) if it[0].strip() != documents.FILLER.strip()
    ]
    assert found == [
        ("Main horse", ""),
        ("plain horse", ""),
        ("Last", ""),
        ("a horse was teh (c)", "teh (c)"),
    ]


@pytest.mark.slow
def test_a_table_is_read_whole_after_a_row_and_a_column_are_inserted(desktop, hand, open_file):
    table = documents.text_table(["a1", "b1"], ["a2", "b2"], ["a3", "b3"])
    open_file("soffice", documents.flat(desktop.home / "grid.fodt", "text", f"<text:p/>{table}"))
    hand("select-text", "a2")
    hand("menu", "Table > Insert > Rows Below")
    assert hand("table")["rows"] == [["a1", "b1"], ["a2", "b2"], ["", ""], ["a3", "b3"]]
    hand("menu", "Table > Insert > Columns Before")
    assert hand("table")["rows"][::3] == [["", "a1", "b1"], ["", "a3", "b3"]]


@pytest.mark.slow
def test_keys_for_a_paragraph_do_not_go_to_a_toolbars_field(desktop, hand, open_file, save):
    path = open_file("soffice", documents.report(desktop.home, 3, protected=False))
    hand("focus", "role=combobox name='Font Name'")
    hand("replace", "Between", "A-mid", "--in", "value=Between index=0", "--via", "input")
    hand("focus", "role=combobox name='Font Name'")
    hand("select-text", "Title")
    hand("type", "Subject")
    text = save(path).read_text()
    assert "A-mid" in text
    assert "Subject" in text


@pytest.mark.slow
def test_the_items_of_a_numbered_list_are_filled_and_added_to(desktop, hand, open_file, save):
    style = """<text:list-style style:name="L"><text:list-level-style-number text:level="1"
        style:num-format="1" style:num-suffix="."/></text:list-style>"""
    item = "<text:list-item><text:p>{}</text:p></text:list-item>".format
    body = f'<text:list text:style-name="L">{item("Plan")}{item("Build")}</text:list>'
    path = open_file("soffice", documents.flat(desktop.home / "list.fodt", "text", body, style))
    assert hand("fill", "value~=Plan", "Think")["verified"]
    assert hand("type", " it\nShip it", "--into", "value~=Build")["verified"]
    items = documents.inside(save(path), ".//text:list-item/text:p")
    assert ["".join(it.itertext()) for it in items] == ["Think", "Build it", "Ship it"]


@pytest.mark.slow
def test_keys_for_the_main_text_do_not_go_to_a_comment(desktop, hand, open_file, save):
    path = open_file("soffice", documents.report(desktop.home, 12, protected=False))
    hand("type", "!", "--into", "value~='comment zebra'")
    hand("select-text", "Title")
    hand("type", "Subject")
    assert hand("scroll", "bottom")["changed"]
    assert "Subject here" in [
        "".join(it.itertext()) for it in documents.inside(save(path), ".//text:h")
    ]


@pytest.mark.slow
def test_saving_is_a_change_and_a_measure_may_come_back_in_another_unit(desktop, hand, open_file):
    path = open_file("soffice", documents.report(desktop.home))
    hand("menu", "Format > Page Style", "--expect", "role=tab Page")
    hand("click", "role=tab name=Page")
    assert "another unit" in hand("fill", "role=spinbutton name=Left:", "144 pt")["unverified"]
    hand("dialog", "accept")
    assert hand("press", "ctrl+s")["changed"] is True
    assert until(lambda: 'fo:margin-left="2in"' in path.read_text())


def long_table(desktop):
    rows = [[f"{letter}{row}" for letter in "abc"] for row in range(1, 141)]
    table = documents.text_table(*rows).replace("<table:table>", '<table:table table:name="Long">')
    return rows, documents.flat(desktop.home / "long.fodt", "text", f"<text:p/>{table}")


@pytest.mark.slow
def test_a_table_over_several_pages_is_read_and_filled_by_its_own_addresses(
    desktop, hand, open_file, save
):
    rows, path = long_table(desktop)
    open_file("soffice", path)
    assert hand("table")["rows"] == rows
    hand("select-text", "b130")
    assert hand("get", "value", "cell=A1")["value"] == "a1"
    # Its first page comes back into view with no place of its own.
    assert hand("fill", "cell=B20", "one")["verified"] is True
    assert hand("find", "value=a21")["elements"]
    hand("fill-cells", "cell=Long.B139", "two\tthree\nfour\tfive")
    rows[19][1], rows[138][1:], rows[139][1:] = "one", ["two", "three"], ["four", "five"]
    assert [it for it, _ in documents.paragraphs(save(path)) if it] == list(chain(*rows))
    hand.fails("not_found", "fill", "cell=A141", "six", "--timeout", "1s")


@pytest.mark.slow
def test_without_the_bindings_a_part_of_a_table_is_not_taken_for_all(desktop, hand):
    launch_without_bindings(desktop, hand, long_table(desktop)[1])
    assert not hand("table")["complete"]
    hand("press", "ctrl+end")
    hand.fails("unsupported", "fill", "cell=B2", "one")


@pytest.mark.slow
def test_a_tick_in_a_closed_menu_is_told_and_a_table_leaves_out_deletions(desktop, hand, open_file):
    table = documents.text_table(["kept", "old"])
    open_file("soffice", documents.flat(desktop.home / "grid.fodt", "text", f"<text:p/>{table}"))
    record = "Edit > Track Changes > Record"
    assert "checked" in hand("menu", record)["target"]["states"]
    hand("replace", "old", "new")
    assert hand("table")["rows"] == [["kept", "new"]]
    outcome = hand("menu", record)
    assert (outcome["changed"], "checked" in outcome["target"].get("states", ())) == (True, False)


@pytest.mark.slow
def test_a_cell_that_the_caret_has_left_does_not_keep_the_focus(desktop, hand, open_file):
    body = "<text:p>First</text:p><text:p>Second</text:p>"
    open_file("soffice", documents.flat(desktop.home / "plain.fodt", "text", body))
    hand("select-text", "Second", "--after")
    hand("menu", "Table > Insert Table")
    hand("dialog", "accept")
    hand("fill-cells", "cell=A1", "a\tb\n1\t2")
    hand("press", "tab")
    hand("type", "x\ty")
    hand("select-text", "First")
    assert hand("type", "Other")["verified"] is True


@pytest.mark.slow
def test_merged_and_nested_cells_keep_their_columns(desktop, hand, open_file, save):
    cell = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>".format
    covered = "<table:covered-table-cell/>"
    nested = cell("", "end").replace("<text:p>", documents.text_table(["i1", "i2"]) + "<text:p>")
    rows = (
        cell('table:number-columns-spanned="2"', "Plan") + covered + cell("", "Owner"),
        cell('table:number-rows-spanned="2"', "North") + cell("", "n1") + cell("", "Ann"),
        covered + cell("", "n2") + cell("", "Bob"),
        cell("", "South") + nested + cell("", "Cy"),
    )
    body = (
        '<text:p/><table:table table:name="T">'
        '<table:table-column table:number-columns-repeated="3"/>'
        + "".join(f"<table:table-row>{it}</table:table-row>" for it in rows)
        + "</table:table>"
    )
    path = open_file("soffice", documents.flat(desktop.home / "merged.fodt", "text", body))
    assert hand("table", "cell=T.A1")["rows"] == [
        ["Plan", "", "Owner"],
        ["North", "n1", "Ann"],
        ["", "n2", "Bob"],
        ["South", "i1\ni2\nend", "Cy"],
    ]
    hand.fails("not_found", "fill", "cell=T.A3", "ghost", "--timeout", "1s")
    hand("fill", "cell=T.C1", "Lead")
    assert [it for it, _ in documents.paragraphs(save(path)) if it][:2] == ["Plan", "Lead"]


@pytest.mark.slow
def test_a_page_begins_with_its_own_rows_where_a_heading_is_repeated(desktop, hand, open_file):
    rows, path = long_table(desktop)
    start, end = "<table:table-row>", "</table:table-row>"
    text = path.read_text().replace(start, f"<table:table-header-rows>{start}", 1)
    path.write_text(text.replace(end, f"{end}</table:table-header-rows>", 1))
    open_file("soffice", path)
    pages = [hand("text", "--page", it)["text"].split() for it in (1, 2, 3)]
    assert all(pages)
    assert list(chain(*pages)) == list(chain(*rows))


@pytest.mark.slow
def test_a_toolbar_that_lags_is_not_taken_for_the_new_selection(desktop, hand, open_file):
    open_file("soffice", documents.report(desktop.home, 12, protected=False))
    hand("select-text", "mark0001")
    hand("check", "role=button name=Bold")
    hand("select-text", "mark0002")
    assert hand("check", "role=button name=Bold")["route"]
    assert hand("get", "format")["value"]["bold"] is True

    hand("menu", "Format > Page Style")
    hand("click", "role=tab name=Page")
    hand.fails("usage", "fill", "role=spinbutton name=Left", "one inch")


@pytest.mark.slow
def test_a_drop_down_for_paragraphs_that_differ_is_blank(hand, desktop, open_file):
    double = (
        '<style:style style:name="D" style:family="paragraph">'
        '<style:paragraph-properties fo:line-height="200%"/></style:style>'
    )
    body = '<text:p>One</text:p><text:p text:style-name="D">Two</text:p>'
    open_file("soffice", documents.flat(desktop.home / "two.fodt", "text", body, double))
    hand("press", "ctrl+a")
    hand("menu", "Format > Paragraph", "--expect", "Line Spacing")
    spacing = "Line Spacing >> role=combobox"
    assert hand.text("get", "value", spacing).strip() == ""
    tabs = hand("find", "role=tab state=selected")["elements"]
    assert [it["name"] for it in tabs] == ["Indents & Spacing"]
    assert hand("select", spacing, "Single")["verified"]
    assert hand.text("get", "value", spacing).strip() == "Single"


@pytest.mark.slow
def test_a_cell_is_cleared_while_all_of_the_document_is_selected(desktop, hand, open_file):
    open_file("soffice", documents.report(desktop.home, 12, protected=False))
    hand("select-all", "role=textbox value=Between index=-1")
    assert hand("clear", "role=textbox value=twin index=0")["verified"] is True
