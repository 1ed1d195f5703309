"""The process that holds the clipboard: in X its content lives only as long as its owner.

It takes one order on standard input, which is a socket, and reports there, a line of JSON at a
time. It ends with the display, or when something else is copied. Content that is only lent is
replaced with what was there before once the other end stops sending, even by dying.
"""

import contextlib
import json
import marshal
import select
import socket
import sys
from dataclasses import dataclass
from typing import Any

from Xlib import X, Xatom
from Xlib import error as xerror
from Xlib.display import Display
from Xlib.ext import res
from Xlib.protocol.event import SelectionNotify

from deskhand.backends.linux.x11.selection import TEXT_TARGETS, Datum, Reader, next_event, reading
from deskhand.model.errors import DeskhandError

# Items in one request. At 32 bits each they still fit in the smallest limit of any server in use.
_PIECE = 60_000
_TRANSFER_LIMIT = 10.0


@dataclass
class _Transfer:
    """Content that is too large for one request, on its way to a reader."""

    target: str
    datum: Datum
    sent: int = 0


class ClipboardOwner:
    def __init__(self, display_name: str, line: socket.socket) -> None:
        self._display_name, self._line = display_name, line
        self._display = Display(display_name)
        # A reader may go away at any moment.
        self._display.set_error_handler(lambda *_: None)
        self._atom = self._display.get_atom
        self._window = self._display.screen().root.create_window(
            0, 0, 1, 1, 0, 0, X.InputOnly, event_mask=X.PropertyChangeMask
        )
        self._content: dict[str, Datum] = {}
        self._since = 0
        self._transfers: dict[tuple[int, int], _Transfer] = {}
        self._lending = False

    def keep(self, offer: dict[str, bytes], lend: bool) -> None:
        earlier = Reader(self._display).everything() if lend else {}
        self._lending = lend
        self._own({name: Datum(self._atom(name), 8, value) for name, value in offer.items()})
        self.report("owned")
        if lend:
            while not self._serve(None, self._line):
                pass
            self._lending = False
            if self._content or self._was_adopted(offer):
                self._own(earlier)
        self._line.close()
        while self._content or self._transfers:
            self._serve(None if self._content else _TRANSFER_LIMIT)
        # Without the last piece of a transfer, its reader would wait for ever.
        self._display.sync()

    def report(self, *words: object) -> None:
        with contextlib.suppress(OSError):
            self._line.sendall(json.dumps(words).encode() + b"\n")

    def _was_adopted(self, offer: dict[str, bytes]) -> bool:
        """Some clipboard managers take over whatever is offered."""
        with contextlib.suppress(DeskhandError), reading(self._display_name) as reader:
            return reader.text() == offer[TEXT_TARGETS[0]].decode()
        return False

    def _own(self, content: dict[str, Datum]) -> None:
        def is_stamp(event: Any) -> bool:
            if event.type == X.PropertyNotify and event.window == self._window:
                return True
            self._handle(event)
            return False

        # The server's time can only be learnt from an event.
        self._window.change_property(Xatom.WM_NAME, Xatom.STRING, 8, b"deskhand clipboard")
        self._since = next_event(self._display, is_stamp).time
        self._content = content
        owner = self._window if content else self._display.create_resource_object("window", X.NONE)
        owner.set_selection_owner(self._atom("CLIPBOARD"), self._since)
        if self._display.get_selection_owner(self._atom("CLIPBOARD")) != self._window:
            self._content = {}

    def _serve(self, seconds: float | None, *others: socket.socket) -> bool:
        """Handle one event. True if there is none, and one of the other sockets has stirred."""
        self._display.flush()
        if self._display.pending_events():
            self._handle(self._display.next_event())
            return False
        ready = select.select([self._display, *others], [], [], seconds)[0]
        if not ready:
            self._transfers.clear()
        return bool(ready) and self._display not in ready

    def _handle(self, event: Any) -> None:
        with contextlib.suppress(xerror.XError):
            if event.type == X.SelectionRequest:
                self._answer(event)
            elif event.type == X.SelectionClear:
                self._content = {}
                self.report("lost")
            elif event.type == X.PropertyNotify and event.state == X.PropertyDelete:
                self._continue(event.window, event.atom)

    def _answer(self, request: Any) -> None:
        reader, slot = request.requestor, request.property or request.target
        if request.target != self._atom("MULTIPLE"):
            given = self._give(reader, request.target, slot)
        elif given := reader.get_full_property(slot, X.AnyPropertyType):
            pairs = list(given.value)
            for at in range(1, len(pairs), 2):
                pairs[at] = pairs[at] if self._give(reader, pairs[at - 1], pairs[at]) else X.NONE
            reader.change_property(slot, given.property_type, 32, pairs)
        reader.send_event(
            SelectionNotify(
                time=request.time,
                requestor=reader,
                selection=request.selection,
                target=request.target,
                property=slot if given else X.NONE,
            )
        )

    def _give(self, reader: Any, atom: int, slot: int) -> bool:
        target = self._display.get_atom_name(atom)
        if target == "TARGETS":
            names = ("TARGETS", "TIMESTAMP", "MULTIPLE", *self._content)
            reader.change_property(slot, Xatom.ATOM, 32, [self._atom(name) for name in names])
        elif target == "TIMESTAMP":
            reader.change_property(slot, Xatom.INTEGER, 32, [self._since])
        elif not (datum := self._content.get(target)):
            return False
        elif len(datum.value) <= _PIECE:
            reader.change_property(slot, *datum)
            self._was_read(reader, target)
        else:
            reader.change_attributes(event_mask=X.PropertyChangeMask)
            reader.change_property(slot, self._atom("INCR"), 32, [len(datum.value)])
            self._transfers[reader.id, slot] = _Transfer(target, datum)
        return True

    def _continue(self, reader: Any, slot: int) -> None:
        if not (transfer := self._transfers.get((reader.id, slot))):
            return
        kind, bits, value = transfer.datum
        piece = value[transfer.sent : transfer.sent + _PIECE]
        reader.change_property(slot, kind, bits, piece)
        transfer.sent += len(piece)
        if not piece:
            del self._transfers[reader.id, slot]
            self._was_read(reader, transfer.target)

    def _was_read(self, reader: Any, target: str) -> None:
        if not self._lending or target not in TEXT_TARGETS:
            return
        pids = []
        if self._display.has_extension(res.extname):
            asked = [{"client": reader.id, "mask": res.LocalClientPIDMask}]
            pids = [it.value[0] for it in self._display.res_query_client_ids(asked).ids if it.value]
        self.report("read", reader.id, pids)


def _main(display_name: str) -> None:
    line = socket.socket(fileno=0)
    owner = ClipboardOwner(display_name, line)
    with line.makefile("rb") as orders:
        offer, lend = marshal.load(orders)
    try:
        owner.keep(offer, lend)
    except DeskhandError as error:
        owner.report("failed", error.code, error.message, error.hint)


if __name__ == "__main__":
    with contextlib.suppress(xerror.ConnectionClosedError, EOFError):
        _main(sys.argv[1])
