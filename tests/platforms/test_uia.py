"""Commands through the UI Automation provider, on a stand-in. Each is judged by the app's side."""

import importlib
import sys
from types import SimpleNamespace

import pytest
import uia_stand_in as uia
from in_process import Desk
from uia_stand_in import Control, Text

from deskhand.backends.windows.uia.platform import UiaPlatform
from deskhand.model.geometry import Rect

ROW, PANE = 20, (0, 100, 400, 220)


@pytest.fixture
def open_window(monkeypatch):
    monkeypatch.setitem(sys.modules, "comtypes", SimpleNamespace(COMError=uia.COMError))
    client, provider = (
        importlib.import_module(f"deskhand.backends.windows.uia.{it}")
        for it in ("client", "provider")
    )

    def open_window(*controls):
        for index, control in enumerate(controls):
            control.box = control.box or (10, 10 + 25 * index, 200, 22)
        main = Control("Window", "Main", *controls, box=(0, 0, 640, 480), NativeWindowHandle=1)
        system, popups = uia.Automation({1: main}), []
        windows = SimpleNamespace(
            popups=lambda: popups, stands_apart=lambda it: it in system.windows and it not in popups
        )
        desk = Desk(provider.UiaProvider(client.Client(uia.TYPES, system), windows), UiaPlatform())
        desk.system, desk.main, desk.popups = system, main, popups
        return desk

    return open_window


def edit(name, value="", **more):
    return Control("Edit", name, patterns="Value", ValueValue=value, ValueIsReadOnly=False, **more)


def document(text, **attributes):
    control = Control("Document", "Page", patterns="Text", box=(0, 50, 600, 300))
    control.text = Text(text, **attributes)
    return control


def scrolling(holder, count):
    """It shows ten whole rows under a header, and scrolls by whole rows, as a list view does."""
    holder.top, holder.box, hidden = 0, PANE, count - 10
    holder.patterns.add("Scroll")
    holder.properties |= {
        "ScrollVerticallyScrollable": True,
        "ScrollVerticalViewSize": 1000 / count,
        "ScrollVerticalScrollPercent": lambda: 100 * holder.top / hidden,
    }

    def scroll(across, down):
        assert across == -1 and 0 <= down <= 100
        holder.top = round(down / 100 * hidden)

    holder.on_call["SetScrollPercent"] = scroll
    return holder


def placed(control, holder, row, x=0, width=400):
    control.box = lambda: (x, 120 + (row - holder.top) * ROW, width, ROW)
    control.properties["IsOffscreen"] = lambda: not 0 <= row - holder.top < 10
    control.patterns.add("ScrollItem")
    control.on_call["ScrollIntoView"] = lambda: setattr(holder, "top", max(row - 9, 0))
    return control


def grid(count, framework="WinForm"):
    """Windows Forms names a cell after its column and row, and has its text for a value.

    See the notes on `map_uia_role` and `parse_states` in xa11y-windows/src/uia.rs.
    """
    table = Control("DataGrid", "Orders", patterns="Grid Table", GridRowCount=count)
    scrolling(table, count).properties["GridColumnCount"] = 2
    table.headers = [
        Control("HeaderItem", name, box=(200 * at, 100, 200, ROW))
        for at, name in enumerate(("Item", "Qty"))
    ]
    table.children = [Control("Header", "", *table.headers, box=(0, 100, 400, ROW))]
    for row in range(count):
        cells = []
        for column, (name, text) in enumerate((("Item", f"part {row}"), ("Qty", str(row * 2)))):
            # Qt has the text for a name, and an empty value (qwindowsuiamainprovider.cpp).
            name, text = (text, "") if framework == "Qt" else (f"{name} Row {row}", text)
            cell = Control("DataItem", name, patterns="Value TableItem GridItem", ValueValue=text)
            cell.properties |= {"FrameworkId": framework, "ValueIsReadOnly": False}
            cell.properties |= {"GridItemRow": row, "GridItemColumn": column}
            cells.append(placed(cell, table, row, 200 * column, 200))
        line = placed(Control("Custom", "", *cells, LegacyIAccessibleRole=0x1C), table, row)
        line.kids()
        table.children += cells if framework == "Qt" else [line]
    if framework == "Qt":
        table.children[:1] = table.headers
    kids = table.kids()
    table.cell = lambda row, column: (
        kids[2 + 2 * row + column] if framework == "Qt" else kids[1 + row].children[column]
    )
    return table


