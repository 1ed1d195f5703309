"""Pictures"""

import re
from typing import Annotated, Literal

from msgspec import Struct

from deskhand.commands.core import lines
from deskhand.commands.core.common import MAX_PIXELS, MAX_SIZE, TargetArg
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.act import overlay
from deskhand.engine.act.approach import scrolling
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.pictures import capture
from deskhand.engine.pictures.screenshot import LONGEST_ZOOMED, Size, Take, format_of
from deskhand.engine.session.call import Call
from deskhand.model.durations import parse_duration
from deskhand.model.elements import Outcome, Screenshot
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.selectors import Target, parse_target


class Overlay(Struct):
    overlay: bool


def _region(text: str) -> Rect:
    found = re.fullmatch(r"(-?\d{1,6}),(-?\d{1,6}),(\d{1,6}),(\d{1,6})", text.replace(" ", ""))
    if found and (region := Rect(*map(int, found.groups()))).width and region.height:
        return region
    raise DeskhandError(
        "usage",
        "a region is X,Y,W,H in screen pixels, with a width and height above 0",
        "deskhand screenshot --region 0,0,800,600",
    )


@command(example="screenshot --annotate", text=lines.screenshot)
async def screenshot(
    call: Call,
    path: Annotated[
        str | None, Arg("a .png or .jpg file (default: a new PNG in a private folder)")
    ] = None,
    *,
    screen: Annotated[
        int | None,
        Arg(
            "the whole desktop, or monitor N of `displays`",
            metavar="[N]",
            span=(0, 99),
            bare="0",
            shape=re.compile(r"\d+"),
        ),
    ] = None,
    of: Annotated[Target | None, Arg("only this element", parse_target, "TARGET")] = None,
    region: Annotated[Rect | None, Arg("this part of the screen", _region, "X,Y,W,H")] = None,
    annotate: Annotated[bool, Arg("draw refs: of controls, or on a screen of windows")] = False,
    zoom: Annotated[
        int, Arg(f"enlarge N times, to {LONGEST_ZOOMED} px at most", metavar="N", span=(1, 16))
    ] = 1,
    max_size: Annotated[int | None, MAX_SIZE] = None,
    max_pixels: Annotated[int | None, MAX_PIXELS] = None,
) -> Screenshot:
    """Save a picture of the current window, even if others cover it.

    `click X,Y --in-image` clicks a point of the last picture, whatever its scale and origin.
    """
    if sum(it is not None for it in (screen, of, region)) > 1:
        raise DeskhandError(
            "usage", "give one of --screen, --of and --region", "deskhand screenshot --help"
        )
    format_of(path)
    take = Take(call, annotate)
    if area := region if screen is None else await _monitor(call, screen):
        await take.of_area(area)
    else:
        await take.of_window(of)
    return await take.save(path, Size(max_size, max_pixels, zoom))


async def _monitor(call: Call, number: int) -> Rect:
    if not number:
        return await capture.screen_of(call.session).bounds()
    displays = await call.desktop.windows.displays()
    if found := next((it for it in displays if it.number == number), None):
        return found.bounds
    message = f"there is no monitor {number}; the last is {len(displays)}"
    raise DeskhandError("not_found", message, "deskhand displays", candidates=[])


def _highlight_text(result: Outcome) -> list[str]:
    return [f"highlighted {lines.element(result.target) if result.target else result.window.ref}"]


@command(effect="action", example="highlight @b1", text=_highlight_text)
async def highlight(
    call: Call,
    target: TargetArg,
    *,
    duration: Annotated[float, Arg("how long it stays (default: 2s)", parse_duration, "T")] = 2.0,
) -> Outcome:
    """Draw a ring around an element, for a person who is watching. It is in no screenshot."""

    async def run(act: Act) -> Goal:
        await scrolling.reveal(act, act.node)
        if not await overlay.ring(act, target, duration):
            raise act.fail("covered", "is not on the screen", "deskhand window focus")
        return goals.InView(act.node)

    return await perform(call, target, Action(run, needs_enabled=False))


@command(
    name="overlay",
    effect="changes",
    aliases=["cursor-overlay"],
    example="overlay on",
    text=lambda result: [f"the overlay is {'on' if result.overlay else 'off'}"],
)
async def overlay_(call: Call, state: Annotated[Literal["on", "off"], Arg("which")]) -> Overlay:
    """Draw a ring wherever this session acts. It takes no input, and is in no screenshot."""
    screen = call.desktop.need(call.desktop.screen, "overlay")
    call.session.overlay = state == "on"
    if state == "off":
        await screen.unmark()
    return Overlay(call.session.overlay)
