"""Pages over the DevTools protocol. The cross-toolkit files run on it as well."""

import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import urllib.request

import psutil
import pytest

from rig import browsers, until
from rig.apps import Account
from rig.browsers import APPS

slow = pytest.mark.slow
# The frames of `web.html` come from this name, which makes them another site.
RESOLVER = "--host-resolver-rules=MAP localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def launch(desktop, hand):
    """Launch Chromium on a page, and return the page's own account."""

    def start(*options, page="web.html", folder=APPS, app=False, flags=()):
        account = Account(desktop.home / "state.json")
        account.url = url = browsers.serve(desktop, account.file, folder) + page
        *usual, last = browsers.chromium_arguments(desktop, f"--app={url}" if app else url)
        account.arguments = [*usual, RESOLVER, *flags]
        account.launched = hand("launch", "chromium", *options, "--", *account.arguments, last)
        account.pid = account.launched["window"]["pid"]
        desktop.cleanup.callback(end, psutil.Process(account.pid))
        assert until(account.file.exists, 60)
        hand("wait", "role=textbox name~=" + ("Quote" if folder is APPS else "City"))
        return account

    return start


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """React, ProseMirror and CodeMirror, from npm."""
    folder = tmp_path_factory.mktemp("pages") / "built"
    shutil.copytree(APPS / "built", folder)
    shutil.copy(APPS / "account.js", folder)
    for step in (["ci", "--ignore-scripts", "--no-audit", "--no-fund"], ["run", "build"]):
        subprocess.run(["npm", *step], cwd=folder, check=True)
    return folder


def end(process):
    if process.is_running():
        process.kill()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def listening(pid):
    found = psutil.Process(pid).net_connections("tcp")
    return [tuple(it.laddr) for it in found if it.status == psutil.CONN_LISTEN]


def sources(hand, name):
    return [it["source"] for it in hand("snapshot")["elements"] if it["name"] == name]


def painted_mark(desktop):
    """Where the magenta button is, by the screen's own pixels."""
    only = ("-fill", "black", "+opaque", "#ff00ff", "-trim", "-format", "%X %Y %w %h", "info:")
    desktop.run("import", "-window", "root", "screen.png")
    return [int(word) for word in desktop.run("convert", "screen.png", *only).split()]


def mark_is_where_it_is_painted(desktop, hand):
    def gap():
        told = hand("get", "bounds", "css=#mark")["value"].values()
        return max(abs(a - b) for a, b in zip(told, painted_mark(desktop), strict=True))

    until(lambda: gap() <= 2, 5)
    assert gap() <= 2


def test_a_page_is_grafted_once_and_named_by_css(hand, launch):
    page = launch("--devtools")
    assert (sources(hand, "Mark"), sources(hand, "Reload")) == (["devtools"], ["native"])
    assert hand.one("css=#mark")["ref"] == hand.one("role=button name=Mark")["ref"]
    for selector, hit in (
        ("css=.card >> role=button", "In card"),
        ("role=document name=Web >> css=div.card > span", "Star"),
        ("css=button.open", "Shadow open"),
        ("css=closed-box >> css=button", "Shadow closed"),
        ("css=footer button", "Fixed"),
        ("css=p button name=Bottom", "Bottom"),
    ):
        assert hand("click", selector)["route"] == "devtools"
        page.reaches(hit=hit, trusted=True)
    assert hand("get", "text", "css=closed-box")["value"].split()[-1] == "Slotted"
    hand.fails("ambiguous", "click", "css=.card > *")
    hand.fails("not_found", "find", "css=.card >> css=#mark")
    for bad in ("css=p[", "css=", "css=a');report({hit:1});('"):
        assert hand.fails("usage", "click", bad)["delivered"] == "no"
    text = "'\"`${report({hit: 1})}`\\</script>"
    hand("fill", "Quote", text)
    page.stays(quote=text, hit="Bottom")


