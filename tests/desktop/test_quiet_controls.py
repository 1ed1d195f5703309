"""Controls that tell little: those with no name, their own actions, and editors inside lists."""

import json

import pytest

from deskhand import Desktop
from deskhand.model.icons import icon_name

from rig import until

NAMELESS = """
    def button(word):
        it = Gtk.Button(); it.connect('clicked', lambda _: log(word)); return it
    def row(*widgets):
        line = Gtk.Box(); [line.add(it) for it in widgets]; add(line)
    tool = Gtk.EventBox(tooltip_text='Move Tool: Move layers'); tool.add(button('move')); add(tool)
    row(Gtk.Label(label='Ink:'), button('ink'))
    row(Gtk.Label(label='Order 1'), button('delete'))
    row(Gtk.Label(label='Width'), Gtk.Entry(), Gtk.Label(label='Depth:'), depth := Gtk.Entry())
    add(Gtk.Button(label='Plain')); depth.connect('changed', lambda it: log(it.get_text()))
"""
LAYERS = """
    rows = Gtk.ListStore(str); rows.append(['Sky']); rows.append(['Sea'])
    view, cell = Gtk.TreeView(model=rows), Gtk.CellRendererText(editable=True)
    view.append_column(Gtk.TreeViewColumn('Layer', cell, text=0)); add(view)
    cell.connect('edited', lambda _, row, text: log([row, text]))
    view.connect('row-activated', lambda _, row, column: log(str(row)))
"""
TICK = {
    "gtk3": "add(it := Gtk.CheckButton(label='Tick')); it.connect('toggled', lambda _: log(1))",
    "qt": "add(it := QCheckBox('Tick')); it.toggled.connect(lambda _: log(1))",
    "devtools": "<label><input type=checkbox onchange='log(1)'>Tick</label>",
}


def named(hand, *roles):
    elements = hand("snapshot")["elements"]
    return [(it["name"], it.get("inferred")) for it in elements if it["role"] in roles]


def test_a_name_is_inferred_only_where_it_is_likely_and_says_so(hand, open_case):
    case = open_case("gtk3", NAMELESS)
    buttons = [("Move Tool", "tooltip"), ("Ink:", "beside"), ("", None), ("Plain", None)]
    assert named(hand, "button") == buttons
    assert named(hand, "textbox") == [("Width", "beside"), ("Depth:", "beside")]
    assert 'button "Move Tool"? (api)' in hand.text("click", "Move Tool")
    assert 'button "Plain"\n' in hand.text("snapshot")
    assert hand("fill", "Depth", "7")["verified"]
    assert case.log == ["move", "7"]


@pytest.mark.parametrize(
    ("classes", "source", "name"),
    [
        ("fa-solid fa-lg fa-trash-can", "", "trash can"),
        ("", "https://host.invalid/icons/zoom_in.svg?v=3", "zoom in"),
        ("icon-button", "/static/3f9a1c77.png", ""),
        ("", "data:image/png;base64,aa/bb", ""),
    ],
)
def test_an_icon_is_named_by_its_class_or_file(classes, source, name):
    assert icon_name(classes, source) == name


def test_a_page_with_an_icon_and_a_wrapper_that_has_no_box(hand, open_case):
    case = open_case(
        "firefox",
        """<button class=icon-trash style='padding: 20px' onclick='log(1)'></button>
        <form aria-label=Contact style='display: contents'><input aria-label=Town></form>
        <div>Rows <input> Columns <input></div><div><p>X:</p><p>Y:</p><input><input></div>""",
    )
    found = named(hand, "button", "textbox")[-6:]
    assert found[:2] == [("trash", "icon"), ("Town", None)]
    assert [name for name, _ in found[2:]] == ["Rows", "Columns", "", ""]
    hand("click", "trash")
    assert case.log == [1]


@pytest.mark.parametrize(
    ("toolkit", "action"),
    [("gtk3", "click"), ("qt", "Toggle"), ("devtools", "click")],
)
def test_an_action_is_listed_and_performed(hand, open_case, toolkit, action):
    case = open_case(toolkit, TICK[toolkit])
    assert action.lower() in hand("get", "actions", "role=checkbox")["value"]
    refusal = hand.fails("unsupported", "perform", "Tick", "fly")
    assert action.lower() in refusal["message"] and refusal["delivered"] == "no"
    outcome = hand("perform", "Tick", action)
    assert "checked" in outcome["target"]["states"]
    assert outcome["verified"] is (True if action == "Toggle" else None)
    assert case.log == [1]


