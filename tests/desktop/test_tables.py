"""Tables with cells that are hidden, scrolled away or merged."""

import pytest

from rig import WEB

pytestmark = pytest.mark.every_compositor


def shown(rows):
    return [list("BCDEFG"), *([f"{it}{row}" for it in "BCDEFG"] for row in range(1, rows, 100))]


@pytest.mark.parametrize("rows", [3, 1000])
def test_hidden_rows_and_columns_are_not_counted_and_scrolled_ones_are(hand, open_app, rows):
    ledger = open_app("qt", "ledger", rows=rows)
    elements = hand("snapshot")["elements"]
    names = {it["name"] for it in elements}
    assert {row[0] for row in shown(rows)} <= names
    assert not {"A", "A1", "B0", "G1"} & names
    table = next(it["ref"] for it in elements if it["name"] == "Entries")
    assert hand("table", table)["rows"] == shown(rows)
    assert hand("table", table, "--range", "E1:F2")["rows"] == [["F", "G"], ["F1", "G1"]]
    hand.fails("not_found", "table", table, "--range", "A12")
    last = f"Entries >> cell=B{len(shown(rows))}"
    assert hand("get", "value", last)["value"] == shown(rows)[-1][1]
    hand("fill", last, "new")
    ledger.reaches(edited=[range(1, rows, 100)[-1], 2])


def test_a_dock_behind_another_is_not_shown_and_an_empty_table_is_at_rest(hand, open_app):
    open_app("qt", "ledger")
    assert [it["name"] for it in hand("find", "role=button name~=In")["elements"]] == ["In Log"]
    hand("click", "role=tab name=Plot", "--expect", "In Plot", "--expect-gone", "In Log")
    hand("wait", "--stable")
    refs = [[it["ref"] for it in hand("snapshot")["elements"]] for _ in range(2)]
    assert refs[0] == refs[1]


@pytest.mark.parametrize("toolkit", WEB)
def test_merged_cells_leave_the_others_in_their_columns(hand, open_app, toolkit):
    sales = open_app(toolkit, "sales")
    assert hand("table", "Figures", "--range", "A1:C5")["rows"] == [
        ["Region", "Year", ""],
        ["", "Q1", "Q2"],
        ["North", "10", "20"],
        ["", "30", "40"],
        ["South", "closed", ""],
    ]
    assert "\n\t30\t40" in hand("text")["text"]
    assert hand("get", "text", "cell=A4")["value"] == "North"
    hand("fill", "cell=D4", "late")
    sales.reaches(remark="late")
