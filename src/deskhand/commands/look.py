"""Look"""

import csv
import io
from typing import Annotated, Literal

from msgspec import Struct

from deskhand.backends.seam.reading import Reach
from deskhand.commands.core import lines
from deskhand.commands.core.common import DevToolsPort, Inside, OptionalTarget, TargetArg
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.content import merged_cells, plain_text, tables
from deskhand.engine.find import matching, snapshot, windows
from deskhand.engine.find.finder import Finder, Found
from deskhand.engine.pictures.ocr import reading_pixels
from deskhand.engine.session.call import Call
from deskhand.engine.wait import waits
from deskhand.engine.wait.census import Census
from deskhand.model import roles
from deskhand.model.cells import parse_range
from deskhand.model.elements import Diff, Element, Snapshot
from deskhand.model.errors import DeskhandError
from deskhand.model.formulas import inert
from deskhand.model.geometry import Point, Rect
from deskhand.model.quoting import escape, escape_lines
from deskhand.model.selectors import Selector, Target, Term, parse_selector

_SETTLE_IDLE = 0.3


class Elements(Struct, omit_defaults=True):
    elements: list[Element]
    # How many match, listed or not.
    count: int
    # False when something exists that was not read; `notes` says how to get it.
    complete: bool
    # Set by --first.
    ref: str | None = None
    notes: list[str] = []


class OneElement(Struct):
    element: Element | None


class Value(Struct, omit_defaults=True):
    value: str | bool | list[str] | Rect | None
    notes: list[str] = []


class PlainText(Struct):
    text: str


class Text(Struct, omit_defaults=True):
    text: str
    complete: bool
    notes: list[str] = []


class Rows(Struct, omit_defaults=True):
    rows: list[list[str]]
    complete: bool
    notes: list[str] = []
    csv: str | None = None


class Changes(Struct):
    changed: bool
    diff: Diff


@command(name="snapshot", aliases=["tree"], example="snapshot -i", text=lines.snapshot)
async def snapshot_(
    call: Call,
    *,
    interactive: Annotated[bool, Arg("only controls", flags=("-i", "--interactive"))] = False,
    compact: Annotated[
        bool, Arg("what a person sees (the default)", flags=("-c", "--compact"))
    ] = False,
    all: Annotated[bool, Arg("wrappers and what is scrolled away, too")] = False,
    depth: Annotated[
        int | None, Arg("levels to show", metavar="N", flags=("-d", "--depth", "--max-depth"))
    ] = None,
    skeleton: Annotated[bool, Arg("three levels, with a count on each cut branch")] = False,
    inside: Inside = None,
    settle: Annotated[bool, Arg("first wait for the window to stop changing")] = False,
    ocr: Annotated[bool, Arg("add the text in its pixels, for apps with no tree")] = False,
    devtools_port: DevToolsPort = None,
) -> Snapshot:
    """Show a window's elements, each with a ref to act on.

    A line with no role is text. "(+N more)" counts what is scrolled away or cut: `find` searches
    it, and `--in REF` opens a cut branch. `--app` or `--window` makes that the current window.
    """
    if compact and all:
        raise DeskhandError("usage", "-c and --all exclude each other", "deskhand snapshot --all")
    if devtools_port:
        await call.session.attach_devtools(devtools_port)
    at_rest = not settle or await waits.for_rest(call, _SETTLE_IDLE, despite_clocks=True)
    finder = await Finder.begin(call)
    async with reading_pixels(call.session, await finder.frame_of(inside), ocr):
        shape = snapshot.Shape(interactive, all, skeleton, depth)
        result = await snapshot.take(finder, inside, shape)
    if named := windows.named(call, finder.frames):
        call.session.make_current(named, finder.frames)
    if not at_rest:
        result.notes.append("the window is still changing")
    return result


def _notes(result: Elements | Value | Text) -> list[str]:
    return result.notes


def _found_text(result: Elements) -> list[str]:
    if result.ref or not result.elements:
        return [result.ref or str(result.count)]
    more = result.count - len(result.elements)
    tail = [f"(+{more} more: add --limit {result.count})"] if more else []
    return [*map(lines.element, result.elements), *tail]


@command(example="find role=button", text=_found_text, asides=_notes)
async def find(
    call: Call,
    selector: Annotated[
        Selector | None, Arg("bare words match any part of a name or value", parse_selector)
    ] = None,
    *,
    role: Annotated[str | None, Arg("only this role", metavar="R")] = None,
    exact: Annotated[bool, Arg("bare words must be the whole name")] = False,
    inside: Inside = None,
    first: Annotated[bool, Arg("print only the first match's ref")] = False,
    limit: Annotated[int | None, Arg("list at most N", metavar="N", span=(1, 10**6))] = None,
    count: Annotated[bool, Arg("print only how many match")] = False,
) -> Elements:
    """List the elements that match, scrolled-away ones too."""
    if role is not None:
        by_role = parse_selector(f"role={role}")
        selector = selector.narrowed(*by_role.steps[0]) if selector else by_role
    if not selector:
        raise DeskhandError("usage", "find needs a selector or --role", "deskhand find --help")
    finder = (await Finder.begin(call)).thorough()
    if inside and selector.ref:
        raise DeskhandError("usage", "a ref needs no --in", f"deskhand find {selector.ref}")
    if inside:
        view, top = await finder.one(inside)
        scope = Term("ref", call.ref(view, top))
        selector = Selector(f"{scope.value} >> {selector}", ((scope,), *selector.steps))
    view, nodes = await finder.all(selector, loose=not exact)
    if not nodes and not count:
        raise await finder.missing(view, selector)
    elements = [] if count else call.shown(view, nodes[: 1 if first else limit])
    gaps = await finder.gaps(view, selector)
    if elements and first:
        return Elements(elements, len(nodes), not gaps, elements[0].ref)
    return Elements(elements, len(nodes), not gaps, notes=call.notes_on(view, gaps))


