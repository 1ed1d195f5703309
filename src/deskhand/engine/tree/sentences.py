"""The pieces of a page's text that run on from one another, read as one."""

from collections.abc import Iterable, Iterator, Sequence

from deskhand.model import marks
from deskhand.model.native import Node


def lead_of(node: Node, last: Node | None) -> str | None:
    """What stands between the two, or None if the one does not run on from the other."""
    return node.lead.text if node.lead and last and last.key in node.lead.after else None


def wording(piece: Node, *, plainly: bool = False) -> str:
    """`plainly` is without what only some readings know of it, so that a name stays the same."""
    words = piece.name if plainly else piece.verbatim or piece.name
    if piece.lead and piece.lead.text == "^":
        words = marks.bracketed(words)
    is_bare = "struck" in piece.states and words and marks.unstruck(words) == words
    return marks.struck(words) if is_bare else words


def joined(pieces: Sequence[Node], *, plainly: bool = False) -> str:
    """One that does not run on begins a line."""
    words, last = list[str](), None
    for piece in pieces:
        lead = lead_of(piece, last)
        words += "\n" if lead is None else lead, wording(piece, plainly=plainly)
        last = piece
    return "".join(words[1:])


def change_meaning(pieces: Sequence[Node], name: str) -> bool:
    """Whether the name is their bare words run together, which then mean something else."""
    signs = ("struck" in it.states or (it.lead and it.lead.text in ("^", "_")) for it in pieces)
    bare = "".join(it.name for it in pieces) if any(signs) else None
    return bare is not None and bare.replace(" ", "") == name.replace(" ", "")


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
    """Its children that are words, with the links that stand among those."""
    runs = (run for run in among(node.children) if any(it.role == "text" for it in run))
    inside = {it for run in runs for it in run}
    return [it for it in node.children if it in inside or (it.role == "text" and not it.children)]


def unsaid(node: Node) -> Sequence[Node]:
    """Its children, without the links whose words are in its name."""
    if not node.name or node.role not in ("listitem", "heading"):
        return node.children
    links = (it for it in node.children if it.role == "link" and not it.children)
    said = {it for it in links if it.name and it.name in node.name}
    return [it for it in node.children if it not in said]
