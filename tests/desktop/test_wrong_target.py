"""Nothing is acted on but what the caller named."""

import contextlib
import json
import os
import signal

import pytest
from Xlib import X
from Xlib.display import Display

from rig import App, Desktop, Hand, until


def test_a_button_that_changed_its_meaning_is_stale_until_it_is_shown_again(desktop, hand, form):
    keep, box = hand.one("role=button name=Keep")["ref"], hand.one("Swap")["bounds"]
    desktop.run("xdotool", "mousemove", box["x"] + 9, box["y"] + 9, "click", 1)
    assert until(lambda: hand("get", "name", keep)["value"] == "Erase")
    for _ in range(2):
        assert "Erase" in hand.fails("stale_ref", "click", keep)["message"]
    form.stays(pressed=None)
    hand("snapshot")
    hand("click", keep)
    form.reaches(pressed="Erase")


def test_a_second_dialog_does_not_inherit_the_first_ones_refs(hand, form):
    hand("click", "Ask", "--expect", "role=button name=OK")
    first = hand.one("role=button name=OK")["ref"]
    hand("click", "Cancel", "--expect-gone", "role=button name=OK")
    hand("click", "Ask", "--expect", "role=button name=OK")
    hand.fails("stale_ref", "click", first)
    form.stays(answer="cancel")


@pytest.mark.parametrize("toolkit", ["gtk4", "chromium"])
@pytest.mark.slow
def test_a_row_that_was_recycled_is_not_clicked(hand, open_app, toolkit):
    gallery = open_app(toolkit, "gallery")
    ref = hand.one('name="Song 1"')["ref"]
    hand("scroll-to", "Song 400" if toolkit == "gtk4" else "Song 40")
    hand.fails("stale_ref", "click", ref)
    gallery.stays(song=None)


def test_old_refs_mean_nothing_new_after_a_crash(hand, open_app):
    form = open_app()
    before = {it["ref"]: it["name"] for it in hand("snapshot")["elements"]}
    os.kill(hand("daemon", "status")["pid"], signal.SIGKILL)
    assert until(lambda: not hand("daemon", "status")["running"])
    after = {it["ref"]: it["name"] for it in hand("snapshot")["elements"]}
    assert before.keys() & after.keys() == {"@w1"}
    hand.fails("stale_ref", "click", next(ref for ref in before if before[ref] == "Count"))
    assert hand.fails("not_found", "click", "@b9999", "--timeout", "100ms")["delivered"] == "no"
    form.stays(clicks=0)


def test_keys_go_to_the_current_window_or_nowhere(desktop, hand, open_app, bystander):
    form = open_app()
    hand("focus", "Name")
    typed = bystander()
    hand("type", "Ada")
    form.reaches(name="Ada")
    assert desktop.active_title() == "Bystander"
    form.process.kill()
    form.process.wait()
    hand("wait", "--window", "Order form", "--gone")
    hand.fails("window_gone", "type", "secret")
    assert typed() == ""


@pytest.mark.parametrize("manager", ["prompt", "late"])
def test_typing_stops_when_the_focus_is_stolen_and_says_how_far_it_got(
    desktop, hand, open_app, bystander, manager
):
    typed = bystander()
    form, thief = open_app(), desktop.window("^Bystander$")
    (openbox,) = (it for it in desktop.processes if it.args == ["openbox"])
    typing = hand.start("type", "x" * 2000, "--into", "Name", "--delay", "50ms")
    assert until(lambda: form.state.get("name"))
    with contextlib.ExitStack() as stack:
        if manager == "late":
            openbox.send_signal(signal.SIGSTOP)
            stack.callback(openbox.send_signal, signal.SIGCONT)
        desktop.run("xdotool", "windowfocus" if manager == "late" else "windowactivate", thief)
        error = json.loads(typing.communicate()[0])["error"]
    assert (error["code"], error["delivered"]) == ("covered", "yes")
    form.stays(name="x" * error["details"]["typed"])
    assert typed() == ""


def test_keys_are_not_sent_while_another_apps_menu_has_the_keyboard(desktop, hand, open_app):
    gallery = open_app("gtk3", "gallery")
    box = hand.one("role=menu name=File")["bounds"]
    form = open_app("qt")
    desktop.run("xdotool", "windowmove", "--sync", form.xid, 0, 600)
    desktop.run("xdotool", "windowactivate", "--sync", gallery.xid)
    desktop.run("xdotool", "mousemove", box["x"] + 9, box["y"] + 9, "click", 1)
    hand("wait", "role=menuitem name=New", "--window", "Gallery")
    hand.fails("covered", "press", "down", "enter")
    gallery.stays(chosen=None)


def test_a_window_on_top_does_not_take_the_click(desktop, hand, open_app):
    form = open_app()
    with (desktop.home / "xev").open("w") as log:
        cover = ("-name", "Cover", "-geometry", "1500x1100+0+0", "-event", "button")
        desktop.spawn("xev", *cover, stdout=log)
    window = desktop.window("^Cover$")
    desktop.run("wmctrl", "-i", "-r", window, "-b", "add,above")
    assert until(lambda: "ABOVE" in desktop.run("xprop", "-id", window, "_NET_WM_STATE"))
    assert hand.fails("covered", "click", "Count", "--via", "input")["delivered"] == "no"
    box = hand("get", "bounds", "Count")["value"]
    hand.fails("covered", "click", f"{box['x'] + 9},{box['y'] + 9}")
    form.stays(clicks=0)
    assert "ButtonPress" not in (desktop.home / "xev").read_text()


