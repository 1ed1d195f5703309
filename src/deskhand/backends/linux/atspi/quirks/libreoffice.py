"""LibreOffice."""

import re

from deskhand.backends.linux.atspi.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Visibility
from deskhand.backends.linux.atspi.quirks.gtk3 import Gtk3
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.rows import in_rows
from deskhand.backends.linux.atspi.vocabulary import tidy
from deskhand.backends.seam.reading import Pace
from deskhand.model.cells import parse_cell
from deskhand.model.native import Draft

_ADDRESS = re.compile(r"[A-Z][1-9]\d{0,6}$")
_OF_PARAGRAPHS = (Role.DOCUMENT_TEXT, Role.DOCUMENT_PRESENTATION)


class LibreOffice(Gtk3):
    # It does most of its work from timers.
    pace = Pace(quiet=0.06, patience=0.6, starts_slowly=True)

    # Its cache takes longer to send than what shows takes to walk.
    has_cache = False
    mixes_in_gtk = True
    stacks_in_order = False
    hides_popups = True

    def is_gone(self, raw: Raw) -> bool:
        return not _is_formula_bar(raw) and super().is_gone(raw)

    def visibility(self, raw: Raw) -> Visibility:
        return Visibility.SHOWN if _is_formula_bar(raw) else super().visibility(raw)

    def names_are_safe(self, parent: Raw) -> bool:
        # The shape of a comment that was left empty stays listed, and asking its name is fatal.
        return parent.role != Role.DOCUMENT_SPREADSHEET

    def is_leaf(self, raw: Raw) -> bool:
        return super().is_leaf(raw) and not _holds_paragraphs(raw)

    def island(self, raw: Raw) -> Raw | None:
        # It is off by the height of the menu bar, until the window is first moved.
        return raw.ancestor(Role.ROOT_PANE)

    def clips(self, raw: Raw) -> bool:
        # Its own widgets and the GTK ones around them do not agree on where they are.
        return False

    def role(self, raw: Raw) -> str:
        # The formula bar turns editable only once it has been used.
        editable = raw.states & State.EDITABLE or (raw.parent and _is_formula_bar(raw.parent))
        if raw.role == Role.PARAGRAPH and editable:
            return "textbox"
        return super().role(raw)

    def correct(self, raw: Raw, node: Draft) -> None:
        super().correct(raw, node)
        if raw.role == Role.PARAGRAPH and raw.parent and _is_formula_bar(raw.parent):
            node.name = tidy(raw.parent.name)
            node.states.discard("readonly")
        elif raw.role in (Role.PARAGRAPH, Role.HEADING):
            node.shares_text = raw.ancestor(*_OF_PARAGRAPHS) is not None
        elif _holds_paragraphs(raw):
            # Its name is only its address.
            node.name = ""
            if address := _ADDRESS.match(raw.name):
                node.position = parse_cell(address[0])
        elif raw.role == Role.TABLE and not raw.grid and raw.ancestor(Role.DOCUMENT_TEXT):
            node.parts = in_rows(node.parts)


def _holds_paragraphs(raw: Raw) -> bool:
    return raw.role == Role.TABLE_CELL and raw.ancestor(*_OF_PARAGRAPHS) is not None


def _is_formula_bar(raw: Raw) -> bool:
    """It says that it is defunct, and nothing else, all its life."""
    return raw.states == State.DEFUNCT and raw.ancestor(Role.TOOL_BAR) is not None
