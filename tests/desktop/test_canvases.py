"""Canvases: points of them, what an action painted, and points of a screenshot."""

import json

import pytest
from PIL import Image

from deskhand import Desktop

from rig import until

GTK = """
    area = Gtk.DrawingArea(width_request=400, height_request=300); add(area)
    area.add_events(0x202304)
    marks, shown = [(90, 90, 20, 20)], dict(glow=None, caret=False, draws=True)
    def draw(_, pen):
        pen.set_source_rgb(1, 1, 1); pen.paint()
        pen.set_source_rgb(1, .8, 0)
        if shown["glow"]: pen.rectangle(*shown["glow"], 30, 30); pen.fill()
        pen.set_source_rgb(0, 0, 0)
        for mark in marks + [(20, 250, 2, 18)] * shown["caret"]: pen.rectangle(*mark); pen.fill()
    def show(**now): shown.update(now); area.queue_draw(); return True
    def seen(kind):
        def handle(_, e):
            x, y = round(e.x), round(e.y)
            if kind != "move" or e.state & 256: log([kind, x, y] + ["ctrl"] * bool(e.state & 4))
            if kind == "up" and shown["draws"]: marks.append((x - 5, y - 5, 10, 10))
            show(glow=(x - 15, y - 15))
        return handle
    area.connect("draw", draw); area.connect("leave-notify-event", lambda *_: show(glow=None))
    kinds = dict(button_press="down", motion_notify="move", button_release="up", scroll="wheel")
    for name, kind in kinds.items():
        area.connect(name.replace("_", "-") + "-event", seen(kind))
    clear = Gtk.Button(label="Clear"); add(clear)
    clear.connect("clicked", lambda _: (marks.clear(), show()))
"""
PAGE = """<div style='height:2000px'></div><canvas id=c width=400 height=300>No canvas here</canvas>
<script>c.onclick = e => {
  log([e.offsetX, e.offsetY]); c.getContext('2d').fillRect(e.offsetX - 5, e.offsetY - 5, 10, 10)
}</script>"""
CASES = {
    "gtk4": """
        area = Gtk.DrawingArea(width_request=400, height_request=300); add(area); marks = []
        area.set_draw_func(lambda _, pen, *size: [(pen.rectangle(*it), pen.fill()) for it in marks])
        def clicked(_, count, x, y):
            log([x, y]); marks.append((x - 5, y - 5, 10, 10)); area.queue_draw()
        press = Gtk.GestureClick(); press.connect("released", clicked); area.add_controller(press)
    """,
    "qt": """
        class Sheet(QWidget):
            marks = []
            def paintEvent(self, _):
                with QPainter(self) as pen: [pen.fillRect(*it, QColor(0)) for it in self.marks]
            def mouseReleaseEvent(self, e):
                x, y = e.pos().x(), e.pos().y(); log([x, y])
                self.marks.append((x - 5, y - 5, 10, 10)); self.update()
        sheet = Sheet(); sheet.setFixedSize(400, 300); add(sheet)
    """,
    "chromium": PAGE,
    "devtools": PAGE.replace("No canvas here", ""),
    "firefox": PAGE.replace("No canvas here", ""),
}
ON = ("--on", "role=canvas")


def presses(case):
    return [event for event in case.log if event[0] != "move"]


def painted_on(hand, outcome):
    box, corner = outcome["painted"], hand.one("role=canvas")["bounds"]
    return box and (box["x"] - corner["x"], box["y"] - corner["y"], box["width"], box["height"])


@pytest.mark.parametrize(
    "toolkit",
    [
        "gtk4",
        "qt",
        "chromium",
        *(pytest.param(it, marks=pytest.mark.slow) for it in ("devtools", "firefox")),
    ],
)
def test_a_canvas_takes_points_and_says_what_was_painted(hand, open_case, toolkit):
    case = open_case(toolkit, CASES[toolkit])
    outcome = hand("click", "75%,150", *ON)
    assert case.log == [[300, 150]]
    assert (outcome["changed"], painted_on(hand, outcome)) == (True, (295, 145, 10, 10))


