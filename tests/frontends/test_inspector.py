import asyncio
import time

import pytest
from textual.widgets import Tree

import deskhand.frontends.terminal  # noqa: F401
from deskhand.daemon.commands import Local
from deskhand.engine.session.options import Caller, Options
from deskhand.frontends import observe
from deskhand.frontends.inspector import Inspector


@pytest.fixture
def inspect(hand):
    """Runs a script with the pilot, and a function that waits for words in the details."""

    def run(script):
        local = Local(Options(), Caller(hand.env["HOME"], hand.env))

        async def main(link):
            app = Inspector(link, observe.first_window(local, link))
            async with app.run_test(size=(120, 50)) as pilot:

                async def until(holds):
                    deadline = time.monotonic() + 30
                    while not holds():
                        assert time.monotonic() < deadline, details()
                        await pilot.pause(0.05)

                def details():
                    return str(app.query_one("#details").content)

                await until(details)
                await script(pilot, until, details)

        with observe.beside(local) as link:
            asyncio.run(main(link))

    return run


def labels(app):
    tree = app.query_one(Tree)
    return [str(tree.get_node_at_line(line).label) for line in range(tree.last_line + 1)]


def test_a_search_leads_to_a_selector_that_works_and_the_tree_stays_live(hand, open_app, inspect):
    form = open_app()

    async def script(pilot, until, details):
        await pilot.press("slash", *"remove", "enter", "down", "down")
        await until(lambda: "selector Order 2 >> Remove" in details())
        assert len(labels(pilot.app)) == 5
        await pilot.press("c")
        await until(lambda: pilot.app.clipboard == "'Order 2 >> Remove'")
        await pilot.press("escape")
        hand("fill", "Name", "[bold]x[/]\x1b[2J")
        await until(lambda: any('"[bold]x[/]\\u001b[2J"' in it for it in labels(pilot.app)))
        assert "Order 2 >> Remove" in details()

    inspect(script)
    hand("click", "Order 2 >> Remove")
    form.reaches(removed=[2])


def test_it_follows_the_focus_and_the_pointer_and_rings_the_element(
    desktop, hand, open_app, inspect
):
    open_app()
    count = hand.one("role=button name=Count")["bounds"]

    async def script(pilot, until, details):
        await pilot.press("p")
        desktop.run("xdotool", "mousemove", count["x"] + 5, count["y"] + 5)
        await until(lambda: "selector Count" in details())
        await pilot.press("f")
        hand("focus", "Subscribe")
        await until(lambda: "selector Subscribe" in details())
        windows = desktop.run("xwininfo", "-root", "-children")
        await pilot.press("h")
        await until(lambda: desktop.run("xwininfo", "-root", "-children") != windows)

    inspect(script)


def test_without_a_terminal_it_says_what_to_use(headless):
    assert "snapshot" in headless.fails("usage", "observe")["hint"]
