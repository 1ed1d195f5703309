"""Closing windows as a person would, so that no unsaved work is lost."""

import time
from collections.abc import Sequence

from deskhand.engine import windows
from deskhand.engine.call import Call
from deskhand.engine.finder import blocked
from deskhand.engine.pulse import POLL, Pulse
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame
from deskhand.model.quoting import quote


async def close_all(call: Call, targets: Sequence[Frame]) -> None:
    """Ask each window to close, and stop at the first that asks a question."""
    with Pulse(call.desktop) as pulse:
        for target in sorted(targets, key=lambda frame: frame.is_dialog):
            await _close(call, pulse, target)


async def _close(call: Call, pulse: Pulse, target: Frame) -> None:
    deadline = time.monotonic() + call.options.timeout_or()
    before: set[object] | None = None
    while True:
        beats = pulse.beats
        frames = await call.session.frames()
        if not (frame := next((it for it in frames if it.key == target.key), None)):
            return
        question = windows.front(frame, frames)
        if before is not None:
            new = (it for it in windows.family(frame, frames) if it.key not in before)
            question = next(new, question)
        if question is not frame:
            call.session.make_current(question, frames)
            error = blocked(call, question)
            error.delivered = "no" if before is None else "yes"
            raise error
        if before is None:
            before = {it.key for it in frames}
            await call.desktop.windows.close(frame)
        elif time.monotonic() > deadline:
            call.session.make_current(frame, frames)
            raise DeskhandError(
                "no_effect",
                f"{call.refs.of_window(frame)} {quote(frame.title)} has not closed",
                "deskhand snapshot",
                delivered="yes",
            )
        await pulse.after(beats, POLL)
