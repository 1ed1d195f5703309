"""Spreadsheets and slides in LibreOffice, judged by the files that it saves."""

import re

import pytest

from rig import documents
from rig.documents import ODD_NAME


def on_odd(cells):
    return f"cell='{ODD_NAME.replace(chr(39), chr(39) * 2)}'.{cells}"


def test_a_workbook_is_read_to_its_end(desktop, hand, open_file):
    open_file("soffice", documents.ledger(desktop.home))
    said = hand.text("snapshot", "--in", "role=table")
    assert "used=A1:D2001" in said and "A20: item20 | 20 | 3 | 60" in said and len(said) < 2500
    seen = hand("table")
    assert (seen["used"], seen["complete"], seen["rows"][0][0]) == ("A1:D2001", False, "Item")
    assert hand("table", "--tail", 1)["rows"] == [["item2001", "2001", "3", "6003"]]
    whole = hand("table", "--all")
    assert (whole["complete"], len(whole["rows"])) == (True, 2001)
    assert hand("table", "--range", "C9:D9", "--formulas")["rows"] == [["3", "=B9*C9"]]
    assert [hand("get", "formula", f"cell={it}1500")["value"] for it in "CD"] == [
        None,
        "=B1500*C1500",
    ]
    assert hand("table", "--sheet", ODD_NAME)["rows"] == [["kept", "#DIV/0!"]]
    assert hand("get", "text", f'cell="{ODD_NAME}!A1:B1"')["value"] == "kept\t#DIV/0!"
    assert "Locked" in hand.fails("not_found", "table", "--sheet", "Nope")["message"]
    hand.fails("unsupported", "replace", "Item", "Thing")
    hand.fails("too_large", "table", "--range", "A1:Z100000")
    assert [it["cell"] for it in hand("find", "ITEM1999")["matches"]] == ["A1999"]
    assert 'in the row "item1999\\t1999\\t3\\t5997"' in hand.text("find", "item1999")
    assert "A2000" in hand.raw("table", "--tail", 2).stderr
    assert [it["cell"] for it in hand("find", "fixed")["matches"]] == ["Locked.A1"]

    hand("click", "cell=F1500")
    assert hand("focused")["element"]["name"] == "F1500"
    hand("click", "cell=B2:B4")
    assert [hand("is", "selected", f"cell=B{it}")["value"] for it in (2, 4, 5)] == [
        True,
        True,
        False,
    ]
    one, all_three = (hand("get", "bounds", f"cell={it}")["value"] for it in ("B2", "B2:B4"))
    assert all_three["height"] > 2.5 * one["height"]
    assert "Sum: 9" in hand("text", "role=status")["text"]
    hand("right-click", "cell=B1", "--expect", "role=menuitem name=Cut")
    hand("press", "escape")
    assert hand("focused")["element"]["name"] == "B1"
    hand("scroll", "bottom")
    assert hand("is", "visible", "cell=A2001")["value"] is True
    hand("scroll", "top")
    assert hand("is", "visible", "cell=A2")["value"] is True


