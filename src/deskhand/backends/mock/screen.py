"""Windows that live in memory."""

import itertools
from contextlib import AbstractContextManager
from dataclasses import replace

from deskhand.backends.listeners import Listeners
from deskhand.backends.mock.widgets import Widget
from deskhand.backends.seam.reading import Pace, Reader, Scope, WindowReader
from deskhand.backends.seam.waiting import Wake
from deskhand.backends.seam.windows import Pose
from deskhand.model.elements import Display
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Draft, Frame, Node

_LINE = 20


class MockScreen(WindowReader, Reader):
    """The windows of the mock desktop. Each widget has a line of its own, in reading order."""

    def __init__(self) -> None:
        self.windows: dict[Frame, Widget] = {}
        self.listeners = Listeners()
        self._ids = itertools.count(1)

    def open(self, title: str, *parts: Widget, dialog_of: Frame | None = None) -> Frame:
        frame = Frame(
            next(self._ids),
            title,
            "mock",
            None,
            Rect(0, 0, 640, 480),
            states=frozenset({"modal"} if dialog_of else {"focused"}),
            owner=dialog_of.id if dialog_of else None,
            is_dialog=dialog_of is not None,
        )
        self.windows[frame] = Widget("window", title, parts=list(parts))
        self.listeners.wake()
        return frame

    async def frames(self) -> list[Frame]:
        return list(self.windows)

    async def displays(self) -> list[Display]:
        screen = Rect(0, 0, 1280, 960)
        return [Display(1, "mock", screen, screen, True, 1.0)]

    async def at(self, point: Point) -> Frame | None:
        return next(
            (it for it in reversed(self.windows) if it.bounds and it.bounds.contains(point)), None
        )

    async def activate(self, frame: Frame) -> bool:
        return self.top_of(frame) is not None

    async def responds(self, frame: Frame, within: float) -> bool | None:
        return None

    async def lift(self, frame: Frame) -> bool:
        return frame == next(reversed(self.windows))

    async def pose(self, frame: Frame, state: Pose, on: bool) -> None:
        self._become(
            replace(frame, states=frame.states | {state} if on else frame.states - {state})
        )

    async def place(self, frame: Frame, bounds: Rect) -> None:
        self._become(replace(frame, bounds=bounds))

    async def withdrawn(self) -> list[Frame]:
        return []

    async def close(self, frame: Frame, *, force: bool = False) -> None:
        self.windows.pop(frame, None)
        self.listeners.wake()

    def watch(self, wake: Wake) -> AbstractContextManager[None]:
        return self.listeners.add(wake)

    def follow(self, frame: Frame, wake: Wake) -> AbstractContextManager[None]:
        return self.listeners.add(wake)

    def pace(self, node: Node) -> Pace:
        return Pace(quiet=0, patience=0)

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        top = self.top_of(frame)
        return top.node() if top else None

    async def reread(self, node: Node, scope: Scope) -> Draft | None:
        widget: Widget = node.native
        return widget.node() if widget in self.widgets() else None

    def top_of(self, frame: Frame) -> Widget | None:
        return next((top for it, top in self.windows.items() if it.id == frame.id), None)

    def places(self, frame: Frame) -> dict[Widget, Rect]:
        top, area = self.top_of(frame), frame.bounds
        assert area
        widgets = enumerate(top.walk() if top else ())
        return {it: Rect(area.x, area.y + at * _LINE, area.width, _LINE) for at, it in widgets}

    def widgets(self) -> list[Widget]:
        return [widget for top in self.windows.values() for widget in top.walk()]

    def focus(self, widget: Widget) -> None:
        for other in self.widgets():
            other.states.discard("focused")
        widget.states.add("focused")

    def _become(self, frame: Frame) -> None:
        self.windows = {frame if it.id == frame.id else it: top for it, top in self.windows.items()}
        self.listeners.wake()
