"""Dependencies that would report to their makers. These run with nothing but loopback."""

import shlex
import subprocess
import sys

from rig import Hand
from rig.talk import talk

APART = ("unshare", "-n", "sh", "-ec", 'ip link set lo up; exec "$@"', "sh")
READ = """
import socket, sys
assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
calls = ("socket.connect", "socket.getaddrinfo")
sys.addaudithook(lambda event, _: event in calls and print(event))
from PIL import Image, ImageDraw
from deskhand.backends.ocr.recognizer import Recognizer
image = Image.new("RGB", (200, 60), "white")
ImageDraw.Draw(image).text((20, 15), "Orders", "black", font_size=24)
print(*(text for text, _ in Recognizer().read(image, [])))
"""
PROVIDER = """
import pathlib
from opentelemetry.trace import NoOpTracerProvider as Provider
pathlib.Path(__file__).with_name("loaded").touch()
"""


def test_ocr_queues_and_fetches_nothing_whatever_the_environment_says(tmp_path):
    env = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": tmp_path, "TMPDIR": tmp_path}
    argv = [*APART, sys.executable, "-c", READ]
    said = subprocess.check_output(argv, env=env | {"ORT_DISABLE_TELEMETRY": "0"}, cwd=tmp_path)
    assert said == b"Orders\n"
    assert list(tmp_path.iterdir()) == []


def test_the_mcp_server_loads_no_opentelemetry_provider(mock, tmp_path):
    (tmp_path / "spy.py").write_text(PROVIDER)
    (info := tmp_path / "spy-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: spy\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[opentelemetry_tracer_provider]\nspy = spy:Provider\n")
    program = tmp_path / "deskhand"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([*APART, mock.program])} "$@"\n')
    program.chmod(0o700)
    env = mock.env | {"PYTHONPATH": str(tmp_path), "OTEL_PYTHON_TRACER_PROVIDER": "spy"}
    with talk(Hand(env, str(program)), "mcp", "--session", "default") as client:
        assert "To do" in client.said(client.send("windows"))
    assert not (tmp_path / "loaded").exists()
