"""Completion, by pressing Tab in real shells."""

import os
import pty
import select
import signal
import subprocess
from pathlib import Path

import pytest

from rig import until

SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source <(deskhand completion bash)"),
    "zsh": (
        ["zsh", "-f", "-i"],
        "autoload compinit; compinit -u; source <(deskhand completion zsh)",
    ),
    "fish": (["fish", "--no-config", "-i"], "deskhand completion fish | source"),
}
LINES = {
    "--timeout 5s window sna\trig\t--disp\t2": "--timeout 5s window snap right-half --display 2",
    "click Save --via inp\t": "click Save --via input",
    "launch mousepad notes-o\t": "launch mousepad notes-of-today.txt",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_choices_and_files(headless, shell):
    home = Path(headless.env["HOME"])
    (home / "notes-of-today.txt").touch()
    (home / "bin").mkdir()
    # It stands in for the command, so that a completed line is written down instead of run.
    (recorder := home / "bin/deskhand").write_text(
        f'#!/bin/sh\ncase $1 in complet*) exec {headless.program} "$@";; esac\necho "$@" >> ran\n'
    )
    recorder.chmod(0o755)
    (ran := home / "ran").touch()
    env = headless.env | {"PATH": f"{home}/bin:{headless.env['PATH']}", "TERM": "dumb"}
    argv, setup = SHELLS[shell]
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", *argv], env=env, cwd=home, stdin=theirs, stdout=theirs, stderr=theirs
    )

    def enter(line):
        before = ran.read_text()

        def has_run():
            while select.select([ours], [], [], 0)[0]:
                os.read(ours, 65536)
            return ran.read_text().removeprefix(before).strip()

        os.write(ours, f"{line}\n".encode())
        return until(has_run, 30)

    try:
        assert enter(f"{setup}; deskhand ready") == "ready"
        assert {typed: enter(f"deskhand {typed}") for typed in LINES} == LINES
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        os.close(ours)
        os.close(theirs)
