"""Starting programs on Linux, with their accessibility turned on."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

from deskhand.model.errors import DeskhandError

_ACCESSIBILITY = {
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
    "QT_ACCESSIBILITY": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
}
_AGAINST_ACCESSIBILITY = ("NO_AT_BRIDGE", "GTK_A11Y")
_JAVA_BRIDGE = Path("/usr/share/java/java-atk-wrapper.jar")
_LAST_OUTPUT = 2000


class Program:
    """A program, with everything else that runs in the process session it was given."""

    def __init__(self, argv: Sequence[str], env: Mapping[str, str], cwd: str) -> None:
        self.names = frozenset({Path(argv[0]).name.lower(), Path(argv[0]).resolve().name.lower()})
        # A pipe would kill the app when the daemon ends; this file has no name, and goes with it.
        self._output = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            argv,
            env=env,
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
            start_new_session=True,
        )

    def owns(self, pid: int) -> bool:
        with contextlib.suppress(OSError, psutil.Error):
            parents = (parent.pid for parent in psutil.Process(pid).parents())
            return os.getsid(pid) == self._process.pid or self._process.pid in parents
        return False

    def exit_status(self) -> int | None:
        status = self._process.poll()
        if status == 0 and any(self._runs_in_session(pid) for pid in psutil.pids()):
            return None
        return status

    def last_output(self) -> str:
        size = os.fstat(self._output.fileno()).st_size
        tail = os.pread(self._output.fileno(), _LAST_OUTPUT, max(size - _LAST_OUTPUT, 0))
        return tail.decode(errors="replace").strip()

    def _runs_in_session(self, pid: int) -> bool:
        with contextlib.suppress(OSError, psutil.Error):
            ours = os.getsid(pid) == self._process.pid
            return ours and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        return False


class LinuxApps:
    async def start(
        self, app: str, arguments: Sequence[str], env: Mapping[str, str], cwd: str
    ) -> Program:
        path = shutil.which(os.path.join(cwd, app) if os.sep in app else app, path=env.get("PATH"))
        if not path:
            raise DeskhandError(
                "not_found", f"there is no program named {app!r}", "give its full path"
            )
        flags = ["--force-renderer-accessibility"] if is_chromium(Path(path)) else []
        try:
            return Program([path, *flags, *arguments], _accessible(env), cwd)
        except OSError as error:
            raise DeskhandError(
                "launch_failed", f"{app} could not be started: {error.strerror}", f"ls -l {path}"
            ) from None


def is_chromium(program: Path) -> bool:
    """Chromium and Electron keep this file beside their binary, which a script may stand for."""
    real = program.resolve()
    homes = (Path(base, real.name) for base in ("/usr/lib", "/usr/share", "/opt"))
    folders = (real.parent, real.parent.parent, *homes)
    return any((folder / "chrome_100_percent.pak").exists() for folder in folders)


def _accessible(env: Mapping[str, str]) -> dict[str, str]:
    result = {name: value for name, value in env.items() if name not in _AGAINST_ACCESSIBILITY}
    # Naming the bridge without its jar would kill a Java app.
    if _JAVA_BRIDGE.exists():
        result["JAVA_TOOL_OPTIONS"] = (
            f"{env.get('JAVA_TOOL_OPTIONS', '')} -Xbootclasspath/a:{_JAVA_BRIDGE}"
            " -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper"
        ).strip()
    return result | _ACCESSIBILITY
