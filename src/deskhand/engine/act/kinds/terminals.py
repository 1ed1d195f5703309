"""Selecting all in a terminal, where the usual keys would go to the program that runs in it."""

from deskhand.engine.act import keys
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.kinds import menus
from deskhand.model.documents import Span
from deskhand.model.errors import DeskhandError


def is_meant(act: Act) -> bool:
    return act.node.role == "terminal" or (not act.has_target and keys.go_to_terminal(act))


async def select_all(act: Act) -> Goal:
    shown = [it for it in act.view.nodes if it.role == "terminal"]
    terminal = act.node if act.has_target else act.view.focused or next(iter(shown), None)
    if not terminal:
        raise act.fail("unsupported", "is a terminal with no tree", "deskhand snapshot --ocr")
    body = (await act.watch.texts.before(act.view, terminal)).body
    # Only the menu reaches the scrollback. It is for the terminal that has the focus.
    if len(shown) == 1 or "focused" in terminal.states:
        try:
            await menus.choose(act, ("Edit", "Select All"))
            act.retarget(terminal)
            return goals.Selects(terminal, None)
        except DeskhandError as error:
            if error.code != "not_found":
                raise
    everything = Span(0, len(body.text.rstrip()))
    if body.lack or not await act.send.by_route("api", terminal, lambda: body.select(everything)):
        raise act.fail("unsupported", "has no menu to select all", "deskhand text --all")
    return goals.Selects(terminal, None)