def test_an_action_through_the_library_of_other_systems(hand, open_case):
    hand("session", "open", "--backend", "xa11y")
    case = open_case("qt", "add(QPushButton('Go', clicked=lambda: log(1)))")
    assert "press" in hand("get", "actions", "Go")["value"]
    hand("perform", "Go", "press")
    assert case.log == [1]


def test_an_action_from_python_in_a_flow_and_under_a_policy(desktop, hand, open_case):
    case = open_case("gtk3", LAYERS)
    with Desktop(env=desktop.env) as own:
        sky = own.window("title=Case").locator("Sky")
        assert "activate" in sky.actions()
        sky.perform("activate")
    hand("trace", "start")
    hand("perform", hand.one("name=Sea")["ref"], "activate")
    hand("trace", "stop")
    hand("trace", "export", "flow.yaml")
    hand("run", "flow.yaml")
    (folder := desktop.home / ".config/deskhand").mkdir(parents=True)
    (folder / "policy.toml").write_text("read_only = true")
    hand.fails("denied", "perform", "Sea", "activate")
    assert case.log == ["0", "1", "1"]


ICONS = """
store = Gtk.ListStore(str); store.append(["one.txt"]); store.append(["two.txt"])
view = Gtk.IconView(model=store, text_column=0); add(view)
view.connect("selection-changed", lambda it: log([str(at) for at in it.get_selected_items()]))
"""


def test_an_icon_view_is_a_list_of_its_captions(hand, open_case):
    case = open_case("gtk3", ICONS)
    assert hand("table")["rows"] == [["one.txt"], ["two.txt"]]
    hand("click", "two.txt")
    assert until(lambda: case.log[-1:] == [["1"]])


def test_an_editor_in_a_list_stays_open_until_it_is_done(hand, open_case, bystander):
    case = open_case("gtk3", LAYERS)
    hand("click", "Sea")
    bystander()
    (editor,) = (it for it in hand("click", "Sea")["diff"]["added"] if it["role"] == "textbox")
    assert hand("fill", editor["ref"], "Sand")["verified"]
    removed = hand("press", "enter")["diff"]["removed"]
    assert editor["ref"] in [it["ref"] for it in removed]
    assert case.log == [["1", "Sand"]]


@pytest.mark.slow
def test_dolphin_renames_a_file(desktop, hand):
    (folder := desktop.home / "work").mkdir()
    (folder / "old.txt").touch()
    hand("launch", "dolphin", "--", folder)
    hand("wait", "name=old.txt")
    hand("wait", "--stable")
    hand("click", "name=old.txt", "--modifiers", "ctrl")
    hand("press", "f2", "--expect", "role=textbox value=old.txt")
    hand("fill", "role=textbox value=old.txt", "new.txt")
    hand("press", "enter")
    assert until((folder / "new.txt").exists)


@pytest.mark.slow
def test_gimps_tools_have_names_and_its_layer_is_renamed(desktop, hand):
    desktop.run("convert", "-size", "64x64", "xc:white", "a-long-name.png")
    hand("launch", "gimp", "--", "--no-splash", "a-long-name.png")
    hand("wait", "role=cell name=a-long-name.png", "--timeout", "60s")
    assert "checked" in hand("click", "Zoom Tool")["target"]["states"]
    hand("double-click", "role=cell name=a-long-name.png", "--expect", "value=a-long-name.png")
    hand("fill", "value=a-long-name.png", "Sky")
    hand("press", "enter", "--expect", "role=cell name=Sky")
    assert hand("fill", "role=cell name=Sky", "Sea")["verified"]


