"""Where two pictures of one place differ, and what the differences look like."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from deskhand.model.geometry import Rect

if TYPE_CHECKING:
    from PIL.Image import Image

# Differences that are about this close together are one patch.
_CELL = 8
_MOST_CELLS = 4000
_AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


def between(old: "Image", new: "Image", tolerance: int = 0) -> "Image":
    """A mask of the pixels in which some colour differs by more than the tolerance."""
    from PIL import Image, ImageChops

    mask, difference = Image.new("L", old.size), ImageChops.difference(old, new)
    if box := difference.getbbox():
        red, green, blue = difference.crop(box).split()
        most = ImageChops.lighter(ImageChops.lighter(red, green), blue)
        mask.paste(most.point([255 * (it > tolerance) for it in range(256)]), box)
    return mask


def box_of(mask: "Image") -> Rect | None:
    box = mask.getbbox()
    return Rect(box[0], box[1], box[2] - box[0], box[3] - box[1]) if box else None


def cut(image: "Image", place: Rect) -> "Image":
    return image.crop(_corners(place))


def erase(mask: "Image", places: Iterable[Rect]) -> None:
    for place in places:
        mask.paste(0, _corners(place))


def patches(mask: "Image") -> list[Rect]:
    """The boxes of the differences that lie apart. A great many count as one."""
    if not (whole := box_of(mask)):
        return []
    coarse = cut(mask, whole).reduce(_CELL)
    cells = {divmod(at, coarse.width) for at, value in enumerate(coarse.tobytes()) if value}
    if len(cells) > _MOST_CELLS:
        return [whole]
    found = []
    while cells:
        group = [cells.pop()]
        for row, column in group:
            near = cells.intersection((row + down, column + right) for right, down in _AROUND)
            cells -= near
            group += near
        first, *rest = (Rect(x * _CELL, y * _CELL, _CELL, _CELL) for y, x in group)
        rough = first.joined(*rest).moved(whole.x, whole.y)
        if exact := box_of(cut(mask, rough)):
            found.append(exact.moved(rough.x, rough.y))
    return found


def is_bar(patch: Rect) -> bool:
    """Whether it has the shape of the usual caret."""
    return patch.width <= 4 and max(3 * patch.width, 6) <= patch.height <= 160


def is_like_a_caret(mask: "Image", patch: Rect) -> bool:
    """A bar, a block or an underscore."""
    width, height = patch.width, patch.height
    is_block = 1.4 * width <= height <= min(3 * width, 48) and width > 4
    is_underscore = height <= 3 and 5 <= width <= 20
    is_solid = cut(mask, patch).histogram()[255] >= 0.8 * width * height
    return is_bar(patch) or ((is_block or is_underscore) and is_solid)


def is_hairline(mask: "Image", patch: Rect) -> bool:
    """Whether it is nowhere three pixels thick, as the crawling outline of a selection is not."""
    return not solid_pixels(cut(mask, patch))


def solid_pixels(mask: "Image") -> int:
    """How many differ together with all of their neighbours."""
    from PIL import ImageFilter

    if not (box := box_of(mask)):
        return 0
    return cut(mask, box.grown(1, 1, 1, 1)).filter(ImageFilter.BoxBlur(1)).histogram()[255]


def _corners(place: Rect) -> tuple[int, int, int, int]:
    return place.x, place.y, place.right, place.bottom
