import contextlib
import os
import shutil
import signal
import tempfile
from pathlib import Path

import hypothesis
import pytest

pytest.register_assert_rewrite("rig")

from rig import TOOLKITS, App, Desktops, Hand, until  # noqa: E402
from rig.cases import Case  # noqa: E402
from rig.routes import RouteTable  # noqa: E402
from rig.wayland import LISTING  # noqa: E402

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


# Started in the background by a script, the run would pass on to all commands that it is ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--write-routes", metavar="PAGE", help="rewrite the table in docs/controls.md")


def pytest_configure(config):
    if (page := config.getoption("--write-routes")) and not hasattr(config, "workerinput"):
        config.pluginmanager.register(RouteTable(page))


# The cross-toolkit cases that are in every run on DevTools, and on the toolkits of RARER.
# `--all` adds the rest.
RARER = {
    "test_controls": ["firefox", "chromium", "gtk4"],
    "test_menus": ["firefox", "gtk4"],
    "test_loop": ["firefox", "gtk4"],
    "test_xa11y": ["gtk4", "qt"],
    # Firefox takes four times as long to start as Chromium.
    "test_choosers": ["firefox"],
    "test_dates": ["firefox"],
    "test_fast_reads": ["firefox", "gtk4"],
    "test_found_in_actions": ["firefox"],
    "test_gliding_pages": ["firefox"],
    "test_hangs": ["firefox", "qt"],
    "test_inside_texts": ["firefox"],
    "test_keyboard": ["firefox", "gtk4"],
    "test_long_lists": ["firefox"],
    "test_page_layers": ["firefox"],
    "test_page_text": ["firefox"],
    "test_page_widgets": ["firefox"],
    "test_pointer_gate": ["firefox"],
    "test_scripted_controls": ["firefox"],
}
USUAL = {
    "test_the_form_reads_the_same_in_every_toolkit",
    "test_a_password_that_the_user_typed_is_not_shown",
    "test_a_drop_down_reaches_the_apps_own_handler",
    "test_a_slider_takes_a_value_in_its_range_only",
    "test_small_controls",
    "test_merged_cells_leave_the_others_in_their_columns",
    "test_enter_after_a_number_sends_its_form",
    "test_a_scrolled_away_button_is_brought_into_view",
    "test_a_dialog_is_read_accepted_and_cancelled",
    "test_text_gives_each_line_as_it_shows_whether_in_view_or_not",
}


def pytest_itemcollected(item):
    params = item.callspec.params.values() if hasattr(item, "callspec") else ()
    rarer = ["devtools", *RARER.get(item.path.stem, ())]
    if any(it in list(params) for it in rarer) and item.originalname not in USUAL:
        item.add_marker(pytest.mark.slow)


def grab(desktop, hand, id, title):
    # Without the compositor's help, windows have other ids than its own.
    hand("grab", f"id={id}" if desktop.has_ids else title, "--timeout", "30s")
    if desktop.needs_fullscreen:
        hand("window", "fullscreen")
        assert until(lambda: hand("window", "get")["window"]["bounds"], 30)


def close_sessions(hand):
    for session in hand("session", "list")["sessions"]:
        hand("session", "close", session["name"], "--force")


def pytest_generate_tests(metafunc):
    """Cases marked `every_compositor` run on Wayland too, under `scripts/test --all`."""
    marks = {mark.name for mark in metafunc.definition.iter_markers()}
    if "every_compositor" in marks and "x11_only" not in marks:
        names = ["sway", "gnome", "kde", *([] if "needs_places" in marks else LISTING)]
        slow = [pytest.param(name, marks=pytest.mark.slow) for name in names]
        metafunc.parametrize("compositor", ["x11", *slow])


@pytest.fixture
def compositor():
    return "x11"


@pytest.fixture(scope="module")
def desktops():
    with contextlib.closing(Desktops()) as desktops:
        yield desktops


@pytest.fixture
def desktop(compositor, desktops):
    with desktops.one(compositor) as desktop:
        yield desktop


@pytest.fixture
def hand(desktop):
    # Its daemon leaves with the display.
    return Hand(desktop.env)


@pytest.fixture
def headless():
    """The command, on a machine with no desktop."""
    home = Path(tempfile.mkdtemp(prefix="bare-"))
    (home / "run").mkdir(mode=0o700)
    env = {"PATH": os.environ["PATH"], "HOME": str(home), "XDG_RUNTIME_DIR": str(home / "run")}
    yield Hand(env | {"LANG": "C.UTF-8"})
    close_sessions(Hand(env))
    shutil.rmtree(home, ignore_errors=True)


@pytest.fixture
def mock(headless):
    """The command, on the mock desktop's to-do list."""
    headless("session", "open", "--backend", "mock")
    headless("grab", "To do")
    return headless


@pytest.fixture
def open_app(desktop, hand):
    """Start a test app, and make it the current window."""

    def start(toolkit="gtk3", kind="form", **options):
        app = App(desktop, toolkit, kind, **options)
        grab(desktop, hand, app.xid, app.title)
        if toolkit != "tk":
            last = "Items" if kind == "form" else "Last"
            hand("wait", f"name={last}", "--timeout", "60s")
        if toolkit == "devtools":
            # Without this, the native tree could stand in unnoticed.
            hand("wait", "css=body", "--timeout", "30s")
        return app

    return start


@pytest.fixture
def open_case(desktop, hand):
    """Start an app of a few lines, and make it the current window."""

    def start(toolkit, body):
        case = Case(desktop, toolkit, body)
        grab(desktop, hand, case.xid, "Case")
        ready = {"devtools": "css=body >> Loaded", "chromium": "Loaded", "firefox": "Loaded"}
        hand("wait", ready.get(toolkit, "role=window >> state=visible"), "--timeout", "60s")
        return case

    return start


@pytest.fixture
def open_file(hand):
    """Open a file in a real app, and return its path."""

    def start(app, path):
        hand("launch", app, "--", *(["--nologo", "--norestore"] * (app == "soffice")), path)
        return path

    return start


@pytest.fixture
def save(hand):
    """Press the key for saving, and wait until the file has been written."""

    def press(path):
        before = path.stat().st_mtime_ns
        hand("press", "ctrl+s")
        if hand("dialog")["dialog"]:
            # Whether to keep a foreign format.
            hand("press", "enter")
        assert until(lambda: path.exists() and path.stat().st_mtime_ns != before, 20)
        hand("wait", "--stable")
        return path

    return press


@pytest.fixture(params=TOOLKITS)
def form(request, open_app):
    return open_app(request.param)


@pytest.fixture(params=TOOLKITS)
def gallery(request, open_app):
    return open_app(request.param, "gallery")


@pytest.fixture
def bystander(desktop):
    """Start a terminal that takes the focus. Returns a function that gives what was typed in it."""

    def start(geometry="40x10+1250+950"):
        typed = desktop.home / "typed"
        reader = ("sh", "-c", f"stty raw; cat > {typed}")
        desktop.spawn("xterm", "-T", "Bystander", "-geometry", geometry, "-e", *reader)
        desktop.activate(desktop.window("^Bystander$"))
        return lambda: typed.read_text() if typed.exists() else ""

    return start


@pytest.fixture
def show_tooltip(desktop, hand):
    """Point at a control until its tooltip shows. Take this before an app is opened."""
    # In the middle of the screen, where it starts, the pointer would be over the app.
    desktop.run("xdotool", "mousemove", "1", "1")

    def shown():
        return set(desktop.run("xdotool", "search", "--onlyvisible", "--name", "").split())

    def show(target):
        before = shown()
        hand("hover", target)
        assert until(lambda: shown() - before)

    return show
