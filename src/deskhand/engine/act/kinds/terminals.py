"""Selecting all in a terminal, where the usual keys would go to the program that runs in it."""

from deskhand.engine.act import goals, keys
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.goals import Goal
from deskhand.engine.act.kinds import menus, popups
from deskhand.model.documents import Span
from deskhand.model.names import plain


def is_meant(act: Act) -> bool:
    return act.node.role == "terminal" or (not act.has_target and keys.go_to_terminal(act))


async def select_all(act: Act) -> Goal:
    shown = [it for it in act.view.nodes if it.role == "terminal"]
    terminal = act.node if act.has_target else act.view.focused or next(iter(shown), None)
    if not terminal:
        raise act.fail("unsupported", "is a terminal with no tree", "deskhand text --help")
    body = (await act.watch.texts.before(act.view, terminal)).body
    # Only the menu reaches the scrollback. It is for the terminal that has the focus.
    for menu in act.view.nodes if len(shown) == 1 or "focused" in terminal.states else ():
        for item in await popups.options_of(act, menu) if menu.role == "menu" else ():
            if plain(item.name) == "select all":
                await menus.choose(act, (menu.name, item.name))
                act.retarget(terminal)
                return goals.Selects(terminal, None)
    everything = Span(0, len(body.text.rstrip()))
    if body.lack or not await act.send.by_route("api", terminal, lambda: body.select(everything)):
        raise act.fail("unsupported", "has no menu to select all", "deskhand text --all")
    return goals.Selects(terminal, None)
