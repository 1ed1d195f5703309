"""Programs, and the apps of the Start menu."""

import sys

assert sys.platform == "win32"

import contextlib
import os
import re
import subprocess
import winreg
from collections.abc import Mapping, Sequence
from pathlib import Path

from deskhand.backends.portable.programs import Installed, Programs
from deskhand.model.errors import DeskhandError

_APP_PATHS = r"SOFTWARE\Microsoft\Windows\CurrentVersion\App Paths"
# A process of its own follows a shortcut, since the shell passes on its caller's variables.
_FOLLOW = "import os, sys; os.startfile(sys.argv[1], arguments=sys.argv[2])"


class Win32Apps(Programs):
    def installed(self, env: Mapping[str, str]) -> list[Installed]:
        bases = (env[name] for name in ("APPDATA", "PROGRAMDATA") if name in env)
        menus = (Path(base, "Microsoft", "Windows", "Start Menu", "Programs") for base in bases)
        return [it for menu in menus for path in menu.rglob("*.lnk") if (it := self.at(path))]

    def at(self, path: Path) -> Installed | None:
        if path.suffix.lower() != ".lnk" or not path.is_file():
            return None
        # The program that a shortcut leads to is named in it, in one encoding or two.
        plain = path.read_bytes().replace(b"\0", b"").decode("latin-1").lower()
        programs = re.findall(r"\\([\w .+-]+)\.exe", plain)
        return Installed(path, frozenset({path.stem.lower(), *programs}))

    def command(self, app: Installed, arguments: Sequence[str], cwd: str) -> list[str]:
        return [
            sys.executable,
            "-I",
            "-c",
            _FOLLOW,
            str(app.path),
            subprocess.list2cmdline(arguments),
        ]

    def program(self, name: str, arguments: Sequence[str], env: Mapping[str, str]) -> str | None:
        # Python before 3.12 does not add the ending to a name with a folder.
        find = super().program
        path = (
            find(name, arguments, env) or find(f"{name}.exe", arguments, env) or _registered(name)
        )
        if path and path.lower().endswith((".bat", ".cmd")):
            # These are run by cmd.exe, from which no quoting keeps such characters.
            if any(re.search(r'["%!^&|<>\r\n]', it) for it in arguments):
                message = 'a batch file cannot be given an argument with any of "%!^&|<>'
                raise DeskhandError("usage", message, "launch the program that it starts")
        return path


def _registered(name: str) -> str | None:
    """Browsers and office programs are here, and not on the PATH."""
    key = f"{_APP_PATHS}\\{name.lower().removesuffix('.exe')}.exe"
    for root in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
        with contextlib.suppress(OSError):
            path = os.path.expandvars(winreg.QueryValue(root, key).strip('"'))
            if os.path.isfile(path):
                return path
    return None
