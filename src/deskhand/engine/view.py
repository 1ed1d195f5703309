"""One reading of one window."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from deskhand.backends.base import Scope
from deskhand.engine.outline import prune
from deskhand.model import roles
from deskhand.model.native import Frame, Node

WINDOW_KEY = "window"
_WORDY = roles.ITEMS | {"text", "heading", "link", "group"}
_LONGEST_ROW = 24
_NEARBY = 200


class Identity(NamedTuple):
    """What an element means to a person, as opposed to which object it is."""

    # The dialog or page that holds it; None for the window itself.
    container: Hashable
    role: str
    name: str
    # The text that tells it from its lookalikes: that of its row, or of the question it answers.
    row: tuple[str, ...]
    path: tuple[str, ...]

    def means_the_same(self, now: "Identity") -> bool:
        if (self.role, self.name) != (now.role, now.name):
            return False
        # Either reading may lack the cells that were scrolled away.
        then, here = set(self.row), set(now.row)
        return then <= here or (bool(here) and here <= then)


class View:
    def __init__(self, frame: Frame, root: Node | None, scope: Scope) -> None:
        self.frame, self.scope = frame, scope
        self.has_tree = root is not None and root.source != "ocr"
        self.root = root = root or Node(WINDOW_KEY, "window")
        is_dialog = frame.is_dialog or root.role in ("dialog", "alert")
        root.role = "dialog" if is_dialog else "window"
        root.name, root.bounds = frame.title or root.name, frame.bounds
        root.states = {"modal"} & (root.states | frame.states)
        self.everything = prune(root)
        self.nodes = list(root.walk())
        # Kept here as well, so that they can still be told once the window has closed.
        self.refs: dict[Node, str] = {}
        self._boxes: dict[Node, list[Node] | None] = {}
        self._rows: dict[Node, tuple[str, ...]] = {}
        self._places: dict[Node | None, tuple[Hashable, Node | None, tuple[str, ...]]] = {
            None: (None, None, ())
        }

    @cached_property
    def by_key(self) -> dict[Hashable, Node]:
        return {node.key: node for node in self.everything}

    @cached_property
    def omitted(self) -> int:
        return sum(node.omitted for node in self.nodes)

    @cached_property
    def modal(self) -> Node | None:
        """The last modal dialog that is drawn inside the window, as a page's are."""
        return next((it for it in reversed(self.nodes[1:]) if "modal" in it.states), None)

    @property
    def focused(self) -> Node | None:
        return next((it for it in reversed(self.nodes) if "focused" in it.states), None)

    def adopt(self, node: Node, parent: Node) -> Node:
        """Take in a node that was read by itself, unless it is here already."""
        if known := self.by_key.get(node.key):
            return known
        prune(node)
        node.parent = node.whole = parent
        self.by_key[node.key] = node
        return node

    def has_twins(self, node: Node) -> bool:
        return self._namesakes[node.role, node.name] > 1

    def identity(self, node: Node, among_twins: bool) -> Identity:
        container, row, path = self._place(node.parent)
        if node.role in roles.ROWS:
            row = node
        if row:
            words = self._row_text(row)
        elif among_twins and node.role not in roles.COLLECTIONS:
            words = self._text_beside(node)
        else:
            words = self._question(node)
        return Identity(container, node.role, node.name, words, path)

    def is_only(self, node: Node, identity: Identity) -> bool:
        """Whether it is known that nothing else in the window has this identity."""
        # The same words in another place are other pixels, and no rebuilt element.
        if node.source == "ocr":
            return False
        if node.parent is None or self._unread_around(node.parent):
            return False
        return not self.has_twins(node) or self._identities[identity] == 1

    @cached_property
    def _namesakes(self) -> Counter[tuple[str, str]]:
        return Counter((node.role, node.name) for node in self.nodes)

    @cached_property
    def _identities(self) -> Counter[Identity]:
        return Counter(self.identity(node, True) for node in self.nodes if self.has_twins(node))

    def _unread_around(self, parent: Node) -> bool:
        return bool(self.omitted) and any(it.omitted for it in (parent, *parent.ancestors()))

    def _place(self, node: Node | None) -> tuple[Hashable, Node | None, tuple[str, ...]]:
        """The container, the row and the named ancestors of whatever is inside a node."""
        if node not in self._places:
            assert node
            container, row, path = self._place(node.parent)
            if node.parent and node.role in ("dialog", "document"):
                container, row, path = node.key, None, ()
            elif node.role in roles.ROWS:
                row = node
            elif node.parent and node.name:
                path = (*path, node.name)
            self._places[node] = container, row, path
        return self._places[node]

    def _row_text(self, row: Node) -> tuple[str, ...]:
        if row not in self._rows:
            words: list[str] = []
            pending = [row]
            while pending and len(words) < _LONGEST_ROW:
                node = pending.pop()
                if node.name and node.role in _WORDY:
                    words.append(node.name)
                pending += (it for it in reversed(node.children) if it.role not in roles.ROWS)
            self._rows[row] = tuple(words)
        return self._rows[row]

    def _text_beside(self, node: Node) -> tuple[str, ...]:
        """For rows that are only boxes: the text of the smallest box around it that has any."""
        box, name = node.whole, node.name
        while box and box.whole and (named := self._named_in(box)) is not None:
            words: list[str] = []
            before, twins = "", False
            for other in named:
                if other is node:
                    before = words[-1] if words else ""
                elif other.name == name and other.role == node.role:
                    twins = True
                elif other.role in _WORDY and other.name and not _is_inside_control(other, node):
                    words.append(other.name)
            if words:
                return (
                    (before or words[0],) if twins else tuple(dict.fromkeys(words[:_LONGEST_ROW]))
                )
            box = box.whole
        return ()

    def _named_in(self, box: Node) -> list[Node] | None:
        """What in a box has words or twins; None if the box is too large to be a row."""
        if box not in self._boxes:
            inside = list(islice(box.walk_parts(), _NEARBY + 1))
            telling = [it for it in inside if it.name or it.role in roles.CONTROLS]
            self._boxes[box] = telling if len(inside) <= _NEARBY else None
        return self._boxes[box]

    def _question(self, node: Node) -> tuple[str, ...]:
        """A dialog that is only words and buttons may be used again, to ask something else."""
        if node.role != "button":
            return ()
        dialog = next((it for it in node.ancestors() if it.role == "dialog"), None)
        if not dialog:
            return ()
        if dialog not in self._rows:
            parts = list(dialog.walk())
            busy = any(it.role in roles.FIELDS | roles.ITEMS | {"progressbar"} for it in parts)
            words = () if busy else (it.name for it in parts if it.role in ("text", "heading"))
            self._rows[dialog] = tuple(words)
        return self._rows[dialog]


def _is_inside_control(text: Node, node: Node) -> bool:
    """What a field shows inside itself, such as a count of matches, is no label of another."""
    return text.parent is node or (text.parent is not None and text.parent.role in roles.FIELDS)
