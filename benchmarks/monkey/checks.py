"""Holding an answer against the witnesses. Each check yields what it finds wrong."""

import difflib
import math
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from monkey import screen_witness, tree_witness
from monkey.screen_witness import Box
from monkey.steps import TARGET
from monkey.tree_witness import plain

_LATER = 1.0
# The default time limit, and what a busy machine may add to it.
_LONGEST_CALL = 10 + 10
_MOST_PIXELS = 4000
_MOST_UNREAD_WORDS = 2
_AIMED = {"click", "right-click", "double-click", "check", "uncheck", "toggle"}
# GTK 4 leaves a control's padding out of its extents.
_PADDING = 18


@dataclass
class Moment:
    things: list
    windows: list
    picture: Any
    tooltips: list
    # The active window, and then all of them from the bottom up.
    order: list

    @classmethod
    def now(cls, screen):
        things, order = tree_witness.read(), [screen.active(), *screen.stacking()]
        windows, tooltips = screen.windows(), screen.tooltips()
        tips = [it for it in things if tooltips and not it.parent and it.box([]) in tooltips]
        things = [it for it in things if it.line()[-1] not in tips]
        return cls(things, windows, screen.picture(), tooltips, order)

    def differences(self, other):
        ours, theirs = (
            Counter(it.facts for it in moment.things if it.says_anything)
            for moment in (self, other)
        )
        ours.update(("window", it.title) for it in self.windows)
        theirs.update(("window", it.title) for it in other.windows)
        # A status bar's message goes by itself after a while.
        gone = [it for it in ours - theirs if it[0] != "status bar"]
        return [f"-{it}" for it in gone] + [f"+{it}" for it in theirs - ours]


@dataclass
class Case:
    """A step, its answer, and what the witnesses knew before it."""

    argv: list
    element: dict | None
    window: dict
    before: Moment
    # Whether the app was left time to finish what earlier steps had begun.
    is_calm: bool
    thing: Any = None
    box: Box | None = None
    answer: dict = field(default_factory=dict)
    seconds: float = 0
    presses: list = field(default_factory=list)
    # The checks for which the witnesses knew enough.
    witnessed: set = field(default_factory=set)

    @property
    def verb(self):
        return self.argv[0]

    @property
    def data(self):
        return self.answer.get("data") or {}

    @property
    def error(self):
        return self.answer.get("error") or {}

    @property
    def arguments(self):
        words = self.argv[self.argv.index(TARGET) + 1 :] if TARGET in self.argv else self.argv[1:]
        return words[: words.index("--via")] if "--via" in words else words


def conduct(case, screen):
    if case.error.get("code") == "internal":
        yield "internal", case.error["message"]
    if case.seconds > _LONGEST_CALL:
        yield "overdue", f"it took {case.seconds:.0f} s"
    if screen.is_anything_down():
        yield "held", "a key or a button is still down"
    if count := screen.strays():
        yield "stray", f"{count} presses went to another program's window"


def meaning(case, _):
    """A ref is acted on only as what it was last shown to be."""
    target, shown = case.data.get("target"), case.element
    if target and shown and target["ref"] == shown["ref"] and not shown.get("inferred"):
        case.witnessed.add("ref")
        if (target["role"], target["name"]) != (shown["role"], shown["name"]):
            yield "ref", f"shown as {shown['name']!r}, and acted on as {target['name']!r}"


def landing(case, screen):
    clicks = [it for it in case.presses if not it.is_key and it.detail <= 3]
    has_scrolled = any(not it.is_key and it.detail > 3 for it in case.presses)
    is_aimed = case.verb in _AIMED and case.data.get("route") == "pointer"
    if is_aimed and not clicks:
        yield "landing", "the X server saw no press of a button"
    elif is_aimed and case.box and not has_scrolled and not case.data["verified"]:
        case.witnessed.add("landing")
        x, y = clicks[-1].x, clicks[-1].y
        # A call may have scrolled it there.
        boxes = filter(None, (case.box, case.thing.box(screen.windows())))
        if not any(it.holds(x, y, _PADDING if case.thing.is_gtk4 else 1) for it in boxes):
            yield "landing", f"the press at {x},{y} is outside {tuple(case.box)}"
        elif not case.data["changed"] and (rival := case.thing.rival_at(x, y)):
            yield "landing", f"at {x},{y} the toolkit finds {rival.role} {rival.name!r}"


def verdict(case, screen):
    if case.data.get("verified") is not True:
        return
    time.sleep(_LATER)
    if (seen := _goal(case, screen)) is not None:
        if seen is not True and case.thing and not tree_witness.still_shows(case.thing):
            # The app has made another object in its place, and the old one keeps its old state.
            return
        case.witnessed.add("verified")
        if seen is not True:
            yield "verified", f"a second later: {seen!r}"


def _goal(case, screen):
    """True if it holds, None if the witnesses cannot tell, and else what they see."""
    thing, verb, arguments = case.thing, case.verb, case.arguments
    window = next((it for it in screen.windows() if it.id == int(case.window["id"])), None)
    if verb == "dialog":
        return case.window["title"] != (window and window.title) or "the dialog is open"
    if verb == "window":
        return _window_goal(case, window)
    if not thing or "defunct" in (states := thing.states_now()):
        return None
    if verb in ("check", "uncheck", "toggle"):
        is_wanted = verb == "check" or (verb == "toggle" and "checked" not in thing.told)
        return bool(states & {"checked", "pressed"}) == is_wanted or sorted(states)
    if verb in ("expand", "collapse") and "expandable" in states and thing.role != "combo box":
        return ("expanded" in states) == (verb == "expand") or sorted(states)
    if verb == "focus" and screen.active() == int(case.window["id"]):
        return any("focused" in it.states_now() for it in thing.walk()) or sorted(states)
    if verb == "select":
        return _choice_goal(thing, arguments[0])
    if verb == "fill" and thing.number is not None:
        number, wanted = thing.number_now(), float(arguments[0])
        return any(math.isclose(number * it, wanted, abs_tol=0.5) for it in (1, 100)) or number
    return _text_goal(thing, verb, arguments) if thing.text is not None else None


