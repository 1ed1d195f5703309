"""Reading policy.toml."""

import pytest

from deskhand.backends.mock.widgets import Widget


@pytest.fixture
def under(bench, tmp_path):
    def run(data, *words, user=None):
        (tmp_path / "extra.toml").write_bytes(data)
        if user:
            (tmp_path / "deskhand").mkdir(exist_ok=True)
            (tmp_path / "deskhand" / "policy.toml").write_bytes(user)
        env = {"DESKHAND_POLICY": str(tmp_path / "extra.toml"), "XDG_CONFIG_HOME": str(tmp_path)}
        return bench(Widget("button", "Go"), env=env).answer(*words).error

    return run


@pytest.mark.parametrize(
    "data",
    [
        b'version = 1\ndeny_apps = ["mock"]\n',
        b'\xef\xbb\xbf# mine\r\n\r\ndeny_apps = [\r\n  " Mock ",\r\n]\r\n',
        b'Deny-Apps = ["MO*"]',
        b"allow_apps = []",
    ],
)
def test_a_policy_as_people_save_it_binds(under, data):
    assert under(data, "snapshot").message == "the policy does not allow this window's app"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"read_only = tru", "line 1"),
        (b'read_only = "false"', "true or false"),
        (b'deny_app = ["x"]', "the nearest is deny_apps"),
        (b'deny_apps = "x"', "a list of names"),
        (b'deny_keys = ["ctrl+entr"]', "the nearest is enter"),
        (b"read_only = false\nREAD_ONLY = true", "twice"),
        (b"version = 2", "version 1"),
        ("read_only = true".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_policy_that_cannot_be_read_denies_even_looking_and_names_the_cause(under, data, cause):
    error = under(data, "snapshot")
    assert (error.code, cause in error.message) == ("denied", True)


def test_a_second_file_can_only_narrow(under):
    assert under(b"read_only = false", "click", "Go") is None
    assert under(b"read_only = false", "click", "Go", user=b"read_only = true").code == "denied"
    assert under(b'allow_apps = ["mock"]', "text", user=b'allow_apps = ["x"]').code == "denied"


def test_a_named_file_that_is_missing_denies(bench):
    assert bench(env={"DESKHAND_POLICY": "/nowhere/policy.toml"})("snapshot") == "denied"
