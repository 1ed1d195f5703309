"""The command line itself, on the mock desktop."""

import json
import shlex
import subprocess
import sys

import pytest

import deskhand.frontends.terminal  # noqa: F401
from deskhand.commands.core import argv
from deskhand.commands.core.declare import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_an_example_that_parses(name):
    command = COMMANDS[name]
    assert command.summary.endswith(".")
    assert argv.parse(shlex.split(command.example), {}).command is command
    assert argv.parse([*name.split(), "--help"], {}).arguments == {"topic": name.split()}


def test_usage_errors_name_the_nearest_command_or_option(mock):
    for words, nearest in (
        (["snapshto"], "snapshot"),
        (["session", "opn"], "session open"),
        (["click", "Add", "--rihgt"], "--right"),
        (["click"], "TARGET"),
        (["click", "New", "task"], "quotes"),
        (["get", "colour", "Add"], "bounds"),
        (["snapshot", "--timeout", "5"], "5s"),
        (["snapshot", "--expect", "x"], "actions"),
        (["fill", "New task"], "--stdin"),
        (["--session", "../x", "snapshot"], "letters"),
    ):
        error = mock.fails("usage", *words)
        assert nearest in error["message"] + error["hint"]
        assert error["delivered"] == "no"


def test_text_errors_go_to_stderr_with_a_next_step(mock):
    done = mock.raw("click", "Ad", "--timeout", "100ms")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("not_found: ")
    assert done.stderr.endswith('button "Add"\ntry: deskhand snapshot\n')


def test_options_stand_anywhere_and_two_dashes_end_them(mock):
    mock("--timeout=1s", "fill", "New task", "--via", "api", "--", "--json")
    mock.env = mock.env | {"DESKHAND_JSON": "1"}
    assert json.loads(mock.text("get", "value", "New task"))["data"] == {"value": "--json"}


def test_standard_input_is_utf8_with_or_without_a_mark(mock):
    def fill(data):
        words = [mock.program, "--json", "fill", "New task", "--stdin"]
        return json.loads(
            subprocess.run(words, env=mock.env, input=data, capture_output=True).stdout
        )

    assert fill("\ufeffGrüße\r\n".encode())["data"]["target"]["value"] == "Grüße"
    assert "UTF-8" in fill("Grüße".encode("latin-1"))["error"]["message"]
    assert fill(b"x" * 16_000_001)["error"]["code"] == "too_large"


def test_a_warm_call_imports_next_to_nothing(mock):
    def imported(*words):
        run = [sys.executable, "-X", "importtime", *words]
        lines = subprocess.run(run, env=mock.env, capture_output=True, text=True).stderr
        return {line.rpartition("|")[2].strip() for line in lines.splitlines()}

    extra = imported(mock.program, "get", "name", "Add") - imported("-c", "pass")
    assert extra == {"deskhand", "deskhand.client", "_socket"}
