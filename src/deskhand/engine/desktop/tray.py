"""Finding a tray item, using it, and seeing what came of that."""

import time
from collections.abc import Awaitable, Callable

from msgspec import Struct

from deskhand.backends.seam.shell import Tray
from deskhand.engine.session import policy
from deskhand.engine.session.activity import Activity
from deskhand.engine.session.call import Call
from deskhand.model.elements import Window
from deskhand.model.errors import DeskhandError
from deskhand.model.names import plain
from deskhand.model.quoting import quote
from deskhand.model.shell import TrayEntry, TrayItem

_PATIENCE = 1.0
_QUIET = 0.1


class TrayOutcome(Struct):
    """A menu, or what a click or a choice changed."""

    # Null once it has left the tray.
    item: TrayItem | None
    # The whole menu when it was asked for, and else its entries that changed.
    items: list[TrayEntry]
    # Null when nothing was pressed.
    changed: bool | None = None
    # The app's windows that appeared or changed, and those that went.
    windows: list[Window] = []
    closed: list[Window] = []


def source(call: Call) -> Tray:
    return call.desktop.need(call.desktop.tray, "tray")


async def items(call: Call) -> list[TrayItem]:
    found = await source(call).items()
    if found is None:
        raise DeskhandError(
            "unsupported",
            "this desktop has no tray that can be read (no StatusNotifierWatcher)",
            "add a status notifier applet to the panel, or deskhand session open --virtual",
        )
    return [it for it in found if policy.current().allows_app([it.app, it.id])]


async def named(call: Call, which: str) -> TrayItem:
    there, wanted = await items(call), which.casefold()
    found = [
        it
        for it in there
        if wanted in (it.id.casefold(), f"pid={it.pid}", it.app, it.title.casefold())
        or wanted == it.tooltip.casefold()
    ]
    if len(found) == 1 and which:
        return found[0]
    raise DeskhandError(
        "ambiguous" if found else "not_found",
        f"{'more than one' if found else 'no'} tray item is called {quote(which)}",
        "give its title, app, pid=N or id, from deskhand tray list",
        candidates=found or there,
    )


async def click(call: Call, item: TrayItem) -> TrayOutcome:
    menu = await source(call).menu(item)
    return await _observed(call, item, menu, lambda: source(call).activate(item))


async def choose(call: Call, item: TrayItem, path: str) -> TrayOutcome:
    menu = await source(call).menu(item)
    steps = [plain(step.strip()) for step in path.split(">")]
    found = [it for it in menu if [plain(step) for step in it.path] == steps]
    found = found or [it for it in menu if plain(" > ".join(it.path)) == plain(path)]
    if len(found) != 1:
        raise DeskhandError(
            "ambiguous" if found else "not_found",
            f"{'more than one' if found else 'no'} entry of the menu is {quote(path)}",
            f"deskhand tray menu pid={item.pid}",
            candidates=found or menu,
        )
    if "disabled" in found[0].states:
        hint = f"deskhand tray menu pid={item.pid}"
        raise DeskhandError("disabled", f"{quote(path)} is disabled", hint)
    return await _observed(call, item, menu, lambda: source(call).choose(item, found[0]))


async def _observed(
    call: Call, item: TrayItem, menu: list[TrayEntry], press: Callable[[], Awaitable[bool]]
) -> TrayOutcome:
    before = [call.window(it) for it in await call.session.frames() if it.pid == item.pid]
    entries = [(it.path, it.states) for it in menu]

    async def look() -> TrayOutcome:
        now = next((it for it in await source(call).items() or () if it.id == item.id), None)
        answers = now and now.status != "unresponsive"
        after = await source(call).menu(item) if answers else []
        frames = await call.session.frames()
        own = {it: call.window(it) for it in frames if it.pid == item.pid}
        new = {frame: window for frame, window in own.items() if window not in before}
        if new:
            call.session.make_current(next(reversed(new)), frames)
        closed = [it for it in before if it.ref not in {window.ref for window in own.values()}]
        altered = [it for it in after if (it.path, it.states) not in entries]
        changed = bool(new or closed or altered) or now != item
        return TrayOutcome(now, altered, changed, list(new.values()), closed)

    async def has_changed() -> bool:
        return bool((await look()).changed)

    with Activity(call.desktop) as activity:
        if not await press():
            message = f"{quote(item.title)} does not take that; it may have only a menu"
            raise DeskhandError("unsupported", message, f"deskhand tray menu pid={item.pid}")
        deadline = time.monotonic() + (seconds := call.options.timeout_or(_PATIENCE))
        await activity.until(has_changed, seconds)
        await activity.rest(_QUIET, deadline)
        return await look()
