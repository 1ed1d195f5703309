"""File choosers that an app has borrowed, and several files at once."""

import shutil

import pytest

from rig import Desktop, Hand, until
from rig.cases import Case

UPLOAD = """<input type=file id=f hidden multiple onchange='log([...files].map(it => it.name))'>
<button onclick='f.value = ""; f.click()'>Attach</button>"""
GTK = """
    def ask(_, several):
        global it
        it = Gtk.FileChooserNative.new('Pick', w, Gtk.FileChooserAction.OPEN, None, None)
        it.set_select_multiple(several)
        it.connect('response', lambda *_: log([f.get_basename() for f in it.get_files()]))
        it.show()
    for label in ('One', 'Several'):
        add(b := Gtk.Button(label=label)); b.connect('clicked', ask, label == 'Several')
"""
QT = """
    def names(paths): log([it.rpartition('/')[2] for it in paths])
    add(QPushButton('One', clicked=lambda: names(QFileDialog.getOpenFileName(w)[:1])))
    add(QPushButton('Several', clicked=lambda: names(QFileDialog.getOpenFileNames(w)[0])))
"""
CHROMIUMS = ("chromium", "devtools")
PAIR = ["bill 7.txt", "zoo.txt"]


def make_files(desktop):
    """Gives the paths of two that are too far apart to be on view together."""
    (folder := desktop.home / "bills/old").mkdir(parents=True)
    for name in (*PAIR, "a.txt", *(f"more {number}.txt" for number in range(60))):
        (folder / name).write_text("paid")
    return [f"bills/old/{name}" for name in PAIR]


@pytest.mark.parametrize(("toolkit", "body"), [("gtk3", GTK), ("qt", QT)], ids=["gtk3", "qt"])
@pytest.mark.slow
def test_several_files_go_only_to_a_chooser_that_takes_several(
    desktop, hand, open_case, toolkit, body
):
    case, paths = open_case(toolkit, body), make_files(desktop)
    hand("click", "Several")
    hand.fails("usage", "dialog", "file", paths[0], "bills")
    hand.fails("not_found", "dialog", "file", paths[0], "bills/old/none.txt")
    assert hand.fails("not_found", "dialog", "file", "none.txt")["delivered"] == "no"
    assert hand("dialog", "file", *paths)["verified"]
    hand("click", "One")
    assert "only one" in hand.fails("unsupported", "dialog", "file", *paths)["message"]
    hand("dialog", "file", paths[1])
    assert case.log == [PAIR, PAIR[1:]]


@pytest.mark.parametrize(
    "browser", ["firefox", *(pytest.param(it, marks=pytest.mark.slow) for it in CHROMIUMS)]
)
def test_a_browsers_chooser(desktop, hand, open_case, browser):
    case, paths = open_case(browser, UPLOAD), make_files(desktop)
    hand("click", "Attach", "--expect", "Cancel")
    hand("dialog", "file", paths[0])
    assert until(lambda: case.log == [PAIR[:1]])
    hand("click", "Attach", "--expect", "Cancel")
    hand("dialog", "file", *paths)
    assert until(lambda: case.log == [PAIR[:1], PAIR])


@pytest.mark.slow
def test_chromiums_chooser_that_was_open_already_replaces_no_file_unasked(desktop, hand, open_case):
    open_case("chromium", UPLOAD)
    (old := desktop.home / "old.html").write_text("precious")
    hand("press", "ctrl+s", "--expect", "Cancel")
    hand("daemon", "stop")
    hand.fails("blocked_by_dialog", "dialog", "file", old)
    hand("dialog", "file", "new.html")
    assert until((desktop.home / "new.html").exists)
    assert old.read_text() == "precious"


@pytest.mark.slow
def test_kdes_chooser(desktop, hand):
    paths, chosen = make_files(desktop), desktop.home / "chosen"
    ask = f"kdialog --getopenfilename --multiple --separate-output / > {chosen}"
    kde = {"QT_QPA_PLATFORMTHEME": "kde", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
    process = desktop.spawn("sh", "-c", ask, **kde)
    hand("grab", "app=kdialog", "--timeout", "30s")
    hand("wait", "Places")
    hand("dialog", "file", *paths)
    process.wait(30)
    assert chosen.read_text().splitlines() == [str(desktop.home / it) for it in paths]


@pytest.mark.slow
def test_kdes_choosers_go_into_a_folder_and_say_so(desktop, hand):
    (folder := desktop.home / "a folder").mkdir()
    kde = {"QT_QPA_PLATFORMTHEME": "kde", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
    for option, is_taken in ("--getexistingdirectory", True), ("--getopenfilename", False):
        process = desktop.spawn("sh", "-c", f"kdialog {option} / > chosen", **kde)
        hand("grab", "app=kdialog", "--timeout", "30s")
        hand("wait", "Cancel")
        assert "dialog accept" in hand.fails("no_effect", "dialog", "file", folder)["hint"]
        hand("dialog", "accept" if is_taken else "cancel")
        process.wait(30)
        assert (desktop.home / "chosen").read_text().strip() == str(folder) * is_taken


@pytest.mark.slow
def test_ark_extracts_to_the_folder_that_was_named(desktop, hand):
    (folder := desktop.home / "out").mkdir()
    (desktop.home / "a.txt").write_text("a")
    desktop.run("tar", "--remove-files", "-cf", "a.tar", "a.txt")
    hand("launch", "ark", "--", desktop.home / "a.tar")
    hand("wait", "name=a.txt")
    hand("press", "ctrl+e", "--expect", "Places")
    hand("dialog", "file", folder)
    assert until((folder / "a.txt").exists)
    assert not (desktop.home / "a.txt").exists()


class WithPortals(Desktop):
    has_portals = True


@pytest.mark.slow
def test_the_portals_chooser(request, tmp_path):
    # Of several that are installed, any might be taken.
    shutil.copy("/usr/share/xdg-desktop-portal/portals/gtk.portal", tmp_path)
    desktop = WithPortals(XDG_CURRENT_DESKTOP="X-Generic", XDG_DESKTOP_PORTAL_DIR=str(tmp_path))
    request.addfinalizer(desktop.close)
    desktop.env["GTK_USE_PORTAL"] = "1"
    hand, case, paths = Hand(desktop.env), Case(desktop, "gtk3", GTK), make_files(desktop)
    hand("click", "Several", "--window", "title=Case")
    assert "portal" in hand("wait", "--window", "title=Pick", "--timeout", "60s")["window"]["app"]
    hand("dialog", "file", *paths)
    assert until(lambda: list(map(sorted, case.log)) == [PAIR])
