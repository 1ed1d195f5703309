"""The judge and its comparisons, over generated text and numbers."""

import unicodedata
from decimal import Decimal

from hypothesis import assume, given
from hypothesis import strategies as st

from deskhand.engine.act.judging import comparing, goals, judge
from deskhand.model import names, numbers
from deskhand.model.native import Node

TEXTS = st.text("abAB019 .,-", max_size=7)
CENTS = st.integers(-(10**10), 10**10).map(lambda it: Decimal(it).scaleb(-2))
# The marks between groups, and before a fraction.
STYLES = st.sampled_from(
    [("", "."), ("", ","), (",", "."), (".", ","), ("\u202f", ","), ("'", ".")]
)


def written(number, style):
    return f"{number:,f}".translate({ord(","): style[0], ord("."): style[1]})


def field(value, role="textbox", number=None):
    return Node("key", role, "", value, states=frozenset({"focused"}), number=number)


def holds(text, value):
    return judge.verdict(goals.HoldsText(field(""), text, ""), goals.Seen(field(value), value))


@given(TEXTS, TEXTS)
def test_text_is_verified_only_when_it_is_the_same(text, value):
    assert holds(text, text) == judge.Verified()
    assert (holds(text, value) == judge.Verified()) == (text == value)


@given(TEXTS)
def test_another_case_or_trimming_is_no_failure(text):
    for value in (text.lower(), text.upper(), text.strip()):
        assert not isinstance(holds(text, value), judge.Missed)


@given(TEXTS, st.data())
def test_a_lost_letter_or_digit_is_a_failure(text, data):
    assume(places := [at for at, char in enumerate(text) if char in "abAB19"])
    at = data.draw(st.sampled_from(places))
    assert isinstance(holds(text, text[:at] + text[at + 1 :]), judge.Missed)


def test_a_lost_emoji_is_no_retouching_by_an_editor():
    editor = Node("key", "textbox", "", "", states=frozenset({"focused", "multiline"}))
    goal = goals.GainedText(editor, "Thanks👍", "")
    assert isinstance(judge.verdict(goal, goals.Seen(editor, "Thanks")), judge.Missed)
    assert isinstance(holds("Room 1👍", "Room 1"), judge.Missed)


@given(CENTS, STYLES, STYLES)
def test_a_number_may_change_its_form_but_not_lose_its_sign_or_mark(number, ours, theirs):
    text = written(number, ours)
    assert not isinstance(holds(text, written(number, theirs)), judge.Missed)
    assume(number)
    for other in (-number, number.scaleb(2), number + Decimal("0.01")):
        assert isinstance(holds(text, written(other, theirs)), judge.Missed)


@given(CENTS, STYLES, st.sampled_from(["{}", "{} kg", "€ {}", "{}%"]))
def test_a_number_reads_back_in_any_style(number, style, dress):
    assert numbers.readings(written(number, style)) == (number,)
    assert numbers.shown(dress.format(written(number, style))) == (number,)
    assert numbers.decimal_mark(written(number, style), None) == style[1]


@given(st.integers(1000, 999_999))
def test_a_thousand_is_not_one_unless_the_app_says_so(number):
    text, small = f"{number:,}", Decimal(number).scaleb(-3)
    assert numbers.readings(text) == (number, small)
    assert numbers.shown(text, float(small)) == (small,)


@given(CENTS, st.data())
def test_a_number_is_verified_only_when_the_app_has_taken_it(wanted, data):
    near = st.sampled_from([wanted, wanted + Decimal("0.01"), wanted + 7])
    before, now = (field(f"{data.draw(near)}", "spinbutton", float(data.draw(near))) for _ in "ab")
    verdict = judge.verdict(goals.HoldsNumber(before, wanted), goals.Seen(now))
    assert (verdict == judge.Verified()) == (
        Decimal(now.value) == wanted == Decimal(str(now.number))
    )


@given(TEXTS, TEXTS, TEXTS, TEXTS.filter(bool), TEXTS)
def test_typed_text_is_found_wherever_it_went_and_nowhere_else(start, selected, end, text, other):
    old = start + selected + end
    assert comparing.is_inserted(old, start + text + end, text)
    cuts = [(a, b) for b in range(len(old) + 1) for a in range(b + 1)]
    could_be = {old[:a] + text + old[b:] for a, b in cuts}
    new = start + other + end
    assert comparing.is_inserted(old, new, text) == (new in could_be)


@given(st.text("aÉéñÅß' .:한", max_size=8), st.integers(0, 8), st.sampled_from("\u200e\xad\u200b"))
def test_a_name_is_the_same_however_it_is_encoded(name, at, unseen):
    other = unicodedata.normalize("NFD", name).replace("'", "’").replace(" ", "\xa0")
    assert names.plain(other[:at] + unseen + other[at:]) == names.plain(name)
    assert names.folded(names.folded(name)) == names.folded(name)
    assert names.plain("x" + name) != names.plain(name)


def test_a_replacement_that_leaves_a_no_break_space_is_not_verified():
    def reads(wanted, text):
        return judge.verdict(goals.Reads(field(""), wanted), goals.Seen(field(text), text))

    assert reads("a\nb\xa0c", "a\nb\xa0c\n") == judge.Verified()
    for wanted, text in (("a\nb c", "a\nb\xa0c"), ("a\nb\xa0c", "a\nb c")):
        assert "no-break space in line 2" in reads(wanted, text).reason
    assert "line 2" in reads("a b\nc", "a\xa0b\nd").seen
