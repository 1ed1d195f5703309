"""The course of every action: resolve, check, act, judge, prove, and say what changed."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field
from functools import partial

from deskhand.backends.seam.reading import Reach
from deskhand.backends.seam.waiting import STALL_LIMIT
from deskhand.engine.act import expectations, outcome, overlay, passwords, read_back, usable
from deskhand.engine.act.approach import open_menus
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import (
    Answered,
    Earlier,
    ElementGoal,
    GainedText,
    Goal,
    HoldsText,
    NoGoal,
)
from deskhand.engine.act.judging.judge import Missed, Verdict, Verified
from deskhand.engine.act.kinds import commit, far_cells, questions
from deskhand.engine.act.kinds.focus import editor_of
from deskhand.engine.act.passwords import Written
from deskhand.engine.act.watching.scene import Scene
from deskhand.engine.find import paging
from deskhand.engine.find.finder import Finder, Found, refreshed
from deskhand.engine.session.activity import Activity, persist
from deskhand.engine.session.call import Call
from deskhand.engine.session.options import TARGET_WAIT
from deskhand.model import roles
from deskhand.model.elements import Diff, Element, Outcome
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.native import Node
from deskhand.model.selectors import Target

_MOST_TRIES = 3
# A page's dialog that the last action has closed may take so long to slide out.
_EXIT = 0.8


@dataclass(frozen=True)
class Action:
    # Tries its routes, and states its goal. Only the judge says whether that was met.
    run: Callable[[Act], Awaitable[Goal]]
    # The roles that it prefers, when a name matches several elements.
    fits: Collection[str] = ()
    needs_enabled: bool = True
    # Whether its outcome reaches the caller, who has then been shown the window.
    reports: bool = True
    # Whether it presses something, so that any change shows that it ran.
    presses: bool = False
    # Whether the app must first have taken the fields that were filled, if it presses or types.
    commits: bool = True
    # Whether it sends keys to whatever has the focus, unless it is given a target.
    sends_keys: bool = False
    # Whether it puts the focus or the caret where later keys are to go.
    places_focus: bool = False
    # Whether it changes the value of its target, or of the focused field.
    edits: bool = False
    writes: Written = field(default_factory=Written)


class _UndoneError(Exception):
    """The field has put its old text back, now that its window has lost the focus."""


class _RebuiltError(Exception):
    """The app has put a new object in the target's place, before anything was done to it."""


async def perform(call: Call, target: Target | None, action: Action) -> Outcome:
    keeps_focus, tries = False, _MOST_TRIES
    while True:
        try:
            return await _perform(call, target, action, keeps_focus, tries := tries - 1)
        except _UndoneError:
            keeps_focus = True
        except _RebuiltError:
            call.note("the app has rebuilt the target")


async def _perform(
    call: Call, target: Target | None, action: Action, keeps_focus: bool, tries_left: int
) -> Outcome:
    async with contextlib.AsyncExitStack() as ending:
        activity = ending.enter_context(Activity(call.desktop))
        act = call.act = await _wait_for_target(call, target, action, activity)
        try:
            async with act.cleanup:
                earlier = outcome.unreported(call, act.watch.before)
                baseline = await expectations.baseline(call, act.watch.before)
                if (action.edits or action.sends_keys) and (
                    edited := passwords.first_receiver(act)
                ):
                    call.refs.edited.add(edited.key)
                    ending.callback(call.refs.edited.discard, edited.key)
                if call.session.overlay:
                    await overlay.ring(act, target)
                await act.watch.texts.begin(act.watch.before.views.values(), _in_use(act, action))
                if action.reports:
                    # A press in a dialog may be what paints in its owner.
                    views = act.watch.before.views.values() if action.presses else [act.view]
                    act.watch.paint.choose(views, act.node)
                    if not action.edits:
                        act.watch.window.arm(ending)
                async with passwords.watched(act, action.writes):
                    verdict = await _run(act, action)
                await act.watch.texts.has_changed()
                await act.watch.paint.finish()
                had_borrowed = act.send.loan or call.session.lender.in_debt
                await _return_input(act, keeps_focus)
            await _look_for_paint(act, verdict)
            if had_borrowed and verdict == Verified() and not keeps_focus:
                verdict = await _once_focus_is_back(act) or verdict
            await expectations.prove(act, baseline)
        except DeskhandError as error:
            if error.delivered == "no":
                error.delivered = act.delivery.state
            if error.code in ("no_effect", "covered", "unsupported"):
                with contextlib.suppress(DeskhandError):
                    if tries_left > 0 and error.delivered == "no" and await _was_rebuilt(act):
                        raise _RebuiltError from None
                    if act.delivery.count:
                        # What led up to it may have closed a menu, or taken a field's focus.
                        await act.watch.look()
            if act.watch.scene is not act.watch.before:
                error.details["diff"] = outcome.report(act)
            raise
        changes = outcome.report(act) if action.reports else Diff()
        return outcome.of(act, verdict, changes, earlier, target is not None)


