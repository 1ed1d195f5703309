"""The loop: look, act, see what changed."""

import json
import re

import pytest

from rig import until

pytestmark = pytest.mark.every_compositor

UNICODE = "héllo <世界> ÉÑß 😀"


def names(elements):
    return [element["name"] for element in elements]


def test_the_form_reads_the_same_in_every_toolkit(hand, form):
    elements = hand("snapshot")["elements"]
    seen = {(element["role"], element["name"]): element for element in elements}
    expected = {
        ("textbox", "Name"),
        ("textbox", "Notes"),
        ("checkbox", "Subscribe"),
        ("combobox", "Country"),
        ("slider", "Volume"),
        ("button", "Count"),
        ("text", "Clicks: 0"),
    }
    assert expected <= seen.keys()
    assert seen["textbox", "Serial"]["value"] == "SN-1"
    assert "disabled" in seen["button", "Locked"]["states"]
    assert "disabled" not in seen["button", "Count"]["states"]
    assert re.fullmatch(r"@b\d+", seen["button", "Count"]["ref"])
    assert not [name for name in names(elements) if name.startswith("Gtk")]


def test_a_click_answers_with_what_it_changed(hand, form):
    outcome = hand("click", hand.one("role=button name=Count")["ref"])
    form.stays(clicks=1)
    assert outcome["changed"] is True
    assert "Clicks: 1" in names(outcome["diff"]["added"] + outcome["diff"]["changed"])


def test_fill_replaces_the_text(hand, form):
    hand("fill", "Name", "first")
    hand("fill", "Name", UNICODE)
    form.reaches(name=UNICODE)
    assert hand("get", "value", "role=textbox name=Name")["value"] == UNICODE


def test_type_and_press(hand, form):
    hand("type", "Adax", "--into", "Name")
    hand("press", "backspace")
    form.reaches(name="Ada")


def test_twins_are_ambiguous_until_scoped(hand, form):
    error = hand.fails("ambiguous", "click", "Remove")
    assert (len(error["details"]["candidates"]), error["delivered"]) == (2, "no")
    hand("click", 'name="Order 2" >> role=button')
    form.stays(removed=[2])


def test_a_ref_outlives_snapshots_but_not_its_element(hand, form):
    first, second = (
        element["ref"] for element in hand("find", "role=button name=Remove")["elements"]
    )
    hand("click", first)
    hand("snapshot")
    assert hand.one("role=button name=Remove")["ref"] == second
    hand.fails("stale_ref", "click", first)
    form.stays(removed=[1])


def test_disabled_and_read_only_controls_are_refused(hand, form):
    hand.fails("disabled", "click", "Locked", "--timeout", "300ms")
    hand.fails("read_only", "fill", "Serial", "SN-2")
    form.stays(locked=None, serial=None)


def test_a_modal_dialog_opens_and_is_answered(hand, form):
    assert "OK" in names(hand("click", "Ask", "--expect", "role=button name=OK")["diff"]["added"])
    hand("click", "OK")
    form.reaches(answer="ok")
    hand("click", "Count")
    form.reaches(clicks=1)


def test_part_of_a_name_is_not_enough_to_act_on(hand, open_app):
    form = open_app()
    assert "Count" in names(
        hand.fails("not_found", "click", "Coun", "--timeout", "300ms")["details"]["candidates"]
    )
    form.stays(clicks=0)


def test_a_click_that_changes_nothing_says_so(hand, open_app):
    open_app()
    assert hand("click", "Nothing")["changed"] is False


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_work_goes_on_behind_the_users_window(desktop, hand, open_app, bystander, toolkit):
    form = open_app(toolkit)
    typed, pointer = bystander(), desktop.pointer()
    hand("click", "Count", "--via", "api")
    hand("fill", "Name", "Ada", "--via", "api")
    form.reaches(clicks=1, name="Ada")
    assert (desktop.active_title(), desktop.pointer(), typed()) == ("Bystander", pointer, "")


def test_keys_need_a_named_window(hand, bystander):
    typed = bystander()
    assert "grab" in hand.fails("usage", "type", "ls")["hint"]
    assert typed() == ""


def test_what_was_already_so_is_no_proof(hand, open_app):
    open_app()
    assert (
        hand.fails("timeout", "click", "Nothing", "--expect", "Idle", "--timeout", "500ms")[
            "delivered"
        ]
        == "yes"
    )


@pytest.mark.x11_only
def test_a_password_that_the_user_typed_is_not_shown(desktop, hand, form):
    hand("focus", "Password", "--via", "input")
    desktop.run("xdotool", "windowactivate", "--sync", form.xid, "type", "xyzzy")
    form.reaches(password="xyzzy")
    assert "xyzzy" not in json.dumps([hand("snapshot", "--all"), hand("text")])
    hand.fails("not_found", "find", "value~=xyz")


def test_wait_and_its_exit_status(hand, open_app):
    open_app()
    hand.fails("timeout", "wait", "--text", "Finished", "--timeout", "200ms")
    hand("click", "Later")
    hand("wait", "--text", "Finished")


def test_usage_errors_are_envelopes_with_a_hint(hand):
    assert "snapshot" in json.dumps(hand.fails("usage", "snapshto"))
    hand.fails("usage", "click", 'name="unclosed')


def test_an_editor_saves_a_file(desktop, hand):
    assert len(hand.text("launch", "mousepad")) < 600
    hand("fill", "role=textbox", UNICODE)
    hand("press", "ctrl+s", "--expect", "role=textbox name=Name")
    saved = desktop.home / "note.txt"
    hand("fill", "role=textbox name=Name", saved)
    hand("click", "role=button name=Save")
    assert until(lambda: saved.exists() and saved.read_text().strip() == UNICODE)
