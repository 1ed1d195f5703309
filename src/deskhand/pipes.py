"""Windows has named pipes where the others have sockets. This is the client's end of one.

It has run under Wine, and not on Windows.
"""

import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import os
from ctypes import byref, c_int, c_ulong, c_void_p, c_wchar_p

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_security = ctypes.WinDLL("advapi32", use_last_error=True)

_PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
_TOKEN_QUERY = 0x0008
_TOKEN_USER, _TOKEN_ELEVATION = 1, 20
# The server may learn who its client is, and may not act as that user.
_SECURITY_SQOS_PRESENT, _SECURITY_IDENTIFICATION = 0x00100000, 0x00010000
PREFIX = "\\\\.\\pipe\\deskhand-"


def _token_fact(pid: int, kind: int) -> "ctypes.Array[ctypes.c_char]":
    process = _winapi.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid)
    token, size = c_void_p(), c_ulong()
    fact = ctypes.create_string_buffer(4 if kind == _TOKEN_ELEVATION else 256)
    try:
        if not (
            _security.OpenProcessToken(c_void_p(process), _TOKEN_QUERY, byref(token))
            and _security.GetTokenInformation(token, c_int(kind), fact, len(fact), byref(size))
        ):
            raise ctypes.WinError(ctypes.get_last_error())
    finally:
        _winapi.CloseHandle(process)
        if token.value:
            _winapi.CloseHandle(token.value)
    return fact


def user_of(pid: int) -> str:
    """The SID that a process runs as."""
    fact, text = _token_fact(pid, _TOKEN_USER), c_wchar_p()
    if not _security.ConvertSidToStringSidW(c_void_p.from_buffer(fact), byref(text)):
        raise ctypes.WinError(ctypes.get_last_error())
    try:
        return text.value or ""
    finally:
        _kernel.LocalFree(text)


def is_elevated(pid: int) -> bool:
    return any(_token_fact(pid, _TOKEN_ELEVATION).raw)


def is_private(folder: str) -> bool:
    """Windows keeps other users out of a user's profile, and of all that is made in it."""
    os.lstat(folder)
    real, home = (
        os.path.normcase(os.path.realpath(it)) for it in (folder, os.path.expanduser("~"))
    )
    return os.path.isdir(real) and real.startswith(home + os.sep)


class Pipe:
    """As much of a socket as the client uses."""

    def __init__(self) -> None:
        self.server = 0
        self._handles: list[int] = []
        self._limit = _winapi.INFINITE

    def settimeout(self, seconds: float) -> None:
        self._limit = int(seconds * 1000)

    def connect(self, path: str) -> None:
        """The file at `path` holds the pipe's name."""
        with open(path, encoding="ascii", errors="replace") as file:
            address = PREFIX + file.read(64)
        _kernel.CreateEventW.restype = c_void_p
        self._handles = [_kernel.CreateEventW(None, True, False, None)]
        flags = _winapi.FILE_FLAG_OVERLAPPED | _SECURITY_SQOS_PRESENT | _SECURITY_IDENTIFICATION
        access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
        while len(self._handles) == 1:
            try:
                self._handles.append(
                    _winapi.CreateFile(address, access, 0, 0, _winapi.OPEN_EXISTING, flags, 0)
                )
            except OSError as error:
                if error.winerror != _winapi.ERROR_PIPE_BUSY:
                    raise
                _winapi.WaitNamedPipe(address, self._limit)
        pid = c_ulong()
        _kernel.GetNamedPipeServerProcessId(c_void_p(self._handles[1]), byref(pid))
        # Anybody may make a pipe with the name of one whose daemon has died.
        if user_of(pid.value) != user_of(os.getpid()):
            raise PermissionError("the pipe belongs to another user")
        self.server = pid.value

    def sendall(self, data: bytes) -> None:
        for start in range(0, len(data), 1 << 20):
            piece = data[start : start + (1 << 20)]
            self._finish(_winapi.WriteFile(self._handles[1], piece, overlapped=True)[0])

    def recv(self, size: int) -> bytes:
        reading = _winapi.ReadFile(self._handles[1], size, overlapped=True)[0]
        self._finish(reading)
        return reading.getbuffer() or b""

    def shutdown(self, how: int) -> None:
        """Makes a call that another thread is in, and every later one, fail."""
        for abandoned in self._handles[:1]:
            _kernel.SetEvent(c_void_p(abandoned))

    def close(self) -> None:
        while self._handles:
            _winapi.CloseHandle(self._handles.pop())

    def _finish(self, transfer: "_winapi.Overlapped") -> None:
        woken = None
        try:
            events = [transfer.event, self._handles[0]]
            woken = _winapi.WaitForMultipleObjects(events, False, self._limit)
        finally:
            if woken != _winapi.WAIT_OBJECT_0:
                transfer.cancel()
            transfer.GetOverlappedResult(True)
        if woken != _winapi.WAIT_OBJECT_0:
            raise TimeoutError if woken == _winapi.WAIT_TIMEOUT else ConnectionAbortedError