def songs(count, *, virtual):
    holder = scrolling(Control("List", "Songs", patterns="ItemContainer" * virtual), count)
    rows = [
        placed(Control("ListItem", f"Song {it}", patterns="SelectionItem"), holder, it)
        for it in range(count)
    ]
    holder.rows = rows
    holder.children = (lambda: rows[holder.top : holder.top + 10]) if virtual else rows
    return holder


def test_an_owned_dialog_has_its_own_tree_and_is_no_part_of_its_owners(open_window):
    # `distinct_uia_roots` in xa11y-windows/src/uia.rs: UI Automation has it inside its owner.
    save = Control("Button", "Save", patterns="Invoke", box=(120, 200, 80, 24))
    dialog = Control("Window", "Ask", save, box=(100, 100, 300, 200), NativeWindowHandle=2)
    desk = open_window(edit("Name"), dialog)
    desk.system.windows[2] = dialog
    desk.show(id=2, title="Ask", owner=1, is_dialog=True, bounds=Rect(100, 100, 300, 200))
    assert "Save" not in desk.text("snapshot", "--window", "title=Main").partition("Ask")[0]
    desk("click", "Save", "--window", "title=Ask")
    assert save.calls == ["Invoke"]


def test_toggle_buttons_and_ticked_menu_items_have_their_state(open_window):
    bold = Control("Button", "Bold", patterns="Toggle", ToggleToggleState=1)
    desk = open_window(
        bold,
        Control("MenuItem", "Wrap", patterns="Invoke Toggle", ToggleToggleState=1),
        Control("MenuItem", "Ruler", patterns="Invoke", LegacyIAccessibleState=0x10),
        Control("MenuItem", "Open", patterns="Invoke"),
        Control("Button", "Plain", patterns="Invoke"),
        Control("RadioButton", "Fast", patterns="SelectionItem", SelectionItemIsSelected=True),
    )
    for name in ("Bold", "Wrap", "Ruler", "Fast"):
        assert desk.states(name) == {"checked"}
    assert desk.states("Open") == desk.states("Plain") == set()
    desk("check", "Bold")
    assert bold.calls == []
    assert desk("uncheck", "Bold")["verified"]
    assert bold["ToggleToggleState"] == 0


def test_a_document_with_only_a_text_pattern_is_read(open_window):
    desk = open_window(document("one\r\ntwo\rthree", IsReadOnly=True))
    assert desk("text", "Page")["text"] == "one\ntwo\nthree"
    assert desk.states("Page") == {"multiline", "readonly"}


@pytest.mark.parametrize("phrase", ["one", "😀 two", "three", "o\nth"])
def test_a_phrase_is_selected_however_the_app_counts(open_window, phrase):
    desk = open_window(page := document("one\r\n\r\n😀 two\r\nthree"))
    assert desk("select-text", phrase, "--in", "Page")["verified"]
    assert page.text.selection == phrase.replace("\n", "\r\n")


def test_a_format_is_told_as_far_as_the_app_tells_it(open_window):
    desk = open_window(document("red", FontName="Arial", FontWeight=700, ForegroundColor=0xFF))
    told = desk("get", "format", "Page")["value"]
    assert (told["font"], told["bold"], told["color"]) == ("Arial", True, "#ff0000")
    assert told["italic"] is None


def test_a_terminal_is_read_and_is_not_read_only(open_window):
    terminal = Control("Text", "pwsh", patterns="Text", ClassName="TermControl")
    terminal.text = Text("PS> dir\r\nnotes.txt", IsReadOnly=True)
    desk = open_window(terminal)
    assert "notes.txt" in desk("text", "role=terminal")["text"]
    assert desk.states("role=terminal") == set()


