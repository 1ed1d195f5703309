"""Passwords and secrets reach the app, and nowhere else."""

from pathlib import Path

import psutil

SECRET = "xyzzy-4471"
READS = (["snapshot", "--all"], ["text"], ["find", "role=textbox"], ["diff"], ["status"])


def everything_said(hand, *more):
    answers = (hand.raw(*form, *argv) for argv in (*READS, *more) for form in ([], ["--json"]))
    return "".join(done.stdout + done.stderr for done in answers)


def test_a_password_is_in_no_output_and_no_file(desktop, hand, form):
    done = hand.raw("--verbose", "fill", "Password", "--stdin", stdin=SECRET + "\n")
    form.reaches(password=SECRET)
    said = done.stdout + done.stderr + everything_said(hand, ["get", "value", "Password"])
    assert "xyzzy" not in said
    ours = (desktop.home / "run" / "deskhand").iterdir()
    assert not [path for path in ours if path.is_file() and b"xyzzy" in path.read_bytes()]


def test_a_secret_is_masked_in_an_ordinary_field_from_then_on(desktop, hand, open_app):
    form = open_app()
    hand.env = desktop.env | {"DESKHAND_SECRET_PIN": SECRET}
    said = hand.text("fill", "Name", "--secret", "PIN")
    said += hand.text("type", "--into", "Notes", "--secret", "pin")
    form.reaches(name=SECRET, notes=SECRET)
    hand.env = desktop.env
    hand("press", "backspace")
    assert "xyzzy" not in said + everything_said(hand, ["get", "value", "Name"])
    hand.fails("not_found", "find", "value~=zzy")


def test_neither_the_daemon_nor_a_launched_app_is_given_a_secret(desktop, hand):
    hand.env = desktop.env | {"DESKHAND_SECRET_PIN": SECRET}
    app = psutil.Process(hand("launch", "mousepad")["window"]["pid"])
    daemon = psutil.Process(hand("daemon", "status")["pid"])
    for process in (app, daemon):
        assert b"xyzzy" not in Path(f"/proc/{process.pid}/environ").read_bytes()
    assert SECRET not in str(hand.fails("usage", "type", "--secret", SECRET))
