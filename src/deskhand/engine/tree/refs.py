"""Refs: short names that mean one element, or nothing, for ever."""

import re
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from deskhand.engine.tree.identity import Identity, Neighbours, Row
from deskhand.engine.tree.view import View
from deskhand.model import roles
from deskhand.model.native import Frame, Node
from deskhand.model.roles import REF_PREFIX

# Per window. Past it the refs that were read longest ago go stale, so that memory stays flat.
MOST_KEPT = 20_000


class Appearance(NamedTuple):
    """An element as it was at one moment."""

    identity: Identity
    among_twins: bool
    only: bool
    in_row: bool
    # See `Identities.head_of`.
    head: str | None
    # Of an item: the words of its window's title, which names the folder that a list shows.
    title: tuple[str, ...]
    # Of a control that nothing but its name tells from one on another page of its window.
    neighbours: Neighbours
    # Of what has no name either: see `Identities.words_before`.
    lead: str

    @classmethod
    def of(cls, view: View, node: Node) -> "Appearance":
        known = view.identities
        among_twins, row = known.has_twins(node), known.row_of(node)
        identity = known.of(node, among_twins)
        head = known.head_of(row) if row else None
        # The only paragraph of one slide is not that of the next, nor one cell's editor another's.
        is_passing = node.shares_text or node.edits_item or node.is_named_by_place
        is_only = known.is_only(node, identity) and not is_passing
        title = _words_of(view.frame.title) if node.role in roles.ITEMS - {"tab"} else ()
        neighbours = known.neighbours_of(node) if identity.row == Row() else ()
        lead = known.words_before(node) if is_only and not node.name and not row else ""
        return cls(identity, among_twins, is_only, bool(row), head, title, neighbours, lead)

    def may_go_on_as(self, now: "Appearance", view: View) -> bool:
        """Whether another object with the same identity stands where this one stood."""
        is_alike = self.only and (self.title, self.lead) == (now.title, now.lead)
        return is_alike and view.identities.has_kept(self.neighbours)


@lru_cache(maxsize=16)
def _words_of(title: str) -> tuple[str, ...]:
    """Without a mark for unsaved work, or a count of unread mail."""
    return tuple(re.findall(r"\w+", re.sub(r"\(\d+\)", "", title)))


@dataclass(slots=True, eq=False)
class Entry:
    ref: str
    window: Hashable
    key: Hashable
    # What the caller was last shown.
    seen: Appearance
    source: str = "native"


@dataclass
class _Book:
    """The refs of one window."""

    # Those that were read longest ago come first.
    entries: dict[Entry, Entry] = field(default_factory=dict)
    by_key: dict[Hashable, Entry] = field(default_factory=dict)
    by_identity: dict[Identity, Entry] = field(default_factory=dict)
    dialogs: set[Hashable] = field(default_factory=set)


