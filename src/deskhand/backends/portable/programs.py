"""Starting and ending programs. A system adds only which apps are installed, and how one starts."""

import asyncio
import difflib
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from deskhand.backends.launched import Launched, started_at
from deskhand.backends.seam.apps import Debugging, Vet
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

# These run what they are given, so they are not among the apps that merely open things.
_RUNS_CODE = re.compile(
    r"command prompt|powershell|term(inal)?\b|\b(run|shell|bash|wsl|python|idle|node|console)\b"
    r"|script|automator|shortcuts|uninstall|explorer|finder|registry",
    re.I,
)


class Installed(NamedTuple):
    path: Path
    # In lower case.
    names: frozenset[str]


class Programs(ABC):
    @abstractmethod
    def installed(self, env: Mapping[str, str]) -> list[Installed]: ...

    @abstractmethod
    def command(self, app: Installed, arguments: Sequence[str], cwd: str) -> list[str]: ...

    def program(self, name: str, arguments: Sequence[str], env: Mapping[str, str]) -> str | None:
        return shutil.which(name, path=env.get("PATH"))

    @abstractmethod
    def at(self, path: Path) -> Installed | None:
        """The app that a shortcut or bundle is."""

    async def start(
        self,
        app: str,
        arguments: Sequence[str],
        env: Mapping[str, str],
        cwd: str,
        vet: Vet,
        debugging: Debugging | None = None,
    ) -> Launched:
        assert not debugging, "the engine refuses this where there is no DevTools part"
        where = os.path.join(cwd, os.path.expanduser(app)) if os.path.dirname(app) else app
        entry = self.at(Path(where)) if os.path.dirname(app) else None
        if not entry and (path := self.program(where, arguments, env)):
            names = {Path(path).stem.lower(), Path(path).name.lower()}
            vet(names)
            if (Path(path).parent / "chrome_100_percent.pak").exists():
                arguments = ["--force-renderer-accessibility", *arguments]
            return _launch([path, *arguments], env, cwd, names)
        entry = entry or _named(app, await asyncio.to_thread(self.installed, env))
        vet(entry.names)
        return _launch(self.command(entry, arguments, cwd), env, cwd, entry.names)

    async def open(
        self, app: str, document: str | None, env: Mapping[str, str], cwd: str, vet: Vet
    ) -> Launched:
        known = await asyncio.to_thread(self.installed, env)
        entry = _named(app, [it for it in known if not _RUNS_CODE.search(it.path.stem)])
        vet(entry.names)
        given = [] if document is None else [_document(document, cwd)]
        return _launch(self.command(entry, given, cwd), env, cwd, entry.names)

    def started_at(self, pid: int) -> float | None:
        return started_at(pid)

    async def ask_to_quit(self, pid: int) -> bool:
        return False

    async def end(self, pid: int) -> None:
        end_process(pid)


def end_process(pid: int) -> None:
    try:
        psutil.Process(pid).kill()
    except psutil.NoSuchProcess:
        pass
    except psutil.AccessDenied:
        message = f"process {pid} has more rights than deskhand"
        raise DeskhandError("permission", message, "deskhand window close") from None


def _launch(
    argv: Sequence[str], env: Mapping[str, str], cwd: str, names: Collection[str]
) -> Launched:
    try:
        return Launched(argv, env, cwd, names)
    except OSError as error:
        message = f"{quote(argv[0])} could not be started: {error.strerror}"
        raise DeskhandError("launch_failed", message, "start it by hand to see more") from None


def _named(app: str, known: Sequence[Installed]) -> Installed:
    if found := [it for it in known if app.lower() in it.names]:
        return found[0]
    shown = {it.path.stem.lower(): it.path.stem for it in known}
    near = [shown[it] for it in difflib.get_close_matches(app[:80].lower(), shown, 4)]
    raise DeskhandError(
        "not_found",
        f"there is no program or app named {quote(app, 80)}",
        f"deskhand launch {quote(near[0])}" if near else "check its name, or install it",
        candidates=near,
    )


def _document(given: str, cwd: str) -> str:
    """A file or web address, in a form that no app can take for an option."""
    if re.fullmatch(r'https?://[^\s"]+', given):
        return given
    if os.path.isfile(path := os.path.abspath(os.path.join(cwd, given))):
        return path
    message = "an installed app takes a file that exists, or an http or https address"
    raise DeskhandError("usage", message, "deskhand launch --help")