def write_form(path):
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>"
    text = "BT /F 14 Tf 50 700 Td (Full name: ______________ Town:) Tj 110 -40 Td (Urgent) Tj ET"
    fields = ("Tx", "122 695 230 715"), ("Tx", "280 695 500 715"), ("Btn", "130 655 150 675")
    own = "[5 0 R 6 0 R 7 0 R]"
    objects = [
        f"/Type/Catalog/Pages 2 0 R/AcroForm<</Fields{own}/DR<<{font}>>>>>>",
        "/Type/Pages/Kids[3 0 R]/Count 1>>",
        f"/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Annots{own}"
        f"/Resources<<{font}>>>>",
        f"/Length {len(text)}>>stream\n{text}\nendstream",
        *(
            f"/Type/Annot/Subtype/Widget/P 3 0 R/FT/{kind}/T({box})/Rect[{box}]/DA(/F 9 Tf)>>"
            for kind, box in fields
        ),
    ]
    body = "".join(f"{number} 0 obj\n<<{it}\nendobj\n" for number, it in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF")


@pytest.mark.slow
def test_a_forms_fields_are_named_by_the_words_printed_beside_them(desktop, hand):
    write_form(desktop.home / "form.pdf")
    hand("launch", "evince", "--", "form.pdf")
    hand("wait", "role=checkbox")
    hand("wait", "role=textbox name=Town")
    labels = ["Full name:", "Town:", "Urgent"]
    assert named(hand, "textbox", "checkbox")[-3:] == [(it, "beside") for it in labels]
    assert hand("fill", "Town", "Oslo")["verified"]


@pytest.mark.slow
def test_thunderbirds_messages_contacts_and_events(desktop, hand):
    (mail := desktop.home / "profile/Mail").mkdir(parents=True)
    head = "From - Mon Jan 1 10:00:00 2024\nFrom: bo@example.invalid\nSubject: Lunch\n"
    (mail / "Inbox").write_text(f"{head}\nSee you at noon.\n\n")
    prefs = {
        "mail.accountmanager.accounts": "account1",
        "mail.account.account1.server": "server1",
        "mail.account.account1.identities": "id1",
        "mail.identity.id1.useremail": "ada@example.invalid",
        "mail.identity.id1.valid": True,
        "mail.server.server1.type": "none",
        "mail.server.server1.hostname": "Local Folders",
        "mail.server.server1.userName": "nobody",
        "mail.server.server1.directory-rel": "[ProfD]Mail",
        "mail.shell.checkDefaultClient": False,
        "mailnews.start_page.enabled": False,
        "datareporting.policy.dataSubmissionEnabled": False,
        "network.dns.disabled": True,
    }
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(it)});" for key, it in prefs.items())
    (mail.parent / "user.js").write_text("\n".join(lines))
    hand("launch", "thunderbird", "--", "--profile", mail.parent)
    hand("click", "Read messages", "--timeout", "30s", "--expect", "Lunch")
    hand("wait", "--stable")
    hand("click", "name~=Lunch", "--expect", "See you at noon.")
    assert hand("dialog")["dialog"] is None
    hand("click", 'role=button name~="Address Book ("')
    hand("click", 'role=button name="New Contact" index=0', "--timeout", "30s")
    hand("fill", "First name", "Ada", "--timeout", "30s")
    hand("click", "Save", "--expect", 'name~="address books: 1"')
    hand("click", 'role=button name~="Calendar ("')
    hand("click", "Enable")
    hand("click", "New Event", "--expect", "role=textbox Title", "--timeout", "30s")
    hand("fill", "role=textbox Title", "Dentist")
    assert hand("fill", "role=group Start >> role=combobox index=1", "11:30")["verified"]
    hand("click", "Save and Close")
    hand("click", "role=tab Month", "--expect", "role=listitem name~='11:30 Dentist'")
    hand("press", "ctrl+1", "ctrl+n")
    hand("grab", "title=Write", "--timeout", "30s")
    assert hand("fill", "Message body", "Hello", "--timeout", "30s")["verified"]


UNCHOSEN = {
    "gtk3": """
        it = Gtk.ComboBoxText(); it.append_text('Japan'); add(it)
        it.get_accessible().set_name('Country')
    """,
    "qt": """
        it, label = QComboBox(), QLabel('Country'); it.addItem('Japan'); it.setCurrentIndex(-1)
        label.setBuddy(it); add(label); add(it)
    """,
}


@pytest.mark.parametrize("toolkit", UNCHOSEN)
def test_a_drop_down_with_no_choice_does_not_take_its_name_for_one(open_case, hand, toolkit):
    open_case(toolkit, UNCHOSEN[toolkit])
    found = hand.one("role=combobox")
    assert (found["name"], found["value"]) == ("Country", "")
    assert hand("select", "Country", "Japan")["target"]["value"] == "Japan"


def test_the_words_of_a_cell_stand_for_its_row(hand, open_case):
    row = "<tr><td>{0}<td><button onclick=log('{0}')>Cancel</button>".format
    case = open_case("chromium", f"<table><tr><th>Item<th>Do{row('Lamp')}{row('Mat')}</table>")
    hand.fails("not_found", "click", "cell=A2 >> Cancel")
    hand("click", "Mat >> Cancel")
    assert until(lambda: case.log) == ["Mat"]


def test_a_change_in_a_dialog_that_is_open_beside_the_window_is_told(hand, open_case, desktop):
    case = open_case(
        "gtk3",
        """
        found = Gtk.Dialog(title='Matches', transient_for=w); count = Gtk.Label(label='None yet')
        found.get_content_area().add(count); on_signal(found.show_all)
        add(it := Gtk.Button(label='Next')); it.connect('clicked', lambda _: count.set_text('Two'))
        """,
    )
    button = hand.one("Next")["ref"]
    case.signal()
    desktop.window("^Matches")
    assert [it["name"] for it in hand("click", button)["diff"]["changed"]] == ["Two"]


