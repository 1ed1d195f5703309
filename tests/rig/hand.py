"""The command under test, run as a user runs it."""

import json
import subprocess
import sys
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("deskhand"))


class Hand:
    def __init__(self, env, program=PROGRAM):
        self.env, self.program = env, program

    def raw(self, *argv, stdin="", seconds=120):
        return subprocess.run(
            [self.program, *map(str, argv)],
            env=self.env,
            cwd=self.env["HOME"],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=seconds,
        )

    def start(self, *argv):
        """Run a command in the background."""
        return subprocess.Popen(
            [self.program, "--json", *map(str, argv)],
            env=self.env,
            cwd=self.env["HOME"],
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def text(self, *argv, **options):
        done = self.raw(*argv, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def __call__(self, *argv, **options):
        """Run a command that must succeed, and return its data."""
        done = self.raw("--json", *argv, **options)
        assert done.returncode == 0, done.stdout + done.stderr + self.logs()
        envelope = json.loads(done.stdout)
        assert envelope["ok"] is True
        return envelope["data"]

    def fails(self, code, *argv, **options):
        """Run a command that must fail with this code and a next step, and return its error."""
        done = self.raw("--json", *argv, **options)
        envelope = json.loads(done.stdout)
        assert envelope["ok"] is False, envelope
        error = envelope["error"]
        expected = (code, 2 if code == "timeout" else 1)
        assert (error["code"], done.returncode) == expected, f"{error} {self.logs()}"
        assert error["hint"]
        return error

    def tries(self, *argv):
        """Run a command that may refuse, but not crash, and return its envelope."""
        envelope = json.loads(self.raw("--json", *argv).stdout)
        assert envelope["ok"] or envelope["error"]["code"] != "internal", self.logs()
        return envelope

    def one(self, selector):
        (element,) = self("find", selector)["elements"]
        return element

    def logs(self):
        logs = Path(self.env.get("XDG_RUNTIME_DIR", "")).glob("deskhand/*.log")
        return "".join(log.read_text() for log in logs)
