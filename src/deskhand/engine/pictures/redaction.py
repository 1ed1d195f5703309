"""Painting over whatever shows a secret in a picture."""

from deskhand.backends.seam.reading import Scope
from deskhand.backends.seam.screen import Layer
from deskhand.engine.pictures.capture import Picture
from deskhand.engine.session.state import Session
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft, Frame
from deskhand.model.secrets import Secrets

# Of a window that draws its own frame.
_TITLE_HEIGHT = 48


async def paint_over(session: Session, picture: Picture) -> list[str]:
    """Returns notes on the windows that had to be painted whole."""
    notes = []
    for layer in picture.layers if session.secrets else ():
        frame = layer.frame
        if not frame or layer in picture.withheld or not picture.clear_parts(layer):
            continue
        try:
            root = await session.desktop.tree.windows.read(frame, Scope(bounds=True))
            places = showing(session.secrets, frame, root)
            if not root and frame.pid in session.confided.pids:
                places += await _in_pixels(session, picture)
        except DeskhandError as error:
            places = [layer.bounds] if frame.pid in session.confided.pids else []
            ref = session.refs.of_window(frame)
            notes += [f"{ref} is grey, as it may show a secret: {error.message}"] * len(places)
        _blank(picture, layer, places)
    return notes


def showing(secrets: Secrets, frame: Frame, root: Draft | None) -> list[Rect]:
    """The places at which a window's title and tree say that a secret is."""
    places = [_title_bar(frame)] if secrets.is_in(frame.title) else []
    for node in list(root.walk_parts())[1:] if root else ():
        if "offscreen" not in node.states and any(
            map(secrets.is_in, (node.name, node.value or ""))
        ):
            places.append(node.bounds or frame.bounds)
    return [place for place in places if place]


def _title_bar(frame: Frame) -> Rect | None:
    if not (whole := frame.bounds):
        return None
    height = frame.content.y - whole.y if frame.content else 0
    return Rect(whole.x, whole.y, whole.width, height if height > 8 else _TITLE_HEIGHT)


async def _in_pixels(session: Session, picture: Picture) -> list[Rect]:
    ocr, area = session.desktop.need(session.desktop.ocr, "OCR"), picture.area
    words = await ocr.recognize(picture.image)
    return [box.moved(area.x, area.y) for text, box in words if session.secrets.resembles(text)]


def _blank(picture: Picture, layer: Layer, places: list[Rect]) -> None:
    # A menu of the window may reach beyond it.
    popups = [it for it in picture.layers if it.is_popup and layer.frame in it.makers]
    for part in (part for it in (layer, *popups) for part in picture.clear_parts(it)):
        for place in places:
            if both := place.overlap(part):
                picture.blank(both)
