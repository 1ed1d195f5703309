"""Browsers that can reach nothing but the pages of `tests/apps`, served on loopback."""

import http.server
import json
import os
import tempfile
import threading
from pathlib import Path

from rig.desktop import until

APPS = Path(__file__).parent.parent / "apps"
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--window-size=900,900",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
FIREFOX_PREFS = {
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "termsofuse.bypassNotification": True,
}


def serve(desktop, state_file, folder=APPS):
    """Serve a folder, and keep what its pages post in state_file. Returns the base address."""
    request, stopped = state_file.with_suffix(".barrier"), threading.Event()

    class Handler(http.server.SimpleHTTPRequestHandler):
        def __init__(self, *arguments):
            super().__init__(*arguments, directory=folder)

        def do_GET(self):
            if not self.path.startswith("/barrier"):
                return super().do_GET()
            known = ("", self.path.partition("=")[2])

            def asked():
                token = request.read_text() if request.exists() else ""
                return token if token not in known else stopped.is_set()

            token = until(asked, 3600)
            self.send_response(200)
            self.end_headers()
            return self.wfile.write(str(token).encode())

        def do_POST(self):
            draft = state_file.with_suffix(".new")
            draft.write_bytes(self.rfile.read(int(self.headers["Content-Length"])))
            draft.replace(state_file)
            self.send_response(204)
            self.end_headers()

        def log_message(self, *_):
            pass

    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    # A browser that is killed leaves requests half done.
    server.handle_error = lambda *_: None
    threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    for step in (server.server_close, server.shutdown, stopped.set):
        desktop.cleanup.callback(step)
    return f"http://127.0.0.1:{server.server_port}/"


def firefox_arguments(desktop, url):
    profile = Path(tempfile.mkdtemp(dir=desktop.home))
    prefs = (
        f"user_pref({json.dumps(key)}, {json.dumps(it)});" for key, it in FIREFOX_PREFS.items()
    )
    (profile / "user.js").write_text("\n".join(prefs))
    return ["--no-remote", "--profile", profile, url]


def chromium_arguments(desktop, url):
    native = ["--ozone-platform=wayland"] * ("WAYLAND_DISPLAY" in desktop.env)
    return [*CHROMIUM_FLAGS, *native, f"--user-data-dir={tempfile.mkdtemp(dir=desktop.home)}", url]


def firefox(desktop, url, **env):
    return desktop.spawn(
        "firefox-esr", *firefox_arguments(desktop, url), GNOME_ACCESSIBILITY="1", **env
    )


def devtools(desktop, url, **env):
    return chromium(desktop, url, "--remote-debugging-port=0", **env)


def chromium(desktop, url, *flags, **env):
    arguments = [*flags, *chromium_arguments(desktop, f"--app={url}")]
    return desktop.spawn(
        "chromium", "--force-renderer-accessibility", *arguments, ACCESSIBILITY_ENABLED="1", **env
    )
