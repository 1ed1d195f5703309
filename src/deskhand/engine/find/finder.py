"""Finds, in the live desktop, what a caller has named."""

import asyncio
import copy
import shlex
import time
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from deskhand.backends.seam.reading import Reach, Scope
from deskhand.engine.content import tables
from deskhand.engine.find import matching, windows
from deskhand.engine.session import policy
from deskhand.engine.session.activity import Activity
from deskhand.engine.session.call import Call
from deskhand.engine.tree import pruning
from deskhand.engine.tree.refs import Entry
from deskhand.engine.tree.view import OUTDATED, Gap, View
from deskhand.model import roles
from deskhand.model.elements import Element
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Frame, Node
from deskhand.model.quoting import quote
from deskhand.model.selectors import WORDS, Selector, Target

_MOST_CANDIDATES = 12
_NAMING = frozenset({WORDS, "name", "name~"})
_LEAST_LONG_READ = 10.0


class Found(NamedTuple):
    view: View
    node: Node


class Matches(NamedTuple):
    view: View
    nodes: list[Node]


class Finder:
    """One attempt, on the windows as they were when it began."""

    def __init__(
        self,
        call: Call,
        frames: list[Frame],
        *,
        acting: bool = False,
        activity: Activity | None = None,
    ) -> None:
        self.call, self.frames, self._acting, self._activity = call, frames, acting, activity
        self._is_thorough = self._reads_styles = False
        # Whether the action is to do nothing if its target is as wanted already.
        self.goes_by_state = False

    @classmethod
    async def begin(
        cls, call: Call, *, acting: bool = False, activity: Activity | None = None
    ) -> "Finder":
        return cls(call, await call.session.frames(), acting=acting, activity=activity)

    def thorough(self, *, styles: bool = False) -> "Finder":
        """The same, with readings that have whole values, and know all that they leave out."""
        other = copy.copy(self)
        other._is_thorough, other._reads_styles = True, styles
        return other

    def front(self) -> Frame:
        chosen = windows.chosen(self.call, self.frames, acting=self._acting)
        return windows.front(chosen, self.frames)

    async def frame_of(self, target: Target | None) -> Frame:
        """The window in which a target is looked for first."""
        if isinstance(target, Point):
            return await self._frame_at(target)
        return self._frame_of_ref(target.ref) if target and target.ref else self.front()

    async def look(self, frame: Frame, scope: Scope) -> View:
        if self._activity:
            self._activity.follow(frame)
        if self._is_thorough:
            scope = scope._replace(gaps=True, long_values=True, styles=self._reads_styles)
        view = await self.call.session.look(frame, scope)
        cost = f"{len(view.everything)} objects in {view.calls} calls"
        self.call.note(f"read {cost} from {self.call.refs.of_window(frame)}")
        return view

    async def window(self, reach: Reach = Reach.SCREEN, *, placed: bool = False) -> Found:
        scope = self.call.scope(reach)
        view = await self.look(self.front(), scope._replace(bounds=scope.bounds or placed))
        return Found(view, view.root)

    async def one(
        self, target: Target, fits: Collection[str] = (), reach: Reach = Reach.SCREEN
    ) -> Found:
        if isinstance(target, Point):
            return await self._at(target)
        view, nodes = await self.all(target, loose=False, reach=reach)
        if all(term.key != "css" for term in target.steps[-1]):
            nodes = matching.foremost(view, nodes, fits)
        if len(nodes) == 1 and (wait := self._time_to_follow(nodes[0])) > 0:
            await asyncio.sleep(wait)
            return await self.one(target, fits, reach)
        if len(nodes) == 1:
            return Found(view, nodes[0])
        if not nodes:
            raise await self.missing(view, target)
        spelt = {value for _, value in target.steps[-1]}
        nodes.sort(key=lambda it: it.name not in spelt)
        candidates = self.call.shown(view, nodes[:_MOST_CANDIDATES])
        hint = f"name one by its ref, such as {candidates[0].ref}"
        if address := dict(target.steps[-1]).get("cell"):
            table = next(it for it in nodes[0].ancestors() if it.role == "table")
            hint = f"name its table, as in '{self.call.ref(view, table)} >> cell={address}'"
        raise DeskhandError(
            "ambiguous",
            f"{len(nodes)} elements match {_spelt(target)}; nothing was done",
            hint,
            candidates=candidates,
            places=[_place(view, node) for node in nodes[:_MOST_CANDIDATES]],
        )

    async def glance(self, target: Target) -> Found:
        """Like `one`, but where a ref is given, reads only its element."""
        if isinstance(target, Selector) and target.is_ref:
            assert target.ref
            view = self.call.session.latest.get(self._frame_of_ref(target.ref).key)
            entry = self.call.refs.entry(target.ref)
            if view and entry and (old := view.by_key.get(entry.key)):
                await asyncio.sleep(self._time_to_follow(old))
                is_alone = not old.children and not any(it.is_on_slide for it in old.ancestors())
                if is_alone and (node := await refreshed(self.call, old)):
                    if (node.role, node.name) == (old.role, old.name):
                        return Found(view, node)
        return await self.one(target)

    async def all(self, selector: Selector, *, loose: bool, reach: Reach = Reach.SCREEN) -> Matches:
        """What matches in the front window, or failing that in one of its family."""
        frame = await self.frame_of(selector)
        first = await self._in(frame, selector, loose, reach)
        if first.nodes or selector.ref or "modal" in frame.states:
            return first
        for other in windows.family(frame, self.frames):
            if (found := await self._in(other, selector, loose, reach)).nodes:
                return found
        return first

    async def in_window(self, frame: Frame, selector: Selector) -> Matches:
        """What an action would match in this one window."""
        return await self._in(frame, selector, False, Reach.SCREEN)

    async def match(self, view: View, selector: Selector, *, loose: bool) -> list[Node]:
        """The view must have been read with what `Call.scope` says that the selector needs."""
        found: list[Node] = []
        for number, step in enumerate(selector.steps):
            if number == 0 and selector.ref:
                pool = [node] if (node := self._by_ref(view, selector.ref)) else []
            elif styles := [value for key, value in step if key == "css"]:
                pool = await self._by_css(view, styles, found if number else None)
            elif number and dict(selector.steps[number - 1]).keys() & _NAMING:
                pool = matching.led_by(view, found)
            else:
                pool = matching.inside(view, found) if number else view.nodes
            for key, value in step:
                if key == "cell":
                    area = await tables.area_named(self.call, [*found, *pool], value)
                    pool = await tables.cells_at(self.call, view, [*found, *pool], area)
            last = number == len(selector.steps) - 1
            found = matching.pick(pool, step, self.call.session.secrets, loose=loose and last)
        return found

    async def _by_css(self, view: View, styles: list[str], scopes: list[Node] | None) -> list[Node]:
        """CSS also names the wrappers that a snapshot leaves out."""
        desktop, has_secrets = self.call.desktop, bool(self.call.session.secrets)
        devtools = desktop.need(desktop.devtools, "DevTools, which css= needs")
        pool = view.everything if scopes is None else matching.inside(view, scopes, pruned=False)
        for css in styles:
            found = await devtools.query(view.frame, view.everything, css, has_secrets=has_secrets)
            pool = list(filter(set(found).__contains__, pool))
        return pool

    async def gaps(self, view: View, selector: Selector) -> list[Gap]:
        """Those in which there may be a match."""
        if not view.gaps or selector.is_ref or selector.uses("cell"):
            return []
        gaps, last = view.gaps, selector.steps[-1]
        if len(selector.steps) > 1:
            outer = selector._replace(steps=selector.steps[:-1])
            if scopes := await self.match(view, outer, loose=False):
                gaps = view.gaps_in(scopes)
        return [gap for gap in gaps if matching.may_be_among(gap, last)]

    async def missing(
        self, view: View, selector: Selector, gaps: list[Gap] | None = None
    ) -> DeskhandError:
        moved = [it for it in view.gaps if it.kind in OUTDATED]
        if self._acting and "modal" in view.frame.states and not selector.ref and not moved:
            for owner in windows.family(view.frame, self.frames):
                if (await self._in(owner, selector, False, Reach.SCREEN)).nodes:
                    return blocked(self.call, view.frame)
        alike = matching.near_misses(view.nodes, selector.steps[-1], self.call.session.secrets)
        near = self.call.shown(view, alike)
        where = f"{self.call.refs.of_window(view.frame)} {quote(view.frame.title)}"
        why = "" if view.has_tree else ", which publishes no accessibility tree"
        message = f"nothing matches {_spelt(selector)} in {where}{why}"
        # An action has paged through the lists.
        if self._acting or not view.has_tree:
            gaps = moved
        elif gaps is None:
            gaps = await self.gaps(view, selector)
        message = "; ".join([message, *self.call.notes_on(view, gaps)])
        hint = "deskhand snapshot" if view.has_tree else "deskhand snapshot --ocr"
        if not near and (folded := matching.folded_rows(view.nodes)):
            (first,) = self.call.shown(view, folded[:1])
            message += f"; it may be under a collapsed row, such as {first.ref}"
        return DeskhandError("not_found", message, hint, candidates=near)

    async def _in(self, frame: Frame, selector: Selector, loose: bool, least: Reach) -> Matches:
        # A ref is mostly on screen. Anything else may have a twin that is scrolled away.
        reach = max(least, Reach.SCREEN if selector.is_ref else Reach.SCROLLED)
        scope = self.call.scope(reach, selector, loose=loose)
        view = await self.look(frame, scope)
        is_due = time.monotonic() >= self.call.next_long_read
        while True:
            nodes = await self.match(view, selector, loose=loose)
            if not view.omitted or (nodes and (selector.is_ref or not _may_recur(nodes, selector))):
                break
            if view.scope.reach is Reach.SCREEN:
                view = await self.look(frame, scope._replace(reach=Reach.SCROLLED))
                continue
            passed_over = _lists_to_pass_over(view, nodes)
            if view.scope.reach is Reach.EVERYTHING and passed_over >= view.scope.passed_over:
                break
            if not is_due and (loose or not nodes):
                break
            view = await self._far_rows(frame, scope._replace(passed_over=passed_over))
        if selector.ref and not self._by_ref(view, selector.ref):
            raise self._gone(selector.ref, view)
        return Matches(view, nodes)

    async def _far_rows(self, frame: Frame, scope: Scope) -> View:
        """Read very long lists whole, which takes seconds: in the time allowed, and seldom."""
        call, began = self.call, time.monotonic()
        try:
            async with asyncio.timeout(max(call.options.timeout_or(), _LEAST_LONG_READ)):
                return await self.look(frame, scope._replace(reach=Reach.EVERYTHING))
        except TimeoutError:
            raise DeskhandError(
                "timeout",
                "this window has a list that is too long to search in the time allowed",
                "use a ref, the app's own search, or a longer --timeout",
            ) from None
        finally:
            call.next_long_read = time.monotonic() + 4 * (time.monotonic() - began)

    def _time_to_follow(self, node: Node) -> float:
        """Until a toolbar, a sidebar or a status bar shows what the last action did."""
        line = {it.role for it in (node, *node.ancestors())}
        has_state = node.checkable or node.role in roles.FIELDS
        is_beside = has_state and not line & {"document", "dialog", "table"} and not node.floating
        if not (is_beside or line & {"toolbar", "status"}):
            return 0
        if self._acting and not (has_state and self.goes_by_state):
            return 0
        lag = self.call.of(node).reader.pace(node).bars_lag
        return self.call.session.last_action_at + lag - time.monotonic()

    def _frame_of_ref(self, ref: str) -> Frame:
        refs = self.call.refs
        if ref[1] == "w":
            return windows.select(self.call, ref, self.frames)
        entry = refs.entry(ref)
        policy.current().check_window(entry and entry.window)
        frame = next((it for it in self.frames if entry and it.key == entry.window), None)
        if not frame:
            raise self._gone(ref, None)
        named = windows.named(self.call, self.frames)
        if named and frame is not named and frame not in windows.family(named, self.frames):
            raise DeskhandError(
                "usage",
                f"{ref} is in {refs.of_window(frame)}, not in the window that was named",
                "leave out --app and --window: a ref knows its window",
            )
        if entry and entry.source == "ocr":
            self.call.session.read_by_ocr.add(frame.key)
        return frame

    def _by_ref(self, view: View, ref: str) -> Node | None:
        if ref[1] == "w":
            return view.root if self.call.refs.windows.get(view.frame.key) == ref else None
        entry = self.call.refs.entry(ref)
        node = entry and entry.window == view.frame.key and self.call.refs.node_of(entry, view)
        if entry and node and self._acting and not self.call.refs.still_means(entry, view, node):
            raise self._changed(entry, view, node)
        return node or None

    def _gone(self, ref: str, view: View | None) -> DeskhandError:
        refs = self.call.refs
        if not refs.was_issued(ref):
            message = f"{ref} has not been given to any element in this session"
            hint = f"deskhand snapshot, or write name={ref[1:]} if you mean those words"
            return DeskhandError("not_found", message, hint, candidates=[])
        entry, alike = refs.entry(ref), list[Element]()
        if not entry or not view:
            return DeskhandError("stale_ref", f"{ref} is gone", "deskhand snapshot", candidates=[])
        if view.modal and self._acting and entry.seen.identity.container != view.modal.key:
            return blocked(self.call, view.frame, self.call.element(view, view.modal))
        _, role, name, _, _ = entry.seen.identity
        if entry.source == "ocr":
            message = f"the pixels of {ref} {quote(name)} have changed"
            return DeskhandError("stale_ref", message, "deskhand snapshot --ocr", candidates=[])
        nodes = [node for node in view.nodes if (node.role, node.name) == (role, name)]
        alike = [self.call.element(view, node) for node in nodes[:_MOST_CANDIDATES]]
        why = (
            "is gone: its place shows something else"
            if entry.key in view.by_key
            else "is gone or hidden"
        )
        return DeskhandError(
            "stale_ref",
            f"{ref} {role} {quote(name)} {why}",
            f"deskhand snapshot, or {alike[0].ref} if that is what you mean"
            if len(alike) == 1
            else "deskhand snapshot",
            candidates=alike,
            places=[_place(view, node) for node in nodes[:_MOST_CANDIDATES]],
        )

    def _changed(self, entry: Entry, view: View, node: Node) -> DeskhandError:
        then = entry.seen.identity
        now = view.identities.of(node, entry.seen.among_twins)
        if (then.role, then.name) != (now.role, now.name):
            change = f"was {then.role} {quote(then.name)}, and is now {now.role} {quote(now.name)}"
        else:
            rows = (quote(str(identity.row), 120) for identity in (then, now))
            change = "stood with {}, and now stands with {}".format(*rows)
        return DeskhandError(
            "stale_ref",
            f"{entry.ref} {change}; nothing was done",
            f"deskhand find {shlex.quote(entry.ref)}",
            candidates=[self.call.element(view, node)],
        )

    async def _frame_at(self, point: Point) -> Frame:
        """A point is in the window that was named, or else in whichever is on top there."""
        named = windows.named(self.call, self.frames)
        if frame := named or await self.call.desktop.windows.at(point):
            policy.current().check_window(frame.key)
            return next((it for it in self.frames if it.key == frame.key), frame)
        raise DeskhandError(
            "not_found", f"there is no window at {point}", "deskhand windows", candidates=[]
        )

    async def _at(self, point: Point) -> Found:
        view = await self.look(await self._frame_at(point), self.call.scope()._replace(bounds=True))
        under = [node for node in view.nodes if node.bounds and node.bounds.contains(point)]
        under = [node for node in under if node.floating] or under
        if view.modal in under:
            under = [node for node in view.modal.walk() if node in under]

        def area(node: Node) -> int:
            return node.bounds.width * node.bounds.height if node.bounds else 0

        return Found(view, min(reversed(under), key=area, default=view.root))


