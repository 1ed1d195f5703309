"""What is different on Wayland. The cases marked `every_compositor` run there as well."""

import json
import signal

import pytest

from rig import TOOLKITS, Hand, pixels, until
from rig.wayland import THROUGH_XWAYLAND

SLOW = pytest.mark.slow
UNICODE = "Aé ß<世界> Ωж 😀!"
# More characters than there are keys to lend to them.
MANY = "".join(map(chr, range(0x4E00, 0x4E50)))
SETUPS = {
    "sway": ("sway", {}),
    "sway-2x": ("sway", {"scale": 2}),
    "gnome": ("gnome", {}),
    "gnome-2x": ("gnome", {"scale": 2}),
    "gnome-ru": ("gnome", {"layout": "ru"}),
    "gnome-bare": ("gnome", {"extension": False}),
    "unknown": ("unknown", {}),
}


def on(*setups):
    cases = [pytest.param(it, marks=[SLOW] * it.startswith("gnome")) for it in setups]
    return pytest.mark.parametrize("compositor", cases)


def in_every_toolkit(*quick):
    cases = [pytest.param(it, marks=[SLOW] * (it not in quick)) for it in TOOLKITS]
    return pytest.mark.parametrize("toolkit", cases)


@pytest.fixture
def desktop(compositor, desktops):
    kind, options = SETUPS[compositor]
    with desktops.one(kind, **options) as desktop:
        yield desktop


def check(hand, name, *options):
    report = json.loads(hand.raw("--json", "doctor", "--quick", *options).stdout)
    return next(it for it in report["data"]["checks"] if it["name"] == name)


@on("unknown", "gnome-bare")
def test_trees_work_where_the_compositor_gives_nothing(desktop, hand, open_app):
    desktop.spawn("xterm")
    form = open_app("gtk3")
    (window,) = hand("windows")["windows"]
    assert (window["title"], window["bounds"]) == ("Order form", None)
    assert hand("get", "bounds", "Count")["value"] is None
    assert hand("click", "Count")["route"] == "api"
    hand("fill", "Name", UNICODE)
    hand("click", "Ask", "--expect", "role=button name=OK")
    hand("dialog", "accept")
    form.reaches(clicks=1, name=UNICODE, answer="ok")
    code = "permission" if desktop.name == "gnome" else "unsupported"
    fix = check(hand, "compositor")["fix"]
    for command in ("click Count --via input", "screenshot", "window move 9,9", "window close"):
        assert hand.fails(code, *command.split())["hint"] == fix
    hand.fails(code, "press", "a")
    form.stays(clicks=1, name=UNICODE)


@on("gnome-bare")
def test_only_doctor_fix_installs_the_extension(desktop, hand):
    folder = desktop.home / ".local/share/gnome-shell/extensions"
    setting = ("org.gnome.shell", "enabled-extensions")
    desktop.run("gsettings", "set", *setting, ["the@users.own"])
    hand.fails("permission", "permissions", "grant", "--timeout", "1s")
    assert check(hand, "compositor")["fix"] == "deskhand doctor --fix"
    assert not list(folder.glob("*"))
    assert "log out" in check(hand, "compositor", "--fix")["changed"]
    assert "the@users.own" in desktop.run("gsettings", "get", *setting)
    desktop.log_in_again()
    assert check(hand, "compositor")["ok"] is True


@on("sway")
def test_a_wayland_session_is_not_taken_for_x11(desktop, hand):
    assert hand("doctor", "--quick")["checks"][0]["detail"].startswith("wayland")
    env = {name: it for name, it in desktop.env.items() if name != "WAYLAND_DISPLAY"}
    assert "WAYLAND_DISPLAY" in Hand(env).fails("no_desktop", "windows")["hint"]
    Hand(env | {"WAYLAND_DISPLAY": "wayland-9"}).fails("no_desktop", "windows")


@on("sway", "sway-2x", "gnome", "gnome-2x")
@in_every_toolkit("gtk3", "qt")
def test_clicks_keys_and_pictures_reach_a_moved_window(desktop, hand, open_app, toolkit):
    form = open_app(toolkit)
    assert [it["native"] for it in desktop.windows()] == [True]
    desktop.move(form.xid, 230, 140)
    # Rows are small enough that a click which is off by a shadow's width would miss.
    hand("click", "Item 2", "--via", "input")
    hand("click", "Count", "--via", "input")
    hand("type", UNICODE + MANY, "--into", "Name")
    form.reaches(item="Item 2", clicks=1, name=UNICODE + MANY)
    box = hand("windows")["windows"][0]["bounds"]
    assert (box["x"], box["y"]) == desktop.corner(form.xid) == (230, 140)
    hand("screenshot", "window.png")
    size = desktop.run("identify", "-format", "%w %h", "window.png")
    assert size == "{width} {height}".format(**box)


@on("sway", "gnome")
def test_a_window_with_a_shadow_is_clicked_where_it_is(desktop, hand, open_app):
    form = open_app("gtk3", HEADER_BAR="1")
    hand("window", "move", "300,200")
    assert desktop.corner(form.xid) == (300, 200)
    assert hand("get", "bounds", "Items")["value"]["x"] in (300, 301)
    hand("click", "Item 1", "--via", "input")
    form.reaches(item="Item 1")


@on("sway", "gnome")
@pytest.mark.slow
def test_xwayland_and_native_windows_stand_in_one_list(desktop, hand, open_app):
    old, new = open_app("gtk3", **THROUGH_XWAYLAND), open_app("qt", "gallery")
    assert sorted(it["native"] for it in desktop.windows()) == [False, True]
    assert [it["title"] for it in hand("windows")["windows"]] == ["Order form", "Gallery"]
    hand("click", "Count", "--via", "input", "--window", "Order form")
    hand("type", UNICODE + MANY, "--into", "Name", "--window", "Order form")
    old.reaches(clicks=1, name=UNICODE + MANY)
    new.stays(chosen=None)
    assert desktop.active_title() == "Gallery"