def test_a_glow_and_a_blinking_caret_are_no_change(hand, open_case):
    blinks = '    show(draws=False); GLib.timeout_add(60, lambda: show(caret=not shown["caret"]))\n'
    case = open_case("gtk3", GTK + blinks + "    on_signal(lambda: show(draws=True))")
    for command in (["hover", "50,50"], ["click", "200,50"], ["drag", "50,50", "300,200"]):
        outcome = hand(*command, *ON)
        assert (outcome["changed"], outcome["painted"]) == (False, None), command
    case.signal()
    assert painted_on(hand, hand("click", "300,100", *ON)) == (295, 95, 10, 10)
    assert painted_on(hand, hand("click", "Clear")) == (90, 90, 215, 20)


def test_drags_and_the_mouse_reach_their_points(hand, open_case):
    case = open_case("gtk3", GTK)
    hand("drag", "20,20", "380,20", "100%,100%", *ON, "--modifiers", "ctrl")
    assert ["move", 380, 20, "ctrl"] in case.log
    hand("drag", "50%,50%", "--by", "-30,10", *ON)
    hand("mouse", "down", "10,10", "left", *ON)
    hand.fails("usage", "mouse", "up", "400,10", *ON)
    assert painted_on(hand, hand("mouse", "up", "60,70", *ON)) is not None
    hand("mouse", "wheel", "down", "25%,10", "1", *ON)
    done = [
        ["down", 20, 20, "ctrl"],
        ["up", 399, 299, "ctrl"],
        ["down", 200, 150],
        ["up", 170, 160],
        ["down", 10, 10],
        ["up", 60, 70],
        ["wheel", 100, 10],
    ]
    assert presses(case) == done
    for wrong in (
        ["click", "400,10", *ON],
        ["click", "-1,10", *ON],
        ["click", "101%,10", *ON],
        ["click", "Clear", *ON],
        ["click", "50%,50%"],
        ["click", "5,5", *ON, "--in-image"],
        ["drag", "5,5", *ON],
        ["drag", "5,5", "5,5", *ON],
        ["drag", "5,5", "9,9", "9,300", *ON],
        ["drag", "5,5", "9,9", "--by", "1,1", *ON],
        ["drag", "5,5", "--by", "9000,0", *ON],
        ["mouse", "down", *ON],
        ["screenshot", "--screen", "--zoom", "8"],
        ["click", "5,5", *ON, "--screenshot=shot.gif"],
        ["click", "5,5", *ON, "--screenshot", "missing/shot.png"],
    ):
        assert hand.fails("usage", *wrong)["delivered"] == "no", wrong
    assert presses(case) == done


def test_a_drag_that_fails_lets_go_of_the_button_and_the_keys(desktop, hand, open_case):
    witness = open_case("gtk3", GTK)
    desktop.run(
        "xdotool",
        "windowmove",
        "--sync",
        witness.xid,
        0,
        0,
        "set_window",
        "--name",
        "Witness",
        witness.xid,
    )
    open_case("gtk3", GTK + "    area.connect('button-press-event', lambda *_: w.hide())")
    error = hand.fails("window_gone", "drag", "9,9", "90,9", "90,90", *ON, "--modifiers", "ctrl")
    assert error["delivered"] == "yes"
    desktop.run("xdotool", "mousemove", "--window", witness.xid, 50, 100, "click", 1)
    assert until(lambda: len(witness.log) == 2)
    assert [(event[0], event[3:]) for event in witness.log] == [("down", []), ("up", [])]


def test_a_point_of_a_picture_holds_until_its_pixels_change(desktop, hand, open_case):
    case = open_case("gtk3", GTK)
    shot = hand("screenshot", "--of", "role=canvas", "--zoom", "2")
    assert Image.open(shot["path"]).size == (800, 600)
    desktop.run("xdotool", "windowmove", "--sync", case.xid, 900, 700)
    hand("drag", "400,400", "--by", "100,0", "--in-image")
    hand("click", "Clear")
    for command in (["click", "200,200"], ["drag", "700,100", "200,200"]):
        assert hand.fails("stale_ref", *command, "--in-image")["delivered"] == "no"
    shot = hand("click", "700,100", "--in-image", "--screenshot", "after.png")["screenshot"]
    assert presses(case) == [
        ["down", 200, 200],
        ["up", 250, 200],
        ["down", 350, 50],
        ["up", 350, 50],
    ]
    corner, origin = hand.one("role=canvas")["bounds"], shot["origin"]
    spot = corner["x"] - origin["x"] + 350, corner["y"] - origin["y"] + 50
    assert Image.open(desktop.home / "after.png").getpixel(spot) == (0, 0, 0)


