"""Windows and widgets as plain objects that can be edited."""

import itertools
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from deskhand.backends.base import Pace, Pose, Scope, Tree, Wake
from deskhand.backends.listeners import Listeners
from deskhand.model import roles
from deskhand.model.elements import Display
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Frame, Node


@dataclass(eq=False)
class Widget:
    role: str
    name: str = ""
    value: str | None = None
    states: set[str] = field(default_factory=set)
    parts: list["Widget"] = field(default_factory=list)
    on_press: Callable[[], object] | None = None

    def walk(self) -> list["Widget"]:
        return [self, *(widget for part in self.parts for widget in part.walk())]

    def node(self) -> Node:
        masked = "password" in self.states
        return Node(
            self,
            self.role,
            self.name,
            None if masked else self.value,
            set(self.states),
            [part.node() for part in self.parts],
            length=len(self.value or "") if masked else None,
            native=self,
        )


class MockScreen(Tree):
    """Both the `Tree` and the `Windows` of the mock desktop."""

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
        return "focused" in frame.states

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

    def pace(self, node: Node | None) -> Pace:
        return Pace(quiet=0, patience=0)

    async def read(self, frame: Frame, scope: Scope) -> Node | None:
        return next((top.node() for it, top in self.windows.items() if it.id == frame.id), None)

    async def reread(self, node: Node, scope: Scope) -> Node | None:
        widget: Widget = node.native
        return widget.node() if widget in self._widgets() else None

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        return None

    async def press(self, node: Node) -> bool:
        widget: Widget = node.native
        if widget.role in roles.TOGGLES:
            widget.states ^= {"checked"}
        if widget.on_press:
            widget.on_press()
        return widget.role in roles.CONTROLS

    async def set_text(self, node: Node, text: str) -> bool:
        node.native.value = text
        return True

    async def insert_text(self, node: Node, text: str) -> bool:
        return await self.set_text(node, (node.native.value or "") + text)

    async def focus(self, node: Node) -> bool:
        for widget in self._widgets():
            widget.states.discard("focused")
        node.native.states.add("focused")
        return True

    def _become(self, frame: Frame) -> None:
        self.windows = {frame if it.id == frame.id else it: top for it, top in self.windows.items()}
        self.listeners.wake()

    def _widgets(self) -> list[Widget]:
        return [widget for top in self.windows.values() for widget in top.walk()]
