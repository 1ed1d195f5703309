"""Every kind of control, in every toolkit. The routes that work go into the docs' table."""

import pytest

from rig import TOOLKITS, WEB

pytestmark = pytest.mark.every_compositor

NATIVE = [toolkit for toolkit in TOOLKITS if toolkit not in WEB]


@pytest.fixture
def work(hand, record_property):
    """Run an action, and record its route for the control that it names."""

    def run(control, *argv, **options):
        outcome = hand(*argv, **options)
        record_property("route", (control, outcome["route"]))
        return outcome

    return run


def test_a_button_is_pressed_and_a_field_filled(work, form):
    work("button", "click", "Count")
    assert work("text field", "fill", "Name", "Ada")["verified"] is True
    form.stays(clicks=1, name="Ada")


def test_check_is_idempotent(hand, work, form):
    assert work("check box", "check", "Subscribe")["verified"] is True
    assert hand("check", "Subscribe")["route"] is None
    form.stays(subscribe=True)
    hand("toggle", "Subscribe")
    work("radio button", "check", "Large")
    form.reaches(subscribe=False, size="large")


def test_a_verb_that_does_not_fit_presses_nothing(hand, open_app):
    form = open_app()
    for verb in (["check"], ["expand"], ["select-all"], ["clear"]):
        error = hand.fails("unsupported", *verb, "role=button name=Count")
        assert error["delivered"] == "no"
    hand.fails("unsupported", "select", "role=button name=Count", "Japan")
    hand.fails("unsupported", "uncheck", "Small")
    form.stays(clicks=0, size=None)


def test_a_slider_takes_a_value_in_its_range_only(hand, work, form):
    assert work("slider", "fill", "Volume", "40")["verified"] is True
    form.reaches(volume=40)
    assert "0 to 100" in hand.fails("usage", "fill", "Volume", "400")["message"]
    hand("fill", "Volume", "37", "--via", "input")
    form.stays(volume=37)


def test_several_lines_and_clear(hand, work, form):
    work("text area", "fill", "Notes", "--stdin", stdin="one\r\n\ttwo")
    form.reaches(notes="one\n\ttwo")
    hand.fails("usage", "fill", "Name", "one\ntwo")
    hand("clear", "Notes")
    form.stays(notes="", name=None)


def test_a_row_far_down_a_list(hand, work, form, desktop):
    # On a whole screen the list may have room for all its rows.
    assert hand("snapshot")["omitted"] > 0 or desktop.needs_fullscreen
    hand("click", "Item 27")
    form.reaches(item="Item 27")
    work("list", "select", "Items", "Item 2")
    form.reaches(item="Item 2")
    assert "Item 29" in hand.fails("not_found", "select", "Items", "Item 99")["message"]


def test_select_is_right_or_fails_where_options_have_no_names(hand, form):
    done = hand.raw("select", "Country", "Norway")
    assert done.returncode == 0 or form.toolkit.startswith("gtk4")
    form.stays(country="Norway" if done.returncode == 0 else None)
    hand("click", "Count", "--via", "input")
    form.reaches(clicks=1)


def test_a_drop_down_reaches_the_apps_own_handler(hand, work, gallery):
    work("drop-down", "select", "Colour", "Green")
    gallery.reaches(colour="Green")
    hand("select", "Colour", "Grey 57")
    gallery.reaches(colour="Grey 57")
    assert hand("get", "value", "role=combobox name=Colour")["value"] == "Grey 57"
    assert "Grey" in str(hand.fails("not_found", "select", "Colour", "Mauve")["details"])
    gallery.stays(colour="Grey 57")


def test_small_controls(hand, work, gallery):
    work("spin button", "fill", "Quantity", "7")
    hand.fails("usage", "fill", "Quantity", "11")
    work("editable combo box", "fill", "Font", "Serif")
    work("switch", "check", "Wifi")
    # GTK 4.8 shows a toggle button that is off as a plain button.
    work("toggle button", "click" if gallery.toolkit == "gtk4" else "check", "Bold")
    hand("click", "Synchronise")
    gallery.reaches(quantity=7, font="Serif", wifi=True, bold=True, chosen="Synchronise")


def test_a_tab_shows_its_page_and_hides_the_other(hand, work, gallery):
    work("tab", "select", "role=tablist index=-1", "Second")
    gallery.reaches(tab=1)
    text = hand("text")["text"]
    assert ("Second page" in text, "First page" in text) == (True, False)


def test_a_branch_opens_and_closes(hand, work, gallery):
    outcome = work("tree branch", "expand", "Fruit")
    gallery.reaches(fruit_open=True)
    assert "Apple" in [element["name"] for element in outcome["diff"]["added"]]
    assert hand("expand", "Fruit")["route"] is None
    hand("collapse", "Fruit")
    gallery.reaches(fruit_open=False)


