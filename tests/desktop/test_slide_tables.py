"""Texts of Impress that its tree would show as changed, and not save."""

import base64

import pytest
from PIL import Image

from rig import documents


def test_cells_are_filled_selected_read_and_saved(desktop, hand, open_file, save):
    table = documents.text_table(["Region", "Sales"], ["East", "100"], ["West", ""])
    title = (
        '<table:table-row><table:table-cell table:number-columns-spanned="2"><text:p>Plan</text:p>'
        "</table:table-cell><table:covered-table-cell/></table:table-row></table:table>"
    )
    table = table.replace("</table:table>", title)
    body = (
        '<draw:page><draw:frame svg:x="2cm" svg:y="6cm" svg:width="20cm" svg:height="6cm">'
        f"{table}</draw:frame></draw:page>"
    )
    path = open_file("soffice", documents.flat(desktop.home / "grid.fodp", "presentation", body))
    assert hand("fill", "cell=B2", "999")["verified"] is True
    hand("fill-cells", "cell=A3", "South\t7")
    hand("select-text", "East")
    hand("type", "Nord")
    rows = [["Region", "Sales"], ["Nord", "999"], ["South", "7"], ["Plan"]]
    assert hand("table")["rows"] == rows
    saved = documents.inside(save(path), ".//table:table-row")
    assert ["".join(row.itertext()).split() for row in saved] == rows


@pytest.mark.slow
def test_the_outline_view_takes_no_text_that_it_would_not_save(desktop, hand, open_file):
    title = (
        '<draw:frame presentation:class="title" presentation:style-name="T" svg:width="20cm" '
        'svg:height="3cm"><draw:text-box><text:p>Old plan</text:p></draw:text-box></draw:frame>'
    )
    style = '<style:style style:name="T" style:family="presentation"/>'
    body = f"<draw:page>{title}</draw:page>"
    open_file("soffice", documents.flat(desktop.home / "one.fodp", "presentation", body, style))
    hand("menu", "View > Outline", "--expect-gone", "role=canvas", "--timeout", "30s")
    hand.fails("unsupported", "replace", "Old", "New")
    hand.fails("unsupported", "fill", "role=textbox value='Old plan'", "New plan")


@pytest.mark.slow
def test_a_slide_is_chosen_by_its_picture_and_then_is_the_one_that_is_filled(
    desktop, hand, open_file, save
):
    path = open_file("soffice", documents.deck(desktop.home))
    added = hand("select", "Slides View", "Slide 3")["diff"]["added"]
    (field,) = (it for it in added if it["value"] == "Topic 3")
    hand("fill", field["ref"], "Budget")
    assert "Topic 3" not in save(path).read_text()


@pytest.mark.slow
def test_the_ref_of_a_slide_does_not_pass_to_the_one_that_takes_its_number(
    desktop, hand, open_file
):
    open_file("soffice", documents.deck(desktop.home))
    ref = hand.one("role=listitem 'Slide 2'")["ref"]
    hand("click", "role=listitem 'Slide 1'")
    hand("menu", "Slide > Delete Slide", "--expect-gone", "role=listitem 'Slide 6'")
    hand.fails("stale_ref", "click", ref, "--timeout", "200ms")


@pytest.mark.slow
def test_a_text_under_a_picture_is_not_clicked_through_it(desktop, hand, open_file):
    Image.new("RGB", (8, 8), "red").save(picture := desktop.home / "red.png")
    frame = '<draw:frame svg:x="{0}cm" svg:y="{0}cm" svg:width="{1}cm" svg:height="{1}cm">'.format
    data = base64.b64encode(picture.read_bytes()).decode()
    body = (
        f"<draw:page>{frame(3, 5)}<draw:text-box><text:p>Plan</text:p></draw:text-box></draw:frame>"
        f"{frame(1, 12)}<draw:image><office:binary-data>{data}</office:binary-data></draw:image>"
        "</draw:frame></draw:page>"
    )
    open_file("soffice", documents.flat(desktop.home / "one.fodp", "presentation", body))
    hand.fails("covered", "click", "role=textbox value=Plan", "--timeout", "500ms")
