"""A screenshot: what it takes in, what is labelled on it, and the file that it becomes."""

import asyncio
import io
import math
from pathlib import PurePath
from typing import NamedTuple

from deskhand.engine.find import snapshot
from deskhand.engine.find.finder import Finder
from deskhand.engine.pictures import capture, redaction
from deskhand.engine.pictures.capture import Picture
from deskhand.engine.session import files
from deskhand.engine.session.call import Call
from deskhand.engine.session.last_screenshot import Shot
from deskhand.engine.tree.view import View
from deskhand.model.elements import Element, Screenshot, Window
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Point, Rect
from deskhand.model.native import Node
from deskhand.model.quoting import quote
from deskhand.model.selectors import Target

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}
_MOST_LABELS = 500
LONGEST_ZOOMED = 8192


class Size(NamedTuple):
    """How large a picture is to be."""

    longest: int | None = None
    most_pixels: int | None = None
    zoom: int = 1

    def of(self, area: Rect) -> tuple[tuple[int, int], float]:
        """Its width and height, and its scale."""
        side, pixels = max(area.width, area.height), area.width * area.height
        if self.zoom > 1 and side * self.zoom > LONGEST_ZOOMED:
            raise DeskhandError(
                "usage",
                f"{area.width}x{area.height} at zoom {self.zoom} is past the limit of "
                f"{LONGEST_ZOOMED} pixels a side",
                "zoom less, or take a part with --of or --region",
            )
        scale = min((self.longest or 1e9) / side, self.zoom)
        size = round(area.width * scale), round(area.height * scale)
        if self.most_pixels and size[0] * size[1] > self.most_pixels:
            scale = min(scale, math.sqrt(self.most_pixels / pixels))
            size = int(area.width * scale), int(area.height * scale)
        return (max(size[0], 1), max(size[1], 1)), float(scale)


def format_of(path: str | None) -> str:
    if path is None:
        return "PNG"
    if format := _FORMATS.get(PurePath(path).suffix.lower()):
        return format
    raise DeskhandError(
        "usage", "the path must end in .png, .jpg or .jpeg", "deskhand screenshot shot.png"
    )


