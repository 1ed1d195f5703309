"""Reading a goal back from the app, and handing both to the judge."""

from collections.abc import Awaitable, Callable
from functools import partial

from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals, judge
from deskhand.engine.act.judging.goals import ElementGoal, Goal, Seen
from deskhand.engine.act.judging.judge import Missed, Unverifiable, Verdict
from deskhand.model.elements import Diff

# Sends something and says True, or has no way to and says False.
Route = Callable[[], Awaitable[bool]]

# How long a goal is waited for when there is no other route to try.
GOAL_LIMIT = 2.0
# Typed text is often never echoed, and a formula never shown.
_TYPING_LIMIT = 1.0
_READS_TEXT = (goals.HoldsText, goals.GainedText)


async def now(act: Act, goal: Goal) -> Verdict:
    seen = await _see(act, goal)
    act.read_backs.append((goal, seen, act.delivery.count))
    return judge.verdict(goal, seen)


async def settled(act: Act, goal: Goal, patience: float = GOAL_LIMIT) -> Verdict:
    """Wait until the app is at rest with the goal met, or patience has run out."""
    verdict: Verdict = Missed("")

    async def is_final() -> bool:
        nonlocal verdict
        return _is_final(verdict := await now(act, goal))

    async def has_moved_on(text: str | None) -> bool:
        return await is_final() or last_seen(act).text != text

    first = len(act.read_backs)
    limit = _TYPING_LIMIT if isinstance(goal, goals.GainedText | goals.CellShows) else GOAL_LIMIT
    await act.watch.settle(is_final, min(patience, limit))
    # A busy app shows typed text late, so it is waited for while more keeps coming.
    while patience and isinstance(verdict, Missed) and isinstance(goal, _READS_TEXT):
        if act.read_backs[first][1].text == last_seen(act).text:
            break
        first = len(act.read_backs) - 1
        await act.watch.activity.until(partial(has_moved_on, last_seen(act).text), GOAL_LIMIT)
    return verdict


async def meets(act: Act, goal: Goal, patience: float = GOAL_LIMIT) -> bool:
    return not isinstance(await settled(act, goal, patience), Missed)


def is_already_met(act: Act, goal: ElementGoal) -> bool:
    """By the reading in which the target was found."""
    seen = Seen(goal.node, goal.node.value, window=act.frame)
    return judge.verdict(goal, seen) == judge.Verified()


async def pursue(act: Act, goal: Goal, *routes: Route, repeatable: bool = False) -> Goal:
    """Try routes until the goal is met.

    After a route has sent something, the next is tried only if doing the thing twice is harmless
    (`repeatable`) and the first has changed nothing.
    """
    for route in routes:
        last_seen = act.watch.scene
        if not await route():
            continue
        is_last = not repeatable or route is routes[-1] or not act.send.may_input
        if await meets(act, goal, GOAL_LIMIT if is_last else 0) or is_last:
            break
        if act.watch.scene.contents != last_seen.contents:
            break
    return goal


async def final(act: Act, goal: Goal) -> Verdict:
    """The verdict on an action that has sent all that it will."""
    for earlier, seen, count in act.read_backs[-1:]:
        if earlier is goal and count == act.delivery.count:
            if _is_final(verdict := judge.verdict(goal, seen)):
                await act.watch.finish_settling()
                return verdict
    if isinstance(goal, ElementGoal | goals.Answered) and act.delivery.count:
        return await settled(act, goal)
    await act.watch.finish_settling()
    return await now(act, goal)


def _is_final(verdict: Verdict) -> bool:
    return not isinstance(verdict, Missed) and not (
        isinstance(verdict, Unverifiable) and verdict.may_improve
    )


def last_seen(act: Act) -> Seen:
    return act.read_backs[-1][1] if act.read_backs else Seen()


async def _see(act: Act, goal: Goal) -> Seen:
    watch = act.watch
    if not isinstance(goal, ElementGoal | goals.Answered):
        return Seen()
    has_looked = watch.scene is not watch.before
    changes = watch.diff() if has_looked else Diff()
    added = changes.added
    has_new_dialog = any(it.role == "dialog" for it in added)
    if isinstance(goal, goals.Answered):
        node = None if watch.is_closed else watch.now.by_key.get(goal.node.key)
        is_new = has_new_dialog or bool(node and watch.scene.opened_since(watch.before))
        return Seen(node, has_new_dialog=is_new)
    if isinstance(goal, goals.Reads | goals.Selects) or (
        isinstance(goal, goals.GainedText) and goal.node.is_paged
    ):
        body, selection, _ = await watch.texts.now(goal.node)
        return Seen(watch.now.by_key.get(goal.node.key, goal.node), body.text, selection=selection)
    node = await watch.current(goal.node)
    if isinstance(goal, goals.CellsHold):
        book = act.call.of(goal.node).tables.workbook(goal.node)
        assert book
        return Seen(node, entered=await book.entered(goal.area), shown=await book.read(goal.area))
    if isinstance(goal, goals.AtEnd):
        return Seen(goal.node, scrolled=await act.call.of(goal.node).geometry.scrolled(goal.node))
    if isinstance(goal, goals.Picked):
        return Seen(node, contents=watch.scene.contents)
    if isinstance(goal, goals.ChoseOnly):
        return Seen(node, items=tuple([await watch.current(it) for it in goal.items]))
    if node and has_looked and isinstance(goal, goals.HasState) and goal.state == "checked":
        if ("checked" in node.states) != goal.on and watch.shows_another(node):
            return Seen()
    if node and has_looked and isinstance(goal, goals.HasState) and goal.state == "focused":
        # Several elements may claim the focus, and only a reading of them all says which has it.
        node = watch.now.by_key.get(node.key, node)
    return Seen(
        node,
        await act.call.session.whole_value(node)
        if node and isinstance(goal, _READS_TEXT)
        else None,
        isinstance(goal, goals.InView) and await act.locate(goal.node) is not None,
        act.frame,
        bool(added),
        has_new_dialog,
        [it.name for it in (*added, *changes.changed) if it.role in ("text", "button")],
    )
