"""Reads a window of an app that has DevTools on: its native tree, with each page in its place."""

import asyncio
import contextlib
import time
from collections.abc import Hashable

from deskhand.backends.devtools import alerts, geometry
from deskhand.backends.devtools.browser import Browser, Opening
from deskhand.backends.devtools.document import Document, Survey
from deskhand.backends.devtools.link import RefusedError
from deskhand.backends.devtools.nodes import SOURCE, Lens, Maker, Mount
from deskhand.backends.devtools.page import Page
from deskhand.backends.seam.reading import Scope
from deskhand.backends.seam.tree import Tree
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Draft, Frame

# A page may be left again while it is being read, as in a chain of redirects.
_TRIES = 3
_DIALOG_LIMIT, _DIALOG_POLL = 0.7, 0.03


async def read(native: Tree, browser: Browser, frame: Frame, scope: Scope) -> Draft | None:
    root = await _read(native, browser, frame, scope)
    # The window's own dialog comes a moment after the page has asked for it, if it comes at all.
    while root and _is_young_alert(root, browser, frame):
        await asyncio.sleep(_DIALOG_POLL)
        root = await _read(native, browser, frame, scope)
    return root


def _is_young_alert(root: Draft, browser: Browser, frame: Frame) -> bool:
    since = [it.dialog["since"] for it in browser.shown.get(frame.key, ()) if it.dialog]
    young = any(time.monotonic() < it + _DIALOG_LIMIT for it in since)
    return young and any(it.source == SOURCE and it.role == "dialog" for it in root.walk_parts())


async def _read(native: Tree, browser: Browser, frame: Frame, scope: Scope) -> Draft | None:
    # The list of an open drop-down is a window of the browser's, which the page cannot place.
    root = await native.windows.read(frame, scope._replace(pages=bool(frame.popups)))
    shell, documents = _split(root)
    if not documents:
        # Chromium publishes nothing but the dialog while one is open, `alert` among them.
        if any(it.role == "dialog" for it in shell):
            return root
        return await _without_document(native, browser, frame, scope, root)
    has_rivals = any(it.role == "textbox" for it in shell)
    shown: list[Page] = []
    grafts: dict[Hashable, Draft] = {}
    for document in documents:
        # On a scaled screen Chromium counts a document in other units than the view that holds it.
        pane = next((it for it in shell[1:] if document in it.parts), document)
        if not (page := browser.known.get(document.key)):
            place = await geometry.place_of_pane(native, frame, pane)
            opening = Opening(document.key, document.name, place)
            page = await browser.page_at(frame, opening) if place else None
        if page:
            shown.append(page)
            if graft := await _read_page(native, page, Mount(frame, pane, has_rivals), scope):
                grafts[document.key] = graft
    browser.show(frame, shown)
    if len(grafts) < len(documents) and not frame.popups:
        root = await native.windows.read(frame, scope)
        shell, _ = _split(root)
    focus_is_outside = any("focused" in it.states for it in shell)
    for holder in shell:
        for index, part in enumerate(holder.parts):
            if graft := grafts.get(part.key):
                holder.parts[index] = graft
                for node in graft.walk_parts() if focus_is_outside else ():
                    node.states.discard("focused")
                _take_popups(part, graft)
    return root


async def _without_document(
    native: Tree, browser: Browser, frame: Frame, scope: Scope, root: Draft | None
) -> Draft | None:
    """For an app whose accessibility is off, and for the moment before a document is published."""
    last = browser.shown.get(frame.key, [])
    page = next((it for it in last if it.dialog), None)
    page = page or await browser.page_at(frame, Opening(None, frame.title, None))
    browser.show(frame, [page] if page else [])
    graft = page and await _read_page(native, page, Mount(frame, None, False), scope)
    if graft:
        # The key is the one that the engine gives a window that has no tree.
        root = root or Draft("window", "window")
        root.parts.append(graft)
    return root


async def _read_page(native: Tree, page: Page, mount: Mount, scope: Scope) -> Draft | None:
    """None leaves the page to the native tree. Only the first read of a frozen page fails."""
    if page.dialog:
        return alerts.node_of(page, page.dialog)
    if obstacle := page.obstacle():
        if page.stalled and not page.stall_is_known:
            page.stall_is_known = True
            raise obstacle
        return None
    left: Document | None = None
    try:
        for _ in range(_TRIES):
            with contextlib.suppress(RefusedError):
                left = document = await page.top(left)
                survey = await document.survey(0, scope)
                lens = await _lens(native, mount, document, survey) if scope.bounds else None
                if not survey.record:
                    return None
                graft = await Maker(mount, document, survey, scope, lens).whole()
                page.watch()
                return graft
    except DeskhandError:
        page.stall_is_known = page.stalled
        if not page.dialog and not page.crashed:
            raise
    return alerts.node_of(page, page.dialog) if page.dialog else None


async def _lens(native: Tree, mount: Mount, document: Document, survey: Survey) -> Lens | None:
    view = mount.pane and mount.pane.bounds
    view = view or await geometry.view_of(native, mount, mount.frame, document)
    return Lens.of_screen(view, survey.lens) if view else None


def _split(root: Draft | None) -> tuple[list[Draft], list[Draft]]:
    """The app's own parts of a window, and the outermost documents."""
    shell: list[Draft] = []
    documents: list[Draft] = []
    pending = [root] if root else []
    while pending:
        node = pending.pop()
        if node.role == "document" and node is not root:
            documents.append(node)
        else:
            shell.append(node)
            pending += node.parts
    return shell, documents


def _take_popups(native: Draft, graft: Draft) -> None:
    def open_ones(top: Draft) -> list[Draft]:
        return [it for it in top.walk_parts() if it.role == "combobox" and "expanded" in it.states]

    if lists := [part for it in open_ones(native) for part in it.parts if part.floating]:
        for drop_down in open_ones(graft):
            if drop_down.source == SOURCE and not drop_down.editable and not drop_down.parts:
                drop_down.parts = lists
                return
