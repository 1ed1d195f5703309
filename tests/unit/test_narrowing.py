"""A replacement is cut into changes to only what differs."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from deskhand.backends.seam.documents import Change
from deskhand.engine.content import narrowing
from deskhand.model.documents import Span

words = st.text("ab 12$.é", min_size=1, max_size=14)


def pieces(old, new):
    return narrowing.in_pieces(old, Change(Span(0, len(old)), new))


@seed(1)
@given(words, words)
def test_the_pieces_are_in_order_and_make_the_new_text(old, new):
    text, done = "", 0
    for (start, end), piece in pieces(old, new):
        assert done <= start < end
        text, done = text + old[done:start] + piece, end
    assert text + old[done:] == new


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1st", "2nd", [("1", "2"), ("st", "nd")]),
        ("$70$55 per m2", "$70$60 per m2", [("55", "60")]),
        ("5 m2", "7 m2 each", [("5", "7"), ("2", "2 each")]),
        ("Send all forms", "Post all the letters", [("Send", "Post"), ("forms", "the letters")]),
        ("our shop", "our new shop", [("shop", "new shop")]),
    ],
)
def test_what_stays_is_left_alone(old, new, expected):
    assert [(old[slice(*span)], piece) for span, piece in pieces(old, new)] == expected
