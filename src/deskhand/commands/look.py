"""Look"""

from typing import Annotated

from msgspec import Struct, structs

from deskhand.backends.seam.reading import IN_PASSING
from deskhand.commands.core import lines
from deskhand.commands.core.common import DevToolsPort, Inside
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.find import listing, occurrences, snapshot, windows
from deskhand.engine.find.finder import Finder
from deskhand.engine.pictures import coverage, stray_words
from deskhand.engine.pictures.ocr import reading_pixels
from deskhand.engine.session.call import Call
from deskhand.engine.wait import waits
from deskhand.model.documents import Match
from deskhand.model.elements import Diff, Element, Snapshot
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.selectors import WORDS, Selector, Term, parse_selector

_SETTLE_IDLE = 0.3
_USUAL_MATCHES = 20


class Elements(Struct, omit_defaults=True):
    elements: list[Element]
    # How many match, listed or not.
    count: int
    # False when something exists that was not read; `notes` says how to get it.
    complete: bool
    # Set by --first.
    ref: str | None = None
    notes: list[str] = []
    # Where bare words stand inside long texts, documents and sheets, and how often in all.
    matches: list[Match] = []
    occurrences: int = 0


class OneElement(Struct):
    element: Element | None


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
    if not inside and (view := call.session.latest.get(finder.front().key)):
        result.notes += await coverage.notes(call, view)
    if named := windows.named(call, finder.frames):
        call.session.make_current(named, finder.frames)
    if not at_rest:
        result.notes.append("the window is still changing")
    return result


def _found_text(result: Elements) -> list[str]:
    if result.ref or not result.elements:
        return [result.ref or str(result.count)]
    more = result.count - len(result.elements)
    tail = [f"(+{more} more: add --limit {result.count})"] if more else []
    if more := result.occurrences - len(result.matches):
        tail.append(f"(+{more} more occurrences: add --limit {result.occurrences})")
    # A long text's matches say more than its start does.
    texts = {it.ref for it in result.matches}
    shown = (structs.replace(it, value=None) if it.ref in texts else it for it in result.elements)
    return [*map(lines.element, shown), *map(lines.match, result.matches), *tail]


@command(example="find role=button", text=_found_text, asides=lambda result: result.notes)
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
    """List the elements that match, scrolled-away ones too.

    Bare words are also looked for in the whole of each document, and placed by line or page.
    """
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
    most = 0 if count or first else limit or _USUAL_MATCHES
    found = await occurrences.of(finder, view, selector, nodes, None if exact else most)
    every, gaps = call.shown(view, found.nodes[: 0 if count else 1 if first else limit]), found.gaps
    total = len(found.nodes)
    if (
        lists := []
        if selector.uses("index")
        else listing.worth_searching(gaps, found.nodes, first=first)
    ):
        every, whole = await listing.matching(
            finder, view, selector, found.nodes, lists, loose=not exact
        )
        total, gaps = len(every), [it for it in gaps if not listing.is_in(it.node, whole)]
    if not total and not count:
        error = await finder.missing(view, selector, gaps)
        notes = found.notes
        if (
            not (notes or gaps or inside)
            and selector.uses(WORDS)
            and stray_words.can_be_sought(call)
        ):
            placed = await finder.look(view.frame, call.scope()._replace(bounds=True))
            notes = await stray_words.notes(call, placed)
        error.message = "; ".join([error.message, *notes])
        raise error
    elements = every[: 0 if count else 1 if first else limit]
    for it in elements:
        if it.value and len(it.value) > IN_PASSING and it.role == "textbox":
            it.value, it.length = it.value[:IN_PASSING], len(it.value)
    if elements and first:
        return Elements(elements, total, not (gaps or found.notes), elements[0].ref)
    notes = call.notes_on(view, gaps) + found.notes
    return Elements(elements, total, not notes, None, notes, found.matches, found.total)


def _one_text(result: OneElement) -> list[str]:
    return [lines.element(result.element) if result.element else "nothing has the focus"]


@command(example="focused", text=_one_text)
async def focused(call: Call) -> OneElement:
    """Show the element that has the keyboard focus. Most apps tell only while they are active."""
    view, _ = await (await Finder.begin(call)).window()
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
