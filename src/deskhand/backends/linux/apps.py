"""Starting programs on Linux, with their accessibility turned on."""

import asyncio
import contextlib
import difflib
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import psutil

from deskhand.backends import polling
from deskhand.backends.devtools import endpoints
from deskhand.backends.devtools.endpoints import is_chromium
from deskhand.backends.launched import Launched, is_running, started_at
from deskhand.backends.linux.libraries import loaded_by
from deskhand.backends.linux.sandboxes import BRIDGES
from deskhand.backends.seam.apps import Debugging, Vet
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

if TYPE_CHECKING:
    from deskhand.backends.linux.freedesktop.entries import Entry

_ACCESSIBILITY = {
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
    "QT_ACCESSIBILITY": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "QTWEBENGINE_ENABLE_LINUX_ACCESSIBILITY": "1",
}
AGAINST_ACCESSIBILITY = ("NO_AT_BRIDGE", "GTK_A11Y")
_GTK2_BRIDGE = ("gail", "atk-bridge")
JAVA_BRIDGE = Path("/usr/share/java/java-atk-wrapper.jar")
# These run anybody's code, so their names say nothing of whose a window is.
_INTERPRETER = re.compile(r"(python|perl|ruby|wish|node|java|env|flatpak|snap|(ba|da|z)?sh)[\d.]*")
_HANDOVER = re.compile(r'\bexec\s+"?([\w./+-]+)|^\s*"?([\w./+-]+).*\$@', re.M)
# Toolkits with no accessibility.
_BARE = re.compile(r"/lib(tk\d|tcl\d+tk|Xaw|Xm\.|fltk|SDL|glfw)")
# PF_FORKNOEXEC, among the flags that proc(5) gives.
_FORKED_ONLY = 0x40
_END_LIMIT = 2.0


class Program(Launched):
    def lacks_tree(self, pid: int) -> bool:
        libraries = loaded_by(pid)
        return bool(_BARE.search(libraries)) and not BRIDGES.search(libraries)

    def publishes_late(self, pid: int) -> bool:
        return "/libatk-wrapper" in loaded_by(pid)


class LinuxApps:
    def __init__(self, folder: Path) -> None:
        """`folder` is private to the user."""
        self._folder = folder

    async def start(
        self,
        app: str,
        arguments: Sequence[str],
        env: Mapping[str, str],
        cwd: str,
        vet: Vet,
        debugging: Debugging | None = None,
    ) -> Program:
        run = partial(_run, debugging=debugging, folder=self._folder)
        is_path = os.sep in app
        where = os.path.join(cwd, os.path.expanduser(app)) if is_path else app
        if not app.endswith(".desktop") and (path := shutil.which(where, path=env.get("PATH"))):
            return run([path, *arguments], env, cwd, vet)
        from deskhand.backends.linux.freedesktop import entries

        if is_path:
            entry = (
                entries.Entry.read(Path(where), Path(app).stem)
                if app.endswith(".desktop")
                else None
            )
            if not entry:
                why = "is not a program that can be run" if os.path.exists(where) else "is missing"
                hint = f"ls -l {shlex.quote(where)}"
                raise DeskhandError("not_found", f"{quote(where, 200)} {why}", hint, candidates=[])
        else:
            known = await asyncio.to_thread(entries.installed, env)
            if not (entry := entries.find(app, known)):
                raise _missing("program or app", app, known, _programs(env))
        if entry.in_terminal:
            hint = f"deskhand launch xterm -- -e {shlex.quote(entry.program)}"
            raise DeskhandError("unsupported", f"{quote(entry.name)} runs in a terminal", hint)
        # An entry may name a folder of its own to start in, where relative paths would be lost.
        paths = ((it, os.path.join(cwd, it)) for it in arguments)
        given = [full if entry.folder and os.path.exists(full) else it for it, full in paths]
        return run(entry.command(given), env, entry.folder or cwd, vet, entry)

    async def open(
        self, app: str, document: str | None, env: Mapping[str, str], cwd: str, vet: Vet
    ) -> Program:
        from deskhand.backends.linux.freedesktop import entries

        known = await asyncio.to_thread(entries.installed, env)
        # What is kept out of the menu is often a handler that runs the file it is given.
        known = [it for it in known if it.in_menu and not it.in_terminal]
        if not (entry := entries.find(app, known)):
            raise _missing("installed app", app, known, ())
        given = [] if document is None else [entry.document(document, cwd)]
        return _run(entry.command(given), env, entry.folder or cwd, vet, entry)

    def started_at(self, pid: int) -> float | None:
        return started_at(pid)

    async def ask_to_quit(self, pid: int) -> bool:
        return False

    async def end(self, pid: int) -> None:
        try:
            process = psutil.Process(pid)
            forks = _forks_of(process)
            process.terminate()
            await polling.until(lambda: not is_running(pid), _END_LIMIT, 0.01)
            for each in (*forks, process):
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()
        except psutil.NoSuchProcess:
            pass
        except psutil.AccessDenied:
            message = f"process {pid} belongs to another user"
            raise DeskhandError("permission", message, "deskhand window close") from None


def _forks_of(process: psutil.Process) -> list[psutil.Process]:
    """They share its connection to the display, and so would keep its windows on the screen."""
    return list(filter(_has_not_executed, process.children()))


