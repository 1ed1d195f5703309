"""What is anchored in a Writer text, or selected elsewhere in it, outlasts an edit."""

import pytest

from rig import documents

NOTE = (
    '<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>'
    "<text:note-body><text:p>source</text:p></text:note-body></text:note>"
)
SHAPE = '<draw:rect text:anchor-type="char" svg:width="1cm" svg:height="1cm" svg:x="12cm"/>'
LINK = '<text:a xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="#top">the portal</text:a>'


def test_notes_shapes_and_links_stay(desktop, hand, open_file, save):
    body = (
        f"<text:p>Sales rose{NOTE} fast</text:p><text:p>Shape here{SHAPE} too at {LINK}.</text:p>"
    )
    path = open_file("soffice", documents.flat(desktop.home / "anchors.fodt", "text", body))
    assert "footnote" in hand.fails("unsupported", "fill", "value~=Sales", "Flat")["message"]
    assert "shape" in hand.fails("unsupported", "replace", "here too", "")["message"]
    hand("replace", "here too", "there also")
    hand("replace", "there also", "gone")
    hand("replace", "portal", "site")
    save(path)
    assert len(documents.inside(path, ".//text:note")) == 1
    assert len(documents.inside(path, ".//draw:rect")) == 1
    links = ("".join(it.itertext()) for it in documents.inside(path, ".//text:a"))
    assert "".join(links) == "the site"


def test_typing_after_an_undone_replace_keeps_the_other_paragraphs(desktop, hand, open_file, save):
    body = f"<text:p>Acme one</text:p><text:p>Two{NOTE.replace('source', 'Acme')}</text:p>"
    path = documents.flat(desktop.home / "undo.fodt", "text", f"{body}<text:p>Last</text:p>")
    open_file("soffice", path)
    hand("replace", "Acme", "Zeta", "--all")
    hand("press", "ctrl+z")
    hand("type", " more", "--into", "role=textbox value=Last")
    assert [it for it, _ in documents.paragraphs(save(path))] == [
        "Acme one",
        "Two",
        "Acme",
        "Last more",
    ]


def test_comments_stay_and_numbers_are_read(desktop, hand, open_file, save):
    note = "<office:annotation><text:p>Check</text:p></office:annotation>"
    items = "".join(f"<text:list-item><text:p>{it}</text:p></text:list-item>" for it in "ABA")
    body = f"<text:p>The end.{note} After it</text:p>"
    body += f'<text:list text:style-name="N">{items}</text:list>'
    styles = """<text:list-style style:name="N"><text:list-level-style-number text:level="1"
        style:num-format="1" style:num-suffix="."/></text:list-style>
        <style:page-layout style:name="L"/>"""
    masters = """<office:master-styles><style:master-page style:name="Standard"
        style:page-layout-name="L"><style:footer><text:p>Page <text:page-number/> of it</text:p>
        </style:footer></style:master-page></office:master-styles>"""
    path = open_file(
        "soffice", documents.flat(desktop.home / "n.fodt", "text", body, styles, masters)
    )
    assert hand("replace", "end. After", "close, and then")["verified"]
    assert hand("text", "--page", "1")["text"].splitlines() == [
        *("The close, and then it", "1. A", "2. B", "3. A"),
        *("[comment] Check", "[footer] Page # of it"),
    ]
    assert len(documents.inside(save(path), ".//office:annotation")) == 1


def test_bookmarks_fields_and_raised_digits_stay(desktop, hand, open_file, save):
    raised = (
        '<style:style style:name="R" style:family="text">'
        '<style:text-properties style:text-position="super 58%"/></style:style>'
    )
    cell = '<table:table-cell table:number-rows-spanned="{}"><text:p>{}</text:p></table:table-cell>'
    body = f"""<text:p>To <text:bookmark-start text:name="who"/>Acme Ltd<text:bookmark-end
        text:name="who"/> now</text:p><text:p>5 m<text:span text:style-name="R">2</text:span
        ></text:p><text:p>Pay <text:bookmark-ref text:reference-format="text" text:ref-name="who"
        >Acme Ltd</text:bookmark-ref> soon.</text:p>
        <table:table><table:table-column table:number-columns-repeated="2"/>
        <table:table-row>{cell.format(2, "Fruit")}{cell.format(1, "Apple")}</table:table-row>
        <table:table-row><table:covered-table-cell/>{cell.format(1, "Pear")}</table:table-row>
        </table:table><text:p>End</text:p>"""
    path = open_file("soffice", documents.flat(desktop.home / "marks.fodt", "text", body, raised))
    hand("replace", "Pear", "Plum")
    hand("replace", "5 m2", "12 km2")
    hand("fill", "value~=Pay", "Pay Acme Ltd today!")
    hand("replace", "Acme Ltd", "Zenith Ltd", "--nth", "1")
    hand("menu", "Tools > Update > Update All")
    save(path)
    assert [it.text for it in documents.inside(path, ".//text:bookmark-ref")] == ["Zenith Ltd"]
    assert [it.text for it in documents.inside(path, ".//text:span")] == ["2"]
    assert {"12 km2", "Plum"} <= {it for it, _ in documents.paragraphs(path)}


