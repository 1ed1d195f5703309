"""The picture that `--screenshot` adds to an answer."""

import asyncio
import time
from dataclasses import replace

from deskhand.engine.find.finder import Finder
from deskhand.engine.pictures import capture
from deskhand.engine.pictures.screenshot import Size, Take
from deskhand.engine.session import policy
from deskhand.engine.session.call import Call
from deskhand.model.elements import Screenshot
from deskhand.model.errors import DeskhandError

_FRAME = 0.03
_RESTLESS_LIMIT = 0.5


async def take(call: Call) -> Screenshot:
    """Of the window that commands now go to."""
    options = call.options
    policy.enter(call.caller.env, call.caller.cwd)
    try:
        frame = (await Finder.begin(call)).front()
    except DeskhandError:
        # The window that was named may be a dialog that has just been answered.
        call.options = replace(options, app=None, window=None)
        frame = (await Finder.begin(call)).front()
    # An app draws a moment after its tree has changed.
    await call.desktop.windows.responds(frame, _RESTLESS_LIMIT)
    deadline, last = time.monotonic() + _RESTLESS_LIMIT, None
    while time.monotonic() < deadline:
        if (image := (await capture.of_window(call.session, frame)).image) == last:
            break
        last = image
        await asyncio.sleep(_FRAME)
    shot = Take(call, annotate=False)
    await shot.of_window(None)
    return await shot.save(options.screenshot or None, Size(options.max_size, options.max_pixels))
