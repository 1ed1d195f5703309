"""Selectors that stand in for refs, since a ref means nothing to a new run of the app."""

import contextlib
import re
from collections.abc import Iterator

from deskhand.backends.seam.reading import Reach
from deskhand.engine.find import matching, windows
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame, Node
from deskhand.model.quoting import literal
from deskhand.model.secrets import Secrets
from deskhand.model.selectors import parse_ref, parse_selector

_PLAIN = re.compile(r"[^\W\d_][\w.-]*( [\w.-]+)*")
_LONGEST_NAME = 500


async def of_element(finder: Finder, ref: str, *, alone: bool = False) -> tuple[Frame, str | None]:
    """The shortest selector by which an action would find this element and no other.

    It keeps the element's name if that has one, and counts only where nothing else tells twins
    apart. With `alone` it matches nothing else even by the looser rules of `find` and `wait`.
    """
    frame = await finder.frame_of(parse_selector(ref))
    view = await finder.look(frame, finder.call.scope(Reach.SCROLLED)._replace(ids=True))
    if not (found := await finder.match(view, parse_selector(ref), loose=False)):
        view, found = await finder.all(parse_selector(ref), loose=False, reach=Reach.SCROLLED)
    node = found[0]
    for text in _candidates(view, node, alone, finder.call.session.secrets):
        with contextlib.suppress(DeskhandError):
            selector = parse_selector(text)
            if not _is_only(view, await finder.match(view, selector, loose=False), node, alone):
                continue
            # It may have a twin among the rows that were not read.
            if view.omitted:
                if not _is_only(*await finder.in_window(frame, selector), node, alone):
                    continue
            return frame, text
    return frame, None


def of_window(call: Call, frame: Frame, frames: list[Frame]) -> str | None:
    """By its app if that is enough, since a title changes with the document."""
    app, title = f"app={_word(frame.app)}", f"title={_word(' '.join(frame.title.split()))}"
    for text in (app, title, f"{app} {title}"):
        with contextlib.suppress(DeskhandError):
            if windows.select(call, text, frames).key == frame.key:
                return text
    return None


def _is_only(view: View, matches: list[Node], node: Node, alone: bool) -> bool:
    if alone:
        return [it.key for it in matches] == [node.key]
    # Each action prefers some roles, and none of them may come to another element.
    return all(
        [it.key for it in matching.foremost(view, matches, fits)] == [node.key]
        for fits in [(), *([role] for role in {it.role for it in matches})]
    )


def _candidates(view: View, node: Node, alone: bool, secrets: Secrets) -> Iterator[str]:
    own = _spellings(node, bare=not alone)
    yield from own
    scopes = [it for it in node.ancestors() if it.parent and it.name]
    inside = [f"{outer} >> {it}" for scope in scopes for outer in _spellings(scope) for it in own]
    by_id = [f"id={_word(node.id)}"] if node.id else []
    yield from sorted([*inside, *by_id], key=len)
    twins = matching.pick(view.nodes, parse_selector(own[-1]).steps[0], secrets, loose=False)
    if node in twins:
        yield f"{own[-1]} index={twins.index(node)}"


def _spellings(node: Node, *, bare: bool = True) -> list[str]:
    role = f"role={node.role}"
    if not node.name.strip() or len(node.name) > _LONGEST_NAME or not node.parent:
        return [role]
    name = _word(node.name)
    return [*[name] * bare, f"name={name}", f"{role} name={name}"]


def _word(text: str) -> str:
    plain = _PLAIN.fullmatch(text) and text.isprintable() and not parse_ref(text)
    return text if plain else literal(text)