def test_frames_of_any_site_are_read_and_worked(hand, launch):
    page = launch("--devtools", app=True)
    for frame in ("Near", "Far", "Low"):
        assert hand("click", f"{frame} >> css=button")["route"] == "devtools"
        page.reaches(**{frame: "1 clicks"})
        hand("click", f"{frame} >> Send", "--via", "input")
        page.reaches(**{frame: "2 clicks"})
        assert hand("fill", f"{frame} >> Word", frame, "--via", "api")["verified"] is True
    page.stays(Near="Near", Far="Far", Low="Low")


def test_what_is_covered_is_not_worked(hand, launch):
    page = launch("--devtools", app=True)
    for argv in (["click", "Under"], ["fill", "Buried", "x"], ["click", "Shy"]):
        assert hand.fails("covered", *argv)["delivered"] == "no"
    page.stays(hit=None, buried=None)


@pytest.mark.slow
def test_react_and_editors_take_text_behind_the_users_window(
    desktop, hand, launch, built, bystander
):
    page = launch("--devtools", page="index.html", folder=built, app=True)
    typed, pointer = bystander(), desktop.pointer()
    hand.env = hand.env | {"DESKHAND_VIA": "api"}
    outcome = hand("fill", "City", "héllo 世界")
    assert (outcome["route"], outcome["verified"]) == ("devtools", True)
    assert "Going to héllo 世界, level 5" in [it["name"] for it in outcome["diff"]["changed"]]
    hand("type", "!", "--into", "City")
    hand("select", "Fruit", "Pear")
    hand("fill", "Level", "0")
    hand("check", "Agreed")
    assert desktop.active_title() == "Bystander"
    # Only a button going down does this, and Chromium then takes the focus for a moment.
    hand("click", "css=#prose p index=0")
    page.reaches(city="héllo 世界!", fruit="Pear", level="0", agreed=True, trusted=True)
    hand("fill", "Day", "2031-02-03")
    hand.fails("no_effect", "fill", "Digits", "abc")
    assert hand("get", "value", "Story")["value"] == "One\nTwo"
    for editor in ("Story", "Source"):
        assert hand("fill", editor, "first\nsecond")["verified"] is True
    page.reaches(day="2031-02-03", digits="", story="first\nsecond", source="first\nsecond")
    hand("clear", "Story")
    hand("clear", "City")
    page.reaches(story="", city="")

    # React copies a password to an attribute.
    seen = [hand("fill", "Pin", "xyzzy"), hand("snapshot", "--all"), hand("text")]
    page.reaches(pin="xyzzy")
    assert "xyzzy" not in json.dumps(seen)
    for guess in ("input[value^=x]", "input[value^=q]", r"label:has([v\61lue*=y])"):
        hand.fails("denied", "find", f"css={guess}")
    assert (desktop.active_title(), desktop.pointer(), typed()) == ("Bystander", pointer, "")


def test_the_pipe_opens_no_port_and_is_held_for_as_long_as_the_app_lives(desktop, hand, launch):
    page = launch("--devtools")
    assert listening(page.pid) == []
    (endpoint,) = (desktop.home / "run").glob("deskhand/devtools+*")
    assert [stat.S_IMODE(it.stat().st_mode) for it in (endpoint, endpoint.parent)] == [0o600, 0o700]
    everyone = psutil.process_iter(["cmdline"])
    (holder,) = (it for it in everyone if str(endpoint) in (it.info["cmdline"] or ()))
    os.kill(hand("daemon", "status")["pid"], signal.SIGKILL)
    assert until(lambda: not hand("daemon", "status")["running"])
    hand("click", "css=#mark")
    page.reaches(hit="Mark")
    hand("--session", "other", "--app", "chromium", "click", "css=.open")
    hand("click", "css=.closed")
    page.reaches(hit="Shadow closed")
    hand("quit", "chromium")
    assert until(lambda: not endpoint.exists())
    assert until(lambda: not holder.is_running() or holder.status() == psutil.STATUS_ZOMBIE)


def test_alerts_are_dialogs_and_hang_no_read(hand, launch):
    page = launch("--devtools")
    assert "OK" in [it["name"] for it in hand("click", "Confirm")["diff"]["added"]]
    assert "Are you sure?" in hand("dialog")["text"]
    hand.fails("blocked_by_dialog", "click", "css=#mark")
    hand("dialog", "cancel")
    page.reaches(sure=False)
    hand("click", "Prompt")
    hand("fill", "role=textbox", "Ada")
    hand("dialog", "accept")
    page.reaches(asked="Ada")
    hand("click", "Alert")
    hand("daemon", "restart")
    assert "Saved" in hand("dialog", "--timeout", "2s")["text"]
    hand("dialog", "accept")
    hand("click", "css=#mark")
    page.stays(alerted=True, hit="Mark")


