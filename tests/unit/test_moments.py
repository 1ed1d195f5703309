"""Dates, times and measures, as they are made ready for a field."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.model import moments, numbers

DATE, TIME = ["Month", "Day", "Year"], ["Hours", "Minutes"]


@pytest.mark.parametrize(
    ("text", "parts", "typed"),
    [
        ("2024-02-29", DATE, "02 29 2024"),
        (" 2024-2-9 ", DATE, "02 09 2024"),
        ("2024-11", ["Month", "Year"], "11 2024"),
        ("0:05", [*TIME, "AM/PM"], "12 05 AM"),
        ("12:00", [*TIME, "AM/PM"], "12 00 PM"),
        ("2024-01-02T21:30", [*DATE, *TIME], "01 02 2024 21 30"),
    ],
)
def test_each_part_gets_its_own(text, parts, typed):
    assert list(moments.split(text, parts).values()) == typed.split()


@pytest.mark.parametrize("text", ["2023-02-29", "03/04/2024", "2024-03", "2024-03-04 10:00", ""])
def test_a_date_that_is_none_or_in_doubt_is_refused(text):
    assert moments.split(text, DATE) is None


@given(st.lists(st.sampled_from(moments.PARTS[:-1]), min_size=1, unique=True))
def test_the_example_is_taken(parts):
    assert moments.split(moments.example(parts), parts)


@pytest.mark.parametrize(
    ("text", "value", "left"),
    [("2 in", "0.5000 in", "2"), ("50%", "100 %", "50"), ("2 cm", "0.5 in", "2 cm")],
)
def test_only_the_controls_own_unit_is_dropped(text, value, left):
    assert numbers.without_unit(text, value) == left
