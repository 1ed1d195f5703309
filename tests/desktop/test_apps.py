"""Launching, switching between and quitting apps."""

import signal

import psutil
import pytest

from rig import until
from rig.apps import SYSTEM_PYTHON
from rig.quirky import quirky, states
from rig.virtual import is_gone


def install(desktop, id, **keys):
    folder = desktop.home / ".local/share/applications"
    folder.mkdir(parents=True, exist_ok=True)
    lines = ["[Desktop Entry]", "Type=Application", *(f"{key}={it}" for key, it in keys.items())]
    (folder / f"{id}.desktop").write_text("\n".join(lines) + "\n")


def script(desktop, name, body):
    path = desktop.home / name
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_an_app_starts_by_its_display_name_with_a_file_variables_and_a_folder(desktop, hand):
    install(desktop, "org.example.Jotter", Name="Pocket Jotter", Exec="mousepad %F")
    (folder := desktop.home / "notes").mkdir()
    (folder / "a b%20.txt").write_text("first")
    hand.env = hand.env | {"DESKHAND_SECRET_PIN": "hunter22"}
    result = hand("launch", "pocket jotter", "a b%20.txt", "--cwd", "notes", "--env", "MOOD=a=b")
    assert "first" in [it["value"] for it in result["elements"]]
    process = psutil.Process(result["window"]["pid"])
    assert (process.cwd(), process.environ()["MOOD"]) == (str(folder), "a=b")
    assert "DESKHAND_SECRET_PIN" not in process.environ()
    hand("quit", "Pocket Jotter")
    assert not desktop.run("wmctrl", "-l")


def test_a_second_launch_finds_the_window_that_the_first_process_shows(desktop, hand):
    first = hand("launch", "mousepad")["window"]
    (desktop.home / "second.txt").write_text("second")
    second = hand("launch", script(desktop, "edit", 'exec mousepad "$@"'), "second.txt")
    assert second["window"]["pid"] == first["pid"]
    assert "second" in [it["value"] for it in second["elements"]]
    assert (
        "Mousepad"
        in hand.fails("launch_failed", "launch", "mousepad", "--", "--version")["details"]["output"]
    )


@pytest.mark.slow
def test_libreoffice_is_launched_twice_through_its_wrapper(desktop, hand):
    first = hand("launch", "localc", "--timeout", "120s")["window"]
    second = hand("launch", "localc")["window"]
    assert second["pid"] == first["pid"]
    assert second["id"] != first["id"]
    hand("quit", "localc", "--timeout", "60s")
    assert not desktop.run("wmctrl", "-l")


@pytest.mark.slow
def test_libreoffice_ends_when_the_user_closes_a_window_that_was_read(desktop, hand):
    window = hand("launch", "localc", "--timeout", "120s")["window"]
    office = psutil.Process(window["pid"])
    assert hand("click", "cell=B2")["route"] == "office"
    desktop.run("wmctrl", "-i", "-c", window["id"])
    assert until(lambda: is_gone(office), 60)


def test_two_processes_of_one_app_are_told_apart_by_a_window(desktop, hand):
    kept = hand("launch", "xterm")["window"]
    ended = hand("launch", script(desktop, "console", "exec xterm"))["window"]
    hand.fails("ambiguous", "quit", "console")
    hand("quit", ended["ref"])
    assert desktop.run("xdotool", "search", "--class", "xterm").split() == [str(kept["id"])]


def test_a_wrapper_that_detaches_its_app_is_followed(desktop, hand):
    wrapper = script(desktop, "start", "setsid -f xterm -T Detached")
    assert hand("launch", wrapper)["window"]["id"] == int(desktop.window("^Detached$"))


def test_a_launch_that_fails_says_why(desktop, hand):
    assert "mousepad" in hand.fails("not_found", "launch", "mosuepad")["details"]["candidates"]
    hand.fails("not_found", "launch", "./nowhere")
    hand.fails("not_found", "launch", "")
    dying = script(desktop, "dying", "echo out of paper >&2; kill -SEGV $$")
    error = hand.fails("launch_failed", "launch", dying)
    assert error["details"]["output"] == "out of paper"
    assert "signal 11" in error["message"]


def test_a_launch_in_the_background_leaves_the_focus(desktop, hand, bystander):
    bystander()
    assert "focused" not in hand("launch", "mousepad", "--background")["window"]["states"]
    assert desktop.active_title() == "Bystander"


