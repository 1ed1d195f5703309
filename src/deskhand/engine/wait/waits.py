"""Waiting for an element, a window or rest."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from deskhand.backends.seam.reading import Scope
from deskhand.engine.find import windows
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.activity import POLL, Activity, persist
from deskhand.engine.session.call import Call
from deskhand.engine.tree import diff
from deskhand.engine.tree.view import View
from deskhand.engine.wait.census import Census
from deskhand.model.durations import format_duration
from deskhand.model.elements import Diff, Element, Window
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote
from deskhand.model.selectors import Selector, Term

Result = TypeVar("Result")

_TICKING_LIMIT = 0.6
_MOST_TICKING = 12


async def until(call: Call, awaited: str, attempt: Callable[[Finder], Awaitable[Result]]) -> Result:
    """Try until an attempt stops failing with `not_found`, whose message says what it saw."""
    seconds = call.options.timeout_or()
    with Activity(call.desktop) as activity:

        async def once() -> Result:
            return await attempt(await Finder.begin(call, activity=activity))

        try:
            return await persist(activity, once, seconds, "not_found", "app_unresponsive")
        except DeskhandError as error:
            if error.code != "not_found":
                raise
            message = f"waited {format_duration(seconds)} for {awaited}: {error.message}"
            raise DeskhandError("timeout", message, error.hint, **error.details) from None


async def for_element(call: Call, selector: Selector, conditions: list[Term]) -> Element:
    wanted = selector.narrowed(*conditions)

    async def attempt(finder: Finder) -> Element:
        view, nodes = await finder.all(wanted, loose=True)
        if nodes:
            return call.shown(view, nodes[:1])[0]
        if conditions and (others := await finder.match(view, selector, loose=True)):
            seen = call.shown(view, others[:5])
            raise DeskhandError(
                "not_found", "it is there, but not so", "deskhand snapshot", candidates=seen
            )
        raise await finder.missing(view, selector)

    return await until(call, quote(wanted.text), attempt)


async def for_absence(call: Call, selector: Selector) -> None:
    census = Census(selector, loose=True)

    async def attempt(finder: Finder) -> None:
        if seen := await census.take(finder):
            raise DeskhandError(
                "not_found", "it is still there", "deskhand snapshot", candidates=seen[:5]
            )
        census.check_complete()

    await until(call, f"{quote(selector.text)} to go", attempt)


async def for_window(call: Call, *, gone: bool, focused: bool) -> Window | None:
    app, selector = call.options.app, call.options.window

    async def attempt(finder: Finder) -> Window | None:
        found = finder.frames if app is None else windows.of_app(app, finder.frames)
        found = found if selector is None else windows.matching(call, selector, found)
        wanted = [frame for frame in found if not focused or "focused" in frame.states]
        if gone != bool(wanted):
            return None if gone else call.window(wanted[-1])
        why = "it is still open" if gone else "it lacks the focus" if found else "there is none"
        candidates = [call.window(frame) for frame in found or finder.frames]
        raise DeskhandError("not_found", why, "deskhand windows", candidates=candidates)

    return await until(call, f"the window {quote(selector or app or '')}", attempt)


async def for_rest(call: Call, idle: float, *, despite_clocks: bool = False) -> bool:
    """Wait until the front window has looked the same for a while. False if it does not.

    With `despite_clocks`, the wait ends once only text that keeps changing is left.
    """
    deadline = time.monotonic() + call.options.timeout_or()
    last: list[Element] | None = None
    since = steady_since = time.monotonic()
    with Activity(call.desktop) as activity:
        while True:
            events = activity.events
            finder = await Finder.begin(call, activity=activity)
            try:
                now = call.on_screen(view := await finder.look(finder.front(), Scope()))
            except DeskhandError as error:
                if error.code != "app_unresponsive" or time.monotonic() >= deadline:
                    raise
                last = None
                continue
            if (changes := diff.compare(last or [], now)) or last is None or _loads(call, view):
                since = time.monotonic()
                steady_since = steady_since if _is_ticking(changes) else since
            last = now
            if despite_clocks and since > steady_since + _TICKING_LIMIT:
                return False
            left = since + idle - time.monotonic()
            if left <= 0 or time.monotonic() >= deadline:
                return left <= 0
            if await activity.after(events, min(left, POLL)):
                await asyncio.sleep(min(left, POLL) / 4)


def _loads(call: Call, view: View) -> bool:
    is_working, pid = call.desktop.is_working, view.frame.pid
    is_pending = any(it.kind == "pending" for it in view.gaps)
    return bool(is_pending and is_working and pid and is_working(pid))


def _is_ticking(changes: Diff) -> bool:
    """Whether a few elements have only changed, or been made anew, as a clock's digits are."""
    is_same_shape = [it.role for it in changes.added] == [it.role for it in changes.removed]
    return is_same_shape and 0 < len(changes.changed) + len(changes.added) <= _MOST_TICKING