def _window_goal(case, window):
    wanted = [int(it) for it in case.argv[2].replace("x", ",").split(",")]
    now = window.box[:2] if case.argv[1] == "move" else window.box[2:]
    # The window manager's frame makes up the difference.
    return max(abs(a - b) for a, b in zip(now, wanted, strict=True)) < 40 or window.box


def _choice_goal(thing, option):
    if thing.role == "combo box":
        told = [thing.accessible.name(), *(it.text_now() for it in thing.walk())]
        was_told = any(plain(it.name) or it.text for it in thing.walk())
        is_labelled = plain(thing.accessible.name()) == plain(thing.name)
        if thing.accessible.has("Selection"):
            chosen = thing.accessible.call("Selection.GetSelectedChild", "i", 0)
            told.append(tree_witness.Accessible(*chosen).name())
        if plain(option) in map(plain, told):
            return True
        return told if was_told and not is_labelled else None
    option = option.partition(" - Memory usage")[0]
    if thing.role == "page tab list" and not thing.is_gtk4 and thing.accessible.has("Selection"):
        current = tree_witness.Accessible(
            *thing.accessible.call("Selection.GetSelectedChild", "i", 0)
        )
        return plain(current.name()) == plain(option) or [current.name()]
    named = [it for it in thing.walk()[1:] if plain(it.name) == plain(option)]
    states = [it.states_now() for each in named for it in each.line() if thing in it.line()[1:]]
    # Qt marks the current tab as focused.
    return any(it & {"selected", "focused", "checked"} for it in states) or (states or None)


def _text_goal(thing, verb, arguments):
    text = thing.text_now().replace("\xa0", " ").replace("\ufeff", "")
    if "\ufffc" in text or thing.role == "password text":
        return None
    if verb in ("fill", "clear"):
        return text.removesuffix("\n") == "".join(arguments) or [text]
    if verb == "type":
        return arguments[0] in text or [text]
    if verb == "replace":
        return text == thing.text.replace(*arguments, 1) or [text]
    if verb == "select-text":
        return thing.selection_now() == arguments[0] or [thing.selection_now()]
    return None


def stillness(case, screen):
    """`delivered: "no"` and `changed: false` say that the app is as it was."""
    # A refusal may have closed a menu or scrolled on its way, and then says so.
    is_refused = case.error.get("delivered") == "no" and not case.error["details"].get("diff")
    if not case.is_calm:
        return
    if not is_refused and (case.data.get("changed") is not False or not case.data["settled"]):
        return
    time.sleep(_LATER / 2)
    before, after = case.before, Moment.now(screen)
    case.witnessed.add("still")
    if {it.accessible.owner for it in after.things} - {it.accessible.owner for it in before.things}:
        # Nothing could have told that another program was about to open a window.
        return
    is_whole = tree_witness.is_whole(before.things) and tree_witness.is_whole(after.things)
    told = before.differences(after) if is_whole else []
    besides = [Box(**case.element["bounds"])] if case.element and case.element["bounds"] else []
    besides += [*before.tooltips, *after.tooltips, *filter(None, [case.box])]
    stack = sorted(after.windows, key=lambda it: [*after.order[1:], it.id].index(it.id))
    pixels = screen_witness.differing_pixels(before.picture, after.picture, stack, besides)
    # Real input raises a window, and it has other colours while it is the active one.
    pixels *= before.order == after.order
    if not told and pixels <= _MOST_PIXELS:
        return
    # A clock, a player or a progress bar changes by itself.
    time.sleep(_LATER)
    later = Moment.now(screen)
    is_restless = screen_witness.differing_pixels(after.picture, later.picture, stack) > 200
    if not is_restless and not after.differences(later):
        kind = "delivered" if is_refused else "unchanged"
        yield (kind, " ".join(told)[:500]) if told else (f"{kind} pixels", f"{pixels} differ")


def completeness(case, screen):
    window = next((it for it in screen.windows() if it.id == int(case.window["id"])), None)
    if case.verb != "text" or not case.data.get("complete") or not window:
        return
    if screen.active() != window.id:
        return
    case.witnessed.add("complete")
    text = case.data["text"].casefold()
    known = set(text.split())
    picture = case.before.picture.copy()
    above = case.before.order[1:]
    above = above[above.index(window.id) + 1 :] if window.id in above else []
    for box in (*case.before.tooltips, *(it.box for it in case.before.windows if it.id in above)):
        picture.paste("white", box.corners())
    seen = screen_witness.words_in(picture.crop(window.box.corners()))
    long = {it.casefold() for it in seen if len(it) > 3}
    unread = [
        it for it in long if it not in text and not difflib.get_close_matches(it, known, 1, 0.8)
    ]
    if len(unread) > _MOST_UNREAD_WORDS:
        yield "incomplete", f"on the screen and not in the text: {' '.join(sorted(unread))}"[:500]


ALL = (conduct, meaning, landing, verdict, stillness, completeness)
