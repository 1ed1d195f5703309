"""Other ways in"""

import sys
from typing import TYPE_CHECKING

import msgspec

from deskhand.commands.core.declare import command
from deskhand.commands.read import Value
from deskhand.daemon import lifecycle
from deskhand.daemon.commands import Local
from deskhand.daemon.link import Link
from deskhand.daemon.places import DESKTOP_VARIABLES
from deskhand.model.elements import Window
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import escape

if TYPE_CHECKING:
    from deskhand.flows.running import Line


@command(
    local=True,
    takes_streams=True,
    example="observe --app mousepad",
    text=lambda it: [escape(str(it.value))] if it.value else [],
)
async def observe(local: Local) -> Value:
    """Browse a window's live tree in the terminal, and copy selectors from it.

    It starts on the current window. The selector that was last copied is printed at the end.
    """
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise DeskhandError("usage", "observe needs a terminal", "deskhand snapshot")
    from deskhand.frontends.inspector import Inspector

    with beside(local) as link:
        return Value(await Inspector(link, first_window(local, link)).run_async())


def beside(local: Local) -> "Line":
    """A session of its own on the same desktop, since looking moves a session's refs and diffs."""
    env, options = local.caller.env, local.options
    if options.host is not None:
        from deskhand.remote.near import RemoteLink

        return RemoteLink(options.host, options.session, local.caller)
    lifecycle.ensure(place := local.place(), env)
    record = place.record()
    assert record
    if record.backend == "mock":
        return Link(place.name, env=env)
    desktop = {name: record.env.get(name, "") for name in DESKTOP_VARIABLES}
    return Link(private=True, env=env | desktop)


def first_window(local: Local, link: "Line") -> Window:
    given = {"app": local.options.app, "window": local.options.window}
    if not local.options.host and not given["app"]:
        # A window's ref, and which one is current, are known to the session that is watched.
        with Link(local.place().name, env=local.caller.env) as watched:
            if (found := watched.call("window get", given)).ok:
                given["window"] = f"id={found.envelope['data']['window']['id']}"
    if (reply := link.call("window get", given)).ok:
        return msgspec.convert(reply.envelope["data"]["window"], Window)
    windows = link.call("windows", {}).envelope.get("data", {}).get("windows")
    if windows and not any(given.values()):
        return msgspec.convert(windows[0], Window)
    error = reply.envelope["error"]
    raise DeskhandError(error["code"], error["message"], error["hint"])
