"""Wait"""

from typing import Annotated

from deskhand.backends.base import Reach
from deskhand.commands import lines
from deskhand.commands.declare import Arg, command
from deskhand.commands.look import OneElement
from deskhand.engine import matching, prose, waits
from deskhand.engine.call import Call
from deskhand.engine.finder import Finder
from deskhand.engine.selectors import Selector, parse_selector, parse_state
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node
from deskhand.model.quoting import quote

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

    async def attempt(finder: Finder) -> OneElement:
        if kind == "count" or absence_will_do:
            nodes = await _matches(finder, target)
            seen = [it for it in nodes if kind == "count" or matching.has_state(it, "visible")]
            if (len(seen) == count if kind == "count" else bool(seen)) == negate:
                raise DeskhandError("not_found", f"{len(seen)} found", "deskhand snapshot")
            return OneElement(None)
        reach = Reach.EVERYTHING if kind in ("text", "part") else Reach.SCREEN
        view, node = await finder.one(target, reach=reach)
        holds, found = await _judge(finder, node, kind, wanted)
        (element,) = call.shown(view, [node])
        if holds == negate:
            raise DeskhandError("not_found", found, "deskhand snapshot", candidates=[element])
        return OneElement(element)

    goal = {
        "state": f"be {wanted}",
        "count": f"match {wanted} elements",
        "part": f"contain {quote(wanted, _SHOWN)}",
    }.get(kind, f"have the {kind} {quote(wanted, _SHOWN)}")
    return await waits.until(call, f"{quote(target.text)} {'not ' * negate}to {goal}", attempt)


async def _matches(finder: Finder, target: Selector) -> list[Node]:
    try:
        view, nodes = await finder.all(target, loose=False, reach=Reach.EVERYTHING)
    except DeskhandError as error:
        if error.code in ("stale_ref", "window_gone"):
            return []
        raise
    if not view.has_tree:
        raise DeskhandError("not_found", "the window has no tree to tell by", "deskhand snapshot")
    return nodes


async def _judge(finder: Finder, node: Node, kind: str, wanted: str) -> tuple[bool, str]:
    """Whether it is as wanted, and how it is."""
    if kind == "state":
        holds = matching.has_state(node, wanted)
        return holds, f"it is {'' if holds else 'not '}{wanted}"
    if "password" in node.states:
        message = "a password field does not tell what it holds"
        raise DeskhandError("unsupported", message, "expect what the app does with it")
    await finder.complete_values(list(node.walk()))
    whole = (node.value or "") if kind == "value" else prose.readable(node)
    found = finder.call.session.secrets.for_selectors(whole)
    if kind != "value":
        found, wanted = " ".join(found.split()), " ".join(wanted.split())
    return wanted in found if kind == "part" else wanted == found, f"it has {quote(found, _SHOWN)}"
