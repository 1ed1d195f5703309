"""The files under tests/stored were written for version 0.1.0, and are never edited."""

import shutil
from pathlib import Path

import pytest

from deskhand.engine.session.policy import Policy
from deskhand.model.errors import DeskhandError
from deskhand.model.keys import parse_chord

from rig.apps import APPS, SYSTEM_PYTHON, Account

STORED = Path(__file__).parents[1] / "stored"


def test_a_stored_flow_runs(desktop, hand):
    hand.env = hand.env | {"DESKHAND_SECRET_PW": "hunter2!"}
    given = {"python": SYSTEM_PYTHON, "app": APPS / "form_gtk.py", "name": "Ada"}
    ran = hand("run", STORED / "flow.yaml", *(f"--var={key}={it}" for key, it in given.items()))
    assert len(ran["steps"]) == 20
    Account(desktop.home / "state.json").reaches(
        name="Ada",
        password="hunter2!",
        notes="007 no 1.50 ${name}",
        country="Japan",
        clicks=1,
        subscribe=True,
    )


def test_a_stored_policy_binds(tmp_path):
    (tmp_path / "deskhand").mkdir()
    shutil.copy(STORED / "policy.toml", tmp_path / "deskhand")
    policy = Policy.of({"XDG_CONFIG_HOME": str(tmp_path)}, "/")
    apps = (["mock"], ["LibreOffice-calc"], ["other"], ["mock", "keepassxc"], ["mock", "qterminal"])
    assert [policy.allows_app(names) for names in apps] == [True, True, False, False, False]
    policy.check_change()
    policy.check_keys([parse_chord("ctrl+s")])
    for chord in ("ctrl+q", "alt+f4"):
        with pytest.raises(DeskhandError, match="does not allow"):
            policy.check_keys([parse_chord(chord)])
