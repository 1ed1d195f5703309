import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
import yaml
from PIL import Image

from rig import TOOLKITS, App, Hand, until
from rig.browsers import chromium_arguments

PASSWORD = 'hun"ter\\22'
MARKUP = "<img src=x onerror=\"document.title='hacked'\">${x}"


def exported(hand):
    return yaml.safe_load(Path(hand("trace", "export", "flow.yaml")["path"]).read_text())["steps"]


def recorded(folder):
    return [json.loads(line) for line in Path(folder, "trace.jsonl").read_text().splitlines()[1:]]


def replay(desktop, hand, old, **secrets):
    """In a new session, which has no current window."""
    old.process.kill()
    old.process.wait()
    new = App(desktop, "gtk3")
    env = hand.env | {f"DESKHAND_SECRET_{name}": text for name, text in secrets.items()}
    Hand(env)("run", "flow.yaml", "--session", "again", "--timeout", "30s")
    return new


def test_refs_become_the_shortest_selectors_and_replay_on_a_new_run(desktop, hand, open_app):
    first = open_app()
    hand("trace", "start")
    hand("fill", hand.one("role=textbox name=Name")["ref"], "--stdin", stdin=MARKUP + "\n")
    second_remove = hand("find", "role=button name=Remove")["elements"][1]["ref"]
    hand("batch", json.dumps([["click", second_remove], ["click", "Ask"]]))
    hand.fails("not_found", "click", "Nowhere", "--timeout", "100ms")
    hand("click", hand.one("role=button name=OK")["ref"])
    hand("window", "focus", hand("window", "get")["window"]["ref"])
    hand("trace", "stop")
    hand("click", "Count")
    assert exported(hand) == [
        {"grab": {"selector": "app=order-form"}},
        {"fill": {"target": "Name", "text": MARKUP.replace("$", "$$")}},
        {"click": {"target": "Order 2 >> Remove"}},
        {"click": {"target": "Ask"}},
        {"click": {"target": "OK"}},
        {"window focus": {"selector": "app=order-form"}},
    ]
    replay(desktop, hand, first).reaches(name=MARKUP, removed=[2], answer="ok", clicks=0)


WAYS = {
    "fill": [["fill", "Password", PASSWORD]],
    "type": [["focus", "Password"], ["type", PASSWORD]],
    "after a fill": [["focus", "Name"], ["clear", "Password"], ["type", PASSWORD]],
    "paste": [["paste", PASSWORD, "--into", "Password"]],
    "press": [["focus", "Name"], ["press", "tab", *PASSWORD[:2]], ["press", *PASSWORD[2:]]],
}


@pytest.mark.parametrize("way", WAYS)
def test_what_goes_into_a_password_field_is_in_no_file_and_replays_as_a_secret(
    desktop, hand, open_app, way
):
    first = open_app()
    folder = Path(hand("trace", "start", "--screenshots")["folder"])
    hand.fails("not_found", "fill", "Pasword", PASSWORD, "--timeout", "100ms")
    hand("clipboard", "set", PASSWORD)
    for line in WAYS[way]:
        hand(*line)
    first.reaches(password=PASSWORD)
    hand("fill", "Notes", f"it is {PASSWORD}")
    notes = hand.one("role=textbox name=Notes")["bounds"]
    hand("trace", "stop")
    hand("trace", "report", "report.html")
    result = hand("trace", "export", "flow.yaml")
    assert result["secrets"] == ["PASSWORD"]
    for path in (folder / "trace.jsonl", desktop.home / "flow.yaml", desktop.home / "report.html"):
        text = re.sub('base64,[^"]*', "", path.read_text())
        assert not any(part in text for part in ("hun", '"h"', '"u"', "ter\\")), text
    (picture,) = recorded(folder)[-1]["pictures"]
    x, y = notes["x"] - picture["area"]["x"], notes["y"] - picture["area"]["y"]
    with Image.open(folder / picture["file"]) as image:
        assert len(image.crop((x, y, x + notes["width"], y + notes["height"])).getcolors()) == 1
    flow = desktop.home / "flow.yaml"
    assert "has no value" in hand.fails("usage", "run", flow, "--dry-run")["message"]
    flow.write_text("".join(it for it in flow.read_text().splitlines(True) if "${" not in it))
    replay(desktop, hand, first, PASSWORD="another").reaches(password="another")


