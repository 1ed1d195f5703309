"""Trying each part of a desktop, in ways that its user does not notice."""

import importlib.util
from collections.abc import Awaitable, Callable

from deskhand.engine.desktop import notifications, tray
from deskhand.engine.desktop.launch import environment
from deskhand.engine.session.call import Call
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.shell import Check

Trial = Callable[[Call], Awaitable[str]]


async def checks(call: Call, *, fix: bool, quick: bool) -> list[Check]:
    found = [await _tried(call, "display", _display)]
    if health := call.desktop.health:
        changed = await health.grant() if fix else None
        found += await health.checks(environment(call), quick)
        for check in found:
            check.changed = changed if check.name == "accessibility" else None
    found += [await _tried(call, *it) for it in (("pointer", _pointer), ("capture", _capture))]
    extras = {"clipboard": _clipboard, "notifications": _notifications, "tray": _tray, "ocr": _ocr}
    return found + [await _tried(call, name, it, optional=True) for name, it in extras.items()]


async def _tried(call: Call, name: str, trial: Trial, *, optional: bool = False) -> Check:
    try:
        return Check(name, True, await trial(call), optional=optional)
    except DeskhandError as error:
        hint = error.hint.replace("deskhand doctor", "see the checks above")
        return Check(name, False, error.message, hint, optional)


async def _display(call: Call) -> str:
    displays = await call.desktop.windows.displays()
    sizes = ", ".join(f"{it.bounds.width}x{it.bounds.height}" for it in displays)
    return f"{call.desktop.backend} {call.desktop.display or ''}".strip() + f", {sizes}"


async def _pointer(call: Call) -> str:
    call.desktop.need_places("way to aim the pointer")
    device = call.desktop.need(call.desktop.input, "real input")
    async with device.exclusive():
        start = await device.pointer()
        # Of two neighbouring pixels, one may be past the edge of a monitor.
        for step in (-1, 1):
            goal = Point(max(start.x + step, 0), start.y)
            await device.move(goal)
            reached = await device.pointer()
            await device.move(start)
            if reached == goal != start:
                return "it moved by a pixel, and back"
    raise DeskhandError("no_effect", "it did not move", "let go of the mouse, and try again")


async def _capture(call: Call) -> str:
    screen = call.desktop.need(call.desktop.screen, "screen capture")
    corner = (await call.desktop.windows.displays())[0].bounds
    # Only the size is looked at, so nothing that may not be seen comes out.
    picture, _ = await screen.capture(Rect(corner.x, corner.y, 16, 16))
    if picture.size != (16, 16):
        raise DeskhandError("no_effect", "the picture has the wrong size", "deskhand screenshot")
    return "a corner of the screen was read"


async def _clipboard(call: Call) -> str:
    formats = await call.desktop.need(call.desktop.clipboard, "clipboard").formats()
    return f"its owner offers {len(formats)} formats" if formats else "it was read, and is empty"


async def _notifications(call: Call) -> str:
    return f"they are being watched; {len(await notifications.seen(call))} so far"


async def _tray(call: Call) -> str:
    return f"it holds {len(await tray.items(call))} items"


async def _ocr(call: Call) -> str:
    if not importlib.util.find_spec("rapidocr"):
        why = "it is not installed, so apps with no tree cannot be read"
        raise DeskhandError("unsupported", why, "install deskhand with its extra: deskhand[ocr]")
    return "rapidocr is installed"
