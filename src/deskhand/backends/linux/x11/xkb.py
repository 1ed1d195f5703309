"""The three XKB requests that typing needs and python-xlib lacks: layout and lock state."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from Xlib.protocol import rq

_CORE_KEYBOARD = 0x100


class Locks(NamedTuple):
    """The locked modifiers, such as Caps Lock, and which of the layouts is in use."""

    modifiers: int
    group: int


class State(NamedTuple):
    held_modifiers: int
    locks: Locks


def _header(minor: int) -> tuple[Any, ...]:
    return rq.Card8("opcode"), rq.Opcode(minor), rq.RequestLength()


def _reply(*fields: Any) -> Any:
    return rq.Struct(
        rq.ReplyCode(), rq.Pad(1), rq.Card16("sequence_number"), rq.ReplyLength(), *fields
    )


class _UseExtension(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(*_header(0), rq.Card16("major"), rq.Card16("minor"))
    _reply = _reply(rq.Pad(24))


class _GetState(rq.ReplyRequest):  # type: ignore[misc]
    _request = rq.Struct(*_header(4), rq.Card16("device"), rq.Pad(2))
    _reply = _reply(
        rq.Pad(1),
        rq.Card8("held"),
        rq.Pad(1),
        rq.Card8("locked"),
        rq.Pad(1),
        rq.Card8("group"),
        rq.Pad(18),
    )


class _LatchLockState(rq.Request):  # type: ignore[misc]
    _request = rq.Struct(
        *_header(5),
        rq.Card16("device"),
        rq.Card8("affected"),
        rq.Card8("locked"),
        rq.Bool("lock_group"),
        rq.Card8("group"),
        rq.Pad(6),
    )


class Xkb:
    def __init__(self, display: Any) -> None:
        opcode = display.query_extension("XKEYBOARD").major_opcode
        self._to = {"display": display.display, "opcode": opcode}
        _UseExtension(**self._to, major=1, minor=0)

    def state(self) -> State:
        state = _GetState(**self._to, device=_CORE_KEYBOARD)
        return State(state.held, Locks(state.locked, state.group))

    def lock(self, locks: Locks) -> None:
        self._lock(0xFF, locks)

    @contextlib.contextmanager
    def first_layout(self, group: int) -> Iterator[None]:
        """Leave the layout `group`, and come back. For use while the server is frozen.

        Mutter undoes any switch that is not its own, as soon as it gets to run.
        """
        if group:
            self._lock(0, Locks(0, 0))
        try:
            yield
        finally:
            if group:
                self._lock(0, Locks(0, group))

    def _lock(self, affected: int, locks: Locks) -> None:
        _LatchLockState(
            **self._to,
            device=_CORE_KEYBOARD,
            affected=affected,
            locked=locks.modifiers,
            lock_group=True,
            group=locks.group,
        )
