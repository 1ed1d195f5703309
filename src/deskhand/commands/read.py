"""Read"""

import json
from functools import partial
from typing import Annotated, Any, Literal

from msgspec import Struct, structs

from deskhand.backends.seam.reading import Reach
from deskhand.commands.core.common import (
    LineNumbers,
    OptionalTarget,
    TargetArg,
)
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal, NoGoal
from deskhand.engine.act.kinds import form_fields, own_actions
from deskhand.engine.act.kinds.focus import editor_of
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.content import bodies, reading, sheets, tables
from deskhand.engine.find import matching, texts
from deskhand.engine.find.finder import Finder, Found
from deskhand.engine.pictures import stray_words
from deskhand.engine.session import policy
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.engine.wait.census import Census
from deskhand.model import roles
from deskhand.model.documents import Format, parse_numbers
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.quoting import escape, escape_lines, quote
from deskhand.model.secrets import unblanked
from deskhand.model.selectors import Selector, Target, parse_selector


class Value(Struct, omit_defaults=True):
    # A `Rect` or a `Format`, until it has been sent.
    value: Any
    notes: list[str] = []


class PlainText(Struct):
    text: str


class Text(Struct, omit_defaults=True):
    text: str
    complete: bool
    notes: list[str] = []


def _notes(result: Value | Text) -> list[str]:
    return result.notes


def _value_text(result: Value) -> list[str]:
    value = result.value
    if isinstance(value, bool):
        return [str(value).lower()]
    if isinstance(value, Format):
        known = ((name, it) for name, it in structs.asdict(value).items() if it is not None)
        told = [
            f"{name}={quote(it) if isinstance(it, str) else json.dumps(it)}" for name, it in known
        ]
        return [" ".join(told) or "the app does not tell, or all of it is mixed"]
    if isinstance(value, list):
        return [escape(" ".join(value))]
    return escape_lines("" if value is None else str(value))


@command(example="get value @t1", text=_value_text, asides=_notes)
async def get(
    call: Call,
    what: Annotated[
        Literal[
            "text",
            "value",
            "name",
            "role",
            "states",
            "bounds",
            "actions",
            "formula",
            "selection",
            "format",
        ],
        Arg("what to read"),
    ],
    target: OptionalTarget = None,
) -> Value:
    """Read one thing about an element.

    `selection` and `format` need no target: they are of the focused text, or of the document.
    """
    if what in ("selection", "format"):
        return await _of_selection(call, target, what == "format")
    if not target:
        raise DeskhandError("usage", f"get {what} needs a TARGET", f"deskhand get {what} @t1")
    if what == "text":
        read = await text(call, target)
        return Value(read.text, read.notes)
    finder = await Finder.begin(call)
    if what == "bounds":
        view, node = await finder.one(target)
        place = (
            await call.of(node).geometry.locate(view.frame, node) if node.parent else node.bounds
        )
        return Value(place)
    if what == "actions":
        names = await own_actions.offered(call, (await finder.one(target)).node)
        return Value(names, [] if names else ["it has no actions of its own"])
    view, node = await (finder.one if what == "states" else finder.glance)(target)
    if what == "formula":
        if not node.area or not (book := call.of(node).tables.workbook(node)):
            message = "only a cell of LibreOffice Calc, with its Python bindings, tells its formula"
            raise DeskhandError("unsupported", message, "deskhand get value TARGET")
        first = node.area._replace(rows=node.area.rows[:1], columns=node.area.columns[:1])
        is_formula = (await book.entered(first))[0][0].startswith(("=", "{="))
        return Value((await book.read(first, formulas=True))[0][0] if is_formula else None)
    if what == "states":
        return Value([state for state in roles.STATES if state in node.states])
    if what in ("name", "value"):
        matching.check_tells_text(node)
    if what == "value":
        if node.gap == "field" or (node.area and node.area.size > 1):
            read = await text(call, target)
            return Value(read.text if read.complete else None, read.notes)
        if node.role == "cell" and node.parent and not tables.cell_text(node):
            return Value("", await tables.notes_on_blanks(call, node.parent))
        if node.value is None and node.role in roles.ITEMS:
            return Value(tables.cell_text(node))
        gaps = [it for it in view.gaps_in([node]) if it.kind == "relay"]
        return Value(await call.session.whole_value(node), call.notes_on(view, gaps))
    return Value(getattr(node, what))


