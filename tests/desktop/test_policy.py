"""The policy binds reads and actions alike, and fails closed."""

import pytest
from PIL import Image


@pytest.fixture
def rule(desktop):
    path = desktop.home / ".config" / "deskhand" / "policy.toml"
    path.parent.mkdir(parents=True)
    return path.write_text


def test_read_only_allows_looking_and_nothing_else(hand, open_app, rule):
    form = open_app()
    rule("read_only = true")
    assert hand("get", "value", "Serial")["value"] == "SN-1"
    for argv in (["click", "Count"], ["launch", "mousepad"], ["window", "close"], ["press", "a"]):
        assert hand.fails("denied", *argv)["delivered"] == "no"
    form.stays(clicks=0)


@pytest.mark.parametrize("rules", ['deny_apps = ["Order-*"]', 'allow_apps = ["mousepad"]'])
def test_a_denied_app_is_out_of_sight_and_reach(hand, open_app, rule, rules):
    form = open_app()
    count = hand.one("name=Count")
    point = f"{count['bounds']['x'] + 9},{count['bounds']['y'] + 9}"
    rule(rules)
    for argv in (
        ["snapshot"],
        ["screenshot"],
        ["click", count["ref"]],
        ["get", "name", count["ref"]],
        ["click", point],
        ["element-at", point],
        ["grab", "title=Order form"],
        ["snapshot", "--app", "order-form"],
        ["quit", "order-form"],
    ):
        assert "Order form" not in str(hand.fails("denied", *argv))
    hand.fails("not_found", "grab", "title=Ord", "--timeout", "100ms")
    assert (hand("windows")["windows"], hand("apps")["apps"]) == ([], [])
    region = ",".join(map(str, count["bounds"].values()))
    with Image.open(hand("screenshot", "--region", region)["path"]) as picture:
        assert len(picture.getcolors()) == 1
    form.stays(clicks=0)


def test_a_denied_app_is_not_launched_under_any_name(desktop, hand, rule):
    rule('deny_apps = ["gnome-calculator"]')
    for name in ("gnome-calculator", "/usr/bin/gnome-calculator", "Calculator"):
        assert hand.fails("denied", "launch", name)["delivered"] == "no"
    assert desktop.run("wmctrl", "-l") == ""


def test_denied_keys_cannot_be_put_together_from_parts(hand, open_app, rule):
    form = open_app()
    hand("fill", "Name", "Ada")
    hand("focus", "Name")
    rule('deny_keys = ["Ctrl+X", "enter"]')
    hand.fails("denied", "press", "ctrl+a", "control+x", "--force")
    hand.fails("denied", "type", "more", "--submit")
    hand.fails("denied", "type", "more\n")
    hand("key-down", "ctrl")
    for argv in (["press", "x"], ["type", "x"], ["key-down", "x"]):
        hand.fails("denied", *argv)
    hand("key-up", "ctrl")
    form.stays(name="Ada")


def test_a_chord_that_ends_the_login_needs_force(hand, open_app):
    open_app()
    assert "--force" in hand.fails("denied", "press", "Ctrl+Alt+Del")["hint"]
    assert hand("press", "ctrl+alt+delete", "--force")["route"] == "keys"
