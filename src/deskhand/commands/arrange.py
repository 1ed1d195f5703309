"""Windows"""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Annotated

from msgspec import Struct

from deskhand.commands.core import lines
from deskhand.commands.core.declare import Arg, command
from deskhand.commands.windows import probed
from deskhand.engine.act.judging.judge import Unverifiable, Verdict
from deskhand.engine.desktop import arrange, closing
from deskhand.engine.find import windows
from deskhand.engine.session.activity import Activity, persist
from deskhand.engine.session.call import Call
from deskhand.engine.session.options import TARGET_WAIT
from deskhand.model.elements import Window
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame

Which = Annotated[
    str | None, Arg("the window (default: the current one); see `help windows`", metavar="SEL")
]
_LONGEST_SIDE = 16_384


class Arranged(Struct):
    window: Window
    # False when the window went only part of the way; `notes` then says what was asked.
    exact: bool = True
    notes: list[str] = []


class ClosedWindow(Struct):
    # Always null: there is no window afterwards.
    window: Window | None
    closed: Window


def _text(result: Arranged) -> list[str]:
    bounds = f" bounds={result.window.bounds}" if result.window.bounds else ""
    return [lines.window(result.window) + bounds, *(f"note: {it}" for it in result.notes)]


def _point(text: str) -> Point:
    point = Point.parse(text)
    if not point or max(abs(point.x), abs(point.y)) > 2 * _LONGEST_SIDE - 1:
        raise DeskhandError("usage", "a place is X,Y, in screen pixels", "deskhand displays")
    return point


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"\s*([0-9]{1,5})\s*[xX,]\s*([0-9]{1,5})\s*", text)
    if not found or not all(1 <= int(side) <= _LONGEST_SIDE for side in found.groups()):
        message = f"a size is WxH, each from 1 to {_LONGEST_SIDE}"
        raise DeskhandError("usage", message, "deskhand window resize 800x600")
    return int(found[1]), int(found[2])


async def _chosen(call: Call, selector: str | None, *, acting: bool = True) -> Frame:
    if selector is not None:
        if call.options.window is not None:
            message = "name the window once: as SEL or with --window"
            raise DeskhandError("usage", message, "deskhand help windows")
        call.options = replace(call.options, window=selector)

    async def attempt() -> Frame:
        frames = await call.session.frames()
        return windows.named(call, frames) or windows.front(
            windows.chosen(call, frames, acting=acting), frames
        )

    with Activity(call.desktop) as activity:
        seconds = call.options.timeout_or(TARGET_WAIT) if acting else 0
        return await persist(activity, attempt, seconds, "not_found")


async def _changed(
    call: Call, selector: str | None, change: Callable[[Call, Frame], Awaitable[Frame]]
) -> Arranged:
    return Arranged(call.window(await change(call, await _chosen(call, selector))))


def _placed(call: Call, frame: Frame, verdict: Verdict) -> Arranged:
    notes = [verdict.reason] if isinstance(verdict, Unverifiable) else []
    return Arranged(call.window(frame), not notes, notes)


@command(name="window get", example="window get title=Settings", text=_text)
async def get(call: Call, selector: Which = None) -> Arranged:
    """Show a window's title, states and bounds (X,Y,W,H, with its frame)."""
    return Arranged(await probed(call, await _chosen(call, selector, acting=False)))


@command(
    name="window focus",
    aliases=["focus-window", "window activate"],
    effect="changes",
    example="window focus app=mousepad",
    text=_text,
)
async def focus(call: Call, selector: Which = None) -> Arranged:
    """Bring a window to the front, give it the keyboard, and make it current."""
    asked = await _chosen(call, selector)
    frame = await arrange.focus(call, asked)
    call.session.make_current(frame, await call.session.frames())
    notes = [] if frame.key == asked.key else ["this modal dialog has the focus in its place"]
    return Arranged(call.window(frame), not notes, notes)


@command(
    name="window raise", effect="changes", aliases=["raise"], example="window raise @w2", text=_text
)
async def raise_(call: Call, selector: Which = None) -> Arranged:
    """Put a window on top of the others, without asking for the keyboard."""
    return await _changed(call, selector, arrange.lift)


@command(
    name="window close",
    aliases=["close-window"],
    effect="changes",
    example="window close @w2",
    text=lambda result: [f"closed {lines.window(result.closed)}"],
)
async def close(call: Call, selector: Which = None) -> ClosedWindow:
    """Close a window as its close button would. A question about unsaved work stops it."""
    frame = await _chosen(call, selector)
    was = call.window(replace(frame, states=frozenset()))
    await closing.close_all(call, [frame])
    return ClosedWindow(None, was)


@command(
    name="window minimize",
    effect="changes",
    aliases=["minimize"],
    example="window minimize",
    text=_text,
)
async def minimize(call: Call, selector: Which = None) -> Arranged:
    """Minimize a window."""
    return await _changed(call, selector, lambda _, it: arrange.pose(call, it, "minimized", True))


@command(
    name="window maximize",
    effect="changes",
    aliases=["maximize"],
    example="window maximize",
    text=_text,
)
async def maximize(call: Call, selector: Which = None) -> Arranged:
    """Maximize a window."""
    return await _changed(call, selector, lambda _, it: arrange.enlarge(call, it, "maximized"))


@command(
    name="window fullscreen",
    effect="changes",
    aliases=["fullscreen"],
    example="window fullscreen",
    text=_text,
)
async def fullscreen(call: Call, selector: Which = None) -> Arranged:
    """Make a window fill its display, with no frame."""
    return await _changed(call, selector, lambda _, it: arrange.enlarge(call, it, "fullscreen"))


@command(
    name="window restore",
    effect="changes",
    aliases=["restore"],
    example="window restore",
    text=_text,
)
async def restore(call: Call, selector: Which = None) -> Arranged:
    """Undo minimize, maximize and fullscreen."""
    return await _changed(call, selector, arrange.restore)


@command(
    name="window move",
    effect="changes",
    aliases=["move-window", "move"],
    example="window move 100,80",
    text=_text,
)
async def move(
    call: Call,
    to: Annotated[Point, Arg("the top left corner of its frame", _point, "X,Y")],
    selector: Which = None,
) -> Arranged:
    """Move a window. It is restored first."""
    frame = await _chosen(call, selector)
    return _placed(
        call, *await arrange.place(call, frame, lambda it: Rect(to.x, to.y, it.width, it.height))
    )


@command(
    name="window resize",
    effect="changes",
    aliases=["resize-window", "resize"],
    example="window resize 800x600",
    text=_text,
)
async def resize(
    call: Call,
    size: Annotated[tuple[int, int], Arg("its size, with its frame", _size, "WxH")],
    selector: Which = None,
) -> Arranged:
    """Resize a window. It is restored first."""
    frame = await _chosen(call, selector)
    return _placed(call, *await arrange.place(call, frame, lambda it: Rect(it.x, it.y, *size)))


@command(name="window snap", effect="changes", example="window snap left-half", text=_text)
async def snap(
    call: Call,
    side: Annotated[
        arrange.Side,
        Arg("left-half, right-half, top-half, bottom-half, fill or center", metavar="PART"),
    ],
    selector: Which = None,
    *,
    display: Annotated[
        int | None, Arg("on this display (default: its own)", metavar="N", span=(1, 99))
    ] = None,
) -> Arranged:
    """Fit a window to a part of the work area."""
    return _placed(call, *await arrange.snap(call, await _chosen(call, selector), side, display))