async def _of_selection(call: Call, target: Target | None, wants_format: bool) -> Value:
    finder = await Finder.begin(call)
    view, top = await (finder.one(target, texts.FITS) if target else finder.window())
    sheet = top if top.area else next((it for it in top.walk() if it.sheet), None)
    if sheet and (top.area or not view.focused or view.focused.area):
        book = call.of(sheet).tables.workbook(sheet)
        assert book
        if wants_format:
            told = await book.format(top.area)
            note = "a condition may change how it looks, which only deskhand screenshot shows"
            return Value(told, [note] * (bool(told.style) and told == Format(style=told.style)))
        return Value(await sheets.text_of(call, book, [top.area] if top.area else book.selected()))
    inner = view.focused if view.focused and view.focused.shares_text and not target else None
    # On a slide, only the paragraph itself tells what is selected.
    found = [await bodies.of(call, view.frame, editor_of(it)) for it in texts.candidates(view, top)]
    found += [await bodies.of(call, view.frame, inner)] if inner else []
    spans = [(body, span) for body in found if (span := await body.selection())]
    # Where nothing tells of the focus, the text that has a selection is the one in use.
    body, span = next(((b, s) for b, s in spans if s.start < s.end), (None, None))
    if not body and (wants_format or not found):
        node = texts.only(call, view, texts.candidates(view, top))
        body = await bodies.of(call, view.frame, editor_of(node))
    if body and wants_format:
        return Value(await body.format())
    if body and span:
        return Value(unblanked(call.session.secrets.blanked(body.text)[span.start : span.end]))
    return Value("") if spans else Value(None, ["the app tells of no selection and no caret"])


@command(aliases=["read"], hidden=True, example="get-value @t1", text=_value_text)
async def get_value(call: Call, target: TargetArg) -> Value:
    """The same as `get value`."""
    return await get(call, "value", target)


@command(example="is checked Subscribe", text=_value_text)
async def is_(
    call: Call,
    state: Annotated[
        Literal["visible", "enabled", "focused", "selected", "checked", "expanded"],
        Arg("what to ask"),
    ],
    target: TargetArg,
) -> Value:
    """Answer true or false. What is not there is not visible."""
    finder = await Finder.begin(call)
    if isinstance(target, Selector) and not target.ref:
        finder.front()
    try:
        _, node = await finder.one(target)
    except DeskhandError as error:
        is_known = (
            not isinstance(target, Selector) or not target.ref or call.refs.was_issued(target.ref)
        )
        absent = error.code in ("not_found", "stale_ref") and is_known
        if state == "visible" and absent and isinstance(target, Selector):
            census = Census(target, loose=False, only_visible=True)
            if await census.take(finder):
                return Value(True)
            census.check_complete()
            return Value(False)
        raise
    return Value(matching.tells_state(node, state))


async def _whole(
    finder: Finder, target: Target | None, fits: frozenset[str] = frozenset()
) -> Found:
    """An element with all that is in it, however far it is scrolled away."""
    if not target:
        return await finder.window(Reach.EVERYTHING, placed=stray_words.can_be_sought(finder.call))
    found = await finder.one(target, fits)
    if any(node.omitted and not node.is_paged for node in found.node.walk()):
        return await finder.one(target, fits, Reach.EVERYTHING)
    return found


@command(example="text", text=lambda result: escape_lines(result.text), asides=_notes)
async def text(
    call: Call,
    target: OptionalTarget = None,
    *,
    lines: LineNumbers = None,
    page: Annotated[range | None, Arg("these pages or slides", parse_numbers, "N | A-B")] = None,
    all: Annotated[bool, Arg("also a terminal's scrollback, and the fields of a PDF form")] = False,
) -> Text:
    """Give all that can be read in a window or an element, as plain text, on screen or not.

    With no target, --lines and --page are of the focused text, or of the window's document.
    """
    finder = (await Finder.begin(call)).thorough(styles=True)
    if (lines or page) and not target:
        view, node = await finder.window()
    else:
        view, node = await _whole(finder, target, texts.FITS if lines or page else frozenset())
    call.tell(view)
    if page:
        if not (documents := [it for it in texts.around(node).walk() if it.is_paged]):
            hint = "deskhand snapshot --ocr" if view.gaps else "deskhand text --lines A-B"
            raise DeskhandError("unsupported", "nothing here tells of its pages", hint)
        read = await reading.pages(call, view, texts.only(call, view, documents), page)
    else:
        if lines and not target:
            node = texts.only(call, view, texts.candidates(view, node))
        fields = [it for it in node.walk() if it.gap == "field" and (all or it is node)]
        known = await _opened(call, view, fields)
        read = await reading.whole(call, view, node, scrolls=all, known=known)
    if node is view.root and not (page or read.notes):
        read.notes.extend(await stray_words.notes(call, view))
    start, end = bodies.lines_of(read.text, lines) if lines else (0, None)
    return Text(read.text[start:end], not read.notes, read.notes)


async def _opened(call: Call, view: View, fields: list[Node]) -> dict[Node, str]:
    """The values of fields that must be clicked to tell them, where the policy allows a click."""
    values: dict[Node, str] = {}

    async def run(field: Node, act: Act) -> Goal:
        values[field] = (await form_fields.read(act, act.node)).text or ""
        return NoGoal()

    for field in fields if not any(it.read_only for it in policy.current().files) else ():
        if not field.states & {"readonly", "disabled"}:
            target = parse_selector(call.shown(view, [field])[0].ref)
            await perform(call, target, Action(partial(run, field), reports=False))
    return values
