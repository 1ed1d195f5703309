import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.engine.act.judging.comparing import is_entered
from deskhand.model.blocks import parse_block
from deskhand.model.cells import Area, parse_area
from deskhand.model.errors import DeskhandError
from deskhand.model.selectors import parse_selector

CELL = st.text('ab"\n é', max_size=4)
BLOCK = st.integers(2, 4).flatmap(
    lambda it: st.lists(st.lists(CELL, min_size=it, max_size=it), min_size=1, max_size=4)
)


@given(
    BLOCK, st.sampled_from("\t,;"), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"])
)
def test_a_block_reads_as_it_was_saved(rows, delimiter, ending, mark):
    rows[0][-1] = rows[-1][-1] = "z"
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator=ending).writerows(rows)
    assert parse_block(mark + file.getvalue() + ending, is_csv=delimiter != "\t") == rows


def test_quotes_and_commas_that_are_text_stay():
    assert parse_block('"hi" she said\t5"', is_csv=False) == [['"hi" she said', '5"']]
    assert parse_block("1,5;2,5\n\n3;4", is_csv=True) == [["1,5", "2,5"], ["", ""], ["3", "4"]]


def test_padding_around_a_saved_file_empties_no_cells():
    assert parse_block("a, b, \n \n1, 2, \n,,\n", is_csv=True) == [["a", "b"], ["", ""], ["1", "2"]]
    assert parse_block("a\t\n\t\n", is_csv=False) == [["a", ""], ["", ""]]


@pytest.mark.parametrize("text", ["", "\n\n", "Costs\na,b\n1,2", 'a,"b\n1,2'])
def test_a_bad_block_is_refused(text):
    with pytest.raises(DeskhandError) as raised:
        parse_block(text, is_csv=True)
    assert raised.value.code == "usage"


@given(st.text("a .!'1", min_size=1, max_size=6))
def test_any_sheet_can_be_named(name):
    ((term,),) = parse_selector(f"cell='{name.replace(chr(39), chr(39) * 2)}'.B2:C3").steps
    assert parse_area(term.value) == Area(range(1, 3), range(1, 3), name)


@pytest.mark.parametrize(
    ("text", "entered", "shown", "expected"),
    [
        ("'007", "'007", "007", True),
        ("007", "7", "7", None),
        ("teh", "'the", "the", False),
        ("a\nb", "'ba", "ba", False),
        ("x", "", "", False),
        ("", "'x", "x", False),
        ("5", "5", "$5.00", True),
        ("=sum(a1, 1)", "=SUM(A1;1)", "3", True),
        ("'=1+1", "=1+1", "2", False),
        ("=1+1", "2", "2", False),
    ],
)
def test_what_counts_as_entered(text, entered, shown, expected):
    assert is_entered(text, entered, shown) is expected
