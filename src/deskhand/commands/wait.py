"""Wait"""

import asyncio
import re
from typing import Annotated

from msgspec import Struct

from deskhand.commands.core import lines
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.desktop import notifications
from deskhand.engine.session.call import Call
from deskhand.engine.wait import waits
from deskhand.model.durations import format_duration, parse_duration
from deskhand.model.elements import Element, Window
from deskhand.model.errors import DeskhandError
from deskhand.model.selectors import Term, parse_selector, parse_state, words
from deskhand.model.shell import Notification

_LOOKS_LIKE_TIME = re.compile(r"[\d.]+\s*(ms|s|m|h)?", re.I)


class Waited(Struct, omit_defaults=True):
    element: Element | None = None
    window: Window | None = None
    notification: Notification | None = None
    # Seconds, when nothing was waited for but time.
    slept: float | None = None


def _text(result: Waited) -> list[str]:
    if result.slept is not None:
        return [f"slept {format_duration(result.slept)}; nothing was checked"]
    if result.notification:
        return [lines.notification(result.notification)]
    if result.window:
        return [lines.window(result.window)]
    return [lines.element(result.element) if result.element else "done"]


@command(aliases=["wait-for"], example='wait --text "Saved"', text=_text)
async def wait(
    call: Call,
    target: Annotated[
        str | None, Arg("a selector, or a time to sleep", metavar="SELECTOR|T")
    ] = None,
    *,
    text: Annotated[str | None, Arg("text in any name or value")] = None,
    notification: Annotated[
        str | None, Arg("a notification with this text", metavar="TEXT")
    ] = None,
    gone: Annotated[bool, Arg("wait for it to go")] = False,
    state: Annotated[
        str | None, Arg("wait for it to be checked, enabled, ...", parse_state, "S")
    ] = None,
    value: Annotated[str | None, Arg("wait for it to have this value", metavar="V")] = None,
    value_contains: Annotated[str | None, Arg("or one that holds this", metavar="V")] = None,
    focused: Annotated[bool, Arg("with --window: wait for it to have the focus")] = False,
    stable: Annotated[bool, Arg("wait for the window to stop changing")] = False,
    idle: Annotated[
        float, Arg("with --stable: for how long (default: 500ms)", parse_duration, "T")
    ] = 0.5,
) -> Waited:
    """Wait for an element, text, a window or rest. The exit status is 2 if time runs out.

    With only `--window` or `--app`, waits for that window.
    """
    asked = (("state", state), ("value", value), ("value~", value_contains))
    conditions = [Term(key, it) for key, it in asked if it is not None]
    subjects = (target is not None) + (text is not None) + (notification is not None) + stable
    of_window = not subjects and (call.options.window or call.options.app)
    if subjects > 1 or not (subjects or of_window) or text == "":
        raise _misuse(
            "give one of SELECTOR, T, --text, --notification, --stable, --window and --app"
        )
    sleeps = target is not None and _LOOKS_LIKE_TIME.fullmatch(target)
    if (conditions and (of_window or stable or sleeps)) or (gone and (stable or sleeps)):
        raise _misuse("--gone, --state and --value need something to be about")
    if notification is not None:
        if conditions or focused:
            raise _misuse("--notification goes only with --gone")
        return Waited(notification=await notifications.wait_for(call, notification, gone=gone))
    if of_window:
        return Waited(window=await waits.for_window(call, gone=gone, focused=focused))
    if stable:
        if not await waits.for_rest(call, idle):
            raise DeskhandError("timeout", "the window is still changing", "deskhand diff")
        return Waited()
    if target and sleeps:
        seconds = parse_duration(target)
        await asyncio.sleep(seconds)
        return Waited(slept=seconds)
    selector = words(text) if text else parse_selector(target or "")
    conditions += [Term("state", "focused")] if focused else []
    if gone:
        await waits.for_absence(call, selector.narrowed(*conditions))
        return Waited()
    return Waited(element=await waits.for_element(call, selector, conditions))


def _misuse(why: str) -> DeskhandError:
    return DeskhandError("usage", f"wait: {why}", "deskhand wait --help")
