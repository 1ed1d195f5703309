"""Real keys give the right text, and leave the keyboard as it was."""

import os
import signal
import string

import pytest

from rig import until
from rig.keyboard import KEY_F, SCROLL_LOCK, strike

MIXED = string.ascii_letters + string.digits + string.punctuation + " ÉÑßø Привет 日本😀"
# Far more different characters than a keyboard has spare keys.
FOREIGN = "".join(chr(0x4E00 + 7 * number) for number in range(120))


def keymap(desktop):
    return desktop.run("xmodmap", "-pke")


@pytest.mark.parametrize("layout", ["us", "de", "fr", "ru,us"])
def test_any_text_is_typed_in_any_layout(desktop, hand, open_app, layout):
    form = open_app()
    desktop.run("setxkbmap", layout)
    desktop.run("xdotool", "key", "Caps_Lock")
    before = keymap(desktop)
    hand("type", "--into", "Name", "--", MIXED)
    form.reaches(name=MIXED)
    hand("press", "ctrl+a", "backspace")
    form.reaches(name="")
    assert "Caps Lock:   on" in desktop.run("xset", "q")
    assert keymap(desktop) == before


def test_the_second_layout_stays_in_use(desktop, hand, open_app):
    form = open_app()
    desktop.run("setxkbmap", "-option", "grp:sclk_toggle", "us,ru")
    hand("focus", "Name")
    strike(desktop, SCROLL_LOCK)
    hand("type", "f")
    strike(desktop, KEY_F)
    form.reaches(name="fа")


def test_more_foreign_characters_than_spare_keys(hand, form):
    assert hand("type", FOREIGN, "--into", "Name")["verified"] is True
    form.reaches(name=FOREIGN)


def test_typing_into_a_field_keeps_what_is_there(hand, form):
    hand("fill", "Name", "Ada")
    hand("focus", "Notes")
    hand("type", " Lovelace", "--into", "Name")
    form.reaches(name="Ada Lovelace")
    hand.fails("read_only", "type", "x", "--into", "Serial")


def crash(hand):
    os.kill(hand("daemon", "status")["pid"], signal.SIGKILL)


def is_anything_down(desktop):
    return "=down" in "".join(
        desktop.run("xinput", "query-state", f"Virtual core XTEST {device}")
        for device in ("keyboard", "pointer")
    )


@pytest.mark.parametrize(
    "end", [crash, lambda hand: hand("session", "close")], ids=["crash", "close"]
)
def test_no_key_or_button_stays_down_when_the_daemon_goes(desktop, hand, open_app, end):
    open_app()
    hand("hover", "Nothing")
    hand("key-down", "shift")
    hand("mouse", "down")
    assert is_anything_down(desktop)
    end(hand)
    assert until(lambda: not is_anything_down(desktop))


@pytest.mark.parametrize("interrupt", ["client", "daemon"])
def test_interrupted_typing_stops_and_puts_the_keyboard_back(desktop, hand, open_app, interrupt):
    form = open_app()
    desktop.run("xdotool", "key", "Caps_Lock")
    assert until(lambda: "Caps Lock:   on" in desktop.run("xset", "q"))
    before = keymap(desktop)
    typing = hand.start("type", FOREIGN * 20, "--into", "Name", "--delay", "20ms")
    assert until(lambda: form.state.get("name"))
    typing.send_signal(signal.SIGINT) if interrupt == "client" else crash(hand)
    typing.communicate()
    assert typing.returncode == (130 if interrupt == "client" else 1)
    until(lambda: keymap(desktop) == before and "Lock:   on" in desktop.run("xset", "q"))
    assert keymap(desktop).splitlines() == before.splitlines()
    assert "Lock:   on" in desktop.run("xset", "q")
    form.stays()
    form.stays(name=form.state["name"])
    assert not is_anything_down(desktop)


def test_an_interrupted_drag_lets_go(desktop, hand, open_app):
    open_app()
    dragging = hand.start("drag", "Idle", "Nothing", "--duration", "60s")
    assert until(lambda: is_anything_down(desktop))
    dragging.send_signal(signal.SIGINT)
    dragging.communicate()
    assert until(lambda: not is_anything_down(desktop))


def test_a_drag_that_is_interrupted_in_the_middle_of_its_press_lets_go(desktop, hand, open_app):
    open_app()
    hand("window", "focus")
    # A press waits for the window manager to catch up.
    (manager,) = (it for it in desktop.processes if it.args[0] == "openbox")
    start = desktop.pointer()
    manager.send_signal(signal.SIGSTOP)
    dragging = hand.start("drag", "Idle", "Nothing", "--duration", "60s")
    assert until(lambda: desktop.pointer() != start)
    dragging.send_signal(signal.SIGINT)
    dragging.communicate()
    manager.send_signal(signal.SIGCONT)
    # This waits for the input lock, which the drag holds until it has ended.
    hand("hover", "Idle")
    assert not is_anything_down(desktop)


@pytest.mark.parametrize("field", ["Code", "PIN"])
def test_text_that_a_field_cuts_short_is_no_success_and_is_not_submitted(hand, open_app, field):
    app = open_app("gtk3", "hostile")
    error = hand.fails("no_effect", "type", "123456", "--into", field, "--submit")
    assert (error["delivered"], "only part" in error["message"]) == ("yes", True)
    app.stays(submitted=None)


def test_a_slider_that_stops_short_is_no_success(hand, open_app):
    open_app("gtk3", "hostile")
    assert "it is at 60" in hand.fails("no_effect", "fill", "Capped", "100")["message"]


@pytest.mark.slow
def test_a_field_that_hides_its_focus_takes_all_of_a_text(hand, desktop):
    hand("launch", "nautilus", desktop.home)
    hand("press", "ctrl+f", "--expect", "role=textbox")
    hand("type", "plum 42", "--into", "role=textbox")
    assert desktop.window("plum 42")
    assert "GtkLabel" not in hand.text("snapshot")
    hand("quit", "nautilus", "--force")


def test_a_letter_that_comes_twice_is_not_taken_for_a_held_key(hand, open_case):
    case = open_case(
        "qt",
        """
        class Editor(QLineEdit):
            def keyPressEvent(self, event):
                if not event.isAutoRepeat(): super().keyPressEvent(event)
        add(Editor(accessibleName="Text", textChanged=log))
        """,
    )
    hand("type", text := "Aardvark bookkeeper, 1000 éé")
    assert case.log[-1] == text
