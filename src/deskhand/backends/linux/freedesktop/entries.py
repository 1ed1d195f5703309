"""Installed apps, as their desktop entries describe them."""

import contextlib
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from desktop_entry_lib import DesktopEntry, InvalidDesktopEntry

from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]*):")


class Entry:
    def __init__(self, id: str, source: DesktopEntry) -> None:
        self.id, self._source = id, source
        self._words = shlex.split(source.Exec or "")
        self.name = source.Name.default_text
        self.folder = source.Path
        self.in_terminal = bool(source.Terminal)
        self.in_menu = not source.NoDisplay
        # A program may be started through `env NAME=VALUE`.
        self.program = next(
            (it for it in self._words if Path(it).name != "env" and "=" not in it), ""
        )

    @classmethod
    def read(cls, path: Path, id: str) -> "Entry | None":
        with contextlib.suppress(OSError, ValueError, InvalidDesktopEntry):
            source = DesktopEntry.from_file(path)
            if source.Type == "Application" and source.Exec and not source.Hidden:
                return cls(id, source)
        return None

    @property
    def window_names(self) -> set[str]:
        """What its windows may call their app."""
        names = (self.id, self.id.rpartition(".")[2], self._source.StartupWMClass)
        return {name.lower() for name in names if name}

    def is_installed(self, path: str | None) -> bool:
        return bool(shutil.which(self._source.TryExec or self.program, path=path))

    def rank(self, wanted: str) -> int | None:
        """How surely a name, in lower case, means this entry: 0 is best."""
        name, generic = self._source.Name, self._source.GenericName
        tiers = (
            [self.id, f"{self.id}.desktop"],
            [name.default_text],
            [Path(self.program).name, self.id.rpartition(".")[2]],
            name.translations.values(),
            [generic.default_text],
        )
        fits = (at for at, tier in enumerate(tiers) if wanted in map(str.casefold, tier))
        return next(fits, None) if wanted else None

    def command(self, arguments: Sequence[str]) -> list[str]:
        given = list(arguments)
        if {"%F", "%f"} & set(self._words) and ("%F" in self._words or len(given) < 2):
            return self._source.get_command(file_list=given)
        # A path may stand for a URL, and needs no escaping then.
        if "%U" in self._words or ("%u" in self._words and len(given) < 2):
            return self._source.get_command(url_list=given)
        return [*self._source.get_command(), *given]

    def document(self, given: str, cwd: str) -> str:
        """A file or URL in a form that the app cannot take for an option."""
        if not {"%f", "%F", "%u", "%U"} & set(self._words):
            raise _refused(f"{quote(self.name)} does not open files")
        url = _URL.match(given)
        if not url or os.path.exists(os.path.join(cwd, given)):
            if given.startswith("-"):
                raise _refused("an installed app takes a file or URL, and no options")
            return os.path.join(cwd, given)
        if (scheme := url[1].lower()) == "file":
            with contextlib.suppress(ValueError):
                return os.path.join("/", unquote(urlsplit(given).path))
        if f"x-scheme-handler/{scheme}" not in self._source.MimeType:
            raise _refused(f"{quote(self.name)} does not open {scheme}: addresses")
        return given


def installed(env: Mapping[str, str]) -> list[Entry]:
    # A virtual desktop has a home of its own, and the user's apps are in the real one.
    homes = (
        it.get("XDG_DATA_HOME") or os.path.join(it.get("HOME", "/"), ".local/share")
        for it in (env, os.environ)
    )
    shared = (env.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    paths: dict[str, Path] = {}
    for folder in (Path(base, "applications") for base in (*homes, *shared) if os.path.isabs(base)):
        for path in sorted(folder.rglob("*.desktop")):
            paths.setdefault("-".join(path.relative_to(folder).with_suffix("").parts), path)
    entries = (Entry.read(path, id) for id, path in paths.items())
    return [entry for entry in entries if entry and entry.is_installed(env.get("PATH"))]


def find(name: str, entries: Sequence[Entry]) -> Entry | None:
    wanted = name.casefold()
    ranked = [
        ((rank, not it.in_menu), it) for it in entries if (rank := it.rank(wanted)) is not None
    ]
    best = min((rank for rank, _ in ranked), default=None)
    found = [entry for rank, entry in ranked if rank == best]
    if len({tuple(entry.command([])) for entry in found}) > 1:
        ids = [entry.id for entry in found]
        raise DeskhandError(
            "ambiguous",
            f"more than one app is called {quote(name)}: {', '.join(ids)}",
            f"deskhand launch {shlex.quote(ids[0])}",
            candidates=ids,
        )
    return found[0] if found else None


def _refused(why: str) -> DeskhandError:
    return DeskhandError("usage", why, "deskhand launch --help")
