"""For the inspector"""

from deskhand.commands.core.common import TargetArg
from deskhand.commands.core.declare import COMMANDS, command
from deskhand.commands.read import Value
from deskhand.engine.find import naming
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.call import Call
from deskhand.model.errors import DeskhandError


@command(hidden=True, example="selector @b1", text=COMMANDS["get"].text)
async def selector(call: Call, target: TargetArg) -> Value:
    """The shortest selector that picks out an element alone in its window."""
    finder = await Finder.begin(call)
    _, text = await naming.of_element(finder, call.ref(*await finder.one(target)))
    if text is None:
        raise DeskhandError("ambiguous", "no selector picks it out alone", "use its ref")
    return Value(text)
