"""Turns the surveys of a page's documents into nodes."""

import asyncio
import contextlib
from typing import NamedTuple

from deskhand.backends import running_text
from deskhand.backends.devtools import vocabulary
from deskhand.backends.devtools.document import Box, Document, Survey
from deskhand.backends.devtools.link import Json, RefusedError
from deskhand.backends.seam.reading import Scope
from deskhand.model import roles
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame

SOURCE = "devtools"
_DEEPEST_FRAME = 12
# ARIA has these stand for all that is in them.
_WHOLE = frozenset({"image", "slider", "progressbar", "separator"})
# Plain markup has these roles only inside those.
_HOLDERS = {"row": "table", "cell": "table", "listitem": "list"}


class Mount(NamedTuple):
    """Where a page is grafted."""

    frame: Frame
    # The native node that is just as large as the page, if the window publishes one.
    pane: Draft | None
    # Whether the window has fields of its own, which may have the keyboard in the page's stead.
    has_rivals: bool


class Handle(NamedTuple):
    """What a node keeps in `native`."""

    mount: Mount
    document: Document
    number: int


def unit_of(view: Rect, pixels: list[float]) -> float:
    """How many of a page's pixels make a unit of the screen: more than one on scaled Wayland."""
    across, down = pixels[0] / view.width, pixels[1] / view.height
    return across if across > 1.1 and abs(across - down) < 0.05 else 1.0


class Lens(NamedTuple):
    """From a document's CSS pixels to those of what shows it."""

    x: float
    y: float
    scale: float

    @classmethod
    def of_screen(cls, view: Rect, told: list[float]) -> "Lens":
        left, top, scale, *pixels = told
        return cls(view.x, view.y, scale / unit_of(view, pixels)).through(cls(-left, -top, 1))

    def through(self, inner: "Lens") -> "Lens":
        return Lens(*self.point(inner.x, inner.y), self.scale * inner.scale)

    def inverse(self) -> "Lens":
        scale = self.scale or 1
        return Lens(-self.x / scale, -self.y / scale, 1 / scale)

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.x + x * self.scale, self.y + y * self.scale

    def box(self, box: Box) -> Box:
        return [*self.point(box[0], box[1]), *self.point(box[2], box[3])]

    def rect(self, box: Box) -> Rect | None:
        left, top, right, bottom = map(round, self.box(box))
        whole = right > left and bottom > top
        return Rect(left, top, right - left, bottom - top) if whole else None


_AS_IS = Lens(0, 0, 1)