async def refreshed(call: Call, old: Node) -> Node | None:
    """A node as it is now, wherever it is, in the old one's place in the tree."""
    if old.native is None:
        return None
    draft = await call.of(old).reader.reread(old, Scope(Reach.SCROLLED))
    return pruning.in_place_of(draft, old) if draft else None


def blocked(call: Call, frame: Frame, inner: Element | None = None) -> DeskhandError:
    dialog = inner or call.window(frame)
    title = inner.name if inner else frame.title
    return DeskhandError(
        "blocked_by_dialog",
        f"the dialog {dialog.ref} {quote(title)} must be answered first",
        "deskhand dialog",
        dialog=dialog,
    )


def _may_recur(nodes: Sequence[Node], selector: Selector) -> bool:
    """Whether a match is in a list of which only a part has been read."""
    if selector.uses("cell"):
        return False
    return any(above.omitted for node in nodes for above in node.ancestors())


def _lists_to_pass_over(view: View, nodes: Sequence[Node]) -> frozenset[Hashable]:
    """Long boxes of controls are searched before lists, and then only what a match is in."""
    cut = [it for it in view.nodes if it.omitted]
    lists = [it for it in cut if it.role in roles.COLLECTIONS]
    if not nodes and (len(lists) == len(cut) or view.scope.reach is Reach.EVERYTHING):
        return frozenset()
    around = {above for node in nodes for above in node.ancestors()}
    passed_over = frozenset(it.key for it in lists if it not in around)
    # No list is passed over again once it has been read, so that the search ends.
    is_again = view.scope.reach is Reach.EVERYTHING
    return passed_over & view.scope.passed_over if is_again else passed_over


def _spelt(selector: Selector) -> str:
    return selector.text if selector.text.startswith('"') else quote(selector.text)


def _place(view: View, node: Node) -> str:
    """What tells a node from its twins, for a person who must choose."""
    named = next((it for it in node.ancestors() if it.name and it.parent), None)
    row = view.identities.of(node, True).row
    if named and (not str(row) or named.name in row.words):
        return f"in {named.role} {quote(named.name)}"
    return f"beside {quote(str(row), 80)}" if str(row) else ""
