"""Calls that are sent together."""

import asyncio

import pytest

from deskhand import AsyncDesktop, expect

from rig.talk import talk


@pytest.fixture(params=["mcp", "rpc"])
def client(request, mock):
    with talk(mock, request.param, "--session", "default") as it:
        yield it


def test_actions_and_reads_run_in_the_order_sent(client, mock):
    reads = []
    for number in range(8):
        client.send("fill", "New task", f"task {number}")
        reads.append(client.send("get", "value", "New task"))
        # The protocol's own layer refuses this one.
        client.request("tools/call", {"name": 1})
        last = client.send("click", "Add")
    client.said(last)
    tasks = [f"task {number}" for number in range(8)]
    assert [client.said(it) for it in reads] == tasks
    assert [it["name"] for it in mock("find", "role=listitem name~=task")["elements"]] == tasks


def test_a_wait_looks_in_its_turn_and_then_lets_actions_by(client):
    waits = [
        client.send("wait", "role=listitem name=milk"),
        client.send("expect", "role=listitem name=milk"),
    ]
    for text in ("a", "b", "c", "milk"):
        client.send("fill", "New task", text)
        waits.append(client.send("expect", "New task", "--value", text))
    client.send("click", "Add")
    for it in waits:
        client.said(it)


def test_a_pause_holds_what_follows_and_a_queued_call_can_be_dropped(client, mock):
    first, pause = client.send("status"), client.send("wait", "1h")
    dropped = client.send("fill", "New task", "never")
    last = client.send("get", "value", "New task")
    client.said(first)
    client.cancel(dropped)
    client.cancel(pause)
    assert client.said(last) != "never"
    assert mock("get", "value", "New task")["value"] == ""


def test_gathered_calls_run_in_order_even_those_of_two_commands(hand, open_app):
    form = open_app()

    async def run():
        async with AsyncDesktop("default", env=hand.env) as ours:
            name = ours.locator("Name")
            return await asyncio.gather(
                expect(name).to_have_value("last"),
                name.fill("a"),
                name.press("end", "b"),
                name.value(),
                name.fill("last"),
            )

    assert asyncio.run(run())[3] == "ab"
    form.stays(name="last")
