"""Looking at a window: the whole of it, a part, its controls, or its bare bones."""

from collections import Counter
from typing import NamedTuple

from deskhand.backends.seam.reading import Reach
from deskhand.engine.find import matching
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.call import Call
from deskhand.engine.tree import diff
from deskhand.engine.tree.view import OUTDATED, View
from deskhand.model import roles
from deskhand.model.elements import Diff, Element, Snapshot
from deskhand.model.native import Node
from deskhand.model.selectors import Target

_SKELETON_DEPTH = 2
_SKELETON_LEAVES = 8
_SKELETON_ROWS = 3
_LEAST_SHORT_SIDE, _LEAST_LONG_SIDE = 16, 64
# A window that is smaller than this has no room for so many elements.
_CRAMPED_SIDE, _CRAMPED_NODES = 160, 12


class Shape(NamedTuple):
    interactive: bool = False
    everything: bool = False
    skeleton: bool = False
    depth: int | None = None

    @property
    def reach(self) -> Reach:
        return Reach.SCROLLED if self.everything else Reach.SCREEN


async def take(finder: Finder, inside: Target | None, shape: Shape) -> Snapshot:
    if inside:
        view, top = await finder.one(inside, reach=shape.reach)
    else:
        view = await finder.look(finder.front(), finder.call.scope(shape.reach))
        top = view.root
    result = describe(finder.call, view, top, shape)
    # Other gaps show as a count of what is scrolled away.
    gaps = (
        it
        for it in view.gaps_in([top])
        if it.kind in OUTDATED
        or (it.kind == "painted" and it.node.role != "canvas")
        or (it.kind in ("lazy", "deep", "lost", "popup") and not it.node.omitted)
    )
    result.notes += finder.call.notes_on(view, gaps)
    return result


def describe(call: Call, view: View, top: Node, shape: Shape) -> Snapshot:
    if shape.everything:
        nodes = list(top.walk_parts())
    else:
        nodes = view.nodes if top is view.root else [top, *matching.inside(view, [top])]
    omitted = sum(node.omitted for node in nodes)
    away: Counter[Node | None] = Counter()
    if not shape.everything and "offscreen" not in top.states and view.scope.reach > Reach.SCREEN:
        away.update(
            node.parent
            for node in nodes
            if "offscreen" in node.states and node.parent and "offscreen" not in node.parent.states
        )
        nodes = [node for node in nodes if "offscreen" not in node.states]
    if shape.interactive:
        nodes = [node for node in nodes if is_control(node)]
    elements = call.elements(view, nodes, pruned=not shape.everything)
    for node, element in zip(nodes, elements, strict=True) if away else ():
        element.more += away[node]
    whole = nodes is view.nodes
    if top is view.root or view.frame.key not in call.session.last_shown:
        call.session.last_shown[view.frame.key] = elements if whole else call.on_screen(view)
    kept = _cut(elements, shape)
    call.showing(view, kept)
    omitted += away.total() + len(elements) - len(kept)
    devtools = call.desktop.devtools
    about_pages = devtools.notes(view.frame, view.nodes) if devtools else []
    remarks = _about_size(view) + about_pages + notes(view)
    return Snapshot(call.window(view.frame), kept, omitted, remarks)


def notes(view: View) -> list[str]:
    if any(map(_is_read, view.nodes)):
        return ["text that was read from pixels may be misspelt; to type, click a field first"]
    if view.root.source == "ocr":
        return ["no text was found in this window's pixels; try `deskhand screenshot`"]
    if not view.has_tree:
        return [
            "this window publishes no accessibility tree: its toolkit has none (Tk, xterm, games, "
            "remote desktops), or it was started with accessibility off, which `deskhand launch` "
            "turns on. `deskhand snapshot --ocr` reads its text from pixels; keys, `screenshot` "
            "and X,Y clicks work too."
        ]
    if len(view.nodes) == 1:
        why = "is minimized" if "minimized" in view.frame.states else "has an empty tree"
        return [f"this window {why}; try `deskhand snapshot --settle` if it is starting, or --ocr"]
    if any(node.role == "canvas" for node in view.nodes):
        return [
            "a canvas tells nothing of what it shows: see it with `screenshot --of REF` or --ocr, "
            "and `click` or `drag` points of it with `--on REF`"
        ]
    return []


def _about_size(view: View) -> list[str]:
    if not (size := view.frame.content) or "minimized" in view.frame.states:
        return []
    least, most = sorted((size.width, size.height))
    is_cramped = most < _CRAMPED_SIDE and len(view.nodes) + view.omitted > _CRAMPED_NODES
    if least >= _LEAST_SHORT_SIDE and most >= _LEAST_LONG_SIDE and not is_cramped:
        return []
    return [
        f"this window is only {size.width}x{size.height}, which is too small to use: "
        "`deskhand window resize 1000x700`, or `deskhand window maximize`"
    ]


async def changes(finder: Finder, *, consume: bool) -> Diff:
    """How the front window differs from what the caller was last shown of it."""
    call = finder.call
    view = await finder.look(finder.front(), call.scope())
    now = call.on_screen(view)
    found = diff.abridge(diff.compare(call.session.last_shown.get(view.frame.key, []), now))
    if consume:
        call.session.last_shown[view.frame.key] = now
        call.showing(view, (*found.added, *found.changed))
    return found


def is_control(node: Node) -> bool:
    if node.role in ("row", "cell", "listitem") and not node.name:
        return False
    return node.role in roles.CONTROLS or node.role in ("terminal", "canvas") or _is_read(node)


def _is_read(node: Node) -> bool:
    """Any text that was read from pixels may be a control."""
    return node.source == "ocr" and node.role == "text"


def _cut(elements: list[Element], shape: Shape) -> list[Element]:
    """Cut branches, and count on what stays how much of it is hidden."""
    deepest = _SKELETON_DEPTH if shape.skeleton and shape.depth is None else shape.depth
    if deepest is None:
        return elements
    parents = {element.parent for element in elements}
    kept: dict[str | None, Element] = {}
    stands_for: dict[str | None, Element] = {}
    counts: Counter[tuple[str | None, bool]] = Counter()
    for element in elements:
        above = stands_for.get(element.parent)
        fits = element.depth <= deepest and (not above or above.ref == element.parent)
        if fits and above and shape.skeleton:
            is_row = element.role in roles.ITEMS
            if is_row or element.ref not in parents:
                counts[element.parent, is_row] += 1
                most = _SKELETON_ROWS if is_row else _SKELETON_LEAVES
                fits = counts[element.parent, is_row] <= most
        if fits or not above:
            kept[element.ref] = stands_for[element.ref] = element
        else:
            stands_for[element.ref] = above
            above.more += 1 + element.more
    return list(kept.values())
