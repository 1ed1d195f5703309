"""The windows that an action can be expected to change, read together."""

import asyncio
from collections.abc import Hashable, Sequence
from functools import cached_property

from deskhand.backends.seam.reading import Scope
from deskhand.engine.find.windows import family, front
from deskhand.engine.session.call import Call
from deskhand.engine.tree import diff
from deskhand.engine.tree.view import View
from deskhand.model.elements import Diff, Element
from deskhand.model.native import Frame


class Scene:
    def __init__(self, call: Call, frames: list[Frame], views: Sequence[View]) -> None:
        self.frames = frames
        self.views: dict[Hashable, View] = {view.frame.key: view for view in views}
        self._call = call

    @classmethod
    async def around(cls, call: Call, view: View, frames: list[Frame]) -> "Scene":
        """A window, with its owners and the dialogs that are open beside them."""
        kin = (it for it in family(view.frame, frames) if "minimized" not in it.states)
        others = [await call.session.look(it, view.scope) for it in kin]
        return cls(call, frames, [view, *others])

    async def again(self, scope: Scope) -> "Scene":
        """The same windows as they are now, and any that have opened since."""
        call = self._call
        frames = await call.session.frames()
        old = {frame.key for frame in self.frames}
        watched = [
            frame
            for frame in frames
            if frame.key in self.views or (frame.key not in old and self._is_related(frame))
        ]
        looks = [call.session.look(frame, scope) for frame in watched]
        views = [await looks[0]] if len(looks) == 1 else await asyncio.gather(*looks)
        return Scene(call, frames, views)

    @cached_property
    def elements(self) -> dict[Hashable, list[Element]]:
        return {key: self._call.on_screen(view) for key, view in self.views.items()}

    @cached_property
    def bare(self) -> dict[Hashable, list[Element]]:
        """The app's other windows, with nothing in them."""
        others = (it for it in self.frames if it.key not in self.views and self._is_related(it))
        return {it.key: self._call.on_screen(View(it, None, Scope())) for it in others}

    @property
    def contents(self) -> list[object]:
        """All that it shows, but for where the focus is."""
        return [(it.ref, diff.content(it)) for each in self.elements.values() for it in each]

    def give_refs(self) -> None:
        """While every window is still there to be asked."""
        _ = self.elements, self.bare

    def opened_since(self, before: "Scene") -> list[Frame]:
        old = {frame.key for frame in before.frames}
        return [frame for frame in self.frames if frame.key not in old]

    def is_unfinished(self, before: "Scene") -> bool:
        """Whether the app and the window system still disagree on which windows there are."""
        first = next(iter(before.views.values()))
        if not first.has_tree:
            return False
        pid = first.frame.pid
        ours = [view for view in self.views.values() if view.frame.pid == pid]
        if any(_is_blank(view, before) for view in ours):
            return True
        by_system = sum(it.pid == pid for it in self.frames) - sum(
            it.pid == pid for it in before.frames
        )
        return any(view.siblings - first.siblings > by_system for view in ours)

    def since(self, before: "Scene", *, first_focus: bool = False) -> Diff:
        parts = []
        for key, old in before.elements.items():
            if key in self.elements:
                changes = diff.compare(old, self.elements[key], first_focus=first_focus)
                if self._is_blocked(key) or before._is_blocked(key):
                    # Some apps disable all that is behind a dialog, which is no news.
                    changes.changed = diff.apart_from("disabled", old, changes.changed)
                parts.append(changes)
            else:
                parts.append(Diff(removed=old))
        for frame in before.opened_since(self):
            if frame.key not in before.views and before._is_related(frame):
                parts.append(Diff(removed=before.bare[frame.key]))
        for frame in self.opened_since(before):
            added = self.elements.get(frame.key) or self._call.on_screen(View(frame, None, Scope()))
            parts.append(Diff(added=added))
        return diff.merge(parts)

    def _is_blocked(self, key: Hashable) -> bool:
        frame = self.views[key].frame
        return frame in self.frames and front(frame, self.frames) is not frame

    def _is_related(self, frame: Frame) -> bool:
        ours = [view.frame for view in self.views.values()]
        return any(frame.owner == it.id or (frame.pid and frame.pid == it.pid) for it in ours)


def _is_blank(view: View, before: Scene) -> bool:
    if old := before.views.get(view.frame.key):
        return old.has_tree and not view.has_tree
    return not view.has_tree or len(view.nodes) == 1
