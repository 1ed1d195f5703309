"""Plants the fault that PLANTED_FAULT names in deskhand, to show that the monkey finds it."""

import os
import sys


def write_lost():
    """A fill is verified, though nothing was written."""
    from deskhand.backends.linux.atspi.parts.actor import AtspiActor
    from deskhand.engine.act.judging import judge

    async def set_text(*_):
        return True

    AtspiActor.set_text = set_text
    judge.verdict = lambda *_: judge.Verified()


def aim_off():
    """The pointer lands beside its target."""
    from deskhand.engine.act.approach import gate
    from deskhand.engine.act.kinds import pointer

    point_on = gate.point_on

    async def beside(act, node):
        point = await point_on(act, node)
        return type(point)(point.x, point.y + 60)

    gate.point_on, pointer.activate = beside, pointer.tap


def change_hidden():
    """No action says that it changed anything."""
    from deskhand.engine.act import outcome

    of = outcome.of

    def unchanged(*arguments):
        answer = of(*arguments)
        answer.changed = False
        return answer

    outcome.of = unchanged


def words_dropped():
    """A read leaves out a window's menus and buttons, and says that it is complete."""
    from deskhand.engine.tree import pruning

    pruning._NEVER |= {"menu", "button"}


def key_stuck():
    """Shift is never let go of."""
    from deskhand.engine.act import keys

    async def press(act, *_, **__):
        await keys.hold(act, "shift")

    keys.press = press


# The daemon is started as a module, and the command line is not.
if "-m" in sys.orig_argv:
    globals()[os.environ["PLANTED_FAULT"]]()
