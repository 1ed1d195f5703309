"""What `doctor` tries on a Linux desktop: its buses, and each toolkit's bridge to them."""

import asyncio
import contextlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable, Mapping
from ctypes.util import find_library
from pathlib import Path

from dbus_fast import Variant

from deskhand.backends import polling
from deskhand.backends.linux import bridge_probe
from deskhand.backends.linux.apps import (
    AGAINST_ACCESSIBILITY,
    JAVA_BRIDGE,
    accessible,
    has_gtk2_bridge,
)
from deskhand.backends.linux.atspi.bus import Bus
from deskhand.backends.linux.freedesktop.bus import DBUS, Remote, SessionBus
from deskhand.backends.office import bindings
from deskhand.model.errors import DeskhandError
from deskhand.model.shell import Check

_STATUS = Remote("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Status")
_TOOLKITS = {
    "GTK 3": ("libgtk-3.so.0", "install libatk-bridge2.0-0 and at-spi2-core"),
    "GTK 4": ("libgtk-4.so.1", "install at-spi2-core"),
    "Qt 5": (
        "libQt5Gui.so.5",
        "start the accessibility bus before the app, so the display names it",
    ),
    "Qt 6": ("libQt6Gui.so.6", "install Qt's xcb plugin: sudo apt-get install qt6-qpa-plugins"),
}
_QT_ON_WAYLAND = {
    "Qt 5": "sudo apt-get install qtwayland5",
    "Qt 6": "sudo apt-get install qt6-wayland",
}
_JOIN_LIMIT = 15.0


class LinuxHealth:
    def __init__(
        self,
        session_bus: str | None,
        find_bus: Callable[[], Awaitable[str | None]],
        of_display: Callable[[], Awaitable[list[Check]]],
    ) -> None:
        self._session = SessionBus(session_bus) if session_bus else None
        self._find_bus, self._of_display = find_bus, of_display

    async def checks(self, env: Mapping[str, str], quick: bool) -> list[Check]:
        found = [*await self._of_display(), await self._session_bus()]
        name, fix = "accessibility bus", "sudo apt-get install at-spi2-core, and log in again"
        try:
            if not (address := await self._find_bus()):
                return [*found, Check(name, False, "nothing says where it is", fix)]
            bus = await Bus.open(address)
        except (OSError, DeskhandError) as error:
            return [*found, Check(name, False, f"it cannot be reached: {error}", fix)]
        with contextlib.closing(bus.wire):
            await bus.refresh()
            found += [Check(name, True, "it answers"), await self.permission(), *_settings(env)]
            if not quick:
                tried = await asyncio.gather(*(_bridge(bus, it, env) for it in _TOOLKITS))
                found += filter(None, tried)
        return found + _add_ons(env)

    async def permission(self) -> Check:
        enabled = None
        with contextlib.suppress(DeskhandError):
            enabled = self._session and await self._session.get(_STATUS, "IsEnabled")
        if enabled:
            return Check("accessibility", True, "it is turned on for every app")
        why = "it is off" if enabled is False else "its setting cannot be read"
        fix = "deskhand doctor --fix" if enabled is False else "start apps with deskhand launch"
        detail = f"{why}: Qt apps and browsers have no tree unless deskhand launches them"
        return Check("accessibility", False, detail, fix, optional=True)

    async def refusals(self) -> dict[str, str]:
        return {}

    async def grant(self) -> str | None:
        if not self._session or (await self.permission()).ok:
            return None
        await self._session.set(_STATUS, "IsEnabled", Variant("b", True))
        if not (await self.permission()).ok:
            return None
        return (
            "turned on org.a11y.Status.IsEnabled, which the desktop saves (to undo: gsettings set "
            "org.gnome.desktop.interface toolkit-accessibility false); restart apps that are open"
        )

    async def _session_bus(self) -> Check:
        fix = "set DBUS_SESSION_BUS_ADDRESS to the desktop's bus, then deskhand daemon restart"
        why = "DBUS_SESSION_BUS_ADDRESS is not set"
        try:
            if self._session and await self._session.one(DBUS, "GetId"):
                return Check("session bus", True, "it answers")
        except DeskhandError as error:
            why = error.message
        return Check("session bus", False, f"{why}; notifications and the tray need it", fix, True)


async def _bridge(bus: Bus, toolkit: str, env: Mapping[str, str]) -> Check | None:
    """None if the toolkit is not installed."""
    library, fix = _TOOLKITS[toolkit]
    if env.get("WAYLAND_DISPLAY"):
        # It joins the bus only once it shows a window, and here none can be shown unseen.
        if toolkit == "GTK 4":
            return None
        fix = _QT_ON_WAYLAND.get(toolkit, fix)
    name = f"{toolkit} bridge"
    argv = [sys.executable, "-I", bridge_probe.__file__, library]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            argv, env=accessible(env), stdin=subprocess.PIPE, stdout=log, stderr=log
        ) as probe,
    ):

        async def has_joined_or_ended() -> bool:
            await bus.refresh()
            return bool(bus.names_of(probe.pid)) or probe.poll() is not None

        try:
            await polling.until(has_joined_or_ended, _JOIN_LIMIT, 0.05)
            if bus.names_of(probe.pid):
                return Check(name, True, "a hidden app joined the accessibility bus")
            if probe.returncode == bridge_probe.ABSENT:
                return None
            why = "did not join the accessibility bus" if probe.poll() is None else "did not start"
        finally:
            probe.kill()
        log.seek(0)
        said = log.read(4096).decode(errors="replace").strip().partition("\n")[0][:200]
    return Check(name, False, f"a hidden app {why}" + (f": {said}" if said else ""), fix, True)


def _settings(env: Mapping[str, str]) -> list[Check]:
    harmless = ("", "0", "atspi")
    return [
        Check(name, False, "it hides the trees of apps started from here", f"unset {name}", True)
        for name in AGAINST_ACCESSIBILITY
        if env.get(name, "") not in harmless
    ]


def _add_ons(env: Mapping[str, str]) -> list[Check]:
    """Bridges that are packaged apart from their apps. These are looked for, and not run."""
    found = []
    if shutil.which("java", path=env.get("PATH")):
        found.append(_has("Java bridge", JAVA_BRIDGE, "libatk-wrapper-java"))
    if office := shutil.which("soffice", path=env.get("PATH")):
        plugin = Path(office).resolve().with_name("libvclplug_gtk3lo.so")
        if plugin.with_name("soffice.bin").exists():
            found.append(_has("LibreOffice bridge", plugin, "libreoffice-gtk3"))
            name, fix = "LibreOffice's Python bindings", f"sudo apt-get install {bindings.PACKAGE}"
            found.append(
                Check(name, True, "they are installed")
                if bindings.python_for(plugin.parent)
                else Check(name, False, "without them, only what is on screen is read", fix, True)
            )
    if find_library("gtk-x11-2.0"):
        fix = "sudo apt-get install libgail-common libatk-adaptor"
        found.append(
            Check("GTK 2 bridge", True, "its modules are installed")
            if has_gtk2_bridge()
            else Check("GTK 2 bridge", False, "its modules are missing", fix, True)
        )
    return found


def _has(name: str, file: Path, package: str) -> Check:
    if file.exists():
        return Check(name, True, f"{file.name} is installed")
    return Check(name, False, f"{file.name} is missing", f"sudo apt-get install {package}", True)
