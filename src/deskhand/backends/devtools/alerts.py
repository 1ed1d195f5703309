"""A page's `alert`, `confirm` or `prompt`, where the window shows none, as at the back."""

import contextlib
from typing import NamedTuple

from deskhand.backends.devtools.link import Json, RefusedError
from deskhand.backends.devtools.nodes import SOURCE
from deskhand.backends.devtools.page import Page
from deskhand.backends.devtools.vocabulary import tidy
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node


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


def node_of(page: Page, dialog: Json) -> Node:
    def node(role: str, name: str, native: Choice | None = None) -> Node:
        return Node((SOURCE, dialog["since"], role, name), role, name, source=SOURCE, native=native)

    whole = node("dialog", dialog["type"])
    whole.states.add("modal")
    whole.parts.append(node("text", tidy(dialog["message"])))
    for name in ("OK",) if dialog["type"] == "alert" else ("Cancel", "OK"):
        whole.parts.append(node("button", name, Choice(page, dialog, name == "OK")))
    return whole
