"""Click and point"""

from dataclasses import replace
from typing import Annotated, Literal

from msgspec import Struct

from deskhand.backends.seam.input import Button, Direction
from deskhand.commands.core import lines
from deskhand.commands.core.common import TargetArg
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.goals import Goal, NoGoal
from deskhand.engine.act.kinds import ends, pointer
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.find import windows
from deskhand.engine.session.call import Call
from deskhand.model.durations import parse_duration
from deskhand.model.elements import Outcome
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point
from deskhand.model.keys import parse_modifiers
from deskhand.model.selectors import Target, parse_target

ButtonArg = Annotated[Button, Arg("the button (default: left)")]
InImage = Annotated[bool, Arg("X,Y is a point of the last screenshot")]
Notches = Annotated[int, Arg("notches of the wheel (default: 5)", metavar="N", span=(1, 10_000))]


class Position(Struct):
    x: int
    y: int


def _point(target: Target | None) -> Point | None:
    return target if isinstance(target, Point) else None


@command(
    effect="action", aliases=["mouse-click"], example="click @b1", text=lines.outcome("clicked")
)
async def click(
    call: Call,
    target: TargetArg,
    *,
    right: Annotated[bool, Arg("with the right button")] = False,
    middle: Annotated[bool, Arg("with the middle button")] = False,
    count: Annotated[int, Arg("2 for a double click", metavar="N", span=(1, 100))] = 1,
    modifiers: Annotated[
        tuple[str, ...], Arg("keys to hold, such as ctrl+shift", parse_modifiers, "KEYS")
    ] = (),
    in_image: InImage = False,
) -> Outcome:
    """Click an element, and show what that changed."""
    if right and middle:
        raise DeskhandError("usage", "give --right or --middle, not both", "deskhand click --help")
    button: Button = "right" if right else "middle" if middle else "left"
    if in_image:
        return await _click_in_image(call, target, button, count, modifiers)
    if isinstance(target, Point):
        await pointer.check_not_covered(call, target)
    action = Action(
        lambda act: pointer.click(act, _point(target), button, count, modifiers), presses=True
    )
    return await perform(call, target, action)


async def _click_in_image(
    call: Call, target: Target, button: Button, count: int, modifiers: tuple[str, ...]
) -> Outcome:
    if not isinstance(target, Point):
        raise DeskhandError("usage", "--in-image takes X,Y", "deskhand click 120,80 --in-image")
    if not call.session.last_shot:
        raise DeskhandError("usage", "there is no screenshot to click in", "deskhand screenshot")
    spot, frames = call.session.last_shot.spot(target), await call.session.frames()
    frame, point = spot.now(frames)
    if (named := windows.named(call, frames)) and frame not in (
        named,
        *windows.family(named, frames),
    ):
        raise DeskhandError(
            "usage",
            f"{target} of the screenshot is not in the window that was named",
            "leave out --app and --window",
        )
    # The click is for the window in the picture, whatever has come on top of it since.
    call.options = replace(call.options, app=None, window=call.refs.of_window(frame))

    async def run(act: Act) -> Goal:
        await act.send.device()
        _, point = spot.now(await call.session.frames())
        return await pointer.click(act, point, button, count, modifiers)

    return await perform(call, point, Action(run, presses=True))


@command(
    effect="action",
    aliases=["dblclick"],
    example="double-click @o3",
    text=lines.outcome("double-clicked"),
)
async def double_click(call: Call, target: TargetArg, *, in_image: InImage = False) -> Outcome:
    """Double-click an element."""
    return await click(call, target, count=2, in_image=in_image)


@command(effect="action", example="triple-click @t1", text=lines.outcome("triple-clicked"))
async def triple_click(call: Call, target: TargetArg, *, in_image: InImage = False) -> Outcome:
    """Triple-click an element, which selects a line of text."""
    return await click(call, target, count=3, in_image=in_image)


@command(effect="action", example="right-click @o3", text=lines.outcome("right-clicked"))
async def right_click(call: Call, target: TargetArg, *, in_image: InImage = False) -> Outcome:
    """Open an element's context menu. `menu ITEM` then chooses from it."""
    return await click(call, target, right=True, in_image=in_image)