@on("sway", "gnome")
def test_typing_stops_when_another_window_takes_the_keyboard(desktop, hand, open_app, bystander):
    typed = bystander()
    other = desktop.window("^Bystander$")
    form = open_app("gtk3")
    typing = hand.start("type", "a" * 100, "--into", "Name", "--delay", "300ms")
    assert until(lambda: form.state.get("name"))
    desktop.activate(other)
    error = json.loads(typing.communicate()[0])["error"]
    assert (error["code"], error["delivered"]) == ("covered", "yes")
    assert typed() == ""


@on("sway", "gnome")
def test_a_picture_of_a_window_has_nothing_of_what_covers_it(desktop, hand, open_app):
    form = open_app("gtk3")
    desktop.spawn("xterm", "-T", "Green", "-bg", "#00ff00", "-e", "sleep", "600")
    green = desktop.window("^Green$")
    x, y = desktop.corner(form.xid)
    desktop.move(green, x + 50, y + 50)
    desktop.activate(green)

    def greens(*options):
        hand("screenshot", "shot.png", *options)
        return pixels.count(desktop.home / "shot.png", "00ff00")

    assert until(lambda: greens("--screen") > 100_000)
    assert greens() == 0


@on("sway", "gnome")
def test_the_clipboard_outlives_the_daemon_and_a_paste(desktop, hand, open_app):
    hand("clipboard", "set", UNICODE)
    hand("daemon", "stop")
    assert desktop.clipboard() == UNICODE
    desktop.copy("the user's")
    assert hand("clipboard", "get")["text"] == "the user's"
    form = open_app("gtk3")
    hand("paste", "héllo 世界", "--into", "Name")
    form.reaches(name="héllo 世界")
    assert desktop.clipboard() == "the user's"
    hand("clipboard", "clear")
    hand("paste", "!", "--into", "Name")
    assert hand("clipboard", "get")["text"] is None
    hand("select-all", "Name")
    assert hand("clipboard", "copy")["text"] == "héllo 世界!"


@SLOW
@on("sway", "gnome")
@in_every_toolkit()
def test_every_toolkit_pastes_and_copies(desktop, hand, open_app, toolkit):
    form = open_app(toolkit)
    hand("paste", UNICODE, "--into", "Name")
    form.reaches(name=UNICODE)
    hand("select-all", "Name")
    hand("clipboard", "copy")
    assert desktop.clipboard() == UNICODE


@on("sway", "gnome")
def test_a_window_is_arranged_and_closed(desktop, hand, open_app):
    form = open_app("gtk3")
    hand("window", "resize", "700x650")
    hand("window", "fullscreen")
    assert desktop.corner(form.xid) == (0, 0)
    hand("window", "restore")
    hand("window", "minimize")
    assert desktop.active_title() == ""
    hand("window", "focus")
    hand("click", "Count", "--via", "input")
    form.reaches(clicks=1)
    hand("window", "close")
    assert form.process.wait(15) == 0


@on("sway")
def test_tiled_windows_are_clicked_and_a_frozen_one_gets_no_keys(desktop, hand, open_app):
    forms = [open_app("qt"), open_app("gtk3")]
    for form in forms:
        desktop.tell(f"[con_id={form.xid}] floating disable")
    for form in forms:
        hand("click", "Count", "--via", "input", "--window", f"id={form.xid}")
        form.reaches(clicks=1)
    forms[1].process.send_signal(signal.SIGSTOP)
    assert len(hand("windows")["windows"]) == 2
    hand.fails("app_unresponsive", "type", "x", "--timeout", "1s")


@on("sway")
@pytest.mark.parametrize("toolkit", [it for it in TOOLKITS if it.startswith("gtk")])
def test_a_popup_with_no_known_place_is_worked_with_keys(hand, open_app, toolkit):
    gallery = open_app(toolkit, "gallery")
    assert hand("select", "Colour", "Grey 3", "--via", "input")["route"] == "keys"
    gallery.reaches(colour="Grey 3")
    hand("click", "role=combobox name=Colour", "--via", "input")
    hand.fails("unsupported", "double-click", 'name="Grey 2"')
    hand("click", "Green", "--via", "input")
    gallery.reaches(colour="Green")


@on("gnome-ru")
def test_text_is_right_on_another_layout_or_is_not_typed(desktop, hand, open_app):
    form = open_app("gtk3")
    desktop.copy("the user's")
    hand("type", "Привет", "--into", "Notes")
    hand("press", "capslock")
    hand("type", " Мир\nlatin\nда")
    form.reaches(notes="Привет Мир\nlatin\nда")
    assert desktop.clipboard() == "the user's"
    hand.fails("unsupported", "type", "secret", "--into", "Password")
    hand.fails("unsupported", "press", "é")
    knowing = Hand(desktop.env | {"DESKHAND_SECRET_KEY": "hunter2"})
    knowing.fails("unsupported", "type", "--secret", "KEY", "--into", "Name")
    form.stays(password=None, name=None)


@on("gnome")
@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_a_context_menu_is_clicked_where_it_is(hand, open_app, toolkit):
    gallery = open_app(toolkit, "gallery")
    hand("right-click", "Parcel", "--expect", "Delete")
    hand("click", "Delete", "--via", "input")
    gallery.reaches(chosen="Delete")
