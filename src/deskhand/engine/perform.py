"""The course of every action: resolve, check, act, settle, prove, and say what changed."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field
from functools import partial

from deskhand.backends.base import Reach
from deskhand.engine import diff, overlay, passwords, seek, windows
from deskhand.engine.act import Act
from deskhand.engine.call import Call
from deskhand.engine.finder import Finder, Found, blocked
from deskhand.engine.options import TARGET_WAIT
from deskhand.engine.passwords import Written
from deskhand.engine.pulse import Pulse, persist
from deskhand.engine.refs import Sighting
from deskhand.engine.scene import Scene
from deskhand.engine.selectors import Selector, Target
from deskhand.engine.view import View
from deskhand.model import roles
from deskhand.model.durations import format_duration
from deskhand.model.elements import Diff, Element, Outcome
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Node
from deskhand.model.quoting import quote


@dataclass(frozen=True)
class Action:
    run: Callable[[Act], Awaitable[object]]
    # The roles that it prefers, when a name matches several elements.
    fits: Collection[str] = ()
    needs_enabled: bool = True
    # Whether its outcome reaches the caller, who has then been shown the window.
    reports: bool = True
    # Whether it presses something, and so has no goal to read back: any change shows that it ran.
    presses: bool = False
    writes: Written = field(default_factory=Written)


async def perform(call: Call, target: Target | None, action: Action) -> Outcome:
    with Pulse(call.desktop) as pulse:
        act = call.act = await _wait_for_target(call, target, action, pulse)
        try:
            async with act.cleanup:
                earlier = _earlier(call, act.before)
                baseline = await _expected(call, act.before)
                if call.session.overlay:
                    await overlay.ring(act, target)
                async with passwords.watched(act, action.writes):
                    await _run(act, action)
            await _prove(act, baseline)
        except DeskhandError as error:
            if error.delivered == "no":
                error.delivered = act.delivered
            if act.scene is not act.before:
                error.details["diff"] = _report(act)
            raise
    return _outcome(act, target, earlier, action.reports)


async def _wait_for_target(call: Call, target: Target | None, action: Action, pulse: Pulse) -> Act:
    begin = partial(_begin, call, target, action, pulse)
    try:
        wait = call.options.timeout_or(TARGET_WAIT)
        return await persist(pulse, begin, wait, "not_found", "disabled")
    except DeskhandError as error:
        if error.code != "not_found" or not await seek.for_target(call, pulse, target):
            raise
    act = await begin()
    # The list has been scrolled, whatever the action itself comes to.
    act.route, act.changed = "api", True
    return act


async def _begin(call: Call, target: Target | None, action: Action, pulse: Pulse) -> Act:
    """Take the app's turn and find the target. The turn is given up with the Act's `cleanup`."""
    async with contextlib.AsyncExitStack() as cleanup:
        finder = await Finder.begin(call, acting=True, pulse=pulse)
        turn = call.session.turns[(await finder.frame_of(target)).pid]
        queued = turn.locked()
        await _take(turn, call.options.timeout_or())
        cleanup.callback(turn.release)
        if queued:
            finder = await Finder.begin(call, acting=True, pulse=pulse)
        expects = call.options.expect or call.options.expect_gone
        reach = Reach.SCROLLED if expects else Reach.SCREEN
        if target is None:
            view = await finder.look(finder.front(), call.scope(reach))
            found = Found(view, view.root)
        else:
            found = await finder.one(target, action.fits, reach)
        _check(call, finder, found, action.needs_enabled and not isinstance(target, Point))
        act = Act(call, found, await Scene.around(call, found.view, finder.frames), pulse)
        call.session.make_current(found.view.frame, finder.frames)
        act.cleanup.push_async_exit(cleanup.pop_all())
        return act


async def _take(turn: asyncio.Lock, seconds: float) -> None:
    try:
        async with asyncio.timeout(seconds):
            await turn.acquire()
    except TimeoutError:
        raise DeskhandError(
            "timeout", "another action on this app is still running", "try again when it is done"
        ) from None


def _check(call: Call, finder: Finder, found: Found, needs_enabled: bool) -> None:
    view, node = found
    if (front := windows.front(view.frame, finder.frames)) is not view.frame:
        raise blocked(call, front)
    if view.modal and node is not view.root and not node.floating:
        line = [node, *node.ancestors()]
        page = next(it for it in view.modal.ancestors() if it.role == "document" or not it.parent)
        if page in line and view.modal not in line:
            raise blocked(call, view.frame, call.element(view, view.modal))
    if needs_enabled and "disabled" in node.states:
        element = call.element(view, node)
        raise DeskhandError(
            "disabled",
            f"{element.ref} {node.role} {quote(node.name)} is disabled",
            f"deskhand wait {element.ref} --state enabled",
            target=element,
        )


async def _run(act: Act, action: Action) -> None:
    try:
        await action.run(act)
    except DeskhandError as error:
        if not action.presses or (error.code, act.delivered) != ("app_unresponsive", "unknown"):
            raise
        # A call that was not answered is never sent again, but its effect may be there to see.
        if not await act.settle():
            raise
        act.delivered = "yes"
    await act.finish_settling()
    hands = act.call.session.hands
    if act.loan:
        act.loan.extended = act.loan.extended or _opened_something(act)
    elif hands.in_debt and not act.frame.popups and not _opened_something(act):
        # Borrowing and giving back at once settles what an earlier action still owes.
        with contextlib.suppress(DeskhandError):
            async with hands.borrowed(0):
                pass
    elif act.route and not act.moves_focus and _took_focus(act) and not _opened_something(act):
        await hands.return_focus(act.before.frames, act.frame)


def _took_focus(act: Act) -> bool:
    """Some apps make their window the active one when they take a call."""
    was_active = "focused" in act.view.frame.states
    return not was_active and "focused" in act.frame.states


def _opened_something(act: Act) -> bool:
    """Whether something has appeared that would close if the window lost the focus."""
    if any(view.frame.popups for view in act.scene.views.values()):
        return True
    here = {element.ref for element in act.scene.elements.get(act.frame.key, ())}
    changes = act.diff()
    return any(
        it.ref in here and (it.role in ("menuitem", "list") or "focused" in it.states)
        for it in changes.added
    ) or any(it.role == "combobox" and "expanded" in it.states for it in changes.changed)


Signatures = Counter[tuple[object, ...]]


async def _matches(call: Call, scene: Scene, selector: Selector | None) -> Signatures:
    found: Signatures = Counter()
    if selector:
        finder = Finder(call, scene.frames)
        for view in scene.views.values():
            for node in await finder.match(view, selector, loose=True):
                states = frozenset(node.states - {"focused", "offscreen"})
                found[view.frame.key, node.role, node.name, node.value, states] += 1
    return found


async def _expected(call: Call, scene: Scene) -> tuple[Signatures, Signatures]:
    options = call.options
    return await _matches(call, scene, options.expect), await _matches(
        call, scene, options.expect_gone
    )


async def _prove(act: Act, baseline: tuple[Signatures, Signatures]) -> None:
    """What was already so before the action is no proof of it."""
    options = act.call.options
    if not options.expect and not options.expect_gone:
        return
    there_before, to_go = baseline
    fresh = act.scene is not act.before

    async def attempt() -> None:
        nonlocal fresh
        if not fresh:
            await act.look()
        fresh = False
        there, left = await _expected(act.call, act.scene)
        if options.expect and not there - there_before:
            why = "was already there, and has not changed" if there else "did not appear"
            raise DeskhandError("not_found", f"{quote(options.expect.text)} {why}", "")
        if options.expect_gone and (left or not to_go):
            why = "is still there" if left else "was not there to begin with"
            raise DeskhandError("not_found", f"{quote(options.expect_gone.text)} {why}", "")

    seconds = options.timeout_or()
    try:
        await persist(act.pulse, attempt, seconds, "not_found", "app_unresponsive")
    except DeskhandError as error:
        if error.code != "not_found":
            raise
        message = f"after {format_duration(seconds)}, {error.message}"
        raise DeskhandError("timeout", message, "deskhand snapshot") from None
    if act.scene.is_unfinished(act.before):
        await act.look()


def _earlier(call: Call, before: Scene) -> Diff:
    last = call.session.last_shown
    return diff.merge(
        [diff.compare(last[key], now) for key, now in before.elements.items() if key in last]
    )


def _report(act: Act) -> Diff:
    call, scene = act.call, act.scene
    changes = diff.abridge(act.diff())
    for key, view in scene.views.items():
        call.session.last_shown[key] = scene.elements[key]
        call.showing(view, (*changes.added, *changes.changed))
        if changes.changed and not changes.omitted:
            _follow_rows(call, view, scene.elements[key])
    return changes


def _follow_rows(call: Call, view: View, elements: list[Element]) -> None:
    """A caller who has seen a row's details change still knows the row, unless its head changed."""
    for element in elements:
        entry = call.refs.entry(element.ref)
        if entry and entry.seen.identity.row and (node := view.by_key.get(entry.key)):
            then, now = entry.seen.identity, Sighting.of(view, node)
            if (then.name, then.row[:1]) == (now.identity.name, now.identity.row[:1]):
                call.refs.show(entry, now)


