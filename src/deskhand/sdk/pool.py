"""Many virtual desktops at once."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from deskhand.model.secrets import PREFIX
from deskhand.sdk.desktop import Desktop

Params = ParamSpec("Params")
Item = TypeVar("Item")
Result = TypeVar("Result")


class Pool:
    """Calls functions in other processes, each call with a fresh virtual desktop.

    A function and its arguments must be picklable. No call is ever repeated: one whose worker
    dies raises a DeskhandError whose `delivered` is "unknown".
    """

    def __init__(
        self,
        parallel: int = 1,
        *,
        ray: str | None = None,
        size: str | None = None,
        secrets: Iterable[str] = (),
    ) -> None:
        """`ray` is a cluster's address. Its nodes are sent only the `secrets` that are named."""
        from deskhand.fleet.workers import Workers

        self._size = size
        self._secrets = {PREFIX + name: os.environ[PREFIX + name] for name in secrets}
        self._workers = Workers(parallel, ray)

    def submit(
        self,
        function: Callable[Concatenate[Desktop, Params], Result],
        /,
        *arguments: Params.args,
        **named: Params.kwargs,
    ) -> Future[Result]:
        work = partial(_on_a_desktop, self._size, self._secrets, function, arguments, named)
        return self._workers.submit(work)

    def map(
        self, function: Callable[[Desktop, Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """The results in the order of the items. All the calls are submitted at once."""
        futures = [self.submit(function, item) for item in items]
        return (future.result() for future in futures)

    def close(self) -> None:
        """Wait for every call."""
        self._workers.close(cancel=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self._workers.close(cancel=error is not None)


def _on_a_desktop(
    size: str | None,
    secrets: Mapping[str, str],
    function: Callable[..., Result],
    arguments: tuple[Any, ...],
    named: Mapping[str, Any],
) -> Result:
    with Desktop(virtual=True, size=size, env={**os.environ, **secrets}) as desktop:
        return function(desktop, *arguments, **named)
