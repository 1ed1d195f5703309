"""Click and point"""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Struct

from deskhand.backends.seam.input import Button, Direction
from deskhand.commands.core import lines
from deskhand.commands.core.common import TargetArg
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import aiming, dragging, ends, pointer, window_click
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.session.call import Call
from deskhand.model.durations import parse_duration
from deskhand.model.elements import Outcome
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.geometry import OFFSET, Point
from deskhand.model.keys import parse_modifiers
from deskhand.model.selectors import Target, parse_target, parse_target_or_window

Clicked = Annotated[
    Target, Arg("a ref, a selector, X,Y or a window: title=Notes", parse_target_or_window, "TARGET")
]
ButtonArg = Annotated[Button, Arg("the button (default: left)")]
InImage = Annotated[bool, Arg("X,Y is a point of the last screenshot")]
On = Annotated[
    Target | None,
    Arg("X,Y counts from this element's corner: 120,80 or 50%,25%", parse_target, "TARGET"),
]
At = Annotated[
    Target | None, Arg("where (default: where the pointer is)", parse_target, "X,Y", shape=OFFSET)
]
Right = Annotated[bool, Arg("with the right button")]
Middle = Annotated[bool, Arg("with the middle button")]
Modifiers = Annotated[
    tuple[str, ...], Arg("keys to hold, such as ctrl+shift", parse_modifiers, "KEYS")
]
Notches = Annotated[int, Arg("notches of the wheel (default: 5)", metavar="N", span=(1, 10_000))]
_LONGEST_PATH = 1000


class Position(Struct):
    x: int
    y: int


def _point(target: Target | None) -> Point | None:
    return target if isinstance(target, Point) else None


async def _aimed(act: Act, aim: aiming.Aim) -> Point | None:
    return _point((await aim.places(act))[0])


def _button(right: bool, middle: bool) -> Button:
    if right and middle:
        raise DeskhandError("usage", "give --right or --middle, not both", "leave one out")
    return "right" if right else "middle" if middle else "left"


@command(
    effect="action", aliases=["mouse-click"], example="click @b1", text=lines.outcome("clicked")
)
async def click(
    call: Call,
    target: Clicked,
    *,
    right: Right = False,
    middle: Middle = False,
    count: Annotated[int, Arg("2 for a double click", metavar="N", span=(1, 100))] = 1,
    modifiers: Modifiers = (),
    on: On = None,
    in_image: InImage = False,
) -> Outcome:
    """Click an element or a point, and show what that changed.

    A window is clicked near its middle, where it has no control, and keeps the focus.
    """
    button = _button(right, middle)
    aim = await aiming.of(call, [await window_click.as_ref(call, target)], on, in_image)
    if isinstance(aim.target, Point):
        await pointer.check_not_covered(call, aim.target)

    async def run(act: Act) -> Goal:
        point = await _aimed(act, aim)
        if not point and not act.has_target:
            point = await window_click.free_point(act)
        return await pointer.click(act, point, button, count, modifiers)

    return await perform(call, aim.target, Action(run, presses=True))


@command(
    effect="action",
    aliases=["dblclick"],
    example="double-click @o3",
    text=lines.outcome("double-clicked"),
)
async def double_click(
    call: Call, target: Clicked, *, on: On = None, in_image: InImage = False
) -> Outcome:
    """Double-click an element."""
    return await click(call, target, count=2, on=on, in_image=in_image)


@command(effect="action", example="triple-click @t1", text=lines.outcome("triple-clicked"))
async def triple_click(
    call: Call, target: Clicked, *, on: On = None, in_image: InImage = False
) -> Outcome:
    """Triple-click an element, which selects a line of text."""
    return await click(call, target, count=3, on=on, in_image=in_image)


@command(effect="action", example="right-click @o3", text=lines.outcome("right-clicked"))
async def right_click(
    call: Call, target: Clicked, *, on: On = None, in_image: InImage = False
) -> Outcome:
    """Open an element's context menu. `menu ITEM` then chooses from it."""
    return await click(call, target, right=True, on=on, in_image=in_image)


@command(
    effect="action",
    aliases=["mouse move", "mouse-move"],
    example="hover @b1",
    text=lines.outcome("pointed at"),
)
async def hover(
    call: Call, target: Clicked, *, on: On = None, in_image: InImage = False
) -> Outcome:
    """Move the pointer onto an element or to X,Y, and leave it there."""
    aim = await aiming.of(call, [await window_click.as_ref(call, target)], on, in_image, drags=True)

    async def run(act: Act) -> Goal:
        return await pointer.hover(act, await _aimed(act, aim))

    return await perform(call, aim.target, Action(run, needs_enabled=False))


def _step(text: str) -> Point:
    if (step := Point.parse(text)) and (step.x or step.y):
        return step
    message = "--by takes DX,DY in pixels, and not 0,0"
    raise DeskhandError("usage", message, "deskhand drag @s1 --by 40,0")


