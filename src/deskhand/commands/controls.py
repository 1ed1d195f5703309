"""Controls"""

from collections.abc import Sequence
from typing import Annotated

from deskhand.commands.core import lines
from deskhand.commands.core.common import OptionalTarget, TargetArg
from deskhand.commands.core.declare import Arg, command
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import cells, choose, own_actions, terminals
from deskhand.engine.act.kinds.toggle import set_checked, set_expanded
from deskhand.engine.act.pipeline import Action, perform
from deskhand.engine.session.call import Call
from deskhand.model import roles
from deskhand.model.elements import Outcome


@command(effect="action", example="check Subscribe", text=lines.outcome("checked"))
async def check(call: Call, target: TargetArg) -> Outcome:
    """Turn a check box, switch, radio button or toggle button on, unless it is."""
    return await perform(call, target, Action(lambda act: set_checked(act, True), roles.TOGGLES))


@command(effect="action", example="uncheck @c1", text=lines.outcome("unchecked"))
async def uncheck(call: Call, target: TargetArg) -> Outcome:
    """Turn it off, unless it is."""
    return await perform(call, target, Action(lambda act: set_checked(act, False), roles.TOGGLES))


@command(effect="action", example="toggle @c1", text=lines.outcome("toggled"))
async def toggle(call: Call, target: TargetArg) -> Outcome:
    """Turn it on if it is off, and off if it is on."""
    return await perform(call, target, Action(lambda act: set_checked(act, None), roles.TOGGLES))


@command(effect="action", example="select Country Norway", text=lines.outcome("selected in"))
async def select(
    call: Call,
    target: TargetArg,
    option: Annotated[Sequence[str], Arg("the option's whole name", or_one=True)],
) -> Outcome:
    """Choose an option of a drop-down, list, tab list or group of radio buttons.

    A list that allows it takes several.
    """

    async def run(act: Act) -> Goal:
        if len(option) > 1:
            return await choose.select_several(act, option)
        if act.node.role == "cell" and not act.node.children:
            return await cells.choose(act, option[0])
        return await choose.select(act, option[0])

    return await perform(call, target, Action(run, choose.HOLDERS, edits=True))


@command(effect="action", example="select-all @t1", text=lines.outcome("selected all"))
async def select_all(call: Call, target: OptionalTarget = None) -> Outcome:
    """Select all the text of a field, or all the items of a list."""

    async def run(act: Act) -> Goal:
        return await (terminals.select_all if terminals.is_meant(act) else choose.select_all)(act)

    return await perform(
        call, target, Action(run, roles.FIELDS | roles.COLLECTIONS, sends_keys=True)
    )


@command(effect="action", example="expand @o2", text=lines.outcome("expanded"))
async def expand(call: Call, target: TargetArg) -> Outcome:
    """Open a tree's branch, a folded section or a drop-down, unless it is open."""
    return await perform(call, target, Action(lambda act: set_expanded(act, True)))


@command(effect="action", example="collapse @o2", text=lines.outcome("collapsed"))
async def collapse(call: Call, target: TargetArg) -> Outcome:
    """Close it, unless it is closed."""
    return await perform(call, target, Action(lambda act: set_expanded(act, False)))


@command(effect="action", example="perform @t1 activate", text=lines.outcome("performed on"))
async def perform_(
    call: Call,
    target: TargetArg,
    action: Annotated[str, Arg("one of the names that `get actions` gives")],
) -> Outcome:
    """Do one of an element's own actions, such as to activate a row or to edit a cell."""
    run = Action(lambda act: own_actions.perform(act, action), presses=True)
    return await perform(call, target, run)
