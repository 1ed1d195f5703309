"""Which connections may be a window's, where one proxy speaks for every process of a sandbox."""

import contextlib
from collections.abc import Awaitable, Callable

from deskhand.backends.linux.atspi.bus import Bus
from deskhand.backends.linux.atspi.link.gateway import AppGoneError
from deskhand.backends.linux.atspi.link.protocol import State
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading import details, toplevels
from deskhand.backends.linux.atspi.reading.walk import Walk
from deskhand.backends.seam.reading import Reach
from deskhand.model.native import Frame


async def names_for(
    bus: Bus, frame: Frame, frames: Callable[[], Awaitable[list[Frame]]]
) -> list[str]:
    if not (shared := bus.shared_names_of(frame.pid)):
        return bus.names_of(frame.pid)
    tops: list[Raw] = []
    kin = [it for it in await frames() if bus.shared_names_of(it.pid) == shared]
    if all(it.pid == frame.pid for it in kin):
        return bus.names_of(frame.pid)
    for name in shared:
        with contextlib.suppress(AppGoneError):
            app = await bus.app(name, frame.app)
            own = await Walk(app, Reach.SCREEN).children_of([Raw(app.gateway.root)])
            await details.measure(app.gateway, app.toolkit, own)
            tops += (it for it in own if it.states & (State.SHOWING | State.VISIBLE))
    top = toplevels.pair(kin, tops).get(frame.id)
    strangers = [it for it in kin if it.pid != frame.pid]
    if top and frame.pid and toplevels.is_sure(frame, strangers, top):
        bus.assign(top.ref[0], frame.pid)
    return [it for it in bus.names_of(frame.pid) if it not in bus.shared_names_of(frame.pid)]
