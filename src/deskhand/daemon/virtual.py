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
from typing import Any
from urllib.parse import unquote_to_bytes

import platformdirs
import psutil

from deskhand.daemon import transport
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
_SERVER, MANAGER, SESSION_BUS, _LAUNCHER = _PACKAGES
# The launcher starts this one, which outlives a launcher that is killed.
_TREE_BUS = "the accessibility bus"
PARTS = (*_PACKAGES, _TREE_BUS)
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
            *("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "SESSIONMANAGER", "XDG_CURRENT_DESKTOP"),
            *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"),
            *("XMODIFIERS", "GTK_IM_MODULE", "QT_IM_MODULE", "DBUS_SESSION_BUS_ADDRESS"),
        ),
        "",
    ),
}
_FAMILY_LOCAL = 256
# Above those that other servers and ssh take, and below the last that has a TCP port.
_DISPLAYS = range(2000, 59000)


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
    run = place.file("run")
    authority, cookie = run / "Xauthority", secrets.token_bytes(16)
    own = {"HOME": virtual.home, "XDG_RUNTIME_DIR": str(run), "XAUTHORITY": str(authority)}
    record = Record("native", _SETTINGS | own, Virtual(virtual.size, virtual.home))
    assert record.virtual
    starter = _Starter(place, record, caller)
    shutil.rmtree(run, ignore_errors=True)
    run.mkdir(mode=0o700)
    try:
        _write_authority(authority, "", cookie)
        screen = ("-screen", "0", f"{virtual.size}x24", "-auth", str(authority))
        options = ("-displayfd", "1", *screen, "-noreset", "-nolisten", "tcp")
        number = starter.spawn(_SERVER, _unused_display(), *options, announces=True)
        _write_authority(authority, number, cookie)
        record.env["DISPLAY"] = f":{number}"
        starter.start_helpers(set(PARTS))
    except BaseException:
        stop(place, record.virtual)
        raise
    return record


def _unused_display() -> str:
    """Left to choose, a server takes the lowest number that is free in its network namespace.

    It then replaces the socket of a server in another namespace, and gets that one's clients.
    """
    while True:
        number = secrets.choice(_DISPLAYS)
        if not os.path.lexists(f"/tmp/.X11-unix/X{number}"):
            return f":{number}"


def is_alive(virtual: Virtual) -> bool:
    """Apps last as long as the X server does. The other parts can be started again."""
    return bool(virtual.processes and _living(*virtual.processes[0]))


def lost_helpers(virtual: Virtual) -> set[str]:
    """Of a desktop that is alive."""
    parts = zip(PARTS, virtual.processes, strict=False)
    lost = {name for name, process in parts if not _living(*process)}
    return set() if _SERVER in lost else lost


def lists_windows(record: Record) -> bool:
    """Whether an empty list can be believed: a manager that is ending empties it first."""
    with contextlib.closing(_open_display(record.env)) as display:
        return until(partial(_manager_answers, display, _probe(display)), _END_LIMIT)


def replaced(before: Virtual, now: Virtual) -> set[str]:
    pairs = zip(PARTS, before.processes, now.processes, strict=False)
    return {name for name, old, new in pairs if old != new}


def restart_helpers(place: Place, record: Record, caller: Mapping[str, str]) -> None:
    """Call with the place locked. No app is ended, even if this fails."""
    if record.virtual and (lost := lost_helpers(record.virtual)):
        try:
            _Starter(place, record, caller).start_helpers(lost)
        finally:
            place.save(record)