def test_cells_are_written_whole_or_not_at_all(desktop, hand, open_file, save):
    path = open_file("soffice", documents.ledger(desktop.home, 40))
    block = "".join(f"teh name {it}\t{it}\t=SUM(G{it},1)\n" for it in range(1, 201))
    assert hand("fill-cells", "cell=F1", "--stdin", stdin=block)["verified"] is True
    assert hand("table", "--range", "F200:H200")["rows"] == [["teh name 200", "200", "201"]]
    for key, used in (("z", "A1:D41"), ("y", "A1:H200"), ("z", "A1:D41")):
        hand("press", f"ctrl+{key}")
        assert hand("table")["used"] == used
    before = hand("table", "--all", "--formulas")["rows"]
    run = [f'=$B$2+B{it}&"B2"' for it in range(2, 800)]
    assert hand("fill-cells", "cell=F2", "\n".join(run))["verified"] is True
    assert hand("table", "--range", "F799", "--formulas")["rows"] == [run[-1:]]
    hand("press", "ctrl+z")
    hand("fill-cells", "cell=C2", "=A2\t\n" * 30)
    for key in "zyz":
        hand("press", f"ctrl+{key}")
    assert hand("table", "--all", "--formulas")["rows"] == before

    (desktop.home / "odd.csv").write_bytes(
        "\ufeff'007;'=1+1;50%\r\n\"a\r\nb\";;2030-01-31\r\n".encode()
    )
    hand("trace", "start")
    hand("fill-cells", "cell=F1", "--file", "odd.csv")
    hand("trace", "stop")
    hand("trace", "export", "flow.yaml")
    hand("clear", "cell=F1:H2")
    hand("run", "flow.yaml")
    assert hand("fill", "cell=J1", "=1/0")["target"]["value"] == "#DIV/0!"
    hand("fill", "cell=E2:E41", "=B2+1")
    hand("clear", "cell=A30:A41")
    hand("select", on_odd("B2"), "green")
    hand.fails("unsupported", "select", "cell=A5", "green")
    hand.fails("usage", "fill-cells", "cell=A1", "a\tb\nc")
    assert "B2" in hand.fails("usage", "fill-cells", on_odd("A1"), "x\tx\n5\tblue")["message"]
    hand.fails("usage", "fill", on_odd("A2"), "10")
    assert "B3" in hand.fails("read_only", "fill-cells", on_odd("A2"), "1\tred\nx\tx")["message"]
    assert hand.fails("read_only", "fill", "cell=Locked.A1", "x")["delivered"] == "no"
    hand("click", "cell=A1:D1")
    hand("press", "ctrl+b")
    assert [
        hand("get", "format", f"cell={it}")["value"]["bold"] for it in ("D1", "D2", "D1:D2")
    ] == [True, False, None]
    hand("type", "half")
    hand.fails("covered", "fill", "cell=A5", "x")
    hand("press", "escape")

    cells = documents.cells(save(path))
    expected = {
        "F1": "007",
        "G1": "=1+1",
        "F2": "a\nb",
        "G2": None,
        "H2": "2030-01-31",
        "A1": "Item",
    }
    expected |= {"E2": "3", "E41": "42", "A29": "item29", "A30": None, "A5": "item5", "F3": None}
    assert {it: cells.get(it) for it in expected} == expected
    assert re.fullmatch(r"50(\.00)?%", cells["H1"])
    assert documents.cells(path, ODD_NAME) == {"A1": "kept", "B1": "#DIV/0!", "B2": "green"}


def test_slides_and_their_notes(desktop, hand, open_file, save):
    path = open_file("soffice", documents.deck(desktop.home))
    assert hand("text", "--page", 5)["text"] == "Topic 5\n[notes] Remark 5"
    assert "Remark 1\n[slide 2]\nTopic 2\n" in hand("text", "role=document")["text"]
    (match,) = hand("find", "remark 4")["matches"]
    assert (match["page"], match["part"]) == (4, "notes")
    first = hand.one("value=Topic 1")
    hand("fill", first["parent"], "One\nand more")
    hand("replace", "Remark 5", "Budget")
    hand("select-text", "Topic 3", "--after")
    hand("type", "0")
    hand.fails("stale_ref", "fill", first["ref"], "wrong slide")
    hand("replace", "Topic", "Part", "--all")
    assert documents.slides(save(path))[:5] == [
        ["One", "and more", "Remark 1"],
        ["Part 2", "Remark 2"],
        ["Part 30", "Remark 3"],
        ["Part 4", "Remark 4"],
        ["Part 5", "Budget"],
    ]


@pytest.mark.slow
def test_a_menu_is_listed_as_it_would_open(desktop, hand, open_file):
    open_file("soffice", documents.deck(desktop.home))
    hand("select-text", "Topic 6")
    hand("press", "escape", "escape")
    states = {it["name"]: it["states"] for it in hand("menu", "list", "Slide > Move")["items"]}
    assert (states["Slide Up"], states["Slide Down"]) == ([], ["disabled"])


@pytest.mark.slow
def test_placeholders_are_filled(hand):
    hand("launch", "soffice", "--", "--impress", "--nologo", "--norestore")
    hand("dialog", "cancel")
    hand("fill", "PresentationTitle", "Plan")
    for text in ("one\ntwo", "three\nfour\nfive"):
        hand("fill", "PresentationSubtitle", text)
    assert hand("text", "--page", 1)["text"] == "Plan\nthree\nfour\nfive"
    assert hand.one("role=textbox value=five")


