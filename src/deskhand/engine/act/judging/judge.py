"""The one place that says whether an action worked. It compares, and does nothing else."""

import math
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import product, zip_longest
from typing import assert_never

from msgspec import Struct

from deskhand.backends.seam.elements import Scrolled
from deskhand.engine.act.judging import comparing, goals
from deskhand.engine.act.judging.goals import Goal, Seen
from deskhand.engine.content.tables import is_header
from deskhand.model import numbers, roles, utf16
from deskhand.model.cells import cell_name
from deskhand.model.names import plain
from deskhand.model.native import Node
from deskhand.model.quoting import quote

_SHOWN = 200
_BESIDE_TAG = "\u00d7 "


class Verified(Struct, frozen=True):
    pass


class Unverifiable(Struct, frozen=True):
    # Empty where there was no goal.
    reason: str
    # Whether it could as well be an app that has not finished.
    may_improve: bool = False


class Missed(Struct, frozen=True):
    # How things stand, said of the goal's element: "is still unchecked".
    seen: str


Verdict = Verified | Unverifiable | Missed
_SILENT_PASSWORD = Unverifiable("this password field tells nothing of what it holds")


def verdict(goal: Goal, seen: Seen) -> Verdict:
    match goal:
        case goals.NoGoal():
            return Unverifiable("")
        case goals.Untellable(reason):
            return Unverifiable(reason)
        case goals.Earlier():
            found = verdict(goal.goal, goal.seen)
            return Missed(found.seen + goal.if_missed) if isinstance(found, Missed) else found
        case goals.Each():
            return _worst(verdict(it, seen) for it in goal.goals)
        case goals.Answered():
            return _answered(goal, seen)
        case goals.WindowIs(state, on):
            is_so = seen.window is not None and (state in seen.window.states) == on
            return _either(is_so, f"refused to be {state}" if on else f"is still {state}")
        case goals.WindowAt():
            return _window_at(goal, seen)
    if not (node := seen.node):
        # A page may hide all else from its tree until the list of a drop-down has faded.
        may_return = isinstance(goal, goals.Chose) and any(
            it.role == "document" for it in goal.node.ancestors()
        )
        return Unverifiable("it has gone, so it cannot be read back", may_return)
    match goal:
        case goals.HoldsText():
            return _holds_text(goal, node, seen.text or "")
        case goals.GainedText() if goal.node.gap == "relay":
            return Unverifiable("the field tells little of its editor's text")
        case goals.GainedText():
            return _gained_text(goal, node, seen)
        case goals.Reads():
            return _reads(goal, seen.text or "")
        case goals.Selects():
            return _selects(goal, seen)
        case goals.CellShows():
            return _cell_shows(goal, node, seen)
        case goals.CellsHold():
            return _cells_hold(goal, seen)
        case goals.ChoseOnly():
            return _chose_only(goal, node, seen)
        case goals.HoldsNumber():
            return _holds_number(goal, node)
        case goals.Chose():
            return _chose(goal, node, seen)
        case goals.Picked():
            if not _is_selected(node) and seen.contents != goal.contents:
                return Unverifiable("it was clicked, since its list has no selection")
            return _either(_is_selected(node), "was not selected")
        case goals.HasState():
            return _has_state(goal, node, seen)
        case goals.AllSelected():
            items = [it for it in node.walk() if it.role in roles.ROWS and not is_header(it)]
            return _either(
                bool(items) and all(map(_is_selected, items)), "did not select all its items"
            )
        case goals.InView():
            return _either(seen.is_in_view, "could not be scrolled into view")
        case goals.AtEnd(_, down):
            if not (at := seen.scrolled):
                return Unverifiable("it no longer tells how far it is scrolled")
            if down and at.slack == math.inf:
                return Unverifiable("it scrolls no further, and does not tell where its end is")
            return _either(
                is_at_end(at, down), f"stopped short of the {'bottom' if down else 'top'}"
            )
    assert_never(goal)


def has_focus(node: Node) -> bool:
    """An editor may have other fields in it, as the cells of a table. Those are not itself."""
    is_editor = node.role == "textbox" and "multiline" in node.states
    own = (it for it in node.parts if not is_editor or not _holds_field(it))
    return "focused" in node.states or any(map(has_focus, own))


def _holds_field(node: Node) -> bool:
    return any(it.role in roles.FIELDS and not it.shares_text for it in node.walk_parts())


def is_at_end(at: Scrolled, down: bool) -> bool:
    return (at.most - at.slack - at.now if down else at.now - at.least) < 1


