"""Draws refs on a picture, so that each can be read and none hides another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from deskhand.model.geometry import Rect

# All dark enough for white letters. A label has the colour of its box.
_COLOURS = ("#c2185b", "#1252b3", "#1b6e20", "#a84300", "#6a1b9a", "#00696f")
_TEXT_SIZE, _HEIGHT, _PADDING = 13, 15, 3
# How many labels' heights away a label may stand, at the end of a line.
_FURTHEST = 4


class Label(NamedTuple):
    text: str
    box: Rect
    place: Rect
    colour: str


def arrange(image: Image.Image, boxes: Sequence[tuple[str, Rect]]) -> list[Label]:
    """Boxes are in the picture's own pixels. One for whose label there is no room is left out."""
    font = ImageFont.load_default(_TEXT_SIZE)
    detail = image.convert("L").filter(ImageFilter.FIND_EDGES).point(lambda it: 255 * (it > 30))
    canvas = Rect(0, 0, *image.size)
    taken: list[Rect] = []
    placed: list[Label] = []
    # Small things have the fewest good places, so they choose first.
    by_size = sorted(enumerate(boxes), key=lambda it: it[1][1].width * it[1][1].height)
    for number, (text, box) in by_size:
        width = round(font.getlength(text)) + 2 * _PADDING
        reach = box.grown(*[width + _HEIGHT * (_FURTHEST + 1)] * 4)
        labels = [it for it in taken if it.overlap(reach)]
        others = [it for _, it in boxes if it.overlap(reach) and it.overlap(box) != box]
        costs = {
            place: cost + 3 * _share(detail, place) + 0.5 * _trespass(place, others)
            for place, cost in _places(box, width)
            if place.overlap(canvas) == place and not any(place.overlap(it) for it in labels)
        }
        if costs:
            place = min(costs, key=costs.__getitem__)
            taken.append(place.grown(1, 1, 1, 1))
            placed.append(Label(text, box, place, _COLOURS[number % len(_COLOURS)]))
    return placed


def draw(image: Image.Image, placed: Sequence[Label]) -> None:
    font, pen = ImageFont.load_default(_TEXT_SIZE), ImageDraw.Draw(image)
    for _, box, place, colour in placed:
        pen.rectangle(_corners(box), outline=colour)
        if not place.overlap(box.grown(1, 1, 1, 1)):
            x, y = place.center.x, place.center.y
            nearest = min(max(x, box.x), box.right - 1), min(max(y, box.y), box.bottom - 1)
            pen.line([(x, y), nearest], fill=colour, width=2)
    for text, _, place, colour in placed:
        pen.rectangle(_corners(place), fill=colour)
        # Drawn twice, for a weight that the font does not have.
        for _ in range(2):
            pen.text((place.x + _PADDING, place.bottom - 3), text, "white", font, anchor="ls")


def _places(box: Rect, width: int) -> Iterator[tuple[Rect, float]]:
    """Where a label may stand, and how much less plainly it would belong to the box there."""
    left, right, middle = box.x, box.right - width, box.center.y - _HEIGHT // 2
    if box.width >= width and box.height >= _HEIGHT:
        # At the start of a low box there may be a tick, which says more than any letter.
        start = 0.5 if box.height < 2 * _HEIGHT else 0
        yield Rect(left, box.y, width, _HEIGHT), start
        yield Rect(right, box.y, width, _HEIGHT), 0.03
        yield Rect(right, box.bottom - _HEIGHT, width, _HEIGHT), 0.05
        yield Rect(left, box.bottom - _HEIGHT, width, _HEIGHT), start + 0.05
    for step in range(_FURTHEST + 1):
        gap, cost = step * (_HEIGHT + 1), 0.15 + 0.6 * step
        for x in (left, right):
            yield Rect(x, box.y - _HEIGHT - gap, width, _HEIGHT), cost
            yield Rect(x, box.bottom + gap, width, _HEIGHT), cost + 0.02
        yield Rect(box.x - width - gap, middle, width, _HEIGHT), cost + 0.04
        yield Rect(box.right + gap, middle, width, _HEIGHT), cost + 0.04


def _share(detail: Image.Image, place: Rect) -> float:
    """How much of what a label would hide is text or drawing."""
    under = detail.crop((place.x, place.y, place.right, place.bottom))
    return under.histogram()[255] / (place.width * place.height)


def _trespass(place: Rect, others: list[Rect]) -> float:
    parts = [part for it in others if (part := it.overlap(place))]
    return sum(it.width * it.height for it in parts) / (place.width * place.height)


def _corners(box: Rect) -> tuple[int, int, int, int]:
    return box.x, box.y, box.right - 1, box.bottom - 1