def test_only_an_app_of_the_menu_starts_when_that_is_asked(desktop, hand):
    mark = desktop.home / "ran"
    viewer = script(desktop, "viewer", f'printf "%s\\n" "$@" > {mark}; exec xterm')
    install(desktop, "viewer", Name="Viewer", Exec=f"{viewer} %U")
    install(desktop, "runner", Name="Runner", Exec=f"{viewer} %f", NoDisplay="true")
    install(desktop, "clock", Name="Plain Clock", Exec=viewer)
    for app in ("touch", viewer, "runner", ".local/share/applications/viewer.desktop"):
        hand.fails("not_found", "launch", "--installed", app, mark)
    for rest in (["--", "--flag"], ["a", "b"], ["--env", "A=b"], ["macro:run"]):
        hand.fails("usage", "launch", "--installed", "Viewer", *rest)
    hand.fails("usage", "launch", "--installed", "Plain Clock", "file")
    assert not mark.exists()
    hand("launch", "--installed", "Viewer", "$(a b).txt")
    assert mark.read_text() == f"{desktop.home}/$(a b).txt\n"


def test_apps_are_hidden_brought_back_and_switched_to(desktop, hand):
    (_, plain), _ = quirky(desktop, "plain"), quirky(desktop, "fixed")
    hand("wait", "--app", "fixed")
    assert [it["name"] for it in hand("list-apps")["apps"]] == ["plain", "fixed"]
    assert hand("hide", "plain")["apps"][0]["states"] == ["hidden"]
    assert "HIDDEN" in states(desktop, plain)
    hand("unhide", "plain")
    assert "HIDDEN" not in states(desktop, plain)
    for name in ("fixed", "plain"):
        hand("switch-app", name)
        assert desktop.active_title() == hand("status")["window"]["title"] == f"Quirky {name}"
    hand.fails("not_found", "quit", "pla")
    hand.fails("ambiguous", "quit", "python3")
    assert len(desktop.run("wmctrl", "-l").splitlines()) == 2


def test_quit_stops_at_unsaved_work_unless_forced(desktop, hand):
    process = psutil.Process(hand("launch", "mousepad")["window"]["pid"])
    hand("fill", "role=textbox", "unsaved")
    assert hand.fails("blocked_by_dialog", "quit", "mousepad")["delivered"] == "yes"
    assert hand.fails("blocked_by_dialog", "quit", "mousepad")["delivered"] == "no"
    hand("dialog", "cancel")
    assert hand("get", "value", "role=textbox")["value"] == "unsaved"
    process.send_signal(signal.SIGSTOP)
    hand("quit", "mousepad", "--force")
    assert not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_an_app_is_ended_with_the_fork_that_holds_its_window(desktop, hand, open_case):
    case = open_case("gtk3", "import os, signal; add(Gtk.Entry()); os.fork() or signal.pause()")
    hand("quit", f"pid={case.process.pid}", "--force")
    assert desktop.ids("^Case") == []


def test_quit_stops_at_a_question_inside_the_window(desktop, hand):
    process, _ = quirky(desktop, "asks")
    hand("wait", "--app", "asks")
    hand("wait", "role=textbox", "--app", "asks")
    assert "Discard" in str(hand.fails("blocked_by_dialog", "quit", "asks")["details"])
    assert process.poll() is None
    hand("click", "Discard")
    assert process.wait(10) == 0


@pytest.mark.parametrize("habit", ["stays", "lingers"])
def test_an_app_that_outlives_its_window_has_not_quit(desktop, hand, habit):
    process, _ = quirky(desktop, habit)
    hand("wait", "--app", habit)
    hand.fails("no_effect", "quit", habit, "--timeout", "1s")
    if habit == "stays":
        hand("daemon", "restart")
    (app,) = hand("apps")["apps"]
    assert (app["pid"], app["states"]) == (process.pid, ["windowless"])
    hand("quit", habit, "--force")
    assert until(lambda: process.poll() is not None)


LOADS_LATE = """
import gi, time; gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
window = Gtk.Window(title="Loading"); window.show()
def load():
    time.sleep(4)
    window.add(Gtk.Button(label="Go", visible=True)); window.set_title("Loaded")
    window.get_display().sync()
GLib.timeout_add(2500, load); Gtk.main()
"""


@pytest.mark.slow
def test_launch_gives_the_title_of_a_window_that_loaded_while_it_was_read(hand):
    assert hand("launch", SYSTEM_PYTHON, "--", "-c", LOADS_LATE)["window"]["title"] == "Loaded"
