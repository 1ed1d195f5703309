"""What an action says of a value agrees with what the app holds."""

import pytest

from rig import WEB
from rig.apps import SYSTEM_PYTHON

pytestmark = pytest.mark.every_compositor

slow = pytest.mark.slow
SPIN = {
    "gtk3": """
        s = Gtk.SpinButton.new_with_range(0, 99999, 0.01); s.set_value(12345.67); add(s)
        s.connect('value-changed', lambda s: log(round(s.get_value(), 2))); add(Gtk.Entry())
    """,
    "qt": """
        s = QDoubleSpinBox(maximum=99999); s.setValue(12345.67); add(s); s.valueChanged.connect(log)
    """,
}
TAP_SHIFT_ON_DEVICE_7 = """
from ctypes import CDLL, c_void_p
x, xi, xtest = CDLL('libX11.so.6'), CDLL('libXi.so.6'), CDLL('libXtst.so.6')
x.XOpenDisplay.restype = xi.XOpenDevice.restype = c_void_p
display = c_void_p(x.XOpenDisplay(None)); device = c_void_p(xi.XOpenDevice(display, 7))
for down in (1, 0): xtest.XTestFakeDeviceKeyEvent(display, device, 50, down, None, 0, 0)
x.XSync(display, 0)
"""


@pytest.mark.parametrize("toolkit", SPIN)
def test_a_spin_button_takes_the_very_number(hand, open_case, toolkit):
    case = open_case(toolkit, SPIN[toolkit])
    for text, via, number in [
        ("12345.68", "auto", 12345.68),
        ("1,000", "auto", 1000),
        ("250", "input", 250),
    ]:
        assert hand("fill", "role=spinbutton", text, "--via", via)["verified"] is True
        assert case.log[-1] == number


def test_an_app_that_is_still_at_work_is_not_said_to_have_done_nothing(hand, open_case):
    open_case("gtk3", """
        import threading, time
        def work(seconds):
            end = time.monotonic() + seconds
            while time.monotonic() < end: pass
            GLib.idle_add(label.set_text, f'Done after {seconds}')
        add(label := Gtk.Label(label='Ready'))
        for name, seconds in {'Nothing': None, 'Short': 0.6, 'Long': 60}.items():
            add(b := Gtk.Button(label=name, can_focus=False))
            b.connect('clicked', lambda _, it=seconds: it and threading.Thread(
                target=work, args=[it]).start())
    """)  # fmt: skip
    answers = [hand("click", name) for name in ("Nothing", "Short", "Long")]
    told = [(it["changed"], it["settled"]) for it in answers]
    assert told == [(False, True), (True, True), (False, False)]


def test_a_number_that_is_only_shown_is_not_taken(hand, open_case):
    case = open_case("gtk3", SPIN["gtk3"])
    hand("type", "--into", "role=spinbutton", "")
    hand("press", "ctrl+a")
    hand("type", "1000.00")
    assert case.log == []
    assert hand("fill", "role=spinbutton", "1000")["route"] is not None
    assert case.log == [1000]
    answer = hand.tries("fill", "role=spinbutton", "70 kg")
    assert case.log[-1] == (70 if answer["ok"] else 1000)


def test_text_that_the_app_has_changed(hand, open_case):
    case = open_case("qt", """
        def field(name, change):
            e = QLineEdit(accessibleName=name); add(e)
            e.returnPressed.connect(lambda: log(e.text()))
            e.textChanged.connect(lambda text: change(text) != text and e.setText(change(text)))
            return e
        field('Colour', str.lower); field('Amount', lambda text: ''.join(filter(str.isdigit, text)))
        c = QCompleter(['Parisville']); field('City', str).setCompleter(c)
        c.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
    """)  # fmt: skip
    answer = hand("fill", "Colour", "FFCC00")
    assert (answer["verified"], answer["target"]["value"]) == (None, "ffcc00")
    assert "unverified" in hand.text("fill", "Colour", "AABB11", "--via", "input")
    assert "unverified" not in hand.text("fill", "Colour", "ffcc00")
    assert hand.fails("no_effect", "fill", "Amount", "12,50")["delivered"] == "yes"
    hand("type", "Paris", "--into", "City", "--submit")
    assert case.log == ["Paris"]


@slow
def test_a_page_that_drops_a_sign_or_blocks_select_all(hand, open_case):
    case = open_case("chromium", """
        <label>Amount <input oninput="value = value.replace(/\\D/g, '')"></label>
        <label>Code <input value=2345 onkeydown='return !event.ctrlKey'
                           oninput='log(value)'></label>
    """)  # fmt: skip
    for text in ("12,50", "-5"):
        assert hand.fails("no_effect", "fill", "Amount", "--", text)["delivered"] == "yes"
    hand("fill", "Code", "111")
    assert case.log[-1] == "111"


@slow
def test_a_number_field_that_took_no_number(hand, open_case):
    field = "<label>Amount <input type=number step=any oninput='log(value)'></label>"
    case = open_case("firefox", field)
    answer = hand.tries("fill", "Amount", "12,50")
    assert not answer["ok"] or case.log[-1] in ("12.5", "12.50")