class Maker:
    """The nodes of one survey."""

    def __init__(
        self, mount: Mount, document: Document, survey: Survey, scope: Scope, lens: Lens | None
    ) -> None:
        self._mount, self._document, self._survey = mount, document, survey
        self._scope, self._lens = scope, lens
        self._frames: list[tuple[Draft, Json]] = []
        self._boxes: dict[Draft, Box] = {}
        self._list_boxes: set[Draft] = set()

    async def whole(self, depth: int = 0) -> Draft:
        """The document's node. It always has a name, so that it stays, and holds its refs in."""
        survey = self._survey
        if not survey.record:
            raise RefusedError("the document is still empty")
        node = await self.part("", depth)
        node.role, node.name = "document", vocabulary.tidy(survey.title) or "untitled"
        node.states.discard("offscreen")
        node.bounds = self._lens and self._lens.rect(survey.view)
        return node

    async def part(self, role: str, depth: int = 0) -> Draft:
        """`role` is what the element was, which tells what holds it."""
        assert self._survey.record
        node = self._node(self._survey.record, _HOLDERS.get(role, ""), False)
        for seam in running_text.join(node):
            seam.close_by(*(_AS_IS.rect(self._boxes[it[-1]]) for it in (seam.before, seam.after)))
        if depth < _DEEPEST_FRAME:
            await asyncio.gather(*(self._fill(*frame, depth + 1) for frame in self._frames))
        else:
            for frame, _ in self._frames:
                frame.gap = "deep"
        return node

    async def _fill(self, node: Draft, record: Json, depth: int) -> None:
        inset, shown = Lens(*record["frame"][:3]), record["frame"][3:]
        view, number = inset.inverse().box(shown), record["number"]
        with contextlib.suppress(RefusedError):
            try:
                inner = self._document.frames[number]
                survey = await inner.survey(0, self._scope, view)
            except (KeyError, RefusedError):
                self._document.frames.pop(number, None)
                inner = await self._document.frame(number, self._survey.asked[record["asked"]][0])
                survey = await inner.survey(0, self._scope, view)
            lens = self._lens and self._lens.through(inset)
            content = await Maker(self._mount, inner, survey, self._scope, lens).whole(depth)
            content.name, node.name = node.name or content.name, ""
            content.states |= node.states & {"offscreen"}
            content.bounds, node.parts = node.bounds, [content]
            if not record.get("focused"):
                # Each document remembers where its focus was.
                for part in content.walk_parts():
                    part.states.discard("focused")

    def _node(self, record: Json, holder: str, floating: bool) -> Draft:
        """`holder` is the role of the nearest table, list or menu around it."""
        number = record["number"]
        # What is hidden from assistive technology is not the element that it was.
        key = SOURCE, self._document.serial, -number if record.get("mute") else number
        node = Draft(
            (key, record["side"]) if "side" in record else key,
            "generic",
            omitted=record.get("omitted", 0),
            id=record.get("id"),
            gap=record.get("gap"),
            source=SOURCE,
            native=Handle(self._mount, self._document, number),
        )
        if "role" in record:
            node.role = _plain_role(record["role"], holder)
            node.name = vocabulary.tidy(record.get("name", ""))
        elif "asked" in record:
            told = self._survey.asked[record["asked"]][1]
            vocabulary.describe(node, told, record.get("editor", False))
            if told.get("role", {}).get("value") == "listbox":
                self._list_boxes.add(node)
        if node.role in roles.COLLECTIONS | {"layout", "menu"}:
            holder = node.role
        elif record.get("role") is None and node.role not in roles.ITEMS | {"group", "generic"}:
            holder = ""
        node.floating = floating = floating or (holder == "menu" and node.role == "menuitem")
        if record["away"]:
            node.states.add("offscreen")
        elif self._lens:
            node.bounds = self._lens.rect(record["box"])
        _add_facts(node, record)
        if "frame" in record and "asked" in record:
            self._frames.append((node, record))
        if node.role not in _WHOLE:
            node.parts = [self._node(it, holder, floating) for it in record.get("parts", ())]
        if node.role == "combobox":
            self._finish_drop_down(node)
        if node.role in ("generic", "paragraph", "layout"):
            _fold_text(node, record)
        _add_flow(node, record)
        self._boxes[node] = record["box"]
        return node

    def _finish_drop_down(self, node: Draft) -> None:
        """One that a page has made may hold its open list, and a tag for each choice."""
        for popup in self._list_boxes.intersection(node.walk_parts()):
            for part in popup.walk_parts():
                part.floating = True
        tags = [it for it in node.walk_parts() if it.role == "listitem" and not it.floating]
        if tags and not node.editable:
            words = ((it.name for it in tag.walk_parts() if it.role == "text") for tag in tags)
            node.value = ", ".join(map(" ".join, words))


def _plain_role(word: str, holder: str) -> str:
    return vocabulary.role_of(word) if _HOLDERS.get(word, holder) == holder else "generic"


def _add_facts(node: Draft, record: Json) -> None:
    """What the element itself knows better than the accessibility tree."""
    if record.get("focused") and node.role in roles.CONTROLS:
        node.states.add("focused")
    if record.get("selected") and node.role in roles.ITEMS:
        node.states.add("selected")
    if record.get("modal"):
        node.role = "dialog"
        node.states.add("modal")
    if node.role in roles.FIELDS:
        node.editable = record.get("editable", False)
        node.value, node.length = record.get("value", node.value), record.get("length")
    node.value = record.get("files", node.value)
    if record.get("masked"):
        node.states.add("password")
        node.value, node.length = None, record["length"]


def _add_flow(node: Draft, record: Json) -> None:
    node.space_before = record.get("space", "")
    if record.get("role") == "text":
        node.is_inline, node.told = True, record["name"]
    elif node.role in ("text", "link", "generic", "paragraph"):
        node.is_inline = record.get("inline", None if record.get("inlineBox") else False)
    if record.get("struck"):
        node.states.add("struck")


def _fold_text(node: Draft, record: Json) -> None:
    """An element that holds only text is that text, so that its id and selectors lead to it."""
    parts = record.get("parts", ())
    texts = sum(part.get("role") == "text" for part in parts)
    if node.name or record.get("mute") or "frame" in record:
        node.role = "generic"
    elif texts == len(parts) == 1 and not node.omitted and node.gap in (None, "counted"):
        (text,) = node.parts
        node.role, node.name, node.parts = "text", text.name, []
        node.states, node.told = node.states | text.states, text.told
    elif record.get("inline"):
        node.role = "text"
    else:
        node.role = "paragraph" if texts else "generic"
