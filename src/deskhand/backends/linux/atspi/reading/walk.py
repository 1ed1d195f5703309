"""Reads a tree a level at a time: from the app's cache where it can, else by pipelined calls."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from typing import Any

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.lists import galleries, grids, hiding, longlists, selections
from deskhand.backends.linux.atspi.pages import boxless
from deskhand.backends.linux.atspi.quirks.base import Visibility
from deskhand.backends.linux.atspi.raw import Raw, is_object, state_bits
from deskhand.backends.seam.reading import Reach
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.geometry import Rect

MOST_OBJECTS = 250_000
_DEEPEST = 200
# Below this size the cache is always the faster way; above it, only if this share of it is needed.
_SMALL_CACHE = 150
_WORTHWHILE_SHARE = 1 / 7
_MAY_BE_LONG = frozenset(
    {Role.TABLE, Role.TREE_TABLE, Role.TREE, Role.LIST, Role.LIST_BOX, Role.MENU_ITEM}
)
_MENUS = frozenset({Role.MENU, Role.POPUP_MENU, Role.MENU_ITEM, Role.COMBO_BOX})
_ITEMS = frozenset({Role.MENU, Role.MENU_ITEM, Role.CHECK_MENU_ITEM, Role.RADIO_MENU_ITEM})
_IN_MENUS = _MENUS | _ITEMS | {Role.LIST}
_OPEN = State.SELECTED | State.FOCUSED | State.EXPANDED
_ITEM_LENGTH = 10
_CROWD = 5000


class Walk:
    """One reading. It keeps nothing for the next, so nothing in it can be stale."""

    def __init__(self, app: App, reach: Reach, popups: Sequence[Rect] | None = ()) -> None:
        """`popups` is None where the window system does not tell of them."""
        self.toolkit = app.toolkit
        self.gateway = app.gateway
        self.reach = reach
        # Everything that was kept, parents before their children.
        self.kept: list[Raw] = []
        self.reads_pages = self.reads_sheets = True
        # Of the window, if it has popups.
        self.scale = 1.0
        self.passed_over: Collection[Hashable] = ()
        self._app = app
        # To send its cache, or to list a crowded box, may take it longer than any call may last.
        self._is_wary = app.toolkit.lists_slowly and not app.needed
        self._popups = popups or ()
        self._seeks_popups = popups is None or bool(popups)
        self._items: dict[Ref, Any] = {}
        self._listed: defaultdict[Ref, list[Any]] = defaultdict(list)
        self._seen: set[Ref] = set()

    async def load_cache(self) -> None:
        app = self._app
        # Short of everything, one reach needs about as much as another.
        guess = (
            app.cached if self.reach is Reach.EVERYTHING else min(app.needed.values(), default=0)
        )
        needed = app.needed.get(self.reach, guess)
        wasteful = app.cached > _SMALL_CACHE and needed < app.cached * _WORTHWHILE_SHARE
        if wasteful or not self.toolkit.has_cache or self._is_wary or app.is_crowded:
            return
        try:
            items = await self.gateway.one((self.gateway.name, protocol.CACHE), protocol.GET_ITEMS)
        except DeskhandError:
            # It may have grown a crowded box, which the next reading will then look out for.
            app.needed.clear()
            raise
        if items and len(items[0]) == _ITEM_LENGTH:
            app.cached = len(items)
            self._items = {item[0]: item for item in items}
            for item in items:
                self._listed[item[2]].append(item)

    def note_cost(self) -> None:
        self._app.needed[self.reach] = len(self.kept)

    def is_new(self, raw: Raw) -> bool:
        return raw.ref not in self._seen

    async def describe(self, raws: Sequence[Raw]) -> None:
        """Fill in states, role and name."""
        await self._learn_states(raws)
        await self._learn_roles(raws)

    async def children_of(self, parents: Sequence[Raw]) -> list[Raw]:
        """Every child, hidden or not, described and attached to nothing."""
        children = await self._list(parents)
        await self.describe(children)
        return children

    async def descend(self, tops: Sequence[Raw]) -> None:
        """Read what is below objects that are already described."""
        level = [top for top in tops if top.ref not in self._seen]
        self._seen.update(top.ref for top in level)
        for _ in range(_DEEPEST):
            if not level:
                return
            self.kept += level
            check_size("the window", len(self.kept), MOST_OBJECTS, "elements")
            await self._count_long(level)
            children = await self._list(
                [raw for raw in level if raw.count != 0 and not self._is_leaf(raw)]
            )
            level = await self._sift(children)
        for raw in level:
            assert raw.parent
            raw.parent.gap, raw.parent.children = "deep", []

    def _is_leaf(self, raw: Raw) -> bool:
        in_bar = raw.parent and raw.parent.role == Role.MENU_BAR
        if in_bar and not (self._seeks_popups or raw.in_page or raw.states & _OPEN):
            # A closed menu's items are all hidden.
            return True
        return self.toolkit.is_leaf(raw)

    async def _list(self, parents: Sequence[Raw]) -> list[Raw]:
        await self._count_long(parents)
        children: list[Raw] = []
        unlisted: list[Raw] = []
        for parent in parents:
            if parent.role == Role.DOCUMENT_WEB:
                parent.in_page = True
                if not self.reads_pages:
                    continue
            if self.toolkit.is_gallery(parent):
                children += await galleries.shown(self.gateway, self.toolkit, parent)
            elif grids.is_grid(parent, self.toolkit) and (
                cells := await grids.cells(
                    self.gateway, self.toolkit, parent, self._reach_in(parent), self.reads_sheets
                )
            ):
                children += cells
            elif parent.grid and parent.grid[0]:
                continue
            elif self._is_crowded(parent) and self._reach_in(parent) is Reach.EVERYTHING:
                children += await longlists.one_by_one(self.gateway, parent)
            elif longlists.is_long(parent.count, self._reach_in(parent)):
                children += await self._in_view(parent)
            elif refs := self._from_cache(parent):
                children += [Raw(ref, parent, index) for index, ref in enumerate(refs)]
            elif parent.count != 0:
                # A grid of icons whose first row is not full may count no rows.
                parent.grid = None
                parent.uncached_children = True
                unlisted.append(parent)
        answers = await self.gateway.ask([(raw.ref, protocol.GET_CHILDREN) for raw in unlisted])
        for parent, refs in zip(unlisted, answers, strict=True):
            parent.count = len(refs or ())
            if longlists.is_long(parent.count, self._reach_in(parent)):
                children += await self._in_view(parent)
            elif refs:
                children += [Raw(ref, parent, i) for i, ref in enumerate(refs) if is_object(ref)]
                if parent.role == Role.POPUP_MENU and not all(map(is_object, refs)):
                    # Qt has nothing for an action that was first shown in a menu which is gone.
                    parent.gap = "lost"
        return children

    def _is_crowded(self, parent: Raw) -> bool:
        is_crowded = self.toolkit.lists_slowly and (parent.count or 0) > _CROWD
        self._app.is_crowded |= is_crowded
        return is_crowded

    def _reach_in(self, parent: Raw) -> Reach:
        if parent.role == Role.TABLE and parent.ancestor(Role.DOCUMENT_TEXT):
            # It has the cells of one page, whose places may be out of date.
            return max(self.reach, Reach.SCROLLED)
        return min(self.reach, Reach.SCROLLED) if parent.ref in self.passed_over else self.reach

    async def _in_view(self, parent: Raw) -> list[Raw]:
        if parent.ref not in self._app.long:
            self._app.long.append(parent.ref)
        return await longlists.in_view(self.gateway, self.toolkit, parent)

    async def _count_long(self, raws: Sequence[Raw]) -> None:
        """To list the children of a long one would take far longer than to count them first."""
        app, unknown = self._app, [raw for raw in raws if raw.count is None]
        if not self._is_wary and not app.is_crowded:
            unknown = [raw for raw in unknown if _may_be_long(raw) or raw.ref in app.long]
        await self.count([raw for raw in unknown if not self._is_leaf(raw) or _may_be_long(raw)])

    async def count(self, raws: Sequence[Raw]) -> None:
        counts = await self.gateway.ask([(raw.ref, protocol.CHILD_COUNT) for raw in raws])
        for raw, count in zip(raws, counts, strict=True):
            raw.count = count or 0

    def _from_cache(self, parent: Raw) -> list[Ref] | None:
        """A cache may lack children or misplace them, so only a full, ordered set is believed."""
        listed = self._listed.get(parent.ref)
        if not listed or len(listed) != parent.count:
            return None
        by_index = {item[3]: item[0] for item in listed}
        try:
            return [by_index[index] for index in range(len(listed))]
        except KeyError:
            return None

    async def _learn_states(self, raws: Sequence[Raw]) -> None:
        unknown = []
        for raw in raws:
            if item := self._items.get(raw.ref):
                _, _, _, _, count, _, raw.name, raw.role, raw.description, states = item
                raw.states, raw.known = states[0] | states[1] << 32, True
                raw.count = count if count >= 0 else None
            else:
                unknown.append(raw)
        answers = await self.gateway.ask([(raw.ref, protocol.GET_STATE) for raw in unknown])
        for raw, states in zip(unknown, answers, strict=True):
            raw.states = state_bits(states) if states else State.DEFUNCT | State.STALE
        if self.toolkit.omits_selected:
            await selections.mark(self.gateway, raws)
        if self.toolkit.draws_icons:
            await selections.mark_icons(self.gateway, raws)

    async def _learn_roles(self, raws: Sequence[Raw]) -> None:
        unknown = [raw for raw in raws if not raw.known]
        risky = [it for it in unknown if it.parent and not self.toolkit.names_are_safe(it.parent)]
        kinds = await self.gateway.ask([(raw.ref, protocol.GET_ROLE) for raw in risky])
        for raw, role in zip(risky, kinds, strict=True):
            raw.role, raw.known = role or 0, role in (Role.PANEL, Role.EMBEDDED)
        unknown = [raw for raw in unknown if not raw.known]
        answers = await self.gateway.ask(
            [(raw.ref, fact) for raw in unknown for fact in (protocol.GET_ROLE, protocol.NAME)]
        )
        for raw, role, name in zip(unknown, answers[::2], answers[1::2], strict=True):
            raw.role, raw.name, raw.known = role or 0, name or "", True

    async def _sift(self, children: list[Raw]) -> list[Raw]:
        """Attach the children that are within reach to their parents, and count the others."""
        await self._learn_states(children)
        toolkit, on_screen_only = self.toolkit, self.reach is Reach.SCREEN
        if toolkit.hides_boxless:
            await boxless.mark_shown(self.gateway, children)
        if toolkit.picks_showing:
            await boxless.mark_restyled(self.gateway, toolkit, children)
        candidates, doubtful = [], []
        for raw in children:
            assert raw.parent
            if raw.ref in self._seen or toolkit.is_gone(raw):
                continue
            visibility = grids.visibility(raw) if raw.position else toolkit.visibility(raw)
            if visibility is Visibility.HIDDEN:
                continue
            if raw.parent.role == Role.COMBO_BOX and self._is_closed_list(raw):
                continue
            raw.away = raw.away or visibility is Visibility.AWAY
            if raw.away and on_screen_only and raw.in_page:
                raw.parent.omitted += 1
            else:
                candidates.append(raw)
        await self._learn_roles(candidates)
        for raw in candidates:
            self._inherit(raw)
            if self._needs_place(raw):
                doubtful.append(raw)
        hidden = await self._measure(doubtful)
        if toolkit.background_tabs_look_shown:
            hidden |= await self._background_tabs(candidates)
        kept = []
        cells: defaultdict[Raw, list[Raw]] = defaultdict(list)
        for raw in candidates:
            assert raw.parent
            if raw in hidden or raw.ref in self._seen:
                continue
            if raw.position and on_screen_only:
                cells[raw.parent].append(raw)
            if raw.away and on_screen_only:
                raw.parent.omitted += not raw.position
            else:
                self._seen.add(raw.ref)
                raw.parent.children.append(raw)
                kept.append(raw)
        for table, its_cells in cells.items():
            table.omitted += grids.count_left_out(its_cells)
        return kept

    def _needs_place(self, raw: Raw) -> bool:
        toolkit = self.toolkit
        if toolkit.may_park(raw) or toolkit.may_slide_out(raw):
            return True
        # Of what is scrolled away, a place tells only of a popover, an indent or a hidden row.
        if raw.away and (toolkit.has_no_place(raw) or not (raw.position or self._seeks_popups)):
            return False
        return bool(raw.clip) or toolkit.clips(raw) or toolkit.doubts(raw)

    def _is_closed_list(self, raw: Raw) -> bool:
        """In Qt, the list of a closed combo box claims SHOWING."""
        is_open = self._popups or (raw.parent and raw.parent.states & State.EXPANDED)
        return bool(raw.states & State.MANAGES_DESCENDANTS) and not is_open

    def _inherit(self, raw: Raw) -> None:
        parent = raw.parent
        assert parent
        # GTK 3 lists the items of a button's menu as its children.
        of_button = parent.role == Role.TOGGLE_BUTTON and raw.role in _ITEMS and not raw.in_page
        if of_button or (parent.role in _MENUS and raw.role in _IN_MENUS):
            raw.floating = True
        if raw.floating and not parent.floating:
            return
        raw.clip = parent.clip
        if parent.extents and (parent.grid or self.toolkit.clips(parent)):
            within = parent.extents.overlap(parent.clip) if parent.clip else parent.extents
            raw.clip = within or parent.clip

    async def _measure(self, raws: Sequence[Raw]) -> set[Raw]:
        """Mark what lies outside its panes, and return what turns out to be hidden."""
        toolkit = self.toolkit
        answers = await self.gateway.ask(
            [(raw.ref, protocol.GET_EXTENTS, toolkit.coordinates) for raw in raws]
        )
        hidden = hiding.in_hidden_rows(raws, answers) if toolkit.lists_hidden_cells else set()
        stacked: defaultdict[object, list[Raw]] = defaultdict(list)
        rows: list[Raw] = []
        fields: list[Raw] = []
        for raw, told in zip(raws, answers, strict=True):
            raw.extents = place = toolkit.place_of(raw, told)
            if self._seeks_popups and toolkit.is_popover(raw, self._popups, self.scale):
                raw.popover = raw.floating = True
                raw.clip, raw.away = None, False
            if not place:
                # Rows that are out of view may have no place at all.
                if raw.position or (raw.clip and raw.is_item()):
                    raw.away = True
                elif told and not raw.away and toolkit.doubts(raw):
                    hidden.add(raw)
            elif raw.clip and not place.overlap(raw.clip):
                raw.away = True
            elif toolkit.may_slide_out(raw):
                raw.away = hiding.is_under_scroll_bar(raw)
            elif toolkit.lazy_lists and raw.is_item():
                rows.append(raw)
            elif toolkit.may_linger(raw):
                fields.append(raw)
            elif toolkit.may_be_covered(raw):
                stacked[place.x, place.y].append(raw)
        pages = [page for stack in stacked.values() if len(stack) > 1 for page in stack] + fields
        tested = pages + rows
        places = await extents.drawn(
            self.gateway, toolkit, [raw.ref for raw in tested], [raw.extents for raw in tested]
        )
        undrawn = {raw for raw, place in zip(tested, places, strict=True) if not place}
        for row in undrawn.intersection(rows):
            row.away, row.extents = True, None
        hidden |= await hiding.parked(self.gateway, toolkit, raws)
        return hidden | undrawn.intersection(pages)

    async def _background_tabs(self, raws: Sequence[Raw]) -> set[Raw]:
        hidden = set()
        for raw in raws:
            if raw.role == Role.SCROLL_PANE and not raw.in_page:
                relations = dict(await self.gateway.one(raw.ref, protocol.GET_RELATIONS) or ())
                tabs = relations.get(protocol.LABELLED_BY, ())
                states = await self.gateway.ask([(tab, protocol.GET_STATE) for tab in tabs])
                if not any(state_bits(words) & State.SELECTED for words in states):
                    hidden.add(raw)
        return hidden


def _may_be_long(raw: Raw) -> bool:
    return raw.role in _MAY_BE_LONG or bool(raw.states & State.MANAGES_DESCENDANTS)