def _outcome(act: Act, target: Target | None, earlier: Diff, reports: bool) -> Outcome:
    call = act.call
    changes = _report(act) if reports else Diff()
    for frame in act.scene.opened_since(act.before):
        if frame.key in act.scene.views and (
            frame.is_dialog or act.frame.key not in act.scene.views
        ):
            call.session.make_current(frame, act.scene.frames)
    if earlier:
        superseded = {it.ref for it in (*changes.changed, *changes.removed)}
        earlier.added = [it for it in earlier.added if it.ref not in superseded]
        earlier.changed = [it for it in earlier.changed if it.ref not in superseded]
        earlier = diff.abridge(earlier)
    return Outcome(
        target=None if act.node is act.view.root and target is None else _target(act),
        window=call.window(act.frame),
        route=act.route,
        changed=bool(changes) or act.changed,
        settled=act.settled,
        verified=act.verified,
        diff=changes,
        earlier=earlier or None,
    )


def _target(act: Act) -> Element:
    """The element that was acted on, with its value and states as they are now."""
    element = act.call.element(act.view, act.node)
    now: Node | None = act.read_back or act.now.by_key.get(act.node.key)
    if now and now.role == act.node.role:
        element.value = now.value
        element.length = None if "password" in now.states else now.length
        element.states = [state for state in roles.STATES if state in now.states]
        element.bounds = now.bounds or element.bounds
    return element
