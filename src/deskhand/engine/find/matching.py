"""Which nodes of a view a selector picks out."""

import difflib
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from deskhand.engine.content import phrases
from deskhand.engine.tree import sentences
from deskhand.engine.tree.view import OF_WORDS, Gap, View
from deskhand.model import roles
from deskhand.model.documents import Span
from deskhand.model.errors import DeskhandError
from deskhand.model.names import folded, occurrences, plain
from deskhand.model.native import Node
from deskhand.model.secrets import Secrets
from deskhand.model.selectors import WORDS, Step, Term

Test = Callable[[Node], bool]

_MOST_COMPARED = 5000
_MOST_FOLDED = 20_000


def has_state(node: Node, state: str) -> bool:
    if state == "unchecked" and "untold" in node.states:
        return False
    if opposite := roles.OPPOSITE_STATES.get(state):
        return opposite not in node.states
    return state in node.states


def tick_of(node: Node) -> Node:
    """The words of a row, and the row itself, stand for the one box in it."""
    row = node.parent if node.role == "cell" and node.parent else node
    if row.role != "row" or node.checkable or "checked" in node.states:
        return node
    boxes = [it for it in row.children if it.checkable and it.position and not it.name]
    return boxes[0] if len(boxes) == 1 else node


def tells_state(node: Node, state: str) -> bool:
    """For a question whose "no" is a claim as well."""
    is_of_tick = state in ("checked", "unchecked")
    node = tick_of(node) if is_of_tick else node
    if is_of_tick and "untold" in node.states:
        message = "the app does not tell whether this is checked"
        raise DeskhandError("unsupported", message, "deskhand screenshot")
    return has_state(node, state)


def folded_rows(nodes: Iterable[Node]) -> list[Node]:
    return [it for it in nodes if "collapsed" in it.states and it.role in roles.ITEMS]


def check_tells_text(node: Node) -> None:
    if node.gap == "redrawn":
        message = "this cell may have changed, while GTK tells only its old text"
        hint = "reload the list or open it again, or deskhand screenshot"
        raise DeskhandError("unsupported", message, hint)


def inside(view: View, scopes: Sequence[Node], *, pruned: bool = True) -> list[Node]:
    """What is below any of the scopes, in reading order. A scope may be a pruned wrapper."""
    below = {node for scope in scopes for part in scope.parts for node in part.walk_parts()}
    return [node for node in (view.nodes if pruned else view.everything) if node in below]


def led_by(view: View, named: Sequence[Node]) -> list[Node]:
    """What is inside them. Bare words stand for their row, and a heading for its section."""
    named = [_heading_around(it) or it for it in named]
    below = {it for node in named for top in _parts_led_by(node) for it in top.walk_parts()}
    headings = {it for it in named if it.role == "heading" and _is_bare(it)}
    if not headings:
        return [node for node in view.nodes if node in below]
    known, titles = view.identities, {it.name for it in headings}
    boxes = {box for it in headings for box in it.ancestors()}

    def is_led(node: Node) -> bool:
        if node.role in roles.CONTROLS and node.parent in boxes and known.is_loose(node):
            return not titles.isdisjoint(known.of(node, True).row.words)
        return node in below

    return list(filter(is_led, view.nodes))


def _heading_around(node: Node) -> Node | None:
    above = node.parent
    return above if above and above.role == "heading" and _is_bare(above) else None


def _is_bare(node: Node) -> bool:
    """A heading may be nothing but a link."""
    return all(it.role == "link" and it.name == node.name for it in node.children)


def _parts_led_by(node: Node) -> Sequence[Node]:
    if not _is_bare(node) or node.role not in ("cell", "rowheader", "text", "link", "heading"):
        return node.parts
    if row := next((it for it in node.ancestors() if it.role in roles.ROWS), None):
        return row.parts
    if node.role != "heading":
        return _rest_of_line(node)
    first = node
    while box := first.whole:
        later = box.parts[box.parts.index(first) + 1 :]
        others = [it for it in box.parts if it is not first]
        if others and box.role != "document" and box.whole and all(map(_has_no_heading, others)):
            return others
        if later:
            return list(takewhile(_has_no_heading, later))
        first = box
    return node.parts


def _rest_of_line(words: Node) -> Sequence[Node]:
    """Of a box that begins with the words, and has nothing else in it but controls."""
    # DevTools tells the element around the words too.
    is_wrapped = words.source == "devtools" and words.whole and len(words.whole.parts) == 1
    first = words.whole if is_wrapped and words.whole else words
    line = first.whole
    if not line or line.role != "generic" or line.parts[0] is not first:
        return words.parts
    is_line = all(it.role in roles.CONTROLS or not it.parts for it in line.parts[1:])
    return line.parts[1:] if is_line else words.parts


def _has_no_heading(node: Node) -> bool:
    return all(it.role != "heading" for it in node.walk_parts())


