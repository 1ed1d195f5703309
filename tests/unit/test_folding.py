from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from deskhand.engine.tree.diff import compare
from deskhand.engine.tree.folding import fold
from deskhand.model.documents import Line
from deskhand.model.elements import Diff, Element

WINDOWS = st.dictionaries(st.integers(1, 5), st.sampled_from("ab")).map(
    lambda values: [Element(f"@t{n}", "textbox", "", values[n]) for n in sorted(values)]
)


def summary(diff):
    parts = ([(it.ref, it.value) for it in part] for part in (diff.added, diff.changed))
    return *map(sorted, parts), sorted(it.ref for it in diff.removed)


@given(st.lists(WINDOWS, min_size=2, max_size=6))
def test_the_diffs_of_steps_come_to_the_diff_from_first_to_last(states):
    steps = [compare(old, new) for old, new in pairwise(states)]
    whole = fold(steps, {it.ref: it for it in states[0]}, {})
    assert summary(whole) == summary(compare(states[0], states[-1]))


def test_a_last_change_that_was_only_counted_does_not_leave_an_earlier_value():
    old, middle, new = (Element("@t1", "textbox", "", it) for it in ("A1", "B2", "B3"))
    whole = fold([Diff(changed=[middle]), Diff(omitted=1)], {"@t1": old}, {"@t1": new})
    assert [it.value for it in whole.changed] == ["B3"]


def test_what_came_and_went_among_counted_changes_is_not_told():
    first, passing, unseen = (Element(f"@o{it}", "cell", str(it)) for it in range(3))
    steps = [Diff(added=[passing], removed=[first]), Diff(removed=[unseen], omitted=1)]
    whole = fold(steps, {first.ref: first}, {})
    assert (whole.added, whole.removed) == ([], [first])


def test_a_line_is_told_once_unless_it_was_renumbered_meanwhile():
    first, second = Line("@t1", "changed", 5, "a"), Line("@t1", "changed", 5, "ab")
    above = Line("@t1", "added", 1, "new")
    assert fold([Diff(lines=[first]), Diff(lines=[second])], {}, {}).lines == [second]
    steps = [Diff(lines=[it]) for it in (first, above, second)]
    assert fold(steps, {}, {}).lines == [first, above, second]
