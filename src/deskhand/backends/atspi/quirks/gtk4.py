"""GTK 4 and libadwaita."""

import re

from deskhand.backends.atspi.protocol import WINDOW_COORDINATES, Role, State
from deskhand.backends.atspi.quirks.base import Sight, Toolkit
from deskhand.backends.atspi.raw import Raw
from deskhand.backends.base import Pace
from deskhand.model.native import Node

_WIDGET_CLASS = re.compile(r"(?:[A-Z][a-z0-9]+){2,}|(?:Gtk|Adw)[A-Z]\w+|\w+\+\w+Widget")
_MNEMONIC = re.compile(r"(?<!\w)_(?=\w)")
_BOXES = frozenset({Role.PANEL, Role.FILLER, Role.GROUPING, Role.SCROLL_PANE})
_LABELLED = frozenset({"button", "checkbox", "radio", "switch", "tab", "menuitem", "link"})
_PLAIN_NAMES_SINCE = (4, 12)


class Gtk4(Toolkit):
    pace = Pace(quiet=0.02, patience=0.25)
    # Screen coordinates are always 0,0.
    coordinates = WINDOW_COORDINATES
    flat_tables = False
    # Its order is mostly that of the layout, and its calls are the slowest to ask.
    lists_out_of_order = False
    leaks_masked_text = True
    lazy_lists = True
    accepting_button = -1
    focuses = False
    presses_closed_menus = False

    def sight(self, raw: Raw) -> Sight:
        # 4.8 never sets SHOWING, and later versions set it on what is scrolled away.
        return Sight.SHOWN if raw.states & State.VISIBLE else Sight.HIDDEN

    def doubts(self, raw: Raw) -> bool:
        # The pages of a stack and the content of a closed revealer look visible.
        assert raw.parent
        inside_control = raw.parent.role not in _BOXES and raw.parent.parent is not None
        return (raw.role in _BOXES and not inside_control) or raw.parent.uncached_children

    def may_be_covered(self, raw: Raw) -> bool:
        # A page that was once shown keeps its size. The cache never lists a stack's pages under
        # it, which is how stacks are told from other boxes.
        assert raw.parent
        return raw.parent.uncached_children and raw.parent.role in _BOXES and not raw.away

    def correct(self, raw: Raw, node: Node) -> None:
        old = self.version < _PLAIN_NAMES_SINCE
        if old and raw.name == "GtkSwitch":
            node.role = "switch"
        if node.role in _LABELLED:
            node.name = self._plain_name(node, old)
        elif old and node.role != "text" and _WIDGET_CLASS.fullmatch(node.name):
            node.name = ""
        if old and node.role == "group":
            # A stack's page is named with its mnemonic left in.
            node.name = _MNEMONIC.sub("", node.name)
        if node.role == "tablist" and node.name == "Tab list":
            node.name = ""
        if node.role == "button" and (inner := _first(node, "button")):
            # A menu button is a box with a button's role, around the button that works.
            inner.name = inner.name or node.name
            inner.has_popup = True
            inner.description = inner.description or node.description
            node.role, node.name = "generic", ""

    def pace_of(self, node: Node) -> Pace:
        # A button shows itself pressed for a quarter of a second before it acts, and drops a
        # second press in that time.
        return Pace(0.02, 0.5, lag=0.26) if node.role in ("button", "tab", "link") else self.pace

    def _plain_name(self, node: Node, old: bool) -> str:
        """4.8 names a control after its class, as "Tab", or twice over, as in "_OK OK"."""
        label = " ".join(part.name for part in node.walk_parts() if part.role == "text").strip()
        name = node.name.replace("_", "")
        if label.replace("_", "") in (name, name[: len(name) // 2]) and label:
            return label
        generic = _WIDGET_CLASS.fullmatch(node.name) or node.name == "Tab"
        return label if old and generic else node.name


def _first(node: Node, role: str) -> Node | None:
    return next((part for part in node.parts if part.role == role), None)
