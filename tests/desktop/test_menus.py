"""Menus, and dialogs of every kind."""

import pytest

from rig import TOOLKITS, WEB

pytestmark = pytest.mark.every_compositor

NATIVE = [toolkit for toolkit in TOOLKITS if toolkit not in WEB]


@pytest.fixture(params=NATIVE)
def native(request, open_app):
    return open_app(request.param, "gallery")


def names(result):
    return [item["name"] for item in result["items"]]


def has_open_menu(hand):
    return any(element["role"] == "menuitem" for element in hand("snapshot")["elements"])


@pytest.mark.parametrize("via", ["auto", "input"])
def test_a_path_leads_through_the_menu_bar(hand, native, via, record_property):
    outcome = hand("menu", "file > export > pdf", "--via", via)
    native.reaches(chosen="PDF")
    if via == "auto":
        record_property("route", ("menu bar", outcome["route"]))
    ticked = hand("menu", "View > Grid", "--via", via)
    if ticked["route"] == "api" and not native.toolkit.startswith("gtk4"):
        assert (ticked["changed"], ticked["target"]["states"]) == (True, ["checked"])
    native.reaches(grid=True)
    assert not has_open_menu(hand)


def test_menus_are_listed_and_left_closed(hand, native):
    assert names(hand("menu", "list"))[:2] == ["File", "View"]
    items = hand("menu", "list", "File")["items"]
    assert [(it["name"], it["submenu"], it["states"]) for it in items] == [
        ("New", False, []),
        ("Export", True, []),
        ("Print", False, ["disabled"]),
    ]
    assert not has_open_menu(hand)


def test_a_wrong_path_lists_what_is_there_and_leaves_no_menu_open(hand, native):
    error = hand.fails("not_found", "menu", "File > Export > Word")
    assert ("PDF" in error["message"], error["delivered"]) == (True, "no")
    hand.fails("disabled", "menu", "File > Print")
    assert "View" in hand.fails("not_found", "menu", "Tools > Options")["message"]
    assert not has_open_menu(hand)
    native.stays(chosen=None)


def test_menu_buttons_and_context_menus(hand, gallery):
    hand("menu", "More > About")
    gallery.reaches(chosen="About")
    added = hand("right-click", "Parcel")["diff"]["added"]
    assert "Rename" in [element["name"] for element in added]
    assert names(hand("menu", "list")) == ["Rename", "Delete"]
    hand("menu", "Delete")
    gallery.reaches(chosen="Delete")


def test_a_dialog_is_read_accepted_and_cancelled(hand, form):
    assert hand("dialog")["dialog"] is None
    hand("click", "Ask", "--expect", "role=button name=OK")
    dialog = hand("dialog")
    assert "Send the order?" in dialog["text"]
    assert {"OK", "Cancel"} <= {button["name"] for button in dialog["buttons"]}
    hand("dialog", "cancel")
    form.reaches(answer="cancel")
    hand("click", "Ask")
    hand("dialog", "accept")
    form.reaches(answer="ok")
    hand.fails("not_found", "dialog", "accept", "--timeout", "200ms")


def test_dialogs_are_answered_in_other_languages_but_never_by_a_guess(hand, gallery):
    for opener, verb, answer in (
        ("German", "accept", "Senden"),
        ("German", "cancel", "Abbrechen"),
        ("Japanese", "accept", "保存(_S)"),
        ("Japanese", "cancel", "キャンセル(_C)"),
    ):
        hand("click", opener)
        hand("dialog", verb)
        gallery.reaches(answer=answer)
    hand("click", "Unclear", "--expect", "Archive")
    hand.fails("ambiguous", "dialog", "accept")
    gallery.stays(answer="キャンセル(_C)")


def test_a_file_is_chosen_to_store_and_to_load(desktop, hand, native):
    hand("click", "Store")
    hand("dialog", "file", "neue Grüße.txt")
    native.reaches(file=str(desktop.home / "neue Grüße.txt"))
    (desktop.home / "old.txt").touch()
    (desktop.home / "old.txt.bak").touch()
    hand("click", "Load")
    hand.fails("not_found", "dialog", "file", "nowhere/old.txt")
    hand("dialog", "file", "old.txt")
    native.reaches(file=str(desktop.home / "old.txt"))


def test_a_path_does_not_go_into_a_field_that_the_app_has_added(desktop, hand, open_app):
    app = open_app("gtk3", "hostile")
    (folder := desktop.home / "out").mkdir()
    hand("click", "Extract")
    hand("dialog", "file", "out")
    app.reaches(folder=str(folder), pattern="")


def test_a_chooser_that_gives_way_to_a_complaint_is_not_verified(hand, open_app):
    open_app("gtk3", "gallery")
    hand("click", "Store")
    outcome = hand("dialog", "file", "note.refused")
    assert "Retry" in [element["name"] for element in outcome["diff"]["added"]]
    assert outcome["verified"] is None


@pytest.mark.x11_only
def test_a_key_in_a_dialog_that_a_call_opened_does_not_hang_the_app(desktop, hand, open_app):
    form = open_app("gtk3")
    assert hand("click", "Ask")["route"] == "api"
    hand("daemon", "stop")
    desktop.run("xdotool", "windowactivate", "--sync", desktop.window("^Confirm$"), "key", "Escape")
    form.reaches(answer="cancel")


def test_a_menu_button_is_one_button_while_its_menu_is_open(hand, open_app):
    open_app("gtk4", "gallery")
    hand("click", "role=button name=More", "--expect", "About")
    assert len(hand("find", "role=button name=More")["elements"]) == 1


@pytest.mark.slow
@pytest.mark.x11_only
def test_an_item_that_wxwidgets_disables_as_its_menu_opens_is_not_pressed(hand):
    hand("launch", "poedit")
    hand("menu", "File > New…", "--expect", "Cancel")
    hand("dialog", "cancel")
    hand.fails("disabled", "menu", "View > Show Sidebar")
    hand("quit", "poedit", "--force")
