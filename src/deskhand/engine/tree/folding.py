"""The diffs of several actions in a row, as one diff from before the first to after the last."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from deskhand.engine.tree.diff import abridge, compare, content
from deskhand.model.documents import Line
from deskhand.model.elements import Diff, Element


def fold(
    diffs: Iterable[Diff], before: Mapping[str, Element], after: Mapping[str, Element]
) -> Diff:
    """`before` and `after` have, by ref, the elements that are known at the start and the end."""
    added, removed, changed = (dict[str, Element]() for _ in range(3))
    whole, moved = Diff(), set[str]()
    for step in diffs:
        if any("focused" in it.states for it in (*step.added, *step.changed)):
            for kept in (added, changed):
                kept.update({ref: _unfocused(it) for ref, it in kept.items()})
        for it in step.removed:
            changed.pop(it.ref, None)
            if not added.pop(it.ref, None):
                removed[it.ref] = it
        # A step that removes many lists only the tops of their branches.
        gone = {it.ref for it in step.removed}
        for kept in (added, changed):
            for it in list(kept.values()):
                if it.parent in gone:
                    gone.add(kept.pop(it.ref).ref)
        for it in step.added:
            (changed if removed.pop(it.ref, None) else added)[it.ref] = it
        for it in step.changed:
            last = changed.get(it.ref) or before.get(it.ref)
            if last and content(last) == content(it) and "focused" not in it.states:
                moved.add(it.ref)
            (added if it.ref in added else changed)[it.ref] = it
        whole.lost |= step.lost
        whole.offsets |= step.offsets
        whole.lines = _lines(whole.lines, step.lines)
        whole.caret = step.caret or (None if step.lines else whole.caret)
        whole.omitted += step.omitted
    for kept in (added, changed) if whole.omitted else ():
        # An element's last change, or its going, may be one that its step has only counted.
        for ref in list(kept):
            if ref in after:
                kept[ref] = after[ref]
            else:
                del kept[ref]
    if whole.omitted and before:
        removed = {ref: it for ref, it in removed.items() if ref in before and ref not in after}
    for ref, it in list(changed.items()):
        if ref in before:
            net = compare([before[ref]], [it], first_focus=True)
            whole.lost[ref], whole.offsets[ref] = net.lost.get(ref, []), net.offsets.get(ref, 0)
            if not net and ref not in moved:
                del changed[ref]
    lost = {ref: states for ref, states in whole.lost.items() if states and ref in changed}
    lists = [*added.values()], [*removed.values()], [*changed.values()]
    short = abridge(Diff(*lists, offsets=whole.offsets, lost=lost))
    caret = whole.caret if whole.caret and whole.caret.ref not in removed else None
    return replace(short, omitted=short.omitted + whole.omitted, lines=whole.lines, caret=caret)


def _unfocused(it: Element) -> Element:
    return replace(it, states=[state for state in it.states if state != "focused"])


def _lines(earlier: list[Line], later: list[Line]) -> list[Line]:
    """They stay in the order of their steps, since each step may renumber the lines."""
    kept = list(earlier)
    for line in later:
        for at in reversed(range(len(earlier))):
            old = kept[at]
            is_same = (old.ref, old.line) == (line.ref, line.line) and old.kind != "removed"
            if is_same and line.kind == "changed":
                if all(it.kind == "changed" or it.line > line.line for it in kept[at + 1 :]):
                    kept[at] = replace(old, text=line.text)
                    break
        else:
            kept.append(line)
    return kept