@pytest.mark.slow
def test_each_tab_and_window_has_its_own_page_and_navigation_ends_refs(hand, launch):
    page = launch("--devtools")
    first, mark = page.launched["window"]["ref"], hand.one("css=#mark")["ref"]
    hand("click", "Again")
    hand("wait", "value~=again")
    hand.fails("stale_ref", "click", mark)
    hand("click", "css=#mark")
    page.reaches(page="again")
    hand("click", "role=link name=Tab")
    hand("wait", "value~=?tab")
    hand("click", "css=#mark", "--timeout", "10s")
    page.reaches(page="tab")
    hand("click", "Window")
    (second,) = until(lambda: {it["ref"] for it in hand("windows")["windows"]} - {first})
    for window, name in ((second, "second"), (first, "tab")):
        hand("click", "css=#mark", "--window", window, "--timeout", "10s")
        page.reaches(page=name)
    hand("click", "role=tab index=0")
    hand("click", "css=#mark")
    page.reaches(page="again")


@pytest.mark.parametrize("scale", [1.5, pytest.param(1, marks=slow), pytest.param(2, marks=slow)])
@pytest.mark.slow
def test_places_are_true_under_scale_zoom_and_scrolling(desktop, hand, launch, scale):
    page = launch(
        "--devtools", flags=[f"--force-device-scale-factor={scale}", "--window-size=700,560"]
    )
    mark_is_where_it_is_painted(desktop, hand)
    hand("press", "ctrl+equal", "--repeat", "2")
    assert until(lambda: painted_mark(desktop)[2] > 110 * scale)
    mark_is_where_it_is_painted(desktop, hand)
    hand("click", "Bottom", "--via", "input")
    page.reaches(hit="Bottom")
    hand("click", "Far >> Send", "--via", "input")
    page.reaches(Far="1 clicks")
    hand("click", "Near >> Send")
    page.reaches(Near="1 clicks")


def test_a_port_is_reported_and_a_crashed_page_leaves_the_window_working(hand, launch):
    port = free_port()
    page = launch("--devtools-port", port)
    assert listening(page.pid) == [("127.0.0.1", port)]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    assert json.load(direct.open(page.launched["devtools_url"] + "/json/version"))["Browser"]
    assert hand.fails("usage", "launch", "chromium", "--devtools-port", port)["delivered"] == "no"
    for child in psutil.Process(page.pid).children(recursive=True):
        if "--type=renderer" in (line := " ".join(child.cmdline())) and "webui" not in line:
            child.kill()
    assert until(lambda: "crashed" in str(hand("snapshot")["notes"]))
    assert "crashed" in hand.fails("app_unresponsive", "click", "css=#mark")["message"]
    hand("click", "role=toolbar >> Reload")
    hand("wait", "css=#mark", "--timeout", "30s")
    hand("click", "css=#mark")
    page.reaches(hit="Mark")


def test_devtools_is_off_unless_asked_and_no_app_is_restarted_for_it(hand, launch):
    page = launch()
    assert "--devtools" in hand.fails("unsupported", "click", "css=#mark")["hint"]
    again = hand.fails("unsupported", "launch", "chromium", "--devtools", "--", *page.arguments)
    assert "already running" in again["message"]
    assert (psutil.pid_exists(page.pid), listening(page.pid)) == (True, [])
    assert hand.fails("unsupported", "launch", "mousepad", "--devtools")["delivered"] == "no"
    with socket.create_server(("127.0.0.1", 0)) as other:
        hand.fails("not_found", "snapshot", "--devtools-port", other.getsockname()[1])
        other.setblocking(False)
        with pytest.raises(BlockingIOError):
            other.accept()


