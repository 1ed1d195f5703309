"""Selectors, chords, durations and cells: what they accept, and that they only ever say `usage`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.model.cells import cell_name, parse_cell, parse_range
from deskhand.model.durations import parse_duration
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.keys import MODIFIERS, NAMED_KEYS, Chord, parse_chord
from deskhand.model.quoting import escape_lines, quote
from deskhand.model.selectors import Term, parse_selector, parse_target

PIECES = [
    "name",
    "role",
    "~",
    "=",
    '"',
    "'",
    "\\",
    " ",
    ">>",
    "@b1",
    "index",
    "1",
    "+",
    "ctrl",
    "s",
]
NOISE = st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join))
ANY_TEXT = st.text(st.characters(exclude_categories=()))


def code_of(parse, text):
    with pytest.raises(DeskhandError) as caught:
        parse(text)
    return caught.value.code


@pytest.mark.parametrize("parse", [parse_target, parse_chord, parse_duration, parse_range])
@given(text=NOISE)
def test_any_text_is_read_or_is_a_usage_error(parse, text):
    try:
        assert parse(text) is not None
    except DeskhandError as error:
        assert (error.code, error.delivered, bool(error.hint)) == ("usage", "no", True)


@given(st.lists(ANY_TEXT, min_size=1, max_size=4))
def test_a_name_as_it_is_printed_can_be_pasted_into_a_selector(names):
    text = " >> ".join(f"role=button name={quote(name)}" for name in names)
    steps = tuple((Term("role", "button"), Term("name", name)) for name in names)
    assert parse_selector(text).steps == steps


@given(ANY_TEXT)
def test_quoted_text_is_one_printable_line(text):
    assert quote(text).isprintable()
    assert all(line.replace("\t", "").isprintable() for line in escape_lines(text))


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("Don't Save", [[("", "Don't Save")]]),
        ("=", [[("", "=")]]),
        (">>", [[("", ">>")]]),
        ("1+1=2", [[("", "1+1=2")]]),
        ("B2", [[("", "B2")]]),
        ("b2", [[("ref", "@b2")]]),
        ("cell=Pivot Table_1.B2 index=0", [[("cell", "Pivot Table_1.B2"), ("index", "0")]]),
        ("name=Save As ROLE=Push-Button", [[("name", "Save As"), ("role", "button")]]),
        ("role=text-field Name", [[("role", "textbox"), ("", "Name")]]),
        ("@g1 >> value= index=-1", [[("ref", "@g1")], [("value", ""), ("index", "-1")]]),
    ],
)
def test_selectors_as_people_write_them(text, steps):
    assert [list(step) for step in parse_selector(text).steps] == steps


@pytest.mark.parametrize(
    "text", ["", " ", 'name="x', "a >>", "nmae=x", "role=buton", "state=on", "index=x", "cell=5"]
)
def test_a_malformed_selector_is_refused(text):
    assert code_of(parse_selector, text) == "usage"


def test_a_point_and_the_limit_of_length():
    assert parse_target("-5, 10") == Point(-5, 10)
    assert code_of(parse_target, "x" * 10_001) == "too_large"


@given(
    st.sets(st.sampled_from(MODIFIERS)),
    st.sampled_from([*sorted(NAMED_KEYS), *"az0+- =é"]),
    st.randoms(),
)
def test_a_chord_reads_the_same_in_any_order_and_case(held, key, random):
    chord = Chord(tuple(it for it in MODIFIERS if it in held), key)
    words = [
        random.choice([it, it.upper(), it.title()]) for it in random.sample([*held], len(held))
    ]
    assert parse_chord(str(chord)) == chord
    assert parse_chord("+".join([*words, key.upper() if held else key])) == chord


def test_a_chord_needs_its_key_and_known_names():
    assert parse_chord("A") == Chord((), "A")
    assert {code_of(parse_chord, it) for it in ("", "ctrl+", "a+b", "hello", "ctrl+entr")} == {
        "usage"
    }


@given(st.integers(0, 10**6), st.sampled_from([("ms", 0.001), ("s", 1), ("M", 60)]))
def test_a_duration_is_its_number_times_its_unit(number, unit):
    assert parse_duration(f"{number}{unit[0]}") == pytest.approx(number * unit[1])


def test_a_small_bare_number_is_refused_as_other_tools_mean_seconds():
    assert (parse_duration("100"), code_of(parse_duration, "99")) == (0.1, "usage")


@given(st.integers(0, 10**6), st.integers(0, 18_000))
def test_a_cell_has_one_name(row, column):
    assert parse_cell(cell_name(row, column).lower()) == (row, column)