def test_a_password_that_tells_nothing_is_filled_once_and_not_called_verified(open_window):
    field, taken = edit("Password", IsPassword=True), []
    field.on_call["SetValue"] = taken.append
    desk = open_window(field)
    assert not desk("fill", "Password", "hunter2!")["verified"]
    assert taken == ["hunter2!"]


def test_a_password_that_its_app_gives_away_is_not_shown(open_window):
    desk = open_window(edit("Password", "hunter2!", IsPassword=True))
    assert "hunter2" not in desk.text("snapshot") + desk.text("text")


def test_a_plain_edit_control_is_given_its_own_line_ends(open_window):
    notes = edit("Notes", box=(0, 50, 300, 100), FrameworkId="Win32", ClassName="Edit")
    assert open_window(notes)("fill", "Notes", "a\nb")["verified"]
    assert notes["ValueValue"] == "a\r\nb"


def test_a_name_to_save_under_is_typed_and_into_its_own_field(open_window, tmp_path):
    # ruche7/VoiceroidUtil found that the dialog heeds a path that is set only after a key.
    name = edit("File name:", AutomationId="1001", FrameworkId="Win32", ClassName="Edit")
    files = Control("List", "Items View", box=PANE)
    desk, saved = open_window(edit("Search", AutomationId="SearchEditBox"), files, name), []
    desk.show(is_dialog=True)

    def press(chord):
        if chord == "enter":
            saved.append(name["ValueValue"])
            desk.screen.windows.clear()

    desk.take_keys(press, lambda it: name.properties.update(ValueValue=name["ValueValue"] + it))
    desk("dialog", "file", str(tmp_path / "a.txt"), "--timeout", "5s")
    assert saved == [str(tmp_path / "a.txt")] and "SetValue" not in name.calls


def test_a_windows_forms_button_is_left_to_the_pointer(open_window):
    # dotnet/winforms, "InvokePattern.Invoke blocks on a menu item"; FlaUI, "Invoke() is blocking".
    button = Control("Button", "Ask", patterns="Invoke", FrameworkId="WinForm")
    assert open_window(button).error("click", "Ask", "--via", "api")["code"] == "needs_input"
    assert button.calls == []


def test_a_press_that_fails_is_not_sent_again_or_called_done(open_window):
    button = Control("Button", "Go", patterns="Invoke")
    button.fails_with = uia.TIMEOUT
    error = open_window(button).error("click", "Go")
    assert (error["delivered"], button.calls) == ("unknown", ["Invoke"])


def test_the_error_that_qt_gives_after_acting_is_no_failure(open_window):
    # EVENT_E_ALL_SUBSCRIBERS_FAILED in xa11y-windows/src/uia.rs.
    box = Control("CheckBox", "Agree", patterns="Invoke Toggle", ToggleToggleState=0)
    box.fails_with = uia.ELEMENT_NOT_AVAILABLE
    assert open_window(box)("check", "Agree")["verified"]
    assert box.calls == ["Toggle"]


@pytest.mark.parametrize("framework", ["WinForm", "Qt"])
def test_a_table_gives_what_its_cells_hold(open_window, framework):
    desk = open_window(grid(30, framework))
    rows = desk("table", "Orders")["rows"]
    assert rows == [["Item", "Qty"], *([f"part {it}", str(2 * it)] for it in range(30))]


def test_a_cell_is_filled_through_its_value(open_window):
    desk = open_window(table := grid(12))
    assert desk("fill", "name='Qty Row 1'", "7")["verified"]
    assert table.cell(1, 1)["ValueValue"] == "7"


@pytest.mark.parametrize("framework", ["WinForm", "Qt"])
@pytest.mark.parametrize("top", [0, 1234, 2990])
def test_a_long_table_costs_what_is_on_screen(open_window, framework, top):
    desk = open_window(table := grid(3000, framework))
    table.top = top
    shown = desk.text("snapshot")
    assert f"part {top}" in shown and f"part {top + 9}" in shown and "Qty" in shown
    assert f"part {top + 10}" not in shown
    assert desk.system.described + desk.system.visited < 150
    assert desk("table", "Orders", "--range", "A2001:B2001")["rows"] == [["part 1999", "3998"]]
    assert desk.system.described + desk.system.visited < 300


