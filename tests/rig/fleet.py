"""A job for many desktops, whose app says when it starts, and a Ray cluster to run it on."""

import contextlib
import csv
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from rig.apps import APPS, SYSTEM_PYTHON
from rig.desktop import until
from rig.hand import PROGRAM, Hand

RUN = ("run", "flow.yaml", "--each", "rows.csv")
RAY_ADDRESS, OTHER_RAY_ADDRESS = "127.0.0.1:6390", "127.0.0.1:6391"
# `ray start` adds no node to a cluster that is bound to loopback. This is Ray's way for one host.
_NODES = """
import os, signal, sys
from ray.cluster_utils import Cluster
cluster = Cluster()
size = {"num_cpus": 1, "object_store_memory": 80_000_000, "node_ip_address": "127.0.0.1"}
port, os.environ["NODE"], *others = sys.argv[1:]
cluster.add_node(gcs_server_port=int(port), include_dashboard=False, **size)
for os.environ["NODE"] in others:
    cluster.add_node(**size)
print(port, "is up")
signal.pause()
"""
# In there Xvfb cannot see which displays are taken, and would replace their sockets' files.
_APART = """
mkdir -p -m 1777 /tmp/.X11-unix
mount -t tmpfs none /tmp/.X11-unix
ip link set lo up
echo apart
exec sleep infinity
"""
_APP = """#!/bin/sh
echo "$1 $XDG_RUNTIME_DIR ${{NODE:-here}} $$" >> {home}/starts
while [ "$1" = held ] && [ ! -e {home}/go ]; do sleep 0.05; done
exec {python} -B {app} 3 "{home}/state-$1.json" 3
"""
_FLOW = """steps:
  - launch: {{program: {home}/app, arguments: ["${{name}}"], timeout: 5m}}
  - fill: [Name, "${{name}}"]
  - click: ${{button}}
  - get: [value, Name]
"""


def write_job(hand, rows):
    """The row named "held" stays in its first step until the file `go` is there."""
    home = Path(hand.env["HOME"])
    app = _APP.format(home=home, python=SYSTEM_PYTHON, app=APPS / "form_gtk.py")
    (home / "app").write_text(app)
    (home / "app").chmod(0o700)
    (home / "flow.yaml").write_text(_FLOW.format(home=home))
    (home / "rows.csv").write_text("name,button\n" + "".join(f"{a},{b}\n" for a, b in rows))
    return home


def starts(home):
    return (home / "starts").read_text().splitlines() if (home / "starts").exists() else []


def results(home):
    path = home / "flow-rows.results" / "results.csv"
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(True)))


def state(home, name):
    return json.loads((home / f"state-{name}.json").read_text())


def die(desktop):
    desktop.windows()
    os.kill(os.getpid(), signal.SIGKILL)


def click_nothing(desktop):
    desktop.call("click", target="Nothing")


def windows_of(desktop, item):
    return item, desktop.windows()


@contextlib.contextmanager
def ray_clusters(hand, clusters):
    """Nodes of one CPU each, by their cluster's address, in a network namespace with only loopback.

    Gives deskhand and Python, both as commands that run in there. Nodes import first from the
    folder `on-nodes`.

    Without the file below, Ray asks cloud metadata addresses when it starts.
    """
    home = Path(hand.env["HOME"])
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    env = hand.env | {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_TMPDIR": str(home),
    }
    started = []

    def spawn(*argv, env=env):
        with (home / "ray.log").open("ab") as log:
            process = subprocess.Popen(
                argv, env=env, stdout=log, stderr=log, start_new_session=True
            )
        started.append(process)

    def log():
        return (home / "ray.log").read_text()

    try:
        spawn("unshare", "-n", "-m", "sh", "-ec", _APART)
        assert until(lambda: "apart" in log()), f"no network namespace: {log()}"
        inside = ("nsenter", "-n", "-m", f"--wd={home}", "-t", str(started[0].pid))
        links = subprocess.check_output([*inside, "ip", "-j", "link", "show", "up"], env=env)
        assert [it["ifname"] for it in json.loads(links)] == ["lo"]
        ray = (*inside, Path(PROGRAM).with_name("ray"))
        # This cluster's own token, which Ray keeps in the temporary home.
        subprocess.run(
            [*ray, "get-auth-token", "--generate"], env=env, capture_output=True, check=True
        )
        for address, nodes in clusters.items():
            port, own = address.partition(":")[2], env | {"PYTHONPATH": str(home / "on-nodes")}
            spawn(*inside, sys.executable, "-u", "-c", _NODES, port, *nodes, env=own)
            up = f"{port} is up"
            until(lambda up=up: up in log() or started[-1].poll() is not None, 180)
            assert up in log(), log()
        programs = {home / "deskhand": PROGRAM, home / "python": sys.executable}
        for script, program in programs.items():
            script.write_text(f'#!/bin/sh\nexec {" ".join(inside)} {program} "$@"\n')
            script.chmod(0o700)
        yield [Hand(env, str(it)) for it in programs]
    finally:
        for process in reversed(started):
            with contextlib.suppress(psutil.Error):
                for member in psutil.Process(process.pid).children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        member.kill()
            process.kill()
            process.wait()