def shown_number(node: Node) -> Decimal | None:
    return next(iter(numbers.shown(node.value or "", node.number)), None)


def scale_of(node: Node) -> int | None:
    """By which the number that the app has is the one on show, as a percentage is by 100."""
    shown, taken = shown_number(node), node.number
    if shown is None or taken is None:
        return 1
    return next((it for it in (1, 100) if numbers.rounds_to(taken * it, shown)), None)


def may_be_only_shown(node: Node) -> bool:
    """A number that was typed and not entered looks like one that is shown in another unit."""
    return node.role == "spinbutton" and scale_of(node) is None


def _either(is_met: bool, otherwise: str) -> Verdict:
    return Verified() if is_met else Missed(otherwise)


def _is_selected(item: Node) -> bool:
    cells = item.children if item.role == "row" else ()
    return any("selected" in it.states for it in (item, *cells))


def _chose(goal: goals.Chose, node: Node, seen: Seen) -> Verdict:
    if plain(value := node.value or "") == plain(goal.option):
        return Verified()
    if goal.node.value and sorted(value.split(", ")) == sorted(
        [*goal.node.value.split(", "), goal.option]
    ):
        # It takes several.
        return Verified()
    if value == goal.title:
        return Unverifiable("it shows only the option's first line")
    if seen.has_new_dialog:
        return Unverifiable("a dialog has opened")
    if goal.suggestions and value not in ("", goal.node.value, *goal.suggestions):
        return Unverifiable(f"it now holds {quote(value, _SHOWN)}")
    if not value and goal.option in (it.strip(_BESIDE_TAG) for it in seen.new_words):
        return Unverifiable("the choice now shows as text outside the field")
    return Missed(f"did not change to {quote(goal.option)}")


def _has_state(goal: goals.HasState, node: Node, seen: Seen) -> Verdict:
    match goal.state:
        case "focused":
            return _either(has_focus(node), "did not take the focus")
        case "selected":
            return _either(_is_selected(node), "was not selected")
        case "checked":
            is_so = ("checked" in node.states) == goal.on and "mixed" not in node.states
            if not is_so and node.name != goal.node.name and "mixed" not in goal.node.states:
                return Unverifiable("it now shows something else, as when a list is sorted anew")
            return _either(is_so, f"is still {'unchecked' if goal.on else 'checked'}")
        case "expanded":
            has_popup = bool(node.children or (seen.window and seen.window.popups))
            opens = node.role in ("combobox", "menu") or node.may_split
            is_open = "expanded" in node.states or (opens and has_popup)
            return _either(is_open == goal.on, f"is still {'collapsed' if goal.on else 'expanded'}")


def _holds_text(goal: goals.HoldsText, node: Node, value: str) -> Verdict:
    text = goal.text
    if "password" in node.states:
        if node.length is None:
            return _SILENT_PASSWORD
        if node.length not in (len(text), utf16.units(text)):
            return Missed("did not take the text")
        return Unverifiable("a password field tells only its length") if text else Verified()
    if not _has_taken_its_number(node, goal.node):
        return Missed(f"shows {quote(value, _SHOWN)}, but has not taken it")
    if comparing.is_same(value, text):
        return Verified()
    if how := comparing.reformatting(value, text):
        return Unverifiable(f"the app {how}: it holds {quote(value, _SHOWN)}")
    if node.role == "spinbutton" and value != goal.old and numbers.is_converted(text, value):
        return Unverifiable(f"the app shows it in another unit: it holds {quote(value, _SHOWN)}")
    return Missed(f"did not take the text; it holds {quote(value, _SHOWN)}")