@pytest.mark.slow
def test_typing_into_placeholders_leaves_nothing_of_their_prompts(desktop, hand, open_file, save):
    path = open_file("soffice", documents.deck(desktop.home))
    hand("wait", tile := "role=listitem name='Title, Content'", "--timeout", "30s")
    hand("click", tile, "--expect", "PresentationOutliner")
    assert hand("type", "Plan", "--into", "value='Click to add Title'")["verified"]
    assert hand("type", "Costs", "--into", "value='Click to add Text'")["verified"]
    hand.fails("covered", "click", "value='Topic 1'")
    assert hand("type", " more", "--into", "value='Topic 1'")["verified"]
    assert documents.slides(save(path))[0] == ["Topic 1 more", "Plan", "Costs", "Remark 1"]


@pytest.mark.slow
def test_words_behind_bullets_are_selected_and_typed_over(desktop, hand, open_file, save):
    path = open_file("soffice", documents.deck(desktop.home))
    hand("wait", tile := "role=listitem name='Title, Content'", "--timeout", "30s")
    hand("wait", "--stable")
    hand("click", tile, "--expect", "PresentationOutliner")
    hand("fill", "PresentationOutliner", "One two\nThree four")
    assert hand("select-text", "two")["verified"]
    hand("type", "2")
    hand("type", "s", "--into", "value~=four")
    hand("press", "escape", "escape")
    assert documents.slides(save(path))[0][-3:] == ["One 2", "Three fours", "Remark 1"]
    assert re.search(r"<text:list-item>\s*<text:p[^>]*>One 2", path.read_text())


@pytest.mark.slow
def test_a_drop_down_and_a_split_button(desktop, hand, open_file, save):
    path = open_file("soffice", documents.report(desktop.home))
    hand("expand", "role=button name=Save", "--expect", "role=menuitem name=Save As")
    hand("press", "escape")
    hand("menu", "Format > Page Style")
    hand("select", "role=tablist", "Page")
    hand.fails("not_found", "select", "role=combobox name=Format", "A55")
    assert hand("select", "role=combobox name=Format", "A5")["verified"] is True
    assert hand("get", "value", "role=combobox name=Format")["value"] == "A5"
    hand("dialog", "accept")
    assert re.search(r'fo:page-width="(5\.8\d*in|14\.8\d*cm)', save(path).read_text())


@pytest.mark.slow
def test_foreign_formats(desktop, hand, open_file, save):
    path = open_file("soffice", documents.converted(documents.ledger(desktop.home, 20), "xlsx"))
    hand("fill-cells", on_odd("D1"), "'007\t2030-01-31")
    hand.fails("usage", "fill", on_odd("B2"), "blue")
    cells = documents.cells(documents.converted(save(path), "fods"), ODD_NAME)
    assert (cells["D1"], cells["E1"]) == ("007", "2030-01-31")
    path = open_file("soffice", documents.converted(documents.deck(desktop.home), "pptx"))
    hand("replace", "Topic 5", "Budget")
    assert documents.slides(documents.converted(save(path), "fodp"))[4][0] == "Budget"


@pytest.mark.slow
def test_a_sheet_of_over_a_million_cells_is_read_as_far_as_can_be(desktop, hand, open_file):
    def row(text, rows=1, columns=1, after=1):
        cell = (
            '<table:table-cell table:number-columns-repeated="{}" {}>{}</table:table-cell>'.format
        )
        word = cell(columns, 'office:value-type="string"', f"<text:p>{text}</text:p>") * bool(text)
        cells = cell(after, "", "") + word
        return f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'

    def open_sheet(name, rows):
        body = f'<table:table table:name="{name}">{rows}</table:table>'
        open_file("soffice", documents.flat(desktop.home / f"{name}.fods", "spreadsheet", body))

    open_sheet("Sparse", row("first") + row("", 90_000) + row("stray", after=700))
    assert [it["cell"] for it in hand("find", "stray")["matches"]] == ["ZY90002"]
    whole = hand("text", "role=table")
    assert (whole["complete"], whole["text"]) == (
        True,
        "[Sparse.B1]\nfirst\n[Sparse.ZY90002]\nstray",
    )

    open_sheet("Dense", row("first") + row("x", 10_500, 100) + row("last"))
    found = hand("find", "first", "--timeout", "120s")
    assert (found["complete"], found["matches"][0]["cell"]) == (False, "B1")
    assert "up to row 10,000 of 10,502" in found["notes"][0]
    assert "up to row" in hand.fails("not_found", "find", "last", "--timeout", "120s")["message"]
    assert hand("text", "role=table", "--timeout", "120s")["complete"] is False


