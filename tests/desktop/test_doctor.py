"""`doctor` and `permissions`, on desktops that are sound, broken and missing."""

from rig import Hand, until


def by_name(result):
    return {check["name"]: check for check in result["checks"]}


def accessibility(desktop, method, *value):
    bus = ("dbus-send", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus")
    setting = ("string:org.a11y.Status", "string:IsEnabled", *value)
    return desktop.run(*bus, f"org.freedesktop.DBus.Properties.{method}", *setting).split()[-1]


def test_a_sound_desktop_passes_and_is_left_as_it_was(desktop, hand, bystander):
    typed = bystander()
    (desktop.home / "copied").write_text("mine")
    desktop.spawn("xclip", "-selection", "clipboard", "copied")
    assert until(lambda: desktop.run("xclip", "-o", "-selection", "clipboard"))
    pointer, windows = desktop.pointer(), desktop.run("wmctrl", "-l")
    result = hand("doctor")
    passed = {name for name, check in by_name(result).items() if check["ok"]}
    assert {"GTK 3 bridge", "GTK 4 bridge", "Qt 6 bridge", "keyboard", "pointer"} <= passed
    assert {"capture", "clipboard", "window manager", "accessibility bus"} <= passed
    assert result["healthy"]
    assert (desktop.pointer(), desktop.run("wmctrl", "-l")) == (pointer, windows)
    assert desktop.run("xclip", "-o", "-selection", "clipboard") == "mine"
    desktop.run("xdotool", "key", "z")
    assert until(typed) == "z"


def test_what_is_broken_is_named_with_its_fix(desktop):
    desktop.processes[-1].kill()
    desktop.processes[-1].wait()
    result = Hand(desktop.env | {"QT_QPA_PLATFORM": "absent", "NO_AT_BRIDGE": "1"})("doctor")
    failed = {name for name, check in by_name(result).items() if not check["ok"] and check["fix"]}
    assert {"window manager", "Qt 6 bridge", "NO_AT_BRIDGE"} <= failed
    assert not result["healthy"]


def test_accessibility_is_turned_on_only_when_asked_and_that_is_said(desktop, hand):
    for argv in (["doctor", "--quick", "--fix"], ["permissions", "grant"]):
        accessibility(desktop, "Set", "variant:boolean:false")
        assert not by_name(hand("doctor", "--quick"))["accessibility"]["ok"]
        assert hand("permissions")["permissions"]["accessibility"] is False
        assert accessibility(desktop, "Get") == "false"
        assert "turned on org.a11y" in hand.text(*argv)
        assert accessibility(desktop, "Get") == "true"
        assert "turned on org.a11y" not in hand.text(*argv)


def test_without_a_desktop_it_says_how_to_get_one(headless):
    result = headless("doctor")
    assert by_name(result)["display"]["fix"] == "deskhand session open --virtual"
    assert not result["healthy"]
    bare = by_name(Hand(headless.env | {"PATH": "/nowhere"})("doctor"))
    assert "xvfb" in bare["virtual desktop"]["fix"]