async def _was_rebuilt(act: Act) -> bool:
    if not act.has_target or not act.node.native or await refreshed(act.call, act.node):
        return False
    await act.watch.look()
    return await act.watch.current(act.node) is not None


async def _wait_for_target(
    call: Call, target: Target | None, action: Action, activity: Activity
) -> Act:
    begin = partial(_begin, call, target, action, activity)
    try:
        wait = call.options.timeout_or(TARGET_WAIT)
        return await persist(activity, begin, wait, "not_found", "disabled", "covered")
    except DeskhandError as error:
        left = call.session.last_action_at + _EXIT - time.monotonic()
        if error.code == "blocked_by_dialog" and left > 0 and _is_drawn_inside(error):
            return await persist(activity, begin, left, "blocked_by_dialog", "covered")
        if error.code != "not_found" or not await paging.for_target(call, activity, target):
            raise
    act = await begin()
    # The list has been scrolled, whatever the action itself comes to.
    act.delivery.route, act.watch.has_unlisted_change = "api", True
    return act


def _is_drawn_inside(blocked: DeskhandError) -> bool:
    return isinstance(blocked.details.get("dialog"), Element)


async def _begin(call: Call, target: Target | None, action: Action, activity: Activity) -> Act:
    """Find the target. Only one action runs in an app at a time, until the Act's `cleanup`."""
    async with contextlib.AsyncExitStack() as cleanup:
        finder = await Finder.begin(call, acting=True, activity=activity)
        lock = call.session.app_locks[(await finder.frame_of(target)).pid]
        queued = lock.locked()
        await _take(lock, call.options.timeout_or())
        cleanup.callback(lock.release)
        if queued:
            finder = await Finder.begin(call, acting=True, activity=activity)
        finder.goes_by_state = bool(action.fits) and not action.presses
        expects = call.options.expect, call.options.expect_gone
        reach = Reach.SCROLLED if any(expects) else Reach.SCREEN
        if target is None:
            view = await finder.look(finder.front(), call.scope(reach))
            found = Found(view, view.root)
            if action.sends_keys and action.fits:
                usable.check_no_newer_window(call, finder, view.frame)
        else:
            found = await finder.one(target, action.fits, reach)
        await usable.check(
            call, finder, found, action.needs_enabled and not isinstance(target, Point)
        )
        if action.presses or action.edits or action.fits == roles.TOGGLES:
            await usable.check_no_backdrop(call, found)
        act = Act(call, found, await Scene.around(call, found.view, finder.frames), activity)
        call.session.make_current(found.view.frame, finder.frames)
        act.cleanup.push_async_exit(cleanup.pop_all())
        return act


async def _take(lock: asyncio.Lock, seconds: float) -> None:
    try:
        async with asyncio.timeout(seconds):
            await lock.acquire()
    except TimeoutError:
        raise DeskhandError(
            "timeout", "another action on this app is still running", "try again when it is done"
        ) from None


def _in_use(act: Act, action: Action) -> Node | None:
    """The field whose caret the action may move."""
    if action.sends_keys:
        return act.node if act.has_target else act.view.focused
    return act.node if action.presses else None