class Refs:
    def __init__(self, counters: dict[str, int], windows: dict[Hashable, str]) -> None:
        self.counters = counters
        self.windows = windows
        # The keys of what actions are editing, whose rows may change and still be themselves.
        self.edited: set[Hashable] = set()
        self._entries: dict[str, Entry] = {}
        self._books: dict[Hashable, _Book] = {}

    def of_window(self, frame: Frame) -> str:
        if frame.key not in self.windows:
            self.windows[frame.key] = self._next("w")
        return self.windows[frame.key]

    def entry(self, ref: str) -> Entry | None:
        return self._entries.get(ref)

    def was_issued(self, ref: str) -> bool:
        return int(ref[2:]) <= self.counters.get(ref[1], 0)

    def entry_for(self, view: View, node: Node) -> Entry:
        book = self._book(view)
        entry = book.by_key.get(node.key)
        if entry and entry.ref[1] != REF_PREFIX[node.role]:
            self._drop(book, entry)
            entry = None
        if not entry or not self._is_same_thing(book, entry, view, node):
            entry = self._successor_or_new(book, view, node)
        book.by_key[node.key] = book.entries[entry] = book.entries.pop(entry, entry)
        if len(book.entries) > MOST_KEPT:
            self._drop(book, next(iter(book.entries)))
        return entry

    def _successor_or_new(self, book: _Book, view: View, node: Node) -> Entry:
        now = Appearance.of(view, node)
        entry = book.by_identity.get(now.identity) if now.only else None
        if entry and entry.seen.may_go_on_as(now, view) and not self._own_node(entry, view):
            # The toolkit has rebuilt it, or shows it with another object.
            if book.by_key.get(entry.key) is entry:
                del book.by_key[entry.key]
            entry.key = node.key
            return entry
        entry = Entry(self._next(REF_PREFIX[node.role]), view.frame.key, node.key, now, node.source)
        self._entries[entry.ref] = entry
        self.show(entry, now)
        return entry

    def _own_node(self, entry: Entry, view: View) -> Node | None:
        book, node = self._book(view), view.by_key.get(entry.key)
        is_own = node and book.by_key.get(entry.key) is entry
        return node if node and is_own and self._is_same_thing(book, entry, view, node) else None

    def _is_same_thing(self, book: _Book, entry: Entry, view: View, node: Node) -> bool:
        """Toolkits use an object again for another row. A button that is renamed stays itself."""
        seen, known = entry.seen, view.identities
        then = seen.identity
        if not (seen.in_row or node.role == "tab" or (seen.among_twins and then.name)):
            return True
        now = known.of(node, seen.among_twins)
        if then.row.fits(now.row) and (then.name == now.name or node.role not in roles.ITEMS):
            return True
        if seen.only and (known.is_taken(then, node) and seen.head is None):
            return False
        rival = book.by_identity.get(now, entry)
        if (rival is not entry and rival.key in view.by_key) or not then.row.has_branch_of(now.row):
            return False
        if not (row := known.row_of(node)):
            return not seen.in_row
        is_edited = any(it.key in self.edited for it in row.walk_parts())
        if is_edited or seen.head is None:
            return is_edited
        # Without headers, the cells of a row may be tiles that have moved along.
        is_detail = then.name == now.name or node.role != "cell" or known.has_headers(row)
        return is_detail and seen.head == known.head_of(row)

    def follow_rows(self, view: View, refs: Iterable[str]) -> None:
        """A caller who has been shown how rows have changed still knows what is in them."""
        for entry in filter(None, map(self._entries.get, refs)):
            then = entry.seen.identity
            if then.row != Row() and (node := self._own_node(entry, view)):
                now = Appearance.of(view, node)
                is_told = entry.seen.in_row or then.row.words[:1] == now.identity.row.words[:1]
                is_ours = bool(self.edited) or then.row.values == now.identity.row.values
                if then.name == node.name and is_told and (is_ours or entry.seen.in_row):
                    self.show(entry, now)

    def show(self, entry: Entry, appearance: Appearance) -> None:
        """Record that the caller has been shown the element as it now is."""
        if entry.ref not in self._entries:
            return
        by_identity = self._books[entry.window].by_identity
        if by_identity.get(entry.seen.identity) is entry:
            del by_identity[entry.seen.identity]
        entry.seen = appearance
        if appearance.only:
            by_identity[appearance.identity] = entry

    def node_of(self, entry: Entry, view: View) -> Node | None:
        """The element itself, or its one possible successor."""
        if entry.ref not in self._entries:
            return None
        if node := self._own_node(entry, view):
            return node
        wanted = entry.seen.identity
        if not entry.seen.only:
            return None
        for node in view.nodes:
            if (node.role, node.name) == (wanted.role, wanted.name):
                if self.entry_for(view, node) is entry:
                    return node
        return None

    def still_means(self, entry: Entry, view: View, node: Node) -> bool:
        return entry.seen.identity.means_the_same(view.identities.of(node, entry.seen.among_twins))

    def observe(self, view: View) -> None:
        """Retire the refs of dialogs that have closed: a page may show the same ones again."""
        book = self._book(view)
        dialogs = {node.key for node in view.nodes[1:] if node.role == "dialog"}
        if view.has_tree:
            if closed := book.dialogs - dialogs:
                for entry in list(book.entries):
                    if entry.seen.identity.container in closed or entry.key in closed:
                        self._drop(book, entry)
            book.dialogs = dialogs

    def keep_only(self, windows: Collection[Hashable]) -> None:
        for key in [key for key in self.windows if key not in windows]:
            del self.windows[key]
        for key in [key for key in self._books if key not in windows]:
            for entry in self._books.pop(key).entries:
                del self._entries[entry.ref]

    def _book(self, view: View) -> _Book:
        if view.frame.key not in self._books:
            self._books[view.frame.key] = _Book()
        return self._books[view.frame.key]

    def _next(self, prefix: str) -> str:
        self.counters[prefix] = self.counters.get(prefix, 0) + 1
        return f"@{prefix}{self.counters[prefix]}"

    def _drop(self, book: _Book, entry: Entry) -> None:
        del self._entries[entry.ref]
        book.entries.pop(entry, None)
        if book.by_key.get(entry.key) is entry:
            del book.by_key[entry.key]
        if book.by_identity.get(entry.seen.identity) is entry:
            del book.by_identity[entry.seen.identity]
