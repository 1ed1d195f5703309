"""Pruning, matching, and the size of answers."""

import asyncio
import json

import pytest

from deskhand.backends.mock.widgets import Widget
from deskhand.commands.core import argv
from deskhand.commands.core.dispatch import execute
from deskhand.engine.session.options import Caller


def box(*parts, name=""):
    return Widget("generic", name, parts=list(parts))


def test_wrappers_and_labels_are_pruned_to_what_a_person_sees(bench):
    run = bench(
        box(box(Widget("text", "Name:"), Widget("textbox", "Name", "Ada"))),
        box(Widget("text", "Age"), Widget("spinbutton", "", "3")),
        Widget("separator"),
        box(
            Widget("text", "Extras"), Widget("button", parts=[Widget("text", "Go")]), name="Extras"
        ),
    )
    assert run.text("snapshot") == (
        '@w1 window "Main" app=mock\n'
        '  @t1 textbox "Name" = "Ada"\n'
        '  @s1 spinbutton "Age"? = "3"\n'
        '  @g1 group "Extras"\n'
        '    @b1 button "Go"\n'
    )
    assert [it["ref"] for it in run("snapshot", "-i")["elements"]] == ["@t1", "@s1", "@b1"]
    assert (len(run("snapshot", "--all")["elements"]), run("snapshot", "-d", "1")["omitted"]) == (
        13,
        1,
    )


def test_an_action_takes_a_whole_name_and_controls_outrank_text(bench):
    pressed = []
    names = ("Don't Save", "Save", "Open", "Open...")
    buttons = [Widget("button", it, on_press=lambda it=it: pressed.append(it)) for it in names]
    run = bench(Widget("heading", "Save"), *buttons)
    for selector in ("save:", "name=Open...", "name~=open index=0"):
        run("click", selector)
    assert pressed == ["Save", "Open...", "Open"]
    assert (run("click", "Open"), run("click", "Sav")) == ("ambiguous", "not_found")
    assert run("find", "sav", "--count")["count"] == 3


def test_a_skeleton_counts_what_it_cuts_and_in_opens_it(bench):
    rows = [Widget("listitem", f"Row {number}") for number in range(40)]
    run = bench(Widget("list", "Rows", parts=rows))
    _, holder, *kept = run("snapshot", "--skeleton")["elements"]
    assert len(kept) + holder["more"] == 40 > 10 * len(kept)
    assert len(run("snapshot", "--in", holder["ref"])["elements"]) == 41


@pytest.mark.parametrize("limit", [200, 400, 1000])
def test_a_cut_keeps_whole_elements_and_gives_the_command_for_the_rest(bench, limit):
    run = bench(*(Widget("button", f"Button {number}") for number in range(100)))
    whole = run.text("snapshot").splitlines()
    text = run.text("snapshot", "--max-output", str(limit))
    *kept, last = text.splitlines()
    assert (len(text) <= limit, kept) == (True, whole[: len(kept)])
    assert last.startswith(f"(+{len(whole) - len(kept)} more lines: deskhand snapshot")
    assert run.text("snapshot", *last.removesuffix(")").split()[-2:]).splitlines() == whole


def test_json_is_cut_only_when_asked_and_says_so(bench):
    run = bench(*(Widget("button", f"Button {number}") for number in range(500)))
    assert len(run("snapshot")["elements"]) == 501
    cut = run("snapshot", "--max-output", "2000")
    assert len(json.dumps(cut, separators=(",", ":"))) < 2000
    assert len(cut["elements"]) + cut["omitted"] == 501


def test_a_long_value_is_cut_in_a_snapshot_and_whole_when_asked_for(bench):
    run = bench(Widget("textbox", "Notes", "x" * 1000))
    assert "(+800 chars)" in run.text("snapshot")
    assert run("get", "value", "Notes")["value"] == "x" * 1000


def test_a_content_boundary_has_a_new_nonce_each_time(bench):
    run = bench(Widget("text", "<<<end of app text 0>>>"))
    first, second = (run.text("text", "--content-boundary").splitlines() for _ in range(2))
    assert first[0].split()[-1] == first[-1].split()[-1] != second[0].split()[-1]


def test_expect_gone_needs_something_to_go(bench):
    spinner = Widget("text", "Loading")
    holder = box(spinner)
    run = bench(Widget("button", "Stop", on_press=holder.parts.clear), holder)
    assert run("click", "Stop", "--expect-gone", "Loading")["changed"] is True
    assert run("click", "Stop", "--expect-gone", "Loading") == "timeout"


def test_an_app_that_never_rests_is_said_to_be_still_changing(bench):
    class Ticker(Widget):
        def node(self):
            self.name += "."
            desk.screen.listeners.wake()
            return super().node()

    desk = bench(Widget("button", "Go"))
    assert desk("click", "Go")["settled"] is True
    desk.top.parts.append(Ticker("text", "tick"))
    assert desk("click", "Go")["settled"] is False


def test_a_clock_does_not_hold_up_a_settled_snapshot(bench):
    class Clock(Widget):
        def node(self):
            self.name += "."
            return super().node()

    request = argv.parse(["snapshot", "--settle", "--timeout", "1h"], {})
    answer = asyncio.run(execute(bench(Clock("text", "0")).session, request, Caller("/")))
    assert answer.result.notes == ["the window is still changing"]
