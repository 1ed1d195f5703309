"""What an element means to a person, as opposed to which of the toolkit's objects it is."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from deskhand.model import roles
from deskhand.model.native import Node

_WORDY = roles.ITEMS | {"text", "heading", "link", "group"}
_WITH_VALUES = frozenset({"textbox", "combobox", "spinbutton"})
_STANDING = roles.CONTROLS - roles.ITEMS
_LONGEST_ROW = 24
_LONGEST_VALUE = 100
_NEARBY = 200
_NEIGHBOURS = 3

Words = tuple[str, ...]
# The roles and names of the controls before and behind one.
Neighbours = tuple[tuple[str, str], ...]


class Row(NamedTuple):
    """What tells an element from its lookalikes: its row, or the question that it answers."""

    words: Words = ()
    values: Words = ()
    # The rows of a tree that it is under, outermost first.
    branch: Words = ()

    def fits(self, now: "Row") -> bool:
        # Either reading may lack the cells, and the branches, that were scrolled away.
        is_alike = _overlap(self.words, now.words) and _overlap(self.values, now.values)
        return is_alike and self.has_branch_of(now)

    def has_branch_of(self, now: "Row") -> bool:
        return all(a == b for a, b in zip(self.branch[::-1], now.branch[::-1], strict=False))

    def __str__(self) -> str:
        return " ".join((*self.branch, *self.words, *self.values))


class Identity(NamedTuple):
    # The dialog or page that holds it; None for the window itself.
    container: Hashable
    role: str
    name: str
    row: Row
    path: Words

    def means_the_same(self, now: "Identity") -> bool:
        return (self.role, self.name) == (now.role, now.name) and self.row.fits(now.row)


class _Place(NamedTuple):
    """Of whatever is inside a node."""

    container: Hashable = None
    row: Node | None = None
    path: Words = ()


class Identities:
    """Those of one reading, each worked out when it is first asked for."""

    def __init__(self, nodes: Sequence[Node], cut: set[Node]) -> None:
        """`cut` are the nodes of which only a part was read."""
        self._nodes, self._cut = nodes, cut
        self._boxes: dict[Node, list[Node] | None] = {}
        self._rows: dict[Node, Row] = {}
        self._places: dict[Node | None, _Place] = {None: _Place()}
        self._branches: dict[Node, Words] = {}
        self._loose: set[Node] = set()
        self._heads: dict[Node | None, Counter[str]] = {}

    def of(self, node: Node, among_twins: bool) -> Identity:
        place = self._place(node.parent)
        if holder := self.row_of(node):
            row = self._row(holder)
        elif among_twins and node.role not in roles.COLLECTIONS | {"tablist"}:
            row = self._beside(node)
        else:
            row = self._question(node)
        return Identity(place.container, node.role, node.name, row, place.path)

    def row_of(self, node: Node) -> Node | None:
        """A tile of a grid is a row by itself."""
        around = self._place(node.parent).row
        return node if node.role in roles.ROWS or (node.role == "cell" and not around) else around

    def head_of(self, row: Node) -> str | None:
        """The row's first words, if they tell it from the other rows whatever else it says."""
        if row.parent not in self._heads:
            self._heads[row.parent] = Counter(map(_head, row.parent.children if row.parent else ()))
        head = _head(row)
        return head if self._heads[row.parent][head] <= 1 and any(map(str.isalpha, head)) else None

    def has_headers(self, row: Node) -> bool:
        first = row.parent.children[0] if row.parent and row.parent.children else row
        return any(it.role == "columnheader" for it in (first, *first.children))

    def has_twins(self, node: Node) -> bool:
        return self._namesakes[node.role, node.name] > 1

    def is_only(self, node: Node, identity: Identity) -> bool:
        """Whether it is known that nothing else in the window has this identity."""
        # The same words in another place are other pixels, and no rebuilt element.
        if node.source == "ocr" or node.parent is None:
            return False
        if self._cut and not self._cut.isdisjoint(node.ancestors()):
            return False
        return not self.has_twins(node) or self._of_twins[identity] == 1

    def is_taken(self, identity: Identity, besides: Node) -> bool:
        """Whether another element has this identity."""
        namesakes = self._namesakes[identity.role, identity.name]
        if namesakes == 1 and besides.name != identity.name:
            return True
        return namesakes > 1 and identity in self._of_twins

    def neighbours_of(self, node: Node) -> Neighbours:
        places, labels = self._controls
        if (at := places.get(node)) is None:
            return ()
        return labels[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]

    def words_before(self, node: Node) -> str:
        """The letters of the nearest name before it. A count among them may change."""
        above = node
        while above.parent:
            beside = above.parent.children
            earlier = reversed(beside[: beside.index(above)]) if above in beside else ()
            if named := next((it for it in earlier if it.name), None):
                return "".join(filter(str.isalpha, named.name))
            above = above.parent
        return ""

    def has_kept(self, neighbours: Neighbours) -> bool:
        """One may have gone or been renamed. If more have, another page has taken their place."""
        return sum(it not in self._namesakes for it in neighbours) <= 1

    @cached_property
    def _controls(self) -> tuple[dict[Node, int], Neighbours]:
        named = (it for it in self._nodes if it.name and it.role in _STANDING and not it.floating)
        places = {node: at for at, node in enumerate(named)}
        return places, tuple((it.role, it.name) for it in places)

    @cached_property
    def _namesakes(self) -> Counter[tuple[str, str]]:
        return Counter((node.role, node.name) for node in self._nodes)

    @cached_property
    def _of_twins(self) -> Counter[Identity]:
        return Counter(self.of(node, True) for node in self._nodes if self.has_twins(node))

    def _place(self, node: Node | None) -> _Place:
        if node not in self._places:
            assert node
            place = self._place(node.parent)
            if node.parent and node.role in ("dialog", "document"):
                place = _Place(node.key)
            elif self.row_of(node) is node:
                place = place._replace(row=node)
            elif node.parent and node.name:
                place = place._replace(path=(*place.path, node.name))
            self._places[node] = place
        return self._places[node]

    def _row(self, row: Node) -> Row:
        if row not in self._rows:
            words: list[str] = []
            values: list[str] = []
            pending = [row]
            while pending and len(words) < _LONGEST_ROW:
                node = pending.pop()
                if node.name and node.role in _WORDY:
                    words.append(node.name)
                elif node.role in _WITH_VALUES:
                    values.append((node.value or "")[:_LONGEST_VALUE])
                inner = (it for it in reversed(node.children) if it.role not in roles.ROWS)
                pending += (it for it in inner if it.floating == row.floating)
            self._rows[row] = Row(tuple(words), tuple(values), self._branch(row))
        return self._rows[row]

    def _branch(self, row: Node) -> Words:
        if outer := self._place(row.parent).row:
            return (*self._branch(outer), _head(outer))
        if row not in self._branches and row.parent:
            self._branches |= self._flat_branches(row.parent.children)
        return self._branches.get(row, ())

    def _flat_branches(self, rows: Sequence[Node]) -> dict[Node, Words]:
        """For a tree that lists its rows one after another."""
        branches: dict[Node, Words] = {}
        above: list[Node] = []
        for row in rows:
            if row.indent is not None:
                above = [it for it in above if it.indent is not None and it.indent < row.indent]
            # With no indent to go by, the nearest open row is at least as good as none.
            is_told = row.indent is not None or (self.has_twins(row) and row.role == "treeitem")
            branches[row] = tuple(map(_head, above)) if is_told else ()
            if any("expanded" in it.states for it in (row, *row.children[:1])):
                above = [*above, row] if row.indent is not None else [row]
        return branches

    def is_loose(self, node: Node) -> bool:
        """Whether it has twins, and no box of its own around the words that tell it from them."""
        if self.has_twins(node) and not self.row_of(node):
            self._beside(node)
        return node in self._loose

    def _beside(self, node: Node) -> Row:
        """For rows that are only boxes: the text of the smallest box around it that has any."""
        box, name = node.whole, node.name
        while box and box.whole and (named := self._named_in(box)) is not None:
            words: list[Node] = []
            values: list[str] = []
            # How many words come before it, and before each of it and its twins.
            own, marks = 0, []
            for other in named:
                if other is node or (other.name == name and other.role == node.role):
                    own = len(words) if other is node else own
                    marks.append(len(words))
                elif other.role in _WORDY and other.name and not _is_inside_control(other, node):
                    words.append(other)
                elif other.role in _WITH_VALUES and name and node.role not in roles.FIELDS:
                    values.append((other.value or "")[:_LONGEST_VALUE])
            twins = len(marks) > 1
            if twins and words:
                self._loose.add(node)
                return Row(tuple(it.name for it in _share(words, marks, own) or words[:1]))
            if words or (values and not twins):
                names = dict.fromkeys(it.name for it in words[:_LONGEST_ROW])
                return Row(tuple(names), tuple(values))
            box = box.whole
        return Row()

    def _named_in(self, box: Node) -> list[Node] | None:
        """What in a box has words or twins; None if the box is too large to be a row."""
        if box not in self._boxes:
            inside = list(islice(box.walk_parts(), _NEARBY + 1))
            telling = [it for it in inside if it.name or it.role in roles.CONTROLS]
            self._boxes[box] = telling if len(inside) <= _NEARBY else None
        return self._boxes[box]

    def _question(self, node: Node) -> Row:
        """A dialog that is only words and buttons may be used again, to ask something else."""
        dialogs = (it for it in node.ancestors() if it.role == "dialog")
        if node.role != "button" or not (dialog := next(dialogs, None)):
            return Row()
        if dialog not in self._rows:
            parts = list(dialog.walk())
            busy = any(it.role in roles.FIELDS | roles.ITEMS | {"progressbar"} for it in parts)
            words = () if busy else (it.name for it in parts if it.role in ("text", "heading"))
            self._rows[dialog] = Row(tuple(words))
        return self._rows[dialog]


