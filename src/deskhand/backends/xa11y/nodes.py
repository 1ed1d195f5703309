"""Turns a reading into nodes, and decides what of it is in view."""

import html
import re
from itertools import pairwise
from typing import NamedTuple

from deskhand.backends.seam.reading import IN_PASSING, Reach, Scope
from deskhand.backends.xa11y.messages import Item
from deskhand.backends.xa11y.vocabulary import role_of, states_of, tidy, value_of
from deskhand.model import roles
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame

_WITH_VALUE = roles.FIELDS | {"progressbar", "terminal"}
_OPENERS = frozenset({"combobox", "menu", "menuitem", "button"})
# GTK 3 puts what it has not drawn at the least number there is.
_NOWHERE = -1_000_000
_BULLETS = frozenset("•●")


class Spot(NamedTuple):
    """What a node keeps in `native`."""

    frame: Frame
    item: Item
    # The part of the screen in which it can show.
    pane: Rect | None

    @property
    def place(self) -> Rect | None:
        bounds = self.item.bounds
        return bounds if bounds and bounds.x > _NOWHERE else None

    @property
    def in_view(self) -> Rect | None:
        return self.place.overlap(self.pane) if self.place and self.pane else self.place


class _Around(NamedTuple):
    role: str
    pane: Rect | None
    floating: bool = False
    in_page: bool = False
    away: bool = False


def window_node(frame: Frame, top: Item, scope: Scope) -> Draft:
    root = Draft(top.key, role_of(top), tidy(top.name), native=Spot(frame, top, None))
    _fill(root, top, frame, scope, _Around("window", frame.bounds))
    return root


def bare_node(frame: Frame, item: Item, pane: Rect | None = None) -> Draft:
    role = role_of(item)
    node = Draft(item.key, role, tidy(item.name), None, states_of(item, role))
    node.native, node.description = Spot(frame, item, pane), tidy(item.description)
    if node.description.startswith("<"):
        # Qt gives its tooltips as rich text.
        node.description = tidy(html.unescape(re.sub(r"<[^<>]*>", " ", node.description)))
    node.id = item.raw.get("automation_id") or item.raw.get("ax_identifier")
    node.checkable = bool(item.flags & {"on", "off", "mixed"}) and role != "menuitem"
    node.has_popup = item.raw.get("ax_role") == "AXMenuButton"
    if role in ("menu", "menuitem"):
        # The shortcut follows the name, after a tab.
        node.name = tidy(item.name.partition("\t")[0])
    if role in _WITH_VALUE:
        node.editable = "editable" in item.flags or item.raw.get("ax_role") == "AXComboBox"
        value = value_of(item)
        if "password" in node.states or (value and _BULLETS.issuperset(value)):
            node.states.add("password")
            node.length = item.length or len(value)
        else:
            node.value = value[:IN_PASSING]
            node.length = len(value) if len(value) > IN_PASSING else None
    elif not node.name and role in roles.ITEMS | {"text", "heading"}:
        node.name = tidy(item.value or "")
    return node


def _node(item: Item, frame: Frame, scope: Scope, around: _Around) -> Draft | None:
    role = role_of(item)
    opens = role in ("menu", "list") and around.role in _OPENERS and not tidy(item.name)
    if "popup" in item.flags or opens or (role == "list" and around.role == "combobox"):
        if not _is_open(item, frame, around):
            return None
        around = around._replace(pane=None, floating=True, away=False)
    elif role == "menubar" and "ax_role" in item.raw:
        around = around._replace(pane=None, floating=True)
    node = bare_node(frame, item, around.pane)
    spot: Spot = node.native
    node.floating = around.floating
    if "visible" not in item.flags:
        # UI Automation and Qt's lists say the same of what is hidden and what is scrolled away.
        is_row = role in roles.ROWS | {"cell"}
        if spot.in_view or not (is_row or (spot.place and "control_type_id" in item.raw)):
            return None
    if role in ("menu", "menuitem") and around.role == "menu" and not spot.place:
        if not around.floating:
            return None
    elif role in ("menu", "menuitem") and around.role == "menu":
        node.floating, node.native = True, (spot := spot._replace(pane=None))
    away = around.away or (bool(item.bounds or role in roles.ITEMS) and not spot.in_view)
    # In a page, a box may be smaller than what it shows.
    clips = role in roles.COLLECTIONS | {"document"} or not around.in_page
    clips = clips and role not in _OPENERS | {"tab", "tablist"} | roles.ITEMS
    pane = (spot.in_view if clips else None) or spot.pane
    in_page = around.in_page or role == "document"
    if role != "tab" or "selected" in node.states or not node.name:
        _fill(node, item, frame, scope, _Around(role, pane, node.floating, in_page, away))
    if not item.bounds and not node.parts and not away:
        return None
    if away and all("offscreen" in part.states for part in node.parts):
        node.states.add("offscreen")
    elif scope.bounds:
        node.bounds = spot.place
    return node


def _fill(node: Draft, item: Item, frame: Frame, scope: Scope, around: _Around) -> None:
    parts = [part for it in item.children if (part := _node(it, frame, scope, around))]
    for label, field in pairwise(parts):
        # The library does not follow a field's link to its label.
        if label.role == "text" and field.role in roles.FIELDS and not field.name:
            field.name = label.name
    if node.role == "table" and not any(part.role in ("row", "generic", "group") for part in parts):
        parts = _arranged(node, parts)
    shown = [it for it in parts if scope.reach > Reach.SCREEN or "offscreen" not in it.states]
    node.parts, node.omitted = shown, len(parts) - len(shown) + ("cut" in item.flags)


def _is_open(popup: Item, frame: Frame, around: _Around) -> bool:
    if not popup.bounds or "visible" not in popup.flags:
        return False
    if around.in_page or "ax_role" in popup.raw:
        return popup.bounds.width > 1
    return any(it.overlap(popup.bounds) for it in frame.popups)


def _arranged(table: Draft, cells: list[Draft]) -> list[Draft]:
    """A flat run of cells is a list if they stand in one column, and else is cut into rows."""
    columns = {it.native.place.x for it in cells if it.native.place}
    headers = sum(it.role == "columnheader" for it in cells)
    if headers > 1:
        cells = [it for it in cells if it.role in ("columnheader", "cell")]
        runs = [cells[start : start + headers] for start in range(0, len(cells), headers)]
        return [_row(run) for run in runs]
    branches = any(it.states & {"expanded", "collapsed"} for it in cells)
    if len(columns) == 1 or branches:
        table.role = "tree" if branches else "list"
        for cell in cells:
            if cell.role == "cell":
                cell.role = "treeitem" if branches else "listitem"
    return cells


def _row(cells: list[Draft]) -> Draft:
    shared = set.intersection(*(cell.states for cell in cells)) & {"selected", "offscreen"}
    return Draft(("row", cells[0].key), "row", states=shared, parts=cells, native=cells[0].native)
