"""Where a program starts: a session on a real or a virtual desktop."""

import asyncio
import os
from collections.abc import Mapping
from typing import Any, ClassVar, Self, Unpack

import deskhand.traces.commands  # noqa: F401
from deskhand.commands.windows import Windows
from deskhand.daemon.link import Link
from deskhand.model import elements
from deskhand.model.elements import Snapshot
from deskhand.model.errors import DeskhandError
from deskhand.sdk import errors
from deskhand.sdk.locator import Container
from deskhand.sdk.modes import AnyPath, Async, Duration, Line, Mode, Sync, Waiting, either
from deskhand.sdk.window import Window


class _Desktop(Container[Mode]):
    _blocking: ClassVar[bool]

    def __init__(
        self,
        session: str | None = None,
        *,
        virtual: bool = False,
        size: str | None = None,
        timeout: Duration | None = None,
        env: Mapping[str, str] | None = None,
    ) -> None:
        """Without a `session`, it has one of its own, which ends when it is closed.

        `timeout` is the default for each call. `env` stands in for this process's environment.
        """
        if session is None and not virtual:
            session = (os.environ if env is None else env).get("DESKHAND_SESSION")
        try:
            link = Link(session, private=True, virtual=virtual, size=size, env=env)
        except DeskhandError as error:
            raise errors.class_of(error.code)(error.data(), error.message) from None
        super().__init__(Line(link, blocking=self._blocking, timeout=timeout), {})

    @property
    def session(self) -> str:
        """For `deskhand --session`, as in `session view`."""
        return self._line.link.place.name

    def window(self, selector: str) -> Window[Mode]:
        """By a selector, as `deskhand help windows` explains."""
        return Window(self._line, {"window": selector})

    @either
    async def launch(
        self,
        app: AnyPath,
        *arguments: AnyPath,
        env: Mapping[str, str] | None = None,
        cwd: AnyPath | None = None,
        background: bool = False,
        devtools: bool = False,
        devtools_port: int | None = None,
        **options: Unpack[Waiting],
    ) -> Window[Mode]:
        """Start an app, and return its window once that is ready."""
        shown = await self._ask(
            Snapshot,
            "launch",
            program=app,
            arguments=arguments,
            env=[f"{name}={value}" for name, value in (env or {}).items()],
            cwd=cwd,
            background=background,
            devtools=devtools,
            devtools_port=devtools_port,
            **{"timeout": None, **options},
        )
        return self.window(shown.window.ref)

    @either
    async def windows(self) -> list[elements.Window]:
        return (await self._ask(Windows, "windows")).windows

    @either
    async def quit(self, app: str, *, force: bool = False) -> None:
        await self._ask(dict, "quit", name=app, force=force)

    @either
    async def screenshot(self, path: AnyPath | None = None) -> bytes:
        """Of the whole screen."""
        return await self._picture(path, screen=0)

    @either
    async def call(self, command: str, /, **params: Any) -> dict[str, Any]:
        """Run any command, with the parameters that `deskhand schema` lists."""
        return await self._ask(dict, command, **params)


class Desktop(_Desktop[Sync]):
    _blocking = True

    def close(self) -> None:
        """A virtual desktop of its own goes, with its apps and its home folder."""
        self._line.link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncDesktop(_Desktop[Async]):
    """The same, with calls that are awaited. They run in order, and can be cancelled."""

    _blocking = False

    async def close(self) -> None:
        await asyncio.to_thread(self._line.link.close)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
