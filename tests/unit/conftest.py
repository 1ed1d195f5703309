import asyncio

import pytest

import deskhand.commands  # noqa: F401
from deskhand.backends.mock import mock_desktop
from deskhand.backends.mock.screen import MockScreen
from deskhand.commands.core import argv
from deskhand.commands.core.dispatch import execute
from deskhand.engine.session.options import Caller
from deskhand.engine.session.state import Memory, Session


class Bench:
    """The engine on a mock screen, in this process."""

    def __init__(self, *widgets, env=None):
        self.screen, self.env = MockScreen(), env or {}
        self.frame = self.screen.open("Main", *widgets)
        self.top = self.screen.windows[self.frame]
        self.session = Session("unit", mock_desktop(self.screen), Memory())
        self.session.make_current(self.frame, [self.frame])

    def answer(self, *words):
        request = argv.parse([*words, "--timeout", "0ms"], self.env)
        return asyncio.run(execute(self.session, request, Caller("/", self.env)))

    def __call__(self, *words):
        """The data of a command, or the code of its error."""
        envelope = self.answer(*words).envelope()
        return envelope["data"] if envelope["ok"] else envelope["error"]["code"]

    def text(self, *words):
        return self.answer(*words).text()

    def refs(self, selector):
        return [element["ref"] for element in self("find", selector)["elements"]]


@pytest.fixture(scope="session")
def bench():
    return Bench
