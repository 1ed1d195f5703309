"""What apps say of their own windows, for all that a compositor does not tell."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator

import psutil

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import AppGoneError
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.parts.reader import AtspiReader
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading import details
from deskhand.backends.linux.atspi.reading.walk import Walk
from deskhand.backends.seam.reading import Reach
from deskhand.backends.seam.waiting import STALL_LIMIT
from deskhand.model.errors import DeskhandError

DIALOGS = (Role.DIALOG, Role.ALERT, Role.FILE_CHOOSER, Role.COLOR_CHOOSER)
# What the names of the portals' programs begin with.
PORTALS = "xdg-desktop-portal"
# One frozen app must not hold up the list of everybody's windows.
_LISTING_LIMIT = 1.0
_REVERSED_DOMAIN = re.compile(r"[a-z]+(\.[\w-]+){2,}")


@contextlib.contextmanager
def _patience(seconds: float) -> Iterator[None]:
    token = STALL_LIMIT.set(seconds)
    try:
        yield
    finally:
        STALL_LIMIT.reset(token)


def program_name(pid: int | None) -> str:
    with contextlib.suppress(psutil.Error):
        if pid:
            return psutil.Process(pid).name().lower()
    return ""


def app_names(given: Iterable[str | None], pid: int | None) -> tuple[str, frozenset[str]]:
    """An app's name, and all that it goes by. `org.gnome.Calculator` is `calculator` too."""
    names = [name.lower() for name in (*given, program_name(pid)) if name] or [""]
    # Chromium names a page that is shown as an app after its address.
    app = names[-1] if names[0].startswith("chrome-") else names[0]
    if _REVERSED_DOMAIN.fullmatch(app):
        app = app.removesuffix(".desktop").rpartition(".")[2]
    return app, frozenset({app, *names})


class Tops:
    def __init__(self, tree: AtspiReader) -> None:
        self._tree = tree

    async def pids(self) -> list[int]:
        """The processes that publish a tree."""
        if not (bus := await self._tree.connect()):
            return []
        await bus.refresh()
        return [pid for pid in bus.pids() if pid != os.getpid()]

    async def of(self, pid: int | None) -> list[tuple[App, Raw]] | None:
        """The top-level objects on view, oldest first. None if the app is not answering."""
        found: list[tuple[App, Raw]] = []
        try:
            with _patience(_LISTING_LIMIT), contextlib.suppress(AppGoneError):
                for app in await self._apps(pid):
                    every = await Walk(app, Reach.SCREEN).children_of([Raw(app.gateway.root)])
                    tops = [it for it in every if _is_shown(it)]
                    await details.measure(app.gateway, app.toolkit, tops)
                    found += [(app, top) for top in tops]
        except DeskhandError:
            return None
        return found

    async def popups(self, app: App, holders: list[Raw], known: list[Raw]) -> list[Raw]:
        """What is in top-level popups, or else popups that were seen before, as they are now."""
        walk = Walk(app, Reach.SCREEN)
        fresh = [Raw(it.ref, it.parent) for it in holders or known]
        for new, old in zip(fresh, holders or known, strict=True):
            new.popover = old.popover
        with _patience(_LISTING_LIMIT), contextlib.suppress(AppGoneError, DeskhandError):
            await walk.describe(fresh)
            # Such a window may have room for a shadow around its menu.
            inside = await walk.children_of([it for it in fresh if it.role == Role.WINDOW])
            fresh = [it for it in fresh if it.role != Role.WINDOW] + inside
            await details.measure(app.gateway, app.toolkit, fresh)
            return fresh
        return []

    async def responds(self, pid: int | None, within: float) -> bool | None:
        """Toolkits answer from the loop that reads their input."""
        try:
            with _patience(within), contextlib.suppress(AppGoneError):
                for app in await self._apps(pid):
                    await app.gateway.one(app.gateway.root, protocol.GET_ROLE)
                    return True
        except DeskhandError:
            return False
        return None

    async def _apps(self, pid: int | None) -> list[App]:
        if not (bus := await self._tree.connect()):
            return []
        if not bus.names_of(pid):
            await bus.refresh()
        names = bus.names_of(pid)
        return [bus.met(name) or await bus.app(name, program_name(pid)) for name in names]


def _is_shown(top: Raw) -> bool:
    return bool(top.states & (State.SHOWING | State.VISIBLE)) and not top.states & State.DEFUNCT