@pytest.mark.slow
def test_rows_behind_a_filter_and_cells_behind_a_chart(desktop, hand, open_file):
    open_file("soffice", documents.ledger(desktop.home, 6))
    hand("click", "cell=A1")
    hand("menu", "Data > AutoFilter")
    hand("press", "alt+down", "--expect", "item4")
    assert hand("uncheck", "role=listitem item4")["verified"] is True
    hand("click", "role=button name=OK")
    assert hand("table")["filtered"] == 1
    hand.fails("covered", "fill", "cell=C2:C6", "9")
    hand.fails("covered", "fill-cells", "cell=C3", "9\n9")
    assert hand("table", "--range", "C3:C5")["rows"] == [["3"]] * 3
    shown = hand("table", "--visible", "--range", "A3:A5")
    assert (shown["rows"], shown["numbers"]) == ([["item3"], ["item5"]], [3, 5])
    assert hand("table")["hidden"] == ["4:4"]
    assert hand("table", "--visible", "--tail", "4")["numbers"] == [3, 5, 6, 7]
    hand("click", "cell=A3:B5")
    assert hand("get", "selection")["value"] == "item3\t3\nitem5\t5"
    assert hand("fill-cells", "cell=C3", "8\n8", "--hidden")["verified"] is True
    assert hand("fill", "cell=C2:C3", "9")["verified"] is True

    hand("click", "cell=A1:B3")
    hand("menu", "Insert > Chart", "--expect", "Finish")
    hand("dialog", "cancel")
    assert "Sheet" in hand.text("snapshot")
    hand("menu", "Insert > Chart", "--expect", "Finish")
    hand("click", "Finish")
    hand("press", "escape", "escape")
    hand.fails("covered", "right-click", "cell=D8")


def test_the_results_of_a_pivot_table_are_not_overwritten(desktop, hand, open_file):
    field = (
        '<table:data-pilot-field table:source-field-name="{}" table:orientation="{}" '
        'table:function="{}"/>'
    ).format
    body = (
        documents.text_table(["Item", "Count"], ["bolts", "x"]).replace(
            "<table:table>", '<table:table table:name="S">'
        )
        + '<table:data-pilot-tables><table:data-pilot-table table:name="P" '
        'table:target-range-address="S.D1:S.E3">'
        '<table:source-cell-range table:cell-range-address="S.A1:S.B2"/>'
        f"{field('Item', 'row', 'auto')}{field('Count', 'data', 'count')}"
        "</table:data-pilot-table></table:data-pilot-tables>"
    )
    open_file("soffice", documents.flat(desktop.home / "pivot.fods", "spreadsheet", body))
    assert "pivot" in hand.fails("read_only", "fill", "cell=E2", "999")["message"]
    assert hand("fill", "cell=C2", "999")["verified"] is True


def test_a_formula_is_filled_across_hidden_rows_and_stays_live(desktop, hand, open_file):
    table = documents.text_table(*[[it] for it in "abcde"]).split("<table:table-row>")
    hidden = '<table:table-row table:visibility="collapse">'
    body = "<table:table-row>".join(table[:3]) + hidden + "<table:table-row>".join(table[3:])
    open_file("soffice", documents.flat(desktop.home / "hidden.fods", "spreadsheet", body))
    hand("fill", "cell=B1:B5", '=A1&"!"')
    hand("fill", "cell=A1", "z")
    assert hand("table", "--range", "B1:B5")["rows"] == [["z!"], ["b!"], ["c!"], ["d!"], ["e!"]]


def test_typing_into_a_cell_adds_to_it_and_a_closed_comment_takes_nothing(desktop, hand, open_file):
    note = '<office:annotation office:display="true"><text:p>Check</text:p></office:annotation>'
    body = documents.text_table(["plain", "noted"]).replace("<text:p>noted", f"{note}<text:p>noted")
    open_file("soffice", documents.flat(desktop.home / "noted.fods", "spreadsheet", body))
    hand.fails("read_only", "fill", "role=textbox value=Check", "lost")
    hand("type", " more", "--into", "cell=A1", "--submit")
    hand("expect", "cell=A1", "--value", "plain more")
    (match,) = hand("find", "Check")["matches"]
    assert (match["cell"], match["part"]) == ("B1", "comment")


