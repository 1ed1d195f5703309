"""No spelling, quoting or cutting lets a secret out."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from deskhand.backends.mock.widgets import Widget

ODD = st.text(st.sampled_from("\"'\\\n\t é\u200b/%"), max_size=4)


@settings(max_examples=40)
@given(ODD, st.sampled_from([0, 75, 195, 3000]))
def test_a_secret_is_in_no_answer(bench, odd, lead):
    secret = f"zqxv{odd}7731-0990"
    text = "a" * lead + secret
    notes = Widget("textbox", "Notes", text, {"multiline"})
    run = bench(notes, Widget("button", text), env={"DESKHAND_SECRET_PW": secret})
    for line in (
        ["snapshot"],
        ["text"],
        ["get", "value", "Notes"],
        ["select", "Notes", text],
        ["check", "role=button"],
        ["wait", "Notes", "--value", text + "!"],
        ["wait", "--text", text + "!"],
        ["expect", "Notes", "--value", "other"],
        ["quit", text],
    ):
        answer = run.answer(*line)
        said = answer.text() + json.dumps(answer.envelope())
        assert "zqxv" not in said and "7731" not in said, line


def test_a_secret_cannot_be_spelt_out_by_asking(bench):
    run = bench(Widget("textbox", "Key", "zqxv-7731"), env={"DESKHAND_SECRET_PW": "zqxv-7731"})
    assert run("find", "value~=zq") == run("find", "value=zqxv-7731") == "not_found"
    assert run("expect", "Key", "--text-contains", "zq") == "timeout"
