"""Other tools' commands that are one of ours with an argument filled in."""

from deskhand.commands import arrange, look, read
from deskhand.commands.core import lines
from deskhand.commands.core.common import TargetArg
from deskhand.commands.core.declare import COMMANDS, command
from deskhand.commands.read import Value
from deskhand.engine.session.call import Call
from deskhand.model.elements import Snapshot

_VALUE = COMMANDS["get"].text


@command(hidden=True, example="title", text=_VALUE)
async def title(call: Call) -> Value:
    """The title that `window get` shows."""
    return Value((await arrange.get(call)).window.title)


@command(hidden=True, example="box @b1", text=_VALUE)
async def box(call: Call, target: TargetArg) -> Value:
    """The same as `get bounds`."""
    return await read.get(call, "bounds", target)


@command(hidden=True, example="children @g1", text=lines.snapshot)
async def children(call: Call, target: TargetArg) -> Snapshot:
    """The same as `snapshot --in TARGET --depth 1`."""
    return await look.snapshot_(call, inside=target, depth=1)
