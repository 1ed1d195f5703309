"""The test apps, each written once for every toolkit."""

import json
import os
import uuid
from pathlib import Path

from rig import browsers
from rig.browsers import APPS
from rig.desktop import until

# The one that sees Debian's GTK, Qt and Tk bindings.
SYSTEM_PYTHON = "/usr/bin/python3"
# A Python with the newest GTK 4, which `scripts/test --all` sets up.
NEW_GTK4_PYTHON = os.environ.get("NEW_GTK4_PYTHON")
# "devtools" is Chromium again, read and driven over that protocol.
WEB = ["chromium", "firefox", "devtools"]
TOOLKITS = ["gtk3", "gtk4", *(["gtk4new"] if NEW_GTK4_PYTHON else []), "qt", *WEB]
TITLES = {
    "form": "Order form",
    "gallery": "Gallery",
    "hostile": "Hostile",
    "ledger": "Ledger",
    "orders": "Orders",
    "restless": "Restless",
    "sales": "Sales",
}


class Account:
    """An app's own account of what has happened to it."""

    def __init__(self, file):
        self.file = file

    @property
    def state(self):
        return json.loads(self.file.read_text())

    def reaches(self, **expected):
        until(lambda: expected.items() <= self.state.items(), 5)
        assert {key: self.state.get(key) for key in expected} == expected

    def stays(self, **expected):
        """Check once the app has worked off everything that it had been sent, presses too."""
        token = uuid.uuid4().hex
        self.file.with_suffix(".barrier").write_text(token)
        assert until(lambda: self.state.get("barrier") == token), "the app does not answer"
        assert {key: self.state.get(key) for key in expected} == expected


class App(Account):
    """A test app in one toolkit."""

    def __init__(self, desktop, toolkit, kind="form", rows=30, **env):
        self.toolkit, self.title = toolkit, TITLES[kind]
        super().__init__(desktop.home / f"state-{len(desktop.processes)}.json")
        # An app may be ready before its window is listed. Only X11 hands an id out twice.
        earlier = () if desktop.name == "x11" else desktop.ids(f"^{self.title}")
        if toolkit in WEB:
            url = f"{browsers.serve(desktop, self.file)}{kind}.html?rows={rows}"
            self.process = getattr(browsers, toolkit)(desktop, url, **env)
        else:
            python = NEW_GTK4_PYTHON if toolkit == "gtk4new" else SYSTEM_PYTHON
            if toolkit == "gtk4new":
                env["XDG_DATA_DIRS"] = f"{Path(python).parent.parent}/share:/usr/share"
            gtk = toolkit.startswith("gtk")
            script = (
                [APPS / f"{kind}_gtk.py", toolkit[3]] if gtk else [APPS / f"{kind}_{toolkit}.py"]
            )
            self.process = desktop.spawn(python, "-B", *script, self.file, rows, **env)
        assert until(self.file.exists, 90), (
            f"the {toolkit} {kind} did not start (exit status {self.process.poll()}): "
            + desktop.errors.read_text(errors="replace")[-2000:]
        )
        self.xid = desktop.window(f"^{self.title}", besides=earlier)
