"""Watching the inside of texts while they are acted on. A reading has only the start of each."""

import contextlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from deskhand.backends.seam.documents import Body
from deskhand.engine.content import bodies, edits
from deskhand.engine.find import texts
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.model.documents import Format, Span
from deskhand.model.elements import Diff
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node

# A diff shows all of a value that is no longer than this.
_SHORT = 200
_MOST_WATCHED = 3
# A longer selection changes enough pixels with its format.
_MOST_FORMATTED = 300


class State(NamedTuple):
    body: Body
    selection: Span | None
    # Of what is selected.
    looks: Format | None


@dataclass
class _Watched:
    view: View
    node: Node
    before: State
    now: State
    is_fresh: bool = True

    @property
    def is_of_screen(self) -> bool:
        """Whether it is read from its paragraphs on screen, which end when it scrolls."""
        return self.before.body.lack == "office"


class TextWatch:
    def __init__(self, call: Call) -> None:
        self._call = call
        self._watched: dict[Hashable, _Watched] = {}

    async def begin(self, views: Iterable[View], field: Node | None) -> None:
        """With the long texts, the editor that has the focus, and a field that is acted in."""
        for view in views:
            office = self._call.desktop.office
            has_office = office is not None and office.is_connected(view.frame)
            # A window that is not the active one does not say where its keys would go.
            hides_focus = "focused" not in view.frame.states
            for node in view.nodes:
                is_text = node.role == "textbox" and not node.shares_text and not node.gap
                is_editor = "multiline" in node.states and (
                    "focused" in node.states or hides_focus or _is_long(node)
                )
                is_due = (is_text and (is_editor or node is field)) or (
                    node.is_paged and has_office
                )
                if is_due and "password" not in node.states and len(self._watched) < _MOST_WATCHED:
                    with contextlib.suppress(DeskhandError):
                        await self.before(view, node)

    async def before(self, view: View, node: Node) -> State:
        if node.key not in self._watched:
            state = await self._read(view, node)
            self._watched[node.key] = _Watched(view, node, state, state)
        return self._watched[node.key].before

    async def now(self, node: Node) -> State:
        it = self._watched[node.key]
        it.now, it.is_fresh = await self._read(it.view, it.node if it.is_of_screen else node), True
        return it.now

    def outdate(self, views: dict[Hashable, View]) -> None:
        for it in self._watched.values():
            it.is_fresh = False
            if it.is_of_screen and (view := views.get(it.view.frame.key)):
                it.node = view.by_key.get(it.node.key, it.node)

    async def has_changed(self) -> bool:
        for it in self._watched.values():
            if not it.is_fresh:
                with contextlib.suppress(DeskhandError):
                    await self.now(it.node)
        return self.has_unlisted_change or any(
            it.now.body.text != it.before.body.text or it.now.selection != it.before.selection
            for it in self._watched.values()
        )

    @property
    def has_unlisted_change(self) -> bool:
        """Whether `has_changed` last saw a new format, or that a document was saved."""
        return any(
            (it.now.selection == it.before.selection and it.now.looks != it.before.looks)
            or it.now.body.is_modified != it.before.body.is_modified
            for it in self._watched.values()
        )

    def add_to(self, diff: Diff, views: dict[Hashable, View], target: Node) -> None:
        """What `has_changed` last saw."""
        blanked = self._call.session.secrets.blanked
        for it in self._watched.values():
            view = views.get(it.view.frame.key)
            if not view or not (node := view.by_key.get(it.node.key)):
                continue
            (old, was, _), (new, selection, _) = it.before, it.now
            ref, is_edited = self._call.ref(view, node), old.text != new.text
            has_lines = node.is_paged or "multiline" in node.states
            is_long = has_lines and max(len(old.text), len(new.text)) > _SHORT
            if is_edited and (is_long or node.is_paged):
                lines, more = edits.lines(ref, blanked(old.text), blanked(new.text))
                diff.lines, diff.omitted = [*diff.lines, *lines], diff.omitted + more
            is_in_use = node.key == target.key or (
                view.focused and texts.around(view.focused) is node
            )
            is_marked = selection and selection.start != selection.end and has_lines
            if selection and selection != was and (is_long or is_in_use or is_marked):
                if has_lines or not is_edited or selection.start != selection.end:
                    diff.caret = edits.caret(ref, blanked(new.text), selection)

    async def _read(self, view: View, node: Node) -> State:
        body = await bodies.of(self._call, view.frame, node)
        span = await body.selection()
        is_rich = node.is_paged or "multiline" in node.states
        has_looks = is_rich and span and 0 < span.end - span.start <= _MOST_FORMATTED
        return State(body, span, await body.format() if has_looks else None)


def _is_long(node: Node) -> bool:
    return (node.length or len(node.value or "")) > _SHORT
