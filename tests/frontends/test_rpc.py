import json
import os
import statistics
import subprocess
import time
from pathlib import Path

import jsonschema

import deskhand.daemon.commands  # noqa: F401
from deskhand.daemon.link import Link

from rig.desktop import until
from rig.leftovers import leftovers


def request(id, method, params=None):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params or {}})


def converse(hand, *lines, options=()):
    out = hand.text("serve", "--stdio", *options, stdin="\n".join(lines))
    return [json.loads(line) for line in out.splitlines()]


def test_each_bad_line_gets_its_error_and_the_server_goes_on(hand, open_app):
    form = open_app()
    bad = {
        "{not json": -32700,
        "[" * 100_000: -32700,
        '{"jsonrpc": "2.0", "id": NaN, "method": "status"}': -32700,
        "[]": -32600,
        '{"id": 1, "method": "status"}': -32600,
        '{"jsonrpc": "2.0", "id": 1e999, "method": "status"}': -32600,
        request("\ud800", "clik\ud800"): -32601,
        request(1, "fill", {"target": "Name", "text": "\ud800"}): -32602,
        request(1, "fill", {"target": {"a": 1}, "text": "x"}): -32602,
        request(1, "type", {"stdin": True}): -32602,
        request(1, "status", {"session": "another"}): -32602,
        request(1, "mcp"): -32602,
        request(1, "click", ["Remove"]): -32000,
    }
    *refused, last = converse(hand, *bad, "", request(2, "click", {"target": "Count"}))
    assert [it["error"]["code"] for it in refused] == list(bad.values())
    assert refused[-1]["error"]["data"]["code"] == "ambiguous"
    assert last["result"]["changed"] is True
    form.stays(clicks=1, name=None)


def test_notifications_and_batches_are_carried_out_in_order(mock):
    note = json.dumps({"jsonrpc": "2.0", "method": "fill", "params": ["New task", "milk"]})
    read = request(1, "get", {"what": "value", "target": "New task"})
    steps = request(2, "batch", {"steps": [["click", "Add"], ["find", "milk"]]})
    ((value, batch),) = converse(mock, note, f"[{read}, {steps}]", options=["--json"])
    assert value["result"] == {"value": "milk"}
    assert [step["ok"] for step in batch["result"]["steps"]] == [True, True]


def test_results_are_as_the_schema_says(mock):
    described = mock("schema")
    calls = {"snapshot": [], "fill": ["New task", "x"], "window.move": ["5,5"], "find": ["Add"]}
    for reply in converse(mock, *(request(name, name, it) for name, it in calls.items())):
        shape = described["commands"][reply["id"]]["result"]
        jsonschema.validate(reply["result"], shape | {"$defs": described["$defs"]})


def test_a_cancelled_request_makes_way_for_the_next(mock):
    cancel = json.dumps({"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": 1}})
    first, second = converse(mock, request(1, "wait", ["1h"]), request(2, "status"), cancel)
    assert (first["error"]["code"], second["result"]["backend"]) == (-32800, "mock")


def test_a_server_that_is_killed_leaves_nothing_behind(headless):
    argv = [headless.program, "serve", "--stdio", "--virtual"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, env=headless.env, text=True, **pipes) as server:
        print(request(1, "status"), file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["result"]["virtual"] is True
        assert leftovers(headless.env)
        server.kill()
    until(lambda: not leftovers(headless.env), 30)
    assert leftovers(headless.env) == []


def test_a_kept_connection_is_quick_and_outlasts_its_daemon(mock):
    with Link(env=mock.env) as link:
        times = []
        for _ in range(500):
            began = time.perf_counter()
            assert link.call("status", {}).ok
            times.append(time.perf_counter() - began)
        # The quickest tenth is what a loaded machine leaves alone.
        assert statistics.quantiles(times, n=10)[0] < 0.002
        mock("daemon", "stop")
        assert link.call("status", {}).envelope["data"]["backend"] == "mock"


def test_the_policy_binds_every_way_in(mock, tmp_path):
    (tmp_path / "policy.toml").write_text("read_only = true")
    (tmp_path / "flow.yaml").write_text("steps:\n- fill: [New task, x]")
    mock.env = mock.env | {"DESKHAND_POLICY": str(tmp_path / "policy.toml")}
    (reply,) = converse(mock, request(1, "fill", ["New task", "x"]))
    assert reply["error"]["data"]["code"] == "denied"
    mock.fails("denied", "run", tmp_path / "flow.yaml")
    mock.fails("denied", "batch", '[["fill", "New task", "x"]]')
    (step,) = mock("batch", '[["get", "value", "New task"]]')["steps"]
    assert step["data"]["value"] == ""

    (tmp_path / "policy.toml").write_text("not toml")
    replies = converse(mock, request(1, "snapshot"), request(2, "session.list"))
    assert [it["error"]["data"]["code"] for it in replies] == ["denied", "denied"]


def test_nothing_more_is_done_for_a_client_that_has_gone(mock):
    steps = [("fill", ["New task", "begun"]), ("wait", ["1m"]), ("fill", ["New task", "late"])]
    argv, pipe = [mock.program, "serve", "--stdio"], subprocess.PIPE
    with subprocess.Popen(argv, env=mock.env, text=True, stdin=pipe, stdout=pipe) as server:
        for id, step in enumerate(steps):
            print(request(id, *step), file=server.stdin, flush=True)
        server.stdout.readline()
        server.stdout.close()
        assert server.wait(30) == 0
    assert mock("get", "value", "New task")["value"] == "begun"


def test_a_closed_virtual_desktop_is_not_replaced_by_the_real_one(hand):
    lines = request(1, "session.close"), request(2, "windows")
    closed, after = converse(hand, *lines, options=["--virtual"])
    assert closed["result"]["closed"] is True
    assert after["error"]["data"]["code"] == "session_lost"
    assert leftovers(hand.env) == []


def test_a_policy_counts_from_the_callers_folder_and_must_be_a_file(mock):
    home = Path(mock.env["HOME"])
    (home / "narrow.toml").write_text("read_only = true")
    mock.env = mock.env | {"DESKHAND_POLICY": "narrow.toml"}
    mock("snapshot")
    read, refused = converse(mock, request(1, "snapshot"), request(2, "click", ["Add"]))
    assert "result" in read and "only reading" in refused["error"]["message"]
    os.mkfifo(home / "fifo")
    for name in ("fifo", "/dev/zero"):
        mock.env = mock.env | {"DESKHAND_POLICY": name}
        assert "not a regular file" in mock.fails("denied", "snapshot", seconds=30)["message"]