class _Starter:
    """Starts a desktop's parts, and notes them in its record."""

    def __init__(self, place: Place, record: Record, caller: Mapping[str, str]) -> None:
        assert record.virtual
        self._paths, self._caller = programs(caller), without_secrets(caller)
        self._run, self._env, self._virtual = place.file("run"), record.env, record.virtual

    def spawn(
        self, name: str, *arguments: str, announces: bool = False, on_display: bool = True
    ) -> str:
        env = self._caller | self._env | ({} if on_display else {"DISPLAY": ""})
        Path(self._virtual.home).mkdir(mode=0o700, parents=True, exist_ok=True)
        with (self._run / "log").open("ab") as log:
            process = subprocess.Popen(
                [self._paths[name], *arguments],
                env={key: it for key, it in env.items() if it},
                cwd=self._virtual.home,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if announces else subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )
        self._note(name, process.pid)
        if not process.stdout:
            return ""
        with process.stdout:
            ready = select.select([process.stdout], [], [], _START_LIMIT)[0]
            if not ready or not (line := process.stdout.readline().decode().strip()):
                raise self._failed(name)
        return line

    def start_helpers(self, names: set[str]) -> None:
        with contextlib.closing(_open_display(self._env)) as display:
            if MANAGER in names:
                self.spawn(MANAGER)
            if names - {MANAGER}:
                self._start_buses(display, with_session_bus=SESSION_BUS in names)
            if MANAGER in names:
                self._await(MANAGER, partial(_manager_answers, display, _probe(display)))

    def _start_buses(self, display: Any, *, with_session_bus: bool) -> None:
        self._kill_launchers()
        if with_session_bus:
            options = (f"--address=unix:path={self._run}/bus", "--print-address", "--nofork")
            address = self.spawn(SESSION_BUS, "--session", *options, announces=True)
            # Without the id of this one bus, the address holds for the next one too.
            self._env["DBUS_SESSION_BUS_ADDRESS"] = address.partition(",guid=")[0]
        if _tree_bus_pid(display):
            # Running apps never join a second bus, so the display must go on naming theirs.
            self.spawn(_LAUNCHER, "--a11y=1", on_display=False)
        else:
            root = display.screen().root
            root.delete_property(display.get_atom("AT_SPI_BUS"))
            display.sync()
            self.spawn(_LAUNCHER, "--launch-immediately", "--a11y=1")
        # Qt 5 joins the accessibility bus only if the display names it when the app starts.
        self._await(_LAUNCHER, partial(_tree_bus_pid, display))
        if pid := _tree_bus_pid(display):
            self._note(_TREE_BUS, pid)

    def _kill_launchers(self) -> None:
        """A new one gives way to any that is there. Asked to end, one would end its bus too."""
        if len(self._virtual.processes) <= PARTS.index(_LAUNCHER):
            return
        # An app may have had the session bus start one.
        everyone = psutil.process_iter(["name"])
        found = [it for it in everyone if it.info["name"] == _LAUNCHER and _runs_in(it, self._run)]
        for process in found:
            with contextlib.suppress(psutil.Error):
                process.kill()
        until(partial(_have_ended, found), _END_LIMIT)

    def _note(self, name: str, pid: int) -> None:
        at = PARTS.index(name)
        self._virtual.processes[at : at + 1] = [(pid, psutil.Process(pid).create_time())]

    def _await(self, name: str, is_ready: Callable[[], object]) -> None:
        process = self._virtual.processes[PARTS.index(name)]
        if not until(lambda: is_ready() or not _living(*process), _START_LIMIT) or not is_ready():
            raise self._failed(name)

    def _failed(self, name: str) -> DeskhandError:
        return DeskhandError(
            "no_desktop",
            f"{name} did not start",
            "deskhand session open --virtual",
            output=(self._run / "log").read_text(errors="replace")[-1500:].strip(),
        )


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


def _open_display(env: Mapping[str, str]) -> Any:
    from Xlib.display import Display

    # python-xlib finds its cookie through this variable only.
    previous, os.environ["XAUTHORITY"] = os.environ.get("XAUTHORITY"), env["XAUTHORITY"]
    try:
        return Display(env["DISPLAY"])
    finally:
        del os.environ["XAUTHORITY"]
        os.environ.update({"XAUTHORITY": previous} if previous else {})


def _probe(display: Any) -> Any:
    return display.screen().root.create_window(0, 0, 1, 1, 0, 0)


def _manager_answers(display: Any, probe: Any) -> bool:
    """It answers once it has listed every window. The list itself may be a dead one's."""
    from Xlib import X
    from Xlib.protocol.event import ClientMessage

    kind = display.get_atom("_NET_REQUEST_FRAME_EXTENTS")
    request = ClientMessage(window=probe, client_type=kind, data=(32, [0] * 5))
    display.screen().root.send_event(request, X.SubstructureRedirectMask)
    return display.get_atom("_NET_FRAME_EXTENTS") in probe.list_properties()


def _tree_bus_pid(display: Any) -> int | None:
    """The accessibility bus that the display names, if that runs."""
    if sys.platform == "win32":
        return None
    named = display.screen().root.get_full_property(display.get_atom("AT_SPI_BUS"), 0)
    if named and (found := re.match(rb"unix:(path|abstract)=([^,;]+)", bytes(named.value))):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as link:
            link.settimeout(_END_LIMIT)
            link.connect(b"\0" * (found[1] == b"abstract") + unquote_to_bytes(found[2]))
            return transport.server_pid(link)
    return None
