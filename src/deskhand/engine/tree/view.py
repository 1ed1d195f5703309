"""One reading of one window. It never changes, and knows what it has left out."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Literal, NamedTuple

from deskhand.backends.seam.documents import Lack
from deskhand.backends.seam.reading import Scope
from deskhand.engine.tree.identity import Identities
from deskhand.engine.tree.pruning import prune
from deskhand.model import roles
from deskhand.model.native import Draft, Frame, GapKind, Node

WINDOW_KEY = "window"
_OF_FRAME = frozenset({"modal", "minimized", "maximized", "fullscreen"})
_NOTES = {
    "lazy": "a list makes only rows near its view, and may have more: deskhand table {} --all",
    "sheet": "only the cells on screen were read: deskhand table {} --range A1:Z1000",
    "paged": "a document lists only what is on screen: deskhand text {}",
    "field": "some fields tell their values only when they are opened: deskhand text --all",
    "painted": "what {} shows is in no tree: deskhand snapshot --ocr",
    "scrollback": "a terminal's earlier lines were not read: deskhand text {} --all",
    "office": "LibreOffice's own interface is out of reach, so pages, tables, notes and frames "
    "that are not on screen were not read: deskhand doctor",
    "deep": "what is inside {0} is nested too deeply to be read: deskhand screenshot --of {0}",
    "lost": "{} has more items than its app tells of: deskhand screenshot",
    "reordered": "rows of {} may have changed places, and GTK tells only their old text: reload "
    "the list or open it again, or deskhand snapshot --ocr",
    "redrawn": 'a "?" stands for a cell that may have changed, while GTK tells only its old text: '
    "reload the list or open it again, or deskhand screenshot",
    "embedded": "{0} has pictures, ticks or controls among its words: deskhand screenshot --of {0}",
    "popup": "{} has a popup open that is in no tree: deskhand screenshot",
    "counted": "the numbers that a page's style sheet counts were not read: deskhand screenshot",
    "pending": "a page has told nothing of itself yet: deskhand wait --stable",
    "relay": "{0} tells little of its editor's text: deskhand focus {0}, press mod+a, and then "
    "clipboard copy",
    "narrow": "a table makes only the columns near its view, and has more: deskhand scroll right",
    "records": "{0} may lack its last column and its later records, and its first column may be "
    "no field: deskhand screenshot --of {0}",
    "formula": "a formula is read without its bars and roots: deskhand screenshot",
    "unmade": "a viewer makes only the pages near its view: deskhand scroll down",
    "unread": "the far rows of a long list were not read: deskhand find --in {} TEXT",
    "no tree": "{} publishes no accessibility tree: deskhand snapshot --ocr",
    "pixels": "{} was read from its pixels, which may miss or misspell text: deskhand screenshot",
}


# With these, the app tells what no longer holds.
OUTDATED = ("reordered", "redrawn")
# These hide words, and no elements that could be named, or could come or go.
OF_WORDS = ("painted", "field", "popup", "counted", "relay", "redrawn", "embedded", "formula")


class Gap(NamedTuple):
    """Something exists inside a node that the reading does not have."""

    kind: GapKind | Lack | Literal["unread", "no tree", "pixels"]
    node: Node

    def note(self, ref: str) -> str:
        return _NOTES[self.kind].format(ref)


def without_pages(gaps: Iterable[Gap], read: Node) -> list[Gap]:
    """Those that are left when the whole text of a document has been read."""
    return [it for it in gaps if it.kind != "paged" or read not in (it.node, *it.node.ancestors())]


class View:
    def __init__(
        self,
        frame: Frame,
        root: Draft | None,
        scope: Scope,
        long_values: Mapping[Hashable, str | None] | None = None,
        seconds: float = 0,
    ) -> None:
        """`seconds` is how long the reading took."""
        self.frame, self.scope, self.seconds = frame, scope, seconds
        self.has_tree = root is not None and root.source != "ocr"
        root = root or Draft(WINDOW_KEY, "window")
        self.siblings, self.calls = root.siblings, root.calls
        top = replace(
            root,
            role="dialog" if frame.is_dialog or root.role in ("dialog", "alert") else "window",
            name=frame.title or root.name,
            bounds=frame.bounds,
            states=({"modal"} & root.states) | (_OF_FRAME & frame.states),
        )
        self.everything = prune(top, long_values)
        self.root = self.everything[0]
        self.nodes = list(self.root.walk())
        # Remembered, so that they can still be told once the window has closed.
        self.refs: dict[Node, str] = {}

    @cached_property
    def by_key(self) -> dict[Hashable, Node]:
        return {node.key: node for node in self.everything}

    @cached_property
    def omitted(self) -> int:
        return sum(node.omitted for node in self.nodes)

    @cached_property
    def levels(self) -> dict[Node, int]:
        """Of the rows of trees that tell only how far in each stands."""
        levels: dict[Node, int] = {}
        for tree in (it for it in self.nodes if it.role in roles.COLLECTIONS):
            steps = sorted({it.indent for it in tree.children if it.indent is not None})
            levels |= {it: steps.index(it.indent) for it in tree.children if it.indent is not None}
        return levels

    @cached_property
    def identities(self) -> Identities:
        return Identities(self.nodes, {gap.node for gap in self.gaps if gap.kind == "unread"})

    @cached_property
    def gaps(self) -> list[Gap]:
        if not self.has_tree:
            return [Gap("pixels" if self.root.source == "ocr" else "no tree", self.root)]
        gaps = [Gap(it.gap, it) for it in self.everything if it.gap]
        canvases = (it for it in self.nodes if it.role == "canvas")
        # A document tells all of its text itself.
        gaps += [
            Gap("painted", it) for it in canvases if not any(up.is_paged for up in it.ancestors())
        ]
        return gaps + [Gap("unread", it) for it in self.nodes if it.omitted]

    def gaps_in(self, tops: Iterable[Node]) -> list[Gap]:
        inside = {node for top in tops for node in top.walk_parts()} if self.gaps else set()
        return [gap for gap in self.gaps if gap.node in inside]

    @cached_property
    def modal(self) -> Node | None:
        """The last modal dialog that is drawn inside the window, as a page's are."""
        return next((it for it in reversed(self.nodes[1:]) if "modal" in it.states), None)

    @property
    def focused(self) -> Node | None:
        return next((it for it in reversed(self.nodes) if "focused" in it.states), None)
