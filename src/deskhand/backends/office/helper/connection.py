"""Reaching a LibreOffice that is already running.

Whoever can open its pipe can run code in it. So the pipe is made in a folder that only this user
can enter, and both are removed as soon as the one connection stands.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import tempfile
import time

import uno

from deskhand.backends.office.helper.common import Remote, UnoError, each, reporting

_LIMIT = 10.0
_X11 = 6


def connect(argv: list[str], env: dict[str, str], cwd: str) -> Remote:
    """The app's context, or None. A second start with the same profile hands its options on."""
    # LibreOffice puts this before a pipe's name, whatever TMPDIR says.
    prefix = f"/tmp/OSL_PIPE_{os.getuid()}_"
    folder = tempfile.mkdtemp(dir="/tmp", prefix=os.path.basename(prefix) + "deskhand")
    address = f"pipe,name={folder[len(prefix) :]}/pipe;urp;"
    options = ["--headless", "--nodefault", "--nologo", "--norestore", f"--accept={address}"]
    quiet = subprocess.DEVNULL
    try:
        with subprocess.Popen(
            [*argv, *options], env=env, cwd=cwd, stdin=quiet, stdout=quiet, stderr=quiet
        ) as messenger:
            try:
                return _resolve(address, messenger)
            finally:
                # If it found no one to tell, it has become an office of its own.
                messenger.kill()
    finally:
        shutil.rmtree(folder)


def _resolve(address: str, messenger: subprocess.Popen[bytes]) -> Remote:
    resolver = service(uno.getComponentContext(), "bridge.UnoUrlResolver")
    deadline = time.monotonic() + _LIMIT
    for _ in reporting(iter(lambda: time.monotonic() < deadline, False)):
        if (status := messenger.poll()) == 0:
            with contextlib.suppress(UnoError):
                return resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
        elif status is not None:
            break
        time.sleep(0.005)
    return None


def service(context: Remote, name: str) -> Remote:
    return context.ServiceManager.createInstanceWithContext(f"com.sun.star.{name}", context)


def frame_of(desktop: Remote, window: int, title: str) -> Remote:
    """By its window's id. Wayland has none, so there it is the only one of that title."""
    frames = list(each(desktop.Frames))
    found = [it for it in frames if _window_id(it) == window]
    found = found or [it for it in frames if it.Title == title]
    return found[0] if len(found) == 1 else None


def _window_id(frame: Remote) -> int | None:
    handle = frame.ContainerWindow.getWindowHandle(uno.ByteSequence(b""), _X11)
    return getattr(handle, "WindowHandle", None)
