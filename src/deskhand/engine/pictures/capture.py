"""Every picture of the desktop is taken here, so that what may not be seen is in none of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from deskhand.backends.seam.screen import Layer, Screen
from deskhand.engine.session import policy
from deskhand.engine.session.state import Session
from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect
from deskhand.model.native import Frame

if TYPE_CHECKING:
    from PIL.Image import Image

BLANK = (128, 128, 128)


@dataclass
class Picture:
    area: Rect
    image: "Image"
    # What it shows, bottom first.
    layers: list[Layer]
    # Those of them that are painted over, because the session may not see their windows.
    withheld: list[Layer] = field(default_factory=list)
    # What hides a part of the window that was asked for. That part is blank.
    covers: list[Layer] = field(default_factory=list)

    def blank(self, place: Rect) -> None:
        _fill(self.image, self.area, [place], BLANK)

    def clear_parts(self, layer: Layer) -> list[Rect]:
        """The parts of a layer that the picture shows."""
        place = ((layer.frame and layer.frame.bounds) or layer.bounds).overlap(self.area)
        parts = [place] if place else []
        for above in self.layers[self.layers.index(layer) + 1 :]:
            for cover in above.solid:
                parts = [rest for part in parts for rest in part.without(cover)]
        return parts


def screen_of(session: Session) -> Screen:
    return session.desktop.need(session.desktop.screen, "screen capture")


async def of_screen(session: Session, area: Rect) -> Picture:
    """What a person would see there."""
    from PIL import Image

    if session.secrets or policy.current().restricts_apps:
        session.desktop.need_places("way to keep secrets and denied apps out of a picture")
    image, layers = await screen_of(session).capture(area)
    allowed = {frame.key for frame in await session.frames()}
    picture, mask = Picture(area, image, layers), Image.new("1", image.size)
    for layer in layers:
        if any(it and it.key not in allowed for it in (layer.frame, *layer.makers)):
            _fill(mask, area, [layer.bounds], 1)
            picture.withheld.append(layer)
        elif picture.withheld:
            _fill(mask, area, layer.solid, 0)
    if picture.withheld:
        image.paste(BLANK, mask=mask)
    return picture


async def of_window(session: Session, frame: Frame, within: Rect | None = None) -> Picture:
    """A window and its popups, or a part of them, with nothing of any other window."""
    from PIL import Image

    session.desktop.need_places("picture of one window, only of the whole screen")
    screen = screen_of(session)
    whole = within or (frame.bounds and frame.bounds.joined(*frame.popups))
    if not (area := whole and whole.overlap(await screen.bounds())):
        raise _out_of_sight(session, frame, "is off the screen")
    picture = await of_screen(session, area)
    own = next((it for it in picture.layers if it.frame and it.frame.key == frame.key), None)
    # It stays on the screen for a moment, while it shrinks.
    if "minimized" in ((own and own.frame) or frame).states:
        raise _out_of_sight(session, frame, "is minimized")
    if not own or not own.frame or own in picture.withheld:
        raise _out_of_sight(session, frame, "is not on this workspace")
    above = picture.layers[picture.layers.index(own) + 1 :]
    popups = [
        it for it in above if it.is_popup and own.frame in it.makers and it not in picture.withheld
    ]
    body = own.bounds.overlap(area)
    covers = [it for it in above if it not in popups and body and it.bounds.overlap(body)]
    if body == area and not covers:
        return Picture(area, picture.image, [own, *popups])

    foreign = Image.new("1", picture.image.size, 1)
    for layer in (own, *above):
        _fill(foreign, area, [layer.bounds], int(layer is not own and layer not in popups))
    filling = Image.new("RGB", picture.image.size, BLANK)
    if body and covers:
        hidden = [part for it in covers if (part := it.bounds.overlap(body))]
        if pixels := await screen.own_pixels(frame, body, hidden):
            filling.paste(pixels, (body.x - area.x, body.y - area.y))
            covers = []
            # A compositor's shadows reach beyond the covers, which also show through a menu's.
            _fill(foreign, area, [body], 1)
            for popup in popups:
                _fill(foreign, area, popup.solid or [popup.bounds], 0)
    picture.image.paste(filling, mask=foreign)
    return Picture(area, picture.image, [own, *popups], [], covers)


def _fill(image: "Image", area: Rect, places: Iterable[Rect], ink: int | tuple[int, ...]) -> None:
    for place in places:
        if part := place.overlap(area):
            left, top = part.x - area.x, part.y - area.y
            image.paste(ink, (left, top, left + part.width, top + part.height))


def _out_of_sight(session: Session, frame: Frame, why: str) -> DeskhandError:
    ref = session.refs.of_window(frame)
    hint = f"deskhand window {'snap center --window' if 'off' in why else 'focus'} {ref}"
    return DeskhandError("covered", f"{ref} {why}, so it has no pixels", hint)