def test_the_fields_of_a_template_are_filled_and_others_stay(desktop, hand, open_file, save):
    hidden = (
        '<style:style style:name="H" style:family="text">'
        '<style:text-properties text:display="none"/></style:style>'
    )
    body = """<text:p>Dear <text:placeholder text:placeholder-type="text"
        >&lt;Your name&gt;</text:placeholder>, hello</text:p>
        <text:p>In <text:text-input>Paris town</text:text-input> now</text:p>
        <text:p><text:database-display text:table-name="T" text:table-type="table"
        text:column-name="Zip" text:database-name="D">&lt;Zip&gt;</text:database-display></text:p>
        <text:p>Made by <text:author-name text:fixed="true">Ann Lee</text:author-name> now</text:p>
        <text:p>Open <text:span text:style-name="H">aside</text:span> shown</text:p>
        <text:section text:name="S" text:display="none"><text:p>Draft</text:p></text:section>
        <text:section text:name="V"><text:p>Last</text:p></text:section>"""
    path = open_file("soffice", documents.flat(desktop.home / "form.fodt", "text", body, hidden))
    for old, new in (
        ("<Your name>", "Eve Low"),
        ("Paris", "Rome"),
        ("Rome town", "Oslo"),
        ("<Zip>", "0150"),
    ):
        assert hand("replace", old, new)["verified"] is True
    assert hand("select-text", "Ann Lee")["verified"] is True
    hand.fails("read_only", "replace", "Ann Lee", "Bob")
    hand("fill", "value~=Made", "Ann Lee wrote all this")
    assert hand("text", "role=document")["text"].splitlines() == [
        *("Dear Eve Low, hello", "In Oslo now", "0150", "Ann Lee wrote all this"),
        *("Open [hidden: aside] shown", "[hidden: Draft]", "Last"),
    ]
    save(path)
    fields = ("placeholder", "text-input", "database-display", "author-name")
    kept = [it.text for kind in fields for it in documents.inside(path, f".//text:{kind}")]
    assert kept == ["Oslo", "Ann Lee"]


@pytest.mark.slow
def test_marks_controls_and_numbers_keep_their_meaning(desktop, hand, open_file, save):
    loext = 'xmlns:loext="urn:org:documentfoundation:names:experimental:office:xmlns:loext:1.0"'
    control = f"<text:p>A <loext:content-control {loext} {{}}>{{}}</loext:content-control></text:p>"
    options = "".join(f'<loext:list-item loext:value="{it}"/>' for it in ("Basic", "Gold"))
    tick = 'loext:checkbox="true" loext:checked-state="☒" loext:unchecked-state="☐"'
    body = f"""<text:p>To <text:bookmark-start text:name="who"/>Acme Ltd<text:bookmark-end
        text:name="who"/> now</text:p><text:p>Pay <text:bookmark-ref text:reference-format="text"
        text:ref-name="who">Acme Ltd</text:bookmark-ref> soon.</text:p>
        <text:p>Total <text:page-number>1</text:page-number> euros</text:p>
        <text:p>City: <text:text-input>Old Town</text:text-input> end.</text:p>
        {control.format(tick, "☐")}{control.format('loext:dropdown="true"', options + "Basic")}
        {control.format('loext:showing-place-holder="true"', "Enter a name")}"""
    path = open_file("soffice", documents.flat(desktop.home / "marks.fodt", "text", body))
    hand("replace", "Total 1 euros", "In all 1500 pounds")
    hand("replace", "City: Old Town", "Place: New Village of Kent")
    hand.fails("usage", "replace", "Basic", "Platinum")
    for old, new in (("☐", "☒"), ("Basic", "Gold"), ("Enter a name", "Ada King")):
        assert hand("replace", old, new)["verified"] is True
    hand("replace", "Acme Ltd", "Beta plc", "--nth", "1")
    hand("menu", "Tools > Update > Update All")
    saved = save(path).read_text()
    assert [it.text for it in documents.inside(path, ".//text:bookmark-ref")] == ["Beta plc"]
    assert not documents.inside(path, "office:body//text:page-number")
    kept = documents.inside(path, ".//text:text-input")
    assert [it.text for it in kept] == ["New Village of Kent"]
    assert 'loext:checked="true"' in saved and "showing-place-holder" not in saved
