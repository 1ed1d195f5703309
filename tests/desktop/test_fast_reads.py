"""Speed never buys a wrong answer. What is pinned here is counts, never times."""

import asyncio
import random
import re
import subprocess

import pytest

from deskhand.backends.compose import open_desktop
from deskhand.backends.linux.atspi.lists import grids, longlists
from deskhand.backends.linux.atspi.reading.walk import Walk
from deskhand.backends.seam.reading import Reach, Scope
from deskhand.engine.tree.view import View

from rig.apps import SYSTEM_PYTHON

# The names of all that the app itself says is a button and is showing, by a plain pyatspi walk.
WITNESS = """
import sys, pyatspi
def walk(node):
    showing = node.getState().contains(pyatspi.STATE_SHOWING)
    if showing and node.getRole() == pyatspi.ROLE_PUSH_BUTTON:
        print(" ".join(node.name.split()))
    for child in filter(None, node):
        walk(child)
walk(next(it for it in pyatspi.Registry.getDesktop(0) if it.get_process_id() == int(sys.argv[1])))
"""
MOVES = [
    ["click", "Step 140"],
    ["click", "Step 3"],
    ["scroll", "down", "3", "--on", "Songs"],
    ["toggle", "Wifi"],
    ["expand", "Fruit"],
    ["select", "role=tablist index=-1", "Second"],
    ["fill", "Quantity", "4"],
    ["click", "Bo"],
]


async def read_twice(desktop, monkeypatch):
    """By every shortcut, and then by asking each object for each of its children."""
    parts = await open_desktop("native", desktop.env, desktop.home / "run")
    (frame,) = await parts.windows.frames()

    async def read():
        nodes = View(frame, await parts.tree.windows.read(frame, Scope()), Scope()).nodes
        return [
            (it.role, it.name, it.value, it.states, it.parent and it.parent.role) for it in nodes
        ]

    await read()
    fast = await read()
    with monkeypatch.context() as plainly:
        plainly.setattr(Walk, "load_cache", lambda _: asyncio.sleep(0))
        plainly.setitem(longlists._LONGEST, Reach.SCREEN, 10**6)
        plainly.setitem(grids._ALL_UP_TO, Reach.SCREEN, 10**6)
        return fast, await read()


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt", "chromium", "firefox"])
def test_the_fast_read_equals_a_plain_walk_after_random_actions(
    desktop, hand, open_app, monkeypatch, toolkit
):
    open_app(toolkit, "gallery", rows=160)
    with asyncio.Runner() as runner:
        for move in random.Random(toolkit).sample(MOVES, 4):
            hand(*move)
            hand("wait", "--stable", "--idle", "300ms")
            fast, plain = runner.run(read_twice(desktop, monkeypatch))
            assert len(fast) > 30
            assert fast == plain


@pytest.mark.parametrize("app", ["gtk3-widget-factory", "featherpad"])
def test_a_snapshot_keeps_every_button_that_pyatspi_sees(desktop, hand, app):
    shown = hand("launch", app)
    walk = [SYSTEM_PYTHON, "-c", WITNESS, str(shown["window"]["pid"])]
    lines = subprocess.check_output(walk, env=desktop.env, text=True).splitlines()
    theirs = set(lines) - {""}
    assert len(theirs) > 5
    assert theirs <= {element["name"] for element in shown["elements"]}


@pytest.mark.parametrize(
    ("toolkit", "most"),
    [("gtk3", 200), ("gtk4", 200), ("qt", 320), ("chromium", 90), ("firefox", 160)],
)
def test_a_snapshot_of_the_form_takes_few_calls(hand, open_app, toolkit, most):
    open_app(toolkit)
    hand("snapshot")
    calls = re.search(r"in (\d+) calls", hand.raw("snapshot", "--verbose").stderr)
    assert 0 < int(calls[1]) <= most


def test_an_effect_that_comes_late_is_in_the_next_answer(hand, form):
    first = hand("click", "Later")["diff"]
    hand("wait", "--text", "Finished")
    earlier = hand("click", "Nothing")["earlier"] or {}
    told = [
        it for diff in (first, earlier) for key in ("added", "changed") for it in diff.get(key, ())
    ]
    assert "Finished" in [element["name"] for element in told]
