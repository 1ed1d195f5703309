"""Whole commands against widgets that lie. The widget's own state is the witness."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from deskhand.backends.mock.widgets import Widget, recycle
from deskhand.engine.act import read_back

HABITS = {
    "honest": str,
    "drops": lambda text: None,
    "lowers": str.lower,
    "cuts": lambda text: text[:2],
    "keeps digits": lambda text: "".join(filter(str.isdigit, text)),
    "completes": lambda text: text + "ville",
}
TEXTS = st.text("aB15,", max_size=4)
LATENESS = st.integers(0, 2)


@pytest.fixture(autouse=True, scope="module")
def impatient():
    """A miss is otherwise waited out for seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(read_back, "GOAL_LIMIT", 0.01)
        yield


def at_rest(widget):
    for _ in range(widget.lateness + 1):
        widget.node()
    return widget


@settings(max_examples=40)
@given(TEXTS, TEXTS, st.sampled_from(list(HABITS)), LATENESS, st.booleans())
def test_a_fill_is_verified_only_if_the_field_holds_the_text(bench, old, text, habit, late, calls):
    # Nothing can tell that a field which holds the text is yet to spoil it.
    assume(not late or old != text)
    field = Widget("textbox", "Code", old, takes=HABITS[habit], lateness=late, takes_calls=calls)
    answer = bench(field).answer("fill", "Code", text)
    value = at_rest(field).value
    if answer.error:
        assert (answer.error.code, answer.error.delivered) == ("no_effect", "yes")
        assert late or value != text
    elif answer.envelope()["data"]["verified"]:
        assert value == text
    else:
        assert habit != "honest" and value.lower().strip(",") == text.lower().strip(",")


@settings(max_examples=25)
@given(st.data(), st.sampled_from(["honest", "drops", "cuts"]), LATENESS, st.booleans())
def test_a_number_is_verified_only_if_the_app_has_it(bench, data, habit, late, calls):
    shown, taken, wanted = (data.draw(st.sampled_from([5, 12, 125])) for _ in range(3))
    spin = Widget("spinbutton", "Size", str(shown), limits=(0, 999), number=taken)
    spin.takes, spin.lateness, spin.takes_calls = HABITS[habit], late, calls
    answer = bench(spin)("fill", "Size", str(wanted))
    is_verified = answer != "no_effect" and answer["verified"] is True
    assert not is_verified or at_rest(spin).number == wanted
    assert is_verified or late or habit != "honest"


@settings(max_examples=25)
@given(st.booleans(), st.booleans(), st.sampled_from(["honest", "drops"]), LATENESS, st.booleans())
def test_a_box_is_pressed_at_most_once_and_verified_by_its_state(
    bench, was, on, habit, late, calls
):
    presses = []
    box = Widget("checkbox", "Agree", states={"checked"} if was else set())
    box.takes, box.lateness, box.takes_calls = HABITS[habit], late, calls
    box.on_press = lambda: presses.append(1)
    answer = bench(box)("check" if on else "uncheck", "Agree")
    is_so = ("checked" in at_rest(box).states) == on
    if answer == "no_effect":
        assert late or not is_so
    else:
        assert answer["verified"] and is_so
    assert len(presses) == (was != on)


FILES = st.lists(st.sampled_from(["a.txt", "b.txt", "c.txt", "d.txt"]), min_size=1, unique=True)


@settings(max_examples=60)
@given(st.lists(st.tuples(FILES, st.booleans(), st.integers(0, 20)), min_size=1, max_size=4))
def test_a_ref_never_acts_on_the_row_that_took_its_objects(bench, steps):
    files, pressed, meant = Widget("list", "Files"), [], {}

    def row():
        title = Widget("text")
        trash = Widget("button", "Trash", on_press=lambda: pressed.append(title.name))
        return Widget("listitem", parts=[title, trash])

    def show(names):
        files.parts += [row() for _ in names[len(files.parts) :]]
        recycle(files.parts, names)

    def look(names):
        for ref, name in zip(run.refs("Trash"), names, strict=True):
            assert meant.setdefault(ref, name) == name

    show(first := ["a.txt", "b.txt", "c.txt"])
    run = bench(files)
    look(first)
    for names, looks, number in steps:
        show(names)
        if looks:
            look(names)
        ref = sorted(meant)[number % len(meant)]
        answer = run("click", ref)
        assert pressed == ([] if answer == "stale_ref" else [meant[ref]])
        pressed.clear()
