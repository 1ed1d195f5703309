"""A named pipe that only its user can open. It has run under Wine, and not on Windows."""

import sys

assert sys.platform == "win32"

import _winapi
import asyncio
import ctypes
import os
import secrets
from asyncio import windows_events, windows_utils
from collections.abc import Callable
from ctypes import wintypes
from pathlib import Path
from typing import Any

from deskhand import pipes

_PIPE_REJECT_REMOTE_CLIENTS = 0x8
_SDDL_REVISION_1 = 1
_BUFFER = 1 << 16


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (
        ("length", wintypes.DWORD),
        ("descriptor", wintypes.LPVOID),
        ("inherit", wintypes.BOOL),
    )


def _only_this_user() -> _SecurityAttributes:
    rule = f"D:P(A;;GA;;;{pipes.user_of(os.getpid())})"
    if pipes.is_elevated(os.getpid()):
        # Or the user's ordinary programs could act as an administrator through it.
        rule += "S:(ML;;NWNR;;;HI)"
    descriptor = wintypes.LPVOID()
    security = ctypes.WinDLL("advapi32", use_last_error=True)
    if not security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
        rule, _SDDL_REVISION_1, ctypes.byref(descriptor), None
    ):
        raise ctypes.WinError(ctypes.get_last_error())
    return _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), descriptor, False)


class _PrivatePipeServer(windows_events.PipeServer):
    """asyncio's own takes the default access list, by which everybody may read."""

    attributes = _only_this_user()
    _address: str
    _free_instances: Any

    def _server_pipe_handle(self, first: bool) -> windows_utils.PipeHandle | None:
        if self.closed():
            return None
        mode = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED
        handle = _winapi.CreateNamedPipe(
            self._address,
            mode | (_winapi.FILE_FLAG_FIRST_PIPE_INSTANCE if first else 0),
            _PIPE_REJECT_REMOTE_CLIENTS,
            _winapi.PIPE_UNLIMITED_INSTANCES,
            _BUFFER,
            _BUFFER,
            _winapi.NMPWAIT_WAIT_FOREVER,
            ctypes.addressof(self.attributes),
        )
        self._free_instances.add(pipe := windows_utils.PipeHandle(handle))
        return pipe


async def listen(path: Path, connection: Callable[[], asyncio.Protocol]) -> Callable[[], None]:
    """Writes the pipe's name to `path`, and returns what stops the listening."""
    loop: Any = asyncio.get_running_loop()
    name = secrets.token_hex(16)
    # asyncio has no other way to be given an access list. Nothing else here serves a pipe.
    assert "_server_pipe_handle" in vars(_PrivatePipeServer.__mro__[1])
    windows_events.PipeServer = _PrivatePipeServer  # type: ignore[misc]
    (server,) = await loop.start_serving_pipe(connection, pipes.PREFIX + name)
    assert isinstance(server, _PrivatePipeServer)
    path.unlink(missing_ok=True)
    path.write_text(name, "ascii")
    return server.close
