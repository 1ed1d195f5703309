"""A pointer and a keyboard that reach the widgets of the mock desktop."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager

from deskhand.backends.mock.screen import MockScreen
from deskhand.backends.seam.input import Button, Direction, Input
from deskhand.model import roles
from deskhand.model.geometry import Point
from deskhand.model.keys import Chord, parse_chord
from deskhand.model.native import Frame


class MockInput(Input):
    held_keys: Sequence[str] = ()
    holding = False

    def __init__(self, screen: MockScreen) -> None:
        self._screen, self._at, self._lock = screen, Point(0, 0), asyncio.Lock()
        # What keys have made of the focused field's text, and whether all of that is selected.
        self._text: tuple[object, str] = None, ""
        self._is_selected = False

    def exclusive(self) -> AbstractAsyncContextManager[None]:
        self._text = None, ""
        return self._lock

    async def pointer(self) -> Point:
        return self._at

    async def move(self, point: Point) -> None:
        self._at = point

    async def click(
        self, frame: Frame, point: Point, button: Button, count: int, modifiers: Sequence[str]
    ) -> None:
        self._at, self._is_selected = point, False
        for widget, place in self._screen.places(frame).items():
            if place.contains(point) and widget.role in roles.CONTROLS and button == "left":
                self._screen.focus(widget)
                for _ in range(count):
                    widget.press()

    async def button(self, frame: Frame | None, button: Button, down: bool) -> None:
        """No widget can be dragged."""

    async def wheel(self, frame: Frame, point: Point, direction: Direction, steps: int) -> None:
        """No widget scrolls."""

    async def key(self, frame: Frame | None, key: str, down: bool) -> None:
        """No widget heeds a key that is held."""

    async def release(self) -> None:
        """Nothing is ever held."""

    async def type(self, frame: Frame, text: str, pause: Callable[[], float] | None) -> None:
        await self.press(frame, [Chord((), char) for char in text])

    async def press(self, frame: Frame, chords: Sequence[Chord]) -> None:
        for chord in chords:
            if not (
                widget := next(
                    (it for it in self._screen.places(frame) if "focused" in it.states), None
                )
            ):
                return
            if chord == parse_chord("mod+a"):
                self._is_selected = True
            elif chord.key == "enter" or (chord.key == " " and widget.value is None):
                widget.press()
            elif widget.value is not None and (chord.character or chord.key == "backspace"):
                old = self._text[1] if self._text[0] is widget else widget.value
                kept = "" if self._is_selected else old if chord.character else old[:-1]
                self._text, self._is_selected = (widget, kept + chord.character), False
                widget.write(self._text[1])
