"""Tables on the slides of Impress."""

from rig import documents


def test_cells_are_filled_selected_read_and_saved(desktop, hand, open_file, save):
    table = documents.text_table(["Region", "Sales"], ["East", "100"], ["West", ""])
    body = (
        '<draw:page><draw:frame svg:x="2cm" svg:y="6cm" svg:width="20cm" svg:height="6cm">'
        f"{table}</draw:frame></draw:page>"
    )
    path = open_file("soffice", documents.flat(desktop.home / "grid.fodp", "presentation", body))
    assert hand("fill", "cell=B2", "999")["verified"] is True
    hand("fill-cells", "cell=A3", "South\t7")
    hand("select-text", "East")
    hand("type", "Nord")
    rows = [["Region", "Sales"], ["Nord", "999"], ["South", "7"]]
    assert hand("table")["rows"] == rows
    saved = documents.inside(save(path), ".//table:table-row")
    assert [["".join(it.itertext()).strip() for it in row] for row in saved] == rows
