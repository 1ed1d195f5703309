"""Placing refs on a picture."""

import itertools

from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from deskhand.engine.pictures import labels
from deskhand.model.geometry import Rect

CANVAS = Rect(0, 0, 300, 200)
BOXES = st.builds(Rect, st.integers(0, 250), st.integers(0, 150), *[st.integers(1, 50)] * 2)


@given(st.lists(BOXES, min_size=1, max_size=40))
def test_labels_are_whole_and_apart_however_crowded_their_boxes(boxes):
    named = [(f"b{number}", box) for number, box in enumerate(boxes)]
    places = [it.place for it in labels.arrange(Image.new("RGB", (300, 200)), named)]
    assert len(places) >= min(len(boxes), 8)
    assert all(place.overlap(CANVAS) == place for place in places)
    assert not any(one.overlap(other) for one, other in itertools.combinations(places, 2))