@pytest.mark.parametrize("toolkit", [toolkit for toolkit in TOOLKITS if toolkit != "qt"])
def test_a_folded_section_opens(hand, work, open_app, toolkit):
    gallery = open_app(toolkit, "gallery")
    work("folded section", "expand", "Details")
    gallery.reaches(details=True)
    assert hand("is", "visible", "Fine print")["value"] is True


def test_a_table_is_read_as_rows_and_its_csv_holds_no_formula(hand, gallery):
    rows = [["Product", "Price"], ["Tea", "3"], ["=cmd()", "-4"]]
    assert hand("table", "Prices")["rows"] == rows
    assert hand("table", "Prices", "--range", "B2:B3")["rows"] == [["3"], ["-4"]]
    assert hand.text("table", "Prices", "--csv") == "Product,Price\nTea,3\n'=cmd(),-4\n"
    assert hand("get", "text", "Prices >> cell=A2")["value"] == "Tea"
    assert "B3" in hand.fails("not_found", "table", "Prices", "--range", "F9")["message"]
    hand.fails("not_found", "get", "text", "Prices >> cell=F9")


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_cell_is_edited(hand, work, open_app, toolkit):
    gallery = open_app(toolkit, "gallery")
    work("table cell", "fill", "Prices >> cell=B2", "12")
    gallery.reaches(price="12")


@pytest.mark.parametrize("toolkit", WEB)
def test_rich_text_is_read_and_replaced(hand, work, open_app, toolkit):
    gallery = open_app(toolkit, "gallery")
    assert hand("get", "value", "Letter")["value"] == "Dear reader\nYours"
    assert work("rich text", "fill", "Letter", "Grüße")["verified"] is True
    gallery.reaches(letter="Grüße")


def test_clicks_with_modifiers_counts_and_select_all(hand, gallery):
    hand("click", "Ann")
    hand("click", "Cy", "--modifiers", "ctrl")
    gallery.reaches(guests=["Ann", "Cy"])
    hand("select-all", "Guests")
    gallery.reaches(guests=["Ann", "Bo", "Cy"])
    hand("select", "Guests", "Cy")
    gallery.reaches(guests=["Cy"])
    hand("click", "Bo")
    hand("click", "Bo")
    gallery.stays(opened=None)
    hand("double-click", "Bo")
    gallery.reaches(opened="Bo")


def test_hover_and_drag(hand, gallery):
    hand("hover", "Van")
    gallery.reaches(hovered=True)
    hand("drag", "Parcel", "Van")
    gallery.reaches(dropped="parcel")


@pytest.mark.needs_places
def test_a_drag_crosses_from_one_app_to_another(desktop, hand, open_app):
    source = open_app("gtk3", "gallery")
    desktop.move(source.xid, 0, 30)
    parcel = hand.one("Parcel")["ref"]
    target = open_app("qt", "gallery")
    desktop.move(target.xid, 850, 30)
    hand("drag", parcel, hand.one("Van")["ref"])
    target.reaches(dropped="parcel")


def test_the_mouse_is_worked_step_by_step(desktop, hand, open_app):
    form = open_app()
    box = hand("get", "bounds", "Count")["value"]
    x, y = box["x"] + 9, box["y"] + 9
    assert hand("element-at", f"{x},{y}")["element"]["name"] == "Count"
    hand("mouse", "move", f"{x},{y}")
    assert desktop.pointer() == [f"x:{x}", f"y:{y}"]
    assert hand("mouse", "position") == {"x": x, "y": y}
    hand("mouse", "down")
    form.stays(clicks=0)
    hand("mouse", "up")
    form.reaches(clicks=1)


@pytest.mark.needs_places
def test_real_clicks_land_wherever_the_window_is(desktop, hand, form):
    desktop.move(form.xid, 230, 140)
    pointer = desktop.pointer()
    assert hand("click", "Count", "--via", "input")["route"] == "pointer"
    form.stays(clicks=1)
    assert desktop.pointer() == pointer


def test_a_scrolled_away_button_is_brought_into_view(hand, gallery):
    assert hand("is", "visible", "Step 25")["value"] is False
    hand("click", "Step 25", "--via", "input")
    gallery.reaches(step=25)
    hand("scroll-to", "Step 1")
    assert hand("is", "visible", "Step 1")["value"] is True


@pytest.mark.needs_places
def test_scrolling_answers_with_what_came_into_view(hand, form):
    added = hand("scroll", "down", "3", "--on", "Items")["diff"]["added"]
    seen = [element["name"] for element in hand("snapshot")["elements"]]
    assert added
    assert "Item 0" not in seen
    assert {element["name"] for element in added} <= set(seen)


