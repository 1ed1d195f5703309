"""Setting a slider or a spin button to a number."""

from collections.abc import Awaitable, Callable
from decimal import Decimal
from functools import partial

from deskhand.backends.seam.input import Direction
from deskhand.engine.act import keys, read_back
from deskhand.engine.act.approach import gate, scrolling
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals, judge
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import commit, leaving, writing
from deskhand.engine.act.kinds.focus import take_focus
from deskhand.model import numbers
from deskhand.model.geometry import Point
from deskhand.model.native import NATIVE

_MOST_STEPS, _MOST_SINGLE_STEPS = 2000, 30
_BACK: dict[Direction, Direction] = {"right": "left", "left": "right", "up": "down", "down": "up"}


async def fill(act: Act, text: str) -> Goal:
    node = act.node
    writing.check_writable(act, node)
    limits = await act.call.of(node).controls.limits(node)
    mark = numbers.decimal_mark(node.value or "", node.number)
    # Where the number is shown scaled, as a percentage may be, the limits are not its own.
    limits = limits if (known := judge.scale_of(node)) else None
    scale = known or 1
    wanted = _wanted(act, text, mark, limits and (limits[0] * scale, limits[1] * scale))
    is_slider = node.role == "slider"
    slack = Decimal(str((limits[1] - limits[0]) / 100)) if limits and is_slider else Decimal(0)
    goal = goals.HoldsNumber(node, wanted, slack)
    if read_back.is_already_met(act, goal):
        return goal

    async def by_call() -> bool:
        # A page's field is not left after a call, and so is not checked.
        must_leave = not is_slider and node.source == NATIVE and not leaving.is_native(node)
        if (must_leave or judge.may_be_only_shown(node)) and act.send.may_input:
            return False
        return scale == 1 and await act.send.by_call(
            node, lambda it: it.set_number(node, float(wanted))
        )

    async def by_keys() -> bool:
        if is_slider and not node.focusable and act.send.may_point:
            return await _step_to(act, wanted, partial(_wheel, act, await gate.point_on(act, node)))
        await take_focus(act, node)
        if is_slider:
            return await _step_to(act, wanted, lambda way, count: keys.press(act, *[way] * count))
        await writing.replace_all(act, None, numbers.spelt(wanted, mark or "."), False)
        # The number is taken when the field is left.
        return await keys.press(act, "tab")

    await scrolling.reveal(act, node, must=False)
    await commit.enter(act, node)
    await read_back.pursue(act, goal, by_call, by_keys, repeatable=True)
    if node.needs_moving and act.send.may_input and _is_unheeded(act):
        await _nudge(act, "left" if limits and 2 * float(wanted) > sum(limits) else "right")
        if not await read_back.meets(act, goal, 0):
            await by_call()
    return goal


async def _nudge(act: Act, way: Direction) -> None:
    """A step away from the nearer limit, and one back, tell the app of the number."""
    node = act.node
    if node.focusable:
        await take_focus(act, node)
        await keys.press(act, way, _BACK[way])
    elif act.send.may_point:
        point = await gate.point_on(act, node)
        turn: Direction = "up" if way == "right" else "down"
        await _wheel(act, point, turn, 1)
        await _wheel(act, point, _BACK[turn], 1)


def _is_unheeded(act: Act) -> bool:
    """Whether a call has changed nothing but the slider itself."""
    changes, own = act.watch.diff(), act.view.refs.get(act.node)
    others = [it for it in (*changes.added, *changes.removed, *changes.changed) if it.ref != own]
    return act.delivery.route == "api" and not others


def _wanted(act: Act, text: str, mark: str | None, limits: tuple[float, float] | None) -> Decimal:
    meanings = numbers.readings(text)
    if len(meanings) > 1 and mark == "," and "," in text:
        one, other = map(numbers.spelt, meanings)
        raise act.fail("usage", f"could take that as {one} or as {other}", "write one of those")
    if not meanings or (limits and not limits[0] <= float(meanings[0]) <= limits[1]):
        span = f" from {limits[0]:.15g} to {limits[1]:.15g}" if limits else ""
        details = {"minimum": limits[0], "maximum": limits[1]} if limits else {}
        raise act.fail("usage", f"takes a number{span}", "give a number in that range", **details)
    return meanings[0]


async def _wheel(act: Act, at: Point, way: Direction, count: int) -> bool:
    return await act.send.by_input("pointer", lambda it: it.wheel(act.frame, at, way, count))


async def _step_to(
    act: Act, wanted: Decimal, move: Callable[[Direction, int], Awaitable[bool]]
) -> bool:
    """Work a slider with the arrow keys or the wheel, learning from one step how many it takes."""

    async def position() -> Decimal:
        fresh = await act.watch.current(act.node)
        return (judge.shown_number(fresh) if fresh else None) or Decimal(0)

    async def moved(way: Direction, count: int) -> Decimal:
        """Back, if the count is negative. Gives where it has come to."""
        start = await position()

        async def has_moved() -> bool:
            return await position() != start

        await move(way if count > 0 else _BACK[way], abs(count))
        await act.watch.settle(has_moved)
        return await position()

    start = await position()
    ways: tuple[Direction, Direction] = ("right", "up") if wanted > start else ("left", "down")
    for way in ways:
        if step := (now := await moved(way, 1)) - start:
            break
    else:
        return True
    if not 0 < abs(count := round((wanted - now) / step)) <= _MOST_STEPS:
        return True
    now = await moved(way, count)
    # Its steps may be of different sizes. This ends at the first that does not come nearer.
    for _ in range(_MOST_SINGLE_STEPS):
        if not (gap := abs(now - wanted)):
            break
        count = 1 if (wanted > now) == (step > 0) else -1
        if (new_gap := abs((now := await moved(way, count)) - wanted)) >= gap:
            if new_gap > gap:
                await moved(way, -count)
            break
    return True
