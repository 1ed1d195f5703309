"""Putting the shell extension in place, and turning it on."""

import ast
import asyncio
import json
import shutil
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

import platformdirs

from deskhand.backends.linux.freedesktop.bus import Remote, SessionBus
from deskhand.backends.seam.desktop import Lack
from deskhand.model.errors import DeskhandError

UUID = "deskhand@deskhand"
_SHELL = Remote("org.gnome.Shell", "/org/gnome/Shell", "org.gnome.Shell")
_MODULES_SINCE = 45
_AFRESH = "log out and in again; GNOME looks for extensions only then"


def write(data_home: Path, version: str) -> Path | None:
    """Returns its folder, unless that already held the same."""
    folder, files = _folder(data_home), _files(version)
    if _holds(folder, files):
        return None
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


class Installer:
    def __init__(self, bus: SessionBus, env: Mapping[str, str]) -> None:
        self._bus, self._env = bus, env

    async def lack(self) -> Lack:
        """Why the extension is not running."""
        if not _holds(_folder(platformdirs.user_data_path()), _files(await self._version())):
            why = "deskhand's GNOME Shell extension is not installed"
            return Lack("permission", why, "deskhand doctor --fix")
        if await self._setting("get", "disable-user-extensions") == "true":
            fix = "gsettings set org.gnome.shell disable-user-extensions false"
            return Lack("permission", "all of GNOME Shell's extensions are turned off", fix)
        if UUID not in await self._listed("enabled-extensions"):
            why = "deskhand's GNOME Shell extension is turned off"
            return Lack("permission", why, "deskhand doctor --fix")
        why = "deskhand's GNOME Shell extension was not running when the daemon started"
        return Lack("permission", why, f"deskhand daemon restart; if it is new, {_AFRESH}")

    async def install(self) -> str | None:
        """Says what was changed, if anything was."""
        try:
            folder = write(platformdirs.user_data_path(), await self._version())
        except OSError as error:
            message = f"the extension cannot be written: {error}"
            raise DeskhandError("permission", message, "make that folder writable") from None
        changes = [f"installed it in {folder}"] if folder else []
        on, off = (
            await self._listed("enabled-extensions"),
            await self._listed("disabled-extensions"),
        )
        if UUID in off:
            await self._setting("set", "disabled-extensions", str([it for it in off if it != UUID]))
        # A list that could not be read must not be replaced: it has the user's own extensions.
        if UUID not in on and await self._setting("get", "enabled-extensions"):
            await self._setting("set", "enabled-extensions", str([*on, UUID]))
        if (UUID in off or UUID not in on) and UUID in await self._listed("enabled-extensions"):
            changes.append("turned it on")
        if not changes:
            return None
        return f"{' and '.join(changes)} (to undo: gnome-extensions uninstall {UUID}); {_AFRESH}"

    async def _version(self) -> str:
        return str(await self._bus.get(_SHELL, "ShellVersion") or _MODULES_SINCE)

    async def _listed(self, key: str) -> list[str]:
        said = await self._setting("get", key)
        return list(ast.literal_eval(said.removeprefix("@as "))) if said else []

    async def _setting(self, verb: str, *words: str) -> str:
        """The shell's own call for this refuses an extension that it has not yet seen."""
        if not (program := shutil.which("gsettings")):
            return ""
        process = await asyncio.create_subprocess_exec(
            program, verb, "org.gnome.shell", *words, env=self._env, stdout=asyncio.subprocess.PIPE
        )
        said, _ = await process.communicate()
        return said.decode().strip()


def _folder(data_home: Path) -> Path:
    return data_home / "gnome-shell" / "extensions" / UUID


def _holds(folder: Path, files: Mapping[str, str]) -> bool:
    return all((folder / it).is_file() and (folder / it).read_text() == files[it] for it in files)


def _files(version: str) -> dict[str, str]:
    major = int(version.partition(".")[0])
    source = resources.files(__package__) / "extension"
    head = "from-45.js" if major >= _MODULES_SINCE else "until-44.js"
    about = {
        "uuid": UUID,
        "name": "deskhand",
        "description": "Lets your programs list, arrange and take pictures of windows.",
        "shell-version": [str(major)],
    }
    return {
        "extension.js": "\n".join((source / it).read_text() for it in (head, "service.js")),
        "metadata.json": json.dumps(about, indent=2) + "\n",
    }