@pytest.mark.slow
def test_every_toolkit_s_password_is_withheld_and_its_twins_are_told_apart(hand, form):
    folder = hand("trace", "start")["folder"]
    hand("focus", "Name")
    hand("type", "Ada")
    hand("press", "tab")
    hand("type", "hunter2!")
    form.reaches(name="Ada", password="hunter2!")
    hand("click", hand("find", "role=button name=Remove")["elements"][1]["ref"])
    assert "hunter" not in json.dumps(recorded(folder))
    assert exported(hand)[2:] == [
        {"type": {"text": "Ada"}},
        {"press": {"chords": ["tab"]}},
        {"type": {"secret": "PASSWORD"}},
        {"click": {"target": "Order 2 >> Remove"}},
    ]


@pytest.mark.parametrize("toolkit", [it for it in TOOLKITS if it.startswith("gtk4")])
@pytest.mark.parametrize("command", ["fill Password hunter2!", "type hunter2! --into Password"])
def test_a_password_is_withheld_where_an_empty_field_does_not_say_so(
    hand, open_app, toolkit, command
):
    form = open_app(toolkit)
    folder = hand("trace", "start")["folder"]
    hand(*command.split())
    form.reaches(password="hunter2!")
    assert "hunter" not in json.dumps(recorded(folder))


@pytest.mark.slow
def test_a_ref_in_another_window_takes_its_window_along(desktop, hand, open_app):
    form = open_app()
    count = hand.one("role=button name=Count")["ref"]
    hand("trace", "start")
    editor = hand("launch", "mousepad")["window"]["ref"]
    hand("click", count)
    hand("snapshot", "--window", editor)
    hand("fill", hand.one("role=textbox")["ref"], "hello")
    assert exported(hand)[1:] == [
        {"click": {"target": "Count", "window": "app=order-form"}},
        {"grab": {"selector": "app=mousepad"}},
        {"fill": {"target": "role=textbox", "text": "hello"}},
    ]
    hand("quit", "mousepad", "--force")
    replay(desktop, hand, form).reaches(clicks=1)


def test_a_secret_keeps_its_name_and_plain_text_beside_a_password_field_stays(hand, open_app):
    open_app()
    hand.env = hand.env | {"DESKHAND_SECRET_KEY": "opensesame"}
    folder = hand("trace", "start")["folder"]
    hand("focus", "Name")
    hand("type", "Ada")
    hand("fill", "Notes", "--secret", "KEY")
    assert exported(hand)[2:] == [
        {"type": {"text": "Ada"}},
        {"fill": {"target": "Notes", "secret": "KEY"}},
    ]
    assert "sesame" not in json.dumps(recorded(folder))


def test_a_trace_is_private_and_goes_on_after_a_crash_in_mid_line(mock):
    folder = Path(mock("trace", "start", "kept")["folder"])
    mock.fails("usage", "trace", "start")
    mock("snapshot")
    os.kill(mock("daemon", "status")["pid"], signal.SIGKILL)
    with (folder / "trace.jsonl").open("a") as file:
        file.write('{"command":"cli')
    assert mock("trace", "report", "out.html")["steps"] == 1
    mock("daemon", "restart")
    mock("windows")
    stopped = mock("trace", "stop")
    assert (stopped["steps"], stopped["notes"]) == (2, ["a step is missing after step 1"])
    assert [it["command"] for it in recorded(folder)] == ["snapshot", "windows"]
    assert not any(it.stat().st_mode & 0o077 for it in (folder, *folder.iterdir()))
    assert "exists" in mock.fails("usage", "trace", "start", "kept")["message"]


