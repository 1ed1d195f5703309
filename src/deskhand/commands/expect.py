"""Wait"""

from typing import Annotated

from deskhand.backends.seam.reading import Reach
from deskhand.commands.core import lines
from deskhand.commands.core.declare import Arg, command
from deskhand.commands.look import OneElement
from deskhand.engine.content import plain_text, tables
from deskhand.engine.find import matching
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.call import Call
from deskhand.engine.wait import waits
from deskhand.engine.wait.census import Census
from deskhand.model import marks
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.quoting import quote
from deskhand.model.selectors import Selector, parse_selector, parse_state

_SHOWN = 200


def _text(result: OneElement) -> list[str]:
    return ["as expected" + (f": {lines.element(result.element)}" if result.element else "")]


@command(example="expect Name --value Ada", text=_text)
async def expect(
    call: Call,
    target: Annotated[Selector, Arg("a ref or a selector", parse_selector, "TARGET")],
    *,
    state: Annotated[str | None, Arg("checked, enabled, ...", parse_state, "S")] = None,
    value: Annotated[str | None, Arg("its whole value", metavar="V")] = None,
    text: Annotated[str | None, Arg("all that can be read in it")] = None,
    text_contains: Annotated[str | None, Arg("a part of that", metavar="TEXT")] = None,
    count: Annotated[int | None, Arg("how many elements match", metavar="N")] = None,
    negate: Annotated[bool, Arg("expect the opposite", flags=("--not", "--negate"))] = False,
) -> OneElement:
    """Wait until one element is visible, or is as described. This is for tests.

    Unlike `wait`, it names the element as an action does: by its whole name, and alone.
    """
    asked = {"state": state, "value": value, "text": text, "part": text_contains, "count": count}
    given = [(kind, str(it)) for kind, it in asked.items() if it is not None]
    if len(given) > 1:
        message = "give one of --state, --value, --text, --text-contains and --count"
        raise DeskhandError("usage", message, "deskhand expect --help")
    kind, wanted = given[0] if given else ("state", "visible")
    absence_will_do = (kind, wanted, negate) == ("state", "visible", True)

    census = Census(target, loose=False, only_visible=absence_will_do)

    async def attempt(finder: Finder) -> OneElement:
        if kind == "count" or absence_will_do:
            seen = await census.take(finder)
            if (len(seen) == count if kind == "count" else bool(seen)) == negate:
                raise DeskhandError("not_found", f"{len(seen)} found", "deskhand snapshot")
            if not (negate and count is not None and len(seen) > count):
                census.check_complete()
            return OneElement(None)
        reach = Reach.EVERYTHING if kind in ("text", "part") else Reach.SCREEN
        view, node = await (finder if kind == "state" else finder.thorough()).one(
            target, reach=reach
        )
        holds, found = await _compare(finder, node, kind, wanted)
        (element,) = call.shown(view, [node])
        if holds == negate:
            raise DeskhandError("not_found", found, "deskhand snapshot", candidates=[element])
        if (kind, holds) in (("text", True), ("part", False)):
            for note in call.notes_on(view, view.gaps_in([node])):
                raise DeskhandError(
                    "not_found", f"it cannot be told, since {note}", "deskhand text"
                )
        return OneElement(element)

    goal = {
        "state": f"be {wanted}",
        "count": f"match {wanted} elements",
        "part": f"contain {quote(wanted, _SHOWN)}",
    }.get(kind, f"have the {kind} {quote(wanted, _SHOWN)}")
    return await waits.until(call, f"{quote(target.text)} {'not ' * negate}to {goal}", attempt)


async def _compare(finder: Finder, node: Node, kind: str, wanted: str) -> tuple[bool, str]:
    """Whether it is as wanted, and how it is."""
    if kind == "state":
        holds = matching.tells_state(node, wanted)
        return holds, f"it is {'' if holds else 'not '}{wanted}"
    if "password" in node.states:
        message = "a password field does not tell what it holds"
        raise DeskhandError("unsupported", message, "expect what the app does with it")
    matching.check_tells_text(node)
    value = tables.cell_text(node) if node.role == "cell" else node.value or ""
    whole = value if kind == "value" else plain_text.readable(node, {}, {})
    found = finder.call.session.secrets.for_selectors(whole)
    if kind != "value":
        found, wanted = " ".join(found.split()), " ".join(wanted.split())
    readings = found, marks.unstruck(found)
    holds = any(wanted in it for it in readings) if kind == "part" else wanted in readings
    return holds, f"it has {quote(found, _SHOWN)}"
