"""Marks around the stretches of a document, and secrets in preformatted text."""

import asyncio

import pytest

from deskhand.backends.seam.documents import Body, Change
from deskhand.engine.content import bodies
from deskhand.engine.tree import sentences
from deskhand.model import marks
from deskhand.model.documents import Span
from deskhand.model.native import Node
from deskhand.model.quoting import MASKING


class Marked(Body):
    async def generated(self, spans):
        return [
            Change(Span(0, 0), "1. "),
            Change(Span(2, 8), marks.struck(marks.OWN_WORDS)),
            Change(Span(7, 8), f"^{marks.OWN_WORDS}"),
            Change(Span(10, 10), "[formula: x]"),
        ]


@pytest.mark.parametrize(
    ("span", "seen"),
    [
        ((0, 10), "1. a [struck: bb cc^1] d[formula: x]"),
        ((0, 4), "1. a [struck: bb]"),
        ((5, 9), "[struck: cc^1] "),
        ((10, 10), "[formula: x]"),
    ],
)
def test_marks_nest_and_are_cut_to_the_stretch(span, seen):
    assert asyncio.run(bodies.as_seen(Marked("a bb cc1 d"), [Span(*span)])) == [seen]


def test_struck_words_keep_their_own_brackets():
    assert marks.unstruck(f"x {marks.struck('a[1] b')} [y]") == "x a[1] b [y]"


def test_a_secret_is_given_as_the_masking_knows_it():
    piece = Node(1, "text", "key one two", verbatim="key  one\ntwo")
    assert sentences.wording(piece) == "key  one\ntwo"
    token = MASKING.set(lambda text: text.replace("one two", "*"))
    try:
        assert sentences.wording(piece) == "key one two"
    finally:
        MASKING.reset(token)