@command(
    effect="action",
    aliases=["mouse move", "mouse-move"],
    example="hover @b1",
    text=lines.outcome("pointed at"),
)
async def hover(call: Call, target: TargetArg) -> Outcome:
    """Move the pointer onto an element or to X,Y, and leave it there."""
    action = Action(lambda act: pointer.hover(act, _point(target)), needs_enabled=False)
    return await perform(call, target, action)


@command(
    effect="action", aliases=["mouse drag"], example="drag @o1 @o4", text=lines.outcome("dragged")
)
async def drag(
    call: Call,
    source: Annotated[Target, Arg("what to pick up", parse_target, "FROM")],
    destination: Annotated[
        Target, Arg("where to drop it; a ref may be in another app", parse_target, "TO")
    ],
    *,
    duration: Annotated[
        float, Arg("how long the move takes (default: 250ms)", parse_duration, "T")
    ] = 0.25,
) -> Outcome:
    """Drag one thing onto another."""
    action = Action(lambda act: pointer.drag(act, _point(source), destination, duration))
    return await perform(call, source, action)


@command(effect="action", example="scroll down 10 --on @g2", text=lines.outcome("scrolled"))
async def scroll(
    call: Call,
    direction: Annotated[Literal["up", "down", "left", "right", "top", "bottom"], Arg("which way")],
    amount: Notches = 5,
    *,
    on: Annotated[
        Target | None,
        Arg("what to scroll (default: the page or longest list)", parse_target, "TARGET"),
    ] = None,
    smooth: Annotated[bool, Arg("a notch at a time")] = False,
) -> Outcome:
    """Turn the wheel, or go to the top or bottom, and show what comes into view."""

    async def run(act: Act) -> Goal:
        if direction == "top" or direction == "bottom":
            return await ends.scroll(act, _point(on), down=direction == "bottom")
        return await pointer.scroll(act, _point(on), direction, amount, smooth)

    return await perform(call, on, Action(run))


@command(
    effect="action",
    aliases=["scroll-into-view"],
    example='scroll-to "Item 27"',
    text=lines.outcome("scrolled to"),
)
async def scroll_to(call: Call, target: TargetArg) -> Outcome:
    """Scroll an element into view. Other actions do this by themselves."""
    return await perform(call, target, Action(pointer.scroll_to, needs_enabled=False))


async def _at_pointer(call: Call) -> Point:
    return await call.desktop.need(call.desktop.input, "real input").pointer()


@command(
    name="mouse down",
    effect="action",
    aliases=["mouse-down"],
    example="mouse down",
    text=lines.outcome("pressed on"),
)
async def mouse_down(call: Call, button: ButtonArg = "left") -> Outcome:
    """Press a button where the pointer is, and hold it until `mouse up`."""

    async def run(act: Act) -> Goal:
        await act.send.by_input("pointer", lambda device: device.button(act.frame, button, True))
        return NoGoal()

    return await perform(call, await _at_pointer(call), Action(run))


@command(
    name="mouse up",
    effect="action",
    aliases=["mouse-up"],
    example="mouse up",
    text=lines.outcome("released"),
)
async def mouse_up(call: Call, button: ButtonArg = "left") -> Outcome:
    """Let go of a button."""
    device = call.desktop.need(call.desktop.input, "real input")

    async def run(act: Act) -> Goal:
        await act.send.device(activate=False)
        await act.send.by_input("pointer", lambda _: device.button(None, button, False))
        assert act.send.loan
        act.send.loan.keep_pointer = True
        return NoGoal()

    try:
        return await perform(call, None, Action(run))
    finally:
        # It must come up even if its window has gone.
        await device.button(None, button, False)


@command(
    name="mouse wheel",
    effect="action",
    aliases=["mouse-wheel", "mouse scroll"],
    example="mouse wheel down 3",
    text=lines.outcome("scrolled"),
)
async def mouse_wheel(
    call: Call, direction: Annotated[Direction, Arg("which way")], amount: Notches = 5
) -> Outcome:
    """Turn the wheel where the pointer is."""
    return await scroll(call, direction, amount, on=await _at_pointer(call))


@command(
    name="mouse position",
    aliases=["get-mouse-position"],
    example="mouse position",
    text=lambda at: [f"{at.x},{at.y}"],
)
async def mouse_position(call: Call) -> Position:
    """Say where the pointer is."""
    point = await _at_pointer(call)
    return Position(point.x, point.y)
