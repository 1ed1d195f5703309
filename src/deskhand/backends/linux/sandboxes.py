"""Apps in a sandbox, such as Flatpak's. They reach each bus through a proxy, whose pid it shows.

A process belongs to the proxy that listens on the socket that it sees as the accessibility bus.
"""

import contextlib
import os
import re
import socket
import struct

import psutil

from deskhand.backends.linux.libraries import loaded_by

_FLATPAK_SOCKET = "/run/flatpak/at-spi-bus"
_SOCKET_PATH = re.compile(r"unix:path=(/[^,;]+)")
# Libraries that may put a process on the accessibility bus.
BRIDGES = re.compile(r"/lib(atspi|gtk-|Qt\d|jvm)")


def peer_pid(link: socket.socket) -> int:
    pid: int = struct.unpack("3i", link.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
    return pid


def is_proxy(pid: int) -> bool:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).name() == "xdg-dbus-proxy"
    return False


def proxy_of(pid: int) -> int | None:
    # Chromium writes its title over its environment.
    addresses = [f"unix:path={_FLATPAK_SOCKET}"]
    with contextlib.suppress(psutil.Error):
        addresses.append(psutil.Process(pid).environ().get("AT_SPI_BUS_ADDRESS", ""))
    for address in addresses:
        with contextlib.suppress(OSError), contextlib.closing(Socket(pid, address)) as bus:
            if is_proxy(listener := bus.listener()):
                return listener
    return None


def app_behind(pid: int) -> int:
    """For a proxy, the oldest process with a toolkit in its sandbox. Any other is its own app."""
    if not is_proxy(pid):
        return pid
    for process in sorted(psutil.process_iter(["create_time"]), key=_age):
        with contextlib.suppress(OSError):
            if proxy_of(process.pid) == pid and BRIDGES.search(loaded_by(process.pid)):
                return process.pid
    return pid


def _age(process: psutil.Process) -> tuple[float, int]:
    return process.info["create_time"] or 0, process.pid


class Socket:
    """The socket at an address as a process sees it. Raises OSError if there is none.

    It stays the same one if its file is replaced: two sandboxes may share a folder, and name
    their sockets after pids that are the same in both.
    """

    def __init__(self, pid: int, address: str) -> None:
        if not (found := _SOCKET_PATH.match(address)):
            raise FileNotFoundError(address)
        self._file = os.open(f"/proc/{pid}/root{found[1]}", os.O_PATH | os.O_NOFOLLOW)
        self._path = f"/proc/self/fd/{self._file}"
        self.address = f"unix:path={self._path}"

    def listener(self) -> int:
        with socket.socket(socket.AF_UNIX) as link:
            link.setblocking(False)
            link.connect(self._path)
            return peer_pid(link)

    def close(self) -> None:
        os.close(self._file)
