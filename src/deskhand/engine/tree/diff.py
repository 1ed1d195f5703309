"""How one list of elements differs from another."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from os.path import commonprefix

from deskhand.backends.seam.reading import IN_PASSING
from deskhand.model import roles
from deskhand.model.elements import Diff, Element

_MOST_ADDED, _MOST_CHANGED, _MOST_REMOVED = 50, 30, 12


def compare(old: Sequence[Element], new: Sequence[Element], *, first_focus: bool = False) -> Diff:
    """An element that has moved among the others counts as changed.

    Focus comes and goes with the window's own, so only a move from one element to another counts,
    or with `first_focus` its arrival too.
    """
    before = {element.ref: (index, element) for index, element in enumerate(old)}
    kept = [element for element in new if element.ref in before]
    moved = _out_of_order([before[element.ref][0] for element in kept])
    focus_counts = first_focus or any("focused" in element.states for element in old)
    changed, offsets, lost = [], {}, {}
    for position, element in enumerate(kept):
        was = before[element.ref][1]
        gained = focus_counts and "focused" in element.states and "focused" not in was.states
        if gained or position in moved or content(was) != content(element):
            changed.append(element)
            if gone := [it for it in was.states if it not in (*element.states, "focused")]:
                lost[element.ref] = gone
            if was.value != element.value and was.value and element.value:
                if same := len(commonprefix([was.value, element.value])):  # noqa: RUF071
                    offsets[element.ref] = same
    staying = {element.ref for element in kept}
    return Diff(
        [element for element in new if element.ref not in before],
        [element for element in old if element.ref not in staying],
        changed,
        offsets=offsets,
        lost=lost,
        moved=_predecessors(new, {kept[it].ref for it in moved}),
    )


def _predecessors(elements: Sequence[Element], moved: set[str]) -> dict[str, str | None]:
    """What has moved with its parent goes without saying."""
    found: dict[str, str | None] = {}
    last: dict[str | None, str] = {}
    for it in elements if moved else ():
        if it.ref in moved and it.parent not in moved:
            found[it.ref] = last.get(it.parent)
        last[it.parent] = it.ref
    return found


def apart_from(state: str, old: Sequence[Element], changed: Sequence[Element]) -> list[Element]:
    """The changed elements, less those that differ in this one state only."""
    before = {element.ref: element for element in old}
    return [
        it
        for it in changed
        if (state in it.states) == (state in before[it.ref].states)
        or content(it, state) != content(before[it.ref], state)
    ]


def content(element: Element, ignoring: str = "") -> tuple[object, ...]:
    states = [state for state in element.states if state not in ("focused", ignoring)]
    # One reading may have the whole of a long value, and another only its start.
    value = element.value and element.value[:IN_PASSING]
    length = element.length or len(element.value or "")
    return element.role, element.name, value, length, states, element.sheet


def merge(diffs: Sequence[Diff]) -> Diff:
    return Diff(
        [element for diff in diffs for element in diff.added],
        [element for diff in diffs for element in diff.removed],
        [element for diff in diffs for element in diff.changed],
        offsets={ref: at for diff in diffs for ref, at in diff.offsets.items()},
        lost={ref: states for diff in diffs for ref, states in diff.lost.items()},
        moved={ref: after for diff in diffs for ref, after in diff.moved.items()},
    )


def abridge(diff: Diff) -> Diff:
    """Keep a diff short when a whole page has changed, and count what is left out."""
    removed, left_out = diff.removed, 0
    if len(removed) > _MOST_REMOVED:
        gone = {element.ref for element in removed}
        # What went with its parent goes without saying.
        tops = [element for element in removed if element.parent not in gone]
        removed, left_out = tops[:_MOST_REMOVED], len(tops[_MOST_REMOVED:])
    # What has only been built anew is no news beside a dialog that has opened.
    rebuilt = {(it.role, it.name) for it in diff.removed}
    added = _foremost(diff.added, _MOST_ADDED, lambda it: (it.role, it.name) in rebuilt)
    # Whole toolbars are enabled and disabled as an edit begins and ends.
    changed = _foremost(diff.changed, _MOST_CHANGED, lambda it: it.role == "button")
    left_out += len(diff.added) - len(added) + len(diff.changed) - len(changed)
    lost = {it.ref: diff.lost[it.ref] for it in changed if it.ref in diff.lost}
    moved = {it.ref: diff.moved[it.ref] for it in changed if it.ref in diff.moved}
    return Diff(added, removed, changed, left_out, diff.offsets, lost, moved=moved)


def _foremost(
    elements: list[Element], most: int, is_lesser: Callable[[Element], bool]
) -> list[Element]:
    """The rows of lists, and what is in them, give way to all else. Then the lesser ones do."""
    if len(elements) <= most:
        return elements
    in_rows: set[str | None] = set()
    for element in elements:
        if element.role in roles.ROWS or element.role == "cell" or element.parent in in_rows:
            in_rows.add(element.ref)
    ranked = sorted(elements, key=lambda it: (it.ref in in_rows, is_lesser(it)))
    chosen = {it.ref for it in ranked[:most]}
    # No window goes unmentioned.
    chosen |= {it.ref for it in elements if it.role in ("window", "dialog")}
    return [element for element in elements if element.ref in chosen]


def _out_of_order(numbers: list[int]) -> set[int]:
    """The positions that are not part of a longest rising run."""
    if numbers == sorted(numbers):
        return set()
    tails: list[int] = []
    previous = []
    for position, number in enumerate(numbers):
        length = bisect_left(tails, number, key=numbers.__getitem__)
        previous.append(tails[length - 1] if length else -1)
        tails[length : length + 1] = [position]
    moved, position = set(range(len(numbers))), tails[-1]
    while position >= 0:
        moved.remove(position)
        position = previous[position]
    return moved
