"""The virtual desktop: an X server, a window manager and private buses, which outlive a daemon."""

import contextlib
import os
import re
import secrets
import select
import shutil
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import platformdirs
import psutil

from deskhand.daemon.places import Place, Record, Virtual
from deskhand.model.errors import DeskhandError
from deskhand.model.secrets import without_secrets

DEFAULT_SIZE = "1600x1200"
_START_LIMIT = 20.0
_END_LIMIT = 3.0
_POLL = 0.01
_PACKAGES = {
    "Xvfb": "xvfb",
    "openbox": "openbox",
    "dbus-daemon": "dbus",
    "at-spi-bus-launcher": "at-spi2-core",
}
_LIBEXEC = ("/usr/libexec", "/usr/lib/at-spi2-core", "/usr/lib", "/usr/libexec/at-spi2")
_SETTINGS = {
    "GDK_BACKEND": "x11",
    "QT_QPA_PLATFORM": "xcb",
    "XDG_SESSION_TYPE": "x11",
    # There is no GPU, and no portal to show a file chooser.
    "GSK_RENDERER": "cairo",
    "GTK_USE_PORTAL": "0",
    # Without this, LibreOffice picks a look that has no accessibility tree.
    "SAL_USE_VCLPLUGIN": "gtk3",
    **dict.fromkeys(
        (
            *("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "SESSION_MANAGER", "XDG_CURRENT_DESKTOP"),
            *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"),
            *("XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE", "DBUS_SESSION_BUS_ADDRESS"),
        ),
        "",
    ),
}
_FAMILY_LOCAL = 256


def parse_size(text: str) -> str:
    found = re.fullmatch(r"([0-9]{3,4})x([0-9]{3,4})", text.lower())
    if not found or not all(200 <= int(side) <= 8192 for side in found.groups()):
        raise DeskhandError(
            "usage", "a size is WxH, each from 200 to 8192", f"--size {DEFAULT_SIZE}"
        )
    return found[0]


def plan(place: Place, size: str) -> Virtual:
    return Virtual(size, str(platformdirs.user_data_path("deskhand") / "homes" / place.name))


def start(place: Place, virtual: Virtual, caller: Mapping[str, str]) -> Record:
    paths = programs(caller)
    run = place.file("run")
    shutil.rmtree(run, ignore_errors=True)
    run.mkdir(mode=0o700)
    Path(virtual.home).mkdir(mode=0o700, parents=True, exist_ok=True)
    authority, cookie = run / "Xauthority", secrets.token_bytes(16)
    own = {"HOME": virtual.home, "XDG_RUNTIME_DIR": str(run), "XAUTHORITY": str(authority)}
    record = Record("native", _SETTINGS | own, Virtual(virtual.size, virtual.home))
    assert record.virtual
    processes = record.virtual.processes

    def spawn(name: str, *arguments: str, announces: bool = False) -> str:
        env = {key: it for key, it in (without_secrets(caller) | record.env).items() if it}
        with (run / "log").open("ab") as log:
            process = subprocess.Popen(
                [paths[name], *arguments],
                env=env,
                cwd=virtual.home,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if announces else subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
        processes.append((process.pid, psutil.Process(process.pid).create_time()))
        if not process.stdout:
            return ""
        with process.stdout:
            ready = select.select([process.stdout], [], [], _START_LIMIT)[0]
            if not ready or not (line := process.stdout.readline().decode().strip()):
                raise _failed(name, run)
        return line

    try:
        _write_authority(authority, "", cookie)
        screen = ("-screen", "0", f"{virtual.size}x24", "-auth", str(authority))
        number = spawn(
            "Xvfb", "-displayfd", "1", *screen, "-noreset", "-nolisten", "tcp", announces=True
        )
        _write_authority(authority, number, cookie)
        record.env["DISPLAY"] = f":{number}"
        spawn("openbox")
        address = (f"--address=unix:path={run}/bus", "--print-address", "--nofork")
        record.env["DBUS_SESSION_BUS_ADDRESS"] = spawn(
            "dbus-daemon", "--session", *address, announces=True
        )
        spawn("at-spi-bus-launcher", "--launch-immediately", "--a11y=1")
        _await_services(record, run)
    except BaseException:
        stop(place, record.virtual)
        raise
    return record


def is_alive(virtual: Virtual) -> bool:
    return bool(virtual.processes) and all(_living(*process) for process in virtual.processes)


def stop(place: Place, virtual: Virtual) -> None:
    """End the desktop's own processes, and whatever was still running on it."""
    run = place.file("run")
    ours = [process for entry in virtual.processes if (process := _living(*entry))]
    for end in (psutil.Process.terminate, psutil.Process.kill):
        # This folder is the desktop's own, so a process that was given it was started there.
        # The second look finds the services that apps set off as they were leaving.
        guests = [it for it in psutil.process_iter() if it not in ours and _runs_in(it, run)]
        for process in (*guests, *reversed(ours)):
            with contextlib.suppress(psutil.Error):
                end(process)
        until(partial(_have_ended, [*guests, *ours]), _END_LIMIT)
    shutil.rmtree(run, ignore_errors=True)


def until(holds: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL)
    return True


def is_running(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _have_ended(processes: list[psutil.Process]) -> bool:
    return not any(map(is_running, processes))


def _living(pid: int, started: float) -> psutil.Process | None:
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        if abs(process.create_time() - started) < 2 and is_running(process):
            return process
    return None


def _runs_in(process: psutil.Process, run: Path) -> bool:
    """A shell that has taken on `session env` has its session's name too, and is left alone."""
    with contextlib.suppress(psutil.Error):
        env = process.environ()
        return (
            env.get("XDG_RUNTIME_DIR") == str(run)
            and "DESKHAND_RUNTIME_DIR" not in env
            and process.pid != os.getpid()
        )
    return False


def programs(env: Mapping[str, str]) -> dict[str, str]:
    if sys.platform in ("win32", "darwin"):
        why = "a virtual desktop is an X server, on which this system's own apps do not run"
        raise DeskhandError("unsupported", why, "leave --virtual out, or use a virtual machine")
    path = os.pathsep.join([env.get("PATH", os.defpath), *_LIBEXEC])
    found = {name: shutil.which(name, path=path) or "" for name in _PACKAGES}
    if missing := [name for name in _PACKAGES if not found[name]]:
        raise DeskhandError(
            "no_desktop",
            f"a virtual desktop needs {', '.join(missing)}, which cannot be found",
            "sudo apt-get install " + " ".join(_PACKAGES[name] for name in missing),
        )
    return found


def _write_authority(path: Path, number: str, cookie: bytes) -> None:
    fields = (socket.gethostname().encode(), number.encode(), b"MIT-MAGIC-COOKIE-1", cookie)
    entry = b"".join(struct.pack(">H", len(field)) + field for field in fields)
    path.touch(mode=0o600)
    path.write_bytes(struct.pack(">H", _FAMILY_LOCAL) + entry)


def _await_services(record: Record, run: Path) -> None:
    """Qt 5 joins the accessibility bus only if the display names it when the app starts."""
    from Xlib.display import Display

    # python-xlib finds its cookie through this variable only.
    previous, os.environ["XAUTHORITY"] = os.environ.get("XAUTHORITY"), record.env["XAUTHORITY"]
    try:
        display = Display(record.env["DISPLAY"])
    finally:
        del os.environ["XAUTHORITY"]
        os.environ.update({"XAUTHORITY": previous} if previous else {})
    root = display.screen().root

    def is_set(atom: int) -> bool:
        return atom in root.list_properties()

    marks = {"openbox": "_NET_CLIENT_LIST", "at-spi-bus-launcher": "AT_SPI_BUS"}
    with contextlib.closing(display):
        for name, mark in marks.items():
            if not until(partial(is_set, display.get_atom(mark)), _START_LIMIT):
                raise _failed(name, run)


def _failed(name: str, run: Path) -> DeskhandError:
    return DeskhandError(
        "no_desktop",
        f"{name} did not start",
        "deskhand session open --virtual",
        output=(run / "log").read_text(errors="replace")[-1500:].strip(),
    )