@command(
    effect="action",
    aliases=["mouse drag"],
    example="drag 10%,10% 90%,10% 90%,90% --on role=canvas",
    text=lines.outcome("dragged"),
)
async def drag(
    call: Call,
    source: Annotated[Target, Arg("what to pick up, or where to start", parse_target, "FROM")],
    destination: Annotated[
        Target | None, Arg("where to go; a ref may be in another app", parse_target, "TO")
    ] = None,
    then: Annotated[
        Sequence[Target], Arg("where to go on to, in straight lines", parse_target, "THEN")
    ] = (),
    *,
    by: Annotated[Point | None, Arg("go this far, in place of TO", _step, "DX,DY")] = None,
    on: On = None,
    in_image: InImage = False,
    right: Right = False,
    middle: Middle = False,
    modifiers: Modifiers = (),
    duration: Annotated[
        float | None,
        Arg(
            "how long the move takes (default: 250ms, or less where apps keep up)",
            parse_duration,
            "T",
        ),
    ] = None,
) -> Outcome:
    """Drag one thing onto another, or draw along a path of points."""
    given, button = [source, *([destination] if destination else []), *then], _button(right, middle)
    if (len(given) > 1) == bool(by):
        message = "a drag needs FROM, and then either TO or --by DX,DY"
        raise DeskhandError("usage", message, "deskhand drag --help")
    check_size("the path", len(given), _LONGEST_PATH, "points")
    if by and in_image and isinstance(source, Point):
        given, by = [source, Point(source.x + by.x, source.y + by.y)], None
    aim = await aiming.of(call, given, on, in_image)

    async def run(act: Act) -> Goal:
        places, stays = await aim.places(act), on is not None
        return await dragging.drag(
            act, places, by=by, stays=stays, button=button, modifiers=modifiers, seconds=duration
        )

    return await perform(call, aim.target, Action(run))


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


async def _aim_mouse(
    call: Call, point: Target | None, on: Target | None, in_image: bool, *, drags: bool = False
) -> aiming.Aim:
    if not OFFSET.fullmatch(str(point)) if point else on or in_image:
        message = "give the point as X,Y"
        raise DeskhandError("usage", message, "deskhand mouse down 50%,25% --on role=canvas")
    return await aiming.of(call, [point or await _at_pointer(call)], on, in_image, drags=drags)


@command(
    name="mouse down",
    effect="action",
    aliases=["mouse-down"],
    example="mouse down",
    text=lines.outcome("pressed on"),
)
async def mouse_down(
    call: Call,
    button: ButtonArg = "left",
    point: At = None,
    *,
    on: On = None,
    in_image: InImage = False,
) -> Outcome:
    """Press a button, and hold it until `mouse up`."""
    aim = await _aim_mouse(call, point, on, in_image)
    if point and isinstance(aim.target, Point):
        await pointer.check_not_covered(call, aim.target)

    async def run(act: Act) -> Goal:
        at = await _aimed(act, aim)
        assert at
        return await dragging.press(act, at, button)

    return await perform(call, aim.target, Action(run))


@command(
    name="mouse up",
    effect="action",
    aliases=["mouse-up"],
    example="mouse up",
    text=lines.outcome("released"),
)
async def mouse_up(
    call: Call,
    button: ButtonArg = "left",
    point: At = None,
    *,
    on: On = None,
    in_image: InImage = False,
) -> Outcome:
    """Let go of a button."""
    device = call.desktop.need(call.desktop.input, "real input")
    is_aimed = point or on or in_image
    aim = await _aim_mouse(call, point, on, in_image, drags=True) if is_aimed else None

    async def run(act: Act) -> Goal:
        return await dragging.release(act, await _aimed(act, aim) if aim else None, button)

    is_mistyped = False
    try:
        return await perform(call, aim.target if aim else None, Action(run))
    except DeskhandError as error:
        is_mistyped = error.code == "usage" and aim is not None
        raise
    finally:
        # It must come up even if its window has gone.
        if not is_mistyped:
            await device.button(None, button, False)


@command(
    name="mouse wheel",
    effect="action",
    aliases=["mouse-wheel", "mouse scroll"],
    example="mouse wheel down 3",
    text=lines.outcome("scrolled"),
)
async def mouse_wheel(
    call: Call,
    direction: Annotated[Direction, Arg("which way")],
    amount: Notches = 5,
    point: At = None,
    *,
    on: On = None,
    in_image: InImage = False,
) -> Outcome:
    """Turn the wheel at a point."""
    aim = await _aim_mouse(call, point, on, in_image)

    async def run(act: Act) -> Goal:
        return await pointer.scroll(act, await _aimed(act, aim), direction, amount, False)

    return await perform(call, aim.target, Action(run))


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