class Take:
    """One screenshot in the making: first `of_area` or `of_window`, and then `save`."""

    def __init__(self, call: Call, annotate: bool) -> None:
        self._call, self._annotate = call, annotate
        self._picture: Picture
        self._labels: list[tuple[Element | Window, Rect]] = []
        self._notes: list[str] = []

    async def of_area(self, area: Rect) -> None:
        call = self._call
        whole = await capture.screen_of(call.session).bounds()
        if not (shown := area.overlap(whole)):
            raise DeskhandError(
                "usage",
                f"the region {area} is off the screen, which is {whole.width}x{whole.height}",
                "deskhand displays",
            )
        self._picture = picture = await capture.of_screen(call.session, shown)
        self._note_cut(area)
        if any(picture.clear_parts(layer) for layer in picture.withheld):
            self._notes.append("what the policy denies is painted grey")
        frames = {frame.key: frame for frame in await call.session.frames()}
        for layer in picture.layers if self._annotate else ():
            if layer.frame and layer.frame.key in frames:
                if parts := picture.clear_parts(layer):
                    place = max(parts, key=lambda it: it.width * it.height)
                    if len(parts) > 1:
                        # A box around a part of a window would look like a window's edge.
                        place = Rect(place.center.x, place.center.y, 1, 1)
                    self._labels.append((call.window(frames[layer.frame.key]), place))

    async def of_window(self, target: Target | None) -> None:
        call = self._call
        finder = await Finder.begin(call)
        frame, top, within = finder.front() if not target else None, None, None
        if target:
            view, top = await finder.one(target)
            frame = view.frame
            if top is not view.root and not (
                within := await call.of(top).geometry.locate(frame, top)
            ):
                ref = call.ref(view, top)
                raise DeskhandError("covered", f"{ref} is not in view", f"deskhand scroll-to {ref}")
            box = within and await call.of(top).geometry.box(frame, top)
            if within and box and box != within:
                self._notes.append(
                    f"this is the part in view, from {within.x - box.x},{within.y - box.y} of "
                    f"{call.ref(view, top)}, which is {box.width}x{box.height}"
                )
        assert frame
        call.window(frame)  # The caller is shown it.
        self._picture = picture = await capture.of_window(call.session, frame, within)
        self._note_cut(within or frame.bounds)
        if picture.covers:
            frames = {it.key: it for it in finder.frames}
            covers = (it.frame and frames.get(it.frame.key) for it in picture.covers)
            names = {f"{call.window(it).ref} {quote(it.title)}" if it else "" for it in covers}
            listed = ", ".join(name or "something else" for name in sorted(names))
            self._notes.append(f"the grey part is covered by {listed}; try `deskhand window raise`")
        if self._annotate:
            view = await finder.look(frame, call.scope()._replace(bounds=True))
            self._label_controls(view, (top and view.by_key.get(top.key)) or view.root)
            self._notes += snapshot.notes(view) if not self._labels else []

    async def save(self, path: str | None, wanted: Size) -> Screenshot:
        call, area = self._call, self._picture.area
        size, scale = wanted.of(area)
        if 1 < wanted.zoom > scale:
            self._notes.append("it was zoomed less, to keep within its size: take a smaller part")
        # Later pictures are compared with this one, and in those no secret is painted over.
        image = self._picture.image.copy()
        self._notes += await redaction.paint_over(call.session, self._picture)
        data, drawn = await asyncio.to_thread(self._render, size, scale, format_of(path))
        saved = files.save(call.caller, path, data, ".png")
        layers = [*self._picture.layers, *self._picture.covers]
        call.session.last_shot = Shot(area, *size, layers, image)
        labelled = [it for it, _ in self._labels if it.ref in drawn]
        if left_out := len(self._labels) - len(labelled):
            self._notes.append(f"no room for {left_out} more labels: take a part, with --of")
        return Screenshot(
            str(saved),
            *size,
            round(scale, 6),
            Point(area.x, area.y),
            [it for it in labelled if isinstance(it, Element)],
            [it for it in labelled if isinstance(it, Window)],
            self._notes,
        )

    def _note_cut(self, wanted: Rect | None) -> None:
        if wanted and wanted.overlap(self._picture.area) != wanted:
            self._notes.append("the part that is off the screen is left out")

    def _label_controls(self, view: View, top: Node) -> None:
        def can_be_seen(node: Node) -> bool:
            if not node.bounds or "offscreen" in node.states:
                return False
            line = [node, *node.ancestors()]
            if node.source == "ocr" or any(it.floating for it in line):
                return True
            behind_menu = any(it.contains(node.bounds.center) for it in view.frame.popups)
            return not behind_menu and view.modal in (None, *line)

        nodes = [it for it in top.walk() if snapshot.is_control(it) and can_be_seen(it)]
        for node, element in zip(nodes, self._call.shown(view, nodes), strict=True):
            if place := node.bounds and node.bounds.overlap(self._picture.area):
                self._labels.append((element, place))

    def _render(self, size: tuple[int, int], scale: float, format: str) -> tuple[bytes, set[str]]:
        from PIL.Image import Resampling

        from deskhand.engine.pictures import labels

        area, image = self._picture.area, self._picture.image.resize(size, Resampling.LANCZOS)

        def shrunk(it: Rect) -> Rect:
            left, top = int((it.x - area.x) * scale), int((it.y - area.y) * scale)
            return Rect(left, top, max(int(it.width * scale), 1), max(int(it.height * scale), 1))

        boxes = [(it.ref[1:], shrunk(place)) for it, place in self._labels[:_MOST_LABELS]]
        placed = labels.arrange(image, boxes) if boxes else []
        labels.draw(image, placed)
        file = io.BytesIO()
        image.save(file, format, quality=88, subsampling=0, compress_level=3)
        return file.getvalue(), {f"@{it.text}" for it in placed}
