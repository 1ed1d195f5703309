"""Wraps a tree, and grafts into it the text that is read from a window's pixels."""

import asyncio
from collections.abc import Collection, Hashable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from deskhand.backends.ocr.page import Page, Word
from deskhand.backends.ocr.recognizer import Recognizer
from deskhand.backends.seam.elements import Geometry
from deskhand.backends.seam.reading import Pace, Reader, Scope, WindowReader
from deskhand.backends.seam.screen import PixelSource
from deskhand.backends.seam.tree import Source, Tree
from deskhand.backends.seam.waiting import Wake
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame, Node
from deskhand.model.quoting import quote

if TYPE_CHECKING:
    from PIL.Image import Image

SOURCE = "ocr"


class OcrTree(WindowReader):
    def __init__(self, inner: Tree) -> None:
        self._recognizer = Recognizer()
        self._pages: dict[Hashable, Page] = {}
        self._tree, self._inner = inner, inner.windows

    def as_tree(self) -> Tree:
        words = _Words(self._pages)
        return self._tree.grafted(self, SOURCE, Source(words, words))

    async def is_available(self) -> bool:
        return await self._inner.is_available()

    def follow(self, frame: Frame, wake: Wake) -> AbstractContextManager[None]:
        return self._inner.follow(frame, wake)

    def include(self, frame: Frame, pixels_of: PixelSource) -> None:
        self._pages.setdefault(frame.key, Page(self._recognizer, pixels_of))

    def keep_only(self, windows: Collection[Hashable]) -> None:
        for key in self._pages.keys() - windows:
            del self._pages[key]

    async def recognize(self, image: "Image") -> list[tuple[str, Rect]]:
        return await asyncio.to_thread(self._recognizer.read, image, [])

    async def read(self, frame: Frame, scope: Scope) -> Draft | None:
        if not scope.ocr or not (page := self._pages.get(frame.key)):
            return await self._inner.read(frame, scope)
        try:
            words = await page.words(frame)
        except DeskhandError as error:
            # A window that has gone out of sight shows no text, which fails no action that hid it.
            if error.code != "covered":
                raise
            words = []
        root = await self._inner.read(frame, scope._replace(bounds=True))
        # The key is the one that the engine gives a window that has no tree.
        root = root or Draft("window", "window", source=SOURCE)
        known = [it for it in root.walk_parts() if it.bounds and it is not root]
        nodes = (_node(frame, word) for word in words)
        root.parts += _lines([it for it in nodes if not any(_says(one, it) for one in known)])
        return root


class _Words(Reader, Geometry):
    """Pixels take no calls."""

    def __init__(self, pages: dict[Hashable, Page]) -> None:
        self._pages = pages

    async def reread(self, node: Node, scope: Scope) -> Draft | None:
        return None

    async def locate(self, frame: Frame, node: Node) -> Rect | None:
        if not node.native:
            return node.bounds
        page = self._pages.get(frame.key)
        if not page or not await page.still_shows(frame, node.native):
            raise DeskhandError(
                "stale_ref",
                f"the pixels that read {quote(node.name)} have changed; nothing was done",
                "deskhand snapshot --ocr",
                candidates=[],
            )
        return _on_screen(frame, node.native)

    def pace(self, node: Node) -> Pace:
        # No event says when such an app has drawn its answer.
        return Pace(patience=0.4)


def _on_screen(frame: Frame, word: Word) -> Rect:
    assert frame.content
    return word.box.moved(frame.content.x, frame.content.y)


def _node(frame: Frame, word: Word) -> Draft:
    place = _on_screen(frame, word)
    floating = any(popup.contains(place.center) for popup in frame.popups)
    key = SOURCE, word.number
    return Draft(
        key, "text", word.text, bounds=place, floating=floating, source=SOURCE, native=word
    )


def _says(native: Draft, read: Draft) -> bool:
    """Whether the tree already tells what is written there, and so without mistakes."""
    assert native.bounds and read.bounds
    if not native.bounds.contains(read.bounds.center) or "offscreen" in native.states:
        return False
    if native.role in roles.CONTROLS | {"text", "heading", "terminal"} and not native.parts:
        if native.name or native.value:
            return True
    return "".join(read.name.split()) in "".join(f"{native.name}{native.value or ''}".split())


def _lines(nodes: list[Draft]) -> list[Draft]:
    """Reading order. A line is a box of its own, so that its text tells lookalikes apart."""

    def place(node: Draft) -> Rect:
        assert node.bounds
        return node.bounds

    lines: list[list[Draft]] = []
    for node in sorted(nodes, key=lambda it: (it.floating, place(it).center.y)):
        first = lines[-1][0] if lines else None
        if first and first.floating == node.floating and place(node).center.y < place(first).bottom:
            lines[-1].append(node)
        else:
            lines.append([node])
    for line in lines:
        line.sort(key=lambda it: place(it).x)
    return [Draft((SOURCE, line[0].key), "generic", parts=line, source=SOURCE) for line in lines]