def test_nothing_is_pressed_behind_a_modal_dialog(hand, form):
    count = hand.one("role=button name=Count")["ref"]
    hand("click", "Ask", "--expect", "role=button name=OK")
    hand.fails("blocked_by_dialog", "click", count)
    form.stays(clicks=0)


def test_two_windows_with_one_title_are_told_apart(desktop, hand, open_app):
    first, second = open_app("gtk4"), open_app("gtk4")
    hand.fails("ambiguous", "click", "Count", "--window", "title=Order form")
    hand("click", "Count", "--window", f"id={first.xid}")
    first.reaches(clicks=1)
    second.stays(clicks=0)


def test_displays_and_sessions_share_no_state(desktop, hand, open_app):
    open_app()
    ref = hand.one("name=Count")["ref"]
    hand.fails("not_found", "--session", "other", "click", ref, "--timeout", "100ms")
    hand.fails("usage", "--session", "other", "press", "enter")
    other = Desktop()
    try:
        second = Hand(other.env | {key: desktop.env[key] for key in ("HOME", "XDG_RUNTIME_DIR")})
        assert second("windows")["windows"] == []
    finally:
        other.close()


@pytest.mark.parametrize(
    ("toolkit", "variable"),
    [("gtk3", "GDK_SCALE"), ("gtk4", "GDK_SCALE"), ("qt", "QT_SCALE_FACTOR")],
)
def test_a_click_lands_at_double_scale(hand, open_app, toolkit, variable):
    form = open_app(toolkit, **{variable: "2"})
    hand("click", 'name="Order 2" >> role=button', "--via", "input")
    form.stays(removed=[2])


@pytest.mark.parametrize("toolkit", ["chromium", "firefox"])
def test_a_click_lands_in_a_scaled_and_zoomed_page(hand, open_app, toolkit):
    form = open_app(toolkit, GDK_SCALE="2")
    hand("press", "ctrl+plus")
    hand("wait", "--stable")
    hand("click", 'name="Order 2" >> role=button', "--via", "input")
    form.stays(removed=[2])


def test_a_click_lands_at_a_fractional_scale_on_a_second_monitor(desktop, hand):
    desktop.run("xrandr", "--setmonitor", "left", "700/200x1200/300+0+0", "none")
    desktop.run("xrandr", "--setmonitor", "right", "900/250x1200/300+700+0", "none")
    form = App(desktop, "qt", QT_SCALE_FACTOR="1.5")
    desktop.run("xdotool", "windowmove", "--sync", form.xid, 760, 60)
    hand("wait", "name=Items", "--window", "Order form")
    hand("click", 'name="Order 2" >> role=button', "--via", "input", "--window", "Order form")
    form.stays(removed=[2])


def test_a_window_that_the_manager_has_yet_to_show_does_not_take_the_click(desktop, hand, open_app):
    form = open_app()
    hand("click", "Nothing", "--via", "input")
    manager = next(it for it in desktop.processes if it.args[0] == "openbox")
    manager.send_signal(signal.SIGSTOP)
    with (desktop.home / "xev").open("w") as log:
        cover = ("-name", "Cover", "-geometry", "1500x1100+0+0", "-event", "button")
        desktop.spawn("xev", *cover, stdout=log)
    assert until(lambda: "Cover" in desktop.run("xwininfo", "-root", "-children"))
    with contextlib.closing(Display(desktop.env["DISPLAY"])) as display:
        display.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
        display.sync()
        clicking = hand.start("click", "Count", "--via", "input")
        asked = display.get_atom("_NET_REQUEST_FRAME_EXTENTS")
        assert until(
            lambda: (
                display.pending_events()
                and getattr(display.next_event(), "client_type", None) == asked
            )
        )
    manager.send_signal(signal.SIGCONT)
    form.stays(clicks=int(json.loads(clicking.communicate()[0])["ok"]))
    assert "ButtonPress" not in (desktop.home / "xev").read_text()


def test_the_focus_goes_round_a_list_that_would_select_a_row(hand, open_app):
    form = open_app("gtk4")
    hand("click", "Count", "--via", "input")
    hand("fill", "Volume", "27", "--via", "input")
    form.stays(volume=27, item=None)


@pytest.mark.parametrize("browser", ["firefox", "chromium"])
def test_keys_after_a_selection_do_not_go_to_the_browsers_own_field(hand, open_case, browser):
    case = open_case(
        browser,
        """<textarea aria-label=Notes oninput=log(value)>one two</textarea><p>Seeds sprout</p>""",
    )
    hand("press", "ctrl+l")
    hand("select-text", "sprout", "--in", "role=document")
    assert hand("clipboard", "copy")["text"] == "sprout"
    hand("focus", "Notes")
    hand("press", "ctrl+f", "--expect", "role=textbox name~=Find")
    hand("select-text", "two", "--in", "Notes")
    hand("type", "2")
    assert until(lambda: case.log) == ["one 2"]


def test_text_does_not_go_to_the_window_that_a_new_one_has_just_replaced(desktop, hand, open_case):
    case = open_case("qt", """
        add(old := QLineEdit()); add(button := QPushButton("Reply")); old.setFocus()
        new = QLineEdit(windowTitle="Answer"); button.clicked.connect(new.show)
        for name, it in (("old", old), ("new", new)):
            it.textEdited.connect(lambda text, name=name: log([name, text]))
    """)  # fmt: skip
    hand("click", "Reply")
    desktop.activate(desktop.window("^Answer$"))
    assert hand.fails("ambiguous", "type", "a")["delivered"] == "no"
    hand("grab", "Answer")
    hand("type", "b")
    assert case.log == [["new", "b"]]
