"""Drawing in real apps, judged by the files that they save."""

from xml.etree import ElementTree

import pytest
from PIL import Image, ImageOps

from rig import until

pytestmark = pytest.mark.slow
ON = ("--on", "role=canvas")


def test_a_rectangle_is_drawn_in_inkscape(desktop, hand):
    file = desktop.home / "shape.svg"
    file.write_text('<svg xmlns="http://www.w3.org/2000/svg" width="400" height="300"/>')
    hand("launch", "inkscape", "--timeout", "120s", "--", file)
    hand("window", "maximize")
    hand("wait", "--stable", "--timeout", "30s")
    hand("click", "name~=Create rectangles")
    outcome = hand("drag", "45%,45%", "--by", "200,100", *ON)
    canvas, painted = outcome["target"]["bounds"], outcome["painted"]
    # Its handles reach a little beyond it.
    assert painted["x"] == pytest.approx(canvas["x"] + canvas["width"] * 0.45, abs=10)
    assert (painted["width"], painted["height"]) == pytest.approx((200, 100), abs=20)
    hand("press", "ctrl+s")
    assert until(lambda: "</svg>" in file.read_text(), 30)
    (shape,) = ElementTree.parse(file).iter("{http://www.w3.org/2000/svg}rect")
    assert float(shape.get("width")) / float(shape.get("height")) == pytest.approx(2, rel=0.01)


def test_a_region_is_selected_filled_and_exported_in_gimp(desktop, hand):
    Image.new("RGB", (400, 300), "white").save(desktop.home / "blank.png")
    hand("launch", "gimp", "--timeout", "120s", "--", "--no-splash", "blank.png")
    hand("grab", "title=[blank]", "--timeout", "60s")
    hand("wait", "--stable", "--timeout", "30s")
    hand("menu", "Tools > Selection Tools > Rectangle Select")
    # The picture lies in the middle of the canvas, at its own size.
    assert hand("drag", "50%,50%", "--by", "120,80", *ON)["painted"]
    painted = hand("menu", "Edit > Fill with FG Color")["painted"]
    assert (painted["width"], painted["height"]) == pytest.approx((120, 80), abs=4)
    hand("menu", "File > Export As")
    hand("dialog", "file", "filled.png")
    hand("wait", "--window", "Export Image as PNG", "--timeout", "30s")
    hand("dialog", "accept")
    hand("wait", "Image exported", "--timeout", "30s")
    ink = ImageOps.invert(Image.open(desktop.home / "filled.png").convert("L"))
    left, top, right, bottom = ink.getbbox()
    assert (right - left, bottom - top, ink.histogram()[255]) == (120, 80, 120 * 80)
    assert (left, top) == pytest.approx((200, 150), abs=1)