def pick(nodes: Sequence[Node], step: Step, secrets: Secrets, *, loose: bool) -> list[Node]:
    """Bare words are a whole name, or if `loose` any part of a name or value."""
    terms = [term for term in step if term.key not in ("index", "cell", "ref", "css")]
    tests = [_test(term, loose, secrets.for_selectors) for term in terms]
    found = [node for node in nodes if all(test(node) for test in tests)]
    for term, own in zip(terms, tests, strict=True):
        is_part = term.key == "name~" or (term.key == WORDS and loose)
        if is_part or (term.key in (WORDS, "name") and not found):
            across = across_pieces(nodes, term.value, secrets, whole=not is_part)
            firsts = (it.first for it in across)
            if more := {it for it in firsts if all(test is own or test(it) for test in tests)}:
                found = list(filter(more.union(found).__contains__, nodes))
    for key, value in step:
        if key == "name":
            # So that "Open" and "Open..." can each be named.
            found = [node for node in found if node.name == value] or found
    for key, value in step:
        if key == "index":
            found = found[int(value) :][:1] if int(value) >= -len(found) else []
    return found


class Across(NamedTuple):
    """A phrase that begins in one piece of a page's text, and ends in another."""

    first: Node
    words: str
    span: Span


def across_pieces(
    nodes: Sequence[Node], phrase: str, secrets: Secrets, *, whole: bool = False
) -> Iterator[Across]:
    """`whole` is for one that takes in all of each piece."""
    for run in sentences.among(nodes):
        words, places = sentences.laid_out(run)
        starts = [it.start for it in places]
        for span in phrases.loose(secrets, words, phrase):
            first, last = (bisect_right(starts, at) - 1 for at in (span.start, span.end - 1))
            is_whole = (span.start, span.end) == (starts[first], places[last].stop)
            # A link has a name of its own, and is not what a longer one names.
            named = [it for it in run[first : last + 1] if not whole or it.role == "text"]
            if first != last and named and (is_whole or not whole):
                yield Across(named[0], words, span)


def foremost(view: View, found: list[Node], fits: Collection[str]) -> list[Node]:
    """The matches that an action can have meant."""
    preferences: tuple[Test, ...] = (
        lambda node: node.floating,
        lambda node: any(above is view.modal for above in node.ancestors()),
        lambda node: node.role in roles.CONTROLS,
        lambda node: node.role in fits,
    )
    for prefers in preferences:
        if len(found) > 1:
            found = [node for node in found if prefers(node)] or found
    inner = (it for it in found if it.role != "tablist")
    around = {above for node in inner for above in node.ancestors() if above.name == node.name}
    return [node for node in found if node not in around]


def may_be_among(gap: Gap, step: Step) -> bool:
    """The rows of a list that were not read have the roles of those that were."""
    wanted = {value for key, value in step if key == "role"}
    if gap.kind in OF_WORDS:
        return not wanted and any(key == WORDS for key, _ in step)
    if gap.kind == "sheet":
        return wanted <= {"cell"}
    if gap.kind in ("lazy", "unread") and gap.node.role in roles.COLLECTIONS and gap.node.children:
        return wanted <= {node.role for node in gap.node.walk()}
    return True


def near_misses(nodes: Sequence[Node], step: Step, secrets: Secrets, most: int = 5) -> list[Node]:
    texts = [term.value for term in step if term.key in (WORDS, "name", "name~")]
    of_role = [node for node in nodes if Term("role", node.role) in step]
    if not texts:
        return of_role[:most]
    wanted = plain(texts[0])[:200]
    matcher = difflib.SequenceMatcher(b=wanted)

    def likeness(node: Node) -> float:
        # A field with no name is known by what it shows.
        name = plain(secrets.for_selectors(node.name or node.value or "")[:400])[:200]
        if not name:
            return 0
        if wanted in name or (len(name) > 2 and name in wanted):
            return 1 + min(len(name), len(wanted)) / max(len(name), len(wanted), 1)
        matcher.set_seq1(name)
        return matcher.ratio() if matcher.real_quick_ratio() > 0.6 else 0

    scored = [(likeness(node), node) for node in nodes[:_MOST_COMPARED]]
    close = sorted((pair for pair in scored if pair[0] > 0.6), key=lambda pair: -pair[0])
    return [node for _, node in close[:most]] or of_role[:most]


def _test(term: Term, loose: bool, seen: Callable[[str], str]) -> Test:
    key, value = term
    if key == "role":
        return lambda node: node.role == value
    if key == "state":
        return lambda node: has_state(node, value)
    if key == "name" or (key == WORDS and not loose):
        whole = plain(value)
        return lambda node: plain(seen(node.name)) == whole
    if key in ("value", "id"):
        return lambda node: (it := getattr(node, key)) is not None and seen(it) == value
    part = folded(value)

    def holds(text: str | None) -> bool:
        if text and len(text) > _MOST_FOLDED:
            return any(occurrences(seen(text), value))
        return text is not None and part in folded(seen(text))

    if key == WORDS:
        return lambda node: holds(node.name) or holds(node.value)
    return lambda node: holds(getattr(node, key.removesuffix("~")))
