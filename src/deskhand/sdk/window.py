"""A window, named by a selector that is followed afresh for each command."""

from typing import Any, Unpack

from deskhand.commands.arrange import Arranged
from deskhand.commands.core import lines
from deskhand.commands.menus import Dialog
from deskhand.model import elements
from deskhand.model.elements import Outcome, Snapshot
from deskhand.sdk.locator import Container
from deskhand.sdk.modes import Acting, AnyPath, Mode, Waiting, either


class Window(Container[Mode]):
    """While it has a modal dialog, its locators and keys go there."""

    def __repr__(self) -> str:
        return f"Window({self._scope.get('window')!r})"

    @either
    async def call(self, command: str, /, **params: Any) -> dict[str, Any]:
        """Run any command on this window, and return its data."""
        return await self._ask(dict, command, **params)

    @either
    async def info(self) -> elements.Window:
        return await self._arrange("get")

    @either
    async def title(self) -> str:
        return (await self._arrange("get")).title

    @either
    async def snapshot(self, *, interactive: bool = False) -> Snapshot:
        return await self._ask(Snapshot, "snapshot", interactive=interactive)

    @either
    async def tree(self) -> str:
        """The snapshot, as the command line prints it."""
        return "\n".join(lines.snapshot(await self._ask(Snapshot, "snapshot")))

    @either
    async def screenshot(
        self, path: AnyPath | None = None, *, annotate: bool = False, zoom: int = 1
    ) -> bytes:
        return await self._picture(path, annotate=annotate, zoom=zoom)

    @either
    async def press(self, *chords: str, **options: Unpack[Acting]) -> Outcome:
        return await self._ask(Outcome, "press", chords=chords, **options)

    @either
    async def type(
        self, text: str | None = None, *, secret: str | None = None, **options: Unpack[Acting]
    ) -> Outcome:
        return await self._ask(Outcome, "type", text=text, secret=secret, **options)

    @either
    async def menu(self, path: str, **options: Unpack[Acting]) -> Outcome:
        """Choose an item, such as "File > Save As"."""
        return await self._ask(Outcome, "menu", path=path, **options)

    @either
    async def dialog(self) -> Dialog | None:
        found = await self._ask(Dialog, "dialog")
        return found if found.dialog else None

    @either
    async def accept_dialog(self, **options: Unpack[Acting]) -> Outcome:
        return await self._ask(Outcome, "dialog accept", **options)

    @either
    async def cancel_dialog(self, **options: Unpack[Acting]) -> Outcome:
        return await self._ask(Outcome, "dialog cancel", **options)

    @either
    async def choose_file(
        self, path: AnyPath, *more: AnyPath, **options: Unpack[Acting]
    ) -> Outcome:
        """Enter a path, or several files of one folder, in the open file chooser, and confirm."""
        return await self._ask(Outcome, "dialog file", path=[path, *more], **options)

    @either
    async def wait_for(self, *, gone: bool = False, **options: Unpack[Waiting]) -> None:
        await self._ask(dict, "wait", gone=gone, **options)

    @either
    async def focus(self) -> elements.Window:
        return await self._arrange("focus")

    @either
    async def move(self, x: int, y: int) -> elements.Window:
        return await self._arrange("move", to=f"{x},{y}")

    @either
    async def resize(self, width: int, height: int) -> elements.Window:
        return await self._arrange("resize", size=f"{width}x{height}")

    @either
    async def maximize(self) -> elements.Window:
        return await self._arrange("maximize")

    @either
    async def close(self, **options: Unpack[Waiting]) -> None:
        """A question about unsaved work raises BlockedByDialog."""
        await self._ask(dict, "window close", **options)

    async def _arrange(self, verb: str, **given: Any) -> elements.Window:
        return (await self._ask(Arranged, f"window {verb}", **given)).window
