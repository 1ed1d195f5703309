"""Counting what matches a selector, where "no more than these" has to be true."""

from deskhand.backends.seam.reading import Reach
from deskhand.engine.find import matching
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import OF_WORDS, View
from deskhand.model.elements import Element
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame, Node
from deskhand.model.selectors import Selector


class Census:
    def __init__(self, selector: Selector, *, loose: bool, only_visible: bool = False) -> None:
        self._selector, self._loose, self._only_visible = selector, loose, only_visible
        self._was_seen = False
        self._doubts: list[str] = []

    async def take(self, finder: Finder) -> list[Element]:
        call, finder = finder.call, finder.thorough()
        self._doubts = []
        try:
            reach = Reach.SCREEN if self._loose or self._only_visible else Reach.EVERYTHING
            view, nodes = await finder.all(self._selector, loose=self._loose, reach=reach)
        except DeskhandError as error:
            if error.code not in ("stale_ref", "window_gone"):
                raise
            check_app_lives(finder.frames, {pid for _, pid, _ in call.session.current})
            return []
        gaps = await finder.gaps(view, self._selector) if view.has_tree else view.gaps
        gaps = [it for it in gaps if it.kind not in OF_WORDS]
        if self._only_visible:
            nodes = [node for node in nodes if "offscreen" not in node.states]
        is_enough = self._only_visible or (not nodes and self._has_gone(call, view))
        # What is not made, or not read, because it is out of view is not visible, and was not seen.
        gaps = [it for it in gaps if not is_enough or it.kind in ("no tree", "deep")]
        self._doubts, self._was_seen = call.notes_on(view, gaps), self._was_seen or bool(nodes)
        return call.shown(view, nodes)

    def check_complete(self) -> None:
        if self._doubts:
            why = f"it cannot be told, since {self._doubts[0]}"
            raise DeskhandError("not_found", why, "look inside something, as in `A >> B`")

    def _has_gone(self, call: Call, view: View) -> bool:
        """Whether it was seen on the screen, by this wait or in the caller's last answer."""
        if self._was_seen or len(self._selector.steps) > 1:
            return self._was_seen
        shown = call.session.last_shown.get(view.frame.key, ())
        then = [Node(None, it.role, it.name, it.value, states=frozenset(it.states)) for it in shown]
        step, secrets = self._selector.steps[0], call.session.secrets
        return bool(matching.pick(then, step, secrets, loose=self._loose))


def check_app_lives(frames: list[Frame], pids: set[int | None]) -> None:
    """A crash takes everything with it, and so is no proof that one thing has gone."""
    if not any(frame.pid in pids for frame in frames):
        message = "the app has ended, so nothing can be told of what was in it"
        raise DeskhandError("window_gone", message, "deskhand wait --window SEL --gone")