def _has_not_executed(process: psutil.Process) -> bool:
    with contextlib.suppress(OSError):
        flags = Path(f"/proc/{process.pid}/stat").read_bytes().rpartition(b")")[2].split()[6]
        return bool(int(flags) & _FORKED_ONLY)
    return False


def _run(
    argv: Sequence[str],
    env: Mapping[str, str],
    cwd: str,
    vet: Vet,
    entry: "Entry | None" = None,
    *,
    debugging: Debugging | None = None,
    folder: Path | None = None,
) -> Program:
    path, *arguments = argv
    program = Path(shutil.which(entry.program if entry else path, path=env.get("PATH")) or path)
    behind = [program, *_wrapped(program, env)]
    known = is_chromium(program) or (any(map(is_chromium, behind)) and _passes_all_on(program))
    # The files of a packed app cannot be seen, so there the caller is believed.
    if debugging and not known and not _is_packed(program, path):
        raise endpoints.not_chromium(program.name)
    if known or debugging:
        place = argv.index(entry.program) if entry and entry.program in argv else 0
        arguments[place:place] = ["--force-renderer-accessibility", *endpoints.flags(debugging)]
    names = {it.name.lower() for named in behind for it in (named, named.resolve())}
    names |= entry.window_names if entry else set()
    vet(names)
    try:
        with contextlib.ExitStack() as stack:
            piped = debugging and debugging.pipe
            pipe = stack.enter_context(endpoints.relayed_pipe(folder)) if piped and folder else None
            command = [*(endpoints.ONTO_PIPE if pipe else ()), path, *arguments]
            telling = (it for it in names if not _INTERPRETER.fullmatch(it))
            return Program(command, accessible(env), cwd, telling, pipe)
    except OSError as error:
        message = f"{quote(path)} could not be started: {error.strerror}"
        raise DeskhandError("launch_failed", message, f"ls -l {shlex.quote(path)}") from None


def _is_packed(program: Path, launcher: str) -> bool:
    """Whether it is a wrapper, an AppImage, a snap or a flatpak."""
    real = program.resolve()
    packed = {real.name, Path(launcher).name} & {"snap", "flatpak"}
    return bool(packed or real.suffix.lower() == ".appimage" or _passes_all_on(program))


def _script(program: Path) -> str:
    with contextlib.suppress(OSError), program.open("rb") as file:
        if (head := file.read(1 << 15)).startswith(b"#!"):
            return head.decode(errors="replace")
    return ""


def _wrapped(program: Path, env: Mapping[str, str]) -> list[Path]:
    """The programs that a shell script hands over to."""
    words = (it or last for it, last in _HANDOVER.findall(_script(program)))
    return [Path(it) for word in words if (it := shutil.which(word, path=env.get("PATH")))]


def _passes_all_on(program: Path) -> bool:
    """Whether a script takes no argument for itself, so that one more does it no harm."""
    script = _script(program)
    return "$@" in script and not re.search(r"\$\{?[1-9#]|\b(shift|getopts)\b", script)


def _programs(env: Mapping[str, str]) -> set[str]:
    names: set[str] = set()
    for folder in env.get("PATH", "").split(os.pathsep):
        with contextlib.suppress(OSError):
            names.update(os.listdir(folder))
    return names


def _missing(
    what: str, app: str, known: Sequence["Entry"], programs: Iterable[str]
) -> DeskhandError:
    wanted = app[:80].casefold()
    shown = {it.name.casefold(): it.name for it in known if it.in_menu}
    names = shown | {it.casefold(): it for it in programs}
    close = difflib.get_close_matches(wanted, names, 4, 0.75)
    near = [names[it] for it in dict.fromkeys([*close, *(it for it in shown if wanted in it)])][:6]
    return DeskhandError(
        "not_found",
        f"there is no {what} named {quote(app, 80)}"
        + (f"; the nearest are {', '.join(map(quote, near))}" if near else ""),
        f"deskhand launch {shlex.quote(near[0])}" if near else "check its name, or install it",
        candidates=near,
    )


def has_gtk2_bridge() -> bool:
    patterns = ("lib*/gtk-2.0/modules", "lib/*-linux-*/gtk-2.0/modules")
    folders = [folder for pattern in patterns for folder in Path("/usr").glob(pattern)]
    return any(all((it / f"lib{name}.so").exists() for name in _GTK2_BRIDGE) for it in folders)


def _java_options(env: Mapping[str, str]) -> str:
    options = [env.get("JAVA_TOOL_OPTIONS", "")]
    # Java goes by the user's account, and would write to the real home from a virtual desktop.
    if (home := env.get("HOME")) and '"' not in home:
        options.insert(0, f'-Duser.home="{home}"')
    # Naming the bridge without its jar would kill a Java app.
    if JAVA_BRIDGE.exists():
        options += (
            f"-Xbootclasspath/a:{JAVA_BRIDGE}",
            "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
        )
    return " ".join(filter(None, options))


def accessible(env: Mapping[str, str]) -> dict[str, str]:
    result = {name: value for name, value in env.items() if name not in AGAINST_ACCESSIBILITY}
    if options := _java_options(env):
        result["JAVA_TOOL_OPTIONS"] = options
    if has_gtk2_bridge():
        # Later versions of GTK have these built in, and pass over them.
        modules = dict.fromkeys(
            [*filter(None, env.get("GTK_MODULES", "").split(":")), *_GTK2_BRIDGE]
        )
        result["GTK_MODULES"] = ":".join(modules)
    return result | _ACCESSIBILITY
