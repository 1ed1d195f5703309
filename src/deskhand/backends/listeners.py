"""Callbacks that want to hear of a change."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskhand.backends.seam.waiting import Wake


class Listeners:
    def __init__(self) -> None:
        self._wakes: list[Wake] = []

    def __bool__(self) -> bool:
        return bool(self._wakes)

    @contextmanager
    def add(self, wake: Wake) -> Iterator[None]:
        self._wakes.append(wake)
        try:
            yield
        finally:
            self._wakes.remove(wake)

    def wake(self) -> None:
        for wake in self._wakes:
            wake()
