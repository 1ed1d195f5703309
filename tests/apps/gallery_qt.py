"""A window with every kind of control, in Qt. Usage: gallery_qt.py STATE_FILE ROWS"""

import sys

from account import Account
from PyQt6 import QtWidgets as W
from PyQt6.QtCore import QMimeData, Qt, QTimer
from PyQt6.QtGui import QDrag

state, ROWS = Account(sys.argv[1]), int(sys.argv[2])
report = state.report


def box(*children, vertical=False):
    result = W.QWidget()
    layout = (W.QVBoxLayout if vertical else W.QHBoxLayout)(result)
    layout.setContentsMargins(0, 0, 0, 0)
    for child in children:
        layout.addWidget(child)
    return result


def button(text, action, **properties):
    result = W.QPushButton(text, **properties)
    result.clicked.connect(lambda: action())
    return result


def fill(menu, *names):
    for name in names:
        action = menu.addAction(name, lambda name=name: report(chosen=name.rstrip(".")))
        action.setEnabled(name != "Print")
    return menu


def menus():
    file = fill(window.menuBar().addMenu("&File"), "New")
    fill(file.addMenu("Export"), "PDF...")
    fill(file, "Print")
    grid = window.menuBar().addMenu("&View").addAction("Grid")
    grid.setCheckable(True)
    grid.toggled.connect(lambda on: report(grid=on))
    more = W.QPushButton("More")
    more.setMenu(fill(W.QMenu(more), "About"))
    return more


def tabs():
    result = W.QTabWidget(maximumHeight=60)
    for name in ("First", "Second"):
        result.addTab(W.QLabel(f"{name} page"), name)
    result.currentChanged.connect(lambda number: report(tab=number))
    return result


def labelled(text, widget):
    label = W.QLabel(text)
    label.setBuddy(widget)
    return box(label, widget)


def small_controls():
    quantity = W.QSpinBox(maximum=10, accessibleName="Quantity")
    quantity.valueChanged.connect(lambda value: report(quantity=value))
    font = W.QComboBox(editable=True)
    font.addItem("Sans")
    font.currentTextChanged.connect(lambda text: report(font=text))
    wifi = W.QCheckBox("Wifi")
    # Most apps listen to `clicked`, which a change from outside does not send.
    wifi.clicked.connect(lambda on: report(wifi=on))
    bold = W.QPushButton("Bold", checkable=True)
    bold.clicked.connect(lambda on: report(bold=on))
    icon = button("", lambda: report(chosen="Synchronise"), toolTip="<b>Synchronise</b>")
    return box(quantity, labelled("Font", font), wifi, bold, icon)


def colour():
    choice = W.QComboBox()
    choice.addItems(["Red", "Green", *(f"Grey {number}" for number in range(60))])
    choice.textActivated.connect(lambda text: report(colour=text))
    return labelled("Colour", choice)


def tree():
    view = W.QTreeWidget(headerHidden=True, accessibleName="Folders", maximumHeight=110)
    W.QTreeWidgetItem(W.QTreeWidgetItem(view, ["Fruit"]), ["Apple"])
    W.QTreeWidgetItem(view, ["Nuts"])
    view.itemExpanded.connect(lambda: report(fruit_open=True))
    view.itemCollapsed.connect(lambda: report(fruit_open=False))
    return view


def prices():
    view = W.QTableWidget(2, 2, accessibleName="Prices", maximumHeight=110)
    view.setHorizontalHeaderLabels(["Product", "Price"])
    for number, text in enumerate(("Tea", "3", "=cmd()", "-4")):
        view.setItem(*divmod(number, 2), W.QTableWidgetItem(text))
    view.itemChanged.connect(lambda item: report(price=item.text()))
    return view


def listing(name, items, key, many):
    view = W.QListWidget(accessibleName=name, maximumHeight=110)
    view.addItems(items)
    if many:
        view.setSelectionMode(W.QListWidget.SelectionMode.ExtendedSelection)

    def selected():
        texts = sorted(item.text() for item in view.selectedItems())
        report(**{key: texts if many else "".join(texts)})

    view.itemSelectionChanged.connect(selected)
    view.itemDoubleClicked.connect(lambda item: report(opened=item.text()))
    return view


class Parcel(W.QLabel):
    def mouseMoveEvent(self, event):
        if event.buttons() & Qt.MouseButton.LeftButton:
            drag, data = QDrag(self), QMimeData()
            data.setText("parcel")
            drag.setMimeData(data)
            drag.exec(Qt.DropAction.CopyAction)

    def mousePressEvent(self, event):
        event.accept()

    def contextMenuEvent(self, event):
        fill(W.QMenu(self), "Rename", "Delete").exec(event.globalPos())


class Van(W.QLabel):
    def dragEnterEvent(self, event):
        event.acceptProposedAction()

    def dropEvent(self, event):
        report(dropped=event.mimeData().text())

    def enterEvent(self, _):
        report(hovered=True)


def choose_file(ask):
    path, _ = ask(window, "Choose", options=W.QFileDialog.Option.DontUseNativeDialog)
    report(file=path or "cancelled")


def ask(*labels):
    dialog, role = W.QMessageBox(window, windowTitle="?", text="...?"), W.QMessageBox.ButtonRole
    for number, label in enumerate(labels):
        dialog.addButton(label.replace("_", "&"), role.AcceptRole if number else role.RejectRole)
    dialog.exec()
    report(answer=dialog.clickedButton().text().replace("&", "_"))


app = W.QApplication(["gallery"])
window = W.QMainWindow(windowTitle="Gallery", minimumWidth=640)
steps = W.QScrollArea(maximumHeight=110)
buttons = (button(f"Step {it}", lambda it=it: report(step=it)) for it in range(ROWS))
steps.setWidget(box(*buttons, vertical=True))
content = box(
    menus(),
    tabs(),
    small_controls(),
    colour(),
    box(tree(), prices()),
    box(
        listing("Guests", ["Ann", "Bo", "Cy"], "guests", many=True),
        listing("Songs", [f"Song {it}" for it in range(ROWS * 20)], "song", many=False),
    ),
    steps,
    box(Parcel("Parcel"), Van("Van", acceptDrops=True)),
    box(
        button("Load", lambda: choose_file(W.QFileDialog.getOpenFileName)),
        button("Store", lambda: choose_file(W.QFileDialog.getSaveFileName)),
        button("German", lambda: ask("Hilfe", "Abbrechen", "Senden")),
        button("Japanese", lambda: ask("キャンセル(_C)", "保存(_S)")),
        button("Unclear", lambda: ask("Cancel", "Archive", "Erase")),
    ),
    W.QLabel("Last"),
    vertical=True,
)
window.setCentralWidget(content)
window.show()
QTimer.singleShot(0, lambda: report(ready=True))
state.answer_barriers(QTimer.singleShot)
app.exec()
