"""Apps that freeze, die, loop or never rest."""

import json
import re
import signal

import pytest

from rig import until
from rig.apps import WEB


def objects_read(hand, *argv):
    done = hand.raw("--verbose", *argv)
    assert done.returncode == 0, done.stderr
    return sum(map(int, re.findall(r"read (\d+) objects", done.stderr)))


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_a_frozen_app_stalls_nothing_else_and_works_again_when_it_wakes(hand, open_app, toolkit):
    other, frozen = open_app("gtk3", "gallery"), open_app(toolkit)
    count = hand.one("role=button name=Count")["ref"]
    frozen.process.send_signal(signal.SIGSTOP)
    stuck = hand.start("click", count, "--timeout", "60s")
    hand("check", "Wifi", "--window", "Gallery")
    other.reaches(wifi=True)
    assert [it["title"] for it in hand("windows")["windows"] if "unresponsive" in it["states"]] == [
        "Order form"
    ]
    assert stuck.poll() is None
    stuck.send_signal(signal.SIGINT)
    stuck.communicate()
    for via in ("api", "input"):
        error = hand.fails("app_unresponsive", "click", count, "--timeout", "1s", "--via", via)
        assert error["delivered"] == "no"
    frozen.process.send_signal(signal.SIGCONT)
    frozen.stays(clicks=0)
    hand("click", count)
    frozen.stays(clicks=1)


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_huge_list_costs_what_is_on_screen(hand, open_app, toolkit):
    form = open_app(toolkit, rows=20_000)
    assert hand("snapshot")["omitted"] > 19_000
    assert objects_read(hand, "snapshot") < 100
    assert objects_read(hand, "click", "Count") < 100
    assert hand("table", "--range", "A15000:A15001")["rows"] == [["Item 14999"], ["Item 15000"]]
    hand("click", "Item 19990", "--timeout", "120s")
    form.reaches(clicks=1, item="Item 19990")


def test_a_wait_blocks_no_other_command(hand, open_app):
    open_app()
    waiting = hand.start("wait", "--text", "Clicks: 2", "--timeout", "60s")
    proving = hand.start("click", "Count", "--expect", "Clicks: 2", "--timeout", "60s")
    hand("wait", "--text", "Clicks: 1")
    hand("click", "Count")
    assert [json.loads(it.communicate()[0])["ok"] for it in (waiting, proving)] == [True, True]


def test_clicks_from_many_clients_each_count_once(hand, open_app):
    form = open_app("gtk4")
    clients = [hand.start("click", "Count", "--timeout", "60s") for _ in range(6)]
    assert all(json.loads(client.communicate()[0])["data"]["changed"] for client in clients)
    form.stays(clicks=6)


def test_a_cycle_and_a_storm_of_events_are_survived(hand, open_app):
    app = open_app("gtk3", "hostile")
    refs = [element["ref"] for element in hand("snapshot", "--all")["elements"]]
    assert len(refs) == len(set(refs)) < 20
    hand("click", "Storm", "--expect", "name~=tick")
    hand("click", "Count")
    app.stays(clicks=1)
    hand.fails("timeout", "wait", "--stable", "--timeout", "1s")


def test_an_app_that_dies_in_a_call_is_reported_as_gone(hand, open_app):
    app = open_app("gtk3", "hostile")
    assert "Hostile" in [it["name"] for it in hand("click", "Die")["diff"]["removed"]]
    assert app.process.wait(5) == 1
    assert until(lambda: hand("windows")["windows"] == [])
    hand.fails("window_gone", "snapshot")


def test_a_fill_that_the_app_does_not_survive_is_no_success(hand, open_app):
    open_app("gtk3", "hostile")
    assert hand.fails("window_gone", "fill", "Fatal", "lost")["delivered"] == "unknown"


def test_a_fill_that_is_never_answered_is_no_success(hand, open_app):
    open_app("gtk3", "hostile")
    assert hand.fails("app_unresponsive", "fill", "Fatal", "at once")["delivered"] == "unknown"


def test_app_text_cannot_forge_a_line_or_hide(hand, open_app):
    open_app("gtk3", "hostile")
    for argv in (["snapshot"], ["find", "Pay"], ["--json", "snapshot"], ["click", "Pay"]):
        done = hand.raw(*argv, "--timeout", "100ms")
        output = done.stdout + done.stderr
        assert "Pay" in output
        assert output.isascii()
        assert not re.search(r"^\s*@b99|\x1b", output, re.M)


@pytest.mark.parametrize("toolkit", WEB)
def test_a_browser_survives_being_read_while_its_controls_are_replaced(hand, open_app, toolkit):
    page = open_app(toolkit, "restless")
    for _ in range(40):
        assert "Last" in hand.text("--json", "snapshot")
    page.stays(ready=True)
