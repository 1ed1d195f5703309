"""What a document of LibreOffice shows that is not in its plain text."""

import pytest

from rig import documents

LOOKS = {"up": 'text-position="super 58%"', "out": 'text-line-through-style="solid"'}
STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text">'
    f"<style:text-properties style:{look}/></style:style>"
    for name, look in LOOKS.items()
)
STYLES += '<style:page-layout style:name="L"/>'
span = '<text:span text:style-name="{}">{}</text:span>'.format
LINE = f"<text:p>2{span('up', 10)} on the 1{span('up', 'st')}: {span('out', '$4')} $3</text:p>"
READ = "2^10 on the 1st: [struck: $4] $3"
TABLE = documents.text_table(["a", "", f"10{span('up', 3)}"], ["b", span("out", "c"), "d"])
ROWS = [["a", "", "10^3"], ["b", "[struck: c]", "d"]]


def test_writer_marks_raised_and_struck_words_and_finds_broken_ones(desktop, hand, open_file):
    note = (
        '<text:p>To\u00adtal 25<text:note text:id="n" text:note-class="footnote"><text:note-body>'
        "<text:p>Net</text:p></text:note-body></text:note></text:p>"
    )
    body = note + LINE * 120 + TABLE
    open_file("soffice", documents.flat(desktop.home / "a.fodt", "text", body, STYLES))
    lines = hand("text", "role=document")["text"].split("\n")
    assert lines[:121] == ["To\u00adtal 25^1", *[READ] * 120]
    assert set(hand("text", "role=document", "--page", "2")["text"].splitlines()) == {READ}
    hand("press", "ctrl+end")
    assert hand("table")["rows"] == ROWS
    assert hand("find", "total")["occurrences"] == 1
    hand.fails("unsupported", "replace", "2^10", "2^10 3^2", "--nth", "1")
    hand("replace", "2^10 on the 1st: [struck: $4]", "3^11 by 2nd: [struck: $5]", "--nth", "1")
    hand("replace", "Total", "Sum")
    lines = hand("text", "role=document")["text"].split("\n")
    assert lines[:2] == ["Sum 25^1", "3^11 by 2nd: [struck: $5] $3"]


def test_a_document_that_is_only_a_table_with_a_merged_cell(desktop, hand, open_file):
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    body = (
        documents.text_table(["North", "100"], ["covered", "300"], ["Total", "400"])
        .replace(cell("covered"), "<table:covered-table-cell/>")
        .replace("<table:table-cell>", '<table:table-cell table:number-rows-spanned="2">', 1)
    )
    open_file("soffice", documents.flat(desktop.home / "only.fodt", "text", body))
    assert hand("text", "role=document")["text"].startswith("North\t100\n\t300\nTotal\t400")
    assert hand("table")["rows"] == [["North", "100"], ["", "300"], ["Total", "400"]]


@pytest.mark.slow
def test_the_tick_boxes_of_words_older_forms_are_read_and_kept(desktop, hand, open_file):
    box = (
        '<field:fieldmark xmlns:field="urn:openoffice:names:experimental:ooo-ms-interop:xmlns:'
        'field:1.0" text:name="{0}" field:type="vnd.oasis.opendocument.field.FORMCHECKBOX">'
        '<field:param field:name="Checkbox_Checked" field:value="{0}"/></field:fieldmark>'
    ).format
    body = f"<text:p>Is {box('true')}yes or {box('false')}no</text:p>"
    open_file("soffice", documents.flat(desktop.home / "form.fodt", "text", body))
    hand.fails("unsupported", "replace", "or no", "so")
    assert hand("text", "role=document")["text"] == "Is ☒yes or ☐no"


def test_a_slide_has_marks_rows_and_the_words_of_its_master(desktop, hand, open_file):
    frame = '<draw:frame svg:y="{}cm" svg:width="20cm" svg:height="3cm">{}</draw:frame>'.format
    box = "<draw:text-box>{}</draw:text-box>".format
    masters = (
        '<office:master-styles><style:master-page style:name="M" style:page-layout-name="L">'
        f"{frame(15, box('<text:p>Draft</text:p>'))}</style:master-page></office:master-styles>"
    )
    slide = (
        f'<draw:page draw:master-page-name="M">{frame(1, box(LINE))}{frame(8, TABLE)}</draw:page>'
    )
    path = documents.flat(
        desktop.home / "b.fodp", "presentation", slide, STYLES, masters, "<office:styles/>"
    )
    open_file("soffice", path)
    lines = ["[slide 1]", READ, *map("\t".join, ROWS), "[master] Draft"]
    assert hand("text", "role=document")["text"].split("\n") == lines
    assert hand("table")["rows"] == ROWS
    hand.fails("usage", "replace", "210", "311")
    assert hand("find", "[struck: $4]")["occurrences"] == 1
    hand.fails("not_found", "find", "[struck: $3]")
    hand.fails("not_found", "replace", "[struck: $3]", "[struck: $9]")
    hand("replace", "2^10 on", "3^10 each on")
    hand("replace", "1st: $4 $3", "1st: $4 $2 net")
    assert "\n3^10 each on the 1st: [struck: $4] $2 net\n" in hand("text", "role=document")["text"]


@pytest.mark.slow
def test_calc_gives_the_sign_of_a_red_number_and_marks_that_can_be_written_back(
    desktop, hand, open_file
):
    open_file("soffice", documents.flat(desktop.home / "c.fods", "spreadsheet", TABLE, STYLES))
    assert hand("table")["rows"] == ROWS
    assert hand("find", "10^3")["matches"][0]["cell"] == "C1"
    hand("fill-cells", "cell=A1", "-500\t\t10^3\nb\t[struck: c]\td")
    hand("expect", "cell=B2", "--value", "c")
    assert hand("table", "--range", "C1")["rows"] == [["10^3"]]
    hand("click", "cell=A1")
    hand("press", "ctrl+1", "--expect", "Format Code")
    hand("fill", "role=textbox name~=Format", "0.00;[RED]0.00")
    hand("dialog", "accept")
    assert hand("table", "--range", "A1")["rows"] == [["-500.00"]]

    hand("fill", "cell=A2", "2026-03-01")
    hand("click", "cell=A2")
    hand("press", "ctrl+1", "--expect", "Format Code")
    hand("fill", "role=textbox name~=Format", "DD/MM/YYYY")
    hand("dialog", "accept")
    assert hand("fill-cells", "cell=A3", "04/03/2026\t=MONTH(A3)")["verified"] is True
    assert hand("table", "--range", "A3:B3")["rows"] == [["04/03/2026", "3"]]