@slow
def test_an_app_without_accessibility_says_so_and_is_read_over_its_port(desktop, hand):
    page = Account(desktop.home / "state.json")
    url = browsers.serve(desktop, page.file) + "web.html"
    arguments = browsers.chromium_arguments(desktop, f"--app={url}")
    plain = desktop.spawn("chromium", *arguments)
    hand("grab", f"id={desktop.window('^Web$')}")
    assert "deskhand launch" in hand("snapshot")["notes"][0]
    plain.terminate()
    assert until(lambda: not hand("windows")["windows"])
    # With its port in no argument that can be read, as when an app opens one by itself.
    port = free_port()
    desktop.spawn("chromium", f"--remote-debugging-port=+{port}", *arguments)
    window = f"id={desktop.window('^Web$')}"
    hand("grab", window)
    hand.fails("unsupported", "find", "css=#mark")
    hand("grab", window, "--devtools-port", port)
    hand("wait", "css=#mark")
    mark_is_where_it_is_painted(desktop, hand)
    hand("click", "Confirm")
    assert hand("dialog")["text"] == "Are you sure?"
    hand("dialog", "accept")
    hand("click", "Mark", "--via", "input")
    page.reaches(sure=True, hit="Mark")


@slow
def test_a_lost_connection_leaves_the_native_tree(desktop, hand, launch):
    page = launch("--devtools")
    (endpoint,) = (desktop.home / "run").glob("deskhand/devtools+*")
    endpoint.unlink()
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(endpoint))
    hand("daemon", "restart")
    assert "lost" in hand.fails("app_unresponsive", "click", "css=#mark")["message"]
    assert sources(hand, "Mark") == ["native"]
    hand("click", "Mark")
    page.reaches(hit="Mark")


@slow
def test_a_frozen_page_is_an_error_and_its_click_is_not_repeated(hand, launch):
    page = launch("--devtools")
    error = hand.fails("app_unresponsive", "click", "Spin", "--timeout", "2s")
    assert error["delivered"] != "no"
    assert sources(hand, "Reload") == ["native"]
    assert until(lambda: sources(hand, "Mark") == ["devtools"])
    page.stays(spins=1)


@slow
def test_a_long_page_is_read_as_far_as_it_is_on_screen(hand, launch):
    page = launch("--devtools", page="web.html?rows=3000", app=True)
    hand("click", "Open 2500", "--timeout", "60s")
    page.reaches(hit="Open 2500")
    snapshot = hand("snapshot", "--timeout", "60s")
    names = [it["name"] for it in snapshot["elements"]]
    assert ("Row 2500" in names, "Row 5" in names, "Fixed" in names) == (True, False, True)
    assert len(names) < 300
    assert snapshot["omitted"] > 2900


@slow
def test_the_browsers_own_popups_and_file_dialog_work_beside_the_page(desktop, hand, launch):
    page = launch("--devtools")
    (desktop.home / "note.txt").touch()
    hand("click", "Upload")
    hand("wait", "--window", "Open File", "--focused")
    assert "devtools" not in [it["source"] for it in hand("snapshot", "--settle")["elements"]]
    hand("type", desktop.home / "note.txt", "--delay", "30ms")
    hand("press", "alt+o")
    page.reaches(file="note.txt")
    hand("fill", "Quote", "page")
    hand("press", "ctrl+l")
    hand("type", "!", "--into", "Quote")
    page.reaches(quote="page!")


@slow
def test_a_list_ends_at_its_border_and_a_drop_down_takes_real_input(hand, open_app):
    form = open_app("devtools")
    assert [hand("is", "visible", f"Item {row}")["value"] for row in (5, 6)] == [True, False]
    assert hand("select", "Country", "Norway", "--via", "input")["route"] == "pointer"
    form.reaches(country="Norway")


def test_a_date_that_is_none_is_refused_and_the_old_one_stays(hand, open_app):
    sales = open_app("devtools", "sales")
    for wrong in ("2030-02-30", "03/05/2030"):
        error = hand.fails("usage", "fill", "Day", wrong)
        assert ("2030-12-31" in error["message"], error["delivered"]) == (True, "no")
    sales.stays(day=None)
    hand("fill", "Day", "2030-02-28")
    sales.reaches(day="2030-02-28")
