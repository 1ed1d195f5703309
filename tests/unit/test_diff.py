"""Diffs: complete before they are shortened, and honest about it afterwards."""

from hypothesis import given
from hypothesis import strategies as st

from deskhand.backends.mock.widgets import Widget
from deskhand.commands.core import lines
from deskhand.engine.tree import diff
from deskhand.model.elements import Element

ELEMENTS = st.lists(
    st.builds(
        Element,
        ref=st.integers(1, 12).map("@b{}".format),
        role=st.just("button"),
        name=st.sampled_from("ab"),
        value=st.sampled_from([None, "", "x"]),
        states=st.sampled_from([[], ["checked"]]),
    ),
    unique_by=lambda element: element.ref,
)


@given(ELEMENTS, ELEMENTS)
def test_applying_a_diff_to_the_old_tree_gives_the_new_one(old, new):
    changes = diff.compare(old, new)
    tree = {element.ref: element for element in old}
    for element in changes.removed:
        del tree[element.ref]
    assert not tree.keys() & {element.ref for element in changes.added}
    tree |= {element.ref: element for element in (*changes.changed, *changes.added)}
    assert tree == {element.ref: element for element in new}
    mentioned = {it.ref for it in (*changes.added, *changes.changed, *changes.removed)}
    assert [it for it in old if it.ref not in mentioned] == [
        it for it in new if it.ref not in mentioned
    ]
    assert bool(changes) == (old != new)


def test_a_whole_new_page_gives_a_short_diff_that_counts_the_rest(bench):
    def turn():
        page.parts = [Widget("list", "Hits", parts=rows), Widget("button", "Next")]

    rows = [Widget("listitem", f"Hit {number}") for number in range(500)]
    page = Widget("generic", parts=[Widget("text", f"Old {number}") for number in range(300)])
    changes = bench(Widget("button", "Go", on_press=turn), page)("click", "Go")["diff"]
    listed = changes["added"] + changes["removed"]
    assert len(listed) < 70
    assert len(listed) + changes["omitted"] == 802
    assert "Next" in [element["name"] for element in listed]


def test_what_the_app_did_by_itself_is_told_apart_and_not_lost(bench):
    status = Widget("text", "Idle")
    run = bench(Widget("button", "Nothing"), status)
    run("snapshot")
    status.name = "Done"
    assert [run("changed")["changed"] for _ in range(2)] == [True, True]
    outcome = run("click", "Nothing")
    assert (outcome["changed"], outcome["earlier"]["changed"][0]["name"]) == (False, "Done")
    assert run("diff")["changed"] is False


def test_a_change_far_into_a_long_value_is_what_the_line_shows():
    old, new = (
        Element("@t1", "textbox", "", f"{'a' * 900}{word}{'z' * 900}") for word in ("old", "new")
    )
    (line,) = lines.diff(diff.abridge(diff.compare([old], [new])))
    assert line == f'~ @t1 textbox = (860 chars+)"{"a" * 40}new{"z" * 157}"(+743 chars)'


def test_a_terminal_shows_its_last_lines_without_the_unused_ones():
    screen = Element("@x1", "terminal", "", "noise\n" * 400 + "$ echo done\ndone\n$ \n\n\n")
    assert lines.element(screen).endswith(r'$ echo done\ndone\n$"')


def test_a_state_that_has_gone_is_spelt_out(bench):
    save = Widget("button", "Save", states={"disabled"})
    row = Widget("listitem", "Egg", states={"selected"})
    go = Widget("button", "Go", on_press=lambda: (save.states.clear(), row.states.clear()))
    assert bench(go, save, row).text("click", "Go").splitlines()[1:] == [
        '~ @b2 button "Save" [enabled]',
        '~ @o1 listitem "Egg" [unselected]',
    ]


def test_what_was_only_built_anew_gives_way_to_what_is_new():
    def buttons(first, names):
        return [Element(f"@b{at}", "button", it, None, []) for at, it in enumerate(names, first)]

    tools, new = [f"Tool {it}" for it in range(60)], ["Save", "Cancel"]
    short = diff.abridge(diff.compare(buttons(0, tools), buttons(100, [*tools, *new])))
    assert [it.name for it in short.added[-2:]] == new
