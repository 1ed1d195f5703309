"""Refs: short names that mean one element, or nothing, for ever."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, field
from typing import NamedTuple

from deskhand.engine.view import Identity, View
from deskhand.model.native import Frame, Node
from deskhand.model.roles import REF_PREFIX

# Per window. Past it the refs that were read longest ago go stale, so that memory stays flat.
MOST_KEPT = 20_000


class Sighting(NamedTuple):
    """An element as it was at one moment."""

    identity: Identity
    among_twins: bool
    only: bool

    @classmethod
    def of(cls, view: View, node: Node) -> "Sighting":
        among_twins = view.has_twins(node)
        identity = view.identity(node, among_twins)
        return cls(identity, among_twins, view.is_only(node, identity))


@dataclass(slots=True, eq=False)
class Entry:
    ref: str
    window: Hashable
    key: Hashable
    # What the caller was last shown.
    seen: Sighting
    source: str = "native"


@dataclass
class _Book:
    """The refs of one window."""

    by_key: dict[Hashable, Entry] = field(default_factory=dict)
    by_identity: dict[Identity, Entry] = field(default_factory=dict)
    dialogs: set[Hashable] = field(default_factory=set)


class Refs:
    def __init__(self, counters: dict[str, int], windows: dict[Hashable, str]) -> None:
        self.counters = counters
        self.windows = windows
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
        entry = book.by_key.pop(node.key, None)
        if entry and entry.ref[1] != REF_PREFIX[node.role]:
            self._drop(book, entry)
            entry = None
        if not entry:
            now = Sighting.of(view, node)
            entry = book.by_identity.get(now.identity) if now.only else None
            if entry and entry.seen.only and entry.key not in view.by_key:
                # The toolkit has rebuilt it.
                del book.by_key[entry.key]
                entry.key = node.key
            else:
                entry = Entry(self._next(REF_PREFIX[node.role]), view.frame.key, node.key, now)
                entry.source = node.source
                self._entries[entry.ref] = entry
                self.show(entry, now)
        book.by_key[node.key] = entry
        if len(book.by_key) > MOST_KEPT:
            self._drop(book, next(iter(book.by_key.values())))
        return entry

    def show(self, entry: Entry, sighting: Sighting) -> None:
        """Record that the caller has been shown the element as it now is."""
        if entry.ref not in self._entries:
            return
        by_identity = self._books[entry.window].by_identity
        if by_identity.get(entry.seen.identity) is entry:
            del by_identity[entry.seen.identity]
        entry.seen = sighting
        if sighting.only:
            by_identity[sighting.identity] = entry

    def node_of(self, entry: Entry, view: View) -> Node | None:
        """The element itself, or its one possible successor."""
        if entry.ref not in self._entries:
            return None
        if node := view.by_key.get(entry.key):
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
        return entry.seen.identity.means_the_same(view.identity(node, entry.seen.among_twins))

    def observe(self, view: View) -> None:
        """Retire the refs of dialogs that have closed: a page may show the same ones again."""
        book = self._book(view)
        dialogs = {node.key for node in view.nodes[1:] if node.role == "dialog"}
        if view.has_tree:
            if closed := book.dialogs - dialogs:
                for entry in list(book.by_key.values()):
                    if entry.seen.identity.container in closed or entry.key in closed:
                        self._drop(book, entry)
            book.dialogs = dialogs

    def keep_only(self, windows: Collection[Hashable]) -> None:
        for key in [key for key in self.windows if key not in windows]:
            del self.windows[key]
        for key in [key for key in self._books if key not in windows]:
            for entry in self._books.pop(key).by_key.values():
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
        book.by_key.pop(entry.key, None)
        if book.by_identity.get(entry.seen.identity) is entry:
            del book.by_identity[entry.seen.identity]