def test_dates_and_shares_are_written_as_their_cells_show_them(desktop, hand, open_file, save):
    long, slash = 'number:style="long"', "<number:text>/</number:text>"
    styles = f"""
      <number:date-style style:name="dmy"><number:day {long}/>{slash}<number:month {long}/>{slash}
        <number:year {long}/></number:date-style>
      <number:percentage-style style:name="share"><number:number number:decimal-places="0"/>
        <number:text>%</number:text></number:percentage-style>"""
    cells = ""
    for at, name in enumerate(["dmy", "dmy", "dmy", "share"]):
        styles += f'<style:style style:name="s{at}" style:family="table-cell" '
        styles += f'style:data-style-name="{name}"/>'
        cells += f'<table:table-cell table:style-name="s{at}"/>'
    body = f"""<table:table table:name="Due"><table:table-row>{cells}</table:table-row>
      </table:table><table:named-expressions><table:named-range table:name="Rate"
      table:base-cell-address="$Due.$A$1" table:cell-range-address="$Due.$D$1"/>
      </table:named-expressions>"""
    path = open_file(
        "soffice", documents.flat(desktop.home / "a.fods", "spreadsheet", body, styles)
    )
    assert hand("fill-cells", "cell=A1", "04/01/2030\t25/12/2030\t2030-03-04")["verified"] is True
    assert "2000%" in hand("fill", "cell=Rate", "20")["unverified"]
    assert hand("fill", "cell=Rate", "0.2")["verified"] is True
    assert hand("table", "--range", "Rate")["rows"] == hand("table", "cell=Rate")["rows"] != []
    assert '"Rate"' in hand.fails("not_found", "get", "value", "cell=Rates")["message"]
    saved = re.findall(r'office:(?:date-)?value="([^"]+)"', save(path).read_text())
    assert saved == ["2030-01-04", "2030-12-25", "2030-03-04", "0.2"]


@pytest.mark.slow
def test_the_preview_of_an_import_is_a_canvas_and_not_its_old_cells(desktop, hand, open_file):
    (path := desktop.home / "codes.csv").write_text("zip;name\n01234;Ann\n")
    open_file("soffice", path)
    assert hand("uncheck", "Semicolon")["verified"] is True
    hand.fails("not_found", "table")
    hand("check", "Semicolon")
    hand("click", "40,25", "--on", "role=canvas Preview")
    hand("select", "Column type", "Text")
    hand("dialog", "accept", "--expect", "role=table")
    assert hand("table", "--all")["rows"][1] == ["01234", "Ann"]


@pytest.mark.slow
def test_a_transition_is_applied_and_its_list_says_that_it_has_more(desktop, hand, open_file, save):
    path = open_file("soffice", documents.deck(desktop.home))
    hand("window", "restore")
    hand("window", "resize", "1200x800")
    hand("menu", "Slide > Slide Transition", "--expect", "role=listitem Wipe")
    gallery = hand.one("role=listitem Wipe")["parent"]
    assert not hand("text", gallery)["complete"]
    hand.fails("needs_input", "select", gallery, "Wipe", "--via", "api")
    hand("select", gallery, "Wipe")
    assert 'smil:type="barWipe"' in save(path).read_text()


def test_hidden_cells_are_kept_and_a_text_box_is_read(desktop, hand, open_file):
    box = (
        '<draw:frame svg:x="5cm" svg:y="0.1cm" svg:width="4cm" svg:height="1cm"><draw:text-box>'
        "<text:p>Due on Friday</text:p></draw:text-box></draw:frame>"
    )
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    body = documents.text_table(["late</text:p><text:p>call", "kept", "c"], ["d", "", "f"]).replace(
        "<table:table>", f'<table:table table:name="S"><table:shapes>{box}</table:shapes>{columns}'
    )
    open_file("soffice", documents.flat(desktop.home / "shy.fods", "spreadsheet", body))
    assert "B1" in hand.fails("covered", "fill-cells", "cell=A1", "x\ty")["message"]
    hand.fails("covered", "clear", "cell=A1:C1")
    hand("fill", "cell=A2:C2", "z")
    hand(
        "fill-cells",
        "cell=A1",
        hand.text("table", "--range", "A1:B1").replace("kept", "new"),
        "--hidden",
    )
    assert hand("table")["rows"] == [["late\ncall", "new", "c"], ["z"] * 3]
    (match,) = hand("find", "Friday")["matches"]
    assert (match["part"], match["context"]) == ("text box", "Due on Friday")
    assert hand("text", "role=table")["text"].endswith(
        f"[text box at S.{match['cell']}] Due on Friday"
    )