def _value_text(result: Value) -> list[str]:
    value = result.value
    if isinstance(value, bool):
        return [str(value).lower()]
    if isinstance(value, list):
        return [" ".join(value)]
    return escape_lines("" if value is None else str(value))


@command(example="get value @t1", text=_value_text, asides=_notes)
async def get(
    call: Call,
    what: Annotated[
        Literal["text", "value", "name", "role", "states", "bounds"], Arg("what to read")
    ],
    target: TargetArg,
) -> Value:
    """Read one thing about an element."""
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
    _, node = await (finder.one if what == "states" else finder.glance)(target)
    if what == "states":
        return Value([state for state in roles.STATES if state in node.states])
    if what == "value":
        if node.value is None and node.role in roles.ITEMS:
            return Value(tables.cell_text(node))
        return Value(await call.session.whole_value(node))
    return Value(getattr(node, what))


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
    return Value(matching.has_state(node, state))


async def _whole(
    finder: Finder, target: Target | None, fits: frozenset[str] = frozenset()
) -> Found:
    """An element with all that is in it, however far it is scrolled away."""
    if not target:
        view = await finder.look(finder.front(), finder.call.scope(Reach.EVERYTHING))
        return Found(view, view.root)
    found = await finder.one(target, fits)
    if any(node.omitted for node in found.node.walk()):
        return await finder.one(target, fits, Reach.EVERYTHING)
    return found


@command(example="text", text=lambda result: escape_lines(result.text), asides=_notes)
async def text(call: Call, target: OptionalTarget = None) -> Text:
    """Give all that can be read in a window or an element, as plain text."""
    finder = (await Finder.begin(call)).thorough()
    view, node = await _whole(finder, target)
    if omitted := sum(it.omitted for it in node.walk()):
        message = f"there are {omitted:,} more rows here than can be read at once"
        raise DeskhandError("too_large", message, "deskhand table --range A1:C1000")
    call.tell(view)
    spans, gaps = await merged_cells.spans_in(call, node.walk()), view.gaps_in([node])
    return Text(plain_text.readable(node, spans), not gaps, call.notes_on(view, gaps))


def _rows_text(result: Rows) -> list[str]:
    if result.csv is not None:
        return escape_lines(result.csv.removesuffix("\n"))
    rows = ("\t".join(map(escape, row)) for row in result.rows)
    return [*rows, *(f"note: {note}" for note in result.notes)]


@command(
    example="table --range A1:C20",
    text=_rows_text,
    asides=lambda result: [] if result.csv is None else result.notes,
)
async def table(
    call: Call,
    target: OptionalTarget = None,
    *,
    range: Annotated[
        tuple[range, range] | None, Arg("only these cells", parse_range, "A1:C20")
    ] = None,
    csv: Annotated[bool, Arg("as CSV, with a ' before text that would be a formula")] = False,
) -> Rows:
    """Read a table, list or spreadsheet as rows, with a tab between cells.

    Row 1 is the headers, if there are any. Of a spreadsheet, the default is the part on screen.
    """
    finder = (await Finder.begin(call)).thorough()
    found = await (finder.one(target, roles.COLLECTIONS) if target else _look(finder))
    rows, notes = await tables.read(call, found.view, found.node, range)
    return Rows(rows, not notes, notes, _as_csv(rows) if csv else None)


async def _look(finder: Finder) -> Found:
    view = await finder.look(finder.front(), finder.call.scope())
    return Found(view, view.root)


def _as_csv(rows: list[list[str]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([map(inert, row) for row in rows])
    return out.getvalue()


def _one_text(result: OneElement) -> list[str]:
    return [lines.element(result.element) if result.element else "nothing has the focus"]


@command(example="focused", text=_one_text)
async def focused(call: Call) -> OneElement:
    """Show the element that has the keyboard focus. Most apps tell only while they are active."""
    view, _ = await _look(await Finder.begin(call))
    return OneElement(call.shown(view, [view.focused])[0] if view.focused else None)


def _point(text: str) -> Point:
    if point := Point.parse(text):
        return point
    raise DeskhandError("usage", "a point is written X,Y", "deskhand element-at 400,300")


@command(example="element-at 400,300", text=_one_text)
async def element_at(
    call: Call, point: Annotated[Point, Arg("in screen pixels", _point, "X,Y")]
) -> OneElement:
    """Show the element at a point of the screen."""
    view, node = await (await Finder.begin(call)).one(point)
    return OneElement(call.shown(view, [node])[0])


@command(example="diff", text=lambda result: lines.diff(result.diff) or ["no change"])
async def diff(call: Call) -> Changes:
    """Show what has changed in the window since it was last shown."""
    found = await snapshot.changes(await Finder.begin(call), consume=True)
    return Changes(bool(found), found)


@command(example="changed", text=lambda result: [str(result.changed).lower()])
async def changed(call: Call) -> Changes:
    """Say whether `diff` would show anything, and leave it to be shown."""
    found = await snapshot.changes(await Finder.begin(call), consume=False)
    return Changes(bool(found), found)
