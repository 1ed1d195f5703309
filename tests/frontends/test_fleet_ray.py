"""Ray runs only in a network namespace that has nothing but loopback."""

import json
import os
import signal

import psutil
import pytest

from deskhand.fleet.cluster import driver_env

from rig import fleet
from rig.desktop import until
from rig.hand import PROGRAM, Hand
from rig.leftovers import leftovers

ON_RAY = (*fleet.RUN, "--parallel", "2", "--ray", fleet.RAY_ADDRESS)
ONE_NODE = {fleet.RAY_ADDRESS: ["head"]}


def test_the_environment_cannot_make_ray_call_out():
    names = ("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_UV_RUN_RUNTIME_ENV")
    others = ("RAY_RUNTIME_ENV_HOOK", "OTEL_EXPORTER_OTLP_ENDPOINT", "DESKHAND_SECRET_PW")
    assert driver_env(dict.fromkeys(names + others, "1")) == dict.fromkeys(names, "0")


@pytest.mark.slow
def test_a_ray_cluster_of_two_nodes_loses_only_the_row_of_a_killed_worker(headless):
    names = ["held", "a", "b", "c"]
    home = fleet.write_job(headless, [(name, "Count") for name in names])
    with fleet.ray_clusters(headless, {fleet.RAY_ADDRESS: ["head", "second"]}) as (hand, _):
        run = hand.start(*fleet.RUN, "--parallel", "2", "--ray", fleet.RAY_ADDRESS)
        # With one CPU on each node, a second row can start only on the other.
        assert until(lambda: {"held", "a"} <= {it.split()[0] for it in fleet.starts(home)}, 240)
        nodes = {name: node for name, _, node, _ in map(str.split, fleet.starts(home))}
        assert {nodes["held"], nodes["a"]} == {"head", "second"}
        held = next(it for it in fleet.starts(home) if it.startswith("held"))
        worker = psutil.Process(int(held.split()[3])).parent().parent()
        assert "_Desk" in " ".join(worker.cmdline())
        os.kill(worker.pid, signal.SIGKILL)
        run.communicate(timeout=400)
        ended = [(it["status"], it["message"]) for it in fleet.results(home)]
        assert ended == [("unknown", "its worker died"), *[("done", "")] * 3]
        assert "0 run now" in hand.fails("session_lost", *fleet.RUN)["message"]
        assert until(lambda: not leftovers(headless.env), 30)
    assert sorted(it.split()[0] for it in fleet.starts(home)) == sorted(names)
    assert [fleet.state(home, name)["clicks"] for name in names[1:]] == [1, 1, 1]


@pytest.mark.slow
def test_an_interrupted_run_leaves_nothing_on_the_node_and_queued_rows_waiting(headless):
    home = fleet.write_job(headless, [("held", "Count"), ("held", "Count")])
    with fleet.ray_clusters(headless, ONE_NODE) as (hand, _):
        run = hand.start(*ON_RAY)
        assert until(lambda: fleet.starts(home), 240)
        assert list(home.rglob("homes/own-*"))
        run.kill()
        run.communicate()
        assert until(lambda: not leftovers(headless.env), 60), leftovers(headless.env)
        (home / "go").touch()
        assert "1 done, 1 unknown (1 run now)" in hand.fails("session_lost", *ON_RAY)["message"]


@pytest.mark.slow
def test_ctrl_c_gives_up_the_rows_that_ray_has_queued(headless):
    home = fleet.write_job(headless, [("held", "Count"), ("held", "Count")])
    with fleet.ray_clusters(headless, ONE_NODE) as (hand, _):
        run = hand.start(*ON_RAY)
        assert until(lambda: fleet.starts(home), 240)
        run.send_signal(signal.SIGINT)
        (home / "go").touch()
        run.communicate(timeout=120)
    assert sorted(it["status"] for it in fleet.results(home)) == ["done", "waiting"]


@pytest.mark.slow
def test_a_node_that_lacks_deskhand_says_so_and_its_rows_are_run_next_time(headless):
    home = fleet.write_job(headless, [("Ada", "Count")])
    (home / "on-nodes").mkdir()
    (hiding := home / "on-nodes/sitecustomize.py").write_text(
        "import sys; sys.modules['deskhand'] = None"
    )
    with fleet.ray_clusters(headless, ONE_NODE) as (hand, _):
        error = hand.fails("unsupported", *ON_RAY)
        assert "ModuleNotFoundError" in error["details"]["output"]
        assert error["delivered"] == "no"
    hiding.unlink()
    headless(*fleet.RUN)
    assert fleet.state(home, "Ada")["clicks"] == 1


@pytest.mark.slow
def test_a_failed_rows_trace_comes_back_from_the_node(headless):
    home = fleet.write_job(headless, [("Ada", "Nowhere")])
    with fleet.ray_clusters(headless, ONE_NODE) as (hand, _):
        (row,) = hand.fails("not_found", *ON_RAY)["details"]["rows"]
    headless("trace", "report", "row.html", "--from", row["trace"])
    assert "<img" in (home / "row.html").read_text()


TWO_POOLS = """
import json, os, sys
from deskhand import Pool

def node(desktop):
    return os.environ["NODE"]

first, second = (Pool(ray=it) for it in sys.argv[1:])
seen = [first.submit(node).result(), second.submit(node).result()]
first.close()
with second:
    print(json.dumps([*seen, second.submit(node).result()]))
"""


@pytest.mark.slow
def test_two_pools_each_have_their_own_cluster(headless):
    clusters = ONE_NODE | {fleet.OTHER_RAY_ADDRESS: ["other"]}
    with fleet.ray_clusters(headless, clusters) as (_, python):
        assert json.loads(python.text("-c", TWO_POOLS, *clusters)) == ["head", "other", "other"]


SILENT = """
import socket, subprocess, sys
with socket.create_server(("127.0.0.1", 6390)):
    subprocess.run(sys.argv[1:])
"""


@pytest.mark.slow
def test_a_cluster_that_cannot_be_used_is_refused_and_no_row_is_lost(headless):
    home = fleet.write_job(headless, [("Ada", "Count")])
    with fleet.ray_clusters(headless, {}) as (hand, python):
        assert "refused" in hand.fails("no_desktop", *ON_RAY)["details"]["output"]
        assert "no answer from Ray" in python.text("-c", SILENT, PROGRAM, "--json", *ON_RAY)
        # With this, Ray would start a cluster of its own.
        Hand(hand.env | {"RAY_ADDRESS": "local"}, hand.program).fails(
            "usage", *fleet.RUN, "--ray", "auto"
        )
        (policy := home / "policy.toml").write_text("read_only = true\n")
        Hand(hand.env | {"DESKHAND_POLICY": str(policy)}, hand.program).fails("denied", *ON_RAY)
    headless(*fleet.RUN)
    assert len(fleet.starts(home)) == 1
