"""Typing text that keys alone would not get right."""

import re
from collections.abc import Callable
from pathlib import Path

from deskhand.backends import polling
from deskhand.backends.linux.wayland.input import Aim, Seat, WaylandInput
from deskhand.backends.seam.desktop import Desktop
from deskhand.backends.seam.reading import Scope
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import Chord
from deskhand.model.native import Frame, Node

_PASTE_LIMIT = 3.0


class PastingInput(WaylandInput):
    def __init__(self, seat: Seat, aim: Aim, lock_file: Path, desktop: Desktop) -> None:
        super().__init__(seat, aim, lock_file)
        self._desktop, self._tree = desktop, desktop.tree

    async def check_typable(self, frame: Frame, text: str) -> None:
        if self._desktop.is_secret(text) and not await self._seat.can_type(frame, text):
            raise _no_way("a secret is kept off the clipboard")

    async def type(self, frame: Frame, text: str, pause: Callable[[], float] | None) -> None:
        """A line that has no keys is pasted, and only where it can be seen to arrive."""
        if await self._seat.can_type(frame, text):
            await super().type(frame, text, pause)
            return
        await self.check_typable(frame, text)
        await self._field(frame)
        done = 0
        for piece in filter(None, re.split("([\n\t])", text)):
            try:
                if piece in "\n\t" or await self._seat.can_type(frame, piece):
                    await super().type(frame, piece, pause)
                else:
                    await self._paste(frame, piece)
            except DeskhandError as error:
                error.delivered = "yes" if done else error.delivered
                error.details["typed"] = done + error.details.get("typed", 0)
                raise
            done += len(piece)

    async def _paste(self, frame: Frame, text: str) -> None:
        await self._aim.responds(frame, _PASTE_LIMIT)
        field = await self._field(frame)
        before = await self._value(field)

        async def has_changed() -> bool:
            return await self._value(field) != before

        modifiers = ("ctrl", "shift") if field.role == "terminal" else ("ctrl",)
        clipboard = self._desktop.need(self._desktop.clipboard, "clipboard")
        async with clipboard.lend(text) as was_read:
            await self.press(frame, [Chord(modifiers, "v")])
            if await was_read(frame, _PASTE_LIMIT):
                # Apps paste in their own time, and a key that was sent now could come first.
                if await polling.until(has_changed, _PASTE_LIMIT):
                    return
                # It may have replaced a selection of the same text.
                if before and text in before:
                    return
        message = "some of the text has no keys here, and the app did not take it as a paste"
        raise DeskhandError("no_effect", message, "deskhand focused", delivered="unknown")

    async def _value(self, field: Node) -> str | None:
        source = self._tree.of(field)
        if not (fresh := await source.reader.reread(field, Scope())):
            return None
        return await source.texts.whole(field) if fresh.length else fresh.value

    async def _field(self, frame: Frame) -> Node:
        root = await self._tree.windows.read(frame, Scope())
        focused = [it for it in root.walk_parts() if "focused" in it.states] if root else []
        inside = (it for node in reversed(focused) for it in node.walk_parts())
        field = next((it for it in inside if it.value is not None or "password" in it.states), None)
        if field and "password" not in field.states:
            return field.frozen()
        raise _no_way(
            "a password is kept off the clipboard" if field else "no text field has the focus"
        )


def _no_way(why: str) -> DeskhandError:
    return DeskhandError(
        "unsupported",
        f"some of the text has no keys here, so it would have to be pasted, but {why}",
        "deskhand fill; or on GNOME, switch to a keyboard layout that has its characters",
    )