def test_a_step_that_a_crash_has_lost_is_named_and_no_flow_passes_over_it(mock):
    mock("trace", "start")
    mock("fill", "New task", "one")
    lost = mock.start("click", "Add", "--expect", "never", "--timeout", "1h")
    assert until(lambda: "one" in str(mock("find", "role=listitem")))
    os.kill(mock("daemon", "status")["pid"], signal.SIGKILL)
    lost.communicate()
    mock("daemon", "restart")
    mock("click", "Add")
    (note,) = mock("trace", "report", "out.html")["notes"]
    assert note.startswith("a step (click) is missing after step")
    assert note in Path(mock.env["HOME"], "out.html").read_text()
    assert note in mock.fails("not_found", "trace", "export", "flow.yaml")["message"]
    mock("trace", "export", "flow.yaml", "--mark-holes")
    assert "step 3" in mock.fails("usage", "run", "flow.yaml")["message"]


PROMPT = "read -rp 'Name: ' a; read -rsp 'Password: ' b; echo $b > got; echo; echo ok; sleep 999"
AT_A_PROMPT = {
    "type": [["type", "zq-xv-7731", "--submit"]],
    "press": [["press", *"zq-xv-7731", "enter"]],
    "paste": [["clipboard", "set", "zq-xv-7731"], ["clipboard", "get"], ["clipboard", "paste"]],
}


@pytest.mark.parametrize("way", AT_A_PROMPT)
def test_only_text_that_was_echoed_is_recorded(desktop, hand, way):
    hand("launch", "xfce4-terminal", "--", "--disable-server", "-x", "bash", "-c", PROMPT)
    hand("wait", "--text", "Name:")
    folder = hand("trace", "start")["folder"]
    hand("clipboard", "set", "Lovelace")
    hand("type", "Ada ")
    hand("clipboard", "paste")
    hand("press", "enter", "--expect", "Password:")
    for line in AT_A_PROMPT[way]:
        hand(*line)
    hand("press", "enter")
    hand("wait", "--text", "ok")
    assert (desktop.home / "got").read_text() == "zq-xv-7731\n"
    written = json.dumps(recorded(folder))
    assert "7731" not in written and '"z"' not in written
    texts = [given["text"] for it in exported(hand) for given in it.values() if "text" in given]
    assert texts == ["Lovelace", "Ada ", "${step5_text}", "ok"]


def test_a_trace_of_the_first_release_still_opens(headless):
    stored = Path(__file__).parent.parent / "stored" / "trace"
    assert headless("trace", "report", "out.html", "--from", stored)["steps"] == 4
    assert "<img" in Path(headless.env["HOME"], "out.html").read_text()
    flow = Path(headless("trace", "export", "flow.yaml", "--from", stored)["path"])
    assert flow.read_text() == (stored.parent / "trace-exported.yaml").read_text()


def test_a_trace_that_cannot_be_written_fails_no_command_and_says_so_at_the_end(mock):
    Path(mock("trace", "start")["folder"], "trace.jsonl").unlink()
    mock("snapshot")
    assert "1 step could not" in mock.fails("permission", "trace", "stop")["message"]


def test_a_trace_of_a_later_version_is_refused(headless):
    headless.fails("not_found", "trace", "export", "out.yaml")
    Path(headless.env["HOME"], "trace.jsonl").write_text(
        '{"format":"deskhand-trace","version":2}\n'
    )
    error = headless.fails("usage", "trace", "report", "out.html", "--from", ".")
    assert "version 2" in error["message"]


def test_a_browser_shows_the_report_with_app_text_as_text(desktop, hand, open_app):
    open_app()
    hand("trace", "start", "--screenshots")
    hand("fill", "Name", MARKUP)
    hand("click", "Count")
    hand.fails("ambiguous", "click", "Remove")
    url = Path(hand("trace", "report", "report.html")["path"]).as_uri()
    shot = desktop.home / "page.png"
    options = ["--headless", "--dump-dom", f"--screenshot={shot}"]
    browser = desktop.spawn(
        "chromium", *options, *chromium_arguments(desktop, url), stdout=subprocess.PIPE
    )
    page = browser.communicate(timeout=120)[0].decode()
    assert "<title>Trace of" in page and "&lt;img src=x" in page and "<img src=x" not in page
    assert page.count("<img ") == 5 and page.count("<mark ") == 4
    assert "Clicks: 1" in page and "<b>ambiguous</b>" in page
    with Image.open(shot) as image:
        assert (0xFF, 0x2D, 0x95) in {it for _, it in image.convert("RGB").getcolors(1 << 24)}
