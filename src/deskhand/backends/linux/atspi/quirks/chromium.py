"""Chromium, and so Electron."""

from deskhand.backends.linux.atspi.protocol import Role
from deskhand.backends.linux.atspi.quirks.web import Web
from deskhand.backends.linux.atspi.raw import Raw


class Chromium(Web):
    picks = ("select",)
    dialog_guard = 0.5
    omits_gtk_dialogs = bypasses_chooser = True
    miscounts_selections = True

    def island(self, raw: Raw) -> Raw | None:
        # On a scaled screen a page counts pixels, and the browser around it scaled units.
        page = raw if raw.role == Role.DOCUMENT_WEB else raw.ancestor(Role.DOCUMENT_WEB)
        while page and (outer := page.ancestor(Role.DOCUMENT_WEB)):
            page = outer
        return page

    def is_leaf(self, raw: Raw) -> bool:
        return (raw.role == Role.STATIC and bool(raw.name)) or super().is_leaf(raw)
