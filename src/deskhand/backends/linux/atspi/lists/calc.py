"""The cells of LibreOffice Calc, by way of its formula bar."""

from deskhand.backends import polling
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.raw import Raw, state_bits
from deskhand.model.errors import DeskhandError

_LIMIT = 2.0


async def set_cell(gateway: Gateway, cell: Raw, text: str) -> bool:
    """Typed keys would be completed and corrected, and the cell's own editor drops a write."""
    line = _formula_line(cell)
    if not line or not (bar := line.ancestor(Role.TOOL_BAR)):
        return False
    tools = await gateway.one(bar.ref, protocol.GET_CHILDREN) or []
    kinds = await gateway.ask([(tool, protocol.GET_ROLE) for tool in tools])
    buttons = [tool for tool, kind in zip(tools, kinds, strict=True) if kind == Role.PUSH_BUTTON]
    if len(buttons) < 3:
        return False
    # They are in this order in any language. The last two show only while a cell is being edited.
    begin, cancel, accept = buttons[-3:]
    if await _has(gateway, accept, State.SHOWING, 0):
        return False
    await gateway.deliver(cell.ref, protocol.GRAB_FOCUS)
    if not await _has(gateway, cell.ref, State.FOCUSED | State.SELECTED, _LIMIT):
        return False
    # The app crashes if the line is written to where it may not edit: in an array, or beside a
    # selection that is locked. So an edit is tried first, and given up again, or the text would be
    # corrected as if typed.
    if (await gateway.one(line.ref, protocol.GET_TEXT, 0, -1) or "").startswith("{="):
        hint = "select the whole array, and press delete"
        raise DeskhandError("read_only", "the cell is part of an array formula", hint)
    await gateway.deliver(begin, protocol.DO_ACTION, 0)
    if not await _has(gateway, accept, State.SHOWING, _LIMIT):
        message = "the app would not let the cell be edited"
        raise DeskhandError("no_effect", message, "deskhand dialog", delivered="yes")
    await gateway.deliver(cancel, protocol.DO_ACTION, 0)
    await _has(gateway, begin, State.SHOWING, _LIMIT)
    if not await gateway.deliver(line.ref, protocol.SET_TEXT, text):
        return False
    if await _has(gateway, accept, State.SHOWING, _LIMIT):
        await gateway.deliver(accept, protocol.DO_ACTION, 0)
    return True


async def drop_stale_text(gateway: Gateway, cell: Raw) -> None:
    """The current cell keeps its old text once it is emptied. The formula bar does not."""
    if line := _formula_line(cell):
        facts = [(line.ref, protocol.CHARACTER_COUNT), (cell.ref, protocol.VALUE)]
        if await gateway.ask(facts) == [0, 0]:
            cell.text = ""


def _formula_line(cell: Raw) -> Raw | None:
    top = cell
    while top.parent:
        top = top.parent
    lines = (raw for raw in top.descendants() if raw.role == Role.PARAGRAPH)
    return next((line for line in lines if line.ancestor(Role.TOOL_BAR)), None)


async def _has(gateway: Gateway, ref: Ref, states: int, seconds: float) -> bool:
    """Whether an object has any of the states, or gets one in time."""

    async def has_one() -> bool:
        return bool(state_bits(await gateway.one(ref, protocol.GET_STATE)) & states)

    return await polling.until(has_one, seconds)
