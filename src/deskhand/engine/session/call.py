"""One command's dealings with its session: how it was asked, and what it shows the caller."""

import re
import time
from collections.abc import Hashable, Iterable
from typing import Any

from msgspec import UNSET

from deskhand.backends.seam.reading import Reach, Scope
from deskhand.backends.seam.tree import Source
from deskhand.engine.session.options import Caller, Options
from deskhand.engine.session.state import FrameKey, Session
from deskhand.engine.tree.refs import Appearance, Entry
from deskhand.engine.tree.view import Gap, View
from deskhand.model import roles
from deskhand.model.elements import Element, Window
from deskhand.model.native import Frame, Node
from deskhand.model.selectors import WORDS, Selector

_MOST_NOTES = 5
_WINDOW_STATES = (
    "focused",
    "minimized",
    "maximized",
    "fullscreen",
    "modal",
    "unresponsive",
    "other-workspace",
)


class Call:
    def __init__(self, session: Session, options: Options, caller: Caller) -> None:
        self.session, self.options, self.caller = session, options, caller
        self.desktop, self.refs = session.desktop, session.refs
        self.log: list[str] = []
        # Its latest `Act`, from which a trace learns where text went.
        self.act: Any = None
        # A window keeps its ref in this answer, even if it closes meanwhile.
        self._window_refs: dict[FrameKey, str] = {}
        # When the far rows of long lists may next be searched for something that is awaited.
        self.next_long_read = 0.0
        # What `Session.told` gains with this answer.
        self.told: dict[Hashable, Hashable] = {}
        self._began = time.monotonic()
        self._showing: dict[str, tuple[Entry, Appearance]] = {}

    def note(self, step: str) -> None:
        """Keep a line for `--verbose`. It must hold no text that the caller typed."""
        if self.options.verbose:
            self.log.append(f"{(time.monotonic() - self._began) * 1000:7.1f} ms  {step}")

    def of(self, node: Node) -> Source:
        return self.desktop.tree.of(node)

    def scope(
        self, reach: Reach = Reach.SCREEN, target: Selector | None = None, *, loose: bool = False
    ) -> Scope:
        """With what selectors need. Bounds and ids cost a call each, and only JSON shows them."""
        options = self.options
        ids = values = False
        for selector in filter(None, (target, options.expect, options.expect_gone)):
            is_loose = loose or selector is not target
            ids |= selector.uses("id", "id~")
            values |= selector.uses("value", "value~") or (is_loose and selector.uses(WORDS))
        return Scope(reach, options.json, ids or options.json, long_values=values)

    def tell(self, view: View) -> None:
        """Say that the answer shows something of a window, and so that the caller knows of it."""
        self.told[view.frame.key] = view.modal and view.modal.key

    def notes_on(self, view: View, gaps: Iterable[Gap]) -> list[str]:
        notes = []
        for gap in gaps:
            node = next(
                it
                for it in (gap.node, *gap.node.ancestors())
                if not it.parent or it in it.parent.children
            )
            notes.append(gap.note(self.shown(view, [node])[0].ref))
        return list(dict.fromkeys(notes))[:_MOST_NOTES]

    def window(self, frame: Frame) -> Window:
        states = [state for state in _WINDOW_STATES if state in frame.states]
        ref = self.window_ref(frame)
        self.told.setdefault(frame.key, self.session.told.get(frame.key))
        return Window(ref, frame.id, frame.title, frame.app, frame.pid, frame.bounds, states)

    def ref(self, view: View, node: Node) -> str:
        if not (ref := view.refs.get(node)):
            is_root = node is view.root
            ref = self.window_ref(view.frame) if is_root else self.refs.entry_for(view, node).ref
            view.refs[node] = ref
        return ref

    def window_ref(self, frame: Frame) -> str:
        if frame.key not in self._window_refs:
            self._window_refs[frame.key] = self.refs.of_window(frame)
        return self._window_refs[frame.key]

    def element(self, view: View, node: Node) -> Element:
        parent = self.ref(view, node.parent) if node.parent else None
        return self._element(view, node, sum(1 for _ in node.ancestors()), parent)

    def elements(self, view: View, nodes: Iterable[Node], *, pruned: bool = True) -> list[Element]:
        """Describe nodes that come in reading order, each under the nearest one that is there."""
        made: dict[Node, Element] = {}
        for node in nodes:
            above = node.parent if pruned else node.whole
            while above and above not in made:
                above = above.parent if pruned else above.whole
            if above:
                made[node] = self._element(view, node, made[above].depth + 1, made[above].ref)
            else:
                parent = self.ref(view, node.parent) if node.parent else None
                made[node] = self._element(view, node, 0, parent)
        return list(made.values())

    def on_screen(self, view: View) -> list[Element]:
        return self.elements(view, (it for it in view.nodes if "offscreen" not in it.states))

    def showing(self, view: View, elements: Iterable[Element]) -> None:
        """Say that the answer describes these elements. `commit` sees which of them got there."""
        for element in elements:
            entry = self.refs.entry(element.ref)
            if element.ref == view.refs.get(view.root) or (
                entry and entry.window == view.frame.key
            ):
                self.tell(view)
            if entry and entry.window == view.frame.key and (node := view.by_key.get(entry.key)):
                now = Appearance.of(view, node)
                if now.identity == entry.seen.identity:
                    if now != entry.seen:
                        self.refs.show(entry, now)
                else:
                    self._showing[entry.ref] = entry, now

    def shown(self, view: View, nodes: Iterable[Node]) -> list[Element]:
        elements = [self.element(view, node) for node in nodes]
        self.showing(view, elements)
        return elements

    @property
    def has_news(self) -> bool:
        return bool(self._showing)

    def absorb(self, step: "Call") -> None:
        """Take over what a step shows, since the caller sees it only with this call's answer."""
        self._showing |= step._showing
        step._showing = {}

    def commit(self, output: str) -> None:
        """From now on, each ref in the output means what the output says."""
        if self._showing:
            for ref in self._showing.keys() & set(re.findall(r"@[a-z]\d+", output)):
                self.refs.show(*self._showing[ref])

    def _element(self, view: View, node: Node, depth: int, parent: str | None) -> Element:
        states = node.states
        return Element(
            self.ref(view, node),
            node.role,
            node.name,
            node.value,
            [state for state in roles.STATES if state in states] if states else [],
            node.bounds,
            node.id,
            depth,
            parent,
            node.source,
            node.omitted,
            None if "password" in states else node.length,
            sheet=node.sheet or UNSET,
            inferred=node.inferred or UNSET,
            level=UNSET if node.indent is None else view.levels.get(node) or UNSET,
        )
