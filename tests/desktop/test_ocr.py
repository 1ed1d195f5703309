"""Apps with no tree, read from their pixels."""

from rig import pixels


def read(hand):
    return [it for it in hand("snapshot", "--ocr")["elements"] if it["role"] == "text"]


def test_text_from_pixels_has_refs_that_last_until_it_changes(desktop, hand, open_app):
    form = open_app("tk")
    assert "--ocr" in hand("snapshot")["notes"][0]
    refs = {it["name"]: it["ref"] for it in read(hand) if it["source"] == "ocr"}
    assert len(hand("snapshot")["elements"]) == 1
    desktop.run("xdotool", "windowmove", "--sync", form.xid, 50, 50)
    pixels.green_window(desktop, 50, 50)
    hand("click", refs["Count"], "--expect", "Clicks: 1")
    hand("click", refs["Count"], "--expect", "Clicks: 2")
    hand.fails("stale_ref", "click", refs["Clicks: 0"])
    hand.fails("needs_input", "click", refs["Count"], "--via", "api")
    form.stays(clicks=2)


def test_a_ref_does_not_pass_to_the_row_that_moves_into_its_place(hand, open_app):
    orders = open_app("tk", "orders")
    first, _, last = (it["ref"] for it in read(hand) if it["name"] == "Delete")
    hand("click", first, "--expect-gone", "Apples")
    hand.fails("stale_ref", "click", first)
    hand.fails("stale_ref", "click", last)
    orders.stays(deleted=["Apples"])


def test_each_item_of_a_menu_bar_can_be_opened(hand, open_app):
    orders = open_app("tk", "orders")
    assert [it["name"] for it in read(hand)][:3] == ["File", "Edit", "View"]
    hand("click", "View", "--expect", "Export")
    hand("click", "Export")
    orders.reaches(chosen="View")


def test_what_the_tree_tells_is_not_told_twice(hand, open_app):
    open_app()
    elements = hand("snapshot", "--ocr")["elements"]
    assert [it["source"] for it in elements if it["name"] in ("Count", "Clicks: 0")] == [
        "native"
    ] * 2