def _gained_text(goal: goals.GainedText, node: Node, seen: Seen) -> Verdict:
    text, old, value = goal.text, goal.old, seen.text or ""
    if "password" in node.states:
        if (size := node.length) is None:
            return _SILENT_PASSWORD
        if size >= len(text) and (size != goal.node.length or size == len(text)):
            return Unverifiable("a password field tells only its length", size == goal.node.length)
        if not has_focus(node):
            return Unverifiable("the focus has left the password field", True)
        return Missed("took only part of the text" if size else "did not take the text")
    if node.role == "terminal":
        # It shows nothing of a password, and a program may take keys as commands.
        is_echoed = value.count(text) > old.count(text)
        return Verified() if is_echoed else Unverifiable("the terminal has not shown it", True)
    if value != old and comparing.is_inserted(old, value, text):
        return Verified()
    if value == old and text in old:
        return Unverifiable("it may have replaced a selection of the same text", True)
    added = comparing.addition(old, value)
    is_editor = "multiline" in node.states or node.shares_text or node.is_paged
    for piece in (added, value) if value != old else ():
        if how := comparing.reformatting(piece, text) or (
            is_editor and comparing.retouching(piece, text)
        ):
            return Unverifiable(f"the app {how}: it holds {quote(piece, _SHOWN)}", True)
    if text in added and (is_editor or comparing.retouching(added, text)):
        return Unverifiable(f"the app has added to it: it holds {quote(added, _SHOWN)}", True)
    # Some fields pass text on to a next box, a new paragraph or a tag.
    may_pass_on = (
        (node.shares_text or not goal.is_named) if not has_focus(node) else seen.has_additions
    )
    if may_pass_on and comparing.is_piece_of(added, text):
        if has_focus(goal.node) and (added or seen.has_additions):
            return Unverifiable("the app has put some of it outside this field", True)
    if value == old:
        return Missed("did not take the text")
    how = "only part of the text" if comparing.is_within(added, text) else "other text"
    return Missed(f"took {how}: {quote(added, _SHOWN)}")


def _reads(goal: goals.Reads, text: str) -> Verdict:
    now, wanted = (it.removesuffix("\n") for it in (text, goal.text))
    if now == wanted:
        return Verified()
    if goal.new_lines and goal.new_lines <= set(text.split("\n")):
        return Unverifiable("the changed lines are right, and others came or went as it scrolled")
    for old, new in goal.echoes:
        has_more = new and now.count(new) > wanted.count(new)
        if has_more and now.replace(new, old) == wanted.replace(new, old):
            return Unverifiable("other places have changed likewise, as references to it do")
    # Rich editors turn spaces into no-break ones and back, as their neighbours change.
    spaced = [it.replace("\xa0", " ") for it in (now, wanted)]
    if spaced[0] == spaced[1]:
        number, _ = _first_other_line(now, wanted)
        return Unverifiable(f"the app has swapped a space and a no-break space in line {number}")
    number, line = _first_other_line(*spaced)
    how = "is missing" if line is None else f"is {quote(line, _SHOWN)}"
    return Missed(f"does not read as it should: line {number} {how}")


def _first_other_line(text: str, wanted: str) -> tuple[int, str | None]:
    pairs = enumerate(zip_longest(text.split("\n"), wanted.split("\n")), 1)
    return next((number, it) for number, (it, theirs) in pairs if it != theirs)


def _selects(goal: goals.Selects, seen: Seen) -> Verdict:
    if not (span := seen.selection):
        return Unverifiable("the app does not tell what is selected", goal.span is not None)
    if span == goal.span or (not goal.span and span.start < span.end):
        return Verified()
    if span.start == span.end:
        return Missed("has its caret elsewhere, and nothing selected")
    return Missed(f"has selected {span.end - span.start} characters, which are not those")


def _cell_shows(goal: goals.CellShows, cell: Node, seen: Seen) -> Verdict:
    is_sheet = goal.node.value is not None
    text = goal.text if is_sheet else " ".join(goal.text.split())
    old, value = (goal.node.value, cell.value or "") if is_sheet else (goal.node.name, cell.name)
    if value == text:
        return Verified()
    if len(pieces := [it.name for it in cell.parts if it.name]) > 1 and text in pieces:
        return Unverifiable(
            f"the cell has several texts, of which some may be hidden: {quote(value, _SHOWN)}",
            value == old,
        )
    if not seen.has_new_dialog:
        if how := comparing.reformatting(value, text):
            return Unverifiable(f"the app {how}: it shows {quote(value, _SHOWN)}", value == old)
        if is_sheet and not value and text.startswith("="):
            return Unverifiable("the cell tells no result, as it does for an error", True)
        # A cell that shows what it did is no proof of a number in another form.
        has_number = value != old and any(map(str.isdigit, text))
        if has_number and numbers.is_converted(text, value):
            return Unverifiable(f"the app shows it in another unit: {quote(value, _SHOWN)}")
        pairs = product(numbers.readings(text), numbers.readings(value))
        if has_number and any(numbers.rounds_to(*it) for it in pairs):
            return Unverifiable(f"the cell shows it rounded: {quote(value, _SHOWN)}")
        if not text and value != old and not any(map(str.isalnum, value)):
            return Unverifiable(f"the cell now shows {quote(value, _SHOWN)}")
        if is_sheet and value and (text.startswith(("=", "'")) or has_number):
            return Unverifiable(f"the cell shows its result, {quote(value, _SHOWN)}", value == old)
    return Missed(f"did not take the text; it shows {quote(value, _SHOWN)}")


