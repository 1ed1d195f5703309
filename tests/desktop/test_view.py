"""`session view`, met by a viewer that speaks just enough of the VNC protocol."""

import contextlib
import socket
import struct
import subprocess

import psutil
import pytest

from rig import until


def answer(password, challenge):
    key = bytes(int(f"{byte:08b}"[::-1], 2) for byte in password.encode()).hex()
    # Triple DES with one key three times is plain DES, which OpenSSL 3 no longer offers.
    cipher = ["openssl", "enc", "-des-ede3", "-K", key * 3, "-nopad"]
    return subprocess.run(cipher, input=challenge, capture_output=True, check=True).stdout


@contextlib.contextmanager
def viewer(view, password):
    """Yields a function that moves the pointer, or None if the password is refused."""
    address = (view["host"], view["port"])
    with socket.create_connection(address, 20) as link, link.makefile("rb") as stream:
        link.sendall(stream.read(12))
        assert stream.read(stream.read(1)[0]) == b"\x02"
        link.sendall(b"\x02")
        link.sendall(answer(password, stream.read(16)))
        if any(stream.read(4)):
            yield None
            return
        link.sendall(b"\x01")
        width, height, name_length = struct.unpack(">HH16xI", stream.read(24))
        assert (width, height) == (800, 600)
        stream.read(name_length)

        def point(x, y):
            link.sendall(struct.pack(">BBHH", 5, 0, x, y) + struct.pack(">BB4H", 3, 0, 0, 0, 1, 1))
            stream.read(1)

        yield point


def server_of(view):
    sockets = [it for it in psutil.net_connections("tcp") if it.status == psutil.CONN_LISTEN]
    return psutil.Process(next(it.pid for it in sockets if it.laddr.port == view["port"]))


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def pointer(headless):
    headless("session", "open", "--virtual", "--size", "800x600")
    env = headless.env | headless("session", "env")["env"]
    ask = ["xdotool", "getmouselocation"]
    return lambda: subprocess.run(ask, env=env, capture_output=True, text=True).stdout.split()[:2]


def test_the_password_lets_one_viewer_look_and_not_touch(headless, pointer):
    view = headless("session", "view")
    server = server_of(view)
    assert {it.laddr.ip for it in server.net_connections("inet")} == {"127.0.0.1"}
    assert view["password"] not in str(server.cmdline()) + str(server.environ())
    with viewer(view, "mistaken") as refused:
        assert refused is None
    with viewer(view, view["password"]) as point:
        point(11, 22)
    assert until(lambda: has_ended(server))
    assert pointer() == ["x:400", "y:300"]


def test_a_viewer_has_control_when_asked_until_the_session_ends(headless, pointer):
    first = server_of(headless("session", "view"))
    view = headless("session", "view", "--control")
    assert has_ended(first)
    server = server_of(view)
    with viewer(view, view["password"]) as point:
        point(11, 22)
        assert until(lambda: pointer() == ["x:11", "y:22"])
        headless("session", "close")
        assert has_ended(server)


def test_a_real_desktop_is_never_served(hand):
    hand.fails("unsupported", "session", "view")
