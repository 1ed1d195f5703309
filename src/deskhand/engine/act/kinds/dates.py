"""Filling a page's date or time, which has a field for each of its parts."""

import re
from decimal import Decimal

from deskhand.engine.act import keys, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import leaving, writing
from deskhand.engine.act.kinds.focus import take_focus
from deskhand.model import moments, roles
from deskhand.model.native import Node

_PART = re.compile(rf"({'|'.join(moments.PARTS)})( |$)")


def parts_of(holder: Node) -> dict[str, Node]:
    """Empty for anything else, and in a browser that does not name them in English."""
    fields = [it for it in holder.children if it.role in roles.FIELDS]
    parts = {found[1]: it for it in fields if (found := _PART.match(it.name))}
    is_whole = len(parts) == len(fields) > 1 and not leaving.is_native(holder)
    # A form's own fields may have those names too, and keys would add to what they hold.
    numbers = (it for kind, it in parts.items() if kind != moments.HALF)
    return (
        parts
        if is_whole and all(it.role == "spinbutton" and not it.editable for it in numbers)
        else {}
    )


async def fill(act: Act, parts: dict[str, Node], text: str) -> Goal:
    if not (wanted := moments.split(text, parts)):
        form = moments.example(parts)
        raise act.fail("usage", f"takes a value such as {form}", "write it in that way")
    for part in parts.values():
        writing.check_writable(act, part)
    aims = {part: _goal(part, wanted[kind]) for kind, part in parts.items()}
    for kind, part in parts.items():
        if not read_back.is_already_met(act, aims[part]):
            await take_focus(act, part)
            # It takes a word by its first letter.
            await keys.send_text(act, wanted[kind].removesuffix("M"))
            # The call that focuses the next part would overtake keys that are still on their way.
            if not await read_back.meets(act, aims[part]):
                return aims[part]
    for goal in aims.values():
        if act.delivery.count and not await read_back.meets(act, goal):
            break
    return goal


def _goal(part: Node, text: str) -> goals.HoldsNumber | goals.HoldsText:
    if text.isdecimal():
        return goals.HoldsNumber(part, Decimal(text))
    return goals.HoldsText(part, text, part.value)
