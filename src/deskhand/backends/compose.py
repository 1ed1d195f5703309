"""The one place that picks concrete backends and puts them together."""

import asyncio
import contextlib
import importlib.util
import sys
from collections.abc import Mapping
from pathlib import Path

from deskhand.backends.seam.desktop import Desktop
from deskhand.backends.seam.tree import Tree
from deskhand.model.errors import DeskhandError


async def open_desktop(
    backend: str, env: Mapping[str, str], folder: Path, virtual: bool = False
) -> Desktop:
    """Connect to the desktop that the variables name. `folder` is private to the user."""
    if backend == "mock":
        from deskhand.backends.mock import mock_desktop

        return mock_desktop()
    if sys.platform == "win32":
        from deskhand.backends.windows.desktop import windows_desktop

        return windows_desktop(folder)
    if sys.platform == "darwin":
        from deskhand.backends.macos.desktop import macos_desktop

        return macos_desktop(folder)
    if backend == "xa11y" and not importlib.util.find_spec("xa11y"):
        hint = "install deskhand with its extra: deskhand[xa11y]"
        raise DeskhandError("unsupported", "the xa11y library is not installed", hint)
    # Through DISPLAY only some of its windows would be seen, and none that covers them.
    if env.get("WAYLAND_DISPLAY"):
        from deskhand.backends.linux.wayland.desktop import wayland_desktop

        desktop = await wayland_desktop(env, folder)
    elif env.get("DISPLAY"):
        desktop = await _x11(env, folder, backend)
    else:
        raise DeskhandError(
            "no_desktop",
            "there is no desktop here: DISPLAY is not set",
            "deskhand session open --virtual",
        )
    from deskhand.backends.office.instances import LibreOffice
    from deskhand.backends.office.tree import OfficeTree

    desktop.office = office = LibreOffice()
    desktop.tree = OfficeTree(desktop.tree, office).as_tree()
    return await with_session_bus(desktop, virtual)


async def with_session_bus(desktop: Desktop, virtual: bool) -> Desktop:
    from deskhand.backends.linux.freedesktop.bus import SessionBus
    from deskhand.backends.linux.freedesktop.notifications import FreedesktopNotifications
    from deskhand.backends.linux.freedesktop.tray import StatusNotifierTray
    from deskhand.backends.linux.freedesktop.watcher import Watcher

    if address := desktop.env.get("DBUS_SESSION_BUS_ADDRESS"):
        bus = SessionBus(address)
        desktop.notifications = notifications = FreedesktopNotifications(bus)
        desktop.tray = StatusNotifierTray(bus)
        # A bus that is broken must not hold the start up: the commands that need it will say so.
        with contextlib.suppress(DeskhandError, TimeoutError):
            async with asyncio.timeout(1):
                # On a real desktop, icons that registered here would be missing from the panel.
                if virtual:
                    await Watcher.serve(bus)
                await notifications.listen()
    return desktop


async def _x11(env: Mapping[str, str], folder: Path, backend: str) -> Desktop:
    from deskhand.backends.devtools.tree import DevToolsTree
    from deskhand.backends.linux.apps import LinuxApps
    from deskhand.backends.linux.atspi.bus import address_from_session
    from deskhand.backends.linux.atspi.parts.places import AtspiGeometry
    from deskhand.backends.linux.atspi.parts.reader import AtspiReader
    from deskhand.backends.linux.atspi.tree import atspi_tree
    from deskhand.backends.linux.checks import LinuxHealth
    from deskhand.backends.linux.threads import is_working
    from deskhand.backends.linux.x11.checks import checks, refuse_xwayland
    from deskhand.backends.linux.x11.clipboard import X11Clipboard
    from deskhand.backends.linux.x11.connection import Connection
    from deskhand.backends.linux.x11.input import X11Input
    from deskhand.backends.linux.x11.screen import X11Screen
    from deskhand.backends.linux.x11.windows import X11Windows
    from deskhand.backends.linux.x11.workspaces import remember_workspace
    from deskhand.backends.ocr.tree import OcrTree

    display = env["DISPLAY"]
    x = Connection(display)
    await x.run(lambda: refuse_xwayland(x))
    windows = await X11Windows.open(x)

    async def find_bus() -> str | None:
        # The display's own word comes first: the session bus may belong to another desktop.
        if announced := await x.run(lambda: x.get(x.root, "AT_SPI_BUS")):
            return bytes(announced).decode()
        session_bus = env.get("DBUS_SESSION_BUS_ADDRESS")
        return await address_from_session(session_bus) if session_bus else None

    screen = X11Screen(x, windows)
    tree: Tree
    if backend == "xa11y":
        from deskhand.backends.workers.tree import worker_tree
        from deskhand.backends.xa11y.linux import AtspiPlatform

        tree = worker_tree(windows, AtspiPlatform(find_bus))
    else:
        reader = AtspiReader(find_bus, windows.frames, screen)
        await reader.connect()
        tree = atspi_tree(reader, AtspiGeometry())
    devtools = DevToolsTree(tree, folder)
    ocr = OcrTree(devtools.as_tree())
    lock_file = folder / f"input-{display.rpartition(':')[2].partition('.')[0]}.lock"
    return Desktop(
        backend="xa11y" if backend == "xa11y" else "x11",
        display=display,
        tree=ocr.as_tree(),
        windows=windows,
        ended=x.closed.wait,
        input=await x.run(lambda: X11Input(x, windows, lock_file)),
        apps=LinuxApps(folder),
        is_working=is_working,
        clipboard=X11Clipboard(x),
        screen=screen,
        remember_workspace=lambda: remember_workspace(x),
        ocr=ocr,
        devtools=devtools,
        health=LinuxHealth(
            env.get("DBUS_SESSION_BUS_ADDRESS"), find_bus, lambda: x.run(lambda: checks(x))
        ),
        env=dict(env),
    )