async def _run(act: Act, action: Action) -> Verdict:
    await far_cells.reach(act)
    if action.sends_keys and not act.has_target:
        questions.check_was_shown(act)
    if act.has_target and (action.edits or action.sends_keys or action.places_focus):
        await open_menus.close(act, editor_of(act.node))
    if action.commits and (action.presses or action.sends_keys or action.places_focus):
        await commit.focus_edited_fields(act, for_keys=action.sends_keys)
    try:
        goal = await action.run(act)
    except DeskhandError as error:
        if not action.presses or (error.code, act.delivery.state) != (
            "app_unresponsive",
            "unknown",
        ):
            raise
        # A call that was not answered is never sent again, but its effect may be there to see.
        if not await act.watch.settle():
            raise
        act.delivery.advance("yes")
        goal = NoGoal()
    if isinstance(verdict := await read_back.final(act, goal), Missed):
        about = goal.goal if isinstance(goal, Earlier) else goal
        subject = act.describe(about.node if isinstance(about, ElementGoal | Answered) else None)
        hint = "deskhand dialog" if isinstance(goal, Answered) else "deskhand snapshot"
        raise DeskhandError("no_effect", f"{subject} {verdict.seen}", hint)
    return verdict


async def _look_for_paint(act: Act, verdict: Verdict) -> None:
    """Where all else has shown no change."""
    watch, before = act.watch, act.view.frame
    if isinstance(verdict, Verified) or not act.delivery.route or watch.has_unlisted_change:
        return
    if watch.paint.painted or watch.diff() or await watch.texts.has_changed():
        return
    if act.frame.bounds != before.bounds:
        watch.paint.painted = act.frame.bounds
    elif popups := set(act.frame.popups) ^ set(before.popups):
        # It is in no tree.
        watch.paint.painted = popups.pop().joined(*popups)
    else:
        is_there = act.has_target and act.node.key in watch.now.by_key
        place = await act.locate(act.node) if is_there else None
        watch.paint.painted = await watch.window.painted(act.frame, watch.paint.area, place)


async def _return_input(act: Act, keeps_focus: bool) -> None:
    lender, loan = act.call.session.lender, act.send.loan
    if loan:
        loan.extended = loan.extended or keeps_focus or _opened_something(act)
    elif keeps_focus:
        return
    elif lender.in_debt and not act.frame.popups and not _opened_something(act):
        # Borrowing and giving back at once settles what an earlier action still owes.
        with contextlib.suppress(DeskhandError):
            async with lender.borrowed(0):
                pass
    elif act.delivery.route and not act.watch.moves_focus and _took_focus(act):
        if not _opened_something(act):
            await lender.return_focus(act.watch.before.frames, act.frame)


async def _once_focus_is_back(act: Act) -> Verdict | None:
    """Some fields put their old text back when their window loses the focus."""
    goal, _, count = act.read_backs[-1] if act.read_backs else (None, None, 0)
    if not isinstance(goal, HoldsText | GainedText) or count != act.delivery.count:
        return None
    frames = await act.call.session.frames()
    if any(it.key == act.frame.key and "focused" in it.states for it in frames):
        return None
    await act.call.desktop.windows.responds(act.frame, STALL_LIMIT.get())
    await act.watch.hold_still(act.delivery.pace.quiet)
    if isinstance(verdict := await read_back.now(act, goal), Missed):
        if isinstance(goal, HoldsText) or read_back.last_seen(act).text == goal.old:
            raise _UndoneError
        message = f"{act.describe(goal.node)} did not keep the text once the focus was gone"
        raise DeskhandError("no_effect", message, "deskhand window focus, and try again")
    return verdict


def _took_focus(act: Act) -> bool:
    """Some apps make their window the active one when they take a call."""
    was_active = "focused" in act.view.frame.states
    return not was_active and "focused" in act.frame.states


def _opened_something(act: Act) -> bool:
    """Whether something has appeared that would close if the window lost the focus."""
    if any(view.frame.popups for view in act.watch.scene.views.values()):
        return True
    if (focused := act.watch.now.focused) and focused.edits_item:
        return True
    here = {element.ref for element in act.watch.scene.elements.get(act.frame.key, ())}
    changes = act.watch.diff()
    # Qt shows what does not fit in a toolbar only while the pointer stays.
    if act.node.parent and act.node.parent.role == "toolbar" and not act.node.name:
        if any(it.role == "checkbox" and "checked" in it.states for it in changes.changed):
            return True
    return any(
        it.ref in here and (it.role in ("menuitem", "list") or "focused" in it.states)
        for it in changes.added
    ) or any(it.role == "combobox" and "expanded" in it.states for it in changes.changed)