def test_a_row_that_is_made_only_when_shown_is_found(hand, gallery):
    hand("select", "Songs", "Song 230")
    gallery.reaches(song="Song 230")


@pytest.mark.parametrize("toolkit", [it for it in TOOLKITS if it.startswith("gtk4")])
@pytest.mark.slow
def test_reading_a_list_that_has_not_made_all_its_rows_says_so(hand, open_app, toolkit):
    open_app(toolkit, "gallery")
    shown = hand("snapshot", "--in", "Songs")
    assert shown["omitted"] or "may have more" in shown["notes"][0]
    assert "notes" not in hand("table", "Prices")
    readings = ("text",), ("get", "text", "Songs"), ("table", "Songs", "--csv")
    for argv in (*readings, ("find", "Song", "--count", "--timeout", "100ms")):
        done = hand.raw(*argv)
        assert (done.returncode, "may have more" in done.stderr) == (0, True), argv
        assert "note" not in done.stdout
        assert "may have more" in hand(*argv)["notes"][0]
    missing = hand.fails("not_found", "find", "Song 499", "--timeout", "100ms")
    assert "may have more" in missing["message"]
    whole = hand(*hand("text")["notes"][0].split("deskhand ")[1].split())
    assert whole["rows"] == [[f"Song {it}"] for it in range(len(whole["rows"]))]
    assert (whole["complete"], len(whole["rows"]) >= 500) == (True, True)
    assert "notes" not in hand("find", "role=button name=Load")


@pytest.mark.parametrize("toolkit", WEB)
def test_a_click_does_not_land_on_what_covers_its_target(hand, open_app, toolkit):
    gallery = open_app(toolkit, "gallery")
    hand.fails("covered", "click", "Beneath", "--via", "input")
    gallery.stays(chosen=None)


def test_focus_moves_and_is_read_back(hand, form):
    assert hand("focus", "Subscribe")["verified"] is True
    assert hand("focused")["element"]["name"] == "Subscribe"
    hand("press", "space")
    form.stays(subscribe=True, notes=None)


@pytest.mark.parametrize("toolkit", WEB)
def test_fill_gives_the_text_asked_for_in_a_field_that_completes_it(hand, open_app, toolkit):
    gallery = open_app(toolkit, "gallery")
    assert hand("fill", "City", "Os")["verified"] is True
    gallery.reaches(city="Os")


def test_an_option_in_a_submenu_is_chosen_and_its_heading_is_none(hand, open_app):
    app = open_app("gtk3", "hostile")
    assert "Oslo" in hand.fails("not_found", "select", "role=combobox", "Europe")["message"]
    app.stays(place=None)
    assert hand("select", "role=combobox", "Oslo")["target"]["value"] == "Oslo"
    app.reaches(place="Oslo")


def test_a_date_field_takes_a_date_that_it_refuses_key_by_key(hand, open_app):
    ledger = open_app("qt", "ledger")
    assert hand("fill", "Due", "5 Mar 2028")["verified"] is True
    ledger.reaches(due="2028-03-05")


def test_keys_after_a_fill_go_to_the_field(hand, form):
    hand("focus", "Notes")
    hand("fill", "Name", "Ada")
    hand("press", "backspace")
    form.reaches(name="Ad")
    hand("fill", "Notes", "one")
    hand("type", " two")
    form.reaches(name="Ad", notes="one two")
    hand("fill", "Name", "Bo")
    hand("focus", "Notes")
    hand("type", "!")
    form.reaches(name="Bo", notes="one two!")


@pytest.mark.parametrize("toolkit", WEB)
def test_enter_after_a_number_sends_its_form(hand, open_app, toolkit):
    sales = open_app(toolkit, "sales")
    hand("fill", "Count", "5")
    hand("press", "enter")
    sales.reaches(sent="5")


# A headless compositor has no keyboard, without which GTK 3 tells of no focus.
@pytest.mark.x11_only
@pytest.mark.parametrize(("toolkit", "kind"), [("gtk3", "hostile"), ("qt", "ledger")])
def test_a_field_that_is_taken_only_when_it_is_left_is_left(hand, open_app, toolkit, kind):
    app = open_app(toolkit, kind)
    hand("window", "focus")
    assert hand("fill", "Payee", "Ada")["route"] == "api"
    assert hand("click", "Book")["route"] == "api"
    app.reaches(booked="Ada")


@pytest.mark.x11_only
def test_a_field_is_left_for_a_number_too(hand, open_app):
    app = open_app("gtk3", "hostile")
    hand("window", "focus")
    hand("fill", "Payee", "Ada")
    hand("fill", "Capped", "20")
    hand("click", "Book")
    app.reaches(booked="Ada")
