"""One definition of each method, for both the blocking and the async interface.

A method is a coroutine whose only real suspension is `Line.ask`. On a blocking line that never
suspends, so the coroutine runs to its end at once, with no event loop and no thread.
"""

import contextlib
import functools
import os
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypedDict, TypeVar, overload

import msgspec

from deskhand.daemon.link import Link
from deskhand.sdk import errors


class Sync:
    """Marks an object whose methods return their results."""


class Async:
    """Marks an object whose methods are awaited."""


Mode = TypeVar("Mode", Sync, Async)
Params = ParamSpec("Params")
Result = TypeVar("Result")
# Milliseconds, or text such as "5s".
Duration = float | str
AnyPath = str | os.PathLike[str]


class Waiting(TypedDict, total=False):
    timeout: Duration


class Acting(Waiting, total=False):
    expect: str
    expect_gone: str
    via: Literal["auto", "api", "input"]
    human: bool
    # True, or the path for the picture that the outcome's `screenshot` then describes.
    screenshot: bool | AnyPath


class Line:
    def __init__(self, link: Link, *, blocking: bool, timeout: Duration | None) -> None:
        self.link, self.blocking, self._timeout = link, blocking, timeout

    def together(self) -> contextlib.AbstractAsyncContextManager[object]:
        """No other call comes between the commands that are asked for inside this."""
        return contextlib.nullcontext() if self.blocking else self.link.order.turn()

    async def ask(self, command: str, given: Mapping[str, Any]) -> dict[str, Any]:
        __tracebackhide__ = True
        given = {"timeout": self._timeout} | {name: _plain(it) for name, it in given.items()}
        if self.blocking:
            ok, envelope, text = self.link.call(command, given, "data")
        else:
            ok, envelope, text = await self.link.acall(command, given, "data")
        if not ok:
            raise errors.class_of(envelope["error"]["code"])(envelope["error"], text.rstrip())
        data: dict[str, Any] = envelope["data"]
        return data


class Part(Generic[Mode]):
    """Something on a desktop. `scope` goes with each command about it."""

    def __init__(self, line: Line, scope: Mapping[str, Any]) -> None:
        self._line, self._scope = line, scope

    async def _ask(self, kind: type[Result], command: str, **given: Any) -> Result:
        __tracebackhide__ = True
        return msgspec.convert(await self._line.ask(command, {**self._scope, **given}), kind)


class either(Generic[Params, Result]):
    """Makes a coroutine method blocking or not, as its object's mode says."""

    def __init__(
        self, method: Callable[Concatenate[Any, Params], Coroutine[Any, Any, Result]]
    ) -> None:
        self._method, self.__doc__ = method, method.__doc__

    @overload
    def __get__(self, part: Part[Sync], owner: object) -> Callable[Params, Result]: ...

    @overload
    def __get__(
        self, part: Part[Async], owner: object
    ) -> Callable[Params, Coroutine[Any, Any, Result]]: ...

    def __get__(self, part: Any, owner: object) -> Any:
        bound = self._method.__get__(part, type(part) if part else owner)  # type: ignore[arg-type]
        if part is None or not part._line.blocking:
            return bound

        @functools.wraps(bound)
        def blocking(*arguments: Any, **options: Any) -> Any:
            __tracebackhide__ = True
            try:
                bound(*arguments, **options).send(None)
            except StopIteration as end:
                return end.value
            raise RuntimeError("a blocking call was suspended")

        return blocking


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(it) for it in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
