from hypothesis import given
from hypothesis import strategies as st

from deskhand.backends.linux.atspi.text.runs import Run
from deskhand.engine.content import bodies, edits, phrases
from deskhand.model.secrets import Secret, Secrets

LINES = st.lists(st.text("ab ", max_size=3), min_size=1, max_size=6)


@given(st.text("a😀é\n", max_size=12), st.integers(0, 5), st.booleans(), st.data())
def test_an_offset_comes_back_from_the_apps_units(text, start, is_wide, data):
    run, at = Run(text, None, start, is_wide), data.draw(st.integers(0, len(text)))
    assert run.characters_to(run.own_offset(at)) == at


@given(st.text("a.*\\[ \n", max_size=20), st.text("a.*\\[ \n", min_size=1, max_size=3))
def test_a_phrase_is_found_literally(text, phrase):
    spans = phrases.literal(Secrets(), text, phrase)
    assert [text[start:end] for start, end in spans] == [phrase] * text.count(phrase)


@given(st.text("secrt ", min_size=1, max_size=6))
def test_no_search_tells_two_secrets_apart(phrase):
    def answers(secret):
        secrets = Secrets()
        secrets.add(Secret(secret))
        text = f"set {secret} rest"
        spans = [it(secrets, text, phrase) for it in (phrases.literal, phrases.loose, phrases.near)]
        return spans, [phrases.excerpt(secrets.blanked(text), it) for some in spans for it in some]

    assert answers("secret") == answers("tercec")


@given(LINES, st.integers(1, 6), st.integers(0, 6))
def test_lines_are_counted_from_one(lines, first, more):
    text = "\n".join(lines) + "\n"
    first = min(first, len(lines))
    start, end = bodies.lines_of(text, range(first, first + more + 1))
    assert text[start:end] == "\n".join(lines[first - 1 : first + more])


@given(LINES, LINES)
def test_listed_lines_are_those_of_the_texts(old, new):
    listed, more = edits.lines("@t1", "\n".join(old), "\n".join(new))
    assert bool(listed) == (old != new)
    assert all(it.text == (old if it.kind == "removed" else new)[it.line - 1] for it in listed)
    growth = sum((it.kind == "added") - (it.kind == "removed") for it in listed)
    assert more or growth == len(new) - len(old)