def test_a_change_of_a_target_that_stays_out_of_view_is_told(hand, open_case):
    case = open_case(
        "qt",
        """
        add(pane := QScrollArea()); inner = QWidget(); column = QVBoxLayout(inner)
        column.addSpacing(2000); column.addWidget(QSpinBox(valueChanged=log)); pane.setWidget(inner)
        add(QLabel('Below'))
        """,
    )
    assert hand("fill", "role=spinbutton", 7, "--via", "api")["changed"]
    assert case.log == [7]


def test_a_number_in_the_middle_of_a_phrase_is_read(hand, open_case):
    case = open_case(
        "qt", "add(QSpinBox(prefix='will expire within ', suffix=' days', valueChanged=log))"
    )
    assert hand("fill", "role=spinbutton", 10)["verified"]
    assert case.log == [10]


def test_a_spin_button_that_shows_another_scale_is_not_held_to_its_own_range(hand, open_case):
    case = open_case(
        "gtk3",
        """
        import math
        add(zoom := Gtk.SpinButton.new_with_range(-6, 8, 0.1)); add(Gtk.Entry())
        zoom.connect('output', lambda it: it.set_text(f'{100 * 2 ** it.get_value():.0f}%') or True)
        def entered(it, _):
            log(it.get_text()); it.set_value(math.log2(float(it.get_text().rstrip('%')) / 100))
        zoom.set_numeric(False); zoom.set_value(1)
        zoom.connect('key-press-event', lambda it, key: key.keyval == 0xff09 and entered(it, key))
        """,
    )
    hand.tries("fill", "role=spinbutton", 400)
    assert case.log == ["400"]


def test_what_is_in_a_group_box_of_qt_is_named_and_reached(hand, open_case):
    case = open_case(
        "qt",
        """
        add(group := QGroupBox('Editor', checkable=True, toggled=log)); grid = QGridLayout(group)
        for row, name in enumerate(('Font size:', 'Tab width:')):
            grid.addWidget(QLabel(name), row, 0); grid.addWidget(QSpinBox(valueChanged=log), row, 1)
        """,
    )
    assert hand("fill", "Tab width:", 8)["verified"]
    assert hand("uncheck", "Editor")["verified"]
    assert case.log == [8, False]


def test_an_empty_label_of_gtk_4_is_told_from_one_that_reads_like_a_class(hand, open_case):
    open_case("gtk4", "[add(Gtk.Label(label=it)) for it in ('GitHub', '', 'GtkLabel')]")
    assert hand("text")["text"].split() == ["GitHub", "GtkLabel"]


@pytest.mark.parametrize("policy", ["StrongFocus", "NoFocus"])
def test_a_slider_reaches_an_app_that_heeds_only_moves(hand, open_case, policy):
    case = open_case("qt", f"""
        add(zoom := QSlider(Qt.Orientation.Horizontal, maximum=9000, singleStep=10))
        zoom.setAccessibleName("Zoom"); zoom.setFocusPolicy(Qt.FocusPolicy.{policy})
        zoom.actionTriggered.connect(lambda _: log(zoom.sliderPosition()))
    """)  # fmt: skip
    for number in (5000, 9000, 0, 3):
        assert hand("fill", "Zoom", number)["verified"] is True
        assert case.log[-1] == number


def test_a_small_control_that_an_app_draws_itself_has_a_ref(hand, open_case):
    case = open_case("qt", """
        class Tags(QWidget):
            def keyPressEvent(self, event): log(event.text())
        add(QPushButton("Other")); add(tags := Tags(accessibleName="Tags"))
        tags.setFixedSize(200, 24)
        tags.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    """)  # fmt: skip
    hand("click", "Tags")
    assert hand("focused")["element"]["name"] == "Tags"
    hand("type", "a")
    assert case.log == ["a"]


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4"])
def test_a_field_with_no_label_is_named_after_its_placeholder(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """
        add(search := Gtk.Entry(placeholder_text="Search all"))
        search.connect("changed", lambda it: log(it.get_text()))
        add(row := Gtk.Box()); put = getattr(row, "add", None) or row.append
        put(Gtk.Label(label="Town:")); put(Gtk.Entry(placeholder_text="such as Oslo"))
        """,
    )
    assert hand("fill", "Search all", "pears")["target"]["inferred"] == "placeholder"
    assert case.log[-1] == "pears"
    assert hand("fill", "Town", "Bergen")["target"]["name"] == "Town:"
