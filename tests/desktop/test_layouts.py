"""On X11, the right keys arrive whatever the real keyboard, the desktop and the app's speed."""

import contextlib

import pytest

from rig import Hand, until
from rig.apps import SYSTEM_PYTHON
from rig.cases import Case
from rig.desktop import Desktop
from rig.keyboard import ESCAPE, KEY_F, SCROLL_LOCK, layout_in_use, strike

# Xvfb's stand-in for the real keyboard.
REAL = 7
TAP_SHIFT = f"""
from ctypes import CDLL, c_void_p
x, xi, xtest = CDLL("libX11.so.6"), CDLL("libXi.so.6"), CDLL("libXtst.so.6")
x.XOpenDisplay.restype = xi.XOpenDevice.restype = c_void_p
display = c_void_p(x.XOpenDisplay(None))
device = c_void_p(xi.XOpenDevice(display, {REAL}))
for down in (1, 0):
    xtest.XTestFakeDeviceKeyEvent(display, device, 50, down, None, 0, 0)
x.XSync(display, 0)
"""
# Logs every key that goes down or up, and every click, with "^" in front while Ctrl is down.
WITNESS = """
    from gi.repository import Gdk
    def note(event, what): log("^" * bool(event.state & Gdk.ModifierType.CONTROL_MASK) + what)
    pad = Gtk.Button(label="Pad"); add(pad)
    pad.connect("button-press-event", lambda _, e: note(e, "click"))
    w.connect("key-press-event", lambda _, e: note(e, str(Gdk.keyval_name(e.keyval))))
    w.connect("key-release-event", lambda _, e: log("up"))
"""
FIELD = """
    field = Gtk.Entry(); add(field)
    on_signal(lambda: log(field.get_text()))
"""


@pytest.mark.parametrize(
    ("commands", "seen"),
    [
        ([("type", "az")], ["a", "up", "z", "up"]),
        ([("press", "ctrl+a")], ["Control_L", "^a", "up", "up"]),
        ([("key-down", "a"), ("key-up", "a")], ["a", "up"]),
        ([("click", "Pad", "--modifiers", "ctrl")], ["Control_L", "^click", "up"]),
    ],
    ids=["type", "press", "key-down", "click"],
)
def test_a_keyboard_with_its_own_layout_changes_and_adds_no_key(
    desktop, hand, open_case, commands, seen
):
    case = open_case("gtk3", WITNESS)
    hand("focus", "Pad")
    desktop.run("xset", "r", "off")
    desktop.run("setxkbmap", "-device", REAL, "-option", "ctrl:swapcaps", "fr")
    desktop.run(SYSTEM_PYTHON, "-c", TAP_SHIFT)
    assert "keycode  24 = a " in desktop.run("xmodmap", "-pke")
    before = len(case.log)
    for command in commands:
        hand(*command)
    assert case.log[before:] == seen


def test_no_key_that_the_real_keyboard_uses_is_lent(desktop, hand, open_app):
    def real_map():
        desktop.run(SYSTEM_PYTHON, "-c", TAP_SHIFT)
        return desktop.run("xmodmap", "-pke")

    form = open_app()
    desktop.run("setxkbmap", "-device", REAL, "jp")
    before = real_map()
    assert "keycode  97 = backslash" in before
    hand("type", "日本語の文字", "--into", "Name")
    form.reaches(name="日本語の文字")
    assert real_map() == before


@pytest.mark.parametrize("second", ["fr", "ru"])
def test_a_key_is_held_while_the_second_layout_is_in_use(desktop, hand, open_case, second):
    case = open_case("gtk3", WITNESS)
    desktop.run("xset", "r", "off")
    desktop.run("setxkbmap", "-option", "grp:sclk_toggle", f"us,{second}")
    strike(desktop, SCROLL_LOCK)
    before = len(case.log)
    hand("key-down", "a")
    hand("key-up", "a")
    assert case.log[before:] == ["a", "up"]


@pytest.mark.slow
def test_gnome_shell_keeps_its_second_layout_and_the_text_is_right(tmp_path):
    (settings := tmp_path / "glib-2.0/settings").mkdir(parents=True)
    (settings / "keyfile").write_text(
        "[org/gnome/desktop/input-sources]\nsources=[('xkb', 'us'), ('xkb', 'ru')]\n"
        "[org/gnome/desktop/wm/keybindings]\nswitch-input-source=['Scroll_Lock']\n"
        "[org/gnome/shell]\nwelcome-dialog-last-shown-version='999'\n"
    )
    # The shell needs a system bus, and is given its own session's.
    shell = "DBUS_SYSTEM_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS exec gnome-shell --x11 --sm-disable"
    env = {"GSETTINGS_BACKEND": "keyfile", "XDG_CONFIG_HOME": str(tmp_path)}
    with contextlib.closing(Desktop(("sh", "-c", shell), "800x600", **env)) as desktop:
        assert until(lambda: "Shell started" in desktop.errors.read_text(), 60)
        strike(desktop, ESCAPE)
        case, hand = Case(desktop, "gtk3", FIELD), Hand(desktop.env)
        hand("grab", f"id={case.xid}")
        hand("type", "f", "--into", "role=textbox")
        strike(desktop, SCROLL_LOCK)
        assert until(lambda: layout_in_use(desktop) == 1)
        text = "The quick brown fox, Привет, 日本. " * 4
        hand("type", text)
        hand("type", "slowly", "--delay", "30ms")
        strike(desktop, KEY_F)
        case.stays()
        case.signal()
        assert case.log == [f"f{text}slowlyа"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "when",
    ["keymap.connect('keys-changed', dawdle)", "w.connect('key-press-event', dawdle)"],
    ids=["map", "keys"],
)
def test_an_app_that_is_slow_over_lent_keys_is_not_taken_for_hung(hand, open_case, when):
    # One burst outlasts the timeout, as it does in Chromium on a busy machine.
    slow = """
    import time
    from gi.repository import Gdk
    keymap = Gdk.Keymap.get_for_display(Gdk.Display.get_default())
    def dawdle(*_):
        Gdk.Display.get_default().flush()
        time.sleep(0.15)
    """
    case = open_case("gtk3", FIELD + slow + when)
    hand("focus", "role=textbox")
    text = "".join(chr(0x4E00 + 7 * number) for number in range(14))
    assert hand("type", text, "--timeout", "1.5s")["verified"] is True
    case.signal()
    assert case.log == [text]