@pytest.mark.needs_places
def test_a_field_that_commits_when_it_is_left(hand, open_case, bystander):
    case = open_case("gtk4", """
        e, b, kept, focus = Gtk.Entry(), Gtk.Button(label='Save'), [''], Gtk.EventControllerFocus()
        add(b); add(e); e.add_controller(focus)
        focus.connect('leave', lambda _: kept.append(e.get_text()))
        b.connect('clicked', lambda _: log(kept[-1]))
    """)  # fmt: skip
    hand("fill", "role=textbox", "Ada")
    hand("click", "Save")
    bystander()
    hand("fill", "role=textbox", "Grace")
    hand("click", "Save")
    assert case.log == ["Ada", "Grace"]


def test_a_cell_that_is_edited_with_a_drop_down(hand, open_case):
    case = open_case("qt", """
        class Sizes(QStyledItemDelegate):
            def createEditor(self, parent, *_):
                box = QComboBox(parent); box.addItems(['Small', 'Medium', 'Large']); return box
        t = QTableWidget(1, 2); add(t); t.setItemDelegateForColumn(1, sizes := Sizes())
        for column, text in enumerate(['Shirt', 'Medium']):
            t.setItem(0, column, QTableWidgetItem(text))
        t.itemChanged.connect(lambda it: log(it.text()))
    """)  # fmt: skip
    assert hand("fill", "role=cell name=Medium", "Large")["verified"] is True
    assert hand("select", "role=cell name=Large", "small")["verified"] is True
    for verb in ("fill", "select"):
        error = hand.fails("not_found", verb, "role=cell name=Small", "Huge")
        assert [it["name"] for it in error["details"]["candidates"]] == ["Small", "Medium", "Large"]
    assert case.log == ["Large", "Small"]


def test_a_button_that_passes_its_focus_on_is_not_focused(hand, open_case):
    open_case("qt", """
        b, e = QPushButton('Find'), QLineEdit(accessibleName='Query'); add(b); add(e)
        b.setFocusProxy(e); e.setFocus()
    """)  # fmt: skip
    hand("focus", "Query")
    assert [it["name"] for it in hand("find", "state=focused")["elements"]] == ["Query"]
    assert "Query" in hand.text("focused")
    hand.fails("no_effect", "focus", "Find")


@pytest.mark.parametrize("clicks_focus", [True, False])
def test_tabbing_to_a_control_selects_no_row(hand, open_case, clicks_focus):
    case = open_case("gtk4", f"""
        rows = Gtk.ListBox(); add(Gtk.Entry()); add(rows); add(back := Gtk.Button(label='Back'))
        add(agree := Gtk.CheckButton(label='Agree', focus_on_click={clicks_focus}))
        agree.connect('toggled', lambda _: log('agreed')); more = Gtk.ListBox(); add(more)
        for it in (rows, more):
            for name in ('One', 'Two'): it.append(Gtk.Label(label=name))
            it.connect('row-selected', lambda *_: log('selected'))
        back.connect('clicked', lambda _: log('back'))
    """)  # fmt: skip
    assert hand("focus", "Agree")["verified"] is True
    assert case.log == []


def test_typing_stops_when_the_app_takes_the_focus_away(hand, open_case):
    case = open_case("qt", """
        first, other = QLineEdit(accessibleName='Note'), QLineEdit(accessibleName='Chat')
        add(first); add(other); other.textChanged.connect(log)
        first.textChanged.connect(lambda text: len(text) in (4, 80) and other.setFocus())
        e = QLineEdit(accessibleName='City'); add(e); e.setCompleter(QCompleter(['Paris', 'Parma']))
    """)  # fmt: skip
    error = hand.fails("no_effect", "type", "abcdefghij", "--into", "Note")
    assert (error["delivered"], error["details"]["typed"], case.log) == ("yes", 4, [])
    # Far into a text, keys go in runs, and the rest of one cannot be held back.
    hand.fails("no_effect", "type", "x" * 90, "--into", "Note")
    assert hand("type", "Paris, Texas", "--into", "City")["verified"] is True


@slow
@pytest.mark.parametrize("browser", WEB)
def test_a_page_that_takes_the_focus_away_or_only_points_at_a_suggestion(hand, open_case, browser):
    case = open_case(browser, """
        <input aria-label=Note oninput='value.length == 4 && chat.focus()'>
        <input aria-label=Chat id=chat oninput='log(value)'>
        <input aria-label=City role=combobox aria-expanded=true aria-controls=cities
               oninput="value.length > 2 && setAttribute('aria-activedescendant', 'first')">
        <ul role=listbox id=cities><li role=option id=first>Paris</ul>
    """)  # fmt: skip
    hand.fails("no_effect", "type", "abcdefghij", "--into", "Note")
    assert case.log == []
    assert hand("type", "Paris, Texas", "--into", "City")["verified"] is True


@pytest.mark.x11_only
def test_a_keyboard_with_a_layout_of_its_own(desktop, hand, open_case):
    case = open_case(
        "gtk3", "e = Gtk.Entry(); add(e); e.connect('changed', lambda e: log(e.get_text()))"
    )
    hand("focus", "role=textbox")
    desktop.run("setxkbmap", "-device", 7, "fr")  # Xvfb's stand-in for the real keyboard
    desktop.run(SYSTEM_PYTHON, "-c", TAP_SHIFT_ON_DEVICE_7)
    hand("type", "amazing 2024")
    assert case.log[-1] == "amazing 2024"
