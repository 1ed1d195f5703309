"""Apps of a few lines, written in the test that needs them."""

import shutil
import textwrap

from rig import browsers
from rig.apps import SYSTEM_PYTHON, WEB, Account
from rig.browsers import APPS
from rig.desktop import until

_ACCOUNT = """
import sys
from account import Account
account = Account(sys.argv[1], log=[])
def log(it): account.report(log=[*account["log"], it])
"""
_GTK = """
import gi; gi.require_version("Gtk", "{}.0")
from gi.repository import Gio, GLib, Gtk
Gtk.init([]) if Gtk.get_major_version() == 3 else Gtk.init()
w, box = Gtk.Window(title="Case"), Gtk.Box(orientation=1)
def later(ms, then): GLib.timeout_add(ms, lambda: then() and False)
def on_signal(then): GLib.unix_signal_add(0, 10, lambda: then() or True)
"""
_QT = """
from PyQt6.QtCore import *; from PyQt6.QtGui import *; from PyQt6.QtWidgets import *
import signal
app = QApplication([]); w = QWidget(windowTitle="Case"); add = QVBoxLayout(w).addWidget
later = QTimer.singleShot
def on_signal(then): signal.signal(10, lambda *_: later(0, then))
"""
# What comes before a case's lines, and what shows its window and runs it.
_PARTS = {
    "gtk3": (_GTK.format(3) + "w.add(box); add = box.add", "w.show_all()", "Gtk.main()"),
    "gtk4": (
        _GTK.format(4) + "w.set_child(box); add = box.append",
        "w.present()",
        "GLib.MainLoop().run()",
    ),
    "qt": (_QT, "w.show()", "app.exec()"),
}
_READY = "account.answer_barriers(later); later(0, account.report)"
_PAGE = """<!doctype html><meta charset=utf-8><title>Case</title><script src=account.js></script>
<script>report({{log: []}}); const log = it => report({{log: [...state.log, it]}})</script>
{}<p>Loaded</p>"""


class Case(Account):
    """A window called Case. Its lines call `add(widget)`, `log(value)` and `on_signal(do)`."""

    def __init__(self, desktop, toolkit, body):
        super().__init__(desktop.home / f"state-{len(desktop.processes)}.json")
        if toolkit in WEB:
            (folder := self.file.with_suffix("")).mkdir()
            (folder / "index.html").write_text(_PAGE.format(body))
            shutil.copy(APPS / "account.js", folder)
            url = browsers.serve(desktop, self.file, folder)
            self.process = getattr(browsers, toolkit)(desktop, url)
        else:
            start, show, run = _PARTS[toolkit]
            script = "\n".join([_ACCOUNT, start, textwrap.dedent(body), show, _READY, run])
            self.process = desktop.spawn(
                SYSTEM_PYTHON, "-B", "-c", script, self.file, PYTHONPATH=str(APPS)
            )
        until(lambda: self.file.exists() or self.process.poll() is not None, 90)
        assert self.file.exists(), desktop.errors.read_text(errors="replace")[-2000:]
        self.xid = desktop.window("^Case")

    @property
    def log(self):
        """All that it has logged, once it has worked off what it was sent."""
        self.stays()
        return self.state["log"]

    def signal(self):
        self.process.send_signal(10)
        self.stays()