def _cells_hold(goal: goals.CellsHold, seen: Seen) -> Verdict:
    def doubts() -> Iterator[Verdict]:
        for row, *lists in zip(goal.area.rows, goal.texts, seen.entered, seen.shown, strict=True):
            for column, text, entered, shown in zip(goal.area.columns, *lists, strict=True):
                if not (is_taken := comparing.is_entered(text, entered or "", shown or "")):
                    said = f"{quote(shown or '', _SHOWN)} in {cell_name(row, column)}"
                    if is_taken is None:
                        yield Unverifiable(f"the app has read it in its own way, and shows {said}")
                    else:
                        yield Missed(f"did not take the text; it shows {said}")
                elif comparing.is_hundredfold(text or "", shown or ""):
                    said = f"{quote(shown or '', _SHOWN)} in {cell_name(row, column)}"
                    yield Unverifiable(f"it shows {said}; write a % behind a percentage")
                elif goal.area.size == 1 and (entered or "").startswith("="):
                    yield Unverifiable(f"the cell shows its result, {quote(shown or '', _SHOWN)}")

    return _worst(doubts())


def _worst(verdicts: Iterable[Verdict]) -> Verdict:
    worst: Verdict = Verified()
    for each in verdicts:
        if isinstance(each, Missed):
            return each
        worst = each if worst == Verified() else worst
    return worst


def _chose_only(goal: goals.ChoseOnly, holder: Node, seen: Seen) -> Verdict:
    for wanted, now in zip(goal.items, seen.items, strict=True):
        if not now or now.name != wanted.name:
            return Unverifiable(f"{quote(wanted.name)} has left the view, and tells nothing")
        if not _is_selected(now):
            return Missed(f"has not kept {quote(wanted.name)} selected; it may allow only one")
    keys = {it.key for item in goal.items for it in (item, *item.ancestors(), *item.walk())}
    rows = (it for it in holder.walk() if it.role in roles.ROWS and it.key not in keys)
    other = next((it for it in rows if "selected" in it.states), None)
    return Missed(f"also has {quote(other.name)} selected") if other else Verified()


def _holds_number(goal: goals.HoldsNumber, node: Node) -> Verdict:
    now, old, wanted = shown_number(node), shown_number(goal.node), goal.number
    missed = Missed(f"did not take {numbers.spelt(wanted)}; it is at {node.value}")
    if now is None:
        # It may show a word for the number, as for a month.
        is_word = node.value and not node.editable
        return Verified() if is_word and node.number == wanted else missed
    if not _has_taken_its_number(node, goal.node):
        return Missed(f"shows {quote(node.value or '')}, but has not taken it")
    if now == wanted and may_be_only_shown(node):
        is_unchanged = node.number == goal.node.number
        return Unverifiable("it shows the number, but tells of another", is_unchanged)
    if now == wanted:
        return Verified()
    is_nearer = old is not None and abs(now - wanted) <= abs(old - wanted) / 2
    is_rounded = numbers.rounds_to(wanted, now) and (now != old or node.role != "slider")
    if is_rounded or (is_nearer and abs(now - wanted) <= goal.slack):
        return Unverifiable(f"the app has rounded it to {quote(node.value or '')}", now == old)
    return missed


def _has_taken_its_number(node: Node, before: Node) -> bool:
    """Only of a control that was seen to show its own number, and not a scaled one."""

    def agrees(it: Node) -> bool | None:
        shown = shown_number(it)
        return None if it.number is None or shown is None else numbers.rounds_to(it.number, shown)

    return agrees(node) is not False or agrees(before) is False


def _answered(goal: goals.Answered, seen: Seen) -> Verdict:
    if seen.has_new_dialog:
        # It may ask for more, or say that the app could not do what was answered.
        return Unverifiable("another dialog has opened")
    if seen.node and seen.node.name != goal.node.name:
        return Unverifiable(f"the dialog has gone on to {quote(seen.node.name)}", True)
    return _either(seen.node is None, "is still open")


def _window_at(goal: goals.WindowAt, seen: Seen) -> Verdict:
    bounds = seen.window and seen.window.bounds
    if bounds == goal.bounds:
        return Verified()
    if bounds == goal.old:
        return Missed(f"refused the bounds {goal.bounds}, and is still at {goal.old}")
    return Unverifiable(
        f"asked for {goal.bounds}; the window or the window manager allows only this"
    )
