"""Chromium, and so Electron."""

import re

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.web import Web
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.model.native import Draft

_DRAWERS = (Role.SECTION, Role.LANDMARK, Role.DIALOG, Role.FORM)
_DEEPEST_DRAWER = 3
# It adds this to a tab's name after a while, and keeps changing the figure.
_MEMORY = re.compile(r" - [^-]+ - [\d.,]+ [KMG]B$")
_ADVICE = re.compile(r"(\. |^)To get missing image descriptions, open the context menu\.$")


class Chromium(Web):
    picks = ("select",)
    dialog_guard = 0.5
    hides_date_parts = keeps_old_numbers = keeps_old_names = forgets_choices = True
    omits_gtk_dialogs = bypasses_chooser = True
    miscounts_selections = tells_only_active_part = holds_back_places = True

    def island(self, raw: Raw) -> Raw | None:
        # On a scaled screen a page counts pixels, and the browser around it scaled units.
        page = raw if raw.role == Role.DOCUMENT_WEB else raw.ancestor(Role.DOCUMENT_WEB)
        while page and (outer := page.ancestor(Role.DOCUMENT_WEB)):
            page = outer
        return page

    def correct(self, raw: Raw, node: Draft) -> None:
        super().correct(raw, node)
        # While its window is active, a page's alert is all that the window tells of.
        if _is_own_dialog(raw) and raw.states & State.ACTIVE and raw.description:
            node.states.add("modal")
        if raw.role == Role.PAGE_TAB and not raw.in_page:
            node.name = _MEMORY.sub("", node.name)
        elif node.role in ("image", "link"):
            node.name = _ADVICE.sub("", node.name)
        if _is_blank_page(raw) and not raw.extents:
            # It stands in for the page, for seconds if that is large.
            node.gap = "pending"

    def may_slide_out(self, raw: Raw) -> bool:
        # A closed drawer waits just beyond the page, whose box takes in its scroll bar.
        if raw.role not in _DRAWERS or not raw.in_page or raw.away:
            return False
        page = raw.ancestor(Role.DOCUMENT_WEB)
        return page is not None and len(raw.line_to(page)) <= _DEEPEST_DRAWER

    def needs_place(self, raw: Raw) -> bool:
        return _is_blank_page(raw) or super().needs_place(raw)

    def needs_description(self, raw: Raw) -> bool:
        return _is_own_dialog(raw)

    def doubts(self, raw: Raw) -> bool:
        return super().doubts(raw) and (raw.role != Role.DOCUMENT_WEB or bool(raw.name))

    def is_leaf(self, raw: Raw) -> bool:
        # An abbreviation or a time in a sentence is named after its tooltip, and holds its words.
        is_in_sentence = raw.in_page and raw.parent and (raw.parent.count or 0) > 1
        is_words = raw.role == Role.STATIC and bool(raw.name) and not is_in_sentence
        return is_words or super().is_leaf(raw)


def _is_own_dialog(raw: Raw) -> bool:
    return raw.role == Role.DIALOG and raw.parent is not None and not raw.parent.parent


def _is_blank_page(raw: Raw) -> bool:
    return raw.role == Role.DOCUMENT_WEB and not raw.name and raw.count == 0
