"""What `painted` costs: a click on a canvas beside a pointer click on a button.

    python benchmarks/canvas.py [RUNS]

The two take turns, so that a busy machine slows both alike. The button is in a window with no
canvas, and each canvas click must report what it painted.
"""

import statistics
import sys

from stage import Stage

from rig.cases import Case

MOST = 1.5
SIZES = ((400, 300), (1200, 900))
BUTTON = """
    label, button = Gtk.Label(label="0"), Gtk.Button(label="Count"); add(label); add(button)
    button.connect("clicked", lambda _: label.set_text(str(int(label.get_text()) + 1)))
"""
CANVAS = """
    area = Gtk.DrawingArea(width_request={}, height_request={}); add(area); area.add_events(0x300)
    dots = []
    def draw(_, pen):
        for dot in dots: pen.rectangle(*dot, 8, 8); pen.fill()
    def released(_, event): dots.append((event.x, event.y)); area.queue_draw()
    area.connect("draw", draw); area.connect("button-release-event", released)
"""


def timed(stage, case, *argv):
    stage.desktop.activate(case.xid)
    return stage.deskhand(*argv, "--window", f"id={case.xid}", runs=1)


def measure(size, runs):
    with Stage() as stage:
        button = Case(stage.desktop, "gtk3", BUTTON)
        stage.desktop.run("xdotool", "set_window", "--name", "Button", button.xid)
        canvas = Case(stage.desktop, "gtk3", CANVAS.format(*size))
        plain, painting = [], []
        for run in range(runs):
            plain.append(timed(stage, button, "click", "Count", "--via", "input")[0])
            point = f"{20 + run % 18 * 20},{20 + run // 18 * 20}"
            spent, said = timed(stage, canvas, "click", point, "--on", "role=canvas")
            assert "painted" in said, said
            painting.append(spent)
    return statistics.median(plain), statistics.median(painting)


if __name__ == "__main__":
    ratios = []
    for size in SIZES:
        plain, painting = measure(size, int(sys.argv[1]) if sys.argv[1:] else 31)
        ratios.append(painting / plain)
        print(
            "{}x{}:".format(*size),
            f"button {plain:.0f} ms, canvas {painting:.0f} ms, {ratios[-1]:.2f}x",
        )
    sys.exit(max(ratios) > MOST)
