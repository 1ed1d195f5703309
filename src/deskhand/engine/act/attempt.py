"""An action under way: its target, and the parts that send, watch and record for it."""

import contextlib
from dataclasses import replace

from deskhand.engine.act.delivery import Delivery
from deskhand.engine.act.judging.goals import Goal, Seen
from deskhand.engine.act.sender import Sender
from deskhand.engine.act.watching.observer import Observer
from deskhand.engine.act.watching.scene import Scene
from deskhand.engine.find.finder import Found
from deskhand.engine.session.activity import Activity
from deskhand.engine.session.call import Call
from deskhand.engine.tree import labels
from deskhand.model.errors import Code, DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame, Node
from deskhand.model.quoting import quote


class Act:
    def __init__(self, call: Call, found: Found, before: Scene, activity: Activity) -> None:
        self.call = call
        # The window and the target as they were when the action began.
        self.view, self.node = found
        self.cleanup = contextlib.AsyncExitStack()
        self.delivery = Delivery()
        self.watch = Observer(call, found, before, activity, self.delivery)
        self.send = Sender(call, self.watch, self.delivery, self.cleanup)
        # The session's last edit as this action found it.
        self.edit = edit = call.session.edit
        call.session.edit = edit and replace(edit, awaits_keys=False)
        # Each goal that was read back, what was seen, and how much had been sent by then.
        self.read_backs: list[tuple[Goal, Seen, int]] = []

    @property
    def frame(self) -> Frame:
        return self.watch.frame

    @property
    def has_target(self) -> bool:
        return self.node is not self.view.root

    def retarget(self, node: Node) -> None:
        """The element that turns out to be meant, such as a menu's item."""
        self.node = node
        self.watch.aim_at(node)

    async def locate(self, node: Node) -> Rect | None:
        if not node.native:
            return node.bounds if node.parent else self.frame.content
        return await self.call.of(node).geometry.locate(self.frame, node)

    def describe(self, node: Node | None = None) -> str:
        node = node or self.node
        view = self.watch.now if self.watch.now.by_key.get(node.key) is node else self.view
        return f"{self.call.ref(view, node)} {node.role} {quote(node.name, 80)}".removesuffix(' ""')

    def fail(
        self, code: Code, why: str, hint: str = "deskhand snapshot", **details: object
    ) -> DeskhandError:
        if code == "unsupported" and (controls := labels.controls_beside(self.node)):
            details["candidates"] = self.call.shown(self.view, controls)
            hint = "if these words label a control, name that by its ref"
        return DeskhandError(code, f"{self.describe()} {why}", hint, delivered="no", **details)
