"""A page's `alert`, `confirm` or `prompt`, where the window shows none, as at the back."""

import contextlib
from typing import NamedTuple

from deskhand.backends.devtools.link import Json, RefusedError
from deskhand.backends.devtools.nodes import SOURCE
from deskhand.backends.devtools.page import Page
from deskhand.backends.devtools.vocabulary import tidy
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Draft


class Choice(NamedTuple):
    """What a button of such a dialog keeps in `native`."""

    page: Page
    dialog: Json
    accepts: bool

    async def make(self) -> bool:
        page = self.page
        with contextlib.suppress(RefusedError):
            if page.dialog is self.dialog:
                await page.link.deliver(
                    await page.attach(page.target),
                    "Page.handleJavaScriptDialog",
                    accept=self.accepts,
                    promptText=self.dialog.get("defaultPrompt", ""),
                )
                return True
        raise DeskhandError("stale_ref", "the dialog has gone", "deskhand snapshot", candidates=[])


def node_of(page: Page, dialog: Json) -> Draft:
    def node(role: str, name: str, native: Choice | None = None) -> Draft:
        return Draft(
            (SOURCE, dialog["since"], role, name), role, name, source=SOURCE, native=native
        )

    # The browser does not let a page word the question that it asks before it is left.
    is_leaving = dialog["type"] == "beforeunload"
    title, yes = ("Leave site?", "Leave") if is_leaving else (dialog["type"], "OK")
    message = "Changes that you made may not be saved." if is_leaving else dialog["message"]
    whole = node("dialog", title)
    whole.states.add("modal")
    whole.parts.append(node("text", tidy(message)))
    for name in (yes,) if dialog["type"] == "alert" else ("Cancel", yes):
        whole.parts.append(node("button", name, Choice(page, dialog, name == yes)))
    return whole
