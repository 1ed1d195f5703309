"""The clipboard through the data-control protocol, which needs no window and no focus."""

import os
from collections.abc import Callable, Sequence

from deskhand.backends.linux.wayland.selection import Serve
from deskhand.backends.linux.wayland.wire import Wire
from deskhand.backends.listeners import Listeners

# The standard one, and the one that it was made from. They differ only in name.
_MANAGERS = ("ext_data_control_manager_v1", "zwlr_data_control_manager_v1")
_CREATE_SOURCE, _GET_DEVICE = 0, 1
_SET_SELECTION = 0
_OFFER = 0
_RECEIVE, _DESTROY = 0, 1


def manager_of(wire: Wire) -> str | None:
    return next((it for it in _MANAGERS if wire.numbers(it)), None)


class DataControl:
    def __init__(self, wire: Wire) -> None:
        self.changes = Listeners()
        self._wire = wire
        self._offers: dict[int, list[str]] = {}
        self._current = 0
        events = {0: ("u", self._introduced), 1: ("u", self._selected)}
        self._manager = wire.the(manager_of(wire) or _MANAGERS[0])
        self._device = wire.make(self._manager, _GET_DEVICE, "u", wire.the("wl_seat"), on=events)

    @classmethod
    async def open(cls, path: str) -> "DataControl":
        return cls(await Wire.open(path))

    @property
    def is_open(self) -> bool:
        return not self._wire.closed.is_set()

    async def types(self) -> list[str]:
        await self._wire.sync()
        return list(dict.fromkeys(self._offers.get(self._current, ())))

    async def pipe(self, type: str) -> int | None:
        if type not in self._offers.get(self._current, ()):
            return None
        ours, theirs = os.pipe()
        try:
            self._wire.send(self._current, _RECEIVE, "sh", type, theirs)
        finally:
            os.close(theirs)
        return ours

    async def offer(self, types: Sequence[str], serve: Serve, lost: Callable[[], object]) -> None:
        wire, source = self._wire, 0
        if types:
            source = wire.make(self._manager, _CREATE_SOURCE, on={0: ("sh", serve), 1: ("", lost)})
        for type in types:
            wire.send(source, _OFFER, "s", type)
        wire.send(self._device, _SET_SELECTION, "u", source)
        await wire.sync()

    async def ended(self) -> object:
        return await self._wire.closed.wait()

    def _introduced(self, offer: int) -> None:
        types = self._offers[offer] = list[str]()
        self._wire.listen(offer, {0: ("s", types.append)})

    def _selected(self, offer: int) -> None:
        if self._current:
            del self._offers[self._current]
            self._wire.send(self._current, _DESTROY)
        self._current = offer
        if offer:
            self.changes.wake()
