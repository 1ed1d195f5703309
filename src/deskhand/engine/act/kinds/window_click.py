"""A click on a window as a whole, which lands near its middle and works none of its controls."""

import asyncio
from dataclasses import replace

from deskhand.engine.act.approach import gate, making_room
from deskhand.engine.act.attempt import Act
from deskhand.engine.find import windows
from deskhand.engine.session.activity import Activity, persist
from deskhand.engine.session.call import Call
from deskhand.engine.session.options import TARGET_WAIT
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Node
from deskhand.model.selectors import WINDOW, Selector, Target, parse_selector

_STEPS = 40
# A control may take clicks a little beyond its box, and the window's edge resizes it.
_MARGIN = 3


async def as_ref(call: Call, target: Target) -> Target:
    """A window's selector becomes its ref. Any other target stays as it is."""
    if not isinstance(target, Selector) or not target.uses(WINDOW):
        return target
    if call.options.window is not None:
        message = "name the window once: as the target or with --window"
        raise DeskhandError("usage", message, "deskhand help windows")
    call.options = replace(call.options, window=target.text)

    async def find() -> Selector:
        frame = windows.chosen(call, await call.session.frames(), acting=True)
        return parse_selector(call.window_ref(frame))

    with Activity(call.desktop) as activity:
        return await persist(activity, find, call.options.timeout_or(TARGET_WAIT), "not_found")


async def free_point(act: Act) -> Point:
    await gate.clear_way(act, act.node)
    assert act.send.loan
    # As after a person's click, the window keeps the focus.
    act.send.loan.active = None
    if not (place := await making_room.on_screen(act, act.frame.content or act.frame.bounds)):
        raise act.fail("covered", "is not on the screen", "deskhand window snap center")
    boxes = await asyncio.gather(*map(act.locate, filter(_answers_clicks, act.watch.now.nodes)))
    taken = [it.grown(*[_MARGIN] * 4) for it in boxes if it]
    for point in _from_the_middle(place.grown(*[-_MARGIN] * 4)):
        if not any(box.contains(point) for box in taken):
            return point
    hint = f"deskhand window focus {act.call.window_ref(act.frame)}, or click one of them"
    raise act.fail("covered", "is filled by its controls", hint)


def _answers_clicks(node: Node) -> bool:
    """In a text, a click only moves the caret."""
    is_text = node.role == "textbox" and "multiline" in node.states
    return node.role in roles.CONTROLS and not is_text and "offscreen" not in node.states


def _from_the_middle(place: Rect) -> list[Point]:
    middle, steps = place.center, range(_STEPS + 1)
    points = (
        Point(place.x + (place.width - 1) * x // _STEPS, place.y + (place.height - 1) * y // _STEPS)
        for x in steps
        for y in steps
    )
    return sorted(points, key=lambda it: (it.x - middle.x) ** 2 + (it.y - middle.y) ** 2)
