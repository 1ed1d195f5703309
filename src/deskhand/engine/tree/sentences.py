"""The pieces of a page's text that run on from one another, read as one."""

import re
from collections.abc import Iterable, Iterator, Sequence

from deskhand.model import marks
from deskhand.model.native import Node
from deskhand.model.quoting import MASKING

_NAMED_BY_SENTENCE = ("listitem", "heading")
_LONGEST_MARKED = 2000


def lead_of(node: Node, last: Node | None) -> str | None:
    """What stands between the two, or None if the one does not run on from the other."""
    return node.lead.text if node.lead and last and last.key in node.lead.after else None


def wording(piece: Node, *, plainly: bool = False) -> str:
    """`plainly` is without what only some readings know of it, so that a name stays the same."""
    words = piece.name
    # A secret is known by its exact text, which other spaces or marks would hide.
    if piece.verbatim and not plainly and MASKING.get()(words) == words:
        words = piece.verbatim
    if piece.lead and piece.lead.text == "^":
        words = marks.bracketed(words)
    is_bare = "struck" in piece.states and words and marks.unstruck(words) == words
    return marks.struck(words) if is_bare else words


def joined(pieces: Sequence[Node], *, plainly: bool = False) -> str:
    """One that does not run on begins a line."""
    if len(pieces) == 1:
        return wording(pieces[0], plainly=plainly)
    words, last = list[str](), None
    for piece in pieces:
        lead = lead_of(piece, last)
        words += "\n" if lead is None else lead, wording(piece, plainly=plainly)
        last = piece
    return "".join(words[1:])


def marked(name: str, pieces: Sequence[Node]) -> str:
    """A name that the browser has made of their bare words, with their marks put in."""
    if len(name) > _LONGEST_MARKED or not any(map(_is_marked, pieces)):
        return name
    runs = list(among(pieces))
    alone = set(pieces).difference(*runs)
    order, done = {it: at for at, it in enumerate(pieces)}, 0
    for run in sorted([*runs, *([it] for it in alone)], key=lambda it: order[it[0]]):
        letters = "".join(it.name for it in run).replace(" ", "")
        if found := re.compile(" ?".join(map(re.escape, letters))).search(name, done):
            words = " ".join(joined(run, plainly=True).split())
            words = words if any(map(_is_marked, run)) else found[0]
            name, done = (
                name[: found.start()] + words + name[found.end() :],
                found.start() + len(words),
            )
    return name


def _is_marked(piece: Node) -> bool:
    return "struck" in piece.states or (piece.lead is not None and piece.lead.text in ("^", "_"))


def among(nodes: Iterable[Node]) -> Iterator[list[Node]]:
    """Each run of more than one piece."""
    run: list[Node] = []
    for node in nodes:
        if node.lead and run and lead_of(node, run[-1]) is not None:
            run.append(node)
            continue
        if len(run) > 1:
            yield run
        run = [node]
    if len(run) > 1:
        yield run


def laid_out(run: Sequence[Node]) -> tuple[str, list[range]]:
    """Its words, and where each piece stands in them."""
    words, places = "", list[range]()
    for piece in run:
        words += piece.lead.text if piece.lead and places else ""
        places.append(range(len(words), len(words) + len(piece.name)))
        words += piece.name
    return words, places


def own_words(node: Node) -> list[Node]:
    """Its children that are words. In an item or a heading, the links among those are too."""
    is_sentence = len(node.children) > 1 and node.role in _NAMED_BY_SENTENCE
    links = _links_among_words(node.children) if is_sentence else ()
    return [it for it in node.children if it in links or (it.role == "text" and not it.children)]


def unsaid(node: Node) -> Sequence[Node]:
    """Its children, without the links whose words are in its name."""
    if not node.name or node.role not in _NAMED_BY_SENTENCE:
        return node.children
    rest, done = list[Node](), 0
    for it in node.children:
        at = node.name.find(it.name, done) if it.role == "link" and it.name else -1
        rest += it.children if at >= 0 else [it]
        done = max(done, at)
    return rest


def _links_among_words(nodes: Sequence[Node]) -> set[Node]:
    runs = (run for run in among(nodes) if any(it.role == "text" for it in run))
    return {it for run in runs for it in run}
