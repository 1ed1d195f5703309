"""`link/wire.py` uses three private names of dbus-fast, which any release of it may change."""

import socket
from importlib import metadata

TESTED = "5.2.0"
ADVICE = (
    "link/wire.py uses dbus-fast's private codec. To move to another version, run this file and "
    "tests/desktop on it, and then change both TESTED and the pin in pyproject.toml."
)


def test_dbus_fast_is_pinned_to_the_version_that_is_tested():
    (pin,) = (it for it in metadata.requires("deskhand") if it.startswith("dbus-fast"))
    assert pin.partition(";")[0].strip() == f"dbus-fast=={TESTED}", ADVICE
    assert metadata.version("dbus-fast") == TESTED, ADVICE


def test_the_private_codec_reads_what_it_writes_even_in_pieces():
    from dbus_fast import Message
    from dbus_fast._private.address import parse_address
    from dbus_fast._private.unmarshaller import Unmarshaller

    assert parse_address("unix:path=/a%20b") == [("unix", {"path": "/a b"})], ADVICE
    data = Message(None, "/a", "a.b", "C", signature="s", body=["é"], serial=7)._marshall(False)
    # The wire keeps encoded calls, and writes each one's serial number into this place.
    assert data[8:12] == (7).to_bytes(4, "little"), ADVICE
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.setblocking(False)
        decoder = Unmarshaller(None, ours, False)
        theirs.sendall(data[:20])
        assert decoder.unmarshall() is None, ADVICE
        theirs.sendall(data[20:] + data)
        assert [decoder.unmarshall().body for _ in range(2)] == [["é"], ["é"]], ADVICE