def _share(words: list[Node], marks: list[int], own: int) -> list[Node]:
    """A browser leaves out the boxes around cards. A button starts or ends its own."""
    between = min((words[a:b] for a, b in pairwise(marks) if b > a), key=len, default=words[:1])
    pattern, size = [it.role for it in between], len(between)
    if "heading" not in pattern:
        return words[max(own - size, 0) : own][-_LONGEST_ROW:]
    ends = [it.role for it in words[max(marks[0] - size, 0) : marks[0]]] == pattern
    starts = [it.role for it in words[marks[-1] :][:size]] == pattern
    # Cards differ in length, so each reaches to the next twin. In doubt, both sides count.
    before = max((it for it in marks if it < own), default=max(own - size, 0))
    behind = min((it for it in marks if it > own), default=own + size)
    start, end = own if starts and not ends else before, own if ends and not starts else behind
    return words[start:end][: 2 * _LONGEST_ROW]


def _overlap(then: Words, now: Words) -> bool:
    if len(then) == len(now):
        return then == now
    return set(then) <= set(now) or (bool(now) and set(now) <= set(then))


def _head(row: Node) -> str:
    """A row's name may be made of all its labels, of which this is the first."""
    words = (it.name for it in islice(row.walk_parts(), 1, _NEARBY) if it.role in _WORDY)
    first = next(filter(None, words), "")
    return first if first and (not row.name or row.name.startswith(first)) else row.name


def _is_inside_control(text: Node, node: Node) -> bool:
    """What a field shows inside itself, such as a count of matches, is no label of another."""
    return text.parent is node or (text.parent is not None and text.parent.role in roles.FIELDS)
