"""Dialogs and other windows that open are told of, and answered only as was asked."""

import pytest

from rig import WEB, until


def test_a_question_that_the_app_raised_by_itself(desktop, hand, open_case):
    case = open_case("gtk3", """
        add(Gtk.Entry())
        def ask():
            d = Gtk.MessageDialog(transient_for=w, modal=True, title='Question',
                                  text='Save your work?', buttons=Gtk.ButtonsType.YES_NO)
            d.set_default_response(Gtk.ResponseType.YES); d.show()
            d.connect('response', lambda d, it: (log({-8: 'yes', -9: 'no'}.get(it)), d.destroy()))
        on_signal(ask)
    """)  # fmt: skip
    hand("type", "draft", "--into", "role=textbox")
    case.signal()
    desktop.window("^Question$")
    assert (
        "Save your work?" in hand.fails("blocked_by_dialog", "press", "enter")["details"]["output"]
    )
    hand.fails("ambiguous", "dialog", "cancel")
    assert case.log == []
    hand("press", "enter")
    assert case.log == ["yes"]


ASKING = {
    "qt": """
        def ask(name):
            d = QDialog(w, modal=True, windowTitle='Photos')
            b = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
            b.addButton(name, QDialogButtonBox.ButtonRole.ActionRole)
            b.clicked.connect(lambda it: (log(it.text()), d.close()))
            QVBoxLayout(d).addWidget(b); d.show()
        add(QPushButton('First', clicked=lambda: ask('Export')))
        add(QPushButton('Second', clicked=lambda: ask('Erase the Originals')))
    """,
    "gtk3": """
        def ask(_, name):
            d = Gtk.Dialog(transient_for=w, modal=True, title='Photos')
            d.add_buttons('Cancel', 0, name, 1); d.show()
            d.connect('response', lambda d, it: (log(['Cancel', name][it]), d.destroy()))
        for label, name in (('First', 'Export'), ('Second', 'Erase the Originals')):
            add(b := Gtk.Button(label=label)); b.connect('clicked', ask, name)
    """,
}


@pytest.mark.parametrize("toolkit", ["qt", pytest.param("gtk3", marks=pytest.mark.slow)])
def test_accept_goes_on_and_destroys_nothing(hand, open_case, toolkit):
    case = open_case(toolkit, ASKING[toolkit])
    hand("click", "First", "--expect", "Cancel")
    assert hand("dialog", "accept")["verified"] is True
    hand("click", "Second", "--expect", "Cancel")
    assert hand.fails("ambiguous", "dialog", "accept")["delivered"] == "no"
    assert case.log == ["Export"]


def test_every_window_that_an_action_opens_is_mentioned(hand, open_case):
    open_case("qt", """
        kept = [QWidget(windowTitle=it) for it in ('Mixer', 'Meter', 'Project')]
        for it in kept: QPushButton('Play', it)
        tips = QMessageBox(text='Welcome', windowTitle='Tips', parent=kept[2])
        add(QPushButton('Tools', clicked=lambda: [it.show() for it in kept[:2]]))
        add(QPushButton('New', clicked=lambda: (kept[2].show(), tips.show())))
    """)  # fmt: skip
    said = hand.text("click", "Tools")
    assert "Mixer" in said and "Meter" in said
    said = hand.text("click", "New", "--window", "Case")
    assert "Project" in said and "Welcome" in said


def test_a_menu_item_that_ran_was_delivered(hand, open_case):
    case = open_case("qt", """
        import os
        bar = QMenuBar(); add(bar); menu = bar.addMenu('File')
        menu.addAction('Sync', lambda: log('sync'))
        def rebuild(): log('rebuild'); menu.clear(); menu.addAction('Crash', crash)
        menu.addAction('Rebuild', rebuild)
        def crash(): log('crash'); os._exit(1)
    """)  # fmt: skip
    error = hand.fails("timeout", "menu", "File > Sync", "--expect", "Never", "--timeout", "300ms")
    assert (error["delivered"], case.log) == ("yes", ["sync"])
    hand("menu", "File > Rebuild")
    answer = hand.tries("menu", "File > Crash")
    assert case.state["log"] == ["sync", "rebuild", "crash"]
    assert answer["ok"] or answer["error"]["delivered"] != "no"


@pytest.mark.slow
@pytest.mark.parametrize("browser", WEB)
def test_the_question_before_a_page_is_left_reads_as_words(hand, open_case, browser):
    case = open_case(browser, """
        <script>onbeforeunload = event => event.preventDefault()</script>
        <a href='about:blank'>Away</a><button onclick="log('here')">Here</button>
        <button onclick="log(confirm('Really?'))">Delete</button>
    """)  # fmt: skip
    hand("click", "Away", "--via", "input")
    until(lambda: "not be saved" in hand.text("dialog"))
    said = hand.text("dialog")
    assert "beforeunload" not in said and "not be saved" in said
    hand("dialog", "cancel")
    hand("click", "Here")
    hand("click", "Delete", "--via", "input", "--expect", "Really?")
    hand("dialog", "accept")
    assert case.log == ["here", True]
