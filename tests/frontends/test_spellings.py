from pathlib import Path

import psutil

import deskhand.frontends.terminal  # noqa: F401
from deskhand.commands.core.declare import COMMANDS


def test_no_two_commands_share_a_spelling():
    names = [name for it in COMMANDS.values() for name in (it.name, *it.aliases)]
    assert sorted(names) == sorted(set(names))


def test_shorthands_answer_as_the_commands_that_they_stand_for(mock):
    assert mock("title") == {"value": "To do"}
    assert mock("box", "@w1") == mock("get", "bounds", "@w1")
    assert mock("children", "Tasks") == mock("snapshot", "--in", "Tasks", "--depth", "1")


def test_relaunch_starts_a_new_process_but_loses_no_work(hand):
    note = Path(hand.env["HOME"], "note.txt")
    note.write_text("milk")
    first = hand("launch", "mousepad")["window"]["pid"]
    second = hand("relaunch", "mousepad", note)["window"]["pid"]
    assert second != first and str(note) in psutil.Process(second).cmdline()
    hand("fill", "role=textbox", "unsaved")
    hand.fails("blocked_by_dialog", "relaunch", "mousepad")
    assert psutil.pid_exists(second)


def test_gc_closes_only_the_sessions_in_which_nothing_runs(mock):
    mock("session", "open", "stopped", "--backend", "mock")
    mock("session", "open", "desk", "--virtual")
    for name in ("stopped", "desk"):
        mock("daemon", "stop", "--session", name)
    assert [it["name"] for it in mock("session", "gc")["sessions"]] == ["stopped"]
    assert [it["name"] for it in mock("session", "list")["sessions"]] == ["default", "desk"]


def test_config_shows_the_defaults_in_force_and_no_secret(headless):
    headless.env = headless.env | {"DESKHAND_TIMEOUT": "3s", "DESKHAND_SECRET_PW": "hunter2!"}
    shown = headless.text("config")
    assert "DESKHAND_TIMEOUT=3s" in shown and "hunter2" not in shown
