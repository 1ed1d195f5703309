"""Where in a box something is drawn."""

from deskhand.engine.pictures import capture
from deskhand.engine.session.state import Session
from deskhand.model.geometry import Rect

_SQUARE = 6
_LEAST_CONTRAST = 40


async def is_blank(session: Session, place: Rect) -> bool:
    """But for its border, and a ring around it."""
    inner = place.grown(*[-_SQUARE] * 4)
    if min(inner.width, inner.height) < _SQUARE:
        return False
    counts = (await capture.of_screen(session, inner)).image.convert("L").histogram()
    shades = [shade for shade, count in enumerate(counts) if count]
    return shades[-1] - shades[0] <= _LEAST_CONTRAST


async def nearest_the_middle(session: Session, place: Rect) -> list[Rect]:
    """A small square that is not blank, if there is any."""
    from PIL import Image, ImageChops

    grey = (await capture.of_screen(session, place)).image.convert("L")
    counts = grey.histogram()
    paper = Image.new("L", grey.size, counts.index(max(counts)))
    marks = ImageChops.difference(grey, paper).point(lambda it: 255 * (it > _LEAST_CONTRAST))
    # Its border, and a ring around it, are left out.
    corners = [
        (x, y)
        for x in range(_SQUARE, place.width - 2 * _SQUARE, _SQUARE)
        for y in range(_SQUARE, place.height - _SQUARE, _SQUARE)
    ]
    middle = (place.width - _SQUARE) / 2, (place.height - _SQUARE) / 2
    for x, y in sorted(corners, key=lambda it: 2 * abs(it[0] - middle[0]) + abs(it[1] - middle[1])):
        if marks.crop((x, y, x + _SQUARE, y + _SQUARE)).histogram()[255] > _SQUARE:
            return [Rect(place.x + x, place.y + y, _SQUARE, _SQUARE)]
    return []