def test_a_far_row_of_a_long_list_is_found_and_keeps_its_ref(open_window):
    desk = open_window(holder := songs(400, virtual=False))
    desk("snapshot")
    assert desk.system.described < 30
    ref = desk.one("name='Song 390'")["ref"]
    desk("snapshot")
    desk("click", ref)
    assert "Select" in holder.rows[390].calls and holder.top > 380


def test_a_list_that_makes_its_rows_as_they_are_shown_is_paged_through(open_window):
    desk = open_window(holder := songs(45, virtual=True))
    holder.top = 5
    assert "may have more" in desk.text("table", "Songs")
    rows = desk("table", "Songs", "--all", "--timeout", "60s")["rows"]
    assert (rows, holder.top) == ([[f"Song {it}"] for it in range(45)], 5)


def test_a_lazy_list_that_stops_short_of_its_end_is_not_called_whole(open_window):
    desk = open_window(holder := songs(45, virtual=True))
    holder.on_call.clear()
    assert not desk("table", "Songs", "--all", "--timeout", "60s")["complete"]
    assert desk.error("table", "Songs", "--tail", "2", "--timeout", "60s")["code"] == "no_effect"


def test_what_xaml_has_scrolled_away_is_found_though_it_has_no_place(open_window):
    far = Control("Button", "Reset", patterns="Invoke ScrollItem", IsOffscreen=True)
    desk = open_window(Control("Pane", "", far, box=(0, 0, 600, 400)))
    assert desk.states("Reset") == {"offscreen"}
    desk("click", "Reset")
    assert far.calls == ["ScrollIntoView", "Invoke"]


def test_the_rows_of_a_branch_that_is_scrolled_away_are_in_view(open_window):
    leaf = Control("TreeItem", "Leaf", box=(20, 120, 100, ROW))
    branch = Control("TreeItem", "Branch", leaf, box=(0, 20, 100, ROW), IsOffscreen=True)
    branch.patterns.add("ExpandCollapse")
    branch.properties["ExpandCollapseExpandCollapseState"] = 1
    assert "Leaf" in open_window(Control("Tree", "Files", branch, box=PANE)).text("snapshot")


def test_an_open_drop_down_has_the_options_that_are_scrolled_away(open_window):
    options = [
        Control("ListItem", name, box=(10, y, 200, ROW), IsOffscreen=y > 500)
        for name, y in (("Near", 40), ("Far", 900))
    ]
    sizes = Control("ComboBox", "Size", *options, patterns="ExpandCollapse")
    sizes.properties["ExpandCollapseExpandCollapseState"] = 1
    desk = open_window(sizes)
    assert (desk.states("Near"), desk.states("Far")) == (set(), {"offscreen"})
    desk("collapse", "Size")
    assert desk.error("find", "Near")["code"] == "not_found"


def test_an_open_menu_is_told_once_though_two_ways_lead_to_it(open_window):
    item = Control("MenuItem", "Paste", patterns="Invoke", box=(600, 400, 100, ROW))
    menu = Control("Menu", "Context", item, box=(600, 400, 100, 100), NativeWindowHandle=7)
    desk = open_window(edit("Name"), menu)
    desk.system.windows[7] = menu
    desk.popups.append(7)
    desk.show(popups=(Rect(600, 400, 100, 100),))
    assert desk.states("Paste") == set()


def test_a_large_pane_that_tells_nothing_is_a_canvas(open_window):
    desk = open_window(edit("Name"), Control("Pane", box=(0, 100, 400, 300)))
    assert desk.one("role=canvas")
    assert "--ocr" in desk.text("find", "Nothing like it")


def test_half_a_character_in_a_name_does_not_stop_the_reading(open_window):
    assert "cut" in open_window(Control("Button", "cut \ud83d")).text("snapshot")
