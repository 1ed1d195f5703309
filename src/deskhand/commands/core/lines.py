"""Elements, windows and diffs as lines of text. All text from apps is quoted and escaped."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from deskhand.commands.core import grids
from deskhand.model import roles
from deskhand.model.documents import Caret, Match
from deskhand.model.elements import Diff, Element, Outcome, Screenshot, Snapshot, Window
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import escape, escape_lines, quote
from deskhand.model.shell import App, Notification, TrayEntry, TrayItem

_LONGEST_VALUE = 200
_LONGEST_SCREEN = 1500
_LONGEST_NAME = 500
# How much of a long value is shown before the place where it changed.
_LEAD = 40
_FEW_CELLS = 3
_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_OPPOSITES = {
    "disabled": "enabled",
    "readonly": "editable",
    "checked": "unchecked",
    "selected": "unselected",
    "expanded": "collapsed",
    **dict.fromkeys(("minimized", "maximized", "fullscreen"), "restored"),
}


def element(
    it: Element, *, absences: bool = False, news_at: int = 0, lost: Sequence[str] = ()
) -> str:
    """With `absences`, an empty value and an empty box are spelt out: they may be the news."""
    # A line with no role is text.
    line = it.ref if it.role == "text" else f"{it.ref} {it.role}"
    if it.name:
        line += (
            " "
            + _clipped(it.name, _LONGEST_NAME, len(it.name))
            + "?" * isinstance(it.inferred, str)
        )
    if it.value or (absences and it.value is not None):
        line += " = " + _value(it, news_at)
    if it.sheet:
        line += grids.head(it.sheet)
    states = it.states
    if absences and it.role in roles.TOGGLES and not {"checked", "mixed", "untold"} & set(states):
        states = [*states, "unchecked"]
    if lost and "mixed" not in states:
        states = list(dict.fromkeys([*states, *filter(None, map(_OPPOSITES.get, lost))]))
    if states:
        line += f" [{' '.join(states)}]"
    return f"{line} (+{it.more} more)" if it.more else line


def window(it: Window) -> str:
    states = f" [{' '.join(it.states)}]" if it.states else ""
    return f"{it.ref} {quote(it.title)} app={word(it.app)} pid={it.pid or '?'}{states}"


def app(it: App) -> str:
    refs = "".join(f" {window.ref}" for window in it.windows)
    return f"{word(it.name)} pid={it.pid or '?'}{refs}{_flags(it.states)}"


def notification(it: Notification) -> str:
    body = f" {_clipped(it.body, _LONGEST_NAME, len(it.body))}" if it.body else ""
    actions = ",".join(quote(action.label or action.key) for action in it.actions)
    chosen = [f"chose={word(key)}" for key in it.chosen]
    states = [it.urgency] * (it.urgency != "normal") + chosen
    states += {True: [], False: ["closed"], None: ["may-be-closed"]}[it.open]
    line = f"{it.id} {quote(it.title)}{body} app={word(it.app)}"
    return line + (f" actions={actions}" if actions else "") + _flags(states)


def tray_item(it: TrayItem) -> str:
    tooltip = f" tooltip={quote(it.tooltip)}" if it.tooltip else ""
    status = _flags([it.status] * (it.status != "active"))
    return f"{quote(it.title)}{tooltip} app={word(it.app)} pid={it.pid or '?'}{status}"


def tray_entry(it: TrayEntry) -> str:
    return quote(" > ".join(it.path)) + _flags(it.states)


def _flags(states: Sequence[str]) -> str:
    return f" [{' '.join(states)}]" if states else ""


_CANDIDATES: dict[type, Callable[[Any], str]] = {
    App: app,
    Match: lambda it: match(it),
    Notification: notification,
    TrayItem: lambda it: f"{tray_item(it)} id={quote(it.id)}",
    TrayEntry: tray_entry,
}


def word(text: str) -> str:
    """Quotes are left off text that plainly needs none."""
    plain = text.isascii() and text.replace("-", "").replace(".", "").replace("_", "").isalnum()
    return text if plain else quote(text)


def tree(elements: Sequence[Element]) -> list[str]:
    lines: list[str] = []
    levels: dict[str | None, int] = {}
    for it in elements:
        levels[it.ref] = it.level if isinstance(it.level, int) else levels.get(it.parent, 0)
    for are_cells, group in groupby(elements, grids.is_cell):
        run = list(group)
        if are_cells and len(run) > 1:
            lines += ("  " * run[0].depth + line for line in grids.lines(run))
        else:
            lines += ("  " * (it.depth + levels[it.ref]) + element(it) for it in run)
    return lines


def snapshot(result: Snapshot) -> list[str]:
    elements, top = result.elements, result.window
    if elements and elements[0].ref == top.ref:
        # How large the window is, is news only in a diff.
        states = [it for it in elements[0].states if it == "modal"]
        lines = tree([replace(elements[0], states=states), *elements[1:]])
        lines[0] += f" app={word(top.app)}"
    else:
        lines = [f"{top.ref} window {quote(top.title)} app={word(top.app)}"]
        lines += ("  " + line for line in tree(elements))
    if uncounted := max(result.omitted - sum(it.more for it in elements), 0):
        lines.append(f"(+{uncounted} more, scrolled away)")
    return lines + [f"note: {note}" for note in result.notes]


def diff(changes: Diff) -> list[str]:
    gone = {it.ref for it in changes.removed}
    removed = [it for it in changes.removed if it.parent not in gone]
    # Many cells come and go as a sheet scrolls.
    left, came = ([it for it in some if grids.is_cell(it)] for some in (removed, changes.added))
    left, came = (cells * (len(cells) > _FEW_CELLS) for cells in (left, came))
    lines = [f"- {element(_bare(it))}" for it in removed if it not in left]
    lines += [f"- cells from {left[0].name} on"] if left else []
    edited = {it.ref for it in changes.lines}
    for it in changes.changed:
        if it.role == "textbox" and edited & {it.ref, it.parent} and it.ref not in changes.lost:
            continue
        news_at, lost = changes.offsets.get(it.ref, 0), changes.lost.get(it.ref, ())
        lines.append(f"~ {element(it, absences=True, news_at=news_at, lost=lost)}")
        if it.ref in changes.moved:
            lines[-1] += (
                f" (now after {after})" if (after := changes.moved[it.ref]) else " (now first)"
            )
    depths: dict[str | None, int] = {}
    for it in (it for it in changes.added if it not in came):
        depths[it.ref] = depths.get(it.parent, -1) + 1
        lines.append(f"+ {'  ' * depths[it.ref]}{element(it)}")
    lines += (f"+ {line}" for line in grids.lines(came))
    lines += (
        f"{_SIGNS[it.kind]} {it.ref} line {it.line}: {quote(it.text)}" for it in changes.lines
    )
    if changes.omitted:
        more = "text" if changes.lines else "snapshot"
        opened = [it.ref for it in changes.added if it.role == "window" and it.ref[1] == "w"]
        more += f" --window {opened[-1]}" if opened and not changes.lines else ""
        lines.append(f"(+{changes.omitted} more changes: deskhand {more})")
    return lines + ([_caret(changes.caret)] if changes.caret else [])


def _caret(it: Caret) -> str:
    where = f"{it.ref} line {it.line}, column {it.column}"
    if not it.length:
        return f"caret: {where}"
    size = f" ({it.length} chars)" if it.length > len(it.selected) else ""
    return f"selection: {where}: {quote(it.selected)}{size}"


def match(it: Match) -> str:
    line = f"line {it.line}" if it.line and not it.part else ""
    where = f"page {it.page}" if it.page else it.cell or line
    said = quote(it.context) + (f" in the row {quote(it.row)}" if it.row else "")
    return " ".join(filter(None, (it.ref, escape(where), it.part))) + f": {said}"


def outcome(verb: str) -> Callable[[Outcome], list[str]]:
    """The text of an action, which starts with what was done: "clicked", "filled"."""

    def text(result: Outcome) -> list[str]:
        where = f"{result.window.ref} {quote(result.window.title)}"
        what = element(_bare(result.target)) if result.target else f"in {where}"
        if result.target and result.target.role == "menuitem" and "checked" in result.target.states:
            what += " [checked]"
        if result.route:
            lines = [f"{verb} {what} ({result.route})"]
        else:
            lines = [f"already so: {element(result.target) if result.target else where}"]
        lines += diff(result.diff)
        if result.route and not result.changed:
            lines[0] += ": no change seen"
        if result.painted:
            lines[0] += f": painted {result.painted}"
        if result.unverified:
            lines.insert(1, f"unverified: {escape(result.unverified)}")
        lines += (f"note: {note}" for note in result.notes)
        if not result.settled:
            lines.append("note: the app is still changing")
        if result.earlier:
            lines += ["before this, by itself:", *diff(result.earlier)]
        return lines

    return text


def screenshot(shot: Screenshot) -> list[str]:
    size = f"{shot.width}x{shot.height} scale={shot.scale:g} origin={shot.origin}"
    return [
        f"{escape(shot.path)} {size}",
        *map(window, shot.windows),
        *map(element, shot.elements),
        *(f"note: {note}" for note in shot.notes),
    ]


def added_picture(result: Any) -> list[str]:
    if result.screenshot:
        first, *notes = screenshot(result.screenshot)
        return [f"screenshot: {first}", *notes]
    return [f"no screenshot: {escape(result.no_screenshot)}"] if result.no_screenshot else []


def error(failure: DeskhandError) -> list[str]:
    details: dict[str, Any] = failure.details
    delivered = {"no": "", "yes": " (delivered)", "unknown": " (may have been delivered)"}
    lines = [f"{failure.code}: {escape(failure.message)}{delivered[failure.delivered]}"]
    places = iter(details.get("places", ()))
    for candidate in details.get("candidates", ()):
        if isinstance(candidate, Element):
            lines.append(f"  {element(candidate)} {next(places, '')}".rstrip())
        elif isinstance(candidate, Window):
            lines.append(f"  {window(candidate)}")
        elif line := _CANDIDATES.get(type(candidate)):
            lines.append(f"  {line(candidate)}")
    if details.get("output"):
        lines += (f"  | {line}" for line in escape_lines(details["output"]))
    if "diff" in details:
        lines += diff(details["diff"])
    return [*lines, f"try: {escape(failure.hint)}"]


def _bare(it: Element) -> Element:
    return Element(it.ref, it.role, it.name, inferred=it.inferred)


def _value(it: Element, news_at: int) -> str:
    text, most = it.value or "", _LONGEST_VALUE
    if it.role == "terminal":
        # What is new is at the end, above the lines that are not yet used.
        last = text.rstrip()[-_LONGEST_SCREEN:]
        start = (it.length or len(text)) - len(text) + len(text.rstrip()) - len(last)
        return (f"({start} chars+)" if start else "") + quote(last)
    start = news_at - _LEAD if len(text) > most and news_at > most - _LEAD else 0
    before = f"({start} chars+)" if start else ""
    return before + _clipped(text[start:], most, (it.length or len(text)) - start)


def _clipped(text: str, most: int, length: int) -> str:
    return quote(text) if length <= most else f"{quote(text, most)}(+{length - most} chars)"
