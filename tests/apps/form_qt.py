"""The order form in Qt. Usage: form_qt.py STATE_FILE ROWS"""

import sys

from account import Account
from PyQt6 import QtWidgets as W
from PyQt6.QtCore import Qt, QTimer

STATE_FILE, ROWS = sys.argv[1], int(sys.argv[2])
state = Account(STATE_FILE, clicks=0, removed=[])
report = state.report


def row(*widgets):
    layout = W.QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    form.addRow(layout)


def labelled(text, widget):
    widget.setAccessibleName(text)
    form.addRow(text, widget)


def button(text, action, **properties):
    result = W.QPushButton(text, **properties)
    result.clicked.connect(lambda: action())
    return result


def entry(key, **properties):
    result = W.QLineEdit(**properties)
    result.textChanged.connect(lambda text: report(**{key: text}))
    return result


def count():
    report(clicks=state["clicks"] + 1)
    clicks.setText(f"Clicks: {state['clicks']}")


def ask():
    choice = W.QMessageBox.StandardButton
    answer = W.QMessageBox.question(window, "Confirm", "Send the order?", choice.Ok | choice.Cancel)
    report(answer="ok" if answer == choice.Ok else "cancel")


def order(number):
    group = W.QGroupBox(f"Order {number}")

    def remove():
        report(removed=[*state["removed"], number])
        group.deleteLater()

    W.QHBoxLayout(group).addWidget(button("Remove", remove))
    return group


app = W.QApplication(["order-form"])
window = W.QWidget(windowTitle="Order form", minimumWidth=520)
form = W.QFormLayout(window)
clicks, status = W.QLabel("Clicks: 0"), W.QLabel("Idle")

notes = W.QPlainTextEdit(maximumHeight=50)
notes.textChanged.connect(lambda: report(notes=notes.toPlainText()))
subscribe = W.QCheckBox("Subscribe")
subscribe.toggled.connect(lambda on: report(subscribe=on))
small, large = W.QRadioButton("Small", checked=True), W.QRadioButton("Large")
large.toggled.connect(lambda on: report(size="large" if on else "small"))
country = W.QComboBox()
country.addItems(["Canada", "Japan", "Norway"])
country.currentTextChanged.connect(lambda text: report(country=text))
volume = W.QSlider(Qt.Orientation.Horizontal, maximum=100)
volume.valueChanged.connect(lambda value: report(volume=value))
keep = button("Keep", lambda: report(pressed=keep.text()))
items = W.QListWidget(accessibleName="Items", maximumHeight=120)
items.addItems(f"Item {number}" for number in range(ROWS))
items.itemSelectionChanged.connect(lambda: [report(item=i.text()) for i in items.selectedItems()])

labelled("Name", entry("name"))
labelled("Password", entry("password", echoMode=W.QLineEdit.EchoMode.Password))
labelled("Serial", entry("serial", text="SN-1", readOnly=True))
labelled("Notes", notes)
row(subscribe, small, large)
labelled("Country", country)
labelled("Volume", volume)
row(
    button("Count", count),
    button("Locked", lambda: report(locked=True), enabled=False),
    button("Nothing", lambda: None),
    button("Later", lambda: QTimer.singleShot(1500, lambda: status.setText("Finished"))),
    button("Ask", ask),
)
row(keep, button("Swap", lambda: keep.setText("Erase")), clicks, status)
row(order(1), order(2))
row(items)
window.show()
QTimer.singleShot(0, lambda: report(ready=True))
state.answer_barriers(QTimer.singleShot)
app.exec()
