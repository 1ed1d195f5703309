"""Apps by name, bundle id or path."""

import contextlib
import os
import plistlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.parsers.expat import ExpatError

from deskhand.backends.portable.programs import Installed, Programs

_FOLDERS = ("/Applications", "/System/Applications", "/System/Library/CoreServices/Applications")
_FINDER = Path("/System/Library/CoreServices/Finder.app")


class MacApps(Programs):
    def installed(self, env: Mapping[str, str]) -> list[Installed]:
        folders = (Path(env.get("HOME", "/"), "Applications"), *map(Path, _FOLDERS))
        paths = [it for top in folders for deep in ("*.app", "*/*.app") for it in top.glob(deep)]
        return [app for path in (*paths, _FINDER) if (app := self.at(path))]

    def at(self, path: Path) -> Installed | None:
        with contextlib.suppress(OSError, ValueError, ExpatError):
            info = plistlib.loads((path / "Contents" / "Info.plist").read_bytes())
            keys = ("CFBundleIdentifier", "CFBundleName", "CFBundleDisplayName")
            names = (path.stem, path.name, *(info.get(key) for key in keys))
            return Installed(path, frozenset(it.lower() for it in names if isinstance(it, str)))
        return None

    def command(self, app: Installed, arguments: Sequence[str], cwd: str) -> list[str]:
        # An app is sent its documents as an event, which also reaches one that is running.
        documents: list[str] = []
        options: list[str] = []
        for word in arguments:
            if not word.startswith("-") and os.path.exists(path := os.path.join(cwd, word)):
                documents.append(path)
            else:
                (documents if "://" in word and not word.startswith("-") else options).append(word)
        rest = ["--args", *options] if options else []
        return ["/usr/bin/open", "-a", str(app.path), *documents, *rest]

    async def ask_to_quit(self, pid: int) -> bool:
        import AppKit

        app = AppKit.NSRunningApplication.runningApplicationWithProcessIdentifier_(pid)
        return bool(app and app.terminate())