def test_a_trace_exports_points_that_need_no_ref_or_picture(desktop, hand, open_case):
    case = open_case("gtk3", GTK)
    hand("trace", "start")
    hand("drag", "9,9", "50%,9", "90,200", "--on", hand.one("role=canvas")["ref"], "--screenshot")
    hand("screenshot", "--of", "role=canvas", "--zoom", "2")
    hand("drag", "600,400", "700,400", "700,500", "--in-image")
    hand("trace", "stop")
    hand("trace", "export", "flow.yaml")
    first = presses(case)
    assert "@" not in (desktop.home / "flow.yaml").read_text()
    hand("run", "flow.yaml")
    assert len(first) == 4 and presses(case) == first * 2


def test_a_batch_has_a_line_a_step_one_diff_and_one_picture(hand, open_app):
    open_app()
    hand("snapshot")
    steps = [
        ["click", "Count"],
        ["check", "Subscribe"],
        ["click", "Count"],
        ["uncheck", "Subscribe"],
    ]
    said = hand.text("batch", json.dumps(steps), "--screenshot").splitlines()
    assert [line.split()[0] for line in said[:4]] == ["clicked", "checked", "clicked", "unchecked"]
    changes = "\n".join(said[4:-1])
    assert "Clicks: 2" in changes and "Clicks: 1" not in changes and "Subscribe" not in changes
    assert said[-1].startswith("screenshot: ")


def test_empty_room_is_no_canvas_and_a_window_says_what_hinders_its_use(hand, open_case):
    case = open_case(
        "gtk3",
        """
        add(Gtk.Button(label="Go")); add(Gtk.Box(vexpand=True)); w.set_default_size(400, 400)
        def stripes(_, pen):
            for y in range(100, 400, 20): pen.rectangle(40, y, 300, 4); pen.fill()
        on_signal(lambda: (w.connect_after("draw", stripes), w.queue_draw()))
        """,
    )
    assert hand("snapshot")["notes"] == []
    case.signal()
    assert until(lambda: "covers little" in "".join(hand("snapshot")["notes"]))
    hand("window", "resize", "56x60")
    assert "window resize" in hand("snapshot")["notes"][0]


def test_the_sdk_points_into_a_canvas(desktop, open_case):
    case = open_case("gtk3", GTK)
    with Desktop(env=desktop.env) as ours:
        canvas = ours.window("title=Case").get_by_role("canvas")
        outcome = canvas.click(position=("50%", 20), screenshot=True)
        assert outcome.painted and Image.open(outcome.screenshot.path).width >= 400
        canvas.drag_along((5, 5), (50, 5), (50, 60), modifiers=["ctrl"])
    assert presses(case)[1::2] == [["up", 200, 20], ["up", 50, 60, "ctrl"]]


def test_a_drawn_page_stays_a_canvas_under_its_fields(hand, open_case):
    case = open_case(
        "qt",
        """
        add(page := QAbstractScrollArea()); page.verticalScrollBar().setRange(0, 900)
        page.viewport().setFocusPolicy(Qt.FocusPolicy.StrongFocus); page.setMinimumSize(300, 300)
        QLineEdit(page.viewport(), accessibleName="Name", textChanged=log)
        add(plain := QScrollArea()); plain.setWidget(QPushButton("Tall", minimumHeight=900))
        """,
    )
    assert len(hand("find", "role=canvas")["elements"]) == 1
    assert not hand("text")["complete"]
    hand("fill", "Name", "Ada", "--via", "input")
    assert case.log[-1] == "Ada"
