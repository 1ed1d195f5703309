"""Passwords and secrets reach the app, and nowhere else."""

import os
import signal
from pathlib import Path

import psutil
import pytest
from PIL import Image

from rig import until

SECRET = "xyzzy-4471"
READS = (["snapshot", "--all"], ["text"], ["find", "role=textbox"], ["diff"], ["status"])


def everything_said(hand, *more):
    answers = (hand.raw(*form, *argv) for argv in (*READS, *more) for form in ([], ["--json"]))
    return "".join(done.stdout + done.stderr for done in answers)


def test_a_password_is_in_no_output_and_no_file(desktop, hand, form):
    done = hand.raw("--verbose", "fill", "Password", "--stdin", stdin=SECRET + "\n")
    form.reaches(password=SECRET)
    said = done.stdout + done.stderr + everything_said(hand, ["get", "value", "Password"])
    assert "xyzzy" not in said
    ours = (desktop.home / "run" / "deskhand").iterdir()
    assert not [path for path in ours if path.is_file() and b"xyzzy" in path.read_bytes()]


def test_a_secret_is_masked_in_an_ordinary_field_from_then_on(desktop, hand, open_app):
    form = open_app()
    hand.env = desktop.env | {"DESKHAND_SECRET_PIN": SECRET}
    said = hand.text("fill", "Name", "--secret", "PIN")
    said += hand.text("type", "--into", "Notes", "--secret", "pin")
    form.reaches(name=SECRET, notes=SECRET)
    hand.env = desktop.env
    hand("press", "backspace")
    assert "xyzzy" not in said + everything_said(hand, ["get", "value", "Name"])
    hand.fails("not_found", "find", "value~=zzy")


def test_neither_the_daemon_nor_a_launched_app_is_given_a_secret(desktop, hand):
    hand.env = desktop.env | {"DESKHAND_SECRET_PIN": SECRET}
    app = psutil.Process(hand("launch", "mousepad")["window"]["pid"])
    daemon = psutil.Process(hand("daemon", "status")["pid"])
    for process in (app, daemon):
        assert b"xyzzy" not in Path(f"/proc/{process.pid}/environ").read_bytes()
    assert SECRET not in str(hand.fails("usage", "type", "--secret", SECRET))


REVEALING = """
    e, b = Gtk.Entry(visibility=False), Gtk.Button(label="Show password"); add(e); add(b)
    b.connect("clicked", lambda _: (e.set_visibility(True), w.set_title("Case " + e.get_text())))
    e.connect("changed", lambda _: log(e.get_text()))
"""
WAYS = {
    "fill": [["fill", "role=textbox", SECRET]],
    "keys": [["focus", "role=textbox"], ["press", *SECRET[:3]], ["type", SECRET[3:]]],
    "clipboard": [["clipboard", "set", SECRET], ["focus", "role=textbox"], ["press", "ctrl+v"]],
}


def files_that_hold(folder, text):
    return [it for it in folder.rglob("*") if it.is_file() and text.encode() in it.read_bytes()]


@pytest.mark.parametrize(("toolkit", "way"), [("gtk4", "fill"), *(("gtk3", it) for it in WAYS)])
def test_a_revealed_password_is_masked_for_every_session_and_after_a_crash(
    desktop, hand, open_case, toolkit, way
):
    case = open_case(toolkit, REVEALING)
    for line in WAYS[way]:
        hand(*line)
    assert case.log[-1] == SECRET
    os.kill(hand("daemon", "status")["pid"], signal.SIGKILL)
    hand("daemon", "restart")
    said = hand.text("click", "Show password") + everything_said(hand, ["windows"])
    said += hand.text("snapshot", "--session", "other")
    assert desktop.window(f"^Case {SECRET}$")
    assert "xyzzy" not in said
    assert files_that_hold(desktop.home, "xyzzy") == [case.file]


def test_a_weak_password_leaves_labels_that_hold_it_usable(hand, open_case):
    open_case("gtk3", REVEALING)
    hand("fill", "role=textbox", "password")
    assert hand("click", "Show password")["changed"] is True


def test_what_remembers_secrets_ends_with_the_session_and_the_app(desktop, hand, open_case):
    def stores():
        lines = (" ".join(it.info["cmdline"] or ()) for it in psutil.process_iter(["cmdline"]))
        return [it for it in lines if "secret_store" in it and str(desktop.home) in it]

    case = open_case("gtk3", REVEALING)
    hand("fill", "role=textbox", SECRET)
    hand("session", "close")
    assert "xyzzy" not in hand.text("click", "Show password", "--window", "Case")
    hand("session", "close")
    assert stores()
    case.process.kill()
    case.process.wait()
    assert until(lambda: not stores())


def is_blank(path, x, y, width, height):
    with Image.open(path) as image:
        return len(image.crop((x, y, x + width, y + height)).getcolors(1 << 24)) == 1


def test_a_title_bar_that_shows_a_secret_is_painted_over(hand, open_case):
    open_case("gtk3", REVEALING)
    assert not is_blank((shot := hand("screenshot"))["path"], 0, 0, shot["width"], 16)
    hand("fill", "role=textbox", SECRET)
    hand("click", "Show password")
    assert is_blank((shot := hand("screenshot"))["path"], 0, 0, shot["width"], 16)


def test_a_secret_in_a_window_with_no_tree_is_in_no_text_and_no_picture(hand, open_app):
    form = open_app("tk")
    hand.env = hand.env | {"DESKHAND_SECRET_PIN": "xyzzy-lI0O-4471"}
    hand("type", "--secret", "PIN")
    form.reaches(name="xyzzy-lI0O-4471")
    elements = hand("snapshot", "--ocr")["elements"]
    assert "Count" in str(elements) and "xyzzy" not in str(elements)
    place = next(it["bounds"] for it in elements if it["name"].startswith("•"))
    shot = hand("screenshot")
    x, y = place["x"] - shot["origin"]["x"], place["y"] - shot["origin"]["y"]
    # The room that OCR leaves around a word differs with the caret.
    assert is_blank(shot["path"], x + 16, y + 10, place["width"] - 32, place["height"] - 20)
    assert not is_blank(shot["path"], 0, y + place["height"] + 8, shot["width"], 40)


STEALING = """
    <input id=chat oninput="log('chat')">
    <iframe srcdoc="<input oninput=parent.log('frame')>"></iframe>
    <input type=password aria-label=Pin oninput="log(value)"
        onfocus="setTimeout(() => chat.focus())">
    <div contenteditable aria-label=Note onfocus="setTimeout(() => chat.focus())">old</div>
    <div contenteditable aria-label=Memo
        onfocus="setTimeout(() => frames[0].document.body.firstChild.focus())">old</div>
"""


def test_text_does_not_follow_the_focus_to_another_field(hand, open_case):
    case = open_case("devtools", STEALING)
    hand.env = hand.env | {"DESKHAND_SECRET_PIN": SECRET}
    hand("fill", "Pin", "--secret", "PIN")
    for name in ("Note", "Memo") * 2:
        hand.tries("fill", name, "--secret", "PIN")
    assert case.log == [SECRET]
